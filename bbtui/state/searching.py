"""Work that reads a run's transcripts. It is done in a thread, and given up when something else is asked."""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from bbcore.api.facades.runs import RunFolder
from bbcore.api.facades.triage import Index

T = TypeVar("T")
_CHECK_SECONDS = 60


class Superseded(Exception):
    pass


class Searching:
    def __init__(self, folder: RunFolder) -> None:
        self.index = Index(folder, self._progressed, checks_later=True)
        self.progress = (0, 0)
        """The transcripts read, and to be read."""
        self._latest, self._thread = 0, threading.local()
        self._checked_at, self._closed = time.monotonic(), threading.Event()

    @property
    def check_is_due(self) -> bool:
        return self.index.needs_check or time.monotonic() - self._checked_at > _CHECK_SECONDS

    async def check(self) -> bool:
        """Whether what the index said was true to the transcripts."""
        self._checked_at = time.monotonic()
        return await asyncio.to_thread(self.index.check, self._closed)

    def start(self, work: Callable[[], T]) -> asyncio.Task[T]:
        self.cancel()
        number = self._latest

        def in_thread() -> T:
            self._thread.number = number
            return work()

        task = asyncio.create_task(asyncio.to_thread(in_thread))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody may be waiting any more
        return task

    def cancel(self) -> None:
        self._latest, self.progress = self._latest + 1, (0, 0)

    def close(self) -> None:
        """Or quitting would wait for the threads."""
        self._closed.set()
        self.cancel()

    def _progressed(self, done: int, total: int) -> None:
        if getattr(self._thread, "number", self._latest) != self._latest:
            raise Superseded
        self.progress = done, total
