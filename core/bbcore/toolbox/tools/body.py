"""The heart and the muscles."""

from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import interpolate, ndimage
from scipy import signal as sps

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Array
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Hypnogram, Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import one_channel, whole

_QRS_BAND = (8, 20)
_QRS_REACH_SECONDS = 0.06
_REFRACTORY_SECONDS = 0.25
_TACHOGRAM_RATE = 4
_LEAST_SPECTRAL_SECONDS = 120
_LEAST_SEGMENT_SECONDS = 25
_RR_UNITS = {"heart_rate": "bpm", "pnn50": "%"} | dict.fromkeys(("mean_rr", "sdnn", "rmssd", "range_rr"), "ms")
_LEAST_RAW_EMG_RATE = 50


@tool("physiology")
def detect_heartbeats(
    source: Signal,
    channel: str | None = None,
    margin: NonNegativeFloat = 0,
    peak: Literal["highest", "lowest"] = "highest",
) -> Result:
    """Find R peaks in an ECG as events, each the highest sample of its QRS, except within `margin` s of either end."""
    trace = one_channel(source, channel, "ecg")
    data, sfreq = dsp.filled(trace.data), trace.sfreq
    energy = dsp.moving_rms(dsp.butterworth(data, sfreq, *_QRS_BAND, order=2), sfreq, 0.1)
    # Nearly every 2 s hold a beat, so the median of their maxima is the local size of a QRS.
    step = round(sfreq)
    tallest = ndimage.maximum_filter1d(energy, 2 * step)[::step]
    usual = np.maximum(ndimage.median_filter(tallest, 11, mode="reflect"), 0.2 * np.median(tallest))
    height = 0.45 * np.repeat(usual, step)[: len(energy)]
    complexes, _ = sps.find_peaks(energy, height, distance=round(_REFRACTORY_SECONDS * sfreq))
    reach, sign = round(_QRS_REACH_SECONDS * sfreq), 1 if peak == "highest" else -1
    spans = [(max(at - reach, 0), data[max(at - reach, 0) : at + reach + 1]) for at in complexes]
    beats = np.array([first + np.argmax(sign * span) for first, span in spans], dtype=int)
    beats = beats[(beats >= margin * sfreq) & (beats < len(data) - margin * sfreq)]
    if len(beats) < 2 or not np.ptp(data):
        raise UsageError(f"Fewer than two beats were found in {trace.name}. Check the channel and margin.")
    intervals = np.diff(beats) / sfreq
    frame = pd.DataFrame({"onset": source.start + beats / sfreq, "rr": np.r_[np.nan, intervals * 1000]})
    notes = _interval_doubts(intervals)
    if np.median([sign * (span.max() + span.min() - 2 * np.median(span)) / np.ptp(span) for _, span in spans]) < -0.4:
        notes.append("The QRS points mostly the other way: a deep S wave, or an inverted lead.")
    method = (
        f"QRS energy of {trace.name} in 8-20 Hz, then the {peak} sample within 60 ms; {margin:g} s margins left out"
    )
    table = Table(frame, {"onset": "s", "rr": "ms"}, (source.start + margin, source.end - margin))
    return Result(
        method, table, {"count": len(beats), "heart_rate": 60 / intervals.mean()}, {"heart_rate": "bpm"}, notes
    )


def _interval_doubts(intervals: Array) -> list[str]:
    odd = int((np.abs(intervals / ndimage.median_filter(intervals, 11, mode="reflect") - 1) > 0.4).sum())
    return [f"{odd} intervals differ from their neighbours by over 40%: missed, extra or ectopic beats."] if odd else []


