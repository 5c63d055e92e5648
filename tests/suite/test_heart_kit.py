"""The kit's beat and phase tracking, on signals whose beats are known."""

import random

import numpy as np
import pytest
from scipy import signal

from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import make_channel
from bbcore.suite.kit import beat_search, cycle_clips, heart_clips, heart_field, heart_truth
from bbcore.suite.kit.beat_tracking import Rhythm, track, track_many
from bbcore.suite.kit.draft import Draft
from bbcore.suite.kit.phase_tracking import PHASES, anchors, event_times, track_phase
from bbcore.suite.kit.signals import Signals

BEATS = 0.4 + np.cumsum(np.r_[0, np.random.default_rng(0).normal(0.8, 0.03, 47)])
TIMES = np.arange(2 * round(50 * BEATS[-1]) + 40) / 100


def bumps(delay, width):
    return np.exp(-0.5 * ((TIMES[:, None] - BEATS - delay) / width) ** 2).sum(axis=1)


def eeg(gains):
    noise = signal.lfilter([1], [1, -0.7], np.random.default_rng(1).normal(size=(len(gains), len(TIMES))))
    return noise + np.outer(gains, bumps(0.25, 0.04) - bumps(0, 0.01))


def share_found(times, within=0.05):
    return np.mean(np.abs(BEATS[:, None] - times).min(axis=1) <= within)


def test_both_trackers_bridge_a_beat_that_left_no_evidence():
    places = np.round(BEATS * 50).astype(int)
    evidence = np.full(len(TIMES) // 2, -4.0)
    evidence[np.delete(places, 20)] = 8
    found = track(evidence, 50, Rhythm(0.8))
    chances, fits = track_many(np.array([evidence, evidence]), 50, np.array([0.8, 0.55]), 0.075)
    assert share_found(found.times(0.05)) == 1
    assert [found.chance.sum(), chances[0].sum()] == pytest.approx([len(BEATS)] * 2, abs=0.2)
    assert fits[0] > fits[1] + 20
    assert found.rhythm(Rhythm(1)).seconds == pytest.approx(np.diff(BEATS).mean(), abs=0.01)


def test_no_evidence_is_as_likely_at_any_rate():
    _, fits = track_many(np.zeros((2, 1000)), 50, np.array([0.6, 1.1]), 0.075)
    assert fits == pytest.approx([0, 0], abs=0.05)


@pytest.mark.parametrize("known", [0, 8])
def test_the_search_finds_r_peaks_with_and_without_known_ones(known):
    found, weights = beat_search.search(heart_field.whiten([eeg([2, 2, 1])], 100)[0], BEATS[:known])
    assert share_found(found.times(0.05)) > 0.9
    assert len(found.times(0.05)) <= len(BEATS) + 1
    assert share_found(beat_search.likeliest(weights, 0.02), 0.02) > 0.9


def test_a_fold_does_not_match_its_own_noise():
    white = heart_field.whiten([eeg([0, 0, 0])], 100)[0]
    weights = heart_field.impulses(BEATS, white.shape[1])
    assert heart_field.Matcher(white, 8)(weights[None], heart_field.UNPLACED, 4)[0, weights > 0].mean() < -1


def test_the_faintest_usable_channel_is_chosen():
    names, data = ["C3", "C4", "O1"], eeg([0, 3, 8])
    assert heart_truth.trace_strength(Signals(names[:1], data[:1], 100), BEATS) == pytest.approx(0, abs=0.7)
    source = Source([make_channel(name, "uV", 100, row) for name, row in zip(names, data, strict=True)])
    draft = Draft([source], {}, random.Random(0))
    assert heart_truth.faint_sites(draft, source, BEATS, 1, 3) == ["C4"]
    with pytest.raises(Unfit, match="too little trace"):
        heart_truth.faint_sites(draft, source, BEATS, 1, 1000)


def test_each_eeg_clip_fits_its_own_beats():
    starts = np.arange(0, TIMES[-1] - 2, 2)
    beats = [BEATS[(start <= BEATS) & (start + 2 > BEATS)] - start for start in starts]
    match = heart_clips.ClipMatcher(Signals(["C3", "C4"], eeg([4, 3])[:, : 200 * len(starts)], 100), beats)
    ratios = match.ratios(match.trains(), 1)
    fits = [np.sum(ratios * match.trains(delay), axis=1) for delay in (0, -0.1, 0.1)]
    assert (np.argmax(fits, axis=0) == 0).all()


def test_phase_is_followed_through_noise_and_a_drifting_rate():
    times = np.arange(1000) / 25
    cycles = 1.2 * times + 0.001 * times**2
    wave = np.cos(2 * np.pi * cycles) + np.random.default_rng(0).normal(0, 1.5, len(times))
    evidence = np.outer(wave, np.cos(2 * np.pi * PHASES)) / 1.5**2
    true = np.interp(np.arange(1, 50), cycles, times)
    evidence += anchors(true[:3], len(times), 25, 0.02)
    chances = track_phase(evidence, 25, np.geomspace(1.05, 1.4, 33), 0.5, 0.01, 0.001)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert np.abs(true[:, None] - event_times(chances, 25)).min(axis=1).max() < 0.07


def test_marks_in_clips_go_on_the_clock_of_the_clips_laid_end_to_end():
    marks = np.array([1, 10.5, 12.2, 20, 21.5])
    assert cycle_clips.end_to_end(marks, np.array([20.0, 10]), 2).tolist() == [0, 1.5, 2.5]


def test_cycles_are_marked_in_shuffled_clips_where_the_calibration_marks_them():
    rng, times = np.random.default_rng(0), np.tile(np.arange(50) / 25, (35, 1))
    starts, marks = np.r_[0:10:2, rng.permutation(30) * 3.1 + 11], np.arange(0.3, 110, 0.8)
    cycles = (times + starts[:, None] - marks[0]) / 0.8
    wave = np.sin(2 * np.pi * cycles + 1) + np.cos(4 * np.pi * cycles) + rng.normal(0, 1, times.shape)
    model = cycle_clips.CycleModel(10, 2, harmonics=3, rate_spread=0.03, drift=0, trust=1, penalty=10)
    found = model.likeliest([cycle_clips.Samples(times, wave[..., None], np.ones_like(times))], marks[marks < 10], 0.03)
    is_near = np.abs(cycle_clips.end_to_end(marks, starts[5:], 2)[:, None] - found) <= 0.03
    assert min(is_near.any(axis=0).mean(), is_near.any(axis=1).mean()) > 0.8


def test_prediction_errors_are_those_of_least_squares_on_every_window():
    rng, order = np.random.default_rng(0), 4
    pieces = [rng.normal(size=(3, size)) for size in (60, 45)]
    rows = np.array([one[:, at : at + order + 1].T.ravel() for one in pieces for at in range(one.shape[1] - order)])
    past, now = rows[:, :-3], rows[:, -3:]
    expected = now - past @ np.linalg.lstsq(past, now, rcond=None)[0]
    assert heart_field._prediction_errors(pieces, order) == pytest.approx(expected.T, abs=1e-4)
