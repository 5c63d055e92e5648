"""Reading EDF and BDF.

No library will do: edfio gives raw integers for a range that it cannot parse, MNE resamples mixed rates and joins the
stretches of EDF+D, and pyEDFlib refuses both.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import encoding_of
from bbcore.recordings.clocks import Moment
from bbcore.recordings.readers.gaps import check_lost
from bbcore.recordings.readers.triggers import trigger_bits
from bbcore.recordings.traces import Annotation, Array, Break, Channel, Traces, kind_of, lazy_channel

BLOCK = 256
_SIGNAL_FIELDS = {
    "label": 16,
    "transducer": 80,
    "unit": 8,
    "physical minimum": 8,
    "physical maximum": 8,
    "digital minimum": 8,
    "digital maximum": 8,
    "prefiltering": 80,
    "samples per record": 8,
    "reserved": 32,
}
_RANGE = ("physical minimum", "physical maximum", "digital minimum", "digital maximum")
_ONSET = rb"[+-]\d{1,12}(?:[.,]\d{0,20})?"
TIMED_NOTES = re.compile(rb"(%b)(?:\x15(\d{1,12}(?:[.,]\d{0,20})?)?)?\x14([^\x00]*)" % _ONSET)
RECORD_ONSET = re.compile(rb"(%b)\x14" % _ONSET)

Signal = dict[str, str]


@dataclass(frozen=True)
class _Records:
    """The data records as rows of bytes, which stay on disk until they are used."""

    rows: Any
    sample_bytes: int
    seconds: float

    def digital(self, columns: slice) -> Array:
        part = np.ascontiguousarray(self.rows[:, columns]).reshape(-1, self.sample_bytes)
        if self.sample_bytes == 2:
            return np.asarray(part.view("<i2").ravel(), np.float64)
        padded = np.zeros((len(part), 4), np.uint8)
        padded[:, 1:] = part
        return np.asarray(padded.view("<i4").ravel() >> 8, np.float64)


def read_edf(path: Path, variant: str = "EDF") -> Traces:
    head, signals = _read_header(path)
    sample_bytes = 3 if variant == "BDF" else 2
    columns, width = _columns(signals, sample_bytes)
    rows, notes, cut_short = _read_rows(path, head, len(signals), width)
    texts = [rows[:, part] for one, part in columns if _holds_annotations(one)]
    columns = [(one, part) for one, part in columns if not _holds_annotations(one)]
    records = _Records(rows, sample_bytes, _number(head[244:252]))
    if columns and not 1e-6 <= records.seconds <= 1e6:
        raise UsageError(f"Its header gives {head[244:252].strip()!r} as the duration of a record, so it has no rate.")

    stamps = [RECORD_ONSET.match(bytes(row)) for row in texts[0]] if texts else []
    first = _seconds(stamps[0][1]) if stamps and stamps[0] else 0.0
    fastest = max((part.stop - part.start for _, part in columns), default=0) // sample_bytes
    stretches = _stretches(stamps, records, fastest, head[192:197].endswith("+D")) if columns else []
    channels = [_channel(one, part, records, stretches, notes) for one, part in columns]
    if any(channel.bad for channel in channels) and all(one.bad or one.kind == "marker" for one in channels):
        raise UsageError(next(note for note in notes if "scale" in note))
    ends = [onset + (part.stop - part.start) * records.seconds for onset, part in stretches]
    breaks = [Break(end, onset) for end, (onset, _) in zip(ends, stretches[1:], strict=False)]
    facts, began = _start(head, first)
    return Traces(channels, _annotations(texts, first), 0, facts, notes, breaks, began, cut_short)


def layout_of(path: Path) -> tuple[bytes, Any, list[slice]]:
    """The whole header, the data records as rows of bytes, and the columns of those that hold annotations."""
    head, signals = _read_header(path)
    columns, width = _columns(signals, 3 if head.startswith("\xff") else 2)
    rows, _, _ = _read_rows(path, head, len(signals), width)
    with path.open("rb") as file:
        return file.read(BLOCK * (len(signals) + 1)), rows, [part for one, part in columns if _holds_annotations(one)]


def _columns(signals: list[Signal], sample_bytes: int) -> tuple[list[tuple[Signal, slice]], int]:
    """Where in a data record each signal with samples lies, and the record's size."""
    widths = [
        _whole(one["samples per record"], f"samples per record of {one['label']}") * sample_bytes for one in signals
    ]
    parts = zip(signals, np.cumsum(widths).tolist(), widths, strict=True)
    return [(one, slice(end - width, end)) for one, end, width in parts if width], sum(widths)


