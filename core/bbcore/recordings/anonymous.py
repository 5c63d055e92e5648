"""Copies of a user's recordings that say nothing of who was recorded, or on what day.

An expert's answer was read off the original, so the samples, rates and length stay. `writing.py` would change them.
"""

import csv
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.readers.edf import BLOCK, RECORD_ONSET, TIMED_NOTES, layout_of
from bbcore.recordings.traces import MICROVOLTS, UNKNOWN_UNIT, Annotation, Channel, Traces

_FIF_TYPES = {kind: kind for kind in ("eeg", "eog", "ecg", "emg", "seeg", "ecog", "dbs")}
_MOST_FIF_SAMPLES = 500_000_000
"""MNE splits a file at 2 GB."""
_BYTES_AT_ONCE = 2**24
_CLOCK = re.compile(r"time.?stamp|unix|\bdate", re.IGNORECASE)
"""A column of an app's export that tells the day."""


def copy_edf(source: Path, target: Path, keeps: Callable[[str], bool]) -> None:
    """EDF or BDF, with the samples byte for byte and only the annotations that `keeps` passes."""
    head, rows, annotation_columns = layout_of(source)
    with target.open("wb") as file:
        file.write(_blank_header(head))
        step = max(1, _BYTES_AT_ONCE // rows.shape[1])
        for first in range(0, len(rows), step):
            block = np.array(rows[first : first + step])
            for number, columns in enumerate(annotation_columns):
                for row in block[:, columns]:
                    kept = _kept_notes(bytes(row), keeps, has_clock=not number)[: len(row)]
                    row[:] = np.frombuffer(kept.ljust(len(row), b"\0"), np.uint8)
            file.write(block.tobytes())


def _blank_header(head: bytes) -> bytes:
    """The time of day stays, since a night and its hypnogram are lined up by it."""
    signals, blank = len(head) // BLOCK - 1, bytearray(head)
    variant = re.match(rb"(?:[EB]DF\+[CD]|24BIT)?", head[192:236])
    fields = {
        (8, 88): b"X X X X",
        (88, 168): b"Startdate X X X X",
        (168, 176): b"01.01.85",
        (192, 236): variant[0] if variant else b"",
        (BLOCK + 16 * signals, BLOCK + 96 * signals): b"",  # the transducers, which are free text
        (BLOCK + 224 * signals, len(head)): b"",  # reserved, and used by makers for their own notes
    }
    for (start, end), text in fields.items():
        blank[start:end] = text.ljust(end - start)
    return bytes(blank)


def _kept_notes(record: bytes, keeps: Callable[[str], bool], *, has_clock: bool) -> bytes:
    clock = RECORD_ONSET.match(record) if has_clock else None
    lists = []
    for found in TIMED_NOTES.finditer(record):
        labels = found[3].split(b"\x14")
        kept = [label for label in labels if label and keeps(label.decode("utf-8", "replace"))]
        is_clock = clock and not found.start()
        if is_clock and (not labels[0] or not kept):  # an empty annotation says when its data record begins
            kept.insert(0, b"")
        if kept:
            lists.append(record[found.start() : found.start(3)] + b"".join(label + b"\x14" for label in kept) + b"\0")
    return b"".join(lists)


def require_fits_fif(traces: Traces) -> None:
    if len({(channel.sfreq, channel.size) for channel in traces.channels}) > 1:
        raise UsageError("Its channels differ in rate or length, so it cannot be copied as it is. Save it as EDF.")
    if sum(channel.size for channel in traces.channels) > _MOST_FIF_SAMPLES:
        raise UsageError(f"It has over {_MOST_FIF_SAMPLES:,} samples. Save it as EDF, or cut it.")


def write_fif(traces: Traces, target: Path, annotations: Iterable[Annotation]) -> None:
    """FIF takes any rate, length and name, and holds gaps. Units that it has no type for go in its description."""
    import mne

    channels = [one for one in traces.channels if one.kind != "other" or not _CLOCK.search(one.name)]
    types = [_fif_type(channel) for channel in channels]
    info = mne.create_info([one.name for one in channels], channels[0].sfreq, types, verbose="error")
    info["bads"] = [channel.name for channel in channels if channel.bad]
    others = [one for one, kind in zip(channels, types, strict=True) if kind == "misc" and one.unit != UNKNOWN_UNIT]
    info["description"] = "; ".join(f"{one.name} is in {one.unit}" for one in others) or None
    samples = np.empty((len(channels), channels[0].size))
    for row, channel, kind in zip(samples, channels, types, strict=True):
        row[:] = channel.read() * (1 if kind in ("misc", "stim") else 1e-6)
    raw = mne.io.RawArray(samples, info, verbose="error")
    joins = [Annotation(one.start, 0, "EDGE boundary") for one in traces.breaks if one.start == one.end]
    if notes := sorted([*annotations, *joins]):
        raw.set_annotations(mne.Annotations(*zip(*notes, strict=True)), verbose="error")
    raw.save(target, verbose="error")
    _blank_machine_id(target)


def _fif_type(channel: Channel) -> str:
    if channel.kind == "marker":
        return "stim"
    if channel.kind in ("hbo", "hbr") and channel.unit == "µM":
        return channel.kind
    return _FIF_TYPES.get(channel.kind, "bio") if channel.unit == MICROVOLTS else "misc"


def _blank_machine_id(path: Path) -> None:
    """MNE stamps this machine's network address on a file and its first block, so no two copies would be the same."""
    with path.open("r+b") as file:
        head = file.read(2**12)
        machine = head[20:28]  # after the first tag's header and the format's version
        file.seek(0)
        file.write(re.sub(rb"(?s)(\0\0\0\x1f\0\0\0\x14.{8})" + re.escape(machine), rb"\1" + bytes(8), head))


def write_hypnogram(night: Hypnogram, target: Path) -> None:
    epochs = zip(night.onsets.tolist(), night.stages.tolist(), strict=True)
    rows = ((f"{onset:.10g}", f"{night.epoch_seconds:g}", stage) for onset, stage in epochs)
    _write_table(target, ",", [("onset", "duration", "stage"), *rows])


def write_events(events: Iterable[Annotation], target: Path) -> None:
    _write_table(target, "\t", [("onset", "duration", "trial_type"), *events])


def _write_table(target: Path, separator: str, rows: Iterable[Iterable[object]]) -> None:
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
