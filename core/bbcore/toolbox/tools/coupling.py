"""How signals relate: connectivity, lag, and the clocks of two devices."""

from dataclasses import replace
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import signal as sps
from scipy import stats
from scipy.spatial import distance

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Annotation, Array, Channel
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Epochs, Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import (
    Band,
    Names,
    as_epochs,
    choose,
    one_channel,
    parse_band,
    positions,
    stretch,
    whole,
    without_ends,
)
from bbcore.toolbox.tools.spectra import Overlap, segment_samples

Measure = Literal[
    "correlation", "spearman", "envelope_correlation", "coherence", "imaginary_coherence", "plv", "pli", "wpli"
]
_SPECTRAL = ("coherence", "imaginary_coherence")
_BLIND_TO_ZERO_LAG = ("imaginary_coherence", "pli", "wpli")


@tool("signal", "cognition", "physiology")
def connectivity(
    source: Signal | Epochs,
    measure: Measure,
    band: str | None = None,
    seed: str | None = None,
    channels: Names = None,
    start: float | None = None,
    end: float | None = None,
    segment: PositiveFloat = 2,
    overlap: Overlap = 0.5,
    include_upper: bool = False,
    trim: NonNegativeFloat = 0,
    matrix: bool = False,
) -> Result:
    """Coupling of every pair of channels, or of seed with each of them, as a column `value`.

    coherence is magnitude-squared, by Welch with Hann segments. plv, pli and wpli use the Hilbert phase in band.
    trim leaves out so many seconds at each end, after filtering. matrix gives a square table, a column a channel.
    """
    kinds = source.kinds if isinstance(source, Epochs) else [channel.kind for channel in source.channels]
    wanted = [source.names[index] for index in positions(channels, source.names, kinds)]
    hub = [source.names[index] for index in positions([seed], source.names, kinds)] if seed else []
    part = as_epochs(source, hub + wanted, start, end)
    count = len(part.names)
    pairs = [(other, 0) for other in range(1, count)] if seed else list(combinations(range(count), 2))
    if not pairs or len(hub) > 1:
        raise UsageError("Give at least two channels, and at most one seed.")
    if matrix and (seed or len(part.data) > 1):
        raise UsageError("matrix is for every pair of channels of one signal. Give no seed, and no epochs.")
    kept = without_ends(part, trim)
    limits = parse_band(band, part.sfreq / 2) if band else None
    if limits is None and measure not in ("correlation", "spearman"):
        raise UsageError(f"{measure} needs band, as '8-13'.")
    if limits and measure in _SPECTRAL:
        trimmed = replace(part, data=part.data[..., kept])
        size = segment_samples(trimmed, segment)
        values = _coherence(trimmed, pairs, measure, limits, size, int(size * overlap), include_upper)
        how = (
            f"Welch, {segment:g} s Hann segments, {overlap:.0%} overlap, means removed; mean of the bins of {limits}, "
        )
        how += f"upper edge {'included' if include_upper else 'excluded'}"
    else:
        data = dsp.butterworth(part.data, part.sfreq, limits.low, limits.high) if limits else part.data
        values = _over_time(data, pairs, measure, kept)
        how = f"over time, after a zero-phase Butterworth of order 4 at {limits}" if limits else "over time, unfiltered"
    method = f"{measure}; {how}; {stretch(part)}" + (f", less {trim:g} s at each end" if trim else "")
    unit = "-1 to 1" if measure in ("correlation", "spearman", "envelope_correlation") else "0 to 1"
    if matrix:
        square = distance.squareform(np.ravel(values)) + np.eye(count) * (measure not in _BLIND_TO_ZERO_LAG)
        frame = part.rows()[["channel"]].join(pd.DataFrame(square, columns=part.names))
        return Result(method, Table(frame, dict.fromkeys(part.names, unit)))
    rows = replace(part, names=[part.names[one] for one, _ in pairs]).rows()
    rows["other"] = [part.names[other] for _, other in pairs] * len(part.data)
    return dsp.with_means(method, rows, {"value": (np.transpose(values), unit)})


