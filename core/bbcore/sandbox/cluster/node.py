"""The side that runs on a Dask worker. It holds sandboxes, and sees no key, reference or model."""

import asyncio
import json
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bbcore import locations
from bbcore.endings import Ended
from bbcore.files import cached_digest, file_digest, shorten
from bbcore.limits import Limits
from bbcore.sandbox.backends import Backend, obstacle
from bbcore.sandbox.cluster.shared import CHUNK_BYTES, LEASE_SECONDS, engine_digest, library_versions
from bbcore.sandbox.machine import Cores
from bbcore.sandbox.profiles import code_profile, tools_profile, trusted_profile
from bbcore.sandbox.server import ForkServer
from bbcore.sandbox.session import JobFailed, Sandbox

_tenants: dict[tuple[str, str], "Tenant"] = {}
_cores: dict[str, Cores] = {}


async def serve(runner: str, operation: str, arguments: dict[str, Any], dask_worker: Any) -> bytes:
    """Carry out a method of the runner's `Tenant`. Gives JSON, or a chunk of a file after a zero byte."""
    key = (dask_worker.address, runner)
    if key not in _tenants:
        _tenants[key] = Tenant(key, _cores.setdefault(dask_worker.address, Cores(dask_worker.state.nthreads)))
    try:
        value = await getattr(_tenants[key], operation)(**arguments)
    except Ended as ended:
        return json.dumps({"ended": [ended.ending, ended.detail]}).encode()
    except Exception as error:
        detail = f"on {dask_worker.address}: {shorten(f'{type(error).__name__}: {error}', 200)}"
        return json.dumps({"ended": ["sandbox_fault", detail]}).encode()
    return b"\0" + value if isinstance(value, bytes) else json.dumps({"value": value}).encode()


class Tenant:
    """What one runner has on this worker. It all ends when the runner leaves, or is not heard from."""

    def __init__(self, key: tuple[str, str], cores: Cores) -> None:
        self._key, self._cores = key, cores
        self._servers: dict[str, ForkServer] = {}
        self._sandboxes: dict[int, Sandbox] = {}
        self._steps: dict[int, set[asyncio.Task[Any]]] = defaultdict(set)
        self._heard = time.monotonic()
        self._expiring = asyncio.create_task(self._expire())

    async def join(self, backend: Backend, engine: str, libraries: dict[str, str]) -> str | None:
        """Why this worker cannot serve the run."""
        if engine != engine_digest():
            return "it has another version of bbtui"
        for name, version in library_versions().items():
            if version != libraries.get(name):
                return f"it has {name} {version}, and the runner has {libraries.get(name)}"
        return await asyncio.to_thread(obstacle, backend)

    async def renew(self, held: list[int], newest: int) -> None:
        """End the sandboxes that the runner no longer holds. One after its `newest` has overtaken this message."""
        self._heard = time.monotonic()
        abandoned = [number for number in self._sandboxes if number <= newest and number not in held]
        await asyncio.gather(*map(self.close, abandoned), return_exceptions=True)

    async def leave(self) -> None:
        _tenants.pop(self._key, None)
        await asyncio.gather(*map(self.close, list(self._sandboxes)), return_exceptions=True)
        await asyncio.gather(*(server.close() for server in self._servers.values()))
        self._expiring.cancel()

    async def find(self, path: str, sha256: str) -> str | None:
        """Where this worker has the content: at the runner's own path, or from an earlier upload."""
        if _kept(sha256, path).is_file():
            return str(_kept(sha256, path))
        try:
            return path if await asyncio.to_thread(cached_digest, Path(path)) == sha256 else None
        except OSError:
            return None

    async def receive(self, path: str, sha256: str, offset: int, chunk: bytes, is_last: bool) -> str | None:
        target = _kept(sha256, path)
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

    async def open(self, number: int, server: dict[str, Any], inputs: dict[str, str], limits: str, seed: int) -> str:
        if server["profile"] not in self._servers:
            self._servers[server["profile"]] = _fork_server(**server)
        sandbox = Sandbox(
            self._servers[server["profile"]],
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
            async with self._cores.turn():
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

    async def prove(self, number: int) -> None:
        await self._sandbox(number).prove()

    async def disk_is_full(self, number: int) -> bool:
        return await self._sandbox(number).disk_is_full()

    async def gather(self, number: int) -> tuple[dict[str, int], dict[str, str]]:
        """End the process. Gives each artifact's size, and the reason for each entry that is left behind."""
        sandbox = self._sandbox(number)
        await sandbox.halt()
        left = await sandbox.copy_artifacts(outbox := _outbox(sandbox))
        return {
            str(path.relative_to(outbox)): path.stat().st_size for path in outbox.rglob("*") if path.is_file()
        }, left

    async def read(self, number: int, artifact: str, offset: int) -> bytes:
        with (_outbox(self._sandbox(number)) / artifact).open("rb") as file:
            file.seek(offset)
            return await asyncio.to_thread(file.read, CHUNK_BYTES)

    async def close(self, number: int) -> None:
        steps = self._steps.pop(number, set())
        for task in steps:
            task.cancel()
        await asyncio.gather(*steps, return_exceptions=True)
        if sandbox := self._sandboxes.pop(number, None):
            await sandbox.__aexit__()

    def _sandbox(self, number: int) -> Sandbox:
        if number not in self._sandboxes:
            raise Ended("worker_lost", "it no longer has the sandbox")
        return self._sandboxes[number]

    async def _expire(self) -> None:
        while (left := self._heard + LEASE_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)
        await self.leave()


def _fork_server(profile: str, backend: Backend, private: list[str], python: str | None) -> ForkServer:
    hidden = list(map(Path, private))
    if profile == "trusted":
        return ForkServer(trusted_profile(), backend)
    return ForkServer(tools_profile(hidden) if profile == "tools" else code_profile(hidden, python), backend)


def _kept(sha256: str, path: str) -> Path:
    return locations.data() / "files" / sha256 / Path(path).name


def _outbox(sandbox: Sandbox) -> Path:
    return sandbox.workspace.with_name("outbox")
