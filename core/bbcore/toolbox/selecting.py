"""Choosing channels, times and bands, with errors that say what is there."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from bbcore.base.errors import UsageError
from bbcore.recordings.channels import resolve, site
from bbcore.recordings.stages import STAGES, stage_or_unscored
from bbcore.recordings.traces import MICROVOLTS, Array, Channel
from bbcore.toolbox.kinds import Epochs, Hypnogram, Signal

Names = list[str] | None

USUAL_BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30), "gamma": (30, 45)}
_NAMED_BANDS = {**USUAL_BANDS, "sigma": (11, 16)}
_BAND = re.compile(r"(?:([A-Za-z]\w*)\s*[:= ]\s*)?(\d*\.?\d+)\s*(?:-|–|to)\s*(\d*\.?\d+)\s*(?:Hz)?", re.IGNORECASE)


class Band(NamedTuple):
    name: str
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g} Hz"

    def holds(self, freqs: Array, include_upper: bool = False) -> np.ndarray:
        # Bin frequencies carry rounding errors, which must not move a bin across an edge.
        inside = (freqs >= self.low - 1e-9) & (freqs < self.high + (1e-9 if include_upper else -1e-9))
        if not inside.any():
            raise UsageError(f"No frequency bin lies in {self}. Widen the band, or use longer segments.")
        return inside


def parse_band(text: str, nyquist: float) -> Band:
    if match := _BAND.fullmatch(text.strip()):
        low, high = float(match[2]), float(match[3])
        band = Band(match[1] or f"hz_{low:g}_{high:g}".replace(".", "p"), low, high)
    elif (name := text.strip().lower()) in _NAMED_BANDS:
        band = Band(name, *_NAMED_BANDS[name])
    else:
        raise UsageError(
            f"Write the band {text!r} as 'alpha:8-13' or '8-13', or name one of {', '.join(_NAMED_BANDS)}."
        )
    if band.low >= band.high:
        raise UsageError(f"The band {band} must go from low to high.")
    if band.high > nyquist:
        raise UsageError(f"The band {band} is above the Nyquist frequency, {nyquist:g} Hz: the data cannot show it.")
    return band


def positions(wanted: Names, names: list[str], kinds: list[str]) -> list[int]:
    """Each of `wanted` is a name, a type such as `eog`, or `all`. By default, the EEG if there is any."""
    if not names:
        raise UsageError("This file has annotations and no signal. Use events, or load_hypnogram.")
    if not wanted:
        usable = [index for index, kind in enumerate(kinds) if kind != "marker"] or list(range(len(names)))
        return [index for index in usable if kinds[index] == "eeg"] or usable
    found: list[int] = []
    for name in wanted:
        group = [index for index, kind in enumerate(kinds) if name.lower() in (kind, "all")]
        try:
            found += group if group and name not in names else [resolve(name, names)]
        except LookupError as error:
            raise UsageError(str(error)) from None
    return list(dict.fromkeys(found))


def choose(signal: Signal, wanted: Names) -> list[Channel]:
    kinds = [channel.kind for channel in signal.channels]
    return [signal.channels[index] for index in positions(wanted, signal.names, kinds)]


def one_channel(signal: Signal, name: str | None, kind: str, argument: str = "channel") -> Channel:
    """The named channel, or else the only one of this kind."""
    typed = [channel for channel in signal.channels if channel.kind == kind]
    untyped = [channel for channel in signal.channels if channel.kind == "other" and len(signal.channels) == 1]
    found = choose(signal, [name]) if name else typed or untyped
    if len(found) != 1:
        raise UsageError(f"Give {argument}, naming one {kind} channel. The channels are: {', '.join(signal.names)}.")
    return found[0]


def whole(channel: Channel) -> Array:
    """The samples, which must have no gaps."""
    if missing := int((~np.isfinite(channel.data)).sum()):
        raise UsageError(f"{channel.name} has {missing} missing samples. Use transform with fill_gaps first.")
    return channel.data


def microvolts(channel: Channel) -> Array:
    if channel.unit != MICROVOLTS:
        raise UsageError(f"This needs a voltage, and {channel.name} is in {channel.unit!r}. Load it with its unit.")
    return whole(channel)


def common_rate(channels: Sequence[Channel]) -> float:
    if len(rates := {channel.sfreq: channel.name for channel in channels}) > 1:
        examples = ", ".join(f"{name} {rate:g} Hz" for rate, name in rates.items())
        raise UsageError(f"The channels differ in rate ({examples}). Choose channels of one rate, or resample.")
    return channels[0].sfreq


def common_unit(channels: Sequence[Channel]) -> str:
    if len(units := {channel.unit: channel.name for channel in channels}) > 1:
        examples = ", ".join(f"{name} {unit}" for unit, name in units.items())
        raise UsageError(f"The channels differ in unit ({examples}). Choose channels of one unit.")
    return channels[0].unit


def window(first: float, last: float, start: float | None, end: float | None, slack: float) -> tuple[float, float]:
    start, end = first if start is None else start, last if end is None else end
    if not first - slack <= start < end <= last + slack:
        raise UsageError(f"{start:g} to {end:g} s is no stretch of the data, which runs from {first:g} to {last:g} s.")
    return max(start, first), min(end, last)


def cropped(signal: Signal, channels: Names, start: float | None = None, end: float | None = None) -> Signal:
    """From `start` up to but not including `end`."""
    chosen = signal.with_channels(choose(signal, channels))
    if start is None and end is None:
        return chosen
    slowest = min(channel.sfreq for channel in chosen.channels)
    start, end = window(chosen.start, chosen.end, start, end, 1.001 / slowest)
    first, last = start - signal.start, end - signal.start
    if len({channel.sfreq for channel in chosen.channels}) > 1 and abs(first * slowest - round(first * slowest)) > 1e-6:
        raise UsageError(f"{start:g} s falls between samples of the {slowest:g} Hz channel. Crop one rate at a time.")
    cut = [old.with_data(old.data[round(first * old.sfreq) : round(last * old.sfreq)]) for old in chosen.channels]
    if not all(channel.size for channel in cut):
        raise UsageError(f"{start:g} to {end:g} s holds no sample. Widen it.")
    kept = [note for note in signal.annotations if note.onset < end and (note.onset >= start or sum(note[:2]) > start)]
    return Signal(cut, kept, signal.start + round(first * slowest) / slowest)


def as_epochs(
    source: Signal | Epochs, channels: Names, start: float | None = None, end: float | None = None, gaps: bool = False
) -> Epochs:
    """Either kind as one array; a signal is a single epoch. In epochs, times count from each epoch's own zero."""
    if isinstance(source, Signal):
        part = cropped(source, channels, start, end)
        sfreq, unit = common_rate(part.channels), common_unit(part.channels)
        data = np.array([channel.data if gaps else whole(channel) for channel in part.channels])[np.newaxis]
        kinds = [channel.kind for channel in part.channels]
        return Epochs(data, part.names, kinds, unit, sfreq, part.start, pd.DataFrame(index=[0]))
    picked = positions(channels or ["all"], source.names, source.kinds)
    last = source.tmin + source.data.shape[2] / source.sfreq
    start, end = window(source.tmin, last, start, end, 1.001 / source.sfreq)
    first, stop = (round((time - source.tmin) * source.sfreq) for time in (start, end))
    data = source.data[:, picked, first:stop]
    if not gaps and not np.isfinite(data).all():
        raise UsageError("The epochs have missing samples. Use transform with fill_gaps before epoch.")
    names, kinds = [source.names[index] for index in picked], [source.kinds[index] for index in picked]
    return replace(source, data=data, names=names, kinds=kinds, tmin=source.tmin + first / source.sfreq)


