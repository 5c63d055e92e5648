"""The single waves of a filtered signal, and its phase at events."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import signal as sps

from bbcore.base.errors import UsageError
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import one_channel, whole


@tool("signal", "sleep")
def detect_waves(
    source: Signal,
    channel: str | None = None,
    min_peak_to_peak: NonNegativeFloat = 0,
    min_negative: NonNegativeFloat = 0,
    max_negative: PositiveFloat | None = None,
) -> Result:
    """Cut a band-passed channel into waves at its downward zero crossings, as for slow waves by a stated rule.

    min_negative and max_negative limit the negative half, in seconds. slope is from trough to crest.
    """
    trace = one_channel(source, channel, "eeg")
    data, sfreq, rows = whole(trace), trace.sfreq, []
    downward = np.flatnonzero((data[:-1] >= 0) & (data[1:] < 0)) + 1
    for first, wave in zip(downward[:-1], np.split(data, downward)[1:-1], strict=True):
        trough, crest, negative, size = wave.argmin(), wave.argmax(), (wave < 0).sum() / sfreq, np.ptp(wave)
        if size >= min_peak_to_peak and min_negative <= negative <= (max_negative or np.inf):
            onset, slope = source.start + first / sfreq, size * sfreq / (crest - trough)
            rows.append((onset, len(wave) / sfreq, onset + trough / sfreq, wave[trough], size, negative, slope))
    unit = trace.unit
    extras = {"trough_time": "s", "trough": unit, "peak_to_peak": unit, "negative_half": "s", "slope": f"{unit}/s"}
    method = (
        f"waves of {trace.name} between downward zero crossings, {min_peak_to_peak:g} {unit} or more, with a negative "
        f"half of {min_negative:g} to {max_negative or np.inf:g} s"
    )
    return dsp.found_events(method, rows, extras, (source.start, source.end))


@tool("signal", "sleep", "physiology")
def phase_at_events(source: Signal, events: Table, channel: str | None = None, time: str = "onset") -> Result:
    """A band-passed channel's Hilbert phase at each event, with the circular mean and the mean resultant length.

    time names the column of times, such as peak_time. 0° is the crest, ±180° the trough, and negative angles rise.
    """
    trace = one_channel(source, channel, "eeg")
    samples = np.round((events.column(time).to_numpy(dtype=float) - source.start) * trace.sfreq)
    inside = (samples >= 0) & (samples < trace.size)
    if not inside.any():
        raise UsageError(f"No event's {time} lies within the signal.")
    angles = np.angle(sps.hilbert(whole(trace))[samples[inside].astype(int)])
    resultant = np.exp(1j * angles).mean()
    values = {"count": len(angles), "mean_phase": np.angle(resultant, deg=True), "resultant_length": abs(resultant)}
    table = Table(events.frame[inside].assign(phase=np.degrees(angles)), events.units | {"phase": "°"}, events.span)
    return Result(f"angle of the analytic signal of {trace.name} at each {time}", table, values)
