"""The analyses of a report. Each gives plain rows, which are its JSON, CSV and frame."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bbcore.analysis.contestants import Contestant, Record, allowing_for_baselines, counterpart, measured
from bbcore.analysis.estimates import OVERALL, Estimate, Sample, coded, difference, estimate, mean, verdict
from bbcore.analysis.ranking import rank, score_on
from bbcore.analysis.scores import rows_of
from bbcore.analysis.stability import mpad, repeat_spread
from bbcore.config import EFFORTS
from bbcore.models.client import Usage
from bbcore.store.formats import TryRecord

Field = Sequence[Contestant]


def leaderboard(contestants: Field) -> Iterator[Record]:
    """An overall row also has its rank, the score that gives it, and its paired difference from the best."""
    ranking = rank(contestants)
    best = ranking.best
    for one in contestants:
        gap = _gap(best, one) if best and best is not one and not one.baseline else (None, None)
        shared = score_on(ranking.shared, one) if one in ranking.ranks else (None, None)
        overall = {
            "rank": ranking.ranks.get(one),
            "shared_score": shared[0],
            "shared_ci": shared[1],
            "shared_instances": len(ranking.shared) if one in ranking.ranks else None,
            "against_best": gap[0],
            "against_best_ci": gap[1],
        }
        for row in rows_of(one):
            yield asdict(row) | (overall if row.subset == OVERALL else dict.fromkeys(overall))


def difficulty(contestants: Field) -> Iterator[Record]:
    for one in contestants:
        for group, scores in sorted(one.by_difficulty.items()):
            score = measured("score", partial(_at_difficulty, group), one)
            yield one.names | {"difficulty": group[1], "weight": group[0], **score, "counted": len(scores)}


def _at_difficulty(group: tuple[float, str], one: Contestant) -> Estimate:
    return estimate(one.by_difficulty.get(group, Sample.of([])), pooled=True)


def units(contestants: Field) -> Iterator[Record]:
    for one in contestants:
        for unit in one.units:
            score = measured("score", partial(_in_unit, unit), one)
            yield one.names | {"unit": unit, **score, "counted": len(one.by_unit[unit])}


def _in_unit(unit: str, one: Contestant) -> Estimate:
    return estimate(one.by_unit[unit], pooled=True)


def paradigms(contestants: Field) -> Iterator[Record]:
    """BrainAgent minus CodeAct for the same model and effort, overall and in each unit."""
    for one in contestants:
        if one.arm.paradigm == "brainagent" and (codeact := counterpart(one, contestants, paradigm="codeact")):
            for unit in (OVERALL, *one.units):
                gap = measured("difference", partial(_gap, unit=unit), codeact, one)
                yield one.names | {"unit": unit, **gap, "verdict": verdict(gap["ci"]), "against_run": codeact.run}


def _gap(first: Contestant, second: Contestant, unit: str = OVERALL) -> Estimate:
    if unit == OVERALL:
        return difference(first.scores, second.scores)
    return difference(first.by_unit[unit], second.by_unit[unit], pooled=True)


def stability(contestants: Field) -> Iterator[Record]:
    for one in contestants:
        for subset in (*one.planned, OVERALL):
            spread, ci, *_ = allowing_for_baselines(repeat_spread(one.scores.within(subset)), one)
            repeats = {"repeat_spread": spread, "repeat_spread_ci": ci}
            yield one.names | {"subset": subset, **measured("mpad", partial(_mpad, subset), one), **repeats}


def _mpad(subset: str, one: Contestant) -> Estimate:
    return mpad(one.scores.within(subset))


def effort(contestants: Field) -> Iterator[Record]:
    """For each model and paradigm that ran at several efforts. Spending is the target's own, for one attempt."""
    ladders: dict[tuple[str, str], list[Contestant]] = defaultdict(list)
    for one in contestants:
        ladders[one.arm.model, one.arm.paradigm].append(one)
    for ladder in ladders.values():
        ladder.sort(key=lambda one: effort_rank(one.arm.effort))
        least = ladder[0].arm.effort
        for one in ladder if ladder[-1].arm.effort != least else ():
            base = counterpart(one, ladder, effort=least) or one
            gain, ci, *_ = _gap(base, one) if base is not one else (None, None)
            yield one.names | {
                "effort_sent": one.effort_sent,
                **measured("score", Contestant.score, one),
                "coverage": len(one.counted) / sum(one.planned.values()),
                "gain": gain,
                "gain_ci": ci,
                "against_effort": least,
                "against_run": base.run,
                **_spending(one),
            }


def effort_rank(name: str) -> tuple[int, str]:
    """An imported run can name an effort that we do not have."""
    return EFFORTS.index(name) if name in EFFORTS else len(EFFORTS), name


def _spending(one: Contestant) -> Record:
    """An attempt that ended in an error is left out, since it may have stopped before it spent anything."""
    counted = [attempt for attempt in one.attempts if attempt.record.score is not None]
    spent = [attempt.usage.get("target", Usage()) for attempt in counted]
    costs = [usage.cost for usage in spent if usage.cost is not None]
    return {
        "cost_per_attempt": mean(costs) if len(costs) == len(spent) else None,
        "tokens_per_attempt": mean(usage.tokens for usage in spent),
        "reasoning_per_attempt": mean(usage.reasoning for usage in spent),
        "seconds_per_attempt": mean(record.seconds for record in one.counted),
    }


def cause_of(record: TryRecord) -> str | None:
    """Of an attempt that lost points."""
    return record.cause or "unexplained" if record.score is not None and record.score < 100 else None


def causes(contestants: Field) -> Iterator[Record]:
    """The points of the overall score that each cause cost. A contestant's add up to 100 less its score."""
    for one in contestants:
        found = {whose: coded([cause_of(r) for r in whose.counted]) for whose in {one, one.reviewed or one}}
        for cause in sorted({cause for names, _ in found.values() for cause in names if cause}):
            having = {
                whose: np.array([name == cause for name in names], bool)[codes]
                for whose, (names, codes) in found.items()
            }
            lost = measured("points_lost", partial(_points_lost, having), one)
            yield one.names | {"cause": cause, **lost, "attempts": int(having[one].sum())}


def _points_lost(having: dict[Contestant, NDArray[np.bool_]], one: Contestant) -> Estimate:
    return estimate(replace(one.scores, value=(100 - one.scores.value) * having[one]))


ANALYSES: dict[str, Callable[[Field], Iterator[Record]]] = {
    analysis.__name__: analysis for analysis in (leaderboard, difficulty, units, paradigms, stability, effort, causes)
}
