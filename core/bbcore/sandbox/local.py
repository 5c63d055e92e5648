"""Sandboxes on this machine, as forks of their profile's server."""

import asyncio
import json
import os
import signal
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal, Self

from bbcore.base.disk_space import is_nearly_full
from bbcore.base.endings import Ended
from bbcore.base.files import valid_text
from bbcore.base.limits import Limits
from bbcore.sandbox import host_limits, machine
from bbcore.sandbox.artifacts import copy_artifacts
from bbcore.sandbox.backends import backend_named, for_our_code
from bbcore.sandbox.folders import Folders
from bbcore.sandbox.output import Output
from bbcore.sandbox.profiles import Profile
from bbcore.sandbox.server import Fork, ForkServer, last_line
from bbcore.sandbox.session import CellResult, JobFailed, Launcher, Sandbox
from bbcore.sandbox.worker import supervisor

INTERRUPT_GRACE_SECONDS = 2.0
_EXIT_WAIT_SECONDS = 1
_WATCH_SECONDS = 0.5
_GUARD_SECONDS = 2.0
_MAX_LOAD_FACTOR = 4
"""Load extends a time limit up to this many times. A cell's own threads are load too."""
_PRELOAD_SECONDS = 300.0
_PIPE_BYTES = 65536


class LocalLauncher(Launcher):
    def __init__(self, profile: Profile, backend: str, cores: machine.Cores | None = None) -> None:
        is_models = profile.name == "code" or profile.image
        self.server = ForkServer(profile, backend_named(backend if is_models else for_our_code(backend)))
        self.cores = cores

    def sandbox(
        self,
        *,
        inputs: Mapping[str, Path] | None = None,
        limits: Limits | None = None,
        seed: int = 0,
        waiting: Callable[[str], None] | None = None,
        readable: Iterable[Path] = (),
    ) -> "LocalSandbox":
        """`readable` paths can be read where they are, which only a sandbox on this machine can offer."""
        return LocalSandbox(self.server, inputs or {}, readable, limits or Limits(), seed, self.cores)

    async def preload(self) -> None:
        await self.server.preload()

    async def close(self) -> None:
        await self.server.close()


