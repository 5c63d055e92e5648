"""Which recordings each task could be bound to, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import TypeVar

from bbcore.base.files import derive_seed
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.recordings.datasets.survey import Survey
from bbcore.suite.needs import Needs
from bbcore.suite.task import Task

T = TypeVar("T")
Group = tuple[Recording, ...]
"""One recording, or a pair."""
SIMULATED_CHALLENGES = 3
"""The simulator only stands in on that track, so a few people do."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """It becomes an instance unless a recording does not fit or every draw is a near tie."""

    task: Task
    recordings: Group
    seed: int
    make_instead: "Callable[[], Candidate] | None" = None
    more_runs: tuple[Group, ...] = ()
    other_people: tuple[Group, ...] = ()
    """Like `more_runs`, all that could serve, in order. The build takes the first that fit."""

    @cached_property
    def instead(self) -> "Candidate | None":
        """Tried if this one gives no instance. Few are, so it is made on first use."""
        return self.make_instead() if self.make_instead else None

    @property
    def person(self) -> tuple[str, str]:
        return self.recordings[0].dataset, self.recordings[0].person

    @property
    def size(self) -> int:
        """How many instances it gives."""
        return 2 if self.task.spec.twins else 1

    @property
    def all_recordings(self) -> list[Recording]:
        return [one for group in (self.recordings, *self.more_runs, *self.other_people) for one in group]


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
    needs, real, simulated = task.spec.needs, list[Candidate](), list[Candidate]()
    fitting = {person: groups for person, own in people.items() if (groups := list(_groups(needs, own)))}
    cohorts = _cohorts(task, fitting, seed) if needs.other_people[1] else {}

    def bound(person: tuple[str, str], draw: int, group: Group, *fallbacks: Group) -> Candidate:
        runs = _after(fitting[person].index(group), fitting[person]) if needs.more_runs[1] else ()
        own_seed = derive_seed(seed, task.id, [recording.content for recording in group], draw)
        make_instead = partial(bound, person, draw, *fallbacks) if fallbacks else None
        return Candidate(task, group, own_seed, make_instead, runs, cohorts.get(person, ()))

    for person, groups in fitting.items():
        if not groups[0][0].simulated:
            real += [bound(person, draw, group) for draw in range(task.spec.per_recording) for group in groups]
        elif task.spec.track != "challenge" or len(simulated) < SIMULATED_CHALLENGES:
            # One instance for each simulated person, so that they do not swamp the real ones.
            preferred = sorted(groups, key=lambda group: _preference(task, group[0]))[::-1]
            simulated.append(bound(person, 0, *preferred))
    return in_turn(in_turn(real, lambda found: found.person), lambda found: found.recordings[0].dataset) + simulated


def bound_to(task: Task, recordings: list[Recording], seed: int) -> Candidate:
    """The candidate whose `all_recordings` are these."""
    size = len(task.spec.needs.pair or [None])
    first, *others = (tuple(recordings[start : start + size]) for start in range(0, len(recordings), size))
    runs = tuple(group for group in others if group[0].person == first[0].person)
    return Candidate(task, first, seed, more_runs=runs, other_people=tuple(others[len(runs) :]))


def _cohorts(
    task: Task, fitting: dict[tuple[str, str], list[Group]], seed: int
) -> dict[tuple[str, str], tuple[Group, ...]]:
    """Each person's others follow them in one drawn circle, so that a further person changes few instances."""

    def place(group: Group) -> int:
        return derive_seed(seed, task.id, group[0].content)

    datasets: dict[str, list[Group]] = defaultdict(list)
    for (dataset, _), groups in fitting.items():
        datasets[dataset].append(min(groups, key=place))
    circles = [sorted(groups, key=place) for groups in datasets.values()]
    return {
        (group[0].dataset, group[0].person): _after(at, circle) for circle in circles for at, group in enumerate(circle)
    }


def _after(place: int, circle: list[Group]) -> tuple[Group, ...]:
    return (*circle[place + 1 :], *circle[:place])


def _preference(task: Task, simulated: Recording) -> tuple[bool, int]:
    """The highest is tried first."""
    return simulated.general and not task.spec.needs.conditions, derive_seed(task.id, simulated.content)


def _groups(needs: Needs, own: list[Recording]) -> Iterator[Group]:
    fitting = [recording for recording in own if recording.kind == needs.kind]
    if needs.pair:
        by_condition = {recording.condition: recording for recording in fitting}
        if by_condition.keys() >= set(needs.pair):
            yield tuple(by_condition[condition] for condition in needs.pair)
    else:
        yield from ((one,) for one in fitting if not needs.conditions or one.condition in needs.conditions)


def settle(candidate: Candidate, survey_of: Callable[[Recording], Survey | None]) -> Candidate | str | Recording:
    """The candidate with the runs and people that it takes, or why it does not fit, or what to survey to tell."""
    needs, surveys = candidate.task.spec.needs, list[Survey]()
    taken: list[list[Group]] = []
    for what, groups, (least, most) in (
        ("", (candidate.recordings,), (1, 1)),
        ("further recordings of the person", candidate.more_runs, needs.more_runs),
        ("other people", candidate.other_people, needs.other_people),
    ):
        taken.append([])
        shortfall = None
        for group in groups:
            if len(taken[-1]) == most:
                break
            if unknown := [one for one in group if not survey_of(one)]:
                return unknown[0]
            together = [*surveys, *filter(None, map(survey_of, group))]
            if not (shortfall := needs.shortfall(together)):
                taken[-1].append(group)
                surveys = together
        if len(taken[-1]) < least:
            return f"fewer than {least} {what} fit" if what else shortfall or ""
    return replace(candidate, more_runs=tuple(taken[1]), other_people=tuple(taken[2]))
