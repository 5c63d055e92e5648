"""Putting the figures that a try's cells showed in its folder. They are stored as they come, and never decoded here."""

import base64
import hashlib
from collections.abc import Iterator

from bbcore.base.files import replacing
from bbcore.base.wording import count
from bbcore.sandbox.session import CellResult
from bbcore.sandbox.worker.figures import MOST_BYTES, PER_CELL, PER_TRY
from bbcore.store.folder import FIGURES, TryFolder
from bbcore.transcript.events import Shown


class FigureKeeper:
    """It applies the caps again, since a cell shares its process with the code that sends the figures."""

    def __init__(self, folder: TryFolder) -> None:
        self._folder = folder
        self._kept: set[bytes] = set()

    def keep(self, result: CellResult) -> Iterator[Shown]:
        lost = result.figures_shown - len(result.figures[:PER_CELL])
        for encoded in result.figures[:PER_CELL]:
            try:
                content = base64.b64decode(encoded, validate=True)
                if (checksum := hashlib.sha256(content).digest()) in self._kept:
                    continue
                if len(self._kept) >= PER_TRY or len(content) > MOST_BYTES:
                    raise ValueError
                with replacing(self._folder.path / (name := f"{FIGURES}/{len(self._kept) + 1}.png")) as partial:
                    partial.write_bytes(content)
            except (ValueError, OSError):  # a figure is not worth a try
                lost += 1
            else:
                self._kept.add(checksum)
                yield Shown(text=name, file=name)
        if lost > 0:
            why = f"{PER_CELL} of a cell and {PER_TRY} of a try are kept, if they can be drawn"
            yield Shown(text=f"Not kept: {count(lost, 'figure')}. Up to {why}.")
