"""Saying what was understood of a file, in enough detail to check it."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.folders import companions, may_hold_data, namesakes
from bbcore.recordings.datasets.opening import longest_stretch
from bbcore.recordings.datasets.surveying import why_left_out
from bbcore.recordings.nights import Hypnogram, asleep, on_clock_of
from bbcore.recordings.readers.amplitudes import VOLTAGES, unit_doubt
from bbcore.recordings.readers.any_file import looks_like_stages, naming, read_any, with_flags
from bbcore.recordings.readers.events import all_events, read_events
from bbcore.recordings.readers.formats import format_of, header_of
from bbcore.recordings.readers.hypnograms import annotated_stages
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.sidecars import sidecar
from bbcore.recordings.stages import STAGES, UNSCORED
from bbcore.recordings.traces import UNKNOWN_UNIT, Channel, Traces

_LISTED_EVENTS = 20


@dataclass(frozen=True)
class Scoring:
    """A signal's hypnogram on the signal's clock, if it has one that can be placed."""

    path: Path | None = None
    night: Hypnogram | None = None
    notes: tuple[str, ...] = ()


def inspect_file(path: Path, options: ReadingOptions) -> dict[str, Any]:
    """A signal is read with the BIDS tables that describe it, and with the hypnogram beside it."""
    path = header_of(path)
    found = read_any(path, options, sidecar(path, "channels"))
    if isinstance(found, Hypnogram):
        return describe_hypnogram(found)
    with naming(path):
        scoring = own_scoring(path, found, options) or scoring_beside(path, found, options)
        described = describe_signal(path, found, options)
    bouts = scoring.night.bouts() if scoring.night else []
    return described | {
        "hypnogram": scoring.path.name if scoring.path else None,
        "stages": [[start, min(end, found.duration), stage] for start, end, stage in bouts if start < found.duration],
        "notes": [*described["notes"], *scoring.notes],
    }


def describe_hypnogram(night: Hypnogram) -> dict[str, Any]:
    minutes = {stage: float(np.sum(night.stages == stage) * night.epoch_seconds / 60) for stage in (*STAGES, UNSCORED)}
    return {
        "kind": "hypnogram",
        "duration_s": night.end,
        "epoch_seconds": night.epoch_seconds,
        "start_time": str(night.began) if night.began else None,
        "unscored_minutes": minutes.pop(UNSCORED),
        "stage_minutes": minutes,
        "stages": [list(bout) for bout in night.bouts()],
        "notes": list(night.notes),
    }


def describe_signal(path: Path, traces: Traces, options: ReadingOptions) -> dict[str, Any]:
    """It reads every sample."""
    table, table_notes = event_table(path)
    events, onsets = all_events(traces, [table] if table else [], options.event_names or {}), defaultdict(list)
    for event in events.found:
        onsets[event.label].append(round(event.onset, 9))
    channels, channel_notes = _channels(traces)
    notes = [*traces.notes, *_gap_notes(traces), *channel_notes, *events.notes, *table_notes]
    return {
        "kind": "signal",
        "format": traces.facts["format"],
        "duration_s": traces.duration,
        "start_time": str(traces.began) if traces.began else None,
        "stretches": [list(stretch) for stretch in traces.stretches],
        "channels": channels,
        "annotations": len(traces.annotations),
        "events": dict(Counter(event.label for event in events.found).most_common(_LISTED_EVENTS)),
        "onsets": dict(onsets),
        "notes": list(map(with_flags, notes)),
    }


def event_table(path: Path) -> tuple[Path | None, list[str]]:
    """Its BIDS table of events if that lists any, or a note on why it cannot be read."""
    table = sidecar(path, "events")
    try:
        return (table if table and read_events(table) else None), []
    except UsageError as error:
        return None, [] if table and looks_like_stages(table) else [f"Its events were not read: {error}"]


def _channels(traces: Traces) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each, and a note for each thing that is wrong with some."""
    rows, faulty, (start, end) = [], defaultdict(list), longest_stretch(traces)
    for channel in traces.channels:
        samples = channel.read()
        why = why_left_out(channel, samples[round(start * channel.sfreq) : round(end * channel.sfreq)])
        if why:
            fix = ". Give unit to settle it" if "unit" in why else ""
            faulty[f"Left out of tasks: {{}} ({why}){fix}."].append(channel.name)
        elif doubt := _other_doubt(channel, samples):
            faulty[f"{{}}: {doubt}."].append(channel.name)
        present = samples[np.isfinite(samples)]
        mean, sd = (float(present.mean()), float(present.std())) if len(present) else (np.nan, np.nan)
        row = {"name": channel.name, "type": channel.kind, "unit": channel.unit, "sfreq": channel.sfreq}
        numbers = {name: value if np.isfinite(value) else None for name, value in (("mean", mean), ("sd", sd))}
        rows.append(row | numbers | {"missing_s": (len(samples) - len(present)) / channel.sfreq, "bad": bool(why)})
    return rows, [note.replace("{}", ", ".join(names), 1) for note, names in faulty.items()]


def _other_doubt(channel: Channel, samples: Any) -> str | None:
    if channel.kind in VOLTAGES:
        return None
    return (
        "no unit is stated, so the values are as stored"
        if channel.unit == UNKNOWN_UNIT
        else unit_doubt(channel, samples)
    )


def _gap_notes(traces: Traces) -> list[str]:
    if not traces.breaks:
        return []
    (start, end), lost = longest_stretch(traces), sum(one.end - one.start for one in traces.breaks)
    gaps = f"{len(traces.breaks)} gap{'s' * (len(traces.breaks) > 1)}, from {traces.breaks[0].start:g} s on"
    what = (
        f"{lost:g} s of samples are missing, in {gaps}" if lost else f"It is not continuous: it is joined across {gaps}"
    )
    whole = end - start == traces.duration
    return [
        f"{what}. "
        + ("Tasks get them bridged." if whole else f"Tasks use the longest stretch, {start:g} to {end:g} s.")
    ]


def own_scoring(path: Path, traces: Traces, options: ReadingOptions) -> Scoring | None:
    """Its annotations, if they are a hypnogram. A few markers that happen to be named S1 or R are none."""
    if format_of(path) != "CSV":
        with suppress(UsageError):
            night = annotated_stages(traces, {}, options.epoch_seconds)
            if asleep(night.stages).sum() * options.epoch_seconds > traces.duration / 10:
                return Scoring(path, night, night.notes)
    return None


def scoring_beside(path: Path, traces: Traces, options: ReadingOptions) -> Scoring:
    problems, parts = [], companions(path)
    for other in (other for other in namesakes(path) if other not in parts and may_hold_data(other)):
        try:
            if isinstance(night := read_any(other, options), Hypnogram):
                return placed_scoring(other, night, traces)
        except UsageError as error:
            if looks_like_stages(other) or other.suffix.lower() == ".xml":
                problems.append(f"The hypnogram beside it was not read: {error}")
    return Scoring(notes=tuple(problems))


def placed_scoring(path: Path, night: Hypnogram, traces: Traces) -> Scoring:
    try:
        night = on_clock_of(traces, night)
    except UsageError as error:
        return Scoring(notes=(f"{path.name} is not used as its hypnogram. {error}",))
    notes, bouts = list(night.notes), night.bouts()
    if bouts and bouts[-1][1] > traces.duration + 2 * night.epoch_seconds:
        notes.append(f"It goes on to {bouts[-1][1]:g} s, and the signal ends at {traces.duration:g} s.")
    return Scoring(path, night, tuple(f"{path.name}: {note}" for note in notes))
