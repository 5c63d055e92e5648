"""Reading BrainVision's three files with MNE, also after they were renamed."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PureWindowsPath

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import DATA_MB, read_text
from bbcore.recordings.clocks import Moment
from bbcore.recordings.readers.mne_formats import from_raw
from bbcore.recordings.traces import Traces

_SAMPLE_BYTES = {"INT_16": 2, "INT_32": 4, "IEEE_FLOAT_32": 4}
_FIRST_SEGMENT = re.compile(r"^Mk\d+=New Segment,[^,\n]*,[01],\d+,-?\d+,((?:19|20)\d{18})\s*$", re.MULTILINE)


def brainvision_parts(path: Path) -> tuple[Path | None, Path | None]:
    """The data file and the marker file, where they are there."""
    header = read_text(path)
    return _part(path, header, "DataFile", ".eeg"), _part(path, header, "MarkerFile", ".vmrk")


def _part(path: Path, header: str, key: str, suffix: str) -> Path | None:
    """Renaming the files leaves their old names in the header, and another recording may since have taken those."""
    if not (stated := _setting(header, key).replace("$b", path.stem)):
        return None
    name = PureWindowsPath(stated).name
    named = next((one for one in (path.parent / stated, path.parent / name) if one.is_file()), None)
    own = next((one for end in (Path(name).suffix, suffix) if (one := path.parent / (path.stem + end)).is_file()), None)
    if named and own and not named.samefile(own) and named.with_suffix(".vhdr").is_file():
        raise UsageError(f"Its {key} is {name}, which has its own header, and {own.name} is there too. Fix {key}.")
    return named or own


def _setting(header: str, key: str) -> str:
    found = re.search(rf"^{key} *=(.*)$", header, re.MULTILINE | re.IGNORECASE)
    return found[1].strip() if found else ""


def read_brainvision(path: Path) -> Traces:
    import mne

    header = read_text(path)
    data, markers = brainvision_parts(path)
    if not data:
        raise UsageError(
            f"Its data file, {_setting(header, 'DataFile') or 'which it does not name'}, is not beside it."
        )
    if _setting(header, "UseBigEndianOrder").upper() == "YES":
        raise UsageError("Its samples are big-endian (UseBigEndianOrder), which cannot be read. Export it again.")
    if "FREQUENCY" in _setting(header, "DataType"):
        raise UsageError("It holds spectra (DataType), not a signal.")
    listed, count = header.partition("[Channel Infos]")[2], _setting(header, "NumberOfChannels")
    if not count.isdecimal() or not _setting(listed, f"Ch{count}") or int(count) > listed.count("\n"):
        raise UsageError(f"Its NumberOfChannels is {count[:20]!r}, and [Channel Infos] does not list that many.")
    # MNE opens the marker file once in the locale's encoding, whatever Codepage says, unless it is read apart.
    raw = mne.io.read_raw_brainvision(
        path, overrides={"data_fname": data.absolute(), "marker_fname": False}, verbose="error"
    )
    notes, began = [], None
    if markers:
        found = mne.read_annotations(markers, raw.info["sfreq"])
        raw.set_annotations(mne.Annotations(found.onset, found.duration, found.description), emit_warning=False)
        if late := int((found.onset > raw.times[-1] + 1).sum()):
            notes.append(f"{late} markers lie after the end of {data.name}, which may be cut short.")
        if stamp := _FIRST_SEGMENT.search(read_text(markers, DATA_MB)):
            began = Moment.of(datetime.strptime(stamp[1], "%Y%m%d%H%M%S%f"))
    elif stated := _setting(header, "MarkerFile"):
        notes.append(f"Its marker file, {stated}, is not beside it, so it has no events.")
    units = [[*_setting(listed, f"Ch{number + 1}").split(","), "", "", ""][3] for number in range(len(raw.ch_names))]
    traces = from_raw(raw, [(unit or "µV", one["range"]) for unit, one in zip(units, raw.info["chs"], strict=True)])
    return replace(traces, notes=notes, began=began, cut_short=_missing_part(header, data, len(units)))


def _missing_part(header: str, data: Path, channels: int) -> str:
    if not (sample_bytes := _SAMPLE_BYTES.get(_setting(header, "BinaryFormat"))):
        return ""
    samples, spare = divmod(data.stat().st_size, sample_bytes * channels)
    stated = _setting(header, "DataPoints")
    short = stated.isdecimal() and int(stated) > samples
    problem = f"It is cut short: {data.name} holds {samples:,} of {stated} samples."
    if _setting(header, "DataOrientation") == "VECTORIZED" and (
        spare or (stated.isdecimal() and int(stated) != samples)
    ):
        # One channel follows another, so with a wrong length each would run into the next.
        raise UsageError(problem if short else f"The size of {data.name} does not fit {channels} whole channels.")
    return problem if short else f"It is cut short: {data.name} ends within a sample." if spare else ""
