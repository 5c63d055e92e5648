"""The numbers in a table's cells. A reference has to be certain, so what has two readings is refused."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from bbcore.sheets.remarks import BadCell, Remarks, quoted
from bbcore.sheets.rows import Row

_NUMBER = re.compile(
    r"(?P<sign>[-+−–] ?)?(?P<digits>\d{1,3}(?:[ '\u2019\u202f\u2009]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)"
    r"(?P<power>[eE][-+]?\d{1,3})?\.? ?(?P<unit>(?:[^\W\d_]|[%‰°/]|1/)(?:\D|(?<=[\^V])\d|(?<=\^-)\d)*)?"
)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|mrz|apr|avr|ma[iy]|jun|jul|jui|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[a-zéû]{0,6}\.?"
_DATE = re.compile(
    rf"\d{{1,2}}(?:[-/]|\. ?| ){_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:, \d{{4}})?|\d+月\d+日"
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d))(?:[ T][\d:]+)?|\d+:\d\d(?::\d\d)?(?: ?[AP]M)?",
    re.IGNORECASE,
)
PERCENT = r"(?i:%|per ?cent(?:age)?)"
_NUMERIC_COLUMNS = ("answer", "tolerance", "weight", "sfreq")


class Quantity(NamedTuple):
    value: float
    unit: str = ""


def require_no_date(row: Row, column: str) -> None:
    """What was typed cannot be had back: 10 May is 10.5 in one country, and 5-10 or 5/10 in another."""
    if column in row.cells and (row.cells[column].kind == "date" or _DATE.fullmatch(row[column])):
        raise BadCell(
            column,
            f"{quoted(row[column])} is a date or a time. A spreadsheet makes one of 10.5, 8-12 or 7:30. "
            "Format the cell as text, and type the value again; give a time as a number with its unit.",
        )


class Numbers:
    """Reads numbers with the decimal mark that the certain ones in their column have, or else in the table."""

    def __init__(self, rows: Iterable[Row], separator: str, warnings: Remarks) -> None:
        self._warnings = warnings
        self._marks: dict[str, set[str]] = {name: set() for name in _NUMERIC_COLUMNS}
        for row in rows:
            for name, cell in row.cells.items():
                # With no tolerance, 3,7 may be a list.
                if name in self._marks and cell.kind == "text" and (name != "answer" or row["tolerance"]):
                    found = _NUMBER.fullmatch(cell.text.lstrip("± "))
                    self._marks[name].update(_certain_mark(found["digits"]) if found else "")
        self._separator = separator

    def read(self, text: str, row: Row, column: str) -> Quantity | None:
        """None for what is no number. `text` is the cell, or a part of it. Raises `BadCell`."""
        if not (found := _NUMBER.fullmatch(text)):
            return None
        digits = re.sub(r"[^\d.,]", "", found["digits"])
        if " " in found["digits"]:
            message = f"{found['digits']} is read as one number. Part the members of a list with semicolons."
            self._warnings.add(row.number, column, message)
        if row.cells[column].kind != "number":
            if _TWO_READINGS.fullmatch(digits):
                self._require_decimal(digits, row, column)
            elif _GROUPED.fullmatch(digits):
                digits = re.sub(r"[.,](?=.*[.,])", "", digits)
            elif len(re.findall("[.,]", digits)) > 1:
                return None
        value = float(digits.replace(",", ".") + (found["power"] or ""))
        sign = -1 if found["sign"] and found["sign"][0] != "+" else 1
        unit = re.sub(rf"^{PERCENT}$", "%", (found["unit"] or "").strip(" ."))
        return Quantity(sign * value, unit) if math.isfinite(value) else None

    def _require_decimal(self, digits: str, row: Row, column: str) -> None:
        mark, decimal, whole = digits[-4], f"{float(digits.replace(',', '.')):g}", re.sub("[.,]", "", digits)
        marks = self._marks.get(column) or set[str]().union(*self._marks.values())
        # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
        if mark == "." and "," not in marks and (marks or self._separator != ";"):
            return
        if mark == "," and marks == {","}:
            message = f"{digits} is read as {decimal}, since the table has decimal commas. For {whole}, write no mark."
            self._warnings.add(row.number, column, message)
            return
        raise BadCell(column, f"{digits} may be {decimal} or {whole}. Write {digits}0 for the first, or {whole}.")


def _certain_mark(digits: str) -> str:
    marks = re.findall("[.,]", digits)
    is_certain = (len(marks) == 1 and not _TWO_READINGS.fullmatch(digits)) or _GROUPED.fullmatch(digits)
    return marks[-1] if is_certain else ""
