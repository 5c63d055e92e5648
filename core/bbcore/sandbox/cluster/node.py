"""The side that runs on a Dask worker. It holds sandboxes, and sees no key, reference or model."""

import asyncio
import functools
import json
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bbcore.base import locations
from bbcore.base.claims import files_in_use
from bbcore.base.endings import Ended
from bbcore.base.files import cached_digest, digest, file_digest, shorten
from bbcore.base.limits import Limits
from bbcore.sandbox.backends import obstacle
from bbcore.sandbox.images import why_not_at_hand
from bbcore.sandbox.interpreters import library_versions
from bbcore.sandbox.local import LocalLauncher, LocalSandbox
from bbcore.sandbox.machine import Cores
from bbcore.sandbox.profiles import TOOL_PACKAGES, Image, ProfileName, profile_named
from bbcore.sandbox.session import JobFailed, Sandbox

CHUNK_BYTES = 16 * 2**20
LEASE_SECONDS = 60

_runners: dict[tuple[str, str], "RunnerState"] = {}
_cores: dict[str, Cores] = {}


@functools.cache
def engine_digest() -> str:
    """Of the code that runs on a worker, since a difference there could change a score."""
    parts = ("sandbox", "suite/kit", *TOOL_PACKAGES)
    return digest([file_digest(path) for part in parts for path in sorted((locations.PACKAGE / part).rglob("*.py"))])


async def serve(runner: str, operation: str, arguments: dict[str, Any], dask_worker: Any) -> bytes:
    """Carry out a method of the runner's `RunnerState`. Gives JSON, or a chunk of a file after a zero byte."""
    key = (dask_worker.address, runner)
    if key not in _runners:
        _runners[key] = RunnerState(key, _cores.setdefault(dask_worker.address, Cores(dask_worker.state.nthreads)))
    try:
        value = await getattr(_runners[key], operation)(**arguments)
    except Ended as ended:
        return json.dumps({"ended": [ended.ending, ended.detail]}).encode()
    except Exception as error:
        detail = f"on {dask_worker.address}: {shorten(f'{type(error).__name__}: {error}', 200)}"
        return json.dumps({"ended": ["sandbox_fault", detail]}).encode()
    return b"\0" + value if isinstance(value, bytes) else json.dumps({"value": value}).encode()


