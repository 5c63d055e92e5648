"""A stretch of a recording and a band of its spectrum, thinned for a terminal. This runs in a trusted sandbox only."""

from typing import Any, NamedTuple

import numpy as np
from scipy.signal import welch

from bbcore.base.wording import count
from bbcore.recordings.traces import Channel, Traces

_POINTS = 800
_SPECTRUM_SECONDS = 4
_BINS_IN_A_BAND = 64


class View(NamedTuple):
    channel: int
    start: float
    seconds: float
    stacked: int
    """So many channels make a page."""
    band: tuple[float, float]
    """As shares of the channel's highest frequency."""


def signal_preview(traces: Traces, view: View, clock: str) -> dict[str, Any]:
    channel = traces.channels[number := view.channel % len(traces.channels)]
    rate, data = channel.sfreq, np.nan_to_num(channel.data, posinf=0, neginf=0)
    length = max(2, round(view.seconds * rate))
    first = max(0, min(round(view.start * rate), channel.size - length))
    window = data[first : first + length]
    places = _extremes(window)
    span, top = min(length / rate, traces.duration), number - number % view.stacked
    page = range(len(traces.channels))[top : top + view.stacked]
    speed = f" at {rate:g} Hz" if clock == "s" else ""
    return {
        "kind": "signal",
        "summary": f"{count(len(traces.channels), 'channel')}, {traces.duration:,.6g} {clock}{speed}",
        "channels": traces.names,
        "channel": number,
        "unit": channel.unit,
        "clock": clock,
        "start": first / rate,
        "span": span,
        "duration": traces.duration,
        "times": ((first + places) / rate).tolist(),
        "values": window[places].tolist(),
        "stacked": view.stacked,
        "stack": [{"channel": n, **_envelope(traces.channels[n], first / rate, span)} for n in page],
        **_spectrum(channel, view.band),
    }


def _extremes(window: Any) -> Any:
    """The places of each stretch's lowest and highest sample, so that thinning loses no spike."""
    if len(window) <= _POINTS:
        return np.arange(len(window))
    edges = np.linspace(0, len(window), _POINTS // 2 + 1).astype(int)
    stretches = zip(edges, np.split(window, edges[1:-1]), strict=False)
    return np.array([edge + place for edge, part in stretches for place in sorted((part.argmin(), part.argmax()))])


def _envelope(channel: Channel, start: float, span: float) -> dict[str, Any]:
    """The lowest and the highest value in each of equal stretches of time, whatever the rate. NaN is no data."""
    edges = (start + np.linspace(0, span, _POINTS + 1)) * channel.sfreq
    first = min(int(edges[0]), channel.size)
    window = np.append(channel.data[first : int(edges[-1]) + 2].astype(float), np.nan)
    window[np.isinf(window)] = np.nan
    if span * channel.sfreq < _POINTS:
        low = high = np.interp(edges[:-1] - first, np.arange(len(window)), window)
    else:
        starts = np.minimum(edges.astype(int) - first, len(window) - 1)
        low, high = (extreme.reduceat(window, starts)[:-1] for extreme in (np.fmin, np.fmax))
    return {"unit": channel.unit, "low": low.tolist(), "high": high.tolist()}


def _spectrum(channel: Channel, band: tuple[float, float]) -> dict[str, Any]:
    """Of the whole channel. A narrow band gets longer segments, and so finer frequencies."""
    is_known = np.isfinite(channel.data)
    data = np.where(is_known, channel.data, channel.data[is_known].mean() if is_known.any() else 0)
    wanted = max(256, _SPECTRUM_SECONDS * channel.sfreq, 2 * _BINS_IN_A_BAND / (band[1] - band[0]))
    frequencies, power = welch(data, channel.sfreq, nperseg=min(len(data), round(wanted)))
    decibels = 10 * np.log10(np.maximum(power.astype(float), max(float(power.max(initial=0)), 1e-200) * 1e-12))
    low, high = (share * channel.sfreq / 2 for share in band)
    inside = (frequencies > 0) & (frequencies >= low) & (frequencies <= high)
    frequencies, decibels = frequencies[inside], decibels[inside]
    places = _extremes(decibels)
    return {
        "band": [low, high],
        "peak": float(frequencies[decibels.argmax()]) if inside.any() else None,
        "frequencies": frequencies[places].tolist(),
        "decibels": decibels[places].tolist(),
    }
