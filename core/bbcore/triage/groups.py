"""Attempts in groups, such as by task or by cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from bbcore.base.errors import unknown
from bbcore.base.lazy_numpy import np
from bbcore.models.baseline_names import is_baseline
from bbcore.store.attempts import Attempts
from bbcore.store.columns import Column, Mask, Numbers, Places, zipped
from bbcore.triage.facts import FLAGS, GROUPS, OVERLAPPING_GROUPS
from bbcore.triage.review import Review

FAILING_BELOW = 50
"""In points, or on the challenge track in per cent of the best known."""
_DIGITS = 9
"""Means are rounded, so that the order of the attempts cannot part two that are equal."""


@dataclass(eq=False, slots=True)
class Group:
    """Thousands are made for one key press, so its attempts and its models' means are looked up on demand."""

    name: str
    track: str
    size: int
    mean: float | None
    """The plain mean of its scores."""
    best_known: float | None
    """The same for the best method known, on the challenge track."""
    failing: int
    """How many models fail it."""
    failures: int
    labelled: int
    """How many of its failures are."""
    commonest_cause: str
    _grouping: "_Grouping"
    _code: int

    @property
    def attempts(self) -> Attempts:
        return self._grouping.attempts_of(self._code)

    @property
    def by_model(self) -> dict[str, float]:
        """The mean of each model. Baselines are left out where there are real models."""
        return self._grouping.means_of(self._code)

    def as_row(self) -> dict[str, Any]:
        keys = ("mean", "best_known", "by_model", "failing", "failures", "labelled", "commonest_cause")
        return {"name": self.name, "track": self.track, "attempts": self.size} | {
            key: getattr(self, key) for key in keys
        }


def group_attempts(attempts: Attempts, key: str, review: Review, *, by_track: bool = True) -> list[Group]:
    """Track by track, the worst first: by the number of failures for a kind of failure, and otherwise by score."""
    if key in GROUPS:
        names = GROUPS[key](attempts, review).merged()
    elif key in OVERLAPPING_GROUPS:
        places, names = _one_name_a_row(OVERLAPPING_GROUPS[key](attempts, review))
        attempts = attempts.take(places)
    else:
        raise unknown("group key", key, [*GROUPS, *OVERLAPPING_GROUPS])
    if not attempts:
        return []
    tracks = attempts.column("track") if by_track else Column([""], np.zeros(len(attempts), np.uint8))
    is_a_kind = key in ("cause", "trap", "label", "ending", "suggested", "answer", *OVERLAPPING_GROUPS)
    return _Grouping(attempts, zipped(names, tracks)).groups(review, by_failures=is_a_kind)


def groups_with(groups: Sequence[Group], holds: Callable[[Attempts], Mask]) -> Mask:
    """Whether each has an attempt of which this holds. They come from one call of `group_attempts`."""
    if not groups:
        return np.zeros(0, bool)
    return groups[0]._grouping.having(holds)[[group._code for group in groups]]


def _one_name_a_row(column: Column[tuple[str, ...]]) -> tuple[Places, Column[str]]:
    """Each row as often as it has names, and those names."""
    lists = [names or ("",) for names in column.values]
    lengths = np.array([len(names) for names in lists], np.intp)
    own = lengths.take(column.codes)
    starts = (np.cumsum(lengths) - lengths).take(column.codes) - (np.cumsum(own) - own)
    names = Column.of([name for names in lists for name in names])
    return np.repeat(np.arange(len(own)), own), names.take(np.repeat(starts, own) + np.arange(own.sum()))


class _Grouping:
    """The sums of all the groups at once."""

    def __init__(self, attempts: Attempts, keys: Column[tuple[Any, ...]]) -> None:
        self._attempts, self._keys = attempts, keys
        models, scores = attempts.column("model"), attempts.numbers("score")
        self._models, is_scored = models.values, ~np.isnan(scores)
        cells = self._cells(models)[is_scored]
        counts, points, attainable = (
            np.bincount(cells, values, len(keys.values) * len(models.values)).reshape(len(keys.values), -1)
            for values in (None, scores[is_scored], np.nan_to_num(attempts.numbers("best_known")[is_scored], nan=100))
        )
        self._means, self._best_known = (_mean(sums.sum(axis=1), counts.sum(axis=1)) for sums in (points, attainable))
        is_real = np.array([not is_baseline(model) for model in models.values])
        is_shown = is_real | ~counts[:, is_real].any(axis=1, keepdims=True)
        self._by_model = np.where(is_shown, _mean(points, counts), np.nan)
        self._is_graded = np.array([track == "challenge" for _, track in keys.values])
        full = np.where(self._is_graded[:, None], _mean(attainable, counts), 100)
        self._failing = (self._by_model < FAILING_BELOW * full / 100).sum(axis=1)

    def groups(self, review: Review, *, by_failures: bool) -> list[Group]:
        keys, count, has_cause = self._keys, len(self._keys.values), self._attempts.column("cause").test(bool)
        is_labelled = (
            has_cause & FLAGS["labelled"](self._attempts, review) if review.labels else np.zeros_like(has_cause)
        )
        sizes, failures, labelled = (
            np.bincount(keys.codes, kept, count).astype(int) for kept in (None, has_cause, is_labelled)
        )
        names, tracks = zip(*keys.values, strict=True)
        best_known = np.where(self._is_graded, self._best_known, np.nan)
        if by_failures:
            ranks = [-sizes, -failures, np.array([not name for name in names])]
        else:
            ranks = [np.nan_to_num(self._means) - np.nan_to_num(best_known), np.isnan(self._means)]
        by_name = np.array(sorted(range(count), key=names.__getitem__))
        order = by_name[np.lexsort([rank[by_name] for rank in (*ranks, self._is_graded)])]
        columns = (sizes, _or_none(self._means), _or_none(best_known), self._failing, failures, labelled)
        rows = (column.tolist() for column in columns)
        groups = list(map(Group, names, tracks, *rows, self._causes(), repeat(self), range(count)))
        return list(map(groups.__getitem__, order.tolist()))

    def attempts_of(self, code: int) -> Attempts:
        return self._attempts.where(self._keys.codes == code)

    def having(self, holds: Callable[[Attempts], Mask]) -> Mask:
        return np.bincount(self._keys.codes, holds(self._attempts)) > 0

    def means_of(self, code: int) -> dict[str, float]:
        means = zip(self._models, _or_none(self._by_model[code]), strict=True)
        return {model: mean for model, mean in means if mean is not None}

    def _causes(self) -> list[str]:
        """Each group's commonest, and of two as common the one that came first."""
        causes, rows = self._attempts.column("cause"), len(self._attempts)
        cells, size = self._cells(causes), len(self._keys.values) * len(causes.values)
        first = np.full(size, rows)
        np.minimum.at(first, cells, np.arange(rows))
        counts = np.bincount(cells, causes.test(bool), size)
        weights = np.where(counts, counts * rows - first, 0).reshape(len(self._keys.values), -1)
        codes = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
        return list(map([*causes.values, ""].__getitem__, codes.tolist()))

    def _cells(self, column: Column[Any]) -> Places:
        """Each attempt's place in a table of the groups by the column's values."""
        return self._keys.codes * len(column.values) + column.codes


def _mean(sums: Any, counts: Any) -> Numbers:
    return np.asarray(np.round(sums / np.where(counts, counts, np.nan), _DIGITS))


def _or_none(numbers: Numbers) -> Any:
    """An array of objects, with None for NaN."""
    return np.where(np.isnan(numbers), np.array(None), numbers)
