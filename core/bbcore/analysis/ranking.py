"""Ranking contestants on the instances that all of them have scored, so that an error never buys a place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bbcore.analysis.contestants import Contestant
from bbcore.analysis.estimates import Estimate, estimate

_LEAST_SHARE = 0.8
"""Of the instances that the fullest row has scored, the share that another needs to be ranked."""
_LEAST_SHARED = 0.5
"""And the share that all ranked rows must have in common."""


@dataclass(frozen=True)
class Ranking:
    order: list[Contestant]
    """The ranked ones, the best first; then the unranked, the fullest first; then the baselines."""
    ranks: dict[Contestant, int]
    """Equal scores have one rank."""
    shared: frozenset[str]
    """The instances that the ranks rest on."""
    leaves_out: bool
    """A ranked row has scored other instances too, so its own score is not the one that ranks it."""

    @property
    def best(self) -> Contestant | None:
        return self.order[0] if self.ranks else None


def rank(contestants: Sequence[Contestant]) -> Ranking:
    scored = {one: _scored(one) for one in contestants if not one.baseline}
    fullest_first = sorted(scored, key=lambda one: (-len(scored[one]), sum(skipped for _, skipped in scored[one])))
    fullest = scored[fullest_first[0]] if scored else frozenset()
    ranked = [one for one in fullest_first if fullest and len(scored[one] & fullest) >= _LEAST_SHARE * len(fullest)]
    while len(shared := fullest.intersection(*(scored[one] for one in ranked))) < _LEAST_SHARED * len(fullest):
        ranked.pop()
    instances = frozenset(name for name, _ in shared)
    values = {one: score_on(instances, one).value or 0 for one in ranked}
    ranked.sort(key=lambda one: -values[one])
    baselines = sorted((one for one in contestants if one.baseline), key=lambda one: -(one.score().value or 0))
    return Ranking(
        [*ranked, *(one for one in fullest_first if one not in values), *baselines],
        {one: 1 + sum(value > values[one] for value in values.values()) for one in ranked},
        instances,
        any(scored[one] != shared for one in ranked),
    )


def _scored(one: Contestant) -> frozenset[tuple[str, int]]:
    """With the number of skipped checks, since a score without the judged checks is no match for one with them."""
    return frozenset((record.instance, record.skipped) for record in one.counted)


def score_on(instances: frozenset[str], one: Contestant) -> Estimate:
    """Repeats are averaged first, so that an error in one of them does not lessen a hard instance's weight."""
    sample = one.scores.by_instance()
    return estimate(sample.where(np.array([name in instances for name in sample.instances], bool)[sample.instance]))
