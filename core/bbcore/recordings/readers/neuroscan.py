"""Reading Neuroscan CNT with MNE. The format does not say whether a sample has 16 or 32 bits, and MNE must be told."""

import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.readers.mne_formats import from_raw
from bbcore.recordings.traces import Traces

_SETUP_BYTES, _ELECTRODE_BYTES = 900, 75
_CHANNELS_AT, _SAMPLES_AT, _EVENT_TABLE_AT = 370, 864, 886
_LARGEST_WITH_OFFSETS = 2_000_000_000
_EXAMINED_SAMPLES = 5000


def read_neuroscan(path: Path) -> Traces:
    import mne

    with path.open("rb") as file:
        setup, size = file.read(_SETUP_BYTES), path.stat().st_size
    if len(setup) < _SETUP_BYTES:
        raise UsageError("It is cut short within its header. Copy it again.")
    (channels,), (stated,) = struct.unpack_from("<H", setup, _CHANNELS_AT), struct.unpack_from("<i", setup, _SAMPLES_AT)
    first = _SETUP_BYTES + _ELECTRODE_BYTES * channels
    end = size if size >= _LARGEST_WITH_OFFSETS else struct.unpack_from("<i", setup, _EVENT_TABLE_AT)[0]
    if not channels or end <= first:
        raise UsageError("Its header is neither Neuroscan's nor ANT Neuro's, the two kinds of CNT that can be read.")
    if end > size:
        raise UsageError(f"It is cut short: its samples end at byte {end:,}, and it has {size:,}. Copy it again.")
    exact = next((width for width in (2, 4) if stated * channels * width == end - first), None)
    if not (width := exact or _width_by_content(path, first, end - first, channels)):
        raise UsageError("Neither its header nor its samples show whether they have 16 or 32 bits. Export it as EDF.")
    present = (end - first) // (channels * width)
    recount = not 0 < stated <= present
    raw = mne.io.read_raw_cnt(path, data_format=f"int{8 * width}", recompute_n_samples=recount, verbose="error")
    notes = [f"Its header counts {stated:,} samples, and it has room for {present:,}."] if 0 < stated != present else []
    return replace(from_raw(raw, "µV"), notes=notes)


def _width_by_content(path: Path, first: int, size: int, channels: int) -> int | None:
    """A 32-bit sample changes about as much as its lower half does. Two 16-bit samples taken as one change far more."""
    rows = min(size // (4 * channels), _EXAMINED_SAMPLES)
    if rows < 2:
        return None
    whole = np.fromfile(path, "<i4", rows * channels, offset=first).reshape(rows, channels)
    both, lower, upper = (
        np.abs(np.diff(part.astype(float), axis=0)).mean() for part in (whole, whole.astype(np.int16), whole >> 16)
    )
    if lower > 2**13:  # the lower half wraps so often that it looks like noise
        return 4 if upper < lower / 10 else None
    return 4 if 0 < both <= 1.5 * lower else 2 if both > 10 * lower else None
