"""Finding a table's header, and giving each row its cells by column."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.wording import one_line
from bbcore.sheets.cells import Cell, Line, Sheet, read_sheet
from bbcore.sheets.remarks import Review, quoted
from bbcore.values.units import read_unit

NEEDED = ("file", "question", "answer")
READING = ("sfreq", "signal_unit", "stage_map", "epoch_seconds")
COLUMNS = (
    *NEEDED,
    *("task", "field", "unit", "tolerance", "choices", "weight", "difficulty", "subset", "rubric"),
    *("mode", "annotations", *READING),
)
_OTHER_NAMES = {f"{name}s": name for name in COLUMNS} | {"choice": "choices", "annotation": "annotations"}
_OTHER_NAMES |= dict.fromkeys(("filename", "file_name", "path", "file_path", "recording"), "file")
_OTHER_NAMES |= {"keep_annotations": "annotations"}
_HEADING = re.compile(r"(?s)(.*?)(?:[(\[](.*)[)\]])?[\s:*]*")
_BEFORE_A_UNIT = re.compile(r"(?i)^(?:±|\+/?-)? *(?:in )?")
_A_SHARE = re.compile(r"(?i)^(?:rel\w*\.?,? )?%(?: of .*|,? rel\w*\.?)?$")
_BARE_NUMBERS = re.compile(r"((?:[\W\d]|(?<=\d)[eE])*\d)([]}]?)")
_WITH_UNITS = ("answer", "tolerance")
_BODY_WEIGHT = ("kg", "g", "lb", "lbs")
_HEADER_LINES = 50
_NO_VALUE = {
    "error": "is a spreadsheet's error, and no value. Fix the cell.",
    "formula": "is a formula with no result. Open the table in a spreadsheet and save it, or type the value.",
    "ditto": "stands for another row's value. Write the value itself.",
}
_EMPTY = Cell()
_BLANK = re.compile(r"[-–—]+|NA|(?i:n/a|nan|null)")
"""What people, and R, write in an optional column that does not apply."""
_DITTO = re.compile(r"(?i)[\"“”„″〃]+|''|(?:ditto|idem|(?:same as|as|see) above)\.?")
_SUMMARY = re.compile(r"(?i)(?:grand |sub)?totals?|sum|mean|average")
_FROM_FULL_WIDTH = {0xFF01 + offset: 0x21 + offset for offset in range(94)}


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, Cell]
    """Those that are filled."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, _EMPTY).text


def read_rows(path: Path, review: Review) -> tuple[list[Row], str]:
    """The rows whose cells all hold values, and the file's separator. With no header, it raises `UsageError`."""
    sheet = read_sheet(path, lambda lines: max(map(_needed_in, lines[:200]), default=0))
    if not sheet.lines:
        raise UsageError(f"{path} is empty. `bbtui cases new` writes an example.")
    header = max(sheet.lines[:_HEADER_LINES], key=_needed_in)
    places = _places(header, review)
    if lacking := [name for name in NEEDED if name not in places]:
        found = ", ".join(cell.text for cell in header.cells if cell.text)
        raise UsageError(
            f"{path} has no column named {' or '.join(lacking)}. Its header must name file, question and answer, "
            f"and row {header.number} has: {quoted(found)}."
        )
    rows = list(_rows_below(header, places, sheet, review))
    if not rows and not review.problems.listed():
        raise UsageError(f"{path} has a header and no rows.")
    return rows, sheet.separator


def _heading(cell: Cell) -> tuple[str, str]:
    """Its name, and what may be a unit, as in `Answer (Hz)`, `Tolerance (± in ms)` or `Tolerance %`."""
    found = _HEADING.fullmatch(cell.text[:200])
    assert found
    beside = "%" if "%" in found[1] else _BEFORE_A_UNIT.sub("", (found[2] or "").strip())
    return re.sub(r"[\W_]+", "_", found[1].casefold()).strip("_"), _A_SHARE.sub("%", beside)


def _column(cell: Cell) -> str | None:
    name, beside = _heading(cell)
    if name == "weight" and beside.casefold() in _BODY_WEIGHT:
        return None
    return name if name in COLUMNS else _OTHER_NAMES.get(name)


def _needed_in(line: Line) -> int:
    return len({_column(cell) for cell in line.cells if cell.text}.intersection(NEEDED))


def _places(header: Line, review: Review) -> dict[str, int]:
    places: dict[str, int] = {}
    # Beside `file`, a column such as `recording` is the user's own.
    exact = {_heading(cell)[0] for cell in header.cells}
    for place, cell in enumerate(header.cells):
        name = _column(cell)
        if name and (name == _heading(cell)[0] or name not in exact) and places.setdefault(name, place) != place:
            review.problems.add(header.number, name, "Two columns have this name. Rename the one that is not meant.")
    others = [cell for place, cell in enumerate(header.cells) if cell.text and place not in places.values()]
    for cell in (cell for cell in others if _heading(cell)[0] not in COLUMNS):
        # A tolerance that is passed over for a typo would change the scores.
        if near := difflib.get_close_matches(_heading(cell)[0], set(COLUMNS) - places.keys(), 1, 0.8):
            review.problems.add(header.number, "", f"Unknown column {quoted(cell.text)}. Did you mean {near[0]!r}?")
    if others:
        review.warnings.add([], "", f"These columns are not used: {', '.join(one_line(one.text) for one in others)}.")
    return places


