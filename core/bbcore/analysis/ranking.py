"""Ranking arms on the instances that all of them have scored, so that an error never improves a rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from bbcore.analysis.arms import ArmResults
from bbcore.analysis.estimates import Estimate, Sample, estimate

_MIN_COVERAGE = 0.8
"""Of the instances that the most complete row has scored, the share that another needs to be ranked."""
_MIN_SHARED = 0.5
"""And the share that all ranked rows must have in common."""


@dataclass(frozen=True)
class Ranking:
    order: list[ArmResults]
    """The ranked ones, the best first; then the unranked, the most complete first; then the baselines."""
    ranks: dict[ArmResults, int]
    """Equal scores have one rank."""
    scores: dict[ArmResults, Estimate]
    """Of the ranked ones, on the shared instances."""
    shared: frozenset[str]
    """The instances that the ranks rest on."""
    leaves_out: bool
    """A ranked row has scored other instances too, so its own score is not the one that ranks it."""

    @property
    def best(self) -> ArmResults | None:
        return self.order[0] if self.ranks else None


def rank(arms: Sequence[ArmResults]) -> Ranking:
    scored = {one: _scored(one) for one in arms if not one.baseline}
    by_coverage = sorted(scored, key=lambda one: (-len(scored[one]), sum(map(itemgetter(1), scored[one]))))
    largest = scored[by_coverage[0]] if scored else frozenset()
    ranked = [one for one in by_coverage if largest and len(scored[one] & largest) >= _MIN_COVERAGE * len(largest)]
    while len(shared := largest.intersection(*(scored[one] for one in ranked))) < _MIN_SHARED * len(largest):
        ranked.pop()
    instances = frozenset(name for name, _ in shared)
    scores = {one: score_on(instances, one) for one in ranked}
    values = {one: score.value or 0 for one, score in scores.items()}
    ranked.sort(key=lambda one: -values[one])
    baselines = sorted((one for one in arms if one.baseline), key=lambda one: -(one.score().value or 0))
    return Ranking(
        [*ranked, *(one for one in by_coverage if one not in values), *baselines],
        {one: 1 + sum(value > values[one] for value in values.values()) for one in ranked},
        scores,
        instances,
        any(scored[one] != shared for one in ranked),
    )


def _scored(one: ArmResults) -> frozenset[tuple[str, int]]:
    """With the number of skipped checks, since scores with and without the judged checks cannot be compared."""
    return frozenset(zip(one.scored.column("instance").tolist(), one.scored.column("skipped").tolist(), strict=True))


def score_on(instances: frozenset[str], one: ArmResults) -> Estimate:
    """Repeats are averaged first, so that an error in one of them does not reduce a hard instance's weight."""
    return estimate(restricted_to(instances, one.scores))


def restricted_to(instances: frozenset[str], scores: Sample) -> Sample:
    sample = scores.by_instance()
    return sample.where(np.fromiter(map(instances.__contains__, sample.instances), bool)[sample.instance])
