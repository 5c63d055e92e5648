"""A recording's events: its annotations, its marker channels, and files of events beside it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import time
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.userfiles import DATA_MB, read_text
from bbcore.recordings.clocks import DAY_SECONDS
from bbcore.recordings.readers.bids import read_event_table
from bbcore.recordings.readers.eyelink import read_asc
from bbcore.recordings.readers.triggers import read_triggers
from bbcore.recordings.readers.wfdb_records import read_wfdb_annotations
from bbcore.recordings.traces import Annotation, Traces

_SAME_EVENT_SECONDS = 0.01
_LISTED_EVENT = re.compile(r"^\s*(\d\d:\d\d:\d\d)\s+([A-Z][A-Z-]*)\s+(?:[A-Z]+\s+)*(\d+(?:\.\d+)?)\b", re.MULTILINE)


@dataclass(frozen=True)
class Events:
    found: list[Annotation]
    revised: bool
    notes: list[str]


def all_events(traces: Traces, files: Iterable[Path], names: Mapping[str, str]) -> Events:
    """Each event once, under the name that the user has given it."""
    triggers = [read_triggers(channel) for channel in traces.channels if channel.kind == "marker"]
    events = [*traces.annotations, *(event._replace(duration=0.0) for one in triggers for event in one.events)]
    revised = traces.events_revised or any(one.revised for one in triggers)
    for path in files:
        beside, by_value = (
            read_event_table(path, names) if path.suffix.lower() == ".tsv" else (read_events(path, traces), False)
        )
        events, revised = events + beside, revised or by_value
    # One event is often an annotation, a marker and a row of a table, each rounded in its own way.
    kept, latest = [], dict[str, float]()
    for event in sorted(event._replace(label=names.get(event.label, event.label)) for event in events):
        if event.onset - latest.get(event.label, -np.inf) > _SAME_EVENT_SECONDS:
            kept.append(event)
            latest[event.label] = event.onset
    return Events(kept, revised, [one.note for one in triggers if one.note])


def read_events(path: Path, signal: Traces | None = None) -> list[Annotation]:
    """A BIDS table, EyeLink's events, a list by the time of day, or WFDB's annotations, on the signal's clock."""
    if path.suffix.lower() == ".tsv":
        return read_event_table(path, {})[0]
    facts = signal.facts if signal else {}
    if path.suffix.lower() == ".asc":
        own, key = read_asc(path), "tracker_clock_at_start_ms"
        shift = (own.facts[key] - facts.get(key, own.facts[key])) / 1000
        return [event._replace(onset=event.onset + shift) for event in own.annotations]
    if path.suffix.lower() == ".txt":
        if "start_time" not in facts:
            raise UsageError(f"{path.name} gives times of day, and its recording does not say when it began.")
        return [
            Annotation((_seconds(clock) - _seconds(facts["start_time"])) % DAY_SECONDS, float(length), label)
            for clock, label, length in _LISTED_EVENT.findall(read_text(path, DATA_MB))
        ]
    # The same letter means a normal beat in one annotator's file and a normal minute in another's.
    return [event._replace(label=f"{path.suffix[1:]}:{event.label}") for event in read_wfdb_annotations(path)]


def _seconds(clock: str) -> float:
    moment = time.fromisoformat(clock)
    return moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
