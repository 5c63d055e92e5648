import numpy as np
import pandas as pd
from scipy import interpolate, signal

from bbcore import kit
from bbcore.suite.kit import cycle_clips, heart_truth
from bbcore.suite.kit.cycle_clips import CycleModel, Samples

KNOWN, SECONDS, WITHIN = 30, 5, 0.25
MODEL = CycleModel(KNOWN, SECONDS, harmonics=3, rate_spread=0.18, drift=0.9, trust=0.45, penalty=3)


def prepare(draft: kit.Draft) -> None:
    first, second = map(draft.source.onsets, draft.rng.sample(["breath_1", "breath_2"], 2))
    if np.sum(first < KNOWN) < 4:
        raise kit.Unfit("it starts with fewer than four breaths")
    lead = draft.source.pick([draft.rng.choice(draft.source.names("ecg"))])
    starts = cycle_clips.give(draft, lead, first, KNOWN, SECONDS)
    first, second = (cycle_clips.end_to_end(one, starts, SECONDS) for one in (first, second))
    agreement = 2 * np.sum(np.any(np.abs(first[:, None] - second) <= WITHIN, axis=1)) / (len(first) + len(second))
    if not agreement >= 0.6:
        raise kit.Unfit("its annotators agree on too few breaths")
    draft.withhold("breaths", {"time_s": first}, full_marks=min(1.0, float(agreement)))


def answer(times: kit.Array) -> kit.Answer:
    return {"breaths": kit.save_table("breaths.csv", {"time_s": times})}


def beat_features(ecg: kit.Signals, beats: kit.Array, before: float, after: float, count: int) -> Samples:
    """The main ways in which the beats' shapes vary, their baseline, muscle noise and intervals."""
    curve = interpolate.CubicSpline(np.arange(ecg.data.shape[1]) / ecg.sfreq, ecg.data[0])
    beats = beats[(beats % SECONDS > before) & (beats % SECONDS < SECONDS - after)]
    lags = np.arange(-before, after, 0.008)
    is_qrs = np.abs(lags) < 0.07
    for _ in range(2):
        shapes, slope = curve(beats[:, None] + lags), np.median(curve(beats[:, None] + lags, 1), axis=0) * is_qrs
        slope -= is_qrs * slope[is_qrs].mean()
        beats = beats - ((shapes - np.median(shapes, axis=0)) @ slope / (slope @ slope)).clip(-0.01, 0.01)
    shapes, (clips, times) = curve(beats[:, None] + lags), np.divmod(beats, SECONDS)
    baseline = shapes.mean(axis=1)
    shapes = signal.detrend(shapes - np.median(shapes, axis=0))
    sizes = np.linalg.norm(shapes, axis=1)
    usual = sizes <= 3.5 * np.median(sizes)
    muscle = np.log(np.abs(np.diff(shapes[:, ~is_qrs], 2)).mean(axis=1) + 1e-9)
    parts = shapes @ np.linalg.svd(shapes[usual], full_matrices=False)[2][:count].T
    gaps = pd.Series(times).groupby(clips).diff()
    gaps = (gaps - gaps.groupby(clips).transform("mean")).fillna(0)
    features = np.column_stack([parts, baseline, muscle, gaps])[usual]
    features -= np.median(features, axis=0)
    features = (features / (np.median(np.abs(features), axis=0) + 1e-12)).clip(-8, 8)
    clips = clips[usual].astype(int)
    places = np.arange(len(clips)) - np.searchsorted(clips, clips)
    table = np.zeros((round(ecg.seconds / SECONDS), places.max() + 1, features.shape[1] + 2))
    table[clips, places] = np.column_stack([times[usual], features, np.ones(len(clips))])
    return Samples(table[..., 0], table[..., 1:-1], table[..., -1])


def solve(p: kit.Parameters) -> kit.Answer:
    """Learns in turn how the beats' shapes follow the breath and each clip's phase and rate, for three beat lengths."""
    known, marks, clips = cycle_clips.read("ecg")
    ecg = known.with_data(np.hstack([known.data, clips.data]))
    beats = heart_truth.matched_beats(ecg)
    views = [beat_features(ecg, beats, *one) for one in ((0.1, 0.12, 12), (0.12, 0.22, 16), (0.2, 0.32, 20))]
    return answer(MODEL.likeliest(views, marks, WITHIN))


def tallest(ecg: kit.Signals) -> kit.Array:
    beats = kit.r_peaks(ecg)
    heights = ecg.data[0, (beats * ecg.sfreq).round().astype(int)]
    return np.asarray(beats[signal.find_peaks(heights, distance=3)[0]])


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the peaks of the R waves' height, moved by their lag from the known marks."""
    ecg, marks, clips = cycle_clips.read("ecg")
    lags = marks[:, None] - np.r_[0, tallest(ecg)]
    return answer(tallest(clips) + np.median(lags[np.arange(len(marks)), np.abs(lags).argmin(axis=1)]))
