"""The runner's side of a fork server."""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from bbcore.base import locations
from bbcore.base.endings import Ended
from bbcore.base.files import shorten
from bbcore.sandbox import host_limits
from bbcore.sandbox.backends.base import Backend, Environment
from bbcore.sandbox.profiles import SESSION_VARIABLES, SYSTEM_READABLE, Profile
from bbcore.sandbox.worker import main as worker
from bbcore.sandbox.worker.forks import REQUEST_BYTES
from bbcore.sandbox.worker.paths import remove_tree

MESSAGE_BYTES = 32 * 2**20


@dataclass
class Fork:
    """One forked process. `exit` gives its exit code, or None if the server died under it."""

    number: int
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    output: int
    exit: asyncio.Future[int | None]
    pid: int = 0


class ForkServer:
    """Starts at the first fork, and again if it has died. Its forks end with it, and it ends with this process."""

    def __init__(self, profile: Profile, backend: Backend) -> None:
        self.profile = profile
        self.backend = backend
        self._numbers = itertools.count(1)
        self._starting: asyncio.Task[None] | None = None
        self._listening: asyncio.Task[None] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._socket: socket.socket | None = None
        self._exits: dict[int, asyncio.Future[int | None]] = {}
        self._in_transit: dict[int, list[int]] = {}
        """macOS can drop a descriptor that its sender closes before it has arrived, so these wait for a receipt."""
        self._scratch = Path()
        self._preloaded: asyncio.Future[int | None] | None = None
        self.environment: Environment
        """Known once the server has started."""
        self.is_verified = False
        """One of its sessions has confined itself."""

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def new_folder(self) -> Path:
        """A private folder, which the server removes when it ends, even if this process was killed."""
        await self._ensure_started()
        return Path(tempfile.mkdtemp(dir=self._scratch))

    async def preload(self) -> None:
        """Have the server import its profile's libraries. That takes seconds, so it waits until they are wanted."""
        await self._ensure_started()
        if self._preloaded is None and self.backend.shares_imports:
            number = next(self._numbers)
            self._preloaded = self._exits[number] = asyncio.get_running_loop().create_future()
            self._send({"session": number, "preload": 1}, [])
        await self._wait_for_preload()

    async def fork(self, folder: Path, memory_bytes: int, *, bare: bool = False) -> Fork:
        """`folder` is one from `new_folder`. A `bare` one does not ask for the libraries."""
        await (self._ensure_started() if bare else self.preload())
        await self._wait_for_preload()
        if self._socket is None:
            raise Ended("sandbox_fault", "its server died")
        number = next(self._numbers)
        ours, theirs = socket.socketpair()
        output, their_output = os.pipe()
        os.set_blocking(output, False)
        exit_code = self._exits[number] = asyncio.get_running_loop().create_future()
        self._in_transit[number] = [theirs.detach(), their_output]
        self._send({"session": number, "folder": folder.name, "memory": memory_bytes}, self._in_transit[number])
        reader, writer = await asyncio.open_unix_connection(sock=ours, limit=MESSAGE_BYTES)
        return Fork(number, reader, writer, output, exit_code)

    def signal(self, fork: Fork, number: int) -> None:
        self._send({"session": fork.number, "signal": int(number)}, [])

    async def close(self) -> None:
        if self._starting:
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._process and self._preloaded and not self._preloaded.done():
            self._process.send_signal(signal.SIGINT)  # the imports are not worth waiting for
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        if self._listening:
            await self._listening

    def _send(self, request: dict[str, object], descriptors: list[int]) -> None:
        # If the server is gone, the listener resolves every fork's exit.
        if self._socket:
            with contextlib.suppress(OSError):
                socket.send_fds(self._socket, [json.dumps(request).encode().ljust(REQUEST_BYTES)], descriptors)

    def _release(self, number: int) -> None:
        for descriptor in self._in_transit.pop(number):
            os.close(descriptor)

    async def _wait_for_preload(self) -> None:
        if self._preloaded and await asyncio.shield(self._preloaded) is None:
            raise Ended("sandbox_fault", "its server died while it imported the libraries")

    async def _ensure_started(self) -> None:
        if self._starting is None or (self._starting.done() and self._socket is None):
            self._starting = asyncio.create_task(self._start())
        await asyncio.shield(self._starting)

    async def _start(self) -> None:
        host_limits.raise_soft_limits()
        scratch = self._scratch = Path(tempfile.mkdtemp(prefix="bbtui-")).resolve()
        hidden = tuple(str(path.resolve()) for path in (*self.profile.hidden, scratch))
        ours, theirs = socket.socketpair()
        with theirs, tempfile.TemporaryFile() as log:
            process = self._process = _spawn(self.profile.python, self._settings(theirs.fileno(), hidden), log)
            theirs.close()
            # The socket stays blocking, so that a burst of requests waits for the server and none is lost.
            if not (greeting := await _receive_line(ours)):
                ours.close()
                await asyncio.to_thread(process.wait)
                remove_tree(str(scratch))
                log.seek(0)
                raise Ended("sandbox_fault", "its server did not start: " + last_line(log.read().decode("latin-1")))
        found = json.loads(greeting)
        self.environment = Environment(
            found["python"], found["prefix"], tuple(found["path"]), tuple(found["roots"]), hidden, self.profile.image
        )
        self._socket = ours
        self._listening = asyncio.create_task(self._listen(ours, process, scratch))

    def _settings(self, descriptor: int, hidden: tuple[str, ...]) -> dict[str, Any]:
        return {
            **self.backend.worker_settings(),
            "shares_imports": self.backend.shares_imports,
            "socket": descriptor,
            "scratch": str(self._scratch),
            "system": SYSTEM_READABLE.split(),
            "preload": self.profile.preload,
            "warm_up": self.profile.warm_up,
            "import_paths": [str(path) for path in self.profile.import_paths],
            "hidden": hidden,
        }

    async def _listen(self, channel: socket.socket, process: subprocess.Popen[bytes], scratch: Path) -> None:
        pending = b""
        while received := await _receive(channel):
            *lines, pending = (pending + received).split(b"\n")
            for report in map(json.loads, lines):
                if "received" in report:
                    self._release(report["received"])
                else:
                    self._exits.pop(report["session"]).set_result(report["exit"])
        for number in list(self._in_transit):
            self._release(number)
        self._socket = self._preloaded = None
        channel.close()
        while self._exits:
            self._exits.popitem()[1].set_result(None)
        await asyncio.to_thread(process.wait)
        if scratch.exists():
            await asyncio.to_thread(remove_tree, str(scratch))


