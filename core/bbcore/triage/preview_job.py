"""Decoding a file into a small preview. This runs in a trusted sandbox only."""

import base64
import contextlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import welch

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten, strict_json
from bbcore.base.userfiles import decode_text
from bbcore.base.wording import count
from bbcore.checks.decoding import Undecodable, decode, read_image
from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.readers.any_file import read_any
from bbcore.recordings.readers.delimited import split_rows
from bbcore.recordings.readers.formats import format_of
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.traces import Channel, Traces
from bbcore.values import show

Preview = dict[str, Any]

_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff", ".bmp")
_IMAGE_SIDE = 640
_TEXT_BYTES = 64_000
_ROWS, _COLUMNS = 300, 40
_POINTS = 800
_SPECTRUM_SECONDS = 4


def preview(path: str, channel: int, start: float, seconds: float) -> Preview:
    """Its `kind` is image, table, text, signal, hypnogram or unreadable. The other arguments are for a signal."""
    try:
        found: Preview = strict_json(_preview(Path(path), channel, start, seconds))
    except (Undecodable, UsageError) as error:
        return {"kind": "unreadable", "summary": strict_json(str(error).replace(path, Path(path).name))}
    return found


def _preview(path: Path, channel: int, start: float, seconds: float) -> Preview:
    if path.suffix.lower() in _IMAGES:
        return _image(path)
    kind = format_of(path)
    if kind is None and path.suffix.lower() not in (".dat", ".eeg", ".fdt"):
        return _text(path)
    if kind == "CSV":
        # A long table with a rate or a clock is a recording.
        with contextlib.suppress(UsageError):
            if path.stat().st_size > _TEXT_BYTES and isinstance(found := read_any(path, ReadingOptions()), Traces):
                return _signal(found, channel, start, seconds, "s")
        return _text(path)
    if kind == "NPY":
        array = decode(lambda name: np.load(name, mmap_mode="r", allow_pickle=False), str(path))
        if array.ndim > 2 or max(array.shape, default=0) <= _ROWS:
            return _array(array)
    found, has_rate = _read_with_stand_ins(path)
    if isinstance(found, Hypnogram):
        return _stages(found)
    return _signal(found, channel, start, *((seconds, "s") if has_rate else (seconds * 100, "samples")))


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


def _image(path: Path) -> Preview:
    image = decode(read_image, str(path))
    summary = f"An image of {image.width}×{image.height} pixels"
    image.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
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


def _signal(traces: Traces, number: int, start: float, seconds: float, clock: str) -> Preview:
    channel = traces.channels[number % len(traces.channels)]
    rate, data = channel.sfreq, np.nan_to_num(channel.data, posinf=0, neginf=0)
    length = max(2, round(seconds * rate))
    first = max(0, min(round(start * rate), channel.size - length))
    window = data[first : first + length]
    places = _extremes(window)
    speed = f" at {rate:g} Hz" if clock == "s" else ""
    return {
        "kind": "signal",
        "summary": f"{count(len(traces.channels), 'channel')}, {traces.duration:,.6g} {clock}{speed}",
        "channels": traces.names,
        "channel": number % len(traces.channels),
        "unit": channel.unit,
        "clock": clock,
        "start": first / rate,
        "span": length / rate,
        "duration": traces.duration,
        "times": ((first + places) / rate).tolist(),
        "values": window[places].tolist(),
        **_spectrum(channel, data),
    }


def _extremes(window: Any) -> Any:
    """The places of each stretch's lowest and highest sample, so that thinning loses no spike."""
    if len(window) <= _POINTS:
        return np.arange(len(window))
    edges = np.linspace(0, len(window), _POINTS // 2 + 1).astype(int)
    stretches = zip(edges, np.split(window, edges[1:-1]), strict=False)
    return np.array([edge + place for edge, part in stretches for place in sorted((part.argmin(), part.argmax()))])


def _spectrum(channel: Channel, data: Any) -> Preview:
    """Of the whole channel."""
    segment = min(len(data), max(256, round(_SPECTRUM_SECONDS * channel.sfreq)))
    frequencies, power = welch(data, channel.sfreq, nperseg=segment)
    decibels = 10 * np.log10(np.maximum(power[1:], max(power.max(initial=0), 1e-200) * 1e-12))
    places = _extremes(decibels)
    return {"frequencies": frequencies[1:][places].tolist(), "decibels": decibels[places].tolist()}
