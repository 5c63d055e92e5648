"""Keeping this machine's load out of a cell's result."""

import asyncio
import contextlib
import functools
import math
import os
import re
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

HEADROOM_BYTES = 2 * 2**30
_MEMORY_POLL_SECONDS = 0.2
_BLOCK_BYTES = 4096


def usable_cores() -> int:
    """On a shared machine this can be far fewer than it has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """Cells queue here: one to a core, and no further one while memory is short."""

    def __init__(self, count: int | None = None) -> None:
        self._free = asyncio.Semaphore(count or usable_cores())
        self._running = 0

    @contextlib.asynccontextmanager
    async def reserve(self) -> AsyncIterator[None]:
        async with self._free:
            while self._running and available_memory() < HEADROOM_BYTES:
                await asyncio.sleep(_MEMORY_POLL_SECONDS)
            self._running += 1
            try:
                yield
            finally:
                self._running -= 1


def available_memory() -> float:
    """In bytes: the least of the machine's and that of each control group above us, as under SLURM or Docker."""
    kilobytes = _counter("/proc/meminfo", "MemAvailable:")
    amounts = [math.inf if kilobytes is None else kilobytes * 1024]
    for group in _control_groups():
        if (limit := _counter(group / "memory.max")) is not None:
            droppable = _counter(group / "memory.stat", "file ") or 0
            amounts.append(limit - (_counter(group / "memory.current") or 0) + droppable)
    return min(amounts)


@functools.cache
def _control_groups() -> list[Path]:
    own = Path(_text("/proc/self/cgroup").rpartition("0::/")[2].strip())
    return ["/sys/fs/cgroup" / path for path in (own, *own.parents)]


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed because memory ran out."""
    return _counter("/proc/vmstat", "oom_kill ") or 0


def seconds_queued(pid: int) -> float:
    """How long in all a process was ready to run while the CPUs were busy with others."""
    times = _text(f"/proc/{pid}/schedstat").split()
    return int(times[1]) / 1e9 if times else 0.0


def descendants(pid: int) -> list[int]:
    """Children come before grandchildren."""
    found = [pid]
    for parent in found:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{parent}/task"):
                found += map(int, _text(f"/proc/{parent}/task/{thread}/children").split())
    return found[1:]


def is_traced(pid: int) -> bool:
    return bool(_counter(f"/proc/{pid}/status", "TracerPid:"))


def has_user_namespaces() -> bool:
    return _counter("/proc/sys/user/max_user_namespaces") != 0


class QueueClock:
    """How long a session has been held up for want of a CPU: in each interval, the longest wait of its processes."""

    def __init__(self, pid: int) -> None:
        self._pid, self._seconds = pid, 0.0
        self._last = self._sample()

    def read(self) -> float:
        now = self._sample()
        self._seconds += max([0.0, *(seconds - self._last.get(pid, 0) for pid, seconds in now.items())])
        self._last = now
        return self._seconds

    def _sample(self) -> dict[int, float]:
        return {pid: seconds_queued(pid) for pid in (self._pid, *descendants(self._pid))}


def holds_more_than(folders: Iterable[Path], limit: int) -> bool:
    """Each entry counts as a block at least, so that a great many empty files are found too."""
    waiting = list(map(str, folders))
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:  # a cell may be deleting them
            for entry in entries:
                limit -= max(entry.stat(follow_symlinks=False).st_blocks * 512, _BLOCK_BYTES)
                if limit < 0:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return False


def _counter(path: str | Path, name: str = "") -> int | None:
    found = re.search(rf"(?m)^{name}\s*(\d+)", _text(path))
    return int(found[1]) if found else None


def _text(path: str | Path) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode("latin-1")
    except OSError:
        return ""
