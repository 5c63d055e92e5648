"""Filters and spectra, as the tasks' instructions define them."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal, stats

from bbcore.recordings.traces import Array
from bbcore.suite.kit.signals import Signals


@dataclass(frozen=True)
class Spectrum:
    freqs: Array
    density: Array
    """In µV²/Hz, with frequency on the last axis."""

    def within(self, low: float, high: float) -> "Spectrum":
        """The bins with low <= f < high."""
        inside = (self.freqs >= low) & (self.freqs < high)
        return Spectrum(self.freqs[inside], self.density[..., inside])

    def power(self, low: float, high: float) -> Any:
        """In µV²: the sum of the band's bins times their width. One number for each channel."""
        return self.within(low, high).density.sum(axis=-1) * (self.freqs[1] - self.freqs[0])

    def peak(self) -> Any:
        """The frequency of the highest bin."""
        return self.freqs[self.density.argmax(axis=-1)]

    def centroid(self) -> Any:
        """The power-weighted mean frequency."""
        return self.density @ self.freqs / self.density.sum(axis=-1)

    def edge(self, share: float) -> Any:
        """The first bin at which the cumulative power reaches this share of the whole."""
        summed = self.density.cumsum(axis=-1)
        return self.freqs[(summed >= share * summed[..., -1:]).argmax(axis=-1)]

    def entropy(self) -> Any:
        """Shannon's, of the bins' shares of the power, over that of a flat spectrum."""
        return stats.entropy(self.density, axis=-1) / np.log(len(self.freqs))


def welch(data: Array, sfreq: float, seconds: float = 2) -> Spectrum:
    """Hann windows of this length, with half overlap and each segment's mean removed."""
    data, size = np.asarray(data), round(seconds * sfreq)
    if data.dtype != np.float64 or data.strides[-1] != data.itemsize or not 1 < size <= data.shape[-1]:
        return Spectrum(*signal.welch(data, sfreq, window="hann", nperseg=size))
    # SciPy transforms one segment at a time. This is its arithmetic, in its order, on all of them at once.
    window = signal.get_window("hann", size)
    window = window * (1 / np.sqrt(np.cumsum(window**2)[-1] / (1 / sfreq)))
    segments = sliding_window_view(data, size, axis=-1)[..., :: size - size // 2, :]
    spectra = fft.rfft((segments - segments.mean(axis=-1, keepdims=True)) * window)
    power = np.ascontiguousarray((spectra.real**2 + spectra.imag**2).swapaxes(-1, -2))
    power[..., 1 : None if size % 2 else -1, :] *= 2
    return Spectrum(fft.rfftfreq(size, 1 / sfreq), power.mean(axis=-1))


def band_pass(data: Array, sfreq: float, low: float, high: float, order: int = 4) -> Array:
    """A Butterworth filter, run forward and backward."""
    filtered: Array = signal.sosfiltfilt(_band_sections(order, float(low), float(high), float(sfreq)), data)
    return filtered


@functools.lru_cache(256)
def _band_sections(order: int, low: float, high: float, sfreq: float) -> Any:
    """On a short trace, designing the filter takes longer than running it."""
    return signal.butter(order, (low, high), "bandpass", fs=sfreq, output="sos")


def low_pass(data: Array, sfreq: float, high: float, order: int = 4) -> Array:
    filtered: Array = signal.sosfiltfilt(signal.butter(order, high, fs=sfreq, output="sos"), data)
    return filtered


def average_reference(eeg: Signals) -> Signals:
    return eeg.with_data(eeg.data - eeg.data.mean(axis=0))
