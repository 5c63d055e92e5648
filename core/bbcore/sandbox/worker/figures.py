"""Keeping the figures that a cell shows.

Drawing a figure takes time, prints warnings and changes its layout, and a model must notice none of that. So `show`
only takes a copy, and a child process draws the copies once the cell has ended.
"""

from __future__ import annotations

import base64
import contextlib
import functools
import gc
import io
import os
import pickle
import select
import signal
import sys
import time
import weakref
from typing import Any

PER_CELL, PER_TRY = 6, 20
MOST_BYTES = 2**20
DRAWING_SECONDS = 20
_SIDES = (1200, 600)
"""In pixels. The second is for a figure that takes too many bytes at the first."""
_COPY_BYTES = 16 * 2**20


class _CappedBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > _COPY_BYTES:
            raise OverflowError
        return super().write(data)


class ShownFigures:
    def __init__(self) -> None:
        self.shown = 0
        """By the last cell."""
        self._waiting: list[Any] = []
        self._seen: weakref.WeakSet[Any] = weakref.WeakSet()
        self._room, self._is_watching = PER_TRY, False

    def begin_cell(self) -> None:
        self.shown, self._waiting = 0, []
        manager = getattr(sys.modules.get("matplotlib.backend_bases"), "FigureManagerBase", None)
        if manager and not self._is_watching:
            original, self._is_watching = manager.show, True

            @functools.wraps(original)
            def show(own: Any) -> Any:
                with contextlib.suppress(Exception):
                    self._keep(own)
                return original(own)

            manager.show = show

    def _keep(self, manager: Any) -> None:
        """With no screen, `plt.show()` closes nothing, and goes through the earlier figures again."""
        figure, current = manager.canvas.figure, sys.modules["matplotlib._pylab_helpers"].Gcf.get_active()
        if figure in self._seen and manager is not current:
            return
        self._seen.add(figure)
        self.shown += 1
        if self._room and len(self._waiting) < PER_CELL:
            self._room -= 1
            try:
                pickle.dump(figure, copy := _CappedBuffer(), protocol=5)
                self._waiting.append(copy.getvalue())
            except Exception:  # it is large or holds a lambda, and is drawn as the cell leaves it
                self._waiting.append(figure)

    def draw(self) -> list[str]:
        """As PNG files in base64, less any that fails or is not ready in time."""
        waiting, self._waiting, received = self._waiting, [], b""
        with contextlib.suppress(OSError, MemoryError):
            received = _from_a_child(waiting) if waiting else b""
        return received.decode("ascii", "replace").split("\n")[:-1]


def _from_a_child(figures: list[Any]) -> bytes:
    incoming, outgoing = os.pipe()
    with open(incoming, "rb", buffering=0) as pipe:
        with open(outgoing, "wb") as lines:
            if (child := os.fork()) == 0:
                try:
                    _send(figures, lines)
                finally:
                    os._exit(0)
        parts, deadline, ready = [], time.monotonic() + DRAWING_SECONDS, select.poll()
        ready.register(pipe, select.POLLIN)
        while ready.poll(max(0, deadline - time.monotonic()) * 1000) and (part := pipe.read(2**16)):
            parts.append(part)
    with contextlib.suppress(OSError):
        os.kill(child, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        os.waitpid(child, 0)
    return b"".join(parts)


def _send(figures: list[Any], lines: Any) -> None:
    gc.disable()  # or it would copy every page
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(DRAWING_SECONDS)  # some back ends do not let its parent kill it
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    for one in figures:
        with contextlib.suppress(Exception):
            lines.write(base64.b64encode(_png(pickle.loads(one) if isinstance(one, bytes) else one)) + b"\n")
            lines.flush()


def _png(figure: Any) -> bytes:
    for side in _SIDES:
        dpi = min(150, side / max(figure.get_size_inches()))
        figure.savefig(file := io.BytesIO(), format="png", dpi=dpi, bbox_inches="tight")
        if file.tell() <= MOST_BYTES:
            return file.getvalue()
    raise OverflowError
