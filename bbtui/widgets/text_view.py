"""A long text that draws only its visible lines, and can be searched and jumped in."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Span, Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

_LINES_ABOVE_A_MARK = 2
_MARGIN = 2  # its padding and scroll bar


class Place(NamedTuple):
    """A stretch of one block."""

    block: int
    start: int
    end: int


def wrapped(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. Rich's own wrapping takes seconds on a text of this size."""
    start = 0
    for line in text.split("\n"):
        end = start + len(line)
        while True:
            piece = text[start : min(start + width, end)]
            if not piece.isascii() and cell_len(piece) > width:
                piece = chop_cells(piece, width)[0] or piece[0]
            if start + len(piece) == end:
                break
            length = space + 1 if (space := piece.rfind(" ")) > len(piece) // 2 else len(piece)
            yield start, start + length
            start += length
        yield start, end
        start = end + 1


def clipped(text: Text, width: int, most: int) -> Text:
    """At most so many lines, with an ellipsis where more would follow."""
    spans = list(islice(wrapped(text.plain, max(2, width - 1)), most + 1))
    lines = Text("\n").join(text[start:end] for start, end in spans[:most])
    return lines.append("…") if len(spans) > most else lines


class TextView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "scroll_up", "Up", show=False),
        Binding("down,j", "scroll_down", "Down", show=False),
        Binding("home,g", "scroll_home", "Top", show=False),
        Binding("end,G", "scroll_end", "Bottom", show=False),
        Binding("enter", "next_match", "Next match"),
    ]

    def __init__(self, *blocks: Text, id: str | None = None) -> None:
        super().__init__(id=id)
        self.blocks: Sequence[Text] = blocks
        self._rows: list[Place] = []
        self._wrapped_to = 0
        self._mark: Place | None = None
        self._sought: re.Pattern[str] | None = None

    @property
    def plain(self) -> str:
        return "\n".join(block.plain for block in self.blocks)

    @property
    def room(self) -> int:
        return self.scrollable_content_region.width

    @property
    def top_block(self) -> int:
        return self._rows[min(self.scroll_offset.y, len(self._rows) - 1)].block if self._rows else 0

    def show(self, blocks: Sequence[Text], *, keep_place: bool = False) -> None:
        self.blocks = blocks
        self._wrap()
        if not keep_place:
            self._mark = None
            self.go_to_row(0)

    def go_to_row(self, row: int) -> None:
        self.scroll_to(y=row, animate=False, immediate=True, force=True)

    def reveal(self, place: Place) -> None:
        """Mark a stretch and scroll to it, at once or as soon as this is on the screen."""
        self._mark = place
        row = bisect_right(self._rows, (place.block, place.start), key=lambda row: row[:2]) - 1
        self.go_to_row(max(0, row - _LINES_ABOVE_A_MARK))
        self.refresh()

    def highlight(self, words: str) -> None:
        self._sought = re.compile(re.escape(words), re.IGNORECASE) if words else None
        self.refresh()

    def action_next_match(self) -> bool:
        """Goes round to the start. False if there is no match at all."""
        if not (self._sought and self.blocks):
            return False
        first, _, after = self._mark or (0, 0, 0)
        for step in range(len(self.blocks) + 1):
            block = (first + step) % len(self.blocks)
            if match := self._sought.search(self.blocks[block].plain, 0 if step else after):
                self.reveal(Place(block, *match.span()))
                return True
        return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_match" or self._sought is not None

    def on_resize(self) -> None:
        if self.room != self._wrapped_to:
            self._wrap()
        if self._mark:
            self.reveal(self._mark)

    def _wrap(self) -> None:
        # Before its first layout it takes the screen to be its own, which mostly saves drawing it twice.
        width = self._wrapped_to = max(1, self.room or self.app.size.width - _MARGIN)
        blocks = enumerate(self.blocks)
        self._rows = [Place(number, *span) for number, block in blocks for span in wrapped(block.plain, width)]
        self.virtual_size = Size(0, len(self._rows))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y
        if index >= len(self._rows):
            return Strip.blank(self.room, self.rich_style)
        number, start, end = self._rows[index]
        block = self.blocks[number]
        spans = [*block.spans]
        if self._sought:
            matches = self._sought.finditer(block.plain, max(0, start - self.room), end + self.room)
            spans += [Span(*match.span(), "bold underline yellow") for match in matches]
        if self._mark and self._mark.block == number:
            spans.append(Span(self._mark.start, self._mark.end, "reverse"))
        inside = [
            Span(max(one.start, start) - start, min(one.end, end) - start, one.style)
            for one in spans
            if one.start < end and one.end > start
        ]
        line = Text(block.plain[start:end], spans=[Span(0, end - start, block.style), *inside])
        return Strip(line.render(self.app.console)).adjust_cell_length(self.room, Style()).apply_style(self.rich_style)
