"""Datasets whose signals or labels are in text files of their own making. A card names the layout."""

import csv
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import DATA_MB, read_text
from bbcore.recordings.datasets.cards import Layout
from bbcore.recordings.nights import EPOCH_SECONDS
from bbcore.recordings.readers.formats import naming_the_cause, read_recording
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Annotation, make_channel

_BIDMC_HZ, _DYNAMO_HZ, _EYE_STATE_HZ, _SLPDB_HZ = 125, 100, 128, 250
_BIDMC_LEADS = ("I", "II", "III", "V", "AVR", "AVL", "AVF", "MCL")
_OXIMETERS = ("SpO2 1", "SpO2 2", "SpO2 4", "SpO2 5")  # the third is empty
_DYNAMO_STAGES = {1: "N3", 2: "N2", 3: "N1", 4: "REM", 5: "W"}
_SLPDB_STAGES = {"W": "W", "1": "N1", "2": "N2", "3": "N3", "4": "N3", "R": "REM"}


def read_layout(layout: Layout, path: Path, labels: list[Path]) -> Source:
    with naming_the_cause(layout):
        return _READERS[layout](path, labels)


def _bidmc(path: Path, labels: list[Path]) -> Source:
    names, *rows = _rows(path)
    times, *columns = np.array(rows, dtype=float).T
    if abs(times[-1] - (len(times) - 1) / _BIDMC_HZ) > 0.01:
        raise UsageError(f"Its times are not those of {_BIDMC_HZ} Hz.")
    channels = [
        make_channel(name, "mV", _BIDMC_HZ, samples, "ecg")
        if name in _BIDMC_LEADS
        else make_channel(name, "a.u.", _BIDMC_HZ, samples)
        for name, samples in zip(names[1:], columns, strict=True)
    ]
    breaths = [
        Annotation(float(cell) / _BIDMC_HZ, 0.0, f"breath_{annotator}")
        for file in labels
        for row in _rows(file)[1:]
        for annotator, cell in enumerate(row, 1)
        if cell.lower() not in ("", "nan")
    ]
    return Source(channels, sorted(breaths))


def _dynamo(path: Path, labels: list[Path]) -> Source:
    """The signal is cut to begin on the grid of the changes of stage."""
    samples = np.array(read_text(path, DATA_MB).split(), dtype=float)
    changes, codes = np.array(_rows(labels[0])[1:], dtype=float).T
    start = changes[1] % EPOCH_SECONDS
    source = Source([make_channel("EEG", "uV", _DYNAMO_HZ, samples[round(start * _DYNAMO_HZ) :])])
    middles = start + (np.arange(source.seconds // EPOCH_SECONDS) + 0.5) * EPOCH_SECONDS
    stages = [_DYNAMO_STAGES.get(int(code), "?") for code in codes[np.searchsorted(changes, middles) - 1]]
    return Source(source.channels, scorings=[np.array(stages)])


def _eye_state(path: Path, _: list[Path]) -> Source:
    rows = _rows(path)
    names = [row[0].split()[1] for row in rows if row[0].startswith("@ATTRIBUTE")]
    *columns, closed = np.array([row for row in rows if not row[0].startswith("@")], dtype=float).T
    edges = [0, *(np.flatnonzero(np.diff(closed)) + 1).tolist(), len(closed)]
    states = [
        Annotation(
            start / _EYE_STATE_HZ, (end - start) / _EYE_STATE_HZ, "eyes_closed" if closed[start] else "eyes_open"
        )
        for start, end in pairwise(edges)
    ]
    channels = zip(names[:-1], columns, strict=True)
    return Source([make_channel(name, "uV", _EYE_STATE_HZ, samples, "eeg") for name, samples in channels], states)


def _mitdb_text(path: Path, labels: list[Path]) -> Source:
    """The events are named as those of the `.atr` file that was exported."""
    channels = read_recording(path).channels
    notes = (note for file in labels for note in _exported_annotations(file))
    return Source(
        channels, [Annotation(at / channels[0].sfreq, 0.0, f"atr:{text or kind}") for at, kind, text in notes]
    )


def _slpdb_text(path: Path, labels: list[Path]) -> Source:
    """Each epoch's note is its stage, and then the codes of what happened in it."""
    notes = {round(at / _SLPDB_HZ / EPOCH_SECONDS): text.split() for at, _, text in _exported_annotations(path)}
    stages = [_SLPDB_STAGES.get(notes.get(epoch, ["?"])[0], "?") for epoch in range(max(notes) + 1)]
    events = [
        Annotation(float(epoch * EPOCH_SECONDS), float(EPOCH_SECONDS), f"st:{code}")
        for epoch, (_, *codes) in notes.items()
        for code in dict.fromkeys(codes)
    ]
    for line in (line for file in labels for line in read_text(file, DATA_MB).splitlines()):
        *_, kind, clock = line.split()
        *_, hours, minutes, seconds = f"0:0:{clock}".split(":")
        events.append(Annotation(float(seconds) + 60 * float(minutes) + 3600 * float(hours), 0.0, f"ecg:{kind}"))
    return Source(events=sorted(events), scorings=[np.array(stages)])


def _uw_oximetry(path: Path, _: list[Path]) -> Source:
    names, *rows = _rows(path)
    timed = [row for row in rows if row[0][:1].isdigit()]
    columns = {name: np.array([row[names.index(name)] for row in timed], dtype=float) for name in _OXIMETERS}
    return Source([make_channel(name, "%", 1, np.where(one > 0, one, np.nan)) for name, one in columns.items()])


def _rows(path: Path) -> list[list[str]]:
    return [[cell.strip() for cell in row] for row in csv.reader(read_text(path, DATA_MB).splitlines()) if row]


def _exported_annotations(path: Path) -> list[tuple[int, str, str]]:
    """The sample, type and text of each line that WFDB's `rdann -v` prints."""
    rows = (line.partition("\t") for line in read_text(path, DATA_MB).splitlines()[1:] if line.strip())
    return [(int(cells.split()[1]), cells.split()[2], text.strip("\0 ")) for cells, _, text in rows]


_READERS: dict[Layout, Callable[[Path, list[Path]], Source]] = {
    "bidmc": _bidmc,
    "dynamo": _dynamo,
    "eye-state": _eye_state,
    "mitdb-text": _mitdb_text,
    "slpdb-text": _slpdb_text,
    "uw-oximetry": _uw_oximetry,
}