def _coherence(
    part: Epochs, pairs: list[tuple[int, int]], measure: str, band: Band, size: int, shared: int, include_upper: bool
) -> list[Any]:
    if part.data.shape[2] < 2 * size - shared:
        raise UsageError("Coherence from a single segment is always 1. Give a shorter segment.")
    inside = band.holds(np.asarray(np.fft.rfftfreq(size, 1 / part.sfreq), np.float64), include_upper)
    spectra = [
        sps.spectrogram(channel, part.sfreq, "hann", size, shared, mode="complex")[2][:, inside]
        for channel in part.data.swapaxes(0, 1)
    ]
    power = [np.mean(np.abs(channel) ** 2, axis=2) for channel in spectra]
    values = []
    for one, other in pairs:
        coherency = np.mean(spectra[one] * spectra[other].conj(), axis=2) / np.sqrt(power[one] * power[other])
        values.append((np.abs(coherency) ** 2 if measure == "coherence" else np.abs(coherency.imag)).mean(axis=1))
    return values


def _over_time(data: Array, pairs: list[tuple[int, int]], measure: str, kept: slice) -> list[Any]:
    if measure in ("correlation", "spearman", "envelope_correlation"):
        series = (np.abs(sps.hilbert(data)) if measure == "envelope_correlation" else data)[..., kept]
        scores = stats.zscore(stats.rankdata(series, axis=2) if measure == "spearman" else series, axis=2)
        return [np.mean(scores[:, one] * scores[:, other], axis=1) for one, other in pairs]
    analytic, values = sps.hilbert(data)[..., kept], []
    for one, other in pairs:
        cross = analytic[:, one] * analytic[:, other].conj()
        # Rounding gives identical phases a tiny lag, whose sign means nothing.
        lag = np.where(np.abs(cross.imag) > 1e-9 * np.abs(cross), cross.imag, 0)
        if measure == "plv":
            values.append(np.abs(np.mean(cross / np.abs(cross), axis=1)))
        elif measure == "pli":
            values.append(np.abs(np.sign(lag).mean(axis=1)))
        else:
            values.append(np.abs(lag.mean(axis=1)) / np.maximum(np.abs(lag).mean(axis=1), np.finfo(float).tiny))
    return values


def _on_clock(signal: Signal, channel: Channel, times: Array, sfreq: float) -> Array:
    data = whole(channel)
    if channel.sfreq > 1.001 * sfreq:
        data = dsp.butterworth(data, channel.sfreq, None, 0.45 * sfreq)
    return np.asarray(np.interp(times, signal.start + np.arange(channel.size) / channel.sfreq, data))


@tool("signal", "physiology")
def cross_correlation(
    source: Signal, channel: str, other_channel: str, max_lag: PositiveFloat, other: Signal | None = None
) -> Result:
    """The lag in seconds at which two channels correlate best; positive if other_channel comes later.

    other is the signal that holds other_channel, if not source. Rates may differ.
    """
    other = other or source
    first, second = one_channel(source, channel, ""), one_channel(other, other_channel, "", "other_channel")
    sfreq = min(first.sfreq, second.sfreq)
    start, end = max(source.start, other.start), min(source.end, other.end)
    if end - start < 2 * max_lag:
        raise UsageError(f"The signals share {max(end - start, 0):g} s, and max_lag can be half of that at most.")
    times = start + np.arange(round((end - start) * sfreq)) / sfreq
    x, y = (stats.zscore(_on_clock(*side, times, sfreq)) for side in ((source, first), (other, second)))
    if not np.isfinite(x + y).all():
        raise UsageError("One of the channels is flat, so it correlates with nothing.")
    lags = sps.correlation_lags(len(y), len(x))
    near = np.abs(lags) <= max_lag * sfreq + 1e-9
    lags, products = lags[near], sps.correlate(y, x, method="fft")[near]
    r = _pearson_by_lag(x, y, lags, products)
    values = {
        "lag": lags[r.argmax()] / sfreq,
        "r": r.max(),
        "most_negative_lag": lags[r.argmin()] / sfreq,
        "most_negative_r": r.min(),
        "r_at_zero": r[lags == 0][0],
    }
    method = f"Pearson r of the overlapping samples at each lag, at {sfreq:g} Hz; positive: {second.name} is later"
    return Result(method, values=values, unit="lags in s")


def _pearson_by_lag(x: Array, y: Array, lags: Any, products: Array) -> Array:
    count = len(x) - np.abs(lags)

    def overlap_sums(series: Array, skipped: Any) -> Any:
        total = np.r_[0, np.cumsum(series)]
        return total[skipped + count] - total[skipped]

    x_sum, x_squares = (overlap_sums(series, np.maximum(-lags, 0)) for series in (x, x**2))
    y_sum, y_squares = (overlap_sums(series, np.maximum(lags, 0)) for series in (y, y**2))
    spread = np.sqrt(np.maximum((x_squares - x_sum**2 / count) * (y_squares - y_sum**2 / count), 1e-12))
    return np.asarray((products - x_sum * y_sum / count) / spread)


