"""Evoked and induced responses, sought in a window that starts at each sample."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage, signal

from bbcore.recordings.traces import Array
from bbcore.suite.kit.evoked import RATE, TIMES, Evidence
from bbcore.suite.kit.signals import Signals
from bbcore.suite.kit.spectra import band_pass

_LOUD, _STEP = 3.0, 6
_RHYTHMS = ((4, 8), (8, 14), (14, 22), (22, 31))


class Windows:
    """Of channels by samples at `RATE`. Loud windows are grouped by where they peak, and each group has a covariance.

    So the shape of a blink is learnt, and a response can be seen through it.
    """

    def __init__(self, data: Array, ridge: float, loud: float = _LOUD) -> None:
        windows = sliding_window_view(np.pad(data, ((0, 0), (0, len(TIMES) - 1))), len(TIMES), axis=1)
        rows, power = windows.transpose(1, 2, 0).reshape(data.shape[1], -1), (windows**2).sum(axis=0)
        level = power.mean(axis=1) / (np.percentile(power.mean(axis=1), 30) + 1e-12)
        self._groups = np.unique(np.where(level < loud, 0, 1 + power.argmax(axis=1) // _STEP), return_inverse=True)[1]
        quiet, weights = rows[level < loud], 1 / np.maximum(level[level < loud] / 1.6, 1)
        usual = (quiet.T * weights) @ quiet / weights.sum() + ridge * np.eye(rows.shape[1])
        self._weighted, self._precisions = np.zeros_like(rows), np.zeros((self._groups.max() + 1, *usual.shape))
        for group, precision in enumerate(self._precisions):
            own = rows[self._groups == group]
            precision[:] = np.linalg.inv(0.6 * usual + 0.5 * own.T @ own / len(own) if group else usual)
            self._weighted[self._groups == group] = own @ precision

    def evidence(self, onsets: Array, chances: Array) -> Evidence:
        """About a response that follows each onset with this chance."""
        at = self._samples(onsets)
        counts = np.bincount(self._groups[at], chances, len(self._precisions)).astype(float)
        return Evidence(np.tensordot(counts, self._precisions, 1), chances @ self._weighted[at])

    def log_odds(self, response: Array, onsets: Array) -> Array:
        """For each onset, that the response follows it."""
        shape, at = response.ravel(), self._samples(onsets)
        odds: Array = (self._weighted @ shape)[at] - (self._precisions @ shape @ shape)[self._groups[at]] / 2
        return odds

    def _samples(self, onsets: Array) -> NDArray[np.int64]:
        samples: NDArray[np.int64] = np.round(onsets * RATE).astype(int).clip(0, len(self._groups) - 1)
        return samples


def _resampled(data: Array, sfreq: float) -> Array:
    slow: Array = signal.resample_poly(band_pass(data, sfreq, 0.7, 40), RATE, round(sfreq), axis=1)
    return slow


def of_potentials(eeg: Signals) -> Windows:
    return Windows(_resampled(eeg.data, eeg.sfreq), 0.2)


def of_rhythms(data: Array, sfreq: float) -> Windows:
    """Of the channels' log power in theta, alpha, low and high beta, less its slow changes."""
    data = _resampled(data, sfreq)
    power = np.array([(abs(signal.hilbert(band_pass(data, RATE, *band, 2))) ** 2).sum(axis=0) for band in _RHYTHMS])
    logs = np.log(ndimage.gaussian_filter1d(power, 1) + 1e-6)
    logs = np.minimum(logs, np.median(logs, axis=1, keepdims=True) + 1.2)  # or blinks and muscle would rule
    return Windows(logs - ndimage.gaussian_filter1d(logs, RATE / 2), 1e-3, np.inf)
