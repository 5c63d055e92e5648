"""Blinks, gaze and pupil."""

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import ndimage
from scipy import signal as sps

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import MICROVOLTS, Array
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.selecting import Names, choose, common_rate, common_unit, cropped, microvolts, one_channel
from bbcore.toolbox.tools.epoching import Interval


@tool("cognition", "physiology")
def detect_blinks(source: Signal, channel: str | None = None, threshold: PositiveFloat | None = None) -> Result:
    """Detect blinks in a vertical EOG or frontal channel; onset is the peak. threshold: µV, or 5 robust SD."""
    trace = one_channel(source, channel, "eog")
    data = dsp.butterworth(microvolts(trace), trace.sfreq, 0.5, 10, order=2)
    sign = 1 if np.mean(data**3) >= 0 else -1
    # Without a floor, a quiet channel's own EEG would pass for blinks.
    level = threshold or max(5 * dsp.robust_sd(data), 40)
    peaks, _ = sps.find_peaks(sign * data, level, distance=max(1, round(0.25 * trace.sfreq)), prominence=level)
    widths = sps.peak_widths(sign * data, peaks)[0] / trace.sfreq
    rows = [(source.start + at / trace.sfreq, width, data[at]) for at, width in zip(peaks, widths, strict=True)]
    method = f"peaks of {trace.name} in 0.5-10 Hz beyond {sign * level:.4g} µV, 0.25 s apart; duration at half height"
    return dsp.found_events(method, rows, {"peak": MICROVOLTS}, (source.start, source.end))


def _gaze(source: Signal, x: str, y: str, lost: float | None = None) -> tuple[Array, float, str]:
    """Both coordinates, with NaN in both where either is missing."""
    axes = [one_channel(source, x, "gaze", "x"), one_channel(source, y, "gaze", "y")]
    sfreq, unit = common_rate(axes), common_unit(axes)
    points = np.array([axis.data for axis in axes])
    points[:, ~np.isfinite(points).all(axis=0) | (points == lost).all(axis=0)] = np.nan
    return points, sfreq, unit


@tool("physiology")
def gaze_stats(
    source: Signal,
    x: str,
    y: str,
    centre: Interval | None = None,
    radius: PositiveFloat | None = None,
    lost: float | None = None,
    start: float | None = None,
    end: float | None = None,
    seconds: PositiveFloat | None = None,
) -> Result:
    """Share of valid gaze samples, their spread, and the share within radius of centre [x, y].

    lost is the value that both channels hold when tracking fails, if not NaN. seconds gives a row a window.
    """
    if (centre is None) != (radius is None):
        raise UsageError("Give both centre and radius, or neither.")
    part = cropped(source, [x, y], start, end)
    points, sfreq, unit = _gaze(part, x, y, lost)
    zeros = lost is None and (points == 0).all(axis=0).mean() > 0.005
    notes = ["Many samples are exactly (0, 0). If that marks lost tracking, give lost=0."] if zeros else []
    method, unit = "a sample is valid if both coordinates are present", f"{unit}, or %"
    if not seconds:
        return Result(method, values=_looking(points, centre, radius), unit=unit, notes=notes)
    if not 1 <= (size := round(seconds * sfreq)) <= points.shape[1]:
        raise UsageError(f"seconds must lie between one sample and the signal's {part.duration:g} s.")
    rows = [
        {"epoch": number, "onset": part.start + first / sfreq} | _looking(points[:, first:][:, :size], centre, radius)
        for number, first in enumerate(range(0, points.shape[1] - size + 1, size), 1)
    ]
    return Result(f"{method}; whole windows of {seconds:g} s", Table(pd.DataFrame(rows)), unit=unit, notes=notes)


def _looking(points: Array, centre: Interval | None, radius: float | None) -> dict[str, float]:
    valid = points[:, np.isfinite(points[0])]
    values = {"samples": points.shape[1], "valid_percent": 100 * valid.shape[1] / points.shape[1]}
    if valid.size:
        values |= {"mean_x": valid[0].mean(), "mean_y": valid[1].mean(), "sd_x": valid[0].std(), "sd_y": valid[1].std()}
    if centre:
        inside = int((np.hypot(valid[0] - centre[0], valid[1] - centre[1]) <= radius).sum())
        values["inside_percent_of_valid"] = 100 * inside / valid.shape[1] if valid.size else np.nan
        values["inside_percent_of_all"] = 100 * inside / points.shape[1]
    return values


@tool("physiology")
def find_gaps(source: Signal, channels: Names = None) -> Result:
    """List as events the stretches in which any of these channels has no samples, as when a tracker loses the eye."""
    chosen = choose(source, channels)
    sfreq, missing = common_rate(chosen), ~np.isfinite([channel.data for channel in chosen]).all(axis=0)
    rows = [(source.start + first / sfreq, (stop - first) / sfreq) for first, stop in dsp.stretches(missing)]
    method = "runs of missing samples; a duration is their number over the rate"
    result = dsp.found_events(method, rows, {}, (source.start, source.end))
    result.values["valid_percent"] = 100 * (1 - missing.mean())
    return result


@tool("physiology")
def detect_fixations(
    source: Signal,
    x: str,
    y: str,
    max_speed: PositiveFloat,
    min_duration: NonNegativeFloat = 0.1,
    lost: float | None = None,
) -> Result:
    """Detect fixations: gaze slower than max_speed, in its own unit a second (30°/s is usual, about 1000 px/s)."""
    points, sfreq, unit = _gaze(source, x, y, lost)
    # Across 20 ms, since from one sample to the next a fast tracker shows mostly noise.
    reach = max(1, round(0.01 * sfreq))
    padded = np.pad(points, ((0, 0), (reach, reach)), mode="edge")
    speed = np.hypot(*(padded[:, 2 * reach :] - padded[:, : -2 * reach])) * sfreq / (2 * reach)
    runs = dsp.stretches((speed < max_speed) & np.isfinite(points[0]), min_duration * sfreq)
    rows = [(source.start + a / sfreq, (b - a) / sfreq, *points[:, a:b].mean(axis=1)) for a, b in runs]
    method = f"speed over {2000 * reach / sfreq:.0f} ms under {max_speed:g} {unit}/s for {min_duration:g} s or more"
    result = dsp.found_events(method, rows, {"x": unit, "y": unit}, (source.start, source.end))
    result.values["percent_of_time"] = 100 * sum(row[1] for row in rows) / source.duration
    return result


@tool("physiology")
def clean_pupil(source: Signal, channel: str | None = None, margin: NonNegativeFloat = 0.1) -> Result:
    """Bridge a pupil trace's blinks (missing or not above 0, widened by margin seconds), and give its mean size."""
    trace = one_channel(source, channel, "pupil")
    lost = ~(trace.data > 0)
    widened = ndimage.maximum_filter1d(lost, 2 * round(margin * trace.sfreq) + 1)
    data = dsp.filled(np.where(widened, np.nan, trace.data))
    values = {
        "valid_percent": 100 * (~lost).mean(),
        "gaps": len(dsp.stretches(lost)),
        "mean_of_valid": trace.data[~lost].mean(),
        "mean_after_cleaning": data.mean(),
    }
    method = f"straight lines across lost samples and {margin:g} s on each side"
    return Result(method, source.with_channels([trace.with_data(data)]), values)