def _spawn(python: str, settings: dict[str, Any], log: IO[bytes]) -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        [python, *worker.PYTHON_OPTIONS, worker.__file__],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        env=_clean_environment(Path(settings["scratch"])),
        cwd=settings["scratch"],
        pass_fds=[settings["socket"]],
        start_new_session=True,
    )
    assert process.stdin
    with contextlib.suppress(BrokenPipeError), process.stdin:
        process.stdin.write(json.dumps(settings).encode())
    return process


async def _receive(channel: socket.socket) -> bytes:
    """The next bytes from a blocking socket, or none once its other end has closed."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(channel, readable.set)
    try:
        await readable.wait()
        return channel.recv(65536)
    except ConnectionError:
        return b""
    finally:
        loop.remove_reader(channel)


async def _receive_line(channel: socket.socket) -> bytes:
    """For a message that nothing follows unasked. Gives no bytes if the other end closes first."""
    line = b""
    while not line.endswith(b"\n"):
        if not (received := await _receive(channel)):
            return b""
        line += received
    return line


def last_line(text: str) -> str:
    return shorten(text.strip().rpartition("\n")[2], 300)


def _clean_environment(home: Path) -> dict[str, str]:
    # These say how the libraries load on this machine, and hold no secret.
    inherited = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **SESSION_VARIABLES,
        "PATH": os.defpath,
        "HOME": str(home),
        "MPLCONFIGDIR": str(locations.data() / "matplotlib"),
    }
