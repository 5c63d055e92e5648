"""A table of findings with a cursor on one cell. It shows whole columns only, and moves along them."""

from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from bbcore.api.facades.basics import one_line
from bbcore.api.facades.findings import Cell, Line, Table
from bbtui.formatting.grid import Grid
from bbtui.widgets.row_table import Column, RowTable

_GAP = 3  # a space, and the brackets that mark the cursor's cell
_LEAST_LABEL = 6


class CellTable(RowTable[Line | str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "sideways(-1)", "Previous column", show=False),
        Binding("right,l", "sideways(1)", "Next column", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is on another cell, or other columns are shown."""

    def __init__(self, *, id: str) -> None:
        super().__init__((), self._texts, id=id)
        self.table: Table | None = None
        self.column, self.shown = 0, range(0)
        self._grid: Grid | None = None

    @property
    def line(self) -> Line | None:
        return self.current if isinstance(self.current, Line) else None

    @property
    def cell(self) -> Cell | None:
        return self.line.cells[self.column] if self.line else None

    def show_table(self, table: Table | None, *, intervals: bool = True) -> None:
        """The cursor keeps its place in a table of the same name."""
        if not (table and self.table and table.name == self.table.name):
            self.column, self.shown = 0, range(0)
        self.table, self._columns = table, []
        self._grid = Grid(table, gap=_GAP, intervals=intervals) if table and table.lines else None
        self.show(list(table.with_sections()) if table else [], lambda row: row if isinstance(row, str) else row.name)
        self.action_sideways(0)

    def move_to(self, index: int, *, scroll: bool = True) -> None:
        """A section's name is skipped."""
        index = max(0, min(index, len(self.rows) - 1))
        if self.rows and isinstance(self.rows[index], str):
            step = -1 if 0 < index < self.cursor else 1
            super().move_to(index, scroll=scroll)  # so that it comes into view
            index += step
        super().move_to(index, scroll=scroll)
        self.post_message(self.Moved())

    def action_sideways(self, step: int) -> None:
        if self.table and self._grid:
            self.column = max(0, min(self.column + step, len(self.table.columns) - 1))
            self._fit(self.table, self._grid)
        self.refresh()
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.action_sideways(0)
        self.move_to(self.cursor)

    def _fit(self, table: Table, grid: Grid) -> None:
        room, labels = self.size.width - 2, list(grid.label_widths)
        labels[0] = max([labels[0], *(len(line.section) for line in table.lines)])
        spare = room - len(labels) - max(grid.widths, default=0) - _GAP
        while sum(labels) > spare and max(labels) > _LEAST_LABEL:
            labels[labels.index(max(labels))] -= 1
        room -= sum(labels) + len(labels)
        start = 0 if len(grid.fitting(0, room)) == len(grid.widths) else min(self.shown.start, self.column)
        while (shown := grid.fitting(start, room)) and self.column not in shown:
            start += 1
        self.shown = shown
        self._columns = [
            *map(Column, table.labels, labels),
            *(
                Column(f"{one_line(table.columns[place].heading)} ", grid.widths[place] + 2, right=True)
                for place in shown
            ),
        ]

    def _texts(self, row: Line | str) -> list[object]:
        if isinstance(row, str) or not self._grid:
            return [Text(str(row), "bold italic"), *[""] * (len(self._columns) - 1)]
        figures = {place: self._grid.text(row, place) for place in self.shown}
        here = self.column if row is self.current else None
        return [
            *row.labels,
            *(Text(f"[{text}]", "reverse") if at == here else Text(f"{text} ") for at, text in figures.items()),
        ]

    def on_click(self, event: events.Click) -> None:
        """A click on another cell of the cursor's row moves there, and does not open it."""
        edge = 1
        for place, column in enumerate(self._columns, self.shown.stop - len(self._columns)):
            if edge <= event.x <= edge + column.width and place in self.shown and place != self.column:
                event.prevent_default()
                self.action_sideways(place - self.column)
                self.move_to(self.scroll_offset.y + event.y - 1 if event.y else self.cursor)
                return
            edge += column.width + 1
