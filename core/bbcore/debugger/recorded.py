"""Finding a recorded attempt, and reading back its turns and its exact prompts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bbcore.base.errors import UsageError, unknown
from bbcore.runner.job import Job
from bbcore.runner.restoring import restored
from bbcore.store.folder import RunFolder, TryFolder, find_run
from bbcore.suite.instance import Instance
from bbcore.transcript.events import Asked, Cell, Event, Replied
from bbcore.transcript.turns import prompts_in, turns_in

_LISTED = 6


@dataclass(frozen=True)
class Recorded:
    folder: RunFolder
    job: Job

    @cached_property
    def tries(self) -> list[TryFolder]:
        """The try in which the model last worked, and the later ones, which only checked a report."""
        tries = tries_of(self.folder, self.job.attempt)
        if len(tries) > 1 and not self.folder.manifest.debug:
            journal = self.folder.journal()
            if self.job.attempt in journal.lost_retries:  # the try whose score stands is the one to look at
                tries = tries[: journal.attempts[self.job.attempt].record.number]
        for index in reversed(range(len(tries))):
            if any(map(_is_the_targets, tries[index].transcript())):
                return tries[index:]
        return tries

    @cached_property
    def events(self) -> list[Event]:
        return self.tries[0].transcript() if self.tries else []

    @property
    def turns(self) -> list[Replied]:
        return turns_in(self.events)

    def instance_with_files(self, sandbox: str = "auto") -> Instance:
        """Builds them if they are not here. Raises `UsageError`, which says what to fetch."""
        manifest = self.folder.manifest
        return restored([self.job.instance], manifest.seed, manifest.task_folders, sandbox, table=manifest.cases)[0]


def _is_the_targets(event: Event) -> bool:
    return isinstance(event, Cell) or (isinstance(event, Asked | Replied) and event.role == "target")


def tries_of(folder: RunFolder, attempt: str) -> list[TryFolder]:
    tries: list[TryFolder] = []
    while (one := folder.try_folder(attempt, len(tries) + 1)).path.exists():
        tries.append(one)
    return tries


def find_attempt(run: str | Path, name: str = "") -> Recorded:
    """`name` is an attempt's id or its start, or an instance's id. A run of one attempt needs none.

    In a fork with repeats, the attempt that was stepped through needs none.
    """
    folder = find_run(run)
    if folder.manifest.imported_from:
        raise UsageError(
            f"Run {folder.name!r} was imported, and holds no prompts or code. "
            "Step through a new attempt with: bbtui debug INSTANCE --official DIR"
        )
    jobs = []
    for job in planned_jobs(folder):
        if job.attempt == name:
            return Recorded(folder, job)
        jobs += [job] if job.attempt.startswith(name) or job.instance.id == name else []
    if not jobs:
        raise unknown("attempt", name, [], f"`bbtui show {folder.name}` lists them.")
    if len(jobs) > 1 and (name or not folder.manifest.debug):
        listed = ", ".join(f"{job.attempt[:8]} ({job.arm.model}, {job.arm.paradigm})" for job in jobs[:_LISTED])
        more = f", … `bbtui show {folder.name}` lists them" if jobs[_LISTED:] else ""
        raise UsageError(f"Name one of these {len(jobs):,} attempts: {listed}{more}.")
    return Recorded(folder, jobs[0])


def planned_jobs(folder: RunFolder) -> Iterator[Job]:
    # A fork counts on from its origin's repeat.
    manifest = folder.manifest
    slots = [(arm, repeat + (manifest.debug.repeat - 1 if manifest.debug else 0)) for arm, repeat in manifest.slots()]
    return (Job(instance, *slot) for instance in folder.instances() for slot in slots)


def prompts(run: str | Path, attempt: str = "") -> list[dict[str, Any]]:
    """Each request that an attempt made of the target, the parser and the judge, in full and in order."""
    return [prompt for one in find_attempt(run, attempt).tries for prompt in prompts_in(one.transcript())]
