"""Choosing which instances to build, and building them in parallel."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from bbcore.base.claims import files_in_use
from bbcore.base.files import digest
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.machine import usable_cores
from bbcore.sandbox.profiles import trusted_profile
from bbcore.suite.build_cache import BuildCache
from bbcore.suite.candidates import Candidate, candidates, in_turn
from bbcore.suite.instance import Instance
from bbcore.suite.task import Task

Progress = Callable[[int, int], object]
"""Called with the number of instances ready and the most that there can be."""


class _Choice:
    """Subsets and tasks take turns, so that a limit keeps a spread."""

    def __init__(self, queues: list[list[Candidate]], limit: int | None = None, per_task: int | None = None) -> None:
        self._queues = queues
        self._limit, self._per_task = limit, per_task
        self.built: dict[Candidate, list[Instance]] = {}
        self._briefs: dict[Candidate, str] = {}

    def settle(self, candidate: Candidate, instances: list[Instance]) -> None:
        self.built[candidate] = instances
        if instances:
            self._briefs[candidate] = digest(instances[0].brief.model_dump())

    def wanted(self) -> list[Candidate]:
        """Those that are built, and those that may yet give an instance."""
        usable = (one for queue in self._queues for one in _leading(self._distinct(queue), self._per_task))
        return _leading(in_turn(usable, lambda one: one.task.id), self._limit)

    def waiting(self) -> list[Candidate]:
        return [candidate for candidate in self.wanted() if candidate not in self.built]

    def _distinct(self, queue: list[Candidate]) -> Iterator[Candidate]:
        """Two draws on one recording may come out the same."""
        seen, taken, has_real = set(), Counter[tuple[str, str]](), False
        for candidate in queue:
            spec, simulated = candidate.task.spec, candidate.recordings[0].simulated
            if simulated and has_real and spec.track == "challenge":
                return  # what a formula plants is easy to find, so it stands in only where nothing real fits
            if spec.per_person and taken[candidate.person] >= spec.per_person:
                continue
            if candidate in self.built:
                if not self.built[candidate] or self._briefs[candidate] in seen:
                    continue
                seen.add(self._briefs[candidate])
            taken[candidate.person] += 1
            has_real = has_real or not simulated
            yield candidate


def _queues(tasks: Sequence[Task], recordings: Sequence[Recording], seed: int) -> list[list[Candidate]]:
    return [candidates(task, recordings, seed) for task in in_turn(tasks, lambda task: task.subset)]


def _leading(queue: Iterable[Candidate], most: int | None) -> list[Candidate]:
    """The first that give at most so many instances. Twins are never parted, so one pair may stand for 1."""
    taken, count = list[Candidate](), 0
    for candidate in queue:
        if most is not None and count >= most:
            break
        if most is None or count + candidate.size <= most or not taken:
            taken.append(candidate)
            count += candidate.size
    return taken


@dataclass
class Builder:
    backend: str
    on_progress: Progress | None = None
    cached: bool = True
    skipped: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Each task's reasons for passing over a recording."""

    def build(
        self,
        tasks: Sequence[Task],
        recordings: Sequence[Recording],
        seed: int = 0,
        limit: int | None = None,
        per_task: int | None = None,
    ) -> list[Instance]:
        """Only the instances that are needed are built."""
        return self._run(_Choice(_queues(tasks, recordings, seed), limit, per_task))

    def build_these(self, chosen: Sequence[Candidate]) -> list[Instance]:
        return self._run(_Choice([[candidate] for candidate in chosen]))

    @files_in_use()
    def _run(self, choice: _Choice) -> list[Instance]:
        building = self._build(choice)
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:  # as in a notebook
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(asyncio.run, building).result()
        return asyncio.run(building)

    async def _build(self, choice: _Choice) -> list[Instance]:
        cores, ready = asyncio.Semaphore(usable_cores()), 0

        async def build_one(candidate: Candidate, total: int) -> None:
            nonlocal ready
            async with cores:
                choice.settle(candidate, await self._first_instance(candidate, cache))
            ready += len(choice.built[candidate])
            if self.on_progress:
                self.on_progress(min(ready, total), total)

        async with LocalLauncher(trusted_profile(), self.backend) as launcher:
            cache = BuildCache(launcher, self.cached)
            while waiting := choice.waiting():
                total = sum(candidate.size for candidate in choice.wanted())
                jobs = [asyncio.create_task(build_one(candidate, total)) for candidate in waiting]
                try:
                    await asyncio.gather(*jobs)
                finally:
                    for job in jobs:
                        job.cancel()
                    await asyncio.gather(*jobs, return_exceptions=True)
        return [instance for candidate in choice.wanted() for instance in choice.built[candidate]]

    async def _first_instance(self, candidate: Candidate, cache: BuildCache) -> list[Instance]:
        result = await cache.build(candidate)
        if result.instances:
            return result.instances
        self.skipped[candidate.task.id][result.skipped] += 1
        return await self._first_instance(candidate.instead, cache) if candidate.instead else []


def estimate(
    tasks: Sequence[Task], recordings: Sequence[Recording], seed: int, limit: int | None, per_task: int | None
) -> dict[Candidate, bool]:
    """From the cache alone: each candidate that `build` may turn into an instance, and whether it is sure to."""
    choice = _Choice(_queues(tasks, recordings, seed), limit, per_task)
    cache, looked_up = BuildCache(None), set[Candidate]()
    while waiting := [candidate for candidate in choice.waiting() if candidate not in looked_up]:
        looked_up.update(waiting)
        for candidate in waiting:
            link = candidate
            while (known := cache.known(link)) and not known.instances and link.instead:
                link = link.instead
            if known:
                choice.settle(candidate, known.instances)
    # A pair of twins has two entries, since callers count them.
    return {
        entry: candidate in choice.built
        for candidate in choice.wanted()
        for entry in (candidate, replace(candidate))[: candidate.size]
    }
