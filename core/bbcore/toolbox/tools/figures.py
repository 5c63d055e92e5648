"""Figures, drawn without pyplot so that no display or global state is involved."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import PositiveFloat
from scipy import signal as sps

from bbcore.base.errors import UsageError
from bbcore.recordings.channels import plain_name
from bbcore.toolbox.kinds import Hypnogram, Result, Signal, Spectrum, Table
from bbcore.toolbox.paths import output_file
from bbcore.toolbox.registry import tool
from bbcore.toolbox.scalp import scalp_info
from bbcore.toolbox.selecting import Names, as_epochs, cropped, night_between, one_channel, parse_band
from bbcore.toolbox.tools.spectra import segment_samples

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PANELS = 32
_MOST_LEGEND_ENTRIES = 12
_STAGES_UPWARD = ("N3", "N2", "N1", "REM", "W")


def _figure(width: float = 10, height: float = 4.5) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=110, layout="constrained")


def _saved(figure: "Figure", path: str, title: str, method: str, unit: str) -> Result:
    file = output_file(path, (".png", ".jpg", ".jpeg", ".svg", ".pdf"))
    figure.suptitle(title, parse_math=False)
    figure.savefig(file)
    return Result(method, values={"path": str(file)}, unit=unit)


@tool()
def plot_trace(
    source: Signal,
    path: str,
    channels: Names = None,
    start: float | None = None,
    end: float | None = None,
    events: Table | None = None,
    title: str = "",
) -> Result:
    """Save a figure of channels over time, with events marked."""
    part = cropped(source, channels, start, end)
    if len(part.channels) > _MOST_PANELS:
        raise UsageError(f"{len(part.channels)} channels would be unreadable. Give at most {_MOST_PANELS} channels.")
    figure = _figure(height=2.5 + 0.7 * len(part.channels))
    panels = figure.subplots(len(part.channels), sharex=True, squeeze=False)[:, 0]
    marks = (
        zip(events.column("onset"), events.frame.get("duration", 0 * events.frame["onset"]), strict=True)
        if events
        else ()
    )
    spans = [(onset, onset + length) for onset, length in marks if part.start <= onset + length and onset < part.end]
    for axes, channel in zip(panels, part.channels, strict=True):
        axes.plot(part.start + np.arange(channel.size) / channel.sfreq, channel.data, linewidth=0.7)
        axes.set_ylabel(f"{plain_name(channel.name)}\n({channel.unit})")
        for span in spans:
            axes.axvspan(*span, color="tab:red", alpha=0.25)
    panels[-1].set(xlabel="Time (s)", xlim=(part.start, part.end))
    units = ", ".join(dict.fromkeys(channel.unit for channel in part.channels))
    return _saved(figure, path, title, f"{len(panels)} traces, {part.start:g} to {part.end:g} s", units)


@tool("signal", "sleep")
def plot_spectrum(source: Spectrum, path: str, band: str | None = None, log: bool = True, title: str = "") -> Result:
    """Save a figure of spectra, within a band such as "1-40"."""
    inside = parse_band(band, source.nyquist).holds(source.freqs, True) if band else source.freqs > 0
    figure, unit = _figure(), f"{source.unit}²/Hz"
    axes = figure.subplots()
    lines = axes.plot(source.freqs[inside], source.power[:, inside].T, linewidth=1)
    if len(lines) <= _MOST_LEGEND_ENTRIES:
        names = source.rows.filter(["epoch", "label", "channel"]).astype(str).agg(" ".join, axis=1)
        axes.legend(lines, names.tolist())
    axes.set(xlabel="Frequency (Hz)", ylabel=f"Power spectral density ({unit})", yscale="log" if log else "linear")
    return _saved(figure, path, title or "Power spectrum", source.method, unit)


@tool("signal", "sleep")
def plot_spectrogram(
    source: Signal,
    path: str,
    channel: str | None = None,
    band: str | None = None,
    segment: PositiveFloat = 2,
    title: str = "",
) -> Result:
    """Save a time-frequency figure of one channel."""
    part = as_epochs(source, [one_channel(source, channel, "eeg").name])
    size = segment_samples(part, segment)
    freqs, times, power = sps.spectrogram(part.data[0, 0], part.sfreq, "hann", size, size // 2)
    inside = parse_band(band, part.sfreq / 2).holds(freqs, True) if band else freqs > 0
    decibels, unit = 10 * np.log10(np.maximum(power[inside], 1e-30)), f"dB re 1 {part.unit}²/Hz"
    figure = _figure()
    axes = figure.subplots()
    low, high = np.percentile(decibels, [2, 99.9])
    mesh = axes.pcolormesh(part.tmin + times, freqs[inside], decibels, vmin=low, vmax=high, rasterized=True)
    axes.set(xlabel="Time (s)", ylabel="Frequency (Hz)")
    figure.colorbar(mesh, label=f"Power ({unit})")
    method = f"{segment:g} s Hann segments, 50% overlap"
    return _saved(figure, path, title or f"Spectrogram of {plain_name(part.names[0])}", method, unit)


@tool("signal", "cognition")
def plot_topography(source: Table, column: str, path: str, title: str = "") -> Result:
    """Save a scalp map of a table's column, which has one row for each channel."""
    import mne

    names, values = source.column("channel").tolist(), source.column(column).to_numpy(dtype=float)
    if len(set(names)) != len(names) or len(names) < 4 or not np.isfinite(values).all():
        raise UsageError("A map needs one value for each of four or more channels. Use aggregate by channel, or query.")
    figure, unit = _figure(6, 5), source.units.get(column, "no unit")
    one_sign = values.min() >= 0 or values.max() <= 0
    colours = {"cmap": "viridis", "vlim": (values.min(), values.max())} if one_sign else {"cmap": "RdBu_r"}
    labels = [plain_name(name) for name in names]
    image, _ = mne.viz.plot_topomap(
        values, scalp_info(names), axes=figure.subplots(), names=labels, show=False, **colours
    )
    figure.colorbar(image, label=f"{column} ({unit})")
    return _saved(figure, path, title or column, "interpolated between standard 10-05 positions, nose up", unit)


