"""The facts about an attempt that can be filtered, sorted and grouped by."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, get_args

from bbcore.base.endings import ENDINGS, Outcome
from bbcore.base.errors import unknown
from bbcore.checks.verdict import CheckResult, Mark, Unit
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import known_tokens, total
from bbcore.store.formats import TryRecord
from bbcore.store.journal import Attempt
from bbcore.suite.twins import TWINS
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, NEAR_BEST_KNOWN, TRACKS
from bbcore.triage.review import Review


def cause_of(record: TryRecord) -> str:
    """Why points were lost, or the kind of error."""
    return record.cause or (record.ending if record.outcome == "error" else "")


def is_failure(record: TryRecord) -> bool:
    """It lost points. An error is none, since it is not the model's doing."""
    return record.cause is not None


def falls_short(score: float, best_known: float | None) -> bool:
    """Of 100, or on a graded task of the best known method."""
    return score < (100 if best_known is None else best_known - NEAR_BEST_KNOWN)


def check_falls_short(check: CheckResult) -> bool:
    if check.score is None:
        return False
    if check.scale and check.measure:
        return falls_short(100 * check.score, 100 * check.scale.score(check.scale.best_known))
    return check.score < 1


def searched_text(attempt: Attempt, review: Review) -> str:
    record = attempt.record
    text = f"{record.attempt} {record.instance} {record.model} {record.paradigm} {cause_of(record)} {record.detail}"
    if record.attempt in review.labels or record.attempt in review.notes:
        return " ".join((text, review.label(record.attempt), *_notes(attempt, review)))
    return text


def _notes(attempt: Attempt, review: Review) -> tuple[str, ...]:
    return tuple(note.text for note in review.notes.get(attempt.record.attempt, ()))


@lru_cache(8192)  # a large run has few distinct sets of marks
def _units(marks: tuple[Mark, ...]) -> tuple[str, ...]:
    return tuple(mark.unit for mark in marks)


@lru_cache(8192)
def _of_lost_marks(name: str, marks: tuple[Mark, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(getattr(mark, name) for mark in marks if mark.score not in (1, None)))


def _lost(name: str) -> Callable[[Attempt, Review], tuple[str, ...]]:
    """The `unit` or the `id` of each check that lost points."""

    def read(attempt: Attempt, review: Review) -> tuple[str, ...]:
        record = attempt.record
        return _of_lost_marks(name, review.marks(record)) if record.best_known is None or is_failure(record) else ()

    return read


def _stored(name: str) -> Callable[[Attempt, Review], Any]:
    read = attrgetter(f"record.{name}")
    return lambda attempt, _: read(attempt)


def _reviewed(attempt: Attempt, review: Review) -> float | None:
    score = review.score(attempt.record) if review.overrides else None
    return attempt.record.score if score is None else score


GROUPS: dict[str, Callable[[Attempt, Review], str]] = {
    "task": _stored("task"),
    "cause": lambda attempt, _: cause_of(attempt.record),
    "trap": lambda attempt, _: attempt.record.trap_name,
    "label": lambda attempt, review: review.label(attempt.record.attempt),
    **{name: _stored(name) for name in ("model", "paradigm", "effort", "subset", "dataset", "difficulty", "instance")},
    **{name: _stored(name) for name in ("prompt", "track", "outcome", "ending")},
    "twin": lambda attempt, _: attempt.record.twin or "",
}
OVERLAPPING_GROUPS: dict[str, Callable[[Attempt, Review], tuple[str, ...]]] = {
    "check": _lost("id"),
    "unit": _lost("unit"),
    "exception": lambda attempt, review: review.index.counts(attempt.record).exceptions,
}
"""An attempt is in each of these groups that it fits."""
TEXTS: dict[str, Callable[[Attempt, Review], str | tuple[str, ...]]] = {
    **GROUPS,
    **OVERLAPPING_GROUPS,
    "id": _stored("attempt"),
    "unit": lambda attempt, review: _units(review.marks(attempt.record)),
    "lost": _lost("unit"),
    "note": _notes,
}
NUMBERS: dict[str, Callable[[Attempt, Review], float | None]] = {
    "score": _stored("score"),
    "reviewed": _reviewed,
    **{name: _stored(name) for name in ("ceiling", "best_known", "first_try")},
    "tokens": lambda attempt, _: known_tokens(attempt.usage),
    "cost": lambda attempt, _: total(attempt.usage).cost,
    "seconds": _stored("seconds"),
    "repeat": _stored("repeat"),
    "try": _stored("number"),
    "turns": lambda attempt, review: review.index.counts(attempt.record).turns,
    "failed_cells": lambda attempt, review: review.index.counts(attempt.record).failed_cells,
}
TEXT = "text"
FROM_TRANSCRIPTS = (TEXT, "exception", "turns", "failed_cells")
"""The keys that need the index, and so may take a while."""
FLAGS: dict[str, Callable[[Attempt, Review], object]] = {
    "failure": lambda attempt, _: is_failure(attempt.record),
    "error": lambda attempt, _: attempt.record.outcome == "error",
    "labelled": lambda attempt, review: attempt.record.attempt in review.labels,
    "unlabelled": lambda attempt, review: attempt.record.attempt not in review.labels,
    "noted": lambda attempt, review: attempt.record.attempt in review.notes,
    "overridden": lambda attempt, review: review.overrides_of(attempt.record),
    "retried": lambda attempt, _: attempt.retried,
    "simulated": _stored("simulated"),
    "real": lambda attempt, _: not attempt.record.simulated,
    "baseline": lambda attempt, _: is_baseline(attempt.record.model),
}
VOCABULARIES: dict[str, Iterable[str]] = {
    "unit": get_args(Unit),
    "lost": get_args(Unit),
    "outcome": get_args(Outcome),
    "ending": ENDINGS,
    "difficulty": DIFFICULTY_WEIGHTS,
    "track": TRACKS,
    "twin": TWINS,
}
"""The keys whose every value is known, so that a misspelt one can be named."""


def prepare(key: str, attempts: Iterable[Attempt], review: Review) -> None:
    if key in FROM_TRANSCRIPTS:
        review.index.update([attempt.record for attempt in attempts])


def sort_attempts(attempts: Iterable[Attempt], order: str, review: Review) -> list[Attempt]:
    """By a key, or from the largest down by `-key`. Those with no value come last either way."""
    key = order.removeprefix("-")
    facts: dict[str, Callable[[Attempt, Review], Any]] = {**NUMBERS, **GROUPS}
    if key not in facts:
        raise unknown("sort key", key, facts)
    prepare(key, rows := list(attempts), review)
    values = [facts[key](attempt, review) for attempt in rows]
    present = [place for place, value in enumerate(values) if value not in (None, "")]
    present.sort(key=values.__getitem__, reverse=order != key)
    return [rows[place] for place in present] + [rows[place] for place, v in enumerate(values) if v in (None, "")]
