"""The heart's trace in other channels, such as EEG: whitening, the beat's template, and the evidence that it gives."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, linalg, ndimage, signal, special

from bbcore.recordings.traces import Array
from bbcore.suite.kit.resampling import resampled
from bbcore.suite.kit.signals import Signals
from bbcore.suite.kit.spectra import band_pass

RATE = 200
"""Of whitened signals, of evidence and of beat weights."""
_MODEL_RATE = 100
LAGS = np.arange(-6, 58)
"""The template's samples, in hundredths of a second from the R peak."""
QRS = np.array([0.02, 0.04, -0.035, -0.1, -0.03, 0.03, 0.02])
"""The mean QRS complex in whitened EEG, from 30 ms before the R peak to 30 ms after."""
_KNOTS = (-6, -3, 0, 3, 7, 18, 35, 57)
_BAND_EDGES, _BAND_SMOOTHING = np.array([6, 14, 26]), (5, 3.5, 2.5, 2)


class Prior(NamedTuple):
    """What a template looks like before any beat is seen."""

    mean: Array
    log_odds: Array
    """By band and lag, of signal against noise in an average of 25 beats."""


_SCALP_ODDS = (
    (-2.9, -2.8, -1.4, -2.5, -1.5, -0.7, -1.7, -2.3),
    (-3.8, -2.9, -2.5, -3.6, -2.8, -2.0, -2.0, -2.0),
    (-4.4, -2.9, 0.1, -1.9, -3.0, -2.2, -3.2, -3.4),
    (-3.9, -4.5, -1.7, -2.9, -4.1, -4.1, -4.6, -4.7),
)
SCALP = Prior(np.pad(QRS, (3, len(LAGS) - 10)), np.array([np.interp(LAGS, _KNOTS, row) for row in _SCALP_ODDS]))
"""Fitted to EEGMAT: a sharp QRS complex, a lull, and then the slower movement of the electrodes with the pulse."""
UNPLACED = Prior(np.zeros(len(LAGS)), np.array([[-1.5], [-2.2], [-2.6], [-3.6]]))
"""For beats at an unknown delay from the R peaks."""


