"""Which recordings each task could be bound to, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from bbcore.base.files import derive_seed
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.suite.needs import Needs
from bbcore.suite.task import Task

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Candidate:
    """It becomes an instance unless a recording does not fit or every draw is a near tie."""

    task: Task
    recordings: tuple[Recording, ...]
    seed: int
    instead: "Candidate | None" = None
    """Tried if this one gives no instance."""


def in_turn(items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    """One item of each kind, then a second of each, so that any leading part is a fair sample."""
    kinds: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        kinds[key(item)].append(item)
    return [item for row in zip_longest(*kinds.values()) for item in row if item is not None]


def candidates(task: Task, recordings: Iterable[Recording], seed: int) -> list[Candidate]:
    """Real recordings come before simulated ones, and datasets take turns."""
    people: dict[tuple[str, str], list[Recording]] = defaultdict(list)
    for recording in recordings:
        people[recording.dataset, recording.person].append(recording)
    real, simulated = [], []
    for own in people.values():
        groups = list(_groups(task.spec.needs, own))
        if own[0].simulated:
            # One instance for each simulated person, so that they do not swamp the real ones.
            chain = None
            for group in sorted(groups, key=lambda group: _preference(task, group[0])):
                chain = replace(_candidate(task, group, seed, 0), instead=chain)
            simulated += [chain] if chain else []
        else:
            real += [_candidate(task, group, seed, draw) for draw in range(task.spec.per_recording) for group in groups]
    real = in_turn(real, lambda found: (found.recordings[0].dataset, found.recordings[0].person))
    return in_turn(real, lambda found: found.recordings[0].dataset) + simulated


def _preference(task: Task, simulated: Recording) -> tuple[bool, int]:
    """The highest is tried first."""
    return simulated.general and not task.spec.needs.conditions, derive_seed(task.id, simulated.content)


def _candidate(task: Task, group: tuple[Recording, ...], seed: int, draw: int) -> Candidate:
    return Candidate(task, group, derive_seed(seed, task.id, [recording.content for recording in group], draw))


def _groups(needs: Needs, own: list[Recording]) -> Iterator[tuple[Recording, ...]]:
    fitting = [recording for recording in own if recording.kind == needs.kind]
    if needs.pair:
        by_condition = {recording.condition: recording for recording in fitting}
        if by_condition.keys() >= set(needs.pair):
            yield tuple(by_condition[condition] for condition in needs.pair)
    else:
        yield from ((one,) for one in fitting if not needs.conditions or one.condition in needs.conditions)
