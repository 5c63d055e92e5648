"""Decoding a file into a small preview. This runs in a trusted sandbox only."""

import base64
import contextlib
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten, strict_json
from bbcore.base.userfiles import decode_text
from bbcore.checks.decoding import Undecodable, decode, read_image
from bbcore.checks.files import IMAGE_SUFFIXES
from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.readers.any_file import read_any
from bbcore.recordings.readers.delimited import split_rows
from bbcore.recordings.readers.formats import format_of
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.traces import Traces
from bbcore.triage.signal_preview import View, signal_preview
from bbcore.values import show

Preview = dict[str, Any]

_TEXT_BYTES = 64_000
_ROWS, _COLUMNS = 300, 40


def preview(
    path: str,
    channel: int = 0,
    start: float = 0,
    seconds: float = 10,
    stacked: int = 1,
    band: tuple[float, float] = (0, 1),
    side: int = 640,
) -> Preview:
    """Its `kind` is image, table, text, signal, hypnogram or unreadable. `side` is an image's most pixels."""
    try:
        found: Preview = strict_json(_preview(Path(path), View(channel, start, seconds, stacked, band), side))
    except (Undecodable, UsageError) as error:
        return {"kind": "unreadable", "summary": strict_json(str(error).replace(path, Path(path).name))}
    return found


def _preview(path: Path, view: View, side: int) -> Preview:
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return _image(path, side)
    kind = format_of(path)
    if kind is None and path.suffix.lower() not in (".dat", ".eeg", ".fdt"):
        return _text(path)
    if kind == "CSV":
        # A long table with a rate or a clock is a recording.
        with contextlib.suppress(UsageError):
            if path.stat().st_size > _TEXT_BYTES and isinstance(found := read_any(path, ReadingOptions()), Traces):
                return signal_preview(found, view, "s")
        return _text(path)
    if kind == "NPY":
        array = decode(lambda name: np.load(name, mmap_mode="r", allow_pickle=False), str(path))
        if array.ndim > 2 or max(array.shape, default=0) <= _ROWS:
            return _array(array)
    found, has_rate = _read_with_stand_ins(path)
    if isinstance(found, Hypnogram):
        return _stages(found)
    return signal_preview(found, *((view, "s") if has_rate else (view._replace(seconds=view.seconds * 100), "samples")))


def _read_with_stand_ins(path: Path) -> tuple[Traces | Hypnogram, bool]:
    """A bare array states neither rate nor unit, so it is shown by sample and as stored."""
    stand_ins: dict[str, Any] = {"sfreq": 1, "unit": ["a.u."]}
    given: dict[str, Any] = {}
    while True:
        try:
            return read_any(path, ReadingOptions(**given)), "sfreq" not in given
        except UsageError as error:
            if not (asked := [name for name in stand_ins if f"--{name}" in str(error)]):
                raise
            given |= {name: stand_ins.pop(name) for name in asked}


def _image(path: Path, side: int) -> Preview:
    image = decode(read_image, str(path))
    summary = f"An image of {image.width}×{image.height} pixels"
    image.thumbnail((side, side))
    return {"kind": "image", "summary": summary, "size": image.size, "rgb": base64.b64encode(image.tobytes()).decode()}


def _text(path: Path) -> Preview:
    with path.open("rb") as file:
        head = file.read(_TEXT_BYTES)
        lines = head.count(b"\n") + sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
    text, is_cut = decode_text(head), path.stat().st_size > _TEXT_BYTES
    if "\0" in text:
        raise Undecodable(f"{path.name} is no image, table, text or recording that can be shown.")
    rows = None
    if path.suffix.lower() in (".csv", ".tsv"):
        with contextlib.suppress(UsageError):  # what is no table is shown as text
            rows = [cells for _, cells in split_rows(text, path.name, comments=False).rows[:_ROWS]]
    if rows is None:
        return {"kind": "text", "summary": f"Text of {lines:,} lines{'; this is its start' * is_cut}", "text": text}
    summary = f"A table of {lines:,} lines and {max(map(len, rows), default=0)} columns"
    return {"kind": "table", "summary": summary, "rows": [[shorten(c, 24) for c in row[:_COLUMNS]] for row in rows]}


def _array(array: Any) -> Preview:
    """Of three dimensions or more, the first slice."""
    summary = f"An array of {array.dtype} with shape {array.shape}" + ("; this is its first slice" * (array.ndim > 2))
    grid = np.zeros((0, 0)) if not array.size else array.reshape(-1, 1) if array.ndim < 2 else array
    grid = grid[(0,) * (grid.ndim - 2)][:_ROWS, :_COLUMNS]
    rows = [[str(number), *(shorten(show(cell), 24) for cell in row)] for number, row in enumerate(grid.tolist())]
    return {"kind": "table", "summary": summary, "rows": [["", *map(str, range(grid.shape[1]))], *rows]}


def _stages(hypnogram: Hypnogram) -> Preview:
    summary = f"A hypnogram of {len(hypnogram.stages):,} epochs of {hypnogram.epoch_seconds:g} s"
    return {"kind": "hypnogram", "summary": summary, "stages": hypnogram.stages[:20_000].tolist()}
