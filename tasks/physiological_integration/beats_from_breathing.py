import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from bbcore import kit
from bbcore.suite.kit import cycle_clips, heart_field, heart_truth
from bbcore.suite.kit.cycle_clips import CycleModel, Samples

KNOWN, SECONDS, RATE = 10, 2, 25
MODEL = CycleModel(KNOWN, SECONDS, harmonics=5, rate_spread=0.035, drift=0, trust=1, penalty=30)


def prepare(draft: kit.Draft) -> None:
    source, beats = heart_truth.with_beats(draft.source)
    names = source.names("resp")[:1]
    if heart_truth.trace_strength(kit.read_signals(source, names), beats) < 1.5:
        raise kit.Unfit("the heart leaves too little trace in its breathing channel")
    starts = cycle_clips.give(draft, source.pick(names), beats, KNOWN, SECONDS)
    draft.withhold("beats", {"time_s": cycle_clips.end_to_end(beats, starts, SECONDS)})


def answer(times: kit.Array) -> kit.Answer:
    return {"beats": kit.save_table("beats.csv", {"time_s": times})}


def ripple(raw: kit.Array, order: int) -> Samples:
    """Of each clip, what the last samples do not predict. It counts less where noisy, and not where clipped."""
    edges = np.linspace(0, raw.shape[1], SECONDS * RATE + 1).astype(int)
    slow = np.add.reduceat(raw - raw.mean(), edges[:-1], axis=1) / np.diff(edges) / raw.std()
    is_clipped = np.logical_or.reduceat(np.abs(raw - (raw.max() + raw.min()) / 2) > 0.499 * np.ptp(raw), edges[:-1], 1)
    windows = sliding_window_view(slow, order + 1, axis=1)
    past, now = np.dstack([windows[..., :-1], np.ones(windows.shape[:2])]), windows[..., -1]
    weights = is_whole = 1.0 * ~ndimage.maximum_filter1d(is_clipped, 5)[:, order:]
    for _ in range(3):
        roots = np.sqrt(weights)
        errors = now - past @ np.linalg.lstsq(np.vstack(past * roots[..., None]), np.ravel(now * roots))[0]
        power, share = ndimage.gaussian_filter1d([errors**2 * is_whole, is_whole], 3)
        power /= share + 1e-6
        weights = is_whole / (power / (np.median(power) + 1e-12) + 0.7)
    times = np.broadcast_to(np.arange(order, slow.shape[1]) / RATE, now.shape)
    return Samples(times, errors[..., None] / errors.std(), weights / weights.mean())


def solve(p: kit.Parameters) -> kit.Answer:
    """Learns in turn the beat's shape in the whitened trace and each clip's phase and rate, for three whitenings."""
    trace, beats, clips = cycle_clips.read("resp")
    raw = np.vstack([trace.windows(SECONDS), clips.windows(SECONDS)])[:, 0]
    return answer(MODEL.likeliest([ripple(raw, order) for order in (2, 3, 5)], beats, 0.03))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the peaks of each clip's correlation with the calibration's average beat."""
    trace, beats, clips = cycle_clips.read("resp")
    found = (heart_field.plain_beats(trace, beats, clips.with_data(one)) for one in clips.windows(SECONDS))
    return answer(np.concatenate([clip * SECONDS + times for clip, times in enumerate(found)]))
