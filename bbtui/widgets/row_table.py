"""A table that draws only its visible rows, and always fits the screen's width.

Textual's DataTable measures and keeps every cell, which freezes it on a large run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, ClassVar, Generic, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Span, Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from bbcore.api.facades.basics import shorten
from bbtui.formatting.text import clean

Row = TypeVar("Row")
_LONGEST_CELL = 300
_KEPT_LINES = 300


@dataclass(frozen=True)
class Column:
    heading: str
    width: int
    """Its width before the growing columns share what is left over, or lacking."""
    grows: int = 0
    """Its share of the width that is left over."""
    right: bool = False
    needs: int = 0
    """It is shown only in a table at least this wide."""
    key: str = ""
    """What a click on its heading sorts by."""


class RowTable(ScrollView, Generic[Row], can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-table--heading", "row-table--cursor", "row-table--empty"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Open", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home,g", "jump(0)", "First row", show=False),
        Binding("end,G", "jump(-1)", "Last row", show=False),
    ]

    @dataclass
    class TableMessage(Message):
        table: "RowTable[Any]"

        @property
        def control(self) -> "RowTable[Any]":
            return self.table

    @dataclass
    class RowMessage(TableMessage):
        row: Any

    class Selected(RowMessage):
        """Enter was pressed on a row, or the row under the cursor was clicked."""

    class Highlighted(RowMessage):
        """Another row is under the cursor. `row` is None if there is none."""

    @dataclass
    class HeadingClicked(TableMessage):
        key: str

    def __init__(
        self, columns: Sequence[Column], cells: Callable[[Row], Sequence[object]], *, empty: str = "", id: str
    ) -> None:
        super().__init__(id=id)
        self._columns, self._cells, self.empty = list(columns), cells, empty
        self.sorted_by: str | None = None
        """A column's key, after a minus if the largest comes first."""
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._announced: Row | None = None
        self._lines: dict[tuple[object, ...], Strip] = {}
        self._room = 0
        self._looks: dict[str | None, Style] = {}
        self._shape: tuple[tuple[int, int, bool], ...] = ()
        """Of each column that is being drawn: its place, its width, and whether it is aligned right."""

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[Row], key: Callable[[Row], object] | None = None, at: int | None = None) -> None:
        """Replace the rows. With `key`, the cursor stays on its row wherever that moves. `at` says where that is."""
        cursor, before = self.cursor if at is None else at, self.current
        if key and before is not None:
            wanted = key(before)
            if cursor >= len(rows) or key(rows[cursor]) != wanted:
                cursor = next((index for index, row in enumerate(rows) if key(row) == wanted), cursor)
        self.rows = rows
        self._set_length(max(len(rows), 1) + 1)
        self.move_to(cursor, scroll=cursor != self.cursor)

    def _set_length(self, lines: int) -> None:
        """Textual would lay out the whole screen again, even where only the scroll bar's thumb changes."""
        height, styled = self.size.height, self.styles.height
        needs_bar = lines > height or self.styles.overflow_y == "scroll"
        if not height or (styled and styled.is_auto) or needs_bar != self.show_vertical_scrollbar:
            self.virtual_size = Size(0, lines)
        elif lines != self.virtual_size.height:
            self.set_reactive(RowTable.virtual_size, Size(0, lines))
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.window_virtual_size = lines
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)

    def rename(self, column: int, heading: str) -> None:
        self._columns[column] = replace(self._columns[column], heading=heading)

    def move_to(self, index: int, *, scroll: bool = True) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        if scroll:
            top = max(min(self.scroll_offset.y, self.cursor), self.cursor - self._page + 1)
            self.scroll_to(y=top, animate=False, immediate=True)
        self.refresh()
        if self.current is not self._announced:
            self._announced = self.current
            self.post_message(self.Highlighted(self, self.current))

    @property
    def _page(self) -> int:
        return max(1, self.size.height - 1)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.move_to(self.cursor + step * self._page)

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, len(self.rows)))

    def action_select(self) -> None:
        if self.current is not None:
            self.post_message(self.Selected(self, self.current))

    def on_click(self, event: events.Click) -> None:
        index = self.scroll_offset.y + event.y - 1
        if event.y == 0:
            edges = accumulate(width + 1 for width in self._widths().values())
            clicked = (place for place, edge in zip(self._widths(), edges, strict=True) if event.x <= edge)
            if (place := next(clicked, None)) is not None and self._columns[place].key:
                self.post_message(self.HeadingClicked(self, self._columns[place].key))
        elif index == self.cursor:
            self.action_select()
        elif index < len(self.rows):
            self.move_to(index)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._room = self.scrollable_content_region.width  # it takes longer to find than a line does to draw
        self._shape = tuple((place, width, self._columns[place].right) for place, width in self._widths().items())
        self._looks = {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y - 1
        if y == 0:
            return self._line(" ", [self._heading(column) for column in self._columns], "heading")
        if index >= len(self.rows):
            return self._strip(Text(f" {self.empty}" if index == 0 else ""), "empty" if index == 0 else None)
        chosen = index == self.cursor
        return self._line("›" if chosen else " ", self._cells(self.rows[index]), "cursor" if chosen else None)

    def _line(self, marker: str, cells: Sequence[object], component: str | None) -> Strip:
        """One key can make Textual ask for every line three times."""
        shown = [(one.plain, one.style, *one.spans) if isinstance(one, Text) else str(one) for one in cells]
        key = (marker, self._style(component), self._room, self._shape, *shown)
        if key not in self._lines:
            if len(self._lines) >= _KEPT_LINES:
                self._lines.clear()
            self._lines[key] = self._strip(self._lay_out(marker, cells), component)
        return self._lines[key]

    def _style(self, component: str | None) -> Style:
        if component not in self._looks:
            style = self.get_component_rich_style(f"row-table--{component}") if component else self.rich_style
            self._looks[component] = style
        return self._looks[component]

    def _heading(self, column: Column) -> str:
        return column.heading + {column.key: "▲", f"-{column.key}": "▼"}.get(self.sorted_by or "none", "")

    def _widths(self) -> dict[int, int]:
        """Of the columns that there is room for, by their place."""
        room = self.scrollable_content_region.width
        shown = {place: column for place, column in enumerate(self._columns) if column.needs <= room}
        spare = room - sum(column.width + 1 for column in shown.values())
        shares = sum(column.grows for column in shown.values()) or 1
        return {place: max(1, column.width + spare * column.grows // shares) for place, column in shown.items()}

    def _lay_out(self, marker: str, cells: Sequence[object]) -> Text:
        line, spans = marker, []
        for place, width, right in self._shape:
            cell = cells[place]
            words = cell.plain if isinstance(cell, Text) else clean(shorten(str(cell), _LONGEST_CELL))
            if (spare := width - cell_len(words)) < 0:
                words, spare = set_cell_size(words, width - 1) + "…", 0
            if isinstance(cell, Text):
                start = len(line) + spare * right
                spans += [Span(len(line), len(line) + len(words) + spare, cell.style)] if cell.style else []
                spans += [one.right_crop(len(words)).move(start) for one in cell.spans if one.start < len(words)]
            line += f"{' ' * spare}{words} " if right else f"{words}{' ' * spare} "
        return Text(line, spans=spans)

    def _strip(self, line: Text, component: str | None) -> Strip:
        strip = Strip(line.render(self.app.console)).adjust_cell_length(self._room, Style())
        return strip.apply_style(self._style(component))