@tool("physiology")
def align_clocks(reference: Table, other: Table, tolerance: PositiveFloat = 0.1) -> Result:
    """Offset and drift between two devices, from the same events as each recorded them. Some may be missing."""
    ours, theirs = (np.sort(table.column("onset").to_numpy(dtype=float)) for table in (reference, other))
    if min(len(ours), len(theirs)) < 2:
        raise UsageError("Each table needs at least two events.")

    def matches(mapped: Array) -> tuple[Any, Any]:
        after = np.clip(np.searchsorted(ours, mapped), 1, len(ours) - 1)
        nearest = after - (mapped - ours[after - 1] < ours[after] - mapped)
        close = np.abs(ours[nearest] - mapped) <= tolerance
        return nearest[close], np.flatnonzero(close)

    def refined(offset: float) -> tuple[int, float, float]:
        """Drift carries far events out of reach of an offset, so each fit finds more of them for the next."""
        scale, count = 1.0, 1
        while len((found := matches(offset + scale * theirs))[0]) > count and np.ptp(theirs[found[1]]):
            count = len(found[0])
            scale, offset = np.polyfit(theirs[found[1]], ours[found[0]], 1)
        return count, offset, scale

    fits = sorted((refined(offset) for offset in np.subtract.outer(ours[:20], theirs[:20]).ravel()), reverse=True)
    count, offset, scale = fits[0]
    if count < max(2, min(len(ours), len(theirs)) / 2):
        raise UsageError(
            f"At most {count} events match within {tolerance:g} s. Select shared ones, or raise tolerance."
        )
    paired_ours, paired_theirs = matches(offset + scale * theirs)
    differences = ours[paired_ours] - theirs[paired_theirs]
    residuals = ours[paired_ours] - offset - scale * theirs[paired_theirs]
    values = {"offset": offset, "drift_ppm": (scale - 1) * 1e6, "mean_difference": differences.mean()}
    values |= {"matched": len(residuals), "residual_rms": np.sqrt(np.mean(residuals**2))}
    rival = any(found == count and abs(shift - offset) > 2 * tolerance for found, shift, _ in fits)
    notes = ["Another offset matches as many events: they are too regular to settle it."] if rival else []
    pairs = pd.DataFrame({"onset": ours[paired_ours], "other_onset": theirs[paired_theirs]})
    method = "least squares: reference time = offset + (1 + drift_ppm / 1e6) × other time"
    return Result(method, Table(pairs, dict.fromkeys(pairs, "s")), values, "s", notes)


@tool("physiology")
def merge_signals(source: Signal, other: Signal, offset: float = 0, drift_ppm: float = 0) -> Result:
    """Add another device's channels to source, where both have data. offset is added to the other's times."""
    scale = 1 + drift_ppm / 1e6
    start, end = max(source.start, offset + scale * other.start), min(source.end, offset + scale * other.end)
    if end <= start:
        raise UsageError("With this offset the two signals share no time.")
    own = choose(source, ["all"])
    # Begin on one of source's own samples, so that those are kept as they are.
    slowest = min(channel.sfreq for channel in own)
    start = source.start + np.ceil((start - source.start) * slowest - 1e-6) / slowest
    channels = [
        old.with_data(old.data[round((start - source.start) * old.sfreq) : round((end - source.start) * old.sfreq)])
        for old in own
    ]
    for old in choose(other, ["all"]):
        times = start + np.arange(round((end - start) * old.sfreq)) / old.sfreq
        places = ((times - offset) / scale - other.start) * old.sfreq
        data = np.interp(np.round(places) if old.kind == "marker" else places, np.arange(old.size), old.data)
        channels.append(old.with_data(data, name=old.name + "#2" * (old.name in source.names)))
    moved = [Annotation(offset + scale * note.onset, note.duration, note.label) for note in other.annotations]
    notes = sorted(note for note in source.annotations + moved if start <= note.onset < end)
    method = f"other time × (1 + {drift_ppm:g} ppm) + {offset:g} s; linear interpolation at each channel's own rate"
    return Result(method, Signal(channels, notes, start))
