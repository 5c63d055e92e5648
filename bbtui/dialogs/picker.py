"""A dialog that offers a few choices, each with a key of its own."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from bbtui.formatting.text import plain
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.styled_once import StyledOnce


class Choice(NamedTuple):
    key: str
    name: str
    meaning: str = ""


class PickerDialog(ModalScreen[str], StyledOnce[str]):
    """It ends with the name that was chosen, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self._title, self._choices = Static(plain(title, "bold")), choices
        columns = (Column("Key", 3), Column("", 19), Column("", 20, grows=1))
        self._table: RowTable[Choice] = RowTable(columns, tuple, id="choices")
        self._table.styles.height = len(choices) + 1

    @staticmethod
    def kept(app: App[Any], title: str, choices: Sequence[Choice]) -> "PickerDialog":
        """Building a dialog and removing it take longer than drawing it, so the app keeps one of each height."""
        if app.is_screen_installed(name := f"picker of {len(choices)}"):
            (dialog := app.get_screen(name, PickerDialog))._offer(title, choices)
        else:
            app.install_screen(dialog := PickerDialog(title, choices), name)
        return dialog

    def _offer(self, title: str, choices: Sequence[Choice]) -> None:
        self._choices = choices
        self._title.update(plain(title, "bold"), layout=False)
        self._table.show(choices, at=0)

    def compose(self) -> ComposeResult:
        yield Vertical(self._title, self._table, classes="dialog")

    def on_mount(self) -> None:
        self._table.show(self._choices)

    def on_key(self, event: events.Key) -> None:
        if chosen := next((choice for choice in self._choices if choice.key == event.character), None):
            event.stop()
            self.dismiss(chosen.name)

    @on(RowTable.Selected)
    def _choose(self, event: RowTable.Selected) -> None:
        self.dismiss(event.row.name)
