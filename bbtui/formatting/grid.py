"""The columns of a table of findings in a terminal: their text, their widths, and how many fit."""

from rich.cells import cell_len

from bbcore.api.facades.basics import one_line
from bbcore.api.facades.findings import Line, Table


class Grid:
    def __init__(self, table: Table, *, gap: int, intervals: bool = True) -> None:
        self._gap = gap
        places, lines = range(len(table.columns)), table.lines
        self._intervals = intervals
        self._asides = [max((len(self._aside(line, place)) for line in lines), default=0) for place in places]
        self._starred = [any(line.cells[place].text.endswith("*") for line in lines) for place in places]
        rows = [table.headings, *([*line.labels, *(self.text(line, place) for place in places)] for line in lines)]
        widths = [max(cell_len(one_line(text)) for text in column) for column in zip(*rows, strict=True)]
        self.label_widths, self.widths = widths[: len(table.labels)], widths[len(table.labels) :]

    def text(self, line: Line, place: int) -> str:
        """Padded so that a column's figures line up when it is aligned right."""
        figure = one_line(line.cells[place].text)  # in an audit it can be a model's answer
        room_for_star = " " * (self._starred[place] and not figure.endswith("*"))
        return figure + room_for_star + self._aside(line, place).ljust(self._asides[place])

    def _aside(self, line: Line, place: int) -> str:
        cell = line.cells[place]
        aside = cell.annotation if self._intervals else cell.review
        return aside and f" {aside}"

    def fitting(self, start: int, room: int) -> range:
        """The whole columns from `start` that fit, and at least one if there is one."""
        stop = start
        while stop < len(self.widths) and ((room := room - self.widths[stop] - self._gap) >= 0 or stop == start):
            stop += 1
        return range(start, stop)