@tool("physiology")
def heart_rate_variability(
    source: Table,
    start: float | None = None,
    end: float | None = None,
    min_rr_ms: NonNegativeFloat = 0,
    max_rr_ms: PositiveFloat | None = None,
    seconds: PositiveFloat | None = None,
    between: Table | None = None,
    segment: PositiveFloat = 256,
) -> Result:
    """Heart rate, SDNN, RMSSD, pNN50 and LF/HF (Welch, segment s) from a table of beats. Only limits drop an interval.

    For a row a window, give its length in seconds, or events (such as breaths) to measure between.
    """
    beats = np.sort(source.column("onset").to_numpy(dtype=float))
    beats = beats[(beats >= (-np.inf if start is None else start)) & (beats < (np.inf if end is None else end))]
    intervals = np.diff(beats) * 1000
    kept = (intervals >= min_rr_ms) & (intervals <= (max_rr_ms or np.inf))
    if not (kept[1:] & kept[:-1]).any():
        raise UsageError(
            "At least three successive beats are needed. Check start, end and the limits, which are in ms."
        )
    series = pd.Series(np.where(kept, intervals, np.nan), beats[1:])
    method = "rate is 60 / mean RR; SDNN divides by n − 1"
    if seconds and between:
        raise UsageError("Give only one of seconds and between.")
    if seconds:
        return _by_window(series, np.arange(start or 0.0, beats[-1] + seconds + 1e-9, seconds), method)
    if between:
        return _by_window(series, np.sort(between.column("onset").to_numpy(dtype=float)), method)
    rr, times = intervals[kept], beats[1:][kept]
    values, units = _in_time(series), dict(_RR_UNITS)
    if times[-1] - times[0] >= _LEAST_SPECTRAL_SECONDS:
        if segment < _LEAST_SEGMENT_SECONDS:
            raise UsageError(f"segment must be {_LEAST_SEGMENT_SECONDS} s or more, to hold a cycle of the LF band.")
        even = interpolate.CubicSpline(times, rr)(np.arange(times[0], times[-1], 1 / _TACHOGRAM_RATE))
        size = min(len(even), round(segment * _TACHOGRAM_RATE))
        values |= _in_frequency(*sps.welch(even, _TACHOGRAM_RATE, nperseg=size))
        units |= {"lf": "ms²", "hf": "ms²"}
        method += f"; LF 0.04-0.15 and HF 0.15-0.4 Hz by Welch ({size / _TACHOGRAM_RATE:g} s) on RR splined to 4 Hz"
    return Result(method, values=values, unit=units, notes=_interval_doubts(rr))


def _in_time(rr: pd.Series) -> dict[str, float]:
    """A dropped interval is NaN."""
    steps = rr.diff().dropna()
    return {
        "heart_rate": 60_000 / rr.mean(),
        "mean_rr": rr.mean(),
        "sdnn": rr.std(),
        "rmssd": np.sqrt((steps**2).mean()),
        "pnn50": 100 * (steps.abs() > 50 + 1e-6).mean(),
        "range_rr": rr.max() - rr.min(),
        "intervals": int(rr.count()),
        "dropped": int(rr.isna().sum()),
    }


def _in_frequency(freqs: Array, power: Array) -> dict[str, float]:
    low, high = ((freqs >= a) & (freqs < b) for a, b in ((0.04, 0.15), (0.15, 0.4)))
    lf, hf = (power[band].sum() * freqs[1] for band in (low, high))
    bands = {"lf_peak_hz": low, "hf_peak_hz": high, "peak_hz": low | high}
    peaks = {name: freqs[band][power[band].argmax()] for name, band in bands.items()}
    return {"lf": lf, "hf": hf, "lf_hf": lf / hf} | peaks


def _by_window(rr: pd.Series, edges: Array, method: str) -> Result:
    if not 2 <= len(edges) <= len(rr):
        raise UsageError("There must be at least one window, and fewer windows than beats.")
    rows = [_in_time(rr.iloc[first:stop]) for first, stop in pairwise(np.searchsorted(rr.index, edges))]
    frame = pd.DataFrame({"epoch": np.arange(1, len(edges)), "onset": edges[:-1]}).join(pd.DataFrame(rows))
    return Result(f"{method}; an interval belongs to the window in which it ends", Table(frame, dict(_RR_UNITS)))


@tool("sleep", "physiology")
def muscle_tone(
    source: Signal, hypnogram: Hypnogram, channel: str | None = None, highpass: NonNegativeFloat = 10
) -> Result:
    """EMG level in each sleep stage, to judge REM atonia: the RMS of each epoch, then their median and mean."""
    trace = one_channel(source, channel, "emg")
    data, how = whole(trace), "unfiltered"
    if trace.sfreq < _LEAST_RAW_EMG_RATE:
        how = f"unfiltered, since at {trace.sfreq:g} Hz it is an envelope"
    elif highpass:
        data, how = dsp.butterworth(data, trace.sfreq, highpass, None), f"high-passed at {highpass:g} Hz"
    size = round(hypnogram.epoch_seconds * trace.sfreq)
    firsts = np.round((hypnogram.onsets - source.start) * trace.sfreq).astype(int)
    inside = (firsts >= 0) & (firsts + size <= len(data))
    if not inside.any():
        raise UsageError("No epoch of the hypnogram lies within the signal.")
    levels = pd.Series([np.sqrt(np.mean(data[first : first + size] ** 2)) for first in firsts[inside]])
    by_stage = levels.groupby(pd.Index(hypnogram.stages[inside], name="stage"), sort=False)
    frame = by_stage.agg(median_rms="median", mean_rms="mean", epochs="size").reset_index()
    return Result(
        f"RMS of {trace.name} in each epoch, {how}", Table(frame, dict.fromkeys(("median_rms", "mean_rms"), trace.unit))
    )
