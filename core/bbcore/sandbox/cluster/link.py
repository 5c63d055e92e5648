"""The runner's link to a Dask cluster.

Every request is `Client.run` on one named worker. That is no task, so Dask never moves or replays it.
"""

import asyncio
import contextlib
import importlib.util
import json
import logging
import socket
import time
import uuid
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.files import cached_digest, shorten
from bbcore.sandbox.cluster import node
from bbcore.sandbox.cluster.node import CHUNK_BYTES, LEASE_SECONDS, engine_digest
from bbcore.sandbox.interpreters import library_versions
from bbcore.sandbox.machine import usable_cores

LOCAL = "local"
_POLL_SECONDS = 0.5
_ANSWER_SECONDS = 30


def require_cluster(address: str, *, reach: bool = True) -> None:
    if importlib.util.find_spec("distributed") is None:
        raise UsageError("--cluster needs Dask. In bbtui's folder, run: pip install '.[cluster]'")
    if address == LOCAL:
        return
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme not in ("tcp", "tls") or not (parts.hostname and parts.port):
            raise ValueError
        if reach:
            socket.create_connection((parts.hostname, parts.port), _ANSWER_SECONDS).close()
    except ValueError:
        raise UsageError(f"--cluster {address}: give `local`, or an address such as tcp://HOST:8786.") from None
    except OSError as error:
        raise UsageError(f"--cluster {address}: {error.strerror or error}. Is its scheduler running?") from error


@dataclass
class Worker:
    address: str
    cores: int
    lost: asyncio.Future[None]
    sandboxes: set[int] = field(default_factory=set)
    """The numbers of those that the runner holds there."""
    paths: dict[str, str] = field(default_factory=dict)
    """Where it keeps each input, by SHA-256."""
    fetching: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))