class LocalSandbox(Sandbox):
    def __init__(
        self,
        server: ForkServer,
        inputs: Mapping[str, Path],
        readable: Iterable[Path],
        limits: Limits,
        seed: int,
        cores: machine.Cores | None,
    ) -> None:
        self._server = server
        self._inputs = {name: path.resolve() for name, path in inputs.items()}
        self._readable = [path.resolve() for path in readable]
        self._limits = limits
        self._seed = seed
        self._cores = cores
        self._fork: Fork | None = None
        self._guard: asyncio.Task[None] | None = None
        self._kills_before = 0

    async def __aenter__(self) -> Self:
        self._folders = Folders(await self._server.new_folder(), self._inputs, self._readable)
        self._folders.create()
        self.workspace = self._folders.workspace
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.halt()
        await asyncio.to_thread(self._folders.remove)

    async def verify(self) -> None:
        """Confinement is tried once for each server, and without the libraries."""
        if why := host_limits.shortfall(self._limits):
            raise Ended("host_limit", why)
        if not self._server.is_verified:
            await self.start(bare=True)
            await self.halt()

    async def start(self, *, bare: bool = False) -> Fork:
        """Start the process, unless it is running."""
        if self._fork:
            return self._fork
        fork = self._fork = await self._server.fork(self._folders.root, self._limits.memory_mb * 2**20, bare=bare)
        self._kills_before = machine.out_of_memory_kills()
        backend, environment = self._server.backend, self._server.environment
        view = backend.view(environment, self._folders)
        setup = {
            "command": backend.session_command(environment, view),
            "filter": backend.syscall_filter().hex(),
            "workspace": view.workspace,
            "scratch": view.scratch,
            "readable": [str(path) for path in (*self._inputs.values(), *self._readable)],
            "writable": [mount.target for mount in view.mounts if mount.writable],
            "import_paths": [str(path) for path in self._server.profile.import_paths],
            "seed": self._seed,
            "bare": bare,
            "memory_bytes": self._limits.memory_mb * 2**20,
            "file_bytes": self._limits.file_size_mb * 2**20,
        }
        reply = await self._set_up(fork, setup, output := Output())
        if not reply or "pid" not in reply:
            await self.halt()
            why = last_line(reply["traceback"] if reply else output.text())
            raise Ended("sandbox_fault", f"a session died as it started. {why}")
        fork.pid = backend.session_pid(reply["pid"])
        self._server.is_verified = True
        self._guard = asyncio.create_task(self._guard_workspace(fork))
        return fork

    async def _set_up(self, fork: Fork, setup: dict[str, Any], output: Output) -> dict[str, Any] | None:
        return (await self._exchange(fork, setup, _PRELOAD_SECONDS, output))[0]

    async def _guard_workspace(self, fork: Fork) -> None:
        """A child or a thread may go on writing between cells. The next cell then finds the workspace too large."""
        while not fork.exit.done():
            await asyncio.sleep(_GUARD_SECONDS)
            if await self._is_overfull():
                self._server.signal(fork, self._server.backend.end_signal)

    async def _is_overfull(self) -> bool:
        folders = (self.workspace, self._folders.scratch)
        return await asyncio.to_thread(machine.holds_more_than, folders, self._limits.workspace_mb * 2**20)

    @asynccontextmanager
    async def reserve_core(self) -> AsyncIterator[None]:
        if self._cores and self._server.backend.shares_imports:
            await self.start()  # a fork is mostly waiting for its server, in which time the core would idle
        async with self._cores.reserve() if self._cores else nullcontext():
            yield

    async def halt(self) -> None:
        await self._kill()

    async def _kill(self) -> int | None:
        """Gives the exit code, or None if there was no process or its server died."""
        fork, self._fork = self._fork, None
        if fork is None:
            return None
        if self._guard:
            self._guard.cancel()
        self._server.signal(fork, self._server.backend.end_signal)
        fork.writer.transport.abort()
        os.close(fork.output)
        return await asyncio.shield(fork.exit)

    async def preload(self, modules: Sequence[str]) -> None:
        if not modules:
            return
        reply, _ = await self._exchange(await self.start(), {"preload": modules}, _PRELOAD_SECONDS, Output())
        if reply is None:
            raise Ended("sandbox_fault", f"importing {', '.join(modules)}, the process {await self._describe_exit()}")

    async def run(self, code: str, timeout: float, on_output: Callable[[str], None] | None = None) -> CellResult:
        fork, output = await self.start(), Output(on_output)
        reply, overran = await self._exchange(fork, {"code": code}, timeout, output)
        seconds = self.seconds
        if reply is None:
            how = await self._describe_exit(overran)
            return CellResult("killed" if overran else "crashed", output.text(), output.length, seconds, how)
        traceback = valid_text(str(reply.get("traceback", "")))
        output.add(traceback.encode())
        status: Literal["ok", "error", "interrupted"] = "interrupted" if overran else "error" if traceback else "ok"
        shown = count if isinstance(count := reply.get("shown"), int) else 0
        drawn = await self._draw_figures(fork) if shown else ()
        self.seconds = seconds
        return CellResult(status, output.text(), output.length, seconds, last_line(traceback), shown, drawn)

    async def _draw_figures(self, fork: Fork) -> list[str]:
        """Off the clock. What a thread prints meanwhile, or a crash, is left for the next cell to find."""
        reply, overran = await self._exchange(fork, {"figures": True}, _PRELOAD_SECONDS, None)
        if overran and reply is None:
            raise Ended("sandbox_fault", "it did not come back from drawing a cell's figures")
        drawn = reply and reply.get("figures")
        return [one for one in drawn if isinstance(one, str)] if isinstance(drawn, list) else []

    async def call(self, function: str, timeout: float, /, **arguments: object) -> Any:
        request = {"function": function, "arguments": arguments}
        reply, overran = await self._exchange(await self.start(), request, timeout, Output())
        cause = last_line(str(reply.get("traceback"))) if reply else f"the process {await self._describe_exit(overran)}"
        if overran or not reply or "value" not in reply:
            raise JobFailed(f"it took more than {timeout:g} s" if overran else cause)
        return reply["value"]

    async def copy_artifacts(self, target: Path) -> dict[str, str]:
        return await asyncio.to_thread(copy_artifacts, self.workspace, target)

    async def disk_is_full(self) -> bool:
        return is_nearly_full(self._folders.root)

    @property
    def is_running(self) -> bool:
        return self._fork is not None

    async def _describe_exit(self, by_us: bool = False) -> str:
        if self._fork and not by_us:  # its channel closes before it has ended, and our kill would hide the cause
            await asyncio.wait([self._fork.exit], timeout=_EXIT_WAIT_SECONDS)
        code = await self._kill()
        if code is None:
            raise Ended("sandbox_fault", "its server died")
        code = self._server.backend.exit_code(code)
        if code == -signal.SIGKILL and not by_us and machine.out_of_memory_kills() > self._kills_before:
            raise Ended("out_of_memory", "lower --concurrency or limits.memory_mb")
        if code == -signal.SIGXCPU:  # we set no such limit, and threads can use up the machine's within the run's
            raise Ended("host_limit", "a cell used all the CPU time that `ulimit -t` allows. Raise it")
        if code == supervisor.OUT_OF_MEMORY:
            return f"was ended, since it and its child processes used more than {self._limits.memory_mb:,} MB of memory"
        if code == supervisor.TOO_MANY:
            return f"was ended, since it started too many processes. The most is {supervisor.MAX_CHILDREN}"
        return f"ended with exit code {code}" if code >= 0 else f"ended by a signal ({signal.strsignal(-code)})"

    async def _exchange(
        self, fork: Fork, request: Mapping[str, object], timeout: float, output: Output | None
    ) -> tuple[dict[str, Any] | None, bool]:
        """Send a request. Gives the reply, or None if there was none, and whether the time ran out."""
        loop = asyncio.get_running_loop()

        def collect() -> bool:
            if output is None:
                loop.remove_reader(fork.output)
                return False
            try:
                data = os.read(fork.output, _PIPE_BYTES)
            except BlockingIOError:
                return False
            output.add(data)
            if not data:
                loop.remove_reader(fork.output)
            return bool(data)

        loop.add_reader(fork.output, collect)
        fork.writer.write(json.dumps(request).encode() + b"\n")
        reply = asyncio.create_task(_read_reply(fork.reader))
        try:
            in_time = await self._watch(fork, reply, timeout)
            if not in_time:
                self._server.signal(fork, signal.SIGINT)
                await asyncio.wait([reply], timeout=INTERRUPT_GRACE_SECONDS)
            # Bounded, because a thread that the cell left behind may print for ever.
            for _ in range(16):
                if not collect():
                    break
            return (reply.result() if reply.done() else None), not in_time
        finally:
            reply.cancel()
            loop.remove_reader(fork.output)

    async def _watch(self, fork: Fork, reply: asyncio.Task[Any], timeout: float) -> bool:
        """Wait for the reply, checking the time and the workspace's size. False if the time ran out."""
        started, queue, self.seconds = time.monotonic(), machine.QueueClock(fork.pid), 0.0
        while not reply.done() and self.seconds < timeout:
            await asyncio.wait([reply], timeout=min(timeout - self.seconds, _WATCH_SECONDS))
            passed = time.monotonic() - started
            self.seconds = max(passed - queue.read(), passed / _MAX_LOAD_FACTOR)
            if self._guard and await self._is_overfull():
                self._server.signal(fork, self._server.backend.end_signal)
                raise Ended("workspace_limit", f"{self._limits.workspace_mb:,} MB")
        return reply.done()


async def _read_reply(reader: asyncio.StreamReader) -> dict[str, Any] | None:
    # The cell shares a process with this channel, so anything may arrive.
    try:
        reply = json.loads(await reader.readline())
    except (OSError, ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None
