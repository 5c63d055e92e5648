"""Reading text tables as people and spreadsheets save them. What is ambiguous is an error, never a guess."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.garbage import collection_paused
from bbcore.base.userfiles import DATA_MB, read_text
from bbcore.recordings.traces import Array

_MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "none"}
_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?\d{1,3}([ '\u2019\u202f]\d{3})+([.,]\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# A spreadsheet's errors, such as #REF!, begin with the comment mark too.
_COMMENT = re.compile(r'\s*"?(#(?!N/A|[A-Z/0]+[!?])|%|sep=.$)')
_INVISIBLE = str.maketrans({"\u00a0": " ", "\u200b": None, "\ufeff": None, "\x1a": None, "−": "-"})
_UNIT = re.compile(r"[(\[]?([uµμmn]?V|m?s|sec|Hz|%|px|mm|deg|a\.u\.|-)[)\]]?")
_OPEN_QUOTE = re.compile(r'(?:^|[\t;|,]) *"(?:[^"]|"")*+$')
_CLOSING_QUOTE = re.compile(r'(?:[^"]|"")*+" *(?:[\t;|,]|$)')
_SNIFFED_LINES = 200
_TITLE_LINES = 8


Row = tuple[int, list[str]]
"""The line of the file that it begins on, and its cells."""


@dataclass(frozen=True)
class Rows:
    """A text split into cells, before anything is taken as a title or a header."""

    source: str
    rows: list[Row]
    texts: list[str]
    """Each row as it was written."""
    comments: list[str]
    separator: str | None
    """None stands for runs of spaces."""
    quoted_blanks: list[int]
    """The lines that hold only a pair of quotes."""


@dataclass(frozen=True)
class Column:
    name: str
    """Empty where the file has no header."""
    cells: list[str]


@dataclass(frozen=True)
class TextTable:
    source: str
    columns: list[Column]
    lines: list[int]
    """The line of the file that each row is on."""

    def numbers(self, column: Column) -> Array:
        """The column's values, with NaN for a missing one."""
        with suppress(ValueError):  # most columns are plain numbers throughout
            return np.fromiter(map(float, column.cells), float, len(column.cells))
        commas = [cell for cell in column.cells if "," in cell]
        if commas and all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in commas):
            raise self._fault(column, commas[0], "may hold a decimal comma or a thousands mark; write a point")
        if commas and (dotted := next((cell for cell in column.cells if "." in cell), None)):
            raise self._fault(column, dotted, "has a point where the column also has commas; use one decimal mark")
        values = np.empty(len(column.cells))
        for row, cell in enumerate(column.cells):
            try:
                values[row] = np.nan if cell.lower() in _MISSING else float(cell.replace(",", "."))
            except ValueError:
                if not _GROUPED.fullmatch(cell):
                    raise self._fault(column, cell, "is not a number; fix or remove it") from None
                values[row] = float(re.sub(r"[^-\d.,]", "", cell).replace(",", "."))
        return values

    def _fault(self, column: Column, cell: str, problem: str) -> UsageError:
        return UsageError(f"{self.source}, line {self.lines[column.cells.index(cell)]}: {cell[:40]!r} {problem}.")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_numeric(column: Column) -> bool:
    """Whether most of its filled cells are numbers, so that the rest are mistakes and not labels."""
    filled = [cell for cell in column.cells[:_SNIFFED_LINES] if cell.lower() not in _MISSING]
    return sum(map(is_number, filled)) * 2 >= len(filled)


_already_split: ContextVar[dict[tuple[Path, bool], Rows]] = ContextVar("already_split")


@contextmanager
def splitting_once() -> Iterator[None]:
    """Within this, readers that try one file in turn share its rows."""
    with collection_paused():
        token = _already_split.set({})
        try:
            yield
        finally:
            _already_split.reset(token)


def read_rows(path: Path, *, comments: bool = True) -> Rows:
    known = _already_split.get({})
    if (path, comments) not in known:
        known[path, comments] = split_rows(read_text(path, DATA_MB), path.name, comments=comments)
    return known[path, comments]


@collection_paused()
def split_rows(text: str, source: str, *, comments: bool = True) -> Rows:
    """Without blank lines. With `comments`, a line that begins with # or % is no row either."""
    lines, remarks, blanks = [], [], []
    for number, line in records_in(text.translate(_INVISIBLE), source):
        if not line.strip(' \t,;"'):
            blanks += [number] * (line.strip() == '""')
        elif _COMMENT.match(line) and (comments or line.startswith("sep=")):
            remarks.append(line.strip())
        else:
            lines.append((number, line))
    texts = [line for _, line in lines]
    separator = _separator(texts[:_SNIFFED_LINES])
    rows = [(number, _split(line, separator)) for number, line in lines[:_SNIFFED_LINES]]
    if separator and _has_only_bare_cells(texts[_SNIFFED_LINES:], separator):
        rows += [(number, line.split(separator)) for number, line in lines[_SNIFFED_LINES:]]
    else:
        rows += [(number, _split(line, separator)) for number, line in lines[_SNIFFED_LINES:]]
    return Rows(source, rows, texts, remarks, separator, blanks)


def _has_only_bare_cells(lines: list[str], separator: str) -> bool:
    """Whether there is no quote or white space to take off. Of white space, only the plain space is printable."""
    cells = "".join(lines).replace(separator, "")
    return cells.isprintable() and not any(mark in cells for mark in " \"'")


