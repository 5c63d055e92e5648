import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import signal

from bbcore import kit
from bbcore.suite.kit import evoked, response_windows, stimulus_runs

TOLERANCE = 0.05
TRUST, ROUNDS = (1.0, 0.7), 3
"""The weights of the evoked and the induced response."""


def prepare(draft: kit.Draft) -> None:
    onsets, channels = np.unique(draft.source.onsets("target", "standard")), evoked.headset([draft.source])
    source = draft.source.between(0, int(onsets[-1]))  # so that stimuli go on to the end of the file
    end = draft.rng.randint(45, 65)
    known, lost = onsets[onsets < end], onsets[(onsets >= end) & (onsets < source.seconds)]
    if len(known) < 30 or len(lost) < 40:
        raise kit.Unfit("too few stimuli")
    if np.diff(known).std() < TOLERANCE / 2 or np.diff(onsets).min() < 0.2:
        raise kit.Unfit("the stimuli come too regularly or too fast")
    if np.diff(onsets).max() > 2 * np.median(np.diff(onsets)) + 1:
        raise kit.Unfit("the stimuli pause")
    stimulus_runs.require_quiet(source, channels, 0.3)
    draft.p["known"] = end
    draft.give(source=source, channels=channels)
    draft.give_table("input/markers.csv", {"onset_s": known})
    draft.withhold("markers", {"onset_s": lost})


def forward(odds: kit.Array, start: kit.Array, gaps: NDArray[np.intp], log_chances: kit.Array) -> kit.Array:
    """At each sample, the log weight of all the chains of stimuli that end there."""
    total = np.concatenate([np.full(gaps[-1], -np.inf), start + odds])
    for first in range(0, len(odds), gaps[0]):
        at = np.arange(first, min(first + gaps[0], len(odds)))
        arriving = np.logaddexp.reduce(total[at[:, None] + gaps[-1] - gaps] + log_chances, axis=1)
        total[at + gaps[-1]] = np.logaddexp(start[at], arriving) + odds[at]
    return total[gaps[-1] :]


def onset_chances(odds: kit.Array, intervals: kit.Array) -> kit.Array:
    """Forward-backward over a renewal process that starts at the first sample. Intervals are in samples."""
    gaps = np.arange(int(intervals.min()) - 1, int(intervals.max()) + 3)
    # So few intervals give a rough histogram, so it is mostly replaced by an even spread over their range.
    spread = np.r_[intervals, np.linspace(intervals.min(), intervals.max(), 3 * len(intervals))]
    counts = (1 - abs(gaps[:, None] - spread)).clip(0).sum(axis=1) + 0.1
    log_chances, at = np.log(counts / counts.sum()), np.arange(len(odds))
    ahead = forward(odds, np.where(at == 0, 0, -np.inf), gaps, log_chances)
    behind = forward(odds[::-1], np.where(at < gaps[-1], 0, -np.inf), gaps, log_chances)[::-1]
    both = ahead + behind - odds
    chances: kit.Array = np.exp(both - both[0])
    return chances


def best_marks(times: kit.Array, chances: kit.Array) -> kit.Array:
    """The marks with the highest expected F1: two tolerances apart or more, each likelier to hit than half that F1."""
    apart, edges, summed = 10, times + 0.5 / evoked.RATE, chances.cumsum()
    marks = np.arange(times[0], times[-1], 2 * TOLERANCE / apart)
    hits, price = np.interp(marks + TOLERANCE, edges, summed) - np.interp(marks - TOLERANCE, edges, summed), 0.25
    for _ in range(2):
        worth = np.zeros(len(marks) + apart)
        for at in reversed(range(len(marks))):
            worth[at] = max(worth[at + 1], hits[at] - price + worth[at + apart])
        chosen: list[int] = []
        for gaining in np.flatnonzero(worth[:-1] > worth[1:]).tolist():
            if not chosen or gaining >= chosen[-1] + apart:
                chosen.append(gaining)
        price = hits[chosen].sum() / (len(chosen) + summed[-1])
    return marks[chosen]


def solve(p: kit.Parameters) -> kit.Answer:
    """Self-trained matched filters for the potential and for band power, joined to the intervals' distribution."""
    eeg, known = kit.read_signals(kit.RECORDING), pd.read_csv("input/markers.csv")["onset_s"].to_numpy()
    behind = np.array([not name.upper().startswith(("AF", "F")) for name in eeg.names])
    behind |= not behind.any()
    spatial, size = 0.85 * np.outer(behind, behind) + np.diag(0.03 + 0.12 * behind), evoked.bump(0.25, 0.17)
    potential = evoked.smooth_prior(1.4 * size, spatial, 0.015) + evoked.smooth_prior(1.7 * size, spatial, 0.04)
    power = evoked.smooth_prior(0.12 * evoked.bump(0.3, 0.25), 0.4 + 0.6 * np.eye(4), 0.08)
    blocking = 0.05 * np.outer(evoked.bump(0.1, 0.08) - evoked.bump(0.42, 0.13), [0, 1, 1, 0])  # of alpha and beta
    parts = (
        (response_windows.of_potentials(eeg), potential, 0.7 * evoked.usual_visual(eeg.names)),
        (response_windows.of_rhythms(eeg.data[behind], eeg.sfreq), power, blocking),
    )
    times = np.arange(known[-1], eeg.seconds, 1 / evoked.RATE)
    onsets, chances = np.r_[known, times[1:]], np.zeros(len(times))
    for _ in range(ROUNDS):
        weights = np.r_[np.ones(len(known)), chances[1:] / 2]
        odds = [one.log_odds(one.evidence(onsets, weights).response(*prior), times) for one, *prior in parts]
        odds = np.dot(TRUST, odds).clip(-8, 8) * (times < eeg.seconds - 0.5)
        chances = onset_chances(odds, np.diff(known) * evoked.RATE)
    return answer(best_marks(times[1:], chances[1:]), p)


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the peaks of the cross-correlation with the average response, at least the shortest interval apart."""
    eeg, known = kit.read_signals(kit.RECORDING), pd.read_csv("input/markers.csv")["onset_s"].to_numpy()
    data = kit.band_pass(eeg.data, eeg.sfreq, 1, 20)
    average = data[:, np.round(known * eeg.sfreq).astype(int)[:, None] + np.arange(round(0.5 * eeg.sfreq))].mean(axis=1)
    peaks, _ = signal.find_peaks(signal.correlate(data, average, "valid")[0], distance=np.diff(known).min() * eeg.sfreq)
    return answer(peaks / eeg.sfreq, p)


def answer(times: kit.Array, p: kit.Parameters) -> kit.Answer:
    return {"markers": kit.save_table("markers.csv", {"onset_s": times[times >= p["known"]]})}
