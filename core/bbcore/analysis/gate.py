"""A gate: whether a report or a diff is good enough to pass a CI job. What cannot be told fails."""

from collections.abc import Iterator, Sequence

from bbcore.analysis.arms import ArmResults, Record
from bbcore.analysis.estimates import shared
from bbcore.analysis.paired import Paired
from bbcore.base.errors import UsageError
from bbcore.base.wording import count
from bbcore.suite.vocabulary import short_subset

MIN_COVERAGE = 0.9
_DIGITS = 6


def require_limits(flag: str, limit: float | None, min_coverage: float | None) -> None:
    if limit is None and min_coverage is not None:
        raise UsageError(f"--min-coverage is for {flag}.")
    if limit is not None and not 0 <= limit <= 100:
        raise UsageError(f"{flag} takes points from 0 to 100, not {limit:g}.")
    if min_coverage is not None and not 0 <= min_coverage <= 1:
        raise UsageError(f"--min-coverage takes a share from 0 to 1, such as 0.8, not {min_coverage:g}.")


def score_gate(arms: Sequence[ArmResults], runs: Sequence[str], lowest: float, min_coverage: float | None) -> Record:
    """Each arm's overall score must be at least `lowest`."""
    needed = MIN_COVERAGE if min_coverage is None else min_coverage
    reasons = [f"{run} has no score to hold against the gate." for run in runs if all(one.run != run for one in arms)]
    passes = []
    for one in _judged(arms):
        if too_few := list(_too_few_attempts(one, needed)):
            reasons += too_few
        elif (score := round(one.score().value or 0, _DIGITS)) < lowest:
            reasons.append(f"{_name(one)} scores {_beside(score, lowest)}, which is under {lowest:g}.")
        else:
            passes.append(f"{_name(one)} scores {_beside(score, lowest)}, which is at least {lowest:g}.")
    return {"passed": not reasons, "reasons": reasons or passes, "fail_under": lowest, "min_coverage": needed}


def difference_gate(
    pairs: Sequence[tuple[ArmResults, ArmResults]],
    side_a: Sequence[ArmResults],
    side_b: Sequence[ArmResults],
    allowed: float,
    min_coverage: float | None,
) -> Record:
    """No arm of B may be more than `allowed` points below a counterpart in A, on the instances that both scored."""
    needed = MIN_COVERAGE if min_coverage is None else min_coverage
    reasons, passes, judged_in_a = [], [], _judged(side_a)
    for b in _judged(side_b):
        counterparts = [a for a, own in pairs if own is b and (b.baseline or a in judged_in_a)]
        if too_few := list(_too_few_attempts(b, needed)):
            reasons += too_few
            continue
        if not counterparts:
            reasons.append(f"{_name(b)} has no counterpart in A. Choose the sides with RUN:NAME or --track.")
        for a in counterparts:
            if too_few := list(_too_few_shared(a, b, needed)):
                reasons += too_few
                continue
            gap, ci, _ = Paired.of(a.scores, b.scores).estimate()
            drop = -round(gap or 0, _DIGITS)
            spread = f" (95% interval of B − A: {ci[0]:+.1f} to {ci[1]:+.1f})" if ci else ""
            fact = f"is {_beside(drop, allowed)} points worse" if drop > 0 else "is no worse"
            line = f"{_name(b)} {fact} than {_name(a)}{spread}"
            if drop > allowed:
                reasons.append(f"{line}; the gate allows {allowed:g}.")
            else:
                passes.append(f"{line}.")
    return {"passed": not reasons, "reasons": reasons or passes, "fail_if_worse": allowed, "min_coverage": needed}


def _judged(arms: Sequence[ArmResults]) -> list[ArmResults]:
    """Baselines score badly by design, so they count only in a run that has nothing else."""
    with_models = {one.run for one in arms if not one.baseline}
    return [one for one in arms if not (one.baseline and one.run in with_models)]


def _too_few_attempts(one: ArmResults, needed: float) -> Iterator[str]:
    """Subset by subset, since each weighs the same in the overall score however few attempts it has."""
    counts = {subset: (len(one.scores.within(subset)), planned) for subset, planned in one.planned.items()}
    if short := _short_of(counts, needed, "attempt"):
        yield f"{_name(one)} has too few scored attempts: {short}. Try: bbtui retry {one.run}"


def _too_few_shared(a: ArmResults, b: ArmResults, needed: float) -> Iterator[str]:
    """Out of the smaller side's, so that a short run can be held against a full one."""
    both = shared(a.scores, b.scores)[0]
    counts = {
        subset: (len(both.within(subset)), min(one.planned[subset] // one.manifest.repeats for one in (a, b)))
        for subset in b.planned
        if subset in a.planned
    }
    if short := _short_of(counts, needed, "instance") if counts else "they have no subset in common":
        yield f"{_name(b)} and {_name(a)} share too few scored instances: {short}."


def _short_of(counts: dict[str, tuple[int, int]], needed: float, noun: str) -> str:
    is_empty = not any(have for have, _ in counts.values())
    short = [
        f"{have:,} of {count(planned, noun)} in {short_subset(subset)}"
        for subset, (have, planned) in counts.items()
        if is_empty or have / planned < needed
    ]
    return f"{', '.join(short)}; the gate needs {f'{100 * needed:g}%' if needed else 'one'}" if short else ""


def _name(one: ArmResults) -> str:
    return f"{one.run}:{','.join(one.arm.words)}" + f" ({one.track} track)" * (one.track != "guided")


def _beside(value: float, limit: float) -> str:
    """With as many decimals as tell it from the limit, and from 0."""
    digits = next((n for n in range(1, _DIGITS) if value in (limit, 0) or round(value, n) not in (limit, 0)), _DIGITS)
    return f"{value:.{digits}f}"
