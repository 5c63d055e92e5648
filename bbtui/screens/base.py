"""The base of the screens that work in the background."""

from typing import TypeVar

from textual.messages import Prune

from bbtui.formatting.text import clean
from bbtui.widgets.styled_once import StyledOnce

Result = TypeVar("Result")


class BaseScreen(StyledOnce[Result]):
    async def on_prune(self, event: Prune) -> None:
        # Textual stops a screen's workers only after its widgets are gone, and one that woke meanwhile would crash.
        self.workers.cancel_node(self)

    def show_error(self, error: Exception) -> None:
        self.notify(clean(error), severity="error", markup=False, timeout=15)