def records_in(text: str, source: str) -> Iterator[tuple[int, str]]:
    """Lines, but a quoted cell may hold a line break."""
    lines = enumerate(text.split("\n"), 1)
    if '"' not in text:
        yield from lines
    for number, line in lines:
        parts = [line]
        is_open = line.count('"') % 2 and _OPEN_QUOTE.search(line) and not line.lstrip().startswith(("#", "%"))
        while is_open:
            _, more = next(lines, (0, None))
            if more is None or ('"' in more.replace('""', "") and not _CLOSING_QUOTE.match(more)):
                raise UsageError(f"{source}, line {number}: a quote is opened and not closed. Close or remove it.")
            parts.append(more)
            is_open = more.count('"') % 2 == 0
        yield number, "\n".join(parts)


def read_table(path: Path, *, has_header: bool | None = None) -> TextTable:
    return as_table(read_rows(path), has_header=has_header)


@collection_paused()
def as_table(text: Rows, *, has_header: bool | None = None, is_value: Callable[[str], object] = is_number) -> TextTable:
    """Without `has_header`, the first row is one if it has words and no number.

    In a single column nothing but `is_value` tells the data from the lines of a title.
    """
    rows, name = list(text.rows), text.source
    if not rows:
        raise UsageError(f"{name} is empty.")
    if text.separator == "," and all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", line) for line in text.texts[:_SNIFFED_LINES]):
        raise UsageError(
            f"{text.texts[0][:40]!r} may be two columns or a decimal comma. Add a header, or write points."
        )
    width = Counter(map(len, map(itemgetter(1), rows))).most_common(1)[0][0]
    if width == 1:
        rows = _single_column(rows, text.texts, is_value)
    rows = _without_titles(rows, width)
    if has_header is None:
        has_header = any(cell.lower() not in _MISSING for cell in rows[0][1]) and not any(map(is_number, rows[0][1]))
    header = rows.pop(0)[1] if has_header else []
    if header and len(rows) > 1 and _is_units_row(rows[0][1]):
        units = (unit.strip("()[]-") for unit in rows.pop(0)[1])
        pairs = zip_longest(header, units, fillvalue="")
        header = [f"{title} ({unit})" if unit and not title.endswith((")", "]")) else title for title, unit in pairs]
    if not rows:
        raise UsageError(f"{name} has a header and no rows.")
    width = max(_filled_width(header), _filled_width(rows[0][1]) if header else width)
    for number, cells in rows:
        if len(cells) == width and (not header or len(header) >= width):
            continue
        if len(cells) < width or any(cells[width:]) or (header and any(cells[len(header) :])):
            raise UsageError(f"{name}, line {number}: {len(cells)} cells do not fit the table's columns. Fix it.")
    numbers = [number for number, _ in rows]
    cells_by_column = ([cells[at] for _, cells in rows] for at in range(width))
    columns = [Column(name, list(cells)) for name, cells in zip_longest(header[:width], cells_by_column, fillvalue="")]
    columns = [column for column in columns if column.name or any(column.cells)]
    # A blank line is no row. But this is how pandas and the csv module write a missing value in a single column.
    empty = [number for number in text.quoted_blanks if numbers[0] < number < numbers[-1]]
    if len(columns) == 1 and empty:
        raise UsageError(f"{name}, line {empty[0]}: a value is missing. Fill it in, or write nan or ?.")
    return TextTable(name, columns, numbers)


def _separator(lines: list[str]) -> str | None:
    """The one that gives the most lines the same number of cells. A comma, which may be a decimal mark, comes last."""
    agreeing = {}
    for mark in "\t;|,":
        widths = Counter(width for line in lines if (width := len(_split(line, mark))) > 1)
        if widths.total() * 2 > len(lines):
            agreeing[mark] = max(widths.values())
    if agreeing:
        return max(agreeing, key=agreeing.__getitem__)
    return None if sum(any(map(is_number, line.split()[:1])) for line in lines) * 2 > len(lines) else "\t"


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip("\"'") for cell in line.split()]
    try:
        quoted = '"' in line
        cells = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if quoted else line.split(separator)
        )
    except csv.Error:  # with another separator, a line break lies outside the quotes
        cells = [line]
    return [cell.strip().strip("'") for cell in cells]


def _single_column(rows: list[Row], texts: list[str], is_value: Callable[[str], object]) -> list[Row]:
    """Of the lines above the first value, the last is kept whole as the header."""
    first = next((at for at, (_, cells) in enumerate(rows[:_TITLE_LINES]) if len(cells) == 1 and is_value(cells[0])), 0)
    # A title has several words. One word above another may be a header above a mistyped value.
    if not all(" " in line.strip() for line in texts[: max(0, first - 1)]):
        return rows
    return [(rows[first - 1][0], _split(texts[first - 1], "\t")), *rows[first:]] if first else rows


def _is_units_row(cells: list[str]) -> bool:
    return any(cells) and all(_UNIT.fullmatch(cell) for cell in cells if cell)


def _filled_width(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _without_titles(rows: list[Row], width: int) -> list[Row]:
    """A title is a leading row of words that fills only the first cell of a wider table."""
    if width == 1 or _filled_width(rows[-1][1]) == 1:
        return rows
    first = next((at for at, (_, cells) in enumerate(rows) if _filled_width(cells) > 1 or is_number(cells[0])), 0)
    return rows[first:]
