"""A yes-or-no question."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from bbtui.formatting.text import plain


class ConfirmDialog(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n,escape", "dismiss(False)", "No"),
    ]

    def __init__(self, question: str, details: str = "") -> None:
        super().__init__()
        self._question, self._details = question, details

    def compose(self) -> ComposeResult:
        with Vertical(id="question"):
            if self._details:
                with VerticalScroll():
                    yield Static(plain(self._details))
            yield Static(plain(f"{self._question}\n"))
            yield Static("[b][@click=screen.dismiss(True)]y: yes[/]    [@click=screen.dismiss(False)]n: no[/][/]")