def _read_header(path: Path) -> tuple[str, list[Signal]]:
    with path.open("rb") as file:
        head = file.read(BLOCK).decode("latin-1")
        count = _whole(head[252:], "number of signals") if len(head) == BLOCK else 1
        text = file.read(BLOCK * count).decode("latin-1")
    if len(text) < BLOCK * count:
        raise UsageError("It is cut short within its header. Copy it again.")
    signals, at = [Signal() for _ in range(count)], 0
    for name, width in _SIGNAL_FIELDS.items():
        for signal in signals:
            signal[name], at = text[at : at + width].rstrip(), at + width
    return head, signals


def _holds_annotations(signal: Signal) -> bool:
    return signal["label"].strip(" \0").lower() in ("edf annotations", "bdf annotations")


def _number(text: str) -> float:
    """NaN if it is none. Some programs write the decimal comma of their locale, or pad with zero bytes."""
    with suppress(ValueError):
        if math.isfinite(value := float(text.strip(" \0").replace(",", "."))):
            return value
    return math.nan


def _whole(text: str, name: str) -> int:
    if not (value := _number(text)).is_integer() or not 0 <= value < 1e8:
        raise UsageError(f"Its header gives {text.strip()!r} as the {name}, which must be a whole number.")
    return int(value)


def _read_rows(path: Path, head: str, signals: int, width: int) -> tuple[Any, list[str], str]:
    """The whole records, notes, and what is wrong if the file is cut short."""
    offset = BLOCK * (signals + 1)
    if not width:
        raise UsageError("Its header lists no signal with samples.")
    # A recorder writes -1, or 0, until it has closed the file.
    stated = 0 if _number(head[236:244]) == -1 else _whole(head[236:244], "number of records")
    present, spare = divmod(path.stat().st_size - offset, width)
    if _number(head[184:192]) != offset and (spare or stated not in (0, present)):
        raise UsageError(
            f"Its header gives its own size as {head[184:192].strip()!r}; {signals} signals take {offset}."
        )
    if not present:
        raise UsageError("It is cut short: it holds no whole data record. Copy it again.")
    count = min(stated or present, present)
    cut_short = f"It is cut short: it holds {present} of {stated} data records." if stated > present else ""
    left = (present - count) * width + spare
    notes = [f"{left:,} bytes after its {count:,} data records were not read."] if left and not cut_short else []
    return np.asarray(np.memmap(path, np.uint8, "r", offset, (count, width))), notes, cut_short


def _stretches(stamps: list[Any], records: _Records, fastest: int, discontinuous: bool) -> list[tuple[float, slice]]:
    """The onset and the records of each continuous stretch."""
    whole = [(0.0, slice(0, len(records.rows)))]
    if not stamps or not all(stamps):
        if discontinuous:
            raise UsageError("It is discontinuous, and not every data record says when it begins.")
        return whole
    onsets = np.array([_seconds(stamp[1]) for stamp in stamps])
    onsets -= onsets[0]
    pauses, slack = np.diff(onsets) - records.seconds, max(0.002, records.seconds / fastest / 2)
    if (pauses < -slack).any():
        if discontinuous:
            raise UsageError(
                f"Its data records overlap or go back in time at {onsets[np.argmax(pauses < -slack)]:g} s."
            )
        return whole
    # Files that call themselves continuous pause too. A pause after each record is a clock that runs at another rate.
    if not discontinuous and len(pauses) and np.median(pauses) > slack:
        return whole
    check_lost(pauses.sum() * fastest / records.seconds)
    firsts = [0, *(np.flatnonzero(pauses > slack) + 1).tolist()]
    return [(float(onsets[at]), slice(at, end)) for at, end in zip(firsts, [*firsts[1:], len(onsets)], strict=True)]