def whiten(pieces: Sequence[Array], sfreq: float, order: int = 20) -> list[Array]:
    """What one vector autoregression cannot predict of each piece, at `RATE`, with noisy moments turned down."""
    slow = [resampled(one - one.mean(axis=1, keepdims=True), sfreq, _MODEL_RATE) for one in pieces]
    errors = _prediction_errors(slow, order)
    weights = np.ones(errors.shape[1])
    for _ in range(2):
        values, vectors = np.linalg.eigh((errors * weights) @ errors.T / len(weights))
        white = vectors / np.sqrt(values + 1e-6 * values.max() + 1e-20) @ vectors.T @ errors
        weights = 1 / np.maximum(np.mean(white**2, axis=0), 1)
    local = ndimage.uniform_filter1d(white**2, _MODEL_RATE // 2)
    white /= (0.7 * local + 0.3 * local.mean(axis=0) + 0.2) ** 0.7
    white /= white.std() + 1e-20
    parts = np.split(white, np.cumsum([one.shape[1] - order for one in slow])[:-1], axis=1)
    padded = (np.hstack([np.zeros((len(part), order)), part]) for part in parts)
    return [signal.resample_poly(one, RATE // _MODEL_RATE, 1, axis=1, window=_upsampling_filter()) for one in padded]


@cache
def _upsampling_filter() -> Array:
    """SciPy's default, which it would design anew for each piece."""
    factor = RATE // _MODEL_RATE
    taps: Array = signal.firwin(20 * factor + 1, 1 / factor, window=("kaiser", 5.0))
    return taps


def _prediction_errors(pieces: Sequence[Array], order: int) -> Array:
    """Of a least-squares fit to the `order` samples before, by channel and sample, with the pieces end to end."""
    count, products = len(pieces[0]), np.sum([_lagged_products(one, order) for one in pieces], axis=0)
    gram = products[:-count, :-count]
    gram += (1e-5 * np.median(np.diag(gram)) + 1e-12) * np.eye(len(gram))
    factors = linalg.solve(gram, products[:-count, -count:], assume_a="pos").reshape(order, count, count)
    return np.hstack([one[:, order:] - _predicted(one, factors) for one in pieces])


def _predicted(data: Array, factors: Array) -> Array:
    order = len(factors)
    total: Array = factors[0].T @ data[:, :-order]
    term = np.empty_like(total)
    for at in range(1, order):
        total += np.matmul(factors[at].T, data[:, at : at - order], out=term)
    return total


def _lagged_products(data: Array, order: int) -> Array:
    """The Gram matrix of all windows of `order` + 1 samples, by place in the window and then by channel.

    A block is the one before it on its diagonal, with one sample more and one less. That saves laying out the windows.
    """
    count, size = len(data), data.shape[1] - order
    gained, lost = data[:, size:].T, data[:, :order].T
    changes = np.multiply.outer(gained, gained) - np.multiply.outer(lost, lost)
    blocks = np.empty((order + 1, count, order + 1, count))
    blocks[0] = np.swapaxes([[np.correlate(other, one[:size]) for other in data] for one in data], 1, 2)
    blocks[:, :, 0] = blocks[0].transpose(1, 2, 0).copy()
    for at in range(order):
        blocks[at + 1, :, 1:] = blocks[at, :, :-1] + changes[at]
    return blocks.reshape(-1, (order + 1) * count)


def impulses(times: Array, size: int) -> Array:
    """Beat weights for known beats."""
    places = np.round(times * RATE).astype(int)
    return np.bincount(places[(places >= 0) & (places < size)], minlength=size).astype(float)


@cache
def _filters(size: int) -> tuple[Array, Array]:
    """For each band, the matrix that passes it, and the one that turns its squares into power over that of noise."""
    above = special.expit((np.arange(size) * _MODEL_RATE / 2 / size / _BAND_EDGES[:, None] - 1) / 0.15)
    masks = -np.diff(above, axis=0, prepend=1, append=0)
    passes = fft.idct(fft.dct(np.eye(size)) * masks[:, None])
    smooth = np.array([ndimage.gaussian_filter1d(np.eye(size), width) for width in _BAND_SMOOTHING])
    return passes, smooth / np.sum(passes**2, axis=1)[:, :, None]


def bands(means: Array) -> tuple[Array, Array]:
    """Averages at 100 Hz split into four bands along a new first axis, and their local power, where noise has 1."""
    passes, smooth = (one.astype(means.dtype) for one in _filters(means.shape[-1]))
    parts = means.reshape(-1, means.shape[-1]) @ passes
    return parts.reshape(-1, *means.shape), (parts**2 @ smooth).reshape(-1, *means.shape)


def denoised(means: Array, counts: Array, prior: Prior) -> Array:
    """Templates from averages of so many beats, by channel and lag. Each part's gain follows the power around it."""
    parts, power = bands(means - prior.mean.astype(means.dtype))
    power *= counts[:, None, None]
    odds = np.exp(prior.log_odds, dtype=means.dtype)[:, None, None] * (counts[:, None, None] / 25) ** 0.38
    odds = odds * (0.5 + power.mean(axis=2, keepdims=True)) ** 0.8
    odds = odds * (0.5 + power[:3].mean(axis=(0, 3)))[..., None] ** 0.9
    templates: Array = prior.mean.astype(means.dtype) + np.sum(parts * odds / (1 + odds), axis=0)
    return templates


class Matcher:
    """Gives the log likelihood ratio of a beat at each sample. Each fold gets the template of the beats outside it."""

    def __init__(self, white: Array, folds: int, step: int = 1) -> None:
        """Only every `step`th sample can hold a beat. Samples that are 0 count as not recorded."""
        self.size = len(white[0, ::step])
        places = step * np.arange(-(-self.size // folds) * folds)
        padded = np.pad(white, ((0, 0), (-2 * LAGS[0], step * folds + 2 * LAGS[-1]))).astype(np.float32)
        windows = sliding_window_view(padded, 2 * len(LAGS) - 1, axis=1)[:, :, ::2].swapaxes(0, 1)[places]
        self.windows = windows.reshape(folds, -1, len(white) * len(LAGS))
        self.recorded = windows.any(axis=1).reshape(folds, -1, len(LAGS)).astype(np.float32)

    def __call__(self, weights: Array, prior: Prior = SCALP, least: float = 0, seconds: Array | float = 1) -> Array:
        """By guess and sample, from each guess's chance of a beat at each sample.

        A template's energy is raised to `least`, or a vague guess would fade. It is cut to the interval, `seconds`.
        """
        folds, length, _ = self.windows.shape
        own = np.pad(weights, ((0, 0), (0, folds * length - self.size))).reshape(-1, folds, length).swapaxes(0, 1)
        own = np.where(own > 1e-6, own, 0).astype(np.float32)
        sums, counts = (one.sum(axis=0) - one for one in (own @ self.windows, own @ self.recorded))
        counts = counts.reshape(-1, 1, len(LAGS)).clip(1)
        means = sums.reshape(len(counts), -1, len(LAGS)) / counts
        templates = denoised(means, counts.mean(axis=(1, 2)), prior).reshape(folds, len(weights), -1, len(LAGS))
        templates *= (LAGS - LAGS[0] < 100 * np.reshape(seconds, (-1, 1)) - 4)[:, None]
        templates *= np.sqrt(np.maximum(least / (np.sum(templates**2, axis=(2, 3), keepdims=True) + 1e-12), 1))
        ratios = templates.reshape(folds, len(weights), -1) @ self.windows.swapaxes(1, 2)
        ratios -= np.sum(templates**2, axis=2) @ self.recorded.swapaxes(1, 2) / 2
        found: Array = ratios.swapaxes(0, 1).reshape(len(weights), -1)[:, : self.size].astype(float)
        return found


def plain_match(known: Signals, beats: Array, new: Signals) -> Array:
    """For first tries: the new signal's correlation with the average beat of the known one, from 1 to 30 Hz."""
    reach = round(0.1 * known.sfreq)
    before, after = (band_pass(one.data, one.sfreq, 1, min(30, 0.45 * one.sfreq), order=2) for one in (known, new))
    places = np.round(beats[(beats > 0.11) & (beats < known.seconds - 0.11)] * known.sfreq).astype(int)
    template = before[:, places[:, None] + np.arange(-reach, reach + 1)].mean(axis=1)
    match: Array = signal.fftconvolve(after, template[:, ::-1], "same", axes=1).sum(axis=0)
    return match


def plain_beats(known: Signals, beats: Array, new: Signals) -> Array:
    """The peaks of `plain_match`, at least 0.7 usual intervals apart."""
    apart = 0.7 * np.median(np.diff(beats)) * new.sfreq
    found: Array = signal.find_peaks(plain_match(known, beats, new), distance=apart)[0] / new.sfreq
    return found
