"""The tries that a run still has to make."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from bbcore.base.endings import Outcome
from bbcore.runner.budget import Spending
from bbcore.runner.job import Job
from bbcore.store.folder import RunFolder, TryFolder
from bbcore.store.formats import TryRecord
from bbcore.store.journal import read_records, replaces
from bbcore.store.lines import LineReader, LineWriter
from bbcore.store.requests import requests_in


class _Ended(NamedTuple):
    number: int
    outcome: Outcome
    scoring: int
    recheck: int


class Backlog:
    """A queue for each model, so that one which is held or at its limit does not hold up another.

    Of the journal it keeps a few numbers for each attempt, so that the runner does not grow with the run.
    """

    def __init__(self, folder: RunFolder, planned: RunFolder, journal: LineWriter, spending: Spending) -> None:
        """`planned` has the instances and the manifest. It is the run's own folder, or that of a pending rescore."""
        self._folder, self._manifest, self._journal, self._spending = folder, planned.manifest, journal, spending
        self._queues: dict[str, deque[Job]] = defaultdict(deque)
        self._taken: Counter[str] = Counter()
        self._open: set[str] = set()
        """Queued or in flight."""
        self._tries: dict[str, int] = {}
        self._ended: dict[str, _Ended] = {}
        self._rechecks: dict[tuple[str, int], int] = {}
        """By attempt and try, whether they count or not."""
        slots = list(planned.manifest.slots())
        jobs = (Job(instance, *slot) for instance in planned.instances() for slot in slots)
        self._jobs = {job.attempt: job for job in jobs}
        for record in read_records(LineReader(folder.journal_path)):
            self._restore(record)
        for job in self._jobs.values():
            self._recover(job)

    def __len__(self) -> int:
        return sum(map(len, self._queues.values()))

    def queued(self) -> dict[str, int]:
        return {model: len(queue) for model, queue in self._queues.items()}

    def is_behind(self, model: str) -> bool:
        """Another has had more tries, beyond the one that taking turns can give."""
        return self._taken[model] + 1 < max(self._taken.values(), default=0)

    def add_unended(self) -> None:
        for attempt in self._jobs:
            if attempt not in self._ended:
                self.add_try(attempt)

    def put_back(self, job: Job) -> None:
        """For one that was cut off, or could not start."""
        self._open.discard(job.attempt)
        self.add_try(job.attempt)

    def add_ended(self, outcomes: Collection[str]) -> None:
        for attempt, ended in self._ended.items():
            # Where a further try gave no score, the earlier one stands, and the retry is still owed.
            if ended.outcome in outcomes or ("error" in outcomes and self._tries[attempt] > ended.number):
                self.add_try(attempt)

    def add_try(self, attempt: str) -> None:
        if job := self._jobs.get(attempt):
            tries = self._tries.get(attempt)
            self._add(replace(job, number=tries + 1) if tries else job)

    def take(self, may_start: Callable[[str], bool]) -> Job | None:
        """The next try of the model that has had the fewest."""
        models = [model for model, queue in self._queues.items() if queue and may_start(model)]
        if not models:
            return None
        model = min(models, key=self._taken.__getitem__)
        self._taken[model] += 1
        return self._queues[model].popleft()

    def note(self, record: TryRecord) -> None:
        """Take in a new result."""
        self._note_line(record)

    def queued_retries(self) -> list[str]:
        return [job.attempt for queue in self._queues.values() for job in queue if job.attempt in self._ended]

    def _note_line(self, record: TryRecord) -> None:
        if job := self._jobs.get(record.attempt):
            self._open.discard(job.attempt)
            self._tries[job.attempt] = max(record.number, self._tries.get(job.attempt, 0))
            old = self._ended.get(job.attempt)
            if record.outcome and (not old or replaces(record, old.number, old.recheck, old.outcome)):
                self._ended[job.attempt] = _Ended(record.number, record.outcome, record.scoring, record.recheck)
            if record.recheck:
                key = job.attempt, record.number
                self._rechecks[key] = max(record.recheck, self._rechecks.get(key, 0))

    def unended(self) -> int:
        return len(self._jobs) - len(self._ended)

    def _add(self, job: Job) -> None:
        if job.attempt not in self._open:
            self._open.add(job.attempt)
            self._queues[job.arm.model].append(job)

    def _restore(self, record: TryRecord) -> None:
        self._note_line(record)
        self._spending.add_record(record)

    def _next_recheck(self, attempt: str) -> Job:
        number = self._ended[attempt].number
        return replace(self._jobs[attempt], number=number, recheck=self._rechecks.get((attempt, number), 0) + 1)

    def _recover(self, job: Job) -> None:
        """Journal the tries that a killed runner left in their folders, so that no result and no token is lost."""
        while self._recovered(replace(job, number=self._tries.get(job.attempt, 0) + 1)):
            pass
        rescored = self._manifest.rescores and job.attempt in self._ended
        while rescored and self._recovered(self._next_recheck(job.attempt)):
            pass

    def _recovered(self, job: Job) -> bool:
        folder = self._folder.try_folder(job.attempt, job.number).recheck(job.recheck)
        if not folder.path.exists():
            return False
        result = folder.own_result()
        record = result.record if result else _interrupted(job, folder)
        self._journal.append(record.model_dump_json())
        self._restore(record)
        return True


def _interrupted(job: Job, folder: TryFolder) -> TryRecord:
    events = folder.transcript()
    times = [event.time for event in events] or [folder.path.stat().st_mtime]
    requests, seconds = requests_in(events, job.arm.model)
    spent = {"usage": folder.usage(), "requests": requests, "reply_seconds": seconds}
    return job.record("interrupted", **spent, started=times[0], seconds=times[-1] - times[0])
