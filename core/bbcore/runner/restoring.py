"""Building the files of a run's instances again, where the data folder lacks them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.wording import count
from bbcore.recordings.datasets.cards import FETCHED_TIERS, load_cards
from bbcore.recordings.datasets.local_copy import Recording, recordings_at_hand
from bbcore.runner.table_selection import with_copies
from bbcore.sandbox.backends import best_backend
from bbcore.suite.builder import Builder, Progress
from bbcore.suite.candidates import Candidate, bound_to, candidates
from bbcore.suite.instance import Instance
from bbcore.suite.task import Task, load_tasks

_LISTED = 3


def restored(
    instances: Sequence[Instance],
    seed: int,
    task_folders: Sequence[str | Path],
    sandbox: str = "auto",
    on_progress: Progress | None = None,
    table: str | Path | None = None,
) -> list[Instance]:
    """The same instances, with all their files here. Raises `UsageError`, which says what to fetch.

    Another machine may write an input with other bytes. Such an instance counts only if its answer key is the same.
    """
    lacking = [one for one in instances if not _has_its_files(one)]
    if not lacking:
        return list(instances)
    if table:
        made = {one.id: one for one in with_copies(lacking, Path(table), on_progress)}
        return [made.get(one.id, one) for one in instances]
    cards, tasks = load_cards(), {task.id: task for task in load_tasks([Path(folder) for folder in task_folders])}
    if unknown := sorted({one.task for one in lacking} - tasks.keys()):
        raise UsageError(f"These tasks are not here: {', '.join(unknown)}. Give their folder with --tasks.")
    at_hand = {
        name: recordings_at_hand(name, cards[name], seed) if name in cards else []
        for name in {one.dataset for one in lacking}
    }
    found = {one.id: _candidate(one, tasks[one.task], at_hand[one.dataset], seed) for one in lacking}
    if absent := [one for one in lacking if not found[one.id] and not one.simulated]:
        raise UsageError(f"The recordings of {count(len(absent), 'instance')} are not here. {how_to_get(absent)}")
    wanted = {(one.task.id, one.seed): one for one in found.values() if one}  # twins have one candidate
    builder = Builder("none" if sandbox == "none" else best_backend(), on_progress)
    fresh = {one.id: one for one in builder.build_these(list(wanted.values()))}
    lacking = [one for one in lacking if not _has_its_files(one)]
    if changed := [one.id for one in lacking if one.id not in fresh or not _asks_the_same(one, fresh[one.id])]:
        names = ", ".join(changed[:_LISTED]) + ", …" * (len(changed) > _LISTED)
        raise UsageError(
            f"{count(len(changed), 'instance')} cannot be built as before ({names}): a task, a reader or a library "
            "has changed. Use the versions in the run's run.json, or leave those tasks out."
        )
    briefs = {one.id: fresh[one.id].brief for one in lacking}
    return [one.model_copy(update={"brief": briefs[one.id]}) if one.id in briefs else one for one in instances]


def without_recordings(instances: Sequence[Instance], seed: int) -> list[Instance]:
    """Those whose recordings are not all here, or that do not say which they had."""
    cards = load_cards()
    names = {one.dataset for one in instances} & cards.keys()
    here = {recording.content for name in names for recording in recordings_at_hand(name, cards[name], seed)}
    return [one for one in instances if not (one.recordings and here.issuperset(one.recordings))]


def how_to_get(instances: Sequence[Instance]) -> str:
    """The commands that bring these instances' recordings. Empty if they need none."""
    cards, by_dataset = load_cards(), defaultdict[str, list[Instance]](list)
    for one in instances:
        by_dataset[one.dataset].append(one)
    by_flag, own = defaultdict[str, list[str]](list), list[str]()
    for name, some in sorted(by_dataset.items()):
        if name not in cards or cards[name].tier == "own":
            own.append(f"bbtui data add PATH --name {name}")
        elif cards[name].tier in FETCHED_TIERS:
            people, used = cards[name].people, {person for one in some for person in one.people}
            is_known = all(one.people for one in some) and used <= set(people)
            most = max(map(people.index, used)) + 1 if is_known else len(people)
            by_flag[f" --people {most}" if most < len(people) else ""].append(name)
    commands = [*(f"bbtui data fetch {' '.join(names)}{flag}" for flag, names in by_flag.items()), *own]
    return f"Get them with: {' && '.join(commands)}" if commands else ""


def _has_its_files(instance: Instance) -> bool:
    """An official case's files are not ours to build."""
    inputs = [file for file in instance.brief.inputs if not file.location]
    references = [check.reference_file for check in instance.key.checks if check.reference_file and not check.official]
    return all(file.path.is_file() for file in (*inputs, *references))


def _asks_the_same(old: Instance, new: Instance) -> bool:
    def question(one: Instance) -> object:
        return one.brief.instruction, [file.name for file in one.brief.inputs], one.key.checks

    return question(old) == question(new)


def _candidate(instance: Instance, task: Task, at_hand: list[Recording], seed: int) -> Candidate | None:
    if not instance.recordings:  # a run of the first release: an instance's seed follows from its recordings
        chains = (link for first in candidates(task, at_hand, seed) for link in _chain(first))
        return next((link for link in chains if link.seed == instance.seed), None)
    by_content = {one.content: one for one in at_hand}
    if not by_content.keys() >= set(instance.recordings):
        return None
    return bound_to(task, [by_content[content] for content in instance.recordings], instance.seed)


def _chain(candidate: Candidate | None) -> Iterator[Candidate]:
    while candidate:
        yield candidate
        candidate = candidate.instead