class RunnerState:
    """What one runner has on this worker. It all ends when the runner leaves, or is not heard from."""

    def __init__(self, key: tuple[str, str], cores: Cores) -> None:
        self._key, self._cores = key, cores
        self._launchers: dict[ProfileName, LocalLauncher] = {}
        self._sandboxes: dict[int, LocalSandbox] = {}
        self._steps: dict[int, set[asyncio.Task[Any]]] = defaultdict(set)
        self._held = ExitStack()
        self._held.enter_context(files_in_use())  # no run on this machine claims the inputs that it is sent
        self._renewed = time.monotonic()
        self._expiring = asyncio.create_task(self._expire())

    async def join(self, backend: str, engine: str, libraries: dict[str, str]) -> str | None:
        """Why this worker cannot serve the run."""
        if engine != engine_digest():
            return "it has another version of bbtui"
        own = library_versions()
        for name in own | libraries:
            if own.get(name) != libraries.get(name):
                return f"it has {name} {own.get(name)}, and the runner has {libraries.get(name)}"
        return await asyncio.to_thread(obstacle, backend)

    async def renew(self, held: list[int], newest: int) -> None:
        """End the sandboxes that the runner no longer holds. One after its `newest` was opened after this was sent."""
        self._renewed = time.monotonic()
        abandoned = [number for number in self._sandboxes if number <= newest and number not in held]
        await asyncio.gather(*map(self.close, abandoned), return_exceptions=True)

    async def leave(self) -> None:
        _runners.pop(self._key, None)
        await asyncio.gather(*map(self.close, list(self._sandboxes)), return_exceptions=True)
        await asyncio.gather(*(launcher.close() for launcher in self._launchers.values()))
        self._held.close()
        self._expiring.cancel()

    async def find(self, path: str, sha256: str) -> str | None:
        """Where this worker has the content: at the runner's own path, or from an earlier upload."""
        if _cached_input(sha256, path).is_file():
            return str(_cached_input(sha256, path))
        try:
            return path if await asyncio.to_thread(cached_digest, Path(path)) == sha256 else None
        except OSError:
            return None

    async def receive(self, path: str, sha256: str, offset: int, chunk: bytes, is_last: bool) -> str | None:
        target = _cached_input(sha256, path)
        # Workers may share a cache, so each writes a file of its own.
        partial = target.with_name(f".{self._key[1]}-{abs(hash(self._key))}.partial")
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("ab" if offset else "wb") as file:
            await asyncio.to_thread(file.write, chunk)
        if not is_last:
            return None
        if await asyncio.to_thread(file_digest, partial) != sha256:
            partial.unlink()
            raise Ended("missing_input", f"{path} changed while it was sent to a worker")
        return str(partial.replace(target))

    async def open(self, number: int, launcher: dict[str, Any], inputs: dict[str, str], limits: str, seed: int) -> str:
        sandbox = (await self._launcher(**launcher)).sandbox(
            inputs={given: Path(path) for given, path in inputs.items()},
            limits=Limits.model_validate_json(limits),
            seed=seed,
        )
        self._sandboxes[number] = await sandbox.__aenter__()
        return str(sandbox.workspace)

    async def step(self, number: int, method: str, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        """One method of a sandbox, on a core. `close` can cut it off."""
        sandbox = self._sandbox(number)

        async def on_a_core() -> Any:
            async with self._cores.reserve():
                return await getattr(sandbox, method)(*arguments, **keywords)

        task = asyncio.create_task(on_a_core())
        self._steps[number].add(task)
        await asyncio.wait([task])
        self._steps.get(number, set()).discard(task)
        if task.cancelled():
            raise Ended("worker_lost", "it gave the sandbox up")
        try:
            outcome = {"value": asdict(task.result()) if method == "run" else task.result()}
        except JobFailed as failure:
            outcome = {"failed": str(failure)}
        return outcome | {"seconds": sandbox.seconds, "is_running": sandbox.is_running}

    async def verify(self, number: int) -> None:
        await self._sandbox(number).verify()

    async def halt(self, number: int) -> None:
        await self._sandbox(number).halt()

    async def disk_is_full(self, number: int) -> bool:
        return await self._sandbox(number).disk_is_full()

    async def list_artifacts(self, number: int) -> tuple[dict[str, int], dict[str, str]]:
        """Gives each artifact's size, and the reason for each entry that is left behind."""
        sandbox = self._sandbox(number)
        left = await sandbox.copy_artifacts(outgoing := _outgoing(sandbox))
        return {
            str(path.relative_to(outgoing)): path.stat().st_size for path in outgoing.rglob("*") if path.is_file()
        }, left

    async def read(self, number: int, artifact: str, offset: int) -> bytes:
        with (_outgoing(self._sandbox(number)) / artifact).open("rb") as file:
            file.seek(offset)
            return await asyncio.to_thread(file.read, CHUNK_BYTES)

    async def close(self, number: int) -> None:
        steps = self._steps.pop(number, set())
        for task in steps:
            task.cancel()
        await asyncio.gather(*steps, return_exceptions=True)
        if sandbox := self._sandboxes.pop(number, None):
            await sandbox.__aexit__()

    async def _launcher(
        self, profile: ProfileName, backend: str, private: list[str], python: str | None, image: dict[str, str] | None
    ) -> LocalLauncher:
        if profile not in self._launchers:
            settings = profile_named(profile, map(Path, private), python, Image(**image) if image else None)
            if settings.image and (why := await asyncio.to_thread(why_not_at_hand, backend, settings.image)):
                raise Ended("sandbox_fault", f"on a worker, {why}")
            self._launchers.setdefault(profile, LocalLauncher(settings, backend))
        return self._launchers[profile]

    def _sandbox(self, number: int) -> Sandbox:
        if number not in self._sandboxes:
            raise Ended("worker_lost", "it no longer has the sandbox")
        return self._sandboxes[number]

    async def _expire(self) -> None:
        while (left := self._renewed + LEASE_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)
        await self.leave()


def _cached_input(sha256: str, path: str) -> Path:
    return locations.data() / "files" / sha256 / Path(path).name


def _outgoing(sandbox: Sandbox) -> Path:
    return sandbox.workspace.with_name("outgoing")
