"""A run as JSON lines, one for each attempt, in which every column has one type."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from bbcore.base.files import strict_json
from bbcore.checks.verdict import CheckResult
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Message, known_tokens, total
from bbcore.runner.sharing import keys_to_mask, masked
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.store.journal import Attempt
from bbcore.transcript.chat import chat_message, chat_of
from bbcore.triage.review import Review

Row = dict[str, Any]
_OF_THE_RECORD = (
    *("instance", "task", "track", "subset", "difficulty", "dataset", "simulated"),
    *("model", "paradigm", "effort", "prompt", "repeat", "outcome", "ending"),
)


def attempt_rows(folder: RunFolder, attempts: Sequence[Attempt]) -> Iterator[Row]:
    """Text that is absent is empty, and a value that may be of any type is JSON text. Only a number can be null."""
    review, keys = Review(folder), keys_to_mask(folder)
    instructions = {} if folder.manifest.imported_from and not folder.manifest.imported_cases else _instructions(folder)
    for attempt in attempts:
        record = attempt.record
        kept = folder.try_folder(record.attempt, record.number)
        result, submission = kept.result(), kept.submission()
        instruction, report = instructions.get(record.instance, ""), submission.report if submission else ""
        # An imported attempt has no requests on record, and neither has an agent with a client of its own.
        bare = [chat_message(role, text) for role, text in (("user", instruction), ("assistant", report)) if text]
        row = {
            "run": folder.name,
            "id": record.attempt,
            "try": record.number,
            **{key: getattr(record, key) for key in _OF_THE_RECORD},
            "baseline": is_baseline(record.model),
            **{key: _real(getattr(record, key)) for key in ("score", "paper_score", "best_known", "weight", "seconds")},
            "reviewed_score": _real(review.score(record)),
            **{key: getattr(record, key) or "" for key in ("cause", "detail", "twin")},
            "label": review.label(record.attempt),
            "tokens": known_tokens(attempt.usage),
            "cost": _real(total(attempt.usage).cost),
            "instruction": instruction,
            "report": report,
            "checks": [_check(check) for check in result.checks] if result else [],
            "messages": _chat(folder, record) or bare,
        }
        yield masked(strict_json(row), keys)


def write_lines(rows: Iterable[Row], file: IO[bytes]) -> None:
    """A line that is the first to fill a column goes to the top.

    Arrow takes the types from the first 10 MB, and refuses the rest if a column was all null or empty there.
    """
    filled: set[str] = set()
    with tempfile.TemporaryFile() as rest:
        for row in rows:
            own = set(_filled_columns(row, ""))
            (rest if own <= filled else file).write(json.dumps(row, allow_nan=False).encode() + b"\n")
            filled |= own
        rest.seek(0)
        shutil.copyfileobj(rest, file)


def _filled_columns(value: Any, column: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _filled_columns(item, f"{column}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _filled_columns(item, column)
    elif value is not None:
        yield column


def _instructions(folder: RunFolder) -> dict[str, str]:
    return {one.id: one.brief.instruction for one in folder.instances()}


def _chat(folder: RunFolder, record: TryRecord) -> list[Message]:
    """Of the try in which the model last worked. A later one only checked its report."""
    tries = (folder.try_folder(record.attempt, number) for number in range(record.number, 0, -1))
    return next(filter(None, (chat_of(one.transcript()) for one in tries)), [])


def _check(check: CheckResult) -> Row:
    values = {key: strict_json(getattr(check, key)) for key in ("parsed", "reference")}
    return {
        **{key: getattr(check, key) or "" for key in ("id", "unit", "mode", "field", "passage", "reason", "verdict")},
        **{key: json.dumps(value, ensure_ascii=False) for key, value in values.items()},
        "weight": _real(check.weight),
        "score": _real(check.score),
    }


def _real(number: float | None) -> float | None:
    return None if number is None else float(number)
