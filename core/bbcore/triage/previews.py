"""Previews of a try's files. A file is decoded in a trusted sandbox, never by the caller."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.files import digest
from bbcore.sandbox.backends import best_backend
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import trusted_profile
from bbcore.sandbox.session import JobFailed
from bbcore.scoring.artifacts import DECODE_SECONDS
from bbcore.suite.instance import Instance
from bbcore.triage.try_files import File, save_copy

_JOB = "bbcore.triage.preview_job"


class Previewer:
    """Its fork server starts with the first preview, which takes a few seconds, and serves the later ones."""

    def __init__(self) -> None:
        self._backend = best_backend()
        self._launcher = LocalLauncher(replace(trusted_profile(), preload=(_JOB, "edfio")), self._backend)
        self._drawn = tempfile.TemporaryDirectory(prefix="bbtui-")
        self._drawing = asyncio.Lock()

    async def preview(self, file: File, beside: list[File], **view: object) -> dict[str, Any]:
        """`view` has the job's arguments. Some formats come as several files, so those of its role go with it."""
        path = await self.path_of(file)
        others = [one.path for one in beside if one.role == file.role and not (one.absent or one.drawn_for)]
        try:
            async with self._launcher.sandbox(inputs={one.name: one for one in (*others, path)}) as sandbox:
                found: dict[str, Any] = await sandbox.call(
                    f"{_JOB}:preview", DECODE_SECONDS, path=f"input/{path.name}", **view
                )
        except (JobFailed, Ended) as error:
            raise UsageError(f"{file.name} cannot be previewed: {error}") from error
        if found["kind"] == "unreadable":
            raise UsageError(found["summary"])
        return found

    async def save(self, file: File, attempt: str, folder: Path) -> Path:
        name = f"{attempt[:8]}-{file.role}-{file.path.name}"
        return await asyncio.to_thread(save_copy, await self.path_of(file), folder, name)

    async def path_of(self, file: File) -> Path:
        """A reference's figure is drawn first, and lasts until `close`."""
        if file.absent:
            raise UsageError(f"{file.name} is {file.absent}.")
        if not (instance := file.drawn_for):
            return file.path
        folder = Path(self._drawn.name, digest(instance.model_dump(mode="json")))
        async with self._drawing:
            if not folder.exists():
                try:
                    await self._solve(instance, folder)
                except Ended as error:
                    raise UsageError(f"The reference's figure cannot be drawn: {error}") from error
        if not (folder / file.path).is_file():
            raise UsageError(f"The task's solution draws no {file.name}.")
        return folder / file.path

    async def _solve(self, instance: Instance, target: Path) -> None:
        from bbcore.suite.build_cache import JOB_SECONDS  # it brings the tasks, which opening a run need not wait for

        if self._backend == "none":  # the solution is in the run's folder, which may be anyone's
            raise UsageError("The reference's figure is drawn by code, and this machine has no sandbox for it.")
        inputs = {one.name: one.path for one in instance.brief.inputs}
        async with self._launcher.sandbox(inputs=inputs, seed=instance.seed) as sandbox:
            for cell in instance.key.solution.cells if instance.key.solution else ():
                if (result := await sandbox.run(cell, JOB_SECONDS)).status != "ok":
                    raise UsageError(f"The task's solution failed to draw its figure: {result.error or result.status}")
            await sandbox.halt()
            await sandbox.copy_artifacts(target)

    async def close(self) -> None:
        await self._launcher.close()
        self._drawn.cleanup()
