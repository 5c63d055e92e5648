"""Opening a recording at hand as a `Source`, whether it is on disk or simulated."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bbcore.recordings.events import marker_events, read_events
from bbcore.recordings.formats import format_of, read_recording
from bbcore.recordings.holdings import Recording
from bbcore.recordings.hypnograms import EPOCH_SECONDS, Hypnogram, Stages, asleep, read_stages
from bbcore.recordings.inspection import read_any
from bbcore.recordings.simulator import simulate
from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.stages import UNSCORED
from bbcore.recordings.traces import Annotation, Traces

_SAME_EVENT_SECONDS = 0.01


def open_source(recording: Recording) -> Source:
    if recording.path is None:
        return simulate(recording.condition, recording.seed or 0)
    path, reading = Path(recording.path), recording.reading
    found = Traces([], read_events(path)) if recording.kind == "events" else read_any(path, reading, doubts=False)
    nights = [
        read_stages(Path(file), reading.stage_map, column or reading.column, reading.epoch_seconds)
        for file, column in recording.scorings
    ]
    if isinstance(found, Hypnogram):
        if not asleep(found.stages).any():
            raise Unfit("it holds no sleep")
        notes = read_recording(path).annotations if format_of(path) == "EDF" and not found.start else []
        return Source(events=notes, scorings=_equally_long([found, *nights], len(found.stages)))
    source = Source(found.channels, _events(found, recording), facts=found.facts)
    if not nights:
        return source
    # Scoring may begin part of an epoch into the signal.
    source = source.between(nights[0].start, found.duration) if nights[0].start else source
    return replace(source, scorings=_equally_long(nights, source.seconds // EPOCH_SECONDS))


def _events(traces: Traces, recording: Recording) -> list[Annotation]:
    beside = [event for file in recording.events for event in read_events(Path(file), traces)]
    names = recording.reading.event_names or {}
    events = [
        event._replace(label=names.get(event.label, event.label))
        for event in (*traces.annotations, *marker_events(traces), *beside)
    ]
    # One event is often an annotation, a marker and a row of a table, each rounded in its own way.
    kept, latest = [], dict[str, float]()
    for event in sorted(events):
        if event.onset - latest.get(event.label, -np.inf) > _SAME_EVENT_SECONDS:
            kept.append(event)
            latest[event.label] = event.onset
    return kept


def _equally_long(nights: list[Hypnogram], epochs: int) -> list[Stages]:
    if any(night.epoch_seconds != EPOCH_SECONDS for night in nights):
        raise Unfit(f"its epochs are not {EPOCH_SECONDS} s long")
    return [np.concatenate([night.stages, np.full(epochs, UNSCORED)])[:epochs] for night in nights]
