"""Text in a place whose size does not depend on it."""

from rich.text import Text
from textual.widgets import Static


class FixedText(Static):
    _shown: Text | None = None

    def show(self, text: Text) -> None:
        """It needs no new layout, and no paint if it is the same."""
        if self._shown is None or (text, text.style) != (self._shown, self._shown.style):
            self._shown = text
            self.update(text, layout=False)
