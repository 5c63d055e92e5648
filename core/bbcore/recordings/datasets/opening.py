"""Opening a recording at hand as a `Source`, whether it is on disk or simulated."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.layouts import read_layout
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.recordings.datasets.surveying import MOST_MISSING
from bbcore.recordings.nights import EPOCH_SECONDS, Hypnogram, Stages, asleep, on_clock_of
from bbcore.recordings.readers.any_file import read_any
from bbcore.recordings.readers.events import all_events, read_events
from bbcore.recordings.readers.formats import format_of, read_recording
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.recordings.simulator import simulate
from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import Traces, stretches_between

_LONGEST_BRIDGED_SECONDS = 0.25


def open_source(recording: Recording) -> Source:
    if recording.path is None:
        return simulate(recording.condition, recording.seed or 0)
    if recording.layout:
        return read_layout(recording.layout, Path(recording.path), [Path(file) for file in recording.events])
    path, reading = Path(recording.path), recording.reading
    table = Path(recording.channel_table) if recording.channel_table else None
    found = Traces([], read_events(path)) if recording.kind == "events" else read_any(path, reading, table)
    nights = [
        read_stages(Path(file), reading.stage_map, column or reading.column, reading.epoch_seconds)
        for file, column in recording.scorings
    ]
    if isinstance(found, Hypnogram):
        if not asleep(found.stages).any():
            raise Unfit("it holds no sleep")
        is_plain_edf = format_of(path) == "EDF" and not found.start and not found.revised
        return Source(
            events=read_recording(path).annotations if is_plain_edf else [],
            scorings=_scorings([found, *nights], found.start, len(found.stages)),
            revised=frozenset(["scorings"] * any(night.revised for night in (found, *nights))),
        )
    events = all_events(found, map(Path, recording.events), reading.event_names or {})
    source = Source(found.channels, events.found, facts=found.facts, revised=frozenset(["events"] * events.revised))
    return _scored_stretch(source, found, nights)


def longest_stretch(traces: Traces) -> tuple[float, float]:
    """What tasks are given: no input spans lost samples, but for a few short losses, which are bridged."""
    short = [one for one in traces.breaks if 0 < one.end - one.start <= _LONGEST_BRIDGED_SECONDS]
    bridged = set(short if sum(one.end - one.start for one in short) <= MOST_MISSING * traces.duration else [])
    stretches = stretches_between([one for one in traces.breaks if one not in bridged], traces.duration)
    return max(stretches, key=lambda stretch: round(stretch[1] - stretch[0], 6), default=(0.0, 0.0))


def _scored_stretch(source: Source, traces: Traces, nights: list[Hypnogram]) -> Source:
    try:
        placed = [on_clock_of(traces, night) for night in nights]
    except UsageError:  # `data add` and `inspect` say why; the signal is still of use
        placed = []
    start, end = longest_stretch(traces)
    if placed:  # scoring may begin part of an epoch into the signal
        start = placed[0].start + math.ceil((start - placed[0].start) / EPOCH_SECONDS - 1e-9) * EPOCH_SECONDS
    if start or traces.breaks:
        source = source.between(start, end)
    moved = bool(nights) and (start != nights[0].start or (bool(start) and nights[0].revised))
    if traces.breaks or moved:
        source = replace(source, channels=[replace(channel, revised=True) for channel in source.channels])
    revised = source.revised | {"scorings"} if any(night.revised for night in placed) else source.revised
    return replace(source, scorings=_scorings(placed, start, source.seconds // EPOCH_SECONDS), revised=revised)


def _scorings(nights: list[Hypnogram], start: float, epochs: int) -> list[Stages]:
    if any(night.epoch_seconds != EPOCH_SECONDS for night in nights):
        raise Unfit(f"its epochs are not {EPOCH_SECONDS} s long")
    return [night.at(start + (np.arange(epochs) + 0.5) * EPOCH_SECONDS) for night in nights]
