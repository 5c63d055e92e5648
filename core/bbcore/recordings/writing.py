"""Writing a `Source` as EDF, with nothing in the header that tells who was recorded, or when."""

import itertools
from collections.abc import Iterable
from pathlib import Path

import edfio
import numpy as np
from scipy.interpolate import CubicSpline

from bbcore.recordings.nights import EPOCH_SECONDS, Stages
from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import MICROVOLTS, UNKNOWN_UNIT, Annotation, Array, Channel, kind_of

STAGE_NOTES = ("Sleep stage ", "Movement time")
_SCORED_AS = {"N1": "1", "N2": "2", "N3": "3", "REM": "R"}
_LABEL_LENGTH, _UNIT_LENGTH = 16, 8


def write_signals(source: Source, path: str | Path, events: Iterable[Annotation] = ()) -> None:
    """Whole seconds only. Gaps are bridged, and a rate that is no whole number becomes the nearest one."""
    if not source.channels or not source.seconds:
        raise Unfit("it has no channel of the type that the task takes")
    signals = [_signal(channel, source.seconds) for channel in source.channels]
    edfio.Edf(signals, annotations=_annotations(events) or None).write(path)


def write_annotations(events: Iterable[Annotation], path: str | Path) -> None:
    edfio.Edf([], annotations=_annotations(events)).write(path)


def stage_notes(stages: Stages) -> list[Annotation]:
    """One annotation for each bout, worded as in Sleep-EDF."""
    notes, onset = [], 0
    for stage, epochs in itertools.groupby(stages):
        seconds = len(list(epochs)) * EPOCH_SECONDS
        notes.append(Annotation(onset, seconds, f"Sleep stage {_SCORED_AS.get(stage, stage)}"))
        onset += seconds
    return notes


def _annotations(events: Iterable[Annotation]) -> list[edfio.EdfAnnotation]:
    return [edfio.EdfAnnotation(round(float(at), 4), round(float(span), 4) or None, text) for at, span, text in events]


def label_for(channel: Channel) -> str:
    """Tasks, and models, tell a channel's type from its label."""
    name = _ascii(channel.name)
    return name if kind_of(name) == channel.kind else f"{channel.kind.upper()} {name}"


def _signal(channel: Channel, seconds: int) -> edfio.EdfSignal:
    label = label_for(channel)
    rate = max(1, round(channel.sfreq))
    samples, unit = _bridged(channel.read()), channel.unit
    if abs(channel.sfreq - rate) > 1e-6:
        samples = CubicSpline(np.arange(len(samples)) / channel.sfreq, samples)(np.arange(seconds * rate) / rate)
    if channel.kind == "ecg" and unit == MICROVOLTS:
        samples, unit = samples / 1000, "mV"
    dimension = _ascii({UNKNOWN_UNIT: "a.u."}.get(unit, unit).replace("µ", "u"))[:_UNIT_LENGTH]
    # Oximeters give whole percentages, which must stay whole for a rule such as "below 90".
    ranges = {"physical_range": (0, 300), "digital_range": (0, 30000)} if channel.kind == "spo2" else {}
    kept = samples[: seconds * rate].clip(0, 300) if ranges else samples[: seconds * rate]
    return edfio.EdfSignal(kept, rate, label=label[:_LABEL_LENGTH], physical_dimension=dimension, **ranges)  # type: ignore[arg-type]


def _bridged(samples: Array) -> Array:
    present = np.isfinite(samples)
    if present.all():
        return samples
    if not present.any():
        raise Unfit("a channel has no samples there")
    bridged: Array = np.interp(np.arange(len(samples)), np.flatnonzero(present), samples[present])
    return bridged


def _ascii(text: str) -> str:
    return "".join(letter if " " <= letter <= "~" else "_" for letter in text)
