"""A CSV or XLSX file as rows of cells, with what a spreadsheet has made of each."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten
from bbcore.base.userfiles import read_text

_MOST_MB, _MOST_CELLS = 64, 3_000_000
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers")
_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0Ü¡¿]+[!?])|#{3,}|Err:\d+")
_UNSEEN = str.maketrans({"\u00a0": " ", "\u200b": None, "\ufeff": None, "\r": None, "\x1a": None, "\0": None})
_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].')
"""The parts of a number format that are only shown. A percent sign elsewhere multiplies by 100."""


class Cell(NamedTuple):
    text: str = ""
    kind: Literal["text", "number", "date", "error", "formula"] = "text"
    """A `number` is one that the file stores as such, so its point is a decimal point. A `formula` has no result."""


class Line(NamedTuple):
    number: int
    cells: list[Cell]
    hidden: bool = False


class Sheet(NamedTuple):
    lines: list[Line]
    """Those that are not empty."""
    separator: str = ""


def read_sheet(path: Path, header_score: Callable[[list[Line]], int]) -> Sheet:
    """`header_score` says how many of the needed columns a reading has, which settles the separator and the sheet."""
    try:
        with path.open("rb") as file:
            head = file.read(4)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. `bbtui cases new` writes an example.") from error
    if path.suffix.lower() in _OTHER_FORMATS or head == b"\xd0\xcf\x11\xe0":
        raise UsageError(f"{path} is neither CSV nor XLSX, or has a password. Save it as XLSX or CSV, with none.")
    if head == b"PK\x03\x04":
        return _read_workbook(path, header_score)
    text = read_text(path, _MOST_MB)
    separator = max("\t;|,"[::-1], key=lambda mark: header_score(_first_lines(text, mark)))
    return Sheet(list(_text_lines(text, separator, path)), separator)


def _first_lines(text: str, separator: str) -> list[Line]:
    """Each by itself, so that a quote in a title cannot hide the header."""
    lines = (line[:2000].replace("\0", "") for line in text.split("\n", 200)[:200])
    return [Line(0, [*map(_text_cell, _split(line, separator))]) for line in lines]


def _split(record: str, separator: str) -> list[str]:
    return next(csv.reader(io.StringIO(record), delimiter=separator, skipinitialspace=True), [])


def _text_lines(text: str, separator: str, path: Path) -> Iterator[Line]:
    from bbcore.recordings.readers.delimited import records_in  # it loads numpy

    for number, (line, record) in enumerate(records_in(text, str(path)), 1):
        try:
            cells = [*map(_text_cell, _split(record, separator))]
        except csv.Error as error:
            raise UsageError(f"{path}, line {line}: {error}.") from error
        if any(cell.text for cell in cells):
            yield Line(number, cells)


def _text_cell(text: str) -> Cell:
    text = unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip()
    if as_text := re.fullmatch(r'="([^"]*)"', text):  # how a CSV keeps Excel from converting a value
        return Cell(as_text[1].strip())
    return Cell(text, "error" if _ERROR.fullmatch(text) else "formula" if text.startswith("=") else "text")


def _read_workbook(path: Path, header_score: Callable[[list[Line]], int]) -> Sheet:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that openpyxl passes over
            sheets = dict(_sheets_in(path))
    except UsageError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and ZIP readers raise
        cause = shorten(str(error), 120).rstrip(".")
        raise UsageError(f"{path} cannot be read as XLSX ({cause}). Save it again as XLSX or CSV.") from error
    scores = {name: header_score(lines) for name, lines in sheets.items()}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if best[1:] and scores[best[0]] >= 3:
        raise UsageError(f"{path} has questions on several sheets: {', '.join(best)}. Hide all but one, or join them.")
    return Sheet(sheets[best[0]] if best else [])


def _sheets_in(path: Path) -> Iterator[tuple[str, list[Line]]]:
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > 4 * _MOST_MB * 2**20:
            raise UsageError(f"{path} unpacks to over {4 * _MOST_MB} MB, which is the limit.")
        parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        has_formulas = any(re.search(rb"<(?:\w+:)?f[ >/]", archive.read(name)) for name in parts)
        # A program that cannot calculate stores no result, or 0, and asks Excel to calculate on opening.
        is_uncalculated = re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read("xl/workbook.xml")) is not None
    content = path.read_bytes()  # given a path, openpyxl goes by its suffix
    results = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(content)) if has_formulas else None
    for sheet in (one for one in results.worksheets if one.sheet_state == "visible"):
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise UsageError(f"{path}: sheet {sheet.title!r} spans over {_MOST_CELLS:,} cells. Delete the unused rows.")
        grid = [[_stored_cell(cell) for cell in row] for row in sheet.iter_rows()]
        for cell in (cell for row in (formulas[sheet.title].iter_rows() if formulas else ()) for cell in row):
            if cell.data_type == "f" and _lacks_result(sheet[cell.coordinate], is_uncalculated):
                grid[cell.row - 1][cell.column - 1] = Cell(str(getattr(cell.value, "text", cell.value)), "formula")
        for merged in sheet.merged_cells.ranges:  # a file or a question that stands beside several rows
            for row in grid[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
        hidden = {number for number, row in sheet.row_dimensions.items() if row.hidden}
        lines = (Line(number, cells, number in hidden) for number, cells in enumerate(grid, 1))
        yield sheet.title, [line for line in lines if any(cell.text for cell in line.cells)]


def _lacks_result(cell: Any, is_uncalculated: bool) -> bool:
    return (cell.value is None and cell.data_type != "str") or (is_uncalculated and cell.value == 0)


def _stored_cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return Cell()
    if isinstance(value, bool):
        return Cell("yes" if value else "no")
    if isinstance(value, int | float):
        is_share = "%" in _LITERALS.sub("", cell.number_format)
        return Cell(f"{value * 100:.13g}%" if is_share else f"{value:.15g}", "number")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), "date")
    found = _text_cell(str(value).replace("_x000D_", ""))
    return found._replace(kind="error") if cell.data_type == "e" else found
