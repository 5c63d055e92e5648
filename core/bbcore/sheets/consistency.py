"""Cases that are filed or read otherwise than their neighbours, where the user may not have meant them to be."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bbcore.sheets.cases import Case
from bbcore.sheets.remarks import Review, quoted
from bbcore.sheets.rows import Row
from bbcore.suite.vocabulary import OWN_SUBSET, SUBSETS


def compare_cases(cases: Sequence[Case], review: Review) -> None:
    for column in ("task", "subset"):
        _require_distinct_names(cases, column, review)
    _warn_of_missing_subsets(cases, review)
    _warn_of_other_readings(cases, review)


def _rows(cases: Sequence[Case]) -> list[Row]:
    return [entry.row for case in cases for entry in case.entries]


def _require_distinct_names(cases: Sequence[Case], column: str, review: Review) -> None:
    """An id has no signs and is cut short, so `AHI < 15` and `AHI ≥ 15` would be one subset."""
    spellings: dict[str, dict[str, Row]] = defaultdict(dict)
    for case in (case for case in cases if getattr(case, column) not in SUBSETS):
        for row in (row for row in _rows([case]) if row[column]):
            spellings[getattr(case, column)].setdefault(re.sub(r"[^\w<>≤≥+]|_", "", row[column].casefold()), row)
    for name, found in spellings.items():
        if len(found) > 1:
            names = " and ".join(quoted(row[column]) for row in found.values())
            message = f"{names} would be one {column}, {name}. Tell them apart in words, near the start."
            review.problems.add([row.number for row in found.values()], column, message)


def _warn_of_missing_subsets(cases: Sequence[Case], review: Review) -> None:
    own = [case for case in cases if case.subset == OWN_SUBSET]
    if 0 < len(own) < len(cases) and not any(row["subset"] for row in _rows(own)):
        message = f"There is none, so these form the subset {OWN_SUBSET}, which weighs as much as each of the others."
        review.warnings.add([row.number for row in _rows(own)], "subset", message)


def _warn_of_other_readings(cases: Sequence[Case], review: Review) -> None:
    """A column such as `epoch_seconds` holds for its own question alone."""
    readings: dict[str, dict[str, Case]] = defaultdict(dict)
    for case in cases:
        for (file, _), reading in zip(case.files, case.reading, strict=True):
            readings[file.content].setdefault(repr(reading), case)
    for found in (found for found in readings.values() if len(found) > 1):
        message = "These read one file with different sfreq, signal_unit, stage_map or epoch_seconds."
        review.warnings.add([row.number for row in _rows([*found.values()])], "file", message)
