"""Reading EyeLink's text export. Lost samples, and pauses between recording blocks, become NaN.

MNE's reader refuses an export of samples alone or of events alone, and both are common.
"""

import math
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import DATA_MB, read_text
from bbcore.recordings.readers.gaps import Places, check_lost
from bbcore.recordings.traces import Annotation, Array, Traces, make_channel

_EVENTS = {"EFIX": "fixation", "ESACC": "saccade", "EBLINK": "blink"}
_SAMPLE = re.compile(r"\d+(\.\d+)?\t")
_VALUE = re.compile(r"-?\d+(\.\d*)?|\.")

Line = tuple[int, list[str]]


@dataclass
class _Block:
    """The tracker may follow another eye in each."""

    eyes: list[str]
    rate: str = ""
    samples: list[Line] = field(default_factory=list)


def read_asc(path: Path) -> Traces:
    blocks, others = _split(read_text(path, DATA_MB))
    samples = [line for block in blocks for line in block.samples]
    start = next((line for line in others if line[1][0] == "START"), None)
    if len(samples) < 2 and start is None:
        raise UsageError(f"{path.name} holds no EyeLink samples or events.")
    first = _number(samples[0], 0) if samples else _number(start, 1) if start else 0
    facts: dict[str, object] = {"tracker_clock_at_start_ms": first}
    if screen := next((line for line in others if {"GAZE_COORDS", "DISPLAY_COORDS"} & set(line[1])), None):
        edges = [word.rstrip(",") for word in screen[1][-4:]]
        facts |= {"screen_px": list(map(float, edges))} if all(_VALUE.fullmatch(e) and e != "." for e in edges) else {}
    if len(samples) < 2:
        return Traces([], _annotations(others, first, 0), facts=facts)
    if len(rates := {block.rate for block in blocks if block.rate}) > 1:
        raise UsageError(f"Its blocks have different rates ({' and '.join(sorted(rates))} Hz). Export them apart.")

    places, step = _places(samples, first)
    eyes: dict[str, Array] = {}
    done = 0
    for block in blocks:
        names = block.eyes or _eyes_by_width(block.samples[0])
        values = np.array([[_number(line, at) for at in range(1, 3 * len(names) + 1)] for line in block.samples]).T
        for eye, rows in zip(names, values.reshape(len(names), 3, -1), strict=True):
            if eye not in eyes:
                eyes[eye] = np.full((3, places[-1] + 1), np.nan)
            eyes[eye][:, places[done : done + len(block.samples)]] = rows
        done += len(block.samples)
    unit, channels = "a.u." if any(words[0] == "SAMPLES" and "HREF" in words for _, words in others) else "px", []
    for eye, (x, y, pupil) in sorted(eyes.items()):
        channels += [
            make_channel(f"gaze_x{eye}", unit, 1000 / step, x),
            make_channel(f"gaze_y{eye}", unit, 1000 / step, y),
            make_channel(f"pupil{eye}", "a.u.", 1000 / step, np.where(pupil > 0, pupil, np.nan)),
        ]
    pauses = places[-1] + 1 - len(samples)
    notes = [f"Recording pauses for {pauses * step / 1000:g} s in all; those samples are missing."] if pauses else []
    if len({tuple(block.eyes) for block in blocks}) > 1:
        notes.append("The tracked eye changes; an eye's samples are missing where it was not tracked.")
        channels = [replace(channel, revised=True) for channel in channels]
    return Traces(channels, _annotations(others, first, step), facts=facts, notes=notes)


def _split(text: str) -> tuple[list[_Block], list[Line]]:
    blocks, others = [_Block([])], []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split()
        if _SAMPLE.match(line):
            blocks[-1].samples.append((number, words))
        elif line[:1].isalpha() and len(words) > 2:
            others.append((number, words))
            if words[0] in ("START", "SAMPLES"):
                rate = "".join(words[words.index("RATE") + 1 :][:1]) if "RATE" in words else ""
                blocks.append(_Block([f"_{eye.lower()}" for eye in ("LEFT", "RIGHT") if eye in words], rate))
    return [block for block in blocks if block.samples], others


def _eyes_by_width(line: Line) -> list[str]:
    return ["_left", "_right"] if sum(bool(_VALUE.fullmatch(word)) for word in line[1][1:]) >= 6 else [""]


def _places(samples: list[Line], first: float) -> tuple[Places, float]:
    """Each sample's number on the clock, and the milliseconds between two."""
    times = np.array([_number(line, 0) for line in samples]) - first
    steps = np.diff(times)
    # At 2000 Hz whole-millisecond stamps come in pairs.
    step = 0.5 if (steps == 0).mean() > 0.4 else max(0.1, float(np.median(steps)))
    places = np.round(times / step)
    places[1:] += steps == 0
    if len(back := np.flatnonzero(np.diff(places) <= 0)):
        raise UsageError(f"Line {samples[back[0] + 1][0]}: the time does not rise. Keep one session in a file.")
    check_lost(places[-1] - len(places))
    return places.astype(int), step


def _number(line: Line, at: int) -> float:
    """A lone point is a lost value."""
    number, words = line
    try:
        value = math.nan if words[at] == "." and _SAMPLE.match(words[0] + "\t") else float(words[at])
    except (IndexError, ValueError):
        value = math.inf
    if abs(value) > 1e15:
        raise UsageError(f"Line {number}: field {at + 1} must be a number. Fix or remove the line.")
    return value


def _annotations(lines: list[Line], first: float, step: float) -> list[Annotation]:
    found = []
    for line in lines:
        words = line[1]
        if words[0] in _EVENTS:
            length = _number(line, 4) if len(words) > 4 else _number(line, 3) - _number(line, 2) + step
            found.append(
                Annotation((_number(line, 2) - first) / 1000, length / 1000, f"{_EVENTS[words[0]]}_{words[1]}")
            )
        elif words[0] == "MSG" and _number(line, 1) >= first:
            found.append(Annotation((_number(line, 1) - first) / 1000, 0.0, " ".join(words[2:])))
    return sorted(found)
