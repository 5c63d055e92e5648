"""Attempts in groups, such as by task or by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bbcore.base.errors import unknown
from bbcore.models.baseline_names import is_baseline
from bbcore.store.journal import Attempt
from bbcore.triage.facts import GROUPS
from bbcore.triage.review import Review

FAILING_BELOW = 50


@dataclass(frozen=True)
class Group:
    name: str
    attempts: Sequence[Attempt]
    mean: float | None
    """The plain mean of its scores."""
    by_model: dict[str, float]
    """The same for each model. Baselines are left out where there are real models."""
    failures: int
    labelled: int
    """How many of its failures are."""
    commonest_cause: str

    @property
    def failing(self) -> int:
        """How many models fail it."""
        return sum(mean < FAILING_BELOW for mean in self.by_model.values())


def group_attempts(attempts: Iterable[Attempt], key: str, review: Review) -> list[Group]:
    """The worst first: by the number of failures for a kind of failure, and otherwise by score."""
    if key not in GROUPS:
        raise unknown("group key", key, GROUPS)
    name_of, members = GROUPS[key], defaultdict(list)
    for attempt in attempts:
        members[name_of(attempt, review)].append(attempt)
    groups = [_group(name, group, review) for name, group in members.items()]
    if key in ("cause", "trap", "label", "ending"):
        return sorted(groups, key=lambda group: (not group.name, -group.failures, -len(group.attempts), group.name))
    return sorted(groups, key=lambda group: (group.mean is None, group.mean, group.name))


def _group(name: str, attempts: list[Attempt], review: Review) -> Group:
    scores: dict[str, list[float]] = defaultdict(list)
    causes, labelled = [], 0
    for record in (attempt.record for attempt in attempts):
        if record.score is not None:
            scores[record.model].append(record.score)
        if record.cause:
            causes.append(record.cause)
            labelled += record.attempt in review.labels
    models = [model for model in scores if not is_baseline(model)] or list(scores)
    return Group(
        name,
        attempts,
        mean=sum(map(sum, scores.values())) / sum(map(len, scores.values())) if scores else None,
        by_model={model: sum(scores[model]) / len(scores[model]) for model in models},
        failures=len(causes),
        labelled=labelled,
        commonest_cause=Counter(causes).most_common(1)[0][0] if causes else "",
    )
