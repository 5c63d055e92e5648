"""A dialog that offers a few choices, each with a key of its own."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from bbtui.formatting.text import plain
from bbtui.widgets.row_table import Column, RowTable


class Choice(NamedTuple):
    key: str
    name: str
    meaning: str = ""


class PickerDialog(ModalScreen[str]):
    """It ends with the name that was chosen, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self._title, self._choices = title, choices

    def compose(self) -> ComposeResult:
        columns = (Column("Key", 3), Column("", 19), Column("", 20, grows=1))
        table: RowTable[Choice] = RowTable(columns, tuple, id="choices")
        table.styles.height = len(self._choices) + 1
        with Vertical(classes="dialog"):
            yield Static(plain(self._title, "bold"))
            yield table

    def on_mount(self) -> None:
        self.query_one(RowTable).show(self._choices)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # they were applied a moment ago, when it was mounted

    def on_key(self, event: events.Key) -> None:
        if chosen := next((choice for choice in self._choices if choice.key == event.character), None):
            event.stop()
            self.dismiss(chosen.name)

    @on(RowTable.Selected)
    def _choose(self, event: RowTable.Selected) -> None:
        self.dismiss(event.row.name)
