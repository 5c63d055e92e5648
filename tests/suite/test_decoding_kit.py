"""The decoders of the neurocognitive challenge tasks, on signals whose answer is known."""

import numpy as np
import pytest

from bbcore.suite.kit import Signals, classifiers, covariances, evoked, identification, response_windows, two_states

TIMES = np.arange(100) / 100


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def with_alpha(rng, sizes):
    waves = sum(np.sin(2 * np.pi * (freq * TIMES + rng.random((len(sizes), 1, 1)))) for freq in range(8, 13))
    return rng.normal(size=(len(sizes), 2, 100)) + sizes[:, None, None] * waves


def test_a_sine_has_its_power_in_its_band():
    clip = np.array([[2, -2]])[..., None] * np.sin(2 * np.pi * 10 * TIMES)
    below, within = covariances.band_covariances(clip, 100, [(1, 10), (10, 11)], 0)[:, 0]
    assert within == pytest.approx(np.array([[2, -2], [-2, 2]]))
    assert below == pytest.approx(np.zeros((2, 2)), abs=1e-12)


def test_a_gain_changes_the_level_and_not_the_shape():
    matrices = np.array([[gain * np.array([[2, 1], [1, 3]]) for gain in (1, np.e)]])
    quiet, loud = covariances.levels_and_shapes(matrices, 0)[..., 0]
    assert loud - quiet == pytest.approx([np.sqrt(2), 0, 0], abs=1e-9)


def test_leaving_one_out_equals_fitting_without_it(rng):
    kernel, targets = classifiers.linear_kernel(rng.normal(size=(8, 3))), rng.normal(size=8)
    refitted = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + 2 * np.eye(7), targets[1:])
    assert classifiers.leave_one_out(kernel, 2)[0] @ targets == pytest.approx(refitted)


def test_the_kernel_that_explains_the_labels_gets_the_weight(rng):
    labels = np.tile([-1, 1], 20)
    telling, other = (classifiers.linear_kernel(one[:, None]) for one in (labels, rng.normal(size=40)))
    assert classifiers.likeliest_mix([other, telling], labels[:30]) == pytest.approx(telling, abs=0.01)


def test_two_states_are_named_by_the_prior_unless_labels_say_otherwise(rng):
    states = np.tile([-1, 1], 40)
    features, prior = two_states.features(with_alpha(rng, 1.0 + states)), two_states.prior(2, two_states.ARITHMETIC)
    assert np.array_equal(np.sign(two_states.scores(features, prior)), -states)
    assert np.array_equal(np.sign(two_states.scores(features, prior, states[:6])), states[6:])


def test_flat_clips_get_finite_scores():
    features = two_states.features(np.zeros((20, 2, 100)))
    assert np.isfinite(two_states.scores(features, two_states.prior(2, two_states.ARITHMETIC))).all()


def test_people_are_identified_after_a_change_that_all_share(rng):
    means, enrolled = rng.normal(size=(4, 2, 6)), np.repeat(np.arange(4), 10)
    new = rng.permutation(enrolled)
    features = np.vstack([means[enrolled], means[new] + 5]) + rng.normal(0, 0.5, (80, 2, 6))
    assert np.array_equal(identification.identify([identification.View(features, np.arange(6.0))], 4, 10), new)


def test_an_evoked_response_is_recovered_and_then_found_in_single_trials(rng):
    onsets, response = np.arange(1.0, 59), np.outer(6 * evoked.bump(0.3, 0.04), [1, -0.5])
    data = rng.normal(size=(60 * evoked.RATE, 2))
    for first in (onsets * evoked.RATE).astype(int):
        data[first : first + len(response)] += response
    eeg = evoked.whiten(Signals(["TP9", "TP10"], data.T.repeat(2, axis=1), 2 * evoked.RATE))
    found = evoked.common_response(eeg.evidence(onsets))
    assert np.corrcoef(found.ravel(), response.ravel())[0, 1] > 0.9
    assert eeg.log_odds(found, onsets).min() > eeg.log_odds(found, onsets + 0.5).max()


def test_windows_learn_a_response_and_find_it_among_blinks():
    noise, onsets = np.random.default_rng(0), np.arange(1, 59, 1.0)
    response, data = 2 * evoked.bump(0.3, 0.03), noise.standard_normal((2, 60 * evoked.RATE))
    data[0, (onsets * evoked.RATE).astype(int)[:, None] + np.arange(len(response))] += response
    for start in noise.integers(0, 58 * evoked.RATE, 30):
        data[:, start : start + len(response)] += 40 * evoked.bump(0.4, 0.08)
    windows = response_windows.Windows(data, 0.01)
    prior = evoked.smooth_prior(np.ones(len(response)), np.eye(2))
    found = windows.evidence(onsets[:30], np.ones(30)).response(prior)
    assert np.corrcoef(found[:, 0], response)[0, 1] > 0.8
    assert np.mean(windows.log_odds(found, onsets[30:]) > windows.log_odds(found, onsets[30:] - 0.4)) > 0.9


def test_rhythm_windows_find_alpha_that_falls_after_each_onset():
    times = np.arange(60 * 128) / 128
    data = np.random.default_rng(0).standard_normal((2, len(times))) + 3 * np.sin(20 * np.pi * times) * (
        times % 1 > 0.4
    )
    windows, onsets = response_windows.of_rhythms(data, 128), np.arange(1, 59, 1.0)
    prior = evoked.smooth_prior(np.ones(len(evoked.TIMES)), np.eye(4))
    alpha = windows.evidence(onsets, np.ones(len(onsets))).response(prior)[:, 1]
    assert alpha[round(0.2 * evoked.RATE)] < 0 < alpha[round(0.7 * evoked.RATE)]
