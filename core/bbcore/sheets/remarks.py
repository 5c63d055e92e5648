"""What is wrong or doubtful in a table, by row and column."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten


class BadCell(UsageError):
    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


class Remark(NamedTuple):
    rows: list[int]
    """As a spreadsheet numbers them. Empty for the table as a whole."""
    column: str
    message: str

    def __str__(self) -> str:
        place = ", ".join(filter(None, (rows_in_words(self.rows), self.column)))
        return f"{place[:1].upper()}{place[1:]}: {self.message}" if place else self.message


class Remarks:
    """The same remark on several rows is listed once."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str], set[int]] = {}

    def add(self, rows: int | Iterable[int], column: str, message: str) -> None:
        self._rows.setdefault((column, message), set()).update([rows] if isinstance(rows, int) else rows)

    def listed(self) -> list[Remark]:
        return sorted(Remark(sorted(rows), *about) for about, rows in self._rows.items())


class Review(NamedTuple):
    problems: Remarks
    """Each of these bars a run."""
    warnings: Remarks


def rows_in_words(rows: list[int]) -> str:
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)
    return f"row{'s' * (len(rows) > 1)} {spans}" if rows else ""


def quoted(text: str) -> str:
    return repr(shorten(text, 60))