def _channel(
    signal: Signal, columns: slice, records: _Records, stretches: list[tuple[float, slice]], notes: list[str]
) -> Channel:
    label, per_record = signal["label"].rstrip(" \0"), (columns.stop - columns.start) // records.sample_bytes
    sfreq, is_marker = per_record / records.seconds, kind_of(label) == "marker"
    parts = [(round(onset * sfreq), part.start * per_record, part.stop * per_record) for onset, part in stretches]
    size = max(at + stop - start for at, start, stop in parts)
    scale = _scale(signal, records, columns)
    if not scale and not is_marker:
        ranges = ", ".join(f"{name} {signal[name].strip(' ' + chr(0))!r}" for name in _RANGE)
        notes.append(f"The header gives no scale for {label}, so its samples cannot be read: {ranges}.")

    def read() -> Array:
        digital = records.digital(columns)
        if is_marker:
            values = trigger_bits(label, _codes(digital, scale))
        else:
            values = (digital + scale[1]) * scale[0] if scale else np.full(len(digital), np.nan)
        if len(parts) == 1:
            return values
        placed = np.full(size, np.nan)
        for at, start, stop in parts:
            placed[at : at + stop - start] = values[start:stop]
        return placed

    channel = lazy_channel(label, signal["unit"].rstrip(" \0"), sfreq, size, read)
    edges = {side: _number(hz) for side, hz in re.findall(r"(HP|LP): *(\d+(?:[.,]\d+)?)", signal["prefiltering"])}
    physical, digital = (" ".join(signal[name] for name in pair) for pair in (_RANGE[:2], _RANGE[2:]))
    irregular = not scale or re.search("[,\0]", physical) or re.search(r"[^-+\d ]", digital) or "\0" in signal["label"]
    return replace(
        channel,
        highpass=edges.get("HP"),
        lowpass=edges.get("LP"),
        bad=not scale and not is_marker,
        revised=channel.revised or bool(irregular) or "\0" in signal["unit"],
    )


def _scale(signal: Signal, records: _Records, columns: slice) -> tuple[float, float] | None:
    """The gain, and the offset that is added before it."""
    low, high, digital_low, digital_high = (_number(signal[name]) for name in _RANGE)
    if digital_low == digital_high or not 1e-30 < abs(gain := (high - low) / (digital_high - digital_low)) < 1e30:
        return None
    # A range such as 0 to 65535 is of unsigned samples, which the format does not have.
    if digital_low >= 0 and digital_high > 2 ** (8 * records.sample_bytes - 1) and records.digital(columns).min() < 0:
        return None
    return gain, high / gain - digital_high


def _codes(digital: Array, scale: tuple[float, float] | None) -> Array:
    """Some programs scale trigger codes as any signal. Others store them bare, whatever the range says."""
    if not scale:
        return digital
    gain, offset = scale
    levels = (np.unique(digital) + offset) * gain
    whole = np.round(levels)
    if np.abs(levels - whole).max() <= min(1.01 * abs(gain), 0.5) and len(np.unique(whole)) == len(levels):
        return np.round((digital + offset) * gain)
    return digital


def _seconds(text: bytes) -> float:
    return float(text.replace(b",", b".") or 0)


def _annotations(texts: list[Any], first: float) -> list[Annotation]:
    found = [
        (onset, length, label)
        for signal in texts
        for row in signal
        for onset, length, labels in TIMED_NOTES.findall(bytes(row))
        for label in labels.split(b"\x14")
        if label
    ]
    encoding = encoding_of(b"\n".join(label for _, _, label in found))  # one short word says little of it
    return sorted(
        Annotation(round(_seconds(onset) - first, 12), _seconds(length), label.decode(encoding, "replace"))
        for onset, length, label in found
    )


def _start(head: str, first: float) -> tuple[dict[str, Any], Moment | None]:
    """Anonymised or malformed dates are common, and no reason to refuse the signal."""
    try:
        hour, minute, second = map(int, re.split(r"\D", head[176:184].replace(" ", "0")))
        clock = time(hour, minute, second, round(first % 1 * 1e6) % 10**6)
    except ValueError:
        return {}, None
    day = None
    with suppress(ValueError):
        day_number, month, year = map(int, re.split(r"\D", head[168:176].replace(" ", "0")))
        day = date(year + (1900 if year >= 85 else 2000), month, day_number)
    if day == date(1985, 1, 1) or head[88:100] == "Startdate X ":
        day = None
    facts = {"start_time": str(clock)} | ({"start_date": str(day)} if day else {})
    seconds = Moment.of(datetime.combine(date.min, clock.replace(microsecond=0))).seconds + first
    return facts, Moment(seconds, day) if day or seconds else None