class Cluster:
    """Connects when the first sandbox is wanted, and tracks the workers as they come and go."""

    def __init__(self, address: str, backend: str) -> None:
        self._address, self.backend = address, backend
        self._name = uuid.uuid4().hex
        self._client: Any = None
        self._local: Any = None
        self._polling: asyncio.Task[None] | None = None
        self._workers: dict[str, Worker] = {}
        self._joining: dict[str, asyncio.Task[None]] = {}
        self._rejected: dict[str, str] = {}
        self._connection_error = ""
        self._newest = 0
        """The number of the latest sandbox."""

    async def close(self) -> None:
        # In Python 3.11, wait_for loses a cancellation that comes together with its answer, so it is sent again.
        while tasks := [task for task in (self._polling, *self._joining.values()) if task and not task.done()]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_POLL_SECONDS)
        await self._ask_all(lambda worker: self.ask(worker, "leave"))
        for part in filter(None, (self._client, self._local)):
            with contextlib.suppress(Exception):
                await asyncio.wait_for(part.close(), _ANSWER_SECONDS)

    async def place(self, waiting: Callable[[str], None]) -> tuple[Worker, int]:
        """The worker with the fewest sandboxes to a core, and a number for the new one.

        While there is none, `waiting` is told why.
        """
        self._polling = self._polling or asyncio.create_task(self._poll())
        # At the start, those that are joining are worth a moment's wait, or the first would get all the work.
        deadline = time.monotonic() + (0 if self._workers else _ANSWER_SECONDS)
        while not self._workers or (self._joining and time.monotonic() < deadline):
            if self._rejected and not self._joining:
                address, why = next(iter(self._rejected.items()))
                raise Ended("sandbox_fault", f"no worker can serve this run. On {address}, {why}")
            waiting(f"waiting for a worker{self._connection_error}")
            await asyncio.sleep(_POLL_SECONDS / 5)
        worker = min(self._workers.values(), key=lambda one: (len(one.sandboxes) + 1) / one.cores)
        self._newest += 1
        worker.sandboxes.add(self._newest)
        return worker, self._newest

    async def ask(self, worker: Worker, operation: str, **arguments: object) -> Any:
        """Call a method of this run's `node.RunnerState` there."""
        if worker.lost.done():
            raise Ended("worker_lost", worker.address)
        request = self._client.run(node.serve, self._name, operation, arguments, workers=[worker.address])
        call = asyncio.ensure_future(request)
        try:
            await asyncio.wait([call, worker.lost], return_when=asyncio.FIRST_COMPLETED)
            if not call.done() or isinstance(call.exception(), OSError):
                self._drop(worker)
                raise Ended("worker_lost", worker.address)
        finally:
            call.cancel()
        raw = bytes(call.result()[worker.address])
        if raw.startswith(b"\0"):
            return raw[1:]
        answer = json.loads(raw)
        if "ended" in answer:
            raise Ended(*answer["ended"])
        return answer["value"]

    async def provide(self, worker: Worker, path: Path) -> str:
        """The place of this file's content on the worker. It is sent once at most."""
        sha256 = await asyncio.to_thread(cached_digest, path)
        which = {"path": str(path), "sha256": sha256}
        async with worker.fetching[sha256]:
            if sha256 not in worker.paths:
                worker.paths[sha256] = await self.ask(worker, "find", **which) or await self._upload(
                    worker, path, which
                )
        return worker.paths[sha256]

    async def _upload(self, worker: Worker, path: Path, which: dict[str, str]) -> str:
        with path.open("rb") as file:
            while True:
                offset, chunk = file.tell(), await asyncio.to_thread(file.read, CHUNK_BYTES)
                part = {"offset": offset, "chunk": chunk, "is_last": len(chunk) < CHUNK_BYTES}
                if place := await self.ask(worker, "receive", **which, **part):
                    return str(place)

    async def _poll(self) -> None:
        renewed = time.monotonic()
        while True:
            try:
                if self._client is None or self._client.status == "closed":
                    await self._connect()
                self._update_workers(await asyncio.wait_for(self._client.nthreads(), _ANSWER_SECONDS))
                self._connection_error = ""
            except Exception as error:
                self._connection_error = f" ({shorten(str(error) or type(error).__name__, 120)})"
                self._update_workers({})
            if time.monotonic() - renewed > LEASE_SECONDS / 6:
                renewed = time.monotonic()
                await self._ask_all(self._renew)
            await asyncio.sleep(_POLL_SECONDS)

    async def _connect(self) -> None:
        distributed: Any = await asyncio.to_thread(importlib.import_module, "distributed")
        if self._address == LOCAL and self._local is None:
            count = min(usable_cores(), 2)
            # With a certificate of its own, since whoever reaches a scheduler can run code as its user.
            self._local = await distributed.LocalCluster(
                n_workers=count,
                threads_per_worker=usable_cores() // count,
                host="127.0.0.1",
                security=True,
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=0,
                silence_logs=logging.ERROR,
                asynchronous=True,
            )
        self._client = await distributed.Client(self._local or self._address, asynchronous=True, set_as_default=False)

    def _update_workers(self, cores: dict[str, int]) -> None:
        for worker in [worker for worker in self._workers.values() if worker.address not in cores]:
            self._drop(worker)
        self._rejected = {address: why for address, why in self._rejected.items() if address in cores}
        for address in cores.keys() - self._workers.keys() - self._rejected.keys() - self._joining.keys():
            worker = Worker(address, cores[address], asyncio.get_running_loop().create_future())
            self._joining[address] = asyncio.create_task(self._join(worker))

    async def _join(self, worker: Worker) -> None:
        try:
            asking = self.ask(
                worker, "join", backend=self.backend, engine=engine_digest(), libraries=library_versions()
            )
            if why := await asyncio.wait_for(asking, _ANSWER_SECONDS):
                self._rejected[worker.address] = why
            else:
                await asyncio.wait_for(self._renew(worker), _ANSWER_SECONDS)
                self._workers[worker.address] = worker
        except (Ended, TimeoutError):
            pass  # if the scheduler still lists it, it is asked again
        except Exception as error:
            self._rejected[worker.address] = f"bbtui cannot be loaded ({shorten(str(error), 120)})"
        finally:
            del self._joining[worker.address]

    async def _renew(self, worker: Worker) -> None:
        """A worker that was out of reach for a moment still has the sandboxes that the runner gave up."""
        await self.ask(worker, "renew", held=sorted(worker.sandboxes), newest=self._newest)

    async def _ask_all(self, ask: Callable[[Worker], Awaitable[object]]) -> None:
        asking = (asyncio.wait_for(ask(one), _ANSWER_SECONDS) for one in list(self._workers.values()))
        await asyncio.gather(*asking, return_exceptions=True)

    def _drop(self, worker: Worker) -> None:
        if self._workers.get(worker.address) is worker:
            del self._workers[worker.address]
        if not worker.lost.done():
            worker.lost.set_result(None)