@tool("sleep")
def plot_hypnogram(
    source: Hypnogram, path: str, start: float | None = None, end: float | None = None, title: str = "Hypnogram"
) -> Result:
    """Save a hypnogram over hours, with wake at the top and N3 at the bottom."""
    night = night_between(source, start, end)
    levels = np.array([_STAGES_UPWARD.index(stage) if stage in _STAGES_UPWARD else np.nan for stage in night.stages])
    hours = np.arange(len(levels) + 1) * night.epoch_seconds / 3600
    figure = _figure(height=4)
    axes = figure.subplots()
    axes.stairs(levels, hours, baseline=None, color="black")
    rem = night.stages == "REM"
    axes.hlines(levels[rem], hours[:-1][rem], hours[1:][rem], color="tab:red", linewidth=5)
    axes.set_yticks(range(len(_STAGES_UPWARD)), _STAGES_UPWARD)
    since = f" from {night.start:g} s" if night.start else ""
    axes.set(xlabel=f"Time (hours{since})", ylabel="Sleep stage", xlim=(0, hours[-1]), ylim=(-0.5, 4.5))
    return _saved(figure, path, title, f"{night.start:g} to {night.end:g} s; unscored epochs are gaps", "hours")


@tool("signal", "cognition", "physiology")
def plot_table(
    source: Table,
    x: str,
    y: list[str],
    path: str,
    kind: Literal["line", "bar", "scatter", "heatmap"] = "line",
    title: str = "",
) -> Result:
    """Save a chart of columns y against x. For a heatmap, y is [the column for rows, the column of values]."""
    labels = {name: f"{name} ({source.units[name]})" if name in source.units else name for name in source.frame}
    across, heights = source.column(x), [source.column(name) for name in y]
    figure = _figure(8, 5)
    axes: Any = figure.subplots()
    if kind == "heatmap":
        if len(y) != 2 or source.frame.duplicated([x, y[0]]).any():
            raise UsageError("A heatmap needs y = [row column, value column], and one value for each cell.")
        grid = source.frame.pivot(index=y[0], columns=x, values=y[1]).loc[heights[0].unique(), across.unique()]
        figure.colorbar(axes.imshow(grid, aspect="auto"), label=labels[y[1]])
        axes.set_xticks(range(grid.shape[1]), grid.columns, rotation=90)
        axes.set_yticks(range(grid.shape[0]), grid.index)
    else:
        if kind != "scatter" and across.duplicated().any():
            raise UsageError(f"{x} has repeated values. Use aggregate by {x}, or query, first.")
        for number, column in enumerate(heights):
            if kind == "bar":
                places = np.arange(len(across))
                axes.bar(places + (number - (len(y) - 1) / 2) * 0.8 / len(y), column, 0.8 / len(y), label=column.name)
                axes.set_xticks(places, across, rotation=90 if len(across) > 12 else 0)
            else:
                axes.plot(across, column, "o" if kind == "scatter" else ".-", label=column.name)
        axes.legend()
    axes.set(xlabel=labels[x], ylabel=labels[y[0]] if kind == "heatmap" else ", ".join(labels[name] for name in y))
    return _saved(figure, path, title, f"{kind} chart of {', '.join(y)} against {x}", labels[y[-1]])
