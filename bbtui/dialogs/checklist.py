"""A searchable checklist, such as of tasks."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from bbtui.formatting import text
from bbtui.widgets.key_bar import KeyBar
from bbtui.widgets.row_table import Column, RowTable
from bbtui.widgets.title_bar import TitleBar

_COLUMNS = (Column("", 3), Column("Name", 26, grows=1), Column("", 30, grows=4))


class ChecklistDialog(Screen[list[str]]):
    """`choices` says a few words of each name. It ends with those that are ticked."""

    AUTO_FOCUS = "RowTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_choice", "Tick"),
        Binding("a", "toggle_all", "Tick all shown"),
        Binding("slash", "search", "Search"),
        Binding("escape", "done", "Done"),
    ]

    def __init__(self, title: str, choices: Mapping[str, str], chosen: Collection[str], place: str = "new run") -> None:
        super().__init__()
        self._place = place
        self._title, self._choices, self._chosen = title, choices, set(chosen)
        self._table: RowTable[str] = RowTable(_COLUMNS, self._cells, empty="Nothing holds those words.", id="choices")

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Input(placeholder="/ searches", compact=True)
        yield self._table
        yield KeyBar()

    def on_mount(self) -> None:
        self._draw()

    def _cells(self, name: str) -> tuple[str, ...]:
        return text.tick(name in self._chosen), name, self._choices[name]

    @on(Input.Changed)
    def _draw(self) -> None:
        words = self.query_one(Input).value.casefold().split()
        told = {name: f"{name} {about}".casefold() for name, about in self._choices.items()}
        self._table.show([name for name in told if all(word in told[name] for word in words)], key=str)
        self.query_one(TitleBar).show(self._place, f"{self._title}: {len(self._chosen) or 'none ticked, so all'}")

    @on(Input.Submitted)
    def _to_the_table(self) -> None:
        self.set_focus(self._table)

    @on(RowTable.Selected)
    def action_toggle_choice(self) -> None:
        self._chosen ^= {self._table.current} if self._table.current else set()
        self._draw()

    def action_search(self) -> None:
        self.set_focus(self.query_one(Input))

    def action_toggle_all(self) -> None:
        shown = set(self._table.rows)
        self._chosen = self._chosen - shown if shown <= self._chosen else self._chosen | shown
        self._draw()

    def action_done(self) -> None:
        self.dismiss([name for name in self._choices if name in self._chosen])