def _rows_below(header: Line, places: dict[str, int], sheet: Sheet, review: Review) -> Iterator[Row]:
    lines = [line for line in sheet.lines if line.number > header.number]
    usual = Counter(len(line.cells) for line in [header, *lines]).most_common(1)[0][0]
    named = max(place for place, cell in enumerate(header.cells) if cell.text) + 1
    units = {name: _unit_above(name, header, places, review) for name in _WITH_UNITS if name in places}
    latest = header
    for line in lines:
        cells = _filled(line, places)
        # An unquoted decimal comma moves the cells after it.
        if sheet.separator and len(line.cells) > len(header.cells) and _overflows(line, named, usual):
            message = f"It has more cells than the header. Put quotes around a cell that holds {sheet.separator!r}."
            review.problems.add(line.number, "", message)
        elif not cells:
            continue
        elif all(name in cells and _column(cells[name]) == name for name in NEEDED):
            units |= _units_in_later_header(line, latest, places, review)
            latest = line
        elif line is lines[0] and _is_units_row(cells):
            units |= {name: cells[name].text.strip("()[]") for name in units if name in cells}
        elif _is_a_note(cells, line):
            review.warnings.add(line.number, "", "It has no question, and is taken as a note.")
        elif _has_values(line.number, cells, review):
            if line.hidden:
                review.warnings.add(line.number, "", "It is hidden in the sheet, and counts all the same.")
            if any(cell.text for cell in line.cells[named:]):
                review.warnings.add(line.number, "", "A cell in a column with no name is not used.")
            for name, unit in units.items() if cells.keys().isdisjoint(("choices", "rubric")) else ():
                if name in cells and read_unit(unit) and (bare := _BARE_NUMBERS.fullmatch(cells[name].text)):
                    cells[name] = cells[name]._replace(text=f"{bare[1]} {unit}{bare[2]}")
            yield Row(line.number, cells)


def _unit_above(name: str, header: Line, places: dict[str, int], review: Review) -> str:
    """`Answer(s)` is a plural, and `Answer (s)` is in seconds."""
    cell = header.cells[places[name]]
    if (unit := _heading(cell)[1]) and (not read_unit(unit) or re.search(r"(?i)\w\(s\)", cell.text)):
        review.warnings.add(header.number, name, f"The brackets in {quoted(cell.text)} are not taken for a unit.")
        return ""
    return unit


def _units_in_later_header(line: Line, before: Line, places: dict[str, int], review: Review) -> dict[str, str]:
    """It begins another block of rows, which may have other units, or is the second line of merged headings."""
    units, names = {}, {place: name for name, place in places.items()}
    for place, (cell, above) in enumerate(zip_longest(line.cells, before.cells, fillvalue=_EMPTY)):
        name = names.get(place)
        if cell.text in ("", above.text):
            continue
        if read_unit(unit := cell.text.strip("()[]")):
            units[name] = unit
        elif _column(cell) != name:
            message = f"It is a header with other columns than the first, such as {quoted(cell.text)}. Make them alike."
            review.problems.add(line.number, "", message)
            break
        elif name in _WITH_UNITS:
            units[name] = _unit_above(name, line, places, review)
    return {name: units[name] for name in _WITH_UNITS if name in units}


def _filled(line: Line, places: dict[str, int]) -> dict[str, Cell]:
    cells = {}
    for name, place in places.items():
        cell = line.cells[place] if place < len(line.cells) else _EMPTY
        if cell.text and (name in NEEDED or not _BLANK.fullmatch(cell.text)):
            is_prose = name in ("file", "question", "rubric") or cell.text.isascii()
            cells[name] = cell if is_prose else cell._replace(text=cell.text.translate(_FROM_FULL_WIDTH))
    return cells


def _is_units_row(cells: dict[str, Cell]) -> bool:
    return all(_BLANK.fullmatch(cell.text) or read_unit(cell.text.strip("()[]")) for cell in cells.values())


def _overflows(line: Line, named: int, usual: int) -> bool:
    return len(line.cells) != usual or any(cell.text for cell in line.cells[named:])


def _is_a_note(cells: dict[str, Cell], line: Line) -> bool:
    """As a heading between groups of rows is, or a line below the table."""
    if "question" not in cells and _SUMMARY.fullmatch(line.cells[0].text.rstrip(":")):
        return True
    if any(cell.text for cell in line.cells[1:]) or cells.keys() & {"question", "answer"}:
        return False
    return "file" not in cells or not re.search(r"\.[A-Za-z]{3,5}$", cells["file"].text)


def _has_values(number: int, cells: dict[str, Cell], review: Review) -> bool:
    kinds = {name: "ditto" if _DITTO.fullmatch(cell.text) else cell.kind for name, cell in cells.items()}
    faults = {
        name: f"{quoted(cells[name].text)} {_NO_VALUE[kind]}" for name, kind in kinds.items() if kind in _NO_VALUE
    }
    for name, message in faults.items():
        review.problems.add(number, name, message)
    return not faults
