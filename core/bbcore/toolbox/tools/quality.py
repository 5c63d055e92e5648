"""Bad channels and artefacts."""

from typing import Any

import numpy as np
from pydantic import PositiveFloat

from bbcore.base.errors import UsageError
from bbcore.toolbox import dsp
from bbcore.toolbox.kinds import Result, Signal, Table
from bbcore.toolbox.registry import tool
from bbcore.toolbox.scalp import scalp_info
from bbcore.toolbox.selecting import Names, as_epochs, choose, common_rate, whole


@tool("signal")
def find_bad_channels(
    source: Signal,
    channels: Names = None,
    flat: PositiveFloat = 0.5,
    noisy: PositiveFloat = 4,
    min_correlation: float = 0.4,
) -> Result:
    """Find flat (SD under `flat`), noisy (SD over `noisy` times the median channel's) and uncorrelated channels."""
    part = as_epochs(source, channels)
    data = dsp.butterworth(part.data[0], part.sfreq, 1, None)
    spread = data.std(axis=1)
    alive = spread >= flat
    ratio = spread / np.median(spread[alive]) if alive.any() else np.zeros(len(data))
    best = np.full(len(data), np.nan)
    if alive.sum() > 2:
        best[alive] = np.abs(np.corrcoef(data[alive]) - np.eye(alive.sum())).max(axis=1)
    faults = np.select([~alive, ratio > noisy, best < min_correlation], ["flat", "noisy", "uncorrelated"], "")
    frame = part.rows().assign(fault=faults, std=spread, times_median=ratio, best_correlation=best)
    frame = frame.sort_values("fault", ascending=False, kind="stable", ignore_index=True)
    method = f"above 1 Hz: flat if SD < {flat:g}, noisy if SD > {noisy:g} × the median, "
    method += f"uncorrelated if no |r| with another channel reaches {min_correlation:g}"
    bad = [name for name, fault in zip(part.names, faults, strict=True) if fault]
    return Result(method, Table(frame, {"std": part.unit}), {"bad": bad})


@tool("signal")
def interpolate_channels(source: Signal, bad: list[str]) -> Result:
    """Rebuild bad EEG channels from the others, by spherical splines at standard positions."""
    import mne

    broken = choose(source, bad)
    good = [channel for channel in choose(source, ["eeg"]) if channel not in broken]
    if len(good) < 3:
        raise UsageError("Interpolation needs at least three good EEG channels.")
    info = scalp_info([channel.name for channel in broken + good], common_rate(broken + good))
    info["bads"] = info.ch_names[: len(broken)]
    data = [np.zeros(channel.size) for channel in broken] + [whole(channel) for channel in good]
    rebuilt = mne.io.RawArray(data, info, verbose="error").interpolate_bads(verbose="error").get_data()
    fixed = {channel: channel.with_data(row) for channel, row in zip(broken, rebuilt, strict=False)}
    signal = source.with_channels([fixed.get(channel, channel) for channel in source.channels])
    return Result(f"MNE's spherical splines from {len(good)} channels at 10-05 positions", signal)


@tool("signal")
def detect_artifacts(
    source: Signal,
    channels: Names = None,
    length: PositiveFloat = 1,
    peak_to_peak: PositiveFloat = 200,
    flat: float = 0.5,
) -> Result:
    """Find windows of `length` seconds in which any channel swings more than peak_to_peak, or less than flat."""
    part = as_epochs(source, channels, gaps=True)
    size = round(length * part.sfreq)
    if not 2 <= size <= part.data.shape[2]:
        raise UsageError(f"length must lie between two samples and the signal's {source.duration:g} s.")
    count, seconds = part.data.shape[2] // size, size / part.sfreq
    swings = np.ptp(part.data[0, :, : count * size].reshape(-1, count, size), axis=2)
    flags = {"high": swings > peak_to_peak, "flat": swings < flat, "missing": np.isnan(swings)}
    rows: list[tuple[Any, ...]] = []
    for label, flagged in flags.items():
        for first, stop in dsp.stretches(flagged.any(axis=0)):
            worst = part.names[flagged[:, first:stop].sum(axis=1).argmax()]
            rows.append((part.tmin + first * seconds, (stop - first) * seconds, label, worst))
    method = f"{seconds:g} s windows with peak-to-peak > {peak_to_peak:g} or < {flat:g} {part.unit}; neighbours joined"
    result = dsp.found_events(method, rows, {"label": "", "channel": ""}, (source.start, source.end))
    bad = np.any(list(flags.values()), axis=(0, 1))
    result.values.update(windows=count, bad_windows=int(bad.sum()), bad_percent=100 * bad.mean())
    return result
