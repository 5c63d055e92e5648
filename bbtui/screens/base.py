"""The base of the screens that work in the background."""

from typing import TypeVar

from textual import on
from textual.events import ScreenResume
from textual.messages import Prune
from textual.screen import Screen

from bbtui.formatting.text import clean

Result = TypeVar("Result")


class BaseScreen(Screen[Result]):
    async def on_prune(self, event: Prune) -> None:
        # Textual stops a screen's workers only after its widgets are gone, and one that woke meanwhile would crash.
        self.workers.cancel_node(self)

    @on(ScreenResume)
    def _keep_styles(self, event: ScreenResume) -> None:
        event.refresh_styles = False  # no style depends on which screen is on top, and applying them all again is slow

    def show_error(self, error: Exception) -> None:
        self.notify(clean(error), severity="error", markup=False, timeout=15)
