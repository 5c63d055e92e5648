"""Attempts in groups, such as by task or by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from bbcore.base.errors import unknown
from bbcore.models.baseline_names import is_baseline
from bbcore.store.formats import TryRecord
from bbcore.store.journal import Attempt
from bbcore.triage.facts import GROUPS, OVERLAPPING_GROUPS, prepare
from bbcore.triage.review import Review

FAILING_BELOW = 50
"""In points, or on the challenge track in per cent of the best known."""


@dataclass(frozen=True)
class Group:
    name: str
    track: str
    attempts: Sequence[Attempt]
    mean: float | None
    """The plain mean of its scores."""
    best_known: float | None
    """The same for the best method known, on the challenge track."""
    by_model: dict[str, float]
    """The mean of each model. Baselines are left out where there are real models."""
    failing: int
    """How many models fail it."""
    failures: int
    labelled: int
    """How many of its failures are."""
    commonest_cause: str


def group_attempts(attempts: Iterable[Attempt], key: str, review: Review, *, by_track: bool = True) -> list[Group]:
    """Track by track, the worst first: by the number of failures for a kind of failure, and otherwise by score."""
    if not (names_of := GROUPS.get(key) or OVERLAPPING_GROUPS.get(key)):
        raise unknown("group key", key, [*GROUPS, *OVERLAPPING_GROUPS])
    prepare(key, attempts := list(attempts), review)
    members = defaultdict(list)
    for attempt in attempts:
        names, track = names_of(attempt, review), attempt.record.track if by_track else ""
        for name in (names,) if isinstance(names, str) else names or ("",):
            members[name, track].append(attempt)
    groups = [_group(name, track, group, review) for (name, track), group in members.items()]
    if key in ("cause", "trap", "label", "ending", *OVERLAPPING_GROUPS):
        groups.sort(key=lambda group: (not group.name, -group.failures, -len(group.attempts), group.name))
    else:
        groups.sort(key=lambda group: (group.mean is None, (group.mean or 0) - (group.best_known or 0), group.name))
    return sorted(groups, key=lambda group: group.track == "challenge")


def _group(name: str, track: str, attempts: list[Attempt], review: Review) -> Group:
    scored: dict[str, list[TryRecord]] = defaultdict(list)
    causes, labelled = [], 0
    for record in (attempt.record for attempt in attempts):
        if record.score is not None:
            scored[record.model].append(record)
        if record.cause:
            causes.append(record.cause)
            labelled += record.attempt in review.labels
    models = [model for model in scored if not is_baseline(model)] or list(scored)
    means = {model: fmean([record.score or 0 for record in own]) for model, own in scored.items()}
    is_graded, counts = track == "challenge", [len(own) for own in scored.values()]
    attainable = {model: fmean([r.attainable for r in own]) if is_graded else 100 for model, own in scored.items()}
    return Group(
        name,
        track,
        attempts,
        mean=fmean(means.values(), counts) if scored else None,
        best_known=fmean(attainable.values(), counts) if scored and is_graded else None,
        by_model={model: means[model] for model in models},
        failing=sum(means[model] < FAILING_BELOW * attainable[model] / 100 for model in models),
        failures=len(causes),
        labelled=labelled,
        commonest_cause=Counter(causes).most_common(1)[0][0] if causes else "",
    )
