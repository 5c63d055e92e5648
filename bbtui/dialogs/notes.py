"""A few paragraphs to read."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from bbtui.formatting.text import plain
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.text_view import TextView
from bbtui.widgets.title_bar import TitleBar


class NotesDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,n", "dismiss", "Close")]

    def __init__(self, paragraphs: Sequence[str]) -> None:
        super().__init__()
        self._paragraphs = paragraphs

    def compose(self) -> ComposeResult:
        yield TitleBar("notes")
        yield TextView(plain("\n\n".join(self._paragraphs)))
        yield KeyBar()
