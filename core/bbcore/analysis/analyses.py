"""The analyses of a report. Each gives plain rows, which are its JSON, CSV and frame."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from bbcore.analysis.arms import ArmResults, Record, allowing_for_baselines, counterpart, measured
from bbcore.analysis.ceilings import ceilings
from bbcore.analysis.estimates import OVERALL, Estimate, Sample, estimate, mean
from bbcore.analysis.paired import VERDICT_KEYS, Paired, verdicts, verdicts_in_two_families
from bbcore.analysis.ranking import Ranking, rank
from bbcore.analysis.scores import rows_of
from bbcore.analysis.stability import repeat_spread
from bbcore.analysis.twins import twins
from bbcore.models.config import EFFORTS
from bbcore.store.columns import Column
from bbcore.store.formats import TryRecord
from bbcore.triage.facts import falls_short


def leaderboard(arms: Sequence[ArmResults], ranking: Ranking | None = None) -> Iterator[Record]:
    """An overall row also has its rank, the score that gives it, and its paired difference from the best."""
    ranking = ranking or rank(arms)
    best = ranking.best
    gaps = {one: _paired(best, one) for one in arms if best and best is not one and not one.baseline}
    # The best was chosen by these very scores, so any pair of rows could have been compared.
    other_pairs = len(gaps) * (len(gaps) - 1) // 2
    tested = dict(zip(gaps, verdicts(list(gaps.values()), "against_best_", other_pairs), strict=True))
    for one in arms:
        gap = gaps[one].estimate() if one in gaps else (None, None)
        shared = ranking.scores.get(one, (None, None))
        overall = {
            "rank": ranking.ranks.get(one),
            "shared_score": shared[0],
            "shared_ci": shared[1],
            "shared_instances": len(ranking.shared) if one in ranking.ranks else None,
            "against_best": gap[0],
            "against_best_ci": gap[1],
            **tested.get(one, _untested("against_best_")),
        }
        for row in rows_of(one):
            yield vars(row) | (overall if row.subset == OVERALL else dict.fromkeys(overall))


def _untested(prefix: str) -> Record:
    return {prefix + key: None for key in VERDICT_KEYS}


def difficulty(arms: Sequence[ArmResults]) -> Iterator[Record]:
    for one in arms:
        for group, scores in sorted(one.by_difficulty.items()):
            score = measured("score", partial(_at_difficulty, group), one)
            yield one.names | {"difficulty": group[1], "weight": group[0], **score, "counted": len(scores)}


def _at_difficulty(group: tuple[float, str], one: ArmResults) -> Estimate:
    return estimate(one.by_difficulty.get(group, Sample.of([])), pooled=True)


def units(arms: Sequence[ArmResults]) -> Iterator[Record]:
    for one in arms:
        for unit in one.units:
            score = measured("score", partial(_in_unit, unit), one)
            yield one.names | {"unit": unit, **score, "counted": len(one.by_unit[unit])}


def _in_unit(unit: str, one: ArmResults) -> Estimate:
    return estimate(one.by_unit[unit], pooled=True)


def paradigms(arms: Sequence[ArmResults]) -> Iterator[Record]:
    """BrainAgent minus CodeAct for the same model and effort, overall and in each unit."""
    compared = [
        (codeact, one, unit)
        for one in arms
        if one.arm.paradigm == "brainagent" and (codeact := counterpart(one, arms, paradigm="codeact"))
        for unit in (OVERALL, *one.units)
    ]
    paired = cache(_paired)  # for the verdict, and again for the difference
    tested = verdicts_in_two_families([paired(*each) for each in compared], [unit == OVERALL for *_, unit in compared])
    for (codeact, one, unit), verdict in zip(compared, tested, strict=True):
        gap = measured("difference", partial(_paired_difference, paired, unit), codeact, one)
        yield one.names | {"unit": unit, **gap, **verdict, "against_run": codeact.run}


def _paired(first: ArmResults, second: ArmResults, unit: str = OVERALL) -> Paired:
    if unit == OVERALL:
        return Paired.of(first.scores, second.scores)
    return Paired.of(first.by_unit[unit], second.by_unit[unit], pooled=True)


def _paired_difference(paired: Callable[..., Paired], unit: str, first: ArmResults, second: ArmResults) -> Estimate:
    return paired(first, second, unit).estimate()


def stability(arms: Sequence[ArmResults]) -> Iterator[Record]:
    for one in arms:
        for subset in (*one.planned, OVERALL):
            spread, ci, *_ = allowing_for_baselines(repeat_spread(one.scores.within(subset)), one)
            repeats = {"repeat_spread": spread, "repeat_spread_ci": ci}
            yield one.names | {"subset": subset, **measured("mpad", partial(_mpad, subset), one), **repeats}


def _mpad(subset: str, one: ArmResults) -> Estimate:
    return one.mpad(subset)


def effort(arms: Sequence[ArmResults]) -> Iterator[Record]:
    """For each model and paradigm that ran at several efforts. Spending is the target's own, for one attempt."""
    by_model: dict[tuple[str, ...], list[ArmResults]] = defaultdict(list)
    for one in arms:
        by_model[one.arm.model, one.arm.paradigm, one.arm.prompt].append(one)
    bases: dict[ArmResults, ArmResults] = {}
    for by_effort in by_model.values():
        by_effort.sort(key=lambda one: effort_rank(one.arm.effort))
        lowest = by_effort[0].arm.effort
        for one in by_effort if by_effort[-1].arm.effort != lowest else ():
            bases[one] = counterpart(one, by_effort, effort=lowest) or one
    gains = {one: _paired(base, one) for one, base in bases.items() if base is not one}
    tested = dict(zip(gains, verdicts(list(gains.values()), "gain_"), strict=True))
    for one, base in bases.items():
        gain, ci, *_ = gains[one].estimate() if one in gains else (None, None)
        yield one.names | {
            "effort_sent": one.effort_sent,
            **measured("score", ArmResults.score, one),
            "coverage": len(one.scored) / sum(one.planned.values()),
            "gain": gain,
            "gain_ci": ci,
            **tested.get(one, _untested("gain_")),
            "against_effort": base.arm.effort,
            "against_run": base.run,
            **_spending(one),
        }


