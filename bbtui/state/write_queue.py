"""Saving in the background, so that no key waits for the disk."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

WRITER = ThreadPoolExecutor(1, "saving")
"""One thread, so that things are saved in order. Python waits for it before it exits."""


def flush_writes(seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        WRITER.submit(int).result(seconds)
