"""Whether a channel's unit can be believed, and settling it with the unit that the user gives."""

from dataclasses import replace
from functools import partial

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import (
    MICROVOLTS,
    UNKNOWN_UNIT,
    Array,
    Channel,
    Traces,
    lazy_channel,
    microvolts_per,
    stored_values,
)

VOLTAGES = ("eeg", "ecg", "eog", "emg")
# In µV. They are wide, since they are there to catch a unit that is wrong by a factor of 1,000.
_PLAUSIBLE = {"eeg": (0.2, 2000.0), "eog": (0.2, 5000.0), "emg": (0.1, 5000.0), "ecg": (1.0, 20_000.0)}
_PLAUSIBLE_OTHERWISE = (0.01, 1e6)
_ENVELOPE_BELOW_HZ = 32
_WINDOW_SECONDS, _FEWEST_IN_A_WINDOW, _MOST_WINDOWS = 2, 100, 500


def implausible_amplitude(channel: Channel, samples: Array) -> float | None:
    """Its typical SD over a few seconds, if that is implausible. Drift, offsets and rare artefacts hardly move it."""
    present = samples[np.isfinite(samples)]
    if channel.unit != MICROVOLTS or not len(present):
        return None
    length = min(len(present), max(_FEWEST_IN_A_WINDOW, round(_WINDOW_SECONDS * channel.sfreq)))
    windows = present[: len(present) // length * length].reshape(-1, length)
    windows = windows[:: 1 + len(windows) // _MOST_WINDOWS]
    if not len(windows := windows[np.ptp(windows, axis=1) > 0]):
        return None
    typical = float(np.median(windows.std(axis=1)))
    low, high = _PLAUSIBLE.get(channel.kind, _PLAUSIBLE_OTHERWISE)
    if channel.kind == "emg" and channel.sfreq < _ENVELOPE_BELOW_HZ:
        low = _PLAUSIBLE_OTHERWISE[0]
    return None if low <= typical <= high else typical


def unit_doubt(channel: Channel, samples: Array) -> str | None:
    """Why its values cannot be taken as microvolts."""
    if channel.kind in VOLTAGES and channel.unit != MICROVOLTS:
        return "no unit is stated" if channel.unit == UNKNOWN_UNIT else f"the unit {channel.unit!r} is no known voltage"
    if not channel.unit_confirmed and (typical := implausible_amplitude(channel, samples)):
        return f"an amplitude of about {float(f'{typical:.0e}'):g} µV is implausible, so the unit may be wrong"
    return None


def with_units(traces: Traces, units: list[str] | None) -> Traces:
    """One unit, or one for each channel. A unit that the file states gives way only where it is in doubt."""
    if not units:
        return traces
    if len(units) not in (1, len(traces.channels)):
        raise UsageError(f"It has {len(traces.channels)} channels. Give unit once, or once for each.")
    channels, notes = [], list(traces.notes)
    for old, unit in zip(traces.channels, units * len(traces.channels), strict=False):
        overruled = bool(unit and old.stated_unit and unit_doubt(old, old.read()))
        new = old
        if overruled and microvolts_per(unit) == microvolts_per(old.stated_unit):
            new = replace(old, unit_confirmed=True)
            notes += [f"{old.name} has an odd amplitude, and is taken as {unit} all the same."] * (
                old.unit == MICROVOLTS
            )
        elif overruled or (unit and old.unit == UNKNOWN_UNIT):
            new = with_unit(old, unit, revised=overruled)
            notes += [f"{old.name} is taken as {unit}, not as the {old.stated_unit} that the file states."] * overruled
        channels.append(new)
    if all(
        old is new and old.stated_unit
        for old, new in zip(traces.channels, channels, strict=True)
        if old.kind in VOLTAGES
    ):
        others = {old.stated_unit for old in traces.channels if old.kind in VOLTAGES}
        if {microvolts_per(unit) for unit in others} - {microvolts_per(unit) for unit in units}:
            notes.append("unit was ignored: the file states its own.")
    return replace(traces, channels=channels, notes=notes)


def with_unit(channel: Channel, unit: str, *, revised: bool) -> Channel:
    """With its stored values taken to be in `unit`."""
    new = lazy_channel(channel.name, unit, channel.sfreq, channel.size, partial(stored_values, channel), channel.kind)
    return replace(channel, unit=new.unit, read=new.read, stated_unit=unit, revised=channel.revised or revised)