def effort_rank(name: str) -> tuple[int, str]:
    """An imported run can name an effort that we do not have."""
    return EFFORTS.index(name) if name in EFFORTS else len(EFFORTS), name


def _spending(one: ArmResults) -> Record:
    """An attempt that ended in an error is left out, since it may have stopped before it spent anything."""
    own = one.scored
    costs, tokens = own.spent("cost", "target"), own.spent("input", "target") + own.spent("output", "target")
    is_known = not (np.isnan(costs) & (tokens == 0)).any()
    is_split = is_known and not one.manifest.imported_from
    return {
        "cost_per_attempt": None if np.isnan(costs).any() else mean(costs.tolist()),
        "tokens_per_attempt": mean(tokens.tolist()) if is_known else None,
        "reasoning_per_attempt": mean(own.spent("reasoning", "target").tolist()) if is_split else None,
        "seconds_per_attempt": mean(own.numbers("seconds").tolist()),
    }


def cause_of(record: TryRecord) -> str | None:
    """Of an attempt that lost points."""
    return _cause(record.score, record.best_known, record.cause)


def causes_in(one: ArmResults) -> Column[str | None]:
    """Of each counted attempt."""
    return one.scored.columns("score", "best_known", "cause").map(lambda values: _cause(*values)).distinct()


def _cause(score: float | None, best_known: float | None, cause: str | None) -> str | None:
    if score is None or score >= (100 if best_known is None else best_known):
        return None
    return cause or ("unexplained" if falls_short(score, best_known) else None)


def causes(arms: Sequence[ArmResults]) -> Iterator[Record]:
    """The points of the overall score that each cause cost, counted from 100 or else from the best known."""
    for one in arms:
        found = {version: causes_in(version) for version in {one, one.reviewed or one}}
        for cause in sorted({cause for column in found.values() for cause in column.values if cause}):
            has_cause = {version: column.test(partial(operator.eq, cause)) for version, column in found.items()}
            lost = measured("points_lost", partial(_points_lost, has_cause), one)
            yield one.names | {"cause": cause, **lost, "attempts": int(has_cause[one].sum())}


def _points_lost(has_cause: dict[ArmResults, NDArray[np.bool_]], one: ArmResults) -> Estimate:
    attainable = one.known_methods["best_known"].value if one.known_methods else 100
    return estimate(replace(one.scores, value=(attainable - one.scores.value) * has_cause[one]))


ANALYSES: dict[str, Callable[[Sequence[ArmResults]], Iterator[Record]]] = {
    analysis.__name__: analysis
    for analysis in (leaderboard, difficulty, units, paradigms, stability, effort, causes, ceilings, twins)
}
