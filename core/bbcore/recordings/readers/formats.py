"""Reading a recording of any format, told by its first bytes where the format has a mark."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten
from bbcore.recordings.readers import (
    ant_neuro,
    arrays,
    brainvision,
    edf,
    eyelink,
    mne_formats,
    neuroscan,
    optical,
    wfdb_records,
)
from bbcore.recordings.readers.amplitudes import with_units
from bbcore.recordings.readers.bids import with_channel_table
from bbcore.recordings.readers.text_signals import read_text_signal
from bbcore.recordings.traces import Channel, Hints, Traces

_MARKS = {
    b"0       ": "EDF",
    b"\xffBIOSEMI": "BDF",
    b"\x00\x00\x00d\x00\x00\x00\x1f": "FIF",
    b"\x93NUMPY": "NPY",
    b"Brain Vision Data Exchange Header": "BrainVision",
}
_SUFFIXES = {
    "FIF": (".fif", ".fif.gz"),
    "EEGLAB": (".set",),
    "BrainVision": (".vhdr",),
    "CNT": (".cnt",),
    "SNIRF": (".snirf",),
    "Homer": (".nirs",),
    "WFDB": (".hea",),
    "EyeLink": (".asc",),
    "NPZ": (".npz",),
    "MAT": (".mat",),
    "CSV": (".csv", ".tsv", ".txt"),
}
_HEADER_FILES = {".dat": ".hea", ".eeg": ".vhdr", ".vmrk": ".vhdr", ".fdt": ".set"}
_READERS: dict[str, Callable[[Path], Traces]] = {
    "EDF": edf.read_edf,
    "BDF": partial(edf.read_edf, variant="BDF"),
    "FIF": mne_formats.read_fif,
    "EEGLAB": mne_formats.read_eeglab,
    "BrainVision": brainvision.read_brainvision,
    "CNT": neuroscan.read_neuroscan,
    "ANT": ant_neuro.read_ant,
    "WFDB": wfdb_records.read_wfdb,
    "SNIRF": optical.read_snirf,
    "Homer": optical.read_homer,
    "EyeLink": eyelink.read_asc,
}
# What a file often is when it is not what its name says.
_STAND_INS = {
    rb"\Z": "It is empty. Copy it again.",
    rb"version https://git-lfs": "It is a Git LFS pointer, not the file itself. Run `git lfs pull`.",
    rb"[./]*(git/)?annex/objects/": "It is a git-annex pointer, not the file itself. Run `datalad get` on it.",
    rb"(?i)\s*<(!doctype html|html)": "It is a web page, saved in place of the file. Download it again.",
}
_BEGINNINGS = {"SNIRF": (b"\x89HDF",), "EEGLAB": (b"MATLAB", b"\x89HDF"), "NPZ": (b"PK",)}
_EDF_HEADER_BYTES = 256


def format_of(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(_EDF_HEADER_BYTES)
    if re.match(rb"(RIFF.{4}|RF64.{8})CNT ", head, re.DOTALL):
        return "ANT"
    for mark, name in _MARKS.items():
        # A text table can begin with a padded 0 too, but an EDF header has no line break.
        if head.startswith(mark) and not (name == "EDF" and b"\n" in head):
            return name
    return next((name for name, suffixes in _SUFFIXES.items() if path.name.lower().endswith(suffixes)), None)


def header_of(path: Path) -> Path:
    """The file to open for one such as `x.eeg`, which `x.vhdr` describes."""
    suffix = _HEADER_FILES.get(path.suffix.lower())
    return path.with_suffix(suffix) if suffix and path.is_file() and path.with_suffix(suffix).is_file() else path


def read_recording(path: Path, hints: Hints | None = None) -> Traces:
    hints = hints or Hints()
    path = header_of(path)
    name = checked_format(path)
    if name is None:
        if path.suffix.lower() in (".edf", ".bdf", ".rec"):
            raise UsageError("Its first bytes are those of no format that can be read. EyeLink's EDF needs edf2asc.")
        if header := _HEADER_FILES.get(path.suffix.lower()):
            raise UsageError(f"Its header, {path.with_suffix(header).name}, is not beside it.")
        raise UsageError(f"{path.name} is in no format that can be read: EDF, BDF, NPY, {', '.join(_SUFFIXES)}.")
    if name == "CSV":
        traces = read_text_signal(path, hints)
    elif name in ("EDF", "BDF", "EyeLink"):
        traces = _noting_unused(_READERS[name](path), hints)
    else:
        with naming_the_cause(name):
            is_bare = name in ("NPY", "NPZ", "MAT")
            traces = (
                arrays.read_array_signal(path, name, hints) if is_bare else _noting_unused(_READERS[name](path), hints)
            )
    traces = with_channel_table(traces, hints.channel_table) if hints.channel_table else traces
    traces = with_units(traces, hints.units)
    return replace(traces, channels=_numbered_duplicates(traces.channels), facts={"format": name, **traces.facts})


def checked_format(path: Path) -> str | None:
    """Raises `UsageError` for a file that is plainly something else than its name says."""
    with path.open("rb") as file:
        head = file.read(_EDF_HEADER_BYTES)
    if problem := next((problem for pattern, problem in _STAND_INS.items() if re.match(pattern, head)), None):
        raise UsageError(problem)
    if (name := format_of(path)) in _BEGINNINGS and name and not head.startswith(_BEGINNINGS[name]):
        raise UsageError(f"It is named as {name}, and does not begin as that format does.")
    return name


@contextmanager
def naming_the_cause(format_name: str) -> Iterator[None]:
    """Each library has its own ways to fail on a file."""
    try:
        yield
    except (UsageError, PermissionError):
        raise
    except FileNotFoundError as error:
        missing = Path(error.filename).name if error.filename else shorten(str(error), 200)
        raise UsageError(f"A file that belongs to it is not there: {missing.rstrip('.')}.") from error
    except KeyError as error:
        raise UsageError(f"It lacks a part that {format_name} requires: {shorten(str(error), 160)}.") from error
    except Exception as error:
        cause = shorten(str(error), 200).rstrip(".") or "its structure is broken"
        if isinstance(error, EOFError) or re.search(
            "truncated|could not read bytes|end of|not a zip", cause, re.IGNORECASE
        ):
            raise UsageError("It is cut short. Copy it again.") from error
        raise UsageError(f"It does not follow the {format_name} format: {cause}.") from error


def _noting_unused(traces: Traces, hints: Hints) -> Traces:
    unused = [name for name, given in (("sfreq", hints.sfreq), ("names", hints.names)) if given]
    return replace(traces, notes=[*traces.notes, *(f"{name} was ignored: the file states its own." for name in unused)])


def _numbered_duplicates(channels: list[Channel]) -> list[Channel]:
    totals, seen = Counter(channel.name for channel in channels), Counter[str]()
    numbered = []
    for channel in channels:
        seen[channel.name] += 1
        repeated = totals[channel.name] > 1
        numbered.append(replace(channel, name=f"{channel.name}#{seen[channel.name]}") if repeated else channel)
    return numbered
