"""Making a label, a note or an override from what a reviewer typed."""

from collections.abc import Iterable

from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import valid_text
from bbcore.store.attempts import TryId
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.store.notes import Entry

LABELS = {
    "unfinished": "it stopped early, or left results out",
    "misread_result": "the right value was printed, and another reported",
    "conclusion_conflict": "the conclusion goes against the numbers",
    "trap": "a typical wrong analysis",
    "unit_scale": "right but for its unit",
    "time_offset": "right but for a shift in time",
    "unsupported_value": "a value that nothing computed",
    "parser_miss": "the report has it, and the parser missed it",
    "missing_artifact": "a file was not saved or named",
    "bad_file": "a file of answers cannot be read as asked",
    "first_try_level": "a method no better than a plain first try",
    "below_best_known": "a method that falls short of the best known",
    "wrong_method": "another wrong analysis",
    "bad_task": "the instruction, reference or judge is at fault",
    "acceptable": "the answer is fine",
}
"""The usual ones. Any other short text is a label too."""
LONGEST_LABEL = 60


def label_entry(records: Iterable[TryId], label: str) -> Entry:
    label = " ".join(valid_text(label).split())
    if len(label) > LONGEST_LABEL:
        raise UsageError(f"A label has at most {LONGEST_LABEL} characters. Put the rest in a note.")
    return Entry(kind="label", tries={record.attempt: record.number for record in records}, text=label)


def note_entry(folder: RunFolder, record: TryRecord, text: str, check: str | None = None) -> Entry:
    if not text.strip():
        raise UsageError("The note is empty.")
    if check is not None:
        _require_check(folder, record, check)
    return Entry(kind="note", tries={record.attempt: record.number}, text=valid_text(text.strip()), check=check)


def override_entry(folder: RunFolder, record: TryRecord, check: str, score: float | None, reason: str) -> Entry:
    if record.outcome == "error":
        raise UsageError(f"This attempt ended in an error and has no score to review. Run: bbtui retry {folder.name}")
    _require_check(folder, record, check)
    if score is not None and not 0 <= score <= 1:
        raise UsageError(f"A check's score is from 0 to 1, not {score:g}.")
    if not reason.strip():
        raise UsageError("An override needs a reason.")
    tries = {record.attempt: record.number}
    return Entry(kind="override", tries=tries, text=valid_text(reason.strip()), check=check, score=score)


def read_score(typed: str) -> float | None:
    """An override's score as people type it: 1, 0.5, 0,5 or 50%. `none` takes the override back."""
    text = typed.strip().casefold().replace(",", ".")
    try:
        return None if text == "none" else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise UsageError(f"{typed!r} is not a score. Give a number from 0 to 1, or none.") from None


def _require_check(folder: RunFolder, record: TryRecord, check: str) -> None:
    known = [mark.id for mark in folder.marks(record)]
    if check not in known:
        raise unknown("check", check, known, "" if known else "This attempt has none on record.")
