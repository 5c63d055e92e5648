"""Measures of a signal's amplitude and complexity."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy import signal, stats

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Array
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Epochs, Result, Signal
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import Names, as_epochs, parse_band, stretch, without_ends

Statistic = Literal[
    "mean",
    "median",
    "std",
    "variance",
    "rms",
    "mean_abs",
    "min",
    "max",
    "peak_to_peak",
    "time_of_min",
    "time_of_max",
    "area",
    "skewness",
    "kurtosis",
    "line_length",
    "zero_crossings",
    "missing_percent",
]
Complexity = Literal[
    "sample_entropy",
    "approximate_entropy",
    "permutation_entropy",
    "svd_entropy",
    "lempel_ziv",
    "higuchi",
    "katz",
    "petrosian",
    "dfa",
]
_USUAL: list[Statistic] = ["mean", "std", "rms", "peak_to_peak"]
_MOST_SAMPLES_FOR_PAIRWISE = 100_000


@tool()
def signal_stats(
    source: Signal | Epochs,
    measures: list[Statistic] | None = None,
    channels: Names = None,
    start: float | None = None,
    end: float | None = None,
) -> Result:
    """Amplitude statistics of each channel (and epoch), and the RMS over all of them."""
    part = as_epochs(source, channels, start, end, gaps=True)
    data, unit = part.data, part.unit
    missing = np.isnan(data)

    def time_of_highest(values: Array) -> Any:
        found = part.tmin + np.where(missing, -np.inf, values).argmax(axis=2) / part.sfreq
        return np.where(missing.all(axis=2), np.nan, found)

    def along_time(function: Callable[..., Any], values: Any = data, **options: Any) -> Callable[[], Any]:
        return lambda: function(values, axis=2, **options)

    known: dict[Statistic, tuple[Callable[[], Any], str]] = {
        "mean": (along_time(np.nanmean), unit),
        "median": (along_time(np.nanmedian), unit),
        "std": (along_time(np.nanstd), unit),
        "variance": (along_time(np.nanvar), f"{unit}²"),
        "rms": (lambda: np.sqrt(np.nanmean(data**2, axis=2)), unit),
        "mean_abs": (lambda: np.nanmean(np.abs(data), axis=2), unit),
        "min": (along_time(np.nanmin), unit),
        "max": (along_time(np.nanmax), unit),
        "peak_to_peak": (lambda: np.nanmax(data, axis=2) - np.nanmin(data, axis=2), unit),
        "time_of_min": (lambda: time_of_highest(-data), "s"),
        "time_of_max": (lambda: time_of_highest(data), "s"),
        "area": (along_time(np.trapezoid, dx=1 / part.sfreq), f"{unit}·s"),
        "skewness": (along_time(stats.skew, nan_policy="omit"), "none"),
        "kurtosis": (along_time(stats.kurtosis, nan_policy="omit"), "excess"),
        "line_length": (lambda: np.abs(np.diff(data)).sum(axis=2), unit),
        "zero_crossings": (lambda: np.where(missing.any(axis=2), np.nan, np.diff(data < 0).sum(axis=2)), "count"),
        "missing_percent": (lambda: 100 * missing.mean(axis=2), "%"),
    }
    columns: dict[str, tuple[Any, str]] = {name: (known[name][0](), known[name][1]) for name in measures or _USUAL}
    result = dsp.measures(f"samples of {stretch(part)}; std and variance divide by n", part, columns)
    if "rms" in columns:
        result.values["overall_rms"] = np.sqrt(np.nanmean(data**2))
    if missing.any():
        result.notes.append(f"{missing.mean():.2%} of the samples are missing and were left out.")
    return result


@tool("signal")
def hjorth(
    source: Signal | Epochs, channels: Names = None, start: float | None = None, end: float | None = None
) -> Result:
    """Hjorth activity, mobility and complexity."""
    part = as_epochs(source, channels, start, end)
    activity, slope, bend = (np.diff(part.data, order).var(axis=2) for order in range(3))
    mobility = np.sqrt(slope / activity)
    columns = {
        "activity": (activity, f"{part.unit}²"),
        "mobility": (mobility, "per sample"),
        "mobility_per_s": (mobility * part.sfreq, "1/s"),
        "complexity": (np.sqrt(bend / slope) / mobility, "none"),
    }
    return dsp.measures(f"variances of the signal and its differences, {stretch(part)}", part, columns)


@tool("signal", "cognition", preload=["antropy"])
def complexity(
    source: Signal | Epochs,
    measures: list[Complexity],
    channels: Names = None,
    start: float | None = None,
    end: float | None = None,
    order: PositiveInt | None = None,
    delay: PositiveInt = 1,
    tolerance: PositiveFloat = 0.2,
    kmax: PositiveInt = 10,
    normalise: bool = True,
    boxes: list[PositiveFloat] | None = None,
) -> Result:
    """Entropies, fractal dimensions and the DFA exponent.

    order is the embedding (2 for sample and approximate entropy, else 3); tolerance is in standard deviations.
    boxes are DFA's window lengths in seconds.
    """
    part = as_epochs(source, channels, start, end)
    pairwise = {"sample_entropy", "approximate_entropy"} & set(measures)
    if pairwise and part.data.shape[2] > _MOST_SAMPLES_FOR_PAIRWISE:
        raise UsageError(f"{pairwise.pop()} is too slow on {part.data.shape[2]} samples. Give start and end, or epoch.")
    if part.data.shape[2] < max(50, 2 * kmax):
        raise UsageError(f"{part.data.shape[2]} samples are too few for these measures. Use a longer stretch.")
    sizes = sorted({round(seconds * part.sfreq) for seconds in boxes or ()})
    if boxes and (len(sizes) < 2 or sizes[0] < 4 or sizes[-1] > part.data.shape[2]):
        raise UsageError("boxes needs two or more lengths in seconds, from four samples to the length of the data.")
    import antropy

    short, long = order or 2, order or 3
    matching, bits = f"m={short}, r={tolerance:g} SD", "0 to 1" if normalise else "bits"
    embedding = f"order {long}, delay {delay}"
    known: dict[Complexity, tuple[Callable[[Array], float], str, str]] = {
        "sample_entropy": (lambda x: antropy.sample_entropy(x, short, float(tolerance * x.std())), "nats", matching),
        "approximate_entropy": (lambda x: antropy.app_entropy(x, short, float(tolerance * x.std())), "nats", matching),
        "permutation_entropy": (lambda x: antropy.perm_entropy(x, long, delay, normalise), bits, embedding),
        "svd_entropy": (lambda x: antropy.svd_entropy(x, long, delay, normalise), bits, embedding),
        "lempel_ziv": (
            lambda x: antropy.lziv_complexity((x > np.median(x)).astype(int), normalise),
            "normalised" if normalise else "count",
            "split at the median",
        ),
        "higuchi": (lambda x: antropy.higuchi_fd(x, kmax), "dimension", f"kmax {kmax}"),
        "katz": (antropy.katz_fd, "dimension", "amplitude distances"),
        "petrosian": (antropy.petrosian_fd, "dimension", "sign changes of the slope"),
        "dfa": (antropy.detrended_fluctuation, "exponent", "boxes of 4 samples to a tenth of the data"),
    }
    if boxes:
        known["dfa"] = (lambda x: _dfa(x, sizes), "exponent", f"boxes of {', '.join(map(str, sizes))} samples")
    rows = [np.array(row) for row in part.data.reshape(-1, part.data.shape[2])]
    columns: dict[str, tuple[Any, str]] = {
        name: ([known[name][0](row) if np.ptp(row) else np.nan for row in rows], known[name][1]) for name in measures
    }
    settings = "; ".join(f"{name}: {known[name][2]}" for name in measures)
    return dsp.measures(f"antropy, {stretch(part)}; {settings}", part, columns)


def _dfa(samples: Array, sizes: list[int]) -> float:
    """As antropy's, which takes no sizes: linear trends, no overlap, and the RMS over all boxes of a size."""
    profile = np.cumsum(samples - samples.mean())
    residuals = [signal.detrend(profile[: len(profile) - len(profile) % size].reshape(-1, size)) for size in sizes]
    return float(stats.linregress(np.log(sizes), np.log([boxed.std() for boxed in residuals])).slope)


@tool("cognition")
def differential_entropy(
    source: Signal | Epochs,
    bands: list[str],
    channels: Names = None,
    start: float | None = None,
    end: float | None = None,
    trim: NonNegativeFloat = 0,
) -> Result:
    """Differential entropy, ½ ln(2πe × variance), after band-passing to each band such as "alpha:8-13".

    trim leaves out so many seconds at each end, after filtering.
    """
    part, columns = as_epochs(source, channels, start, end), {}
    chosen = [parse_band(text, part.sfreq / 2) for text in bands]
    for band in chosen:
        variance = dsp.butterworth(part.data, part.sfreq, band.low, band.high)[..., without_ends(part, trim)].var(
            axis=2
        )
        columns[band.name] = (np.log(2 * np.pi * np.e * variance) / 2, f"nats, of {part.unit}")
    method = f"{', '.join(map(str, chosen))}; Butterworth of order 4, forward and backward, on {stretch(part)}"
    return dsp.measures(method + (f", less {trim:g} s at each end" if trim else ""), part, columns)
