"""A screen that keeps its styles when it comes to the top. Textual would apply them all again, which is slow."""

from typing import TypeVar

from textual import on
from textual.events import ScreenResume
from textual.screen import Screen

Result = TypeVar("Result")


class StyledOnce(Screen[Result]):
    _theme: str | None = None

    @on(ScreenResume)
    def _keep_styles(self, event: ScreenResume) -> None:
        event.refresh_styles = self._theme not in (None, self.app.theme)  # one that is kept aside misses a new theme
        self._theme = self.app.theme
