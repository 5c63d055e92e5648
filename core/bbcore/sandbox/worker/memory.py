"""Laying out Python's memory so that a fork is cheap, and keeping an idle session small."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import sys
from collections.abc import Iterator

_LIBC = ctypes.CDLL(None)
_ARENAS_BYTES = 96 * 2**20
"""About what the small objects of the analysis libraries take."""
_HUGE_PAGE_BYTES, _LEAST_ARENA_BYTES, _LARGEST_BLOCK_BYTES = 2 * 2**20, 256 * 2**10, 512
_MADV_COLLAPSE = 25
_LEAST_CHUNK_BYTES, _CHUNK_HEADER_BYTES, _PAGE_BYTES = 32, 8, 4096
_kept: list[list[bytes]] = []


class _HeapFigures(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = [("others", ctypes.c_size_t * 8), ("free", ctypes.c_size_t), ("free_at_top", ctypes.c_size_t)]


if _heap_figures := getattr(_LIBC, "mallinfo2", None):
    _heap_figures.restype = _HeapFigures


@contextlib.contextmanager
def shared_with_forks() -> Iterator[None]:
    """For making objects that last, and that forks then use."""
    reserve_arenas(_ARENAS_BYTES)
    yield
    # A fork would put its new objects in the gaps between these, and copy a page for each gap.
    _kept.append([bytes(size) for size in range(2, _LARGEST_BLOCK_BYTES - sys.getsizeof(b""), 16) for _ in range(400)])
    if _heap_figures:
        heap = _heap_figures()
        for _ in range((heap.free - heap.free_at_top) // _LEAST_CHUNK_BYTES):
            _LIBC.malloc(_LEAST_CHUNK_BYTES - _CHUNK_HEADER_BYTES)
    gc.freeze()  # or each fork's first collection would copy every page


def leave_shared_heap() -> None:
    """In a fork: pass over the heap's free end, which it would copy page by page. A new huge page is one fault."""
    if _heap_figures:
        _LIBC.malloc(max(0, _heap_figures().free_at_top - 2 * _LEAST_CHUNK_BYTES))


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
