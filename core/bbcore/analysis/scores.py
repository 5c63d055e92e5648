"""Scores by arm and subset, each with its coverage and its uncertainty."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bbcore.analysis.arms import ArmResults, arms_in, measured
from bbcore.analysis.estimates import OVERALL, mean, value_of
from bbcore.analysis.intervals import Array
from bbcore.store.arms import Arm
from bbcore.store.attempts import Attempt, Attempts
from bbcore.store.formats import Manifest
from bbcore.store.tries import ROLES


@dataclass(frozen=True)
class Row:
    run: str
    model: str
    paradigm: str
    effort: str
    prompt: str
    effort_sent: str | None
    track: str
    subset: str
    baseline: bool
    self_judged: bool
    self_parsed: bool
    retried: int
    """How many of the arm's attempts were made again after they had a score."""
    partial: bool
    """It is of the official cases, and not of all of them."""
    score: float | None
    best_known: float | None
    """What the best method known scores on the same attempts' instances. None on the guided track, as is the next."""
    first_try: float | None
    paper_score: float | None
    reviewed_score: float | None
    reviewed_ci: list[float] | None
    coverage: float
    ci: list[float] | None
    mpad: float | None
    simulated: float | None
    """The share of the counted attempts that were on simulated data."""
    tasks: int
    planned: int
    counted: int
    errors: int
    skipped_checks: int
    tokens: int | None
    """None if those of an attempt are unknown."""
    cached_share: float | None
    """The share of the input tokens that came from the provider's cache. None for an import too."""
    cost: float | None
    seconds: float


def score_rows(manifest: Manifest, attempts: Iterable[Attempt]) -> list[Row]:
    """For each track and arm, a row for each subset and then the overall one. Baselines come last."""
    return [row for results in arms_in(manifest, attempts) for row in rows_of(results)]


class RunningScores(NamedTuple):
    arm: Arm
    track: str
    by_subset: dict[str, float | None]
    """With the overall one."""
    coverage: float


def running_scores(manifest: Manifest, attempts: Iterable[Attempt]) -> list[RunningScores]:
    """The scores and overall coverage of `score_rows`, quickly enough to keep up with a live run."""
    return [
        RunningScores(
            one.arm,
            one.track,
            {subset: value_of(one.scores.within(subset)) for subset in (*one.planned, OVERALL)},
            len(one.scored) / sum(one.planned.values()),
        )
        for one in arms_in(manifest, attempts)
    ]


def rows_of(results: ArmResults) -> list[Row]:
    by_subset, none = results.attempts.column("subset").groups(), np.zeros(0, np.intp)
    sums = {name: _sums(results.attempts.take(by_subset.get(name, none)), n) for name, n in results.planned.items()}
    return [*(_row(results, subset, [sums[subset]]) for subset in sums), _row(results, OVERALL, [*sums.values()])]


class _Sums(NamedTuple):
    """Of one subset."""

    planned: int
    counted: int
    simulated: int
    errors: int
    skipped_checks: int
    tokens: int
    input: int
    cached: int
    cost: float
    unpriced: int
    uncounted: int
    seconds: float
    mass: float
    paper_points: float


def _sums(attempts: Attempts, planned: int) -> _Sums:
    is_counted, tokens = ~np.isnan(attempts.numbers("score")), attempts.tokens()
    costs = np.column_stack([attempts.spent("cost", role) for role in ROLES])
    mass = attempts.numbers("weight") * attempts.numbers("max_points")
    return _Sums(
        planned,
        counted=int(is_counted.sum()),
        simulated=int(attempts.numbers("simulated")[is_counted].sum()),
        errors=int(attempts.having("outcome", "error").sum()),
        skipped_checks=int(attempts.numbers("skipped").sum()),
        tokens=int(np.nansum(tokens)),
        input=int(attempts.spent_by_all("input").sum()),
        cached=int(attempts.spent_by_all("cached").sum()),
        cost=_sum_in_order(costs[~np.isnan(costs)]),
        unpriced=int(np.isnan(costs).sum()),
        uncounted=int(np.isnan(tokens).sum()),
        seconds=_sum_in_order(attempts.numbers("seconds")),
        mass=_sum_in_order(mass),
        paper_points=_sum_in_order(mass * attempts.numbers("paper_score")),
    )


def _sum_in_order(values: Array) -> float:
    """numpy's `sum` adds in pairs, which could move the last digit of a published figure."""
    return float(values.cumsum()[-1]) if len(values) else 0


def _row(results: ArmResults, subset: str, parts: Sequence[_Sums]) -> Row:
    whole = _Sums(*map(sum, zip(*parts, strict=True)))
    known = {name: value_of(sample.within(subset)) for name, sample in results.known_methods.items()}
    knows_cache = whole.input and not (whole.uncounted or results.manifest.imported_from)
    return Row(
        **results.names,
        best_known=known.get("best_known"),
        first_try=known.get("first_try"),
        effort_sent=results.effort_sent,
        subset=subset,
        **measured("score", lambda one: one.score(subset), results),
        paper_score=mean(part.paper_points / part.mass for part in parts if part.mass),
        coverage=whole.counted / whole.planned,
        mpad=results.mpad(subset).value,
        simulated=whole.simulated / whole.counted if whole.counted else None,
        planned=whole.planned,
        counted=whole.counted,
        errors=whole.errors,
        skipped_checks=whole.skipped_checks,
        tokens=None if whole.uncounted else whole.tokens,
        cached_share=whole.cached / whole.input if knows_cache else None,
        cost=None if whole.unpriced else round(float(whole.cost), 9),
        seconds=round(whole.seconds, 3),
    )
