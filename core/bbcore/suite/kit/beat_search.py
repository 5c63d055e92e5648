"""Finding heartbeats in whitened EEG with few or none marked: many guesses, each refined, and the likeliest kept."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal, special

from bbcore.recordings.traces import Array
from bbcore.suite.kit.beat_tracking import Rhythm, Track, track, track_many
from bbcore.suite.kit.heart_field import QRS, RATE, SCALP, UNPLACED, Matcher, Prior, bands, impulses
from bbcore.suite.kit.spectra import band_pass

_TRACK_RATE, _SPREAD = 50, 0.075
_SHIFTS = np.arange(-62, 41)
_STRETCHES = ((-14, -3), (-1, 3), (5, 10), (14, 24))
_STRETCH_WEIGHTS = ((-0.4, -0.7, 0.8, 1.8), (-1.6, -1.0, -1.2, 1.4), (-2.0, 1.1, -0.1, 1.2), (-1.0, 1.3, 0.1, -0.3))
"""By band, how far power in each stretch, in hundredths of a second, speaks for an R peak at 0. Fitted to EEGMAT."""
_NO_BEATS = np.zeros(0)


class Guesses(NamedTuple):
    """Each row is one guess at the beats."""

    weights: Array
    """The chance of a beat at each sample, at 100 Hz."""
    seconds: Array
    """The mean interval."""
    log_likelihood: Array

    def best(self, count: int) -> "Guesses":
        return Guesses(*(one[np.argsort(-self.log_likelihood)[:count]] for one in self))


def _coarse(ratios: Array, step: int, known: Array) -> tuple[Array, Array]:
    """The evidence for each `step` samples together, and each sample's share of it. `known` beats overrule it."""
    ratios[:, : len(known)] -= 20 * (known == 0)
    padded = np.pad(ratios, ((0, 0), (step // 2, -(ratios.shape[1] + step // 2) % step)), mode="edge")
    odds = np.exp(padded.clip(-30, 30)).reshape(len(ratios), -1, step)
    total = odds @ np.ones(step)
    return np.log(total / step), odds / total[..., None]


def _fine(chances: Array, shares: Array, size: int) -> Array:
    weights: Array = (shares * chances[..., None]).reshape(len(shares), -1)[:, shares.shape[2] // 2 :][:, :size]
    return weights


def _follow(ratios: Array, seconds: Array, known: Array = _NO_BEATS) -> Guesses:
    coarse, shares = _coarse(ratios, 2, known)
    chances, fits = track_many(coarse, _TRACK_RATE, seconds, _SPREAD)
    return Guesses(_fine(chances, shares, ratios.shape[1]), ratios.shape[1] / 100 / chances.sum(axis=1), fits)


def _improve(match: Matcher, guesses: Guesses, prior: Prior, least: float, known: Array = _NO_BEATS) -> Guesses:
    return _follow(match(guesses.weights, prior, least, guesses.seconds), guesses.seconds, known)


def _starts(white: Array, match: Matcher, seconds: Array) -> Guesses:
    """In turn, the slow mixture of channels that is most like itself an interval later, and a random template."""
    slow = band_pass(white, RATE, 0.7, 8, order=2)[:, ::2]
    values, vectors = np.linalg.eigh(np.cov(slow).reshape(len(slow), -1))
    slow = (vectors / np.sqrt(values + 1e-6 * values.max())).T @ slow
    products = np.array([slow[:, lag:] @ slow[:, :-lag].T for lag in np.round(100 * seconds).astype(int)])
    waves = np.linalg.eigh(products + products.swapaxes(1, 2))[1][:, :, -1] @ slow
    ratios = 1.5 * waves * np.sign(np.sum(waves**3, axis=1, keepdims=True)) - 1
    ratios[1::2] = match(1.0 * (np.random.default_rng(0).random(ratios[1::2].shape) < 0.002), SCALP, 4)
    return _follow(ratios, seconds)


def placed(white: Array, weights: Array, odds: Array | float = 0) -> Array:
    """Weights at 100 Hz, moved to the R peaks by the look of their average beat, and each shift's log `odds`."""
    places, lags = np.flatnonzero(weights > 0.02), np.arange(-80, 100)
    mean = weights[places] @ white.take(2 * (places[:, None] + lags), axis=1, mode="clip")
    mean /= np.sqrt(weights[places].sum() + 1e-9)
    power, at = np.log(0.5 + bands(mean)[1].mean(axis=1)), _SHIFTS - lags[0]
    levels = np.array([power[:, at[:, None] + np.arange(*one)].mean(axis=2) for one in _STRETCHES])
    match = ndimage.correlate1d(mean, QRS / np.linalg.norm(QRS))
    shared = np.arcsinh(match.sum(axis=0) / np.sqrt(len(match)) / 2)
    sharp = np.log(0.5 + ndimage.gaussian_filter1d(np.mean(match**2, axis=0), 1))
    scores = np.einsum("sbt,bs->t", levels, _STRETCH_WEIGHTS) + 2.3 * shared[at] + 1.6 * sharp[at]
    chances = special.softmax(scores + odds - np.abs(_SHIFTS + 5) / 40)
    return np.roll(weights, _SHIFTS[ndimage.gaussian_filter1d(chances, 1.5).argmax()])


def refine(white: Array, weights: Array, rhythm: Rhythm, known: Array = _NO_BEATS) -> tuple[Track, Array]:
    """Learn in turn the template, the beats and their rhythm. Gives their track, and their weights at `RATE`."""
    match = Matcher(white, 20)
    for _ in range(4):
        coarse, shares = _coarse(match(weights[None], SCALP, 2, rhythm.seconds), RATE // _TRACK_RATE, known)
        found = track(coarse[0], _TRACK_RATE, rhythm)
        weights, rhythm = _fine(found.chance[None], shares, match.size)[0], found.rhythm(rhythm)
    return found, weights


def search(white: Array, beats: Array = _NO_BEATS) -> tuple[Track, Array]:
    """As `refine`, from the best of many starts. `beats` has the times of the first R peaks, if any are known."""
    match, given, seconds = Matcher(white, 8, 2), _NO_BEATS, np.geomspace(0.54, 1.2, 36)
    if len(beats):
        given = impulses(beats, round((beats[-1] + 0.2) * RATE))
        seconds = np.median(np.diff(beats)) * np.geomspace(0.9, 1.1, 20)
    known, guesses = impulses(beats / 2, len(given) // 2), _starts(white, match, seconds)
    for _ in range(12):  # left free so early, the interval drifts to a wrong rate
        guesses = _improve(match, guesses._replace(seconds=seconds), SCALP, 3.5)
    for count in (8, 5):
        guesses = guesses.best(count)
        for least in (3.5, 3.5, 3, 2.5, 2):
            guesses = _improve(match, guesses, UNPLACED, least)
        ratios = match(guesses.weights, UNPLACED).take(np.flatnonzero(known) - _SHIFTS[:, None], axis=1, mode="clip")
        for weights, odds in zip(guesses.weights, 0.7 * ratios.sum(axis=2), strict=True):
            weights[:] = placed(white, weights, odds)
    if len(beats):  # one more start is from the known beats alone
        guesses = guesses.best(5)
        guesses.weights[-1], guesses.seconds[-1] = 0, np.median(seconds)
        guesses.weights[:, : len(known)] = known
        for _ in range(6):
            guesses = _improve(match, guesses, SCALP, 3, known)
    shares = special.softmax(0.3 * guesses.log_likelihood)
    start = np.kron(shares @ guesses.weights, [1, 0])[: white.shape[1]]
    return refine(white, start, Rhythm(guesses.best(1).seconds[0], _SPREAD), given)


def likeliest(weights: Array, within: float) -> Array:
    """From weights at `RATE`, the times that have a fair chance of lying `within` seconds of a beat."""
    near = ndimage.convolve1d(weights, signal.windows.tukey(2 * round(within * RATE) + 3, 0.6))
    times: Array = signal.find_peaks(near, 0.25, distance=0.4 * RATE)[0] / RATE
    return times
