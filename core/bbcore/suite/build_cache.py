"""Surveying recordings and building instances in trusted sandboxes, with a cache by content."""

import asyncio
import functools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from bbcore.base import locations
from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.files import digest, file_digest, shorten, write_atomically
from bbcore.base.limits import Limits
from bbcore.base.records import Record
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.recordings.datasets.survey import Survey
from bbcore.sandbox import host_limits
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.session import JobFailed, Sandbox
from bbcore.suite.assembly import assemble
from bbcore.suite.candidates import Candidate, settle
from bbcore.suite.instance import Instance

JOB_SECONDS = 600
BUILD_PACKAGES = ("suite", "checks", "values", "recordings", "base")
"""Those whose code is part of the cache's key. A test checks that building an instance imports no other."""
R = TypeVar("R", bound=Record)


class Built(Record):
    instances: list[Instance] = []
    """One, or a pair of twins."""
    skipped: str = ""


class BuildCache:
    """Without a launcher it only looks things up."""

    def __init__(self, launcher: LocalLauncher | None, cached: bool = True) -> None:
        self._launcher, self._cached = launcher, cached
        self._surveys: dict[str, Survey | None] = {}
        self._surveying: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._task_digests: dict[str, str] = {}
        self._folder = locations.data() / "instances"

    def known(self, candidate: Candidate) -> Built | None:
        """What comes of the candidate, if that needs no job."""
        settled = settle(candidate, self._known_survey)
        if isinstance(settled, Recording):
            return None
        if isinstance(settled, str):
            return Built(skipped=settled)
        candidate = settled
        built = _read(Built, self._instance_path(candidate)) if self._cached else None
        for instance in built.instances if built else ():
            files = [*instance.brief.inputs, *(check.reference_file for check in instance.key.checks)]
            if not all(file.path.is_file() for file in files if file):
                return None
        return built

    async def build(self, candidate: Candidate) -> Built:
        with _naming_the_task(candidate):
            while isinstance(settled := settle(candidate, self._known_survey), Recording):
                await self._survey(settled)
            if known := self.known(candidate):
                return known
            assert isinstance(settled, Candidate)
            candidate = settled
            surveys = [await self._survey(recording) for recording in candidate.all_recordings]
            built = await self._run_build(candidate, surveys)
        if self._cached and (built.instances or not host_limits.shortfall(Limits())):  # a low ulimit may be why
            write_atomically(self._instance_path(candidate), built.model_dump_json())
        return built

    def _known_survey(self, recording: Recording) -> Survey | None:
        if (key := _survey_key(recording)) not in self._surveys:
            self._surveys[key] = _read(Survey, self._survey_path(recording))
        return self._surveys[key]

    async def _survey(self, recording: Recording) -> Survey:
        async with self._surveying[key := _survey_key(recording)]:
            if known := self._known_survey(recording):
                return known
            typical = recording.model_copy(update={"seed": 0}) if recording.simulated else recording
            async with self._sandbox(recording) as sandbox:
                found = await sandbox.call("bbcore.suite.build_job:survey", JOB_SECONDS, recording=typical.model_dump())
            survey = self._surveys[key] = Survey.model_validate(found)
            write_atomically(self._survey_path(recording), survey.model_dump_json())
            return survey

    async def _run_build(self, candidate: Candidate, surveys: list[Survey]) -> Built:
        async with self._sandbox(*candidate.all_recordings, seed=candidate.seed) as sandbox:
            built = await sandbox.call(
                "bbcore.suite.build_job:build",
                JOB_SECONDS,
                spec=candidate.task.spec.model_dump(),
                code=candidate.task.source.text,
                recordings=[recording.model_dump() for recording in candidate.all_recordings],
                more_runs=len(candidate.more_runs),
                usable=[[channel.label for channel in survey.channels] for survey in surveys],
                seed=candidate.seed,
            )
            await sandbox.halt()
            if "skipped" in built:
                return Built(skipped=built["skipped"])
            return Built(instances=assemble(candidate, built, sandbox.workspace / "build"))

    def _sandbox(self, *recordings: Recording, seed: int = 0) -> Sandbox:
        assert self._launcher
        return self._launcher.sandbox(readable=[Path(file) for one in recordings for file in one.files], seed=seed)

    def _survey_path(self, recording: Recording) -> Path:
        return self._folder / f"survey-{digest(_survey_key(recording), engine_digest())}.json"

    def _instance_path(self, candidate: Candidate) -> Path:
        task = candidate.task
        if task.id not in self._task_digests:
            self._task_digests[task.id] = digest(task.id, task.subset, task.spec.model_dump(), task.source.text)
        origins = [(recording.dataset, recording.state) for recording in candidate.all_recordings]
        return self._folder / f"{digest(self._task_digests[task.id], engine_digest(), origins, candidate.seed)}.json"


def _survey_key(recording: Recording) -> str:
    """All simulated people have the same channels in a condition, so one stands for them."""
    return recording.condition if recording.simulated else recording.state


def _read(kind: type[R], path: Path) -> R | None:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None


@contextmanager
def _naming_the_task(candidate: Candidate) -> Iterator[None]:
    try:
        yield
    except (JobFailed, ValueError, Ended) as error:
        where = f"{candidate.recordings[0].dataset} {candidate.recordings[0].person}"
        cause = shorten(str(error), 300)
        raise UsageError(f"{candidate.task.source.path}: cannot build it on {where}: {cause}.") from error


@functools.cache
def engine_digest() -> str:
    """A digest of the code that references depend on, so that fixing a helper rebuilds them."""
    paths = (path for part in BUILD_PACKAGES for path in sorted((locations.PACKAGE / part).rglob("*.py")))
    return digest([file_digest(path) for path in paths])