def stretch(epochs: Epochs) -> str:
    """The time that a measure covers, for its method."""
    each = " of each epoch" if len(epochs.trials.columns) else ""
    return f"{epochs.tmin:g} to {epochs.tmin + epochs.data.shape[2] / epochs.sfreq:g} s{each}"


def without_ends(epochs: Epochs, trim: float) -> slice:
    """The samples that are left when so many seconds are taken off each end."""
    margin = round(trim * epochs.sfreq)
    if epochs.data.shape[2] - 2 * margin < 2:
        raise UsageError(f"trim of {trim:g} s at each end leaves nothing of {stretch(epochs)}.")
    return slice(margin, epochs.data.shape[2] - margin)


def night_between(night: Hypnogram, start: float | None, end: float | None) -> Hypnogram:
    """The epochs whose middle lies in the window."""
    start, end = window(night.start, night.end, start, end, night.epoch_seconds)
    middles = night.onsets + night.epoch_seconds / 2
    inside = (middles >= start) & (middles < end)
    if not inside.any():
        raise UsageError(f"{start:g} to {end:g} s holds no epoch. Times are in seconds.")
    return Hypnogram(night.stages[inside], night.epoch_seconds, float(night.onsets[inside][0]))


def parse_stages(names: Sequence[str]) -> list[str]:
    groups = {"NREM": STAGES[1:4], "SLEEP": STAGES[1:]}
    found: list[str] = []
    for name in names:
        stage = stage_or_unscored(name)
        if not stage and name.upper() not in groups:
            raise UsageError(f"Unknown stage {name!r}. Choose from: {', '.join(STAGES)}, NREM, sleep.")
        found += [stage] if stage else groups[name.upper()]
    return found


def same_label(first: object, second: object) -> bool:
    """Whether two cells name the same thing, in any spelling of a channel."""
    return first == second or site(str(first)) == site(str(second))
