"""Heartbeats in an ECG."""

import numpy as np
from scipy import ndimage, signal

from bbcore.recordings.traces import Array
from bbcore.suite.kit.signals import Signals, read_signals, read_source
from bbcore.suite.kit.spectra import band_pass


def read_ecg(path: str) -> Signals:
    source = read_source(path)
    return read_signals(source, source.names("ecg")[:1])


def _qrs_energy(ecg: Signals) -> Array:
    """The envelope of the 10-30 Hz band, where a QRS complex stands far above a T wave. A typical beat is 1."""
    fast = band_pass(ecg.data[0], ecg.sfreq, 10, 30, order=2)
    energy = ndimage.uniform_filter1d(np.abs(fast), round(0.08 * ecg.sfreq))
    stretches = np.array_split(energy, max(1, int(len(energy) / ecg.sfreq / 2)))
    scaled: Array = energy / np.median([stretch.max() for stretch in stretches])
    return scaled


def _from_nearer_end(ecg: Signals, times: Array) -> Array:
    return np.minimum(times, len(ecg.data[0]) / ecg.sfreq - times)


def r_peaks(ecg: Signals, margin: float = 1, threshold: float = 0.5) -> Array:
    """The time of the highest sample of each QRS complex, but for those within `margin` seconds of either end."""
    return _r_peaks(ecg, _qrs_energy(ecg), margin, threshold)


def _r_peaks(ecg: Signals, energy: Array, margin: float, threshold: float) -> Array:
    reach = round(0.06 * ecg.sfreq)
    complexes, _ = signal.find_peaks(energy, height=threshold, distance=0.3 * ecg.sfreq)
    starts = np.maximum(complexes - reach, 0)
    times: Array = np.array([start + ecg.data[0, start : start + 2 * reach].argmax() for start in starts]) / ecg.sfreq
    return times[_from_nearer_end(ecg, times) >= margin]


def tall_peaks(ecg: Signals) -> Array:
    """The times of all peaks above a low threshold: the careless detector, which also counts T waves."""
    trace = ecg.data[0]
    peaks: Array = signal.find_peaks(trace, height=np.percentile(trace, 80), distance=0.15 * ecg.sfreq)[0] / ecg.sfreq
    return peaks


def heart_rate(beats: Array) -> float:
    """Beats a minute: 60 over the mean interval."""
    return float(60 / np.diff(beats).mean())


def beats_are_doubtful(ecg: Signals) -> bool:
    """Whether sound detectors could disagree: the count hangs on a setting, or an interval is out of line."""
    energy = _qrs_energy(ecg)
    intervals = np.diff(_r_peaks(ecg, energy, 1, 0.5))
    if len(intervals) < 2 or len(_r_peaks(ecg, energy, 0.97, 0.4)) != len(_r_peaks(ecg, energy, 1.03, 0.65)):
        return True
    return bool(np.abs(intervals / np.median(intervals) - 1).max() > 0.35)
