"""Laying out Python's memory so that a fork is cheap, and keeping an idle session small."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import sys
from collections.abc import Iterator

_LIBC = ctypes.CDLL(None)
_ARENAS_BYTES = 64 * 2**20
"""About what the small objects of the analysis libraries take."""
_HUGE_PAGE_BYTES, _LEAST_ARENA_BYTES, _LARGEST_BLOCK_BYTES = 2 * 2**20, 256 * 2**10, 512
_MADV_COLLAPSE = 25
_kept: list[list[bytes]] = []


@contextlib.contextmanager
def shared_with_forks() -> Iterator[None]:
    """For making objects that last, and that forks then use."""
    reserve_arenas(_ARENAS_BYTES)
    yield
    # A fork would put its new objects in the gaps between these, and copy a page for each gap.
    _kept.append([bytes(size) for size in range(2, _LARGEST_BLOCK_BYTES - sys.getsizeof(b""), 16) for _ in range(400)])
    gc.freeze()  # or each fork's first collection would copy every page


def reserve_arenas(total_bytes: int) -> None:
    """Have Python map its arenas side by side, where huge pages fit. Those are quicker to use, fork and free.

    Made one at a time, they would lie between the libraries. One object that is kept holds each arena.
    """
    if sys.platform != "linux":
        return
    size = _LARGEST_BLOCK_BYTES - sys.getsizeof(b"")
    blocks = [b""] * (total_bytes // _LARGEST_BLOCK_BYTES)  # a list that grew would come between the arenas too
    for place in range(len(blocks)):
        blocks[place] = bytes(size)
    _kept.append(held := blocks[:: _LEAST_ARENA_BYTES // _LARGEST_BLOCK_BYTES // 2])
    for page in {id(block) // _HUGE_PAGE_BYTES for block in held}:  # before Linux 6.1 this fails, and does no harm
        _LIBC.madvise(ctypes.c_void_p(page * _HUGE_PAGE_BYTES), ctypes.c_size_t(_HUGE_PAGE_BYTES), _MADV_COLLAPSE)


def give_back() -> None:
    """Return freed arrays to the system. glibc keeps them for the next ones."""
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
