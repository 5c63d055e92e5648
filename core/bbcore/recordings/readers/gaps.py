"""Finding lost samples from timestamps or a counter. Each sample keeps its place in time, and the lost ones are NaN."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Array, Break

Places = NDArray[np.int64]
"""Each sample's number on the recording's clock."""

MOST_LOST_SAMPLES = 30_000_000
_LONGEST_JITTER_SECONDS = 0.1
_SETTLING_SECONDS = 2


def typical_rate(times: Array) -> float:
    """Little moved by gaps, or by samples that arrive in bursts."""
    if is_regular(times):
        steps = np.diff(times)
        return float(1 / steps[steps < 1.5 * np.median(steps)].mean())
    for apart in (max(1, len(times) // 20), len(times) // 2):
        spans = times[apart:] - times[:-apart]
        if (median := np.median(spans)) > 0:
            return float(apart / spans[spans < 2.1 * median].clip(0).mean())
    return float((len(times) - 1) / (times[-1] - times[0]))


def is_regular(times: Array) -> bool:
    """Whether they are the samples' own times, and not those at which packets arrived."""
    steps = np.diff(times)
    if not len(steps) or (median := np.median(steps)) <= 0:
        return False
    steps = steps / median
    return bool(steps.min() > 0.5 and np.mean((steps > 1.35) & (steps < 1.65)) < 0.01 and steps.clip(0, 3).mean() < 1.2)


def places_by_counter(counter: Array) -> Places | None:
    """None if it does not count samples. A counter may wrap, as at 256, and may go up by 2."""
    steps = np.diff(counter)
    if not len(steps) or not np.isfinite(counter).all() or (counter % 1).any():
        return None
    step = np.median(steps)
    if step <= 0 or np.mean(steps == step) < 0.8:
        return None
    steps = np.where(steps < 0, steps + np.ptp(counter) + step, steps)
    return _places(np.round(steps / step).clip(1))


def places_by_time(times: Array, sfreq: float, counted: Places | None = None) -> Places:
    """`times` are in seconds. A counter finds losses that are too short for the times of packets to show."""
    if is_regular(times):
        steps = np.diff(times)
        return _places(np.round(steps * typical_rate(times)).clip(1))
    places = np.arange(len(times)) if counted is None else counted
    steps, delay = np.diff(places).astype(float), times - places / sfreq
    longest_burst = int(np.diff(np.flatnonzero(np.r_[True, np.diff(times) != 0, True])).max())
    window = max(round(_SETTLING_SECONDS * sfreq), 2 * longest_burst, 1)
    # A late packet is caught up with. After a loss, even the least delay stays longer.
    for after in np.flatnonzero(np.diff(delay) > _LONGEST_JITTER_SECONDS) + 1:
        lost = delay[after : after + window].min() - delay[max(0, after - window) : after].min()
        unsettled = max(1, longest_burst / sfreq) if after + window > len(times) else 0
        if lost > max(_LONGEST_JITTER_SECONDS, unsettled, 1.5 / sfreq):
            steps[after - 1] += round(lost * sfreq)
            delay[max(0, after - window) : after] += lost
    return _places(steps)


def _places(steps: Array) -> Places:
    check_lost(steps.sum() - len(steps))
    return np.concatenate([[0], np.cumsum(steps)]).astype(np.int64)


def check_lost(samples: float) -> None:
    if not samples <= MOST_LOST_SAMPLES:
        raise UsageError(f"Its gaps are longer than {MOST_LOST_SAMPLES:,} samples, which is the limit. Split it there.")


def spread(samples: Any, places: Places) -> Any:
    if places[-1] == len(places) - 1:
        return samples
    filled = np.full(places[-1] + 1, np.nan)
    filled[places] = samples
    return filled


def breaks_of(places: Places, sfreq: float) -> list[Break]:
    before = np.flatnonzero(np.diff(places) > 1)
    return [Break(float((places[at] + 1) / sfreq), float(places[at + 1] / sfreq)) for at in before]
