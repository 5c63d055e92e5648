"""Choosing the part of a night that a sleep task gives, and reading it back."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bbcore.recordings.nights import EPOCH_SECONDS, Stages, asleep
from bbcore.recordings.simulator.night_course import BREATHING_EVENTS
from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import Array, Channel
from bbcore.suite.kit import runs
from bbcore.suite.kit.answers import Parameters
from bbcore.suite.kit.draft import RECORDING, Draft
from bbcore.suite.kit.nights import HYPNOGRAM, main_sleep, read_hypnogram

STAGES_TABLE, EVENTS_TABLE = "input/hypnogram.csv", "input/events.csv"


def give_time_in_bed(draft: Draft) -> None:
    """Give the whole hypnogram, and draw `lights_off` and `lights_on` around its main sleep."""
    draft.give_whole()
    stages = read_hypnogram(HYPNOGRAM)
    first, end = main_sleep(stages)
    draft.p["lights_off"] = max(0, first - draft.rng.randint(8, 80)) * EPOCH_SECONDS
    draft.p["lights_on"] = min(len(stages), end + draft.rng.randint(6, 50)) * EPOCH_SECONDS


def in_bed(p: Parameters) -> Stages:
    return read_hypnogram(HYPNOGRAM)[p["lights_off"] // EPOCH_SECONDS : p["lights_on"] // EPOCH_SECONDS]


def bedtime(draft: Draft) -> Source:
    """A scored recording's main sleep with a drawn margin, and so without the day around it."""
    stages = draft.source.scorings[0]
    if not asleep(stages).any():
        raise Unfit("it holds no sleep")
    first, end = main_sleep(stages)
    first, end = max(0, first - draft.rng.randint(10, 70)), min(len(stages), end + draft.rng.randint(6, 40))
    return draft.source.between(first * EPOCH_SECONDS, end * EPOCH_SECONDS)


def stretch_in(draft: Draft, stages: Sequence[str], seconds: int) -> Source:
    """So many seconds within these stages. A recording with no scoring is trusted to be in them, and may be shorter."""
    source = draft.source
    if not source.scorings:
        start = draft.rng.randint(0, max(0, source.seconds - seconds))
        return source.between(start, min(start + seconds, source.seconds))
    epochs = -(-seconds // EPOCH_SECONDS)
    stretches = runs.of(np.isin(source.scorings[0], stages))
    firsts = [at for first, end in stretches for at in range(first, end - epochs + 1)]
    if not firsts:
        raise Unfit(f"no {seconds} s of unbroken {' or '.join(stages)}")
    start = draft.rng.choice(firsts) * EPOCH_SECONDS
    return source.between(start, start + seconds)


def _named(source: Source, kind: str, pattern: str) -> Channel | None:
    return next((one for one in source.channels if one.kind == kind and re.search(pattern, one.name.upper())), None)


def first_of(source: Source, kind: str) -> Channel:
    return source.of_types([kind]).channels[0]


def central_eeg(source: Source) -> Channel:
    """Where spindles and slow waves are scored: central, or else frontal, or else whatever there is."""
    return _named(source, "eeg", r"\bC[34Z]") or _named(source, "eeg", r"\bFP?[1-4Z]") or first_of(source, "eeg")


def chin(source: Source) -> Channel:
    return _named(source, "emg", "CHIN|MENT") or first_of(source, "emg")


def airflow(source: Source) -> Channel:
    if found := _named(source, "resp", "FLOW|NASAL"):
        return replace(found, name="Airflow")
    raise Unfit("no airflow channel")


def effort(source: Source) -> Channel:
    if found := _named(source, "resp", "THOR|CHEST|RIB") or _named(source, "resp", "ABD"):
        return replace(found, name="Resp effort")
    raise Unfit("no channel of breathing effort")


def oximeter(source: Source) -> Channel:
    """In whole percentages, so that a rule such as "3 points or more" has no near ties."""
    found = first_of(source, "spo2")
    return found.with_data(np.nan_to_num(found.read()).round(), name="SpO2")


def give_channels(draft: Draft, source: Source, *channels: Channel) -> None:
    draft.give(RECORDING, source=replace(source, channels=list(channels)), types=[one.kind for one in channels])


def give_scored(draft: Draft, source: Source, *channels: Channel) -> None:
    """These channels of the source, and its hypnogram as a table."""
    give_channels(draft, source, *channels)
    draft.give_hypnogram(STAGES_TABLE, source.scorings[0])


def give_breathing_events(draft: Draft, source: Source) -> None:
    if not (events := [event for event in source.events if event.label in BREATHING_EVENTS]):
        raise Unfit("no breathing event lies in the night")
    onsets, durations, labels = zip(*events, strict=True)
    draft.give_table(EVENTS_TABLE, {"onset": onsets, "duration": durations, "type": labels}, decimals=1)


def read_column(name: str) -> Array:
    """From the table of events."""
    column: Array = pd.read_csv(EVENTS_TABLE)[name].to_numpy(dtype=float)
    return column


def read_stages() -> Stages:
    return read_hypnogram(STAGES_TABLE)
