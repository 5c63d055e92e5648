"""The facts about an attempt that can be filtered, sorted and grouped by."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar, get_args

from bbcore.base.endings import ENDINGS, Outcome
from bbcore.base.errors import unknown
from bbcore.base.lazy_numpy import np
from bbcore.checks.verdict import CheckResult, Mark, Unit
from bbcore.models.baseline_names import is_baseline
from bbcore.store.attempts import Attempts
from bbcore.store.columns import Column, Mask, Numbers, stable_order
from bbcore.store.formats import TryRecord
from bbcore.suite.twins import TWINS
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, NEAR_BEST_KNOWN, TRACKS
from bbcore.transcript.work import Counts
from bbcore.triage.review import Review
from bbcore.triage.suggestions import agrees

T = TypeVar("T")
Fact = Callable[[Attempts, Review], T]
"""It is worked out for all the attempts at once."""


def cause_of(record: TryRecord) -> str:
    """Why points were lost, or the kind of error."""
    return _cause(record.cause, record.ending, record.outcome)


def _cause(cause: str | None, ending: str, outcome: str | None) -> str:
    return cause or (ending if outcome == "error" else "")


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


def failures(attempts: Attempts) -> Mask:
    """`is_failure` of each."""
    return ~attempts.having("cause", None)


def unlabelled_failures(attempts: Attempts, review: Review) -> Mask:
    return failures(attempts) & ~_labelled(attempts, review)


def _labelled(attempts: Attempts, review: Review) -> Mask:
    return review.labels_of(attempts).test(bool)


def _causes(attempts: Attempts, _: Review) -> Column[str]:
    """`cause_of` each."""
    return attempts.columns("cause", "ending", "outcome").map(lambda values: _cause(*values))


def _traps(attempts: Attempts, _: Review) -> Column[str]:
    """`trap_name` of each."""
    unnamed = np.flatnonzero(attempts.having("cause", "trap") & ~attempts.column("trap").test(bool))
    in_detail = attempts.take(unnamed).column("detail").map(lambda detail: detail.partition(":")[0])
    return attempts.column("trap").map(lambda name: name or "").with_items(unnamed, in_detail.tolist())


def _notes(attempts: Attempts, review: Review) -> Column[tuple[str, ...]]:
    noted = np.flatnonzero(attempts.among(list(review.notes)))
    texts = [
        tuple(note.text for note in review.notes[name]) for name in attempts.take(noted).column("attempt").tolist()
    ]
    return Column[tuple[str, ...]]([()], np.zeros(len(attempts), np.uint8)).with_items(noted, texts)


def _units(attempts: Attempts, review: Review) -> Column[tuple[str, ...]]:
    return attempts.marks(review.marks).map(lambda marks: tuple([mark.unit for mark in marks]))


def _lost(name: str) -> Fact[Column[tuple[str, ...]]]:
    """The `unit` or the `id` of each check that lost points."""

    @lru_cache(4096)
    def of_marks(marks: tuple[Mark, ...]) -> tuple[str, ...]:
        return tuple({getattr(mark, name): None for mark in marks if mark.score not in (1, None)})

    def read(attempts: Attempts, review: Review) -> Column[tuple[str, ...]]:
        good_enough = np.flatnonzero(~np.isnan(attempts.numbers("best_known")) & ~failures(attempts))
        return attempts.marks(review.marks).map(of_marks).with_items(good_enough, [()] * len(good_enough))

    return read


def _text(name: str) -> Fact[Column[str]]:
    return lambda attempts, _: attempts.column(name)


def _number(name: str) -> Fact[Numbers]:
    return lambda attempts, _: attempts.numbers(name)


def _reviewed(attempts: Attempts, review: Review) -> Numbers:
    scores = attempts.numbers("score")
    for place in review.perhaps_overridden(attempts).tolist():
        if (score := review.score(attempts[place].record)) is not None:
            scores[place] = score
    return scores


def _overridden(attempts: Attempts, review: Review) -> Mask:
    found, places = np.zeros(len(attempts), bool), review.perhaps_overridden(attempts)
    found[places] = [bool(review.overrides_of(attempt.record)) for attempt in attempts.take(places)]
    return found


def _counts(attempts: Attempts, review: Review) -> list[Counts]:
    return list(map(review.index.all_counts(attempts.try_numbers()).__getitem__, attempts.column("attempt").tolist()))


def _of_scanned(read: Callable[[TryRecord, Review], T], otherwise: T) -> Fact[Column[T]]:
    def fact(attempts: Attempts, review: Review) -> Column[T]:
        places = np.flatnonzero(attempts.among(list(review.scans.by_attempt)))
        values = [read(attempt.record, review) for attempt in attempts.take(places)]
        return Column([otherwise], np.zeros(len(attempts), np.uint8)).with_items(places, values)

    return fact


def _scan_flag(holds: Callable[[TryRecord, Review], bool]) -> Fact[Mask]:
    return lambda attempts, review: _of_scanned(holds, False)(attempts, review).test(bool)


GROUPS: dict[str, Fact[Column[str]]] = {
    "task": _text("task"),
    "cause": _causes,
    "trap": _traps,
    "label": lambda attempts, review: review.labels_of(attempts),
    **{name: _text(name) for name in ("model", "paradigm", "effort", "subset", "dataset", "difficulty", "instance")},
    **{name: _text(name) for name in ("prompt", "track")},
    # The column also has the None of tries that were cut off or await a rescore, which `map` leaves out.
    "outcome": lambda attempts, _: attempts.column("outcome").map(str),
    "ending": _text("ending"),
    "suggested": _of_scanned(lambda record, review: one.answer if (one := review.scans.suggestion(record)) else "", ""),
    "answer": _of_scanned(lambda record, review: one.answer if (one := review.scans.answer(record)) else "", ""),
    "twin": lambda attempts, _: attempts.column("twin").map(lambda twin: twin or ""),
}
OVERLAPPING_GROUPS: dict[str, Fact[Column[tuple[str, ...]]]] = {
    "check": _lost("id"),
    "unit": _lost("unit"),
    "exception": lambda attempts, review: Column.of([one.exceptions for one in _counts(attempts, review)]),
}
"""An attempt is in each of these groups that it fits."""
TEXTS: dict[str, Fact[Column[str] | Column[tuple[str, ...]]]] = {
    **GROUPS,
    **OVERLAPPING_GROUPS,
    "id": _text("attempt"),
    "unit": _units,
    "lost": _lost("unit"),
    "note": _notes,
}
SEARCHED = [*(TEXTS[key] for key in ("id", "instance", "model", "paradigm", "cause", "label", "note")), _text("detail")]
"""Where a word without a key is sought."""
NUMBERS: dict[str, Fact[Numbers]] = {
    "score": _number("score"),
    "reviewed": _reviewed,
    **{name: _number(name) for name in ("ceiling", "best_known", "first_try")},
    "tokens": lambda attempts, _: attempts.tokens(),
    "cost": lambda attempts, _: attempts.spent_by_all("cost"),
    "seconds": _number("seconds"),
    "repeat": _number("repeat"),
    "try": _number("number"),
    "turns": lambda attempts, review: np.array([one.turns for one in _counts(attempts, review)], float),
    "failed_cells": lambda attempts, review: np.array([one.failed_cells for one in _counts(attempts, review)], float),
}
"""NaN stands for no value."""
TEXT = "text"
FROM_TRANSCRIPTS = (TEXT, "exception", "turns", "failed_cells")
"""The keys that need the index, and so may take a while."""
FLAGS: dict[str, Fact[Mask]] = {
    "failure": lambda attempts, _: failures(attempts),
    "error": lambda attempts, _: attempts.having("outcome", "error"),
    "labelled": _labelled,
    "unlabelled": lambda attempts, review: ~_labelled(attempts, review),
    "noted": lambda attempts, review: attempts.among(list(review.notes)),
    "overridden": _overridden,
    "scanned": _scan_flag(lambda record, review: bool(review.scans.about(record))),
    "unverified": _scan_flag(lambda record, review: not all(one.verified for one in review.scans.shown(record))),
    "disagreed": _scan_flag(lambda record, review: agrees(record, review) is False),
    "retried": lambda attempts, _: attempts.retried,
    "simulated": lambda attempts, _: attempts.having("simulated", True),
    "real": lambda attempts, _: attempts.having("simulated", False),
    "baseline": lambda attempts, _: attempts.column("model").test(is_baseline),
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


def sort_attempts(attempts: Attempts, order: str, review: Review) -> Attempts:
    """By a key, or from the largest down by `-key`. Those with no value come last either way."""
    key, sign = order.removeprefix("-"), -1 if order.startswith("-") else 1
    if key in NUMBERS:
        return attempts.take(stable_order(sign * NUMBERS[key](attempts, review)))
    if key not in GROUPS:
        raise unknown("sort key", key, [*NUMBERS, *GROUPS])
    names = GROUPS[key](attempts, review)
    in_order = [*sorted(set(filter(None, names.values)), reverse=sign < 0), ""]
    ranks = {name: rank for rank, name in enumerate(in_order)}
    codes = np.array([ranks[name or ""] for name in names.values], np.min_scalar_type(len(ranks)))
    return attempts.take(np.argsort(codes.take(names.codes), kind="stable"))
