"""A run's labels, notes and overrides as JSON or CSV."""

import csv
import io
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import starmap
from pathlib import Path
from typing import Any

from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import shorten
from bbcore.base.own_files import write_files
from bbcore.base.wording import clean, escaped
from bbcore.store.attempts import Attempts
from bbcore.store.notes import Entry
from bbcore.triage.review import Review

FORMATS = ("csv", "json")
_FACTS = (
    "instance",
    "task",
    "subset",
    "dataset",
    "model",
    "paradigm",
    "effort",
    "prompt",
    "repeat",
    "outcome",
    "cause",
    "score",
)
_LABEL = ("label", "label_author", "label_time", "label_try")
_OVERRIDES = ("overrides", "earlier_overrides")
_OF_THE_TRACK = ("track", "ceiling", "best_known", "first_try")
_LONGEST_VALUE = 1000
_VALUES = ("parsed", "reference")
_COLUMNS = (
    *("id", "try", *_FACTS, "reviewed_score", *_LABEL, "notes", *_OVERRIDES, *_OF_THE_TRACK),
    *("evidence", *_VALUES, "label_suggested_by"),
)


def label_rows(attempts: Attempts, review: Review) -> list[dict[str, Any]]:
    """A row for each attempt that has a label, a note or an override."""
    rows = []
    named = [*review.labels, *review.notes, *(attempt for attempt, _ in review.overrides)]
    for record in (attempt.record for attempt in attempts.where(attempts.among(named))):
        name = record.attempt
        label, notes = review.labels.get(name), review.notes.get(name, [])
        overrides = review.overrides_of(record).values(), review.earlier_overrides(record)
        if not (label or notes or any(overrides)):
            continue
        signature = _signed(label, name) if label else dict.fromkeys(("author", "time", "try"))
        checks = review.checks(record)
        rows.append(
            {
                "id": name,
                "try": record.number,
                **{fact: getattr(record, fact) for fact in (*_FACTS, *_OF_THE_TRACK)},
                "reviewed_score": review.score(record),
                "label": label.text if label else None,
                **{f"label_{key}": value for key, value in signature.items()},
                "notes": [{"check": one.check, "text": one.text, **_signed(one, name)} for one in notes],
                **{
                    key: [
                        {"check": one.check, "score": one.score, "reason": one.text, **_signed(one, name)}
                        for one in entries
                    ]
                    for key, entries in zip(_OVERRIDES, overrides, strict=True)
                },
                "evidence": record.detail,
                "parsed": {check.id: check.parsed for check in checks if check.field},
                "reference": {check.id: check.reference for check in checks},
                "label_suggested_by": label.suggested_by if label else None,
            }
        )
    return rows


def as_text(rows: Sequence[dict[str, Any]], file_format: str) -> str:
    require_known("format", [file_format], FORMATS)
    if file_format == "json":
        return escaped(json.dumps(rows, indent=2, ensure_ascii=False)) + "\n"
    # All text is quoted, so that a spreadsheet which splits at semicolons finds no formula inside it.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for row in rows:
        notes = ["{text} ({author}, {time})".format_map(one) for one in row["notes"]]
        override = "{check} = {score:g}: {reason} ({author}, {time})".format_map
        flat = row | {"notes": "\n".join(notes)} | {key: "\n".join(map(override, row[key])) for key in _OVERRIDES}
        flat |= {key: "\n".join(starmap(_value_line, row[key].items())) for key in _VALUES}
        cells = map(flat.__getitem__, _COLUMNS)
        writer.writerow(no_formula(clean(cell)) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()


def _value_line(check: str, value: object) -> str:
    """Short enough that a night's labels do not overflow a spreadsheet's cell."""
    return f"{check} = {shorten(json.dumps(value, ensure_ascii=False), _LONGEST_VALUE)}"


def write_rows(
    rows: Sequence[dict[str, Any]], path: Path, file_format: str | None = None, *, named: bool = True
) -> None:
    """Unless the user has `named` the file, it replaces only an earlier export."""
    file_format = file_format or path.suffix.removeprefix(".").lower()
    if not file_format or path.is_dir():
        raise UsageError(f"{path}: name a file that ends in .csv or .json.")
    # Without the mark, Excel reads a CSV file in the machine's old code page.
    text = ("\ufeff" if file_format == "csv" else "") + as_text(rows, file_format)
    write_files({path: text.encode()}, path if named else None)


def no_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _signed(entry: Entry, attempt: str) -> dict[str, Any]:
    time = datetime.fromtimestamp(entry.time, UTC).isoformat(timespec="seconds")
    return {"author": entry.author, "time": time, "try": entry.tries[attempt]}
