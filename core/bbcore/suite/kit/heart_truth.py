"""An ECG as withheld truth: its beats, and the EEG channels in which they can just be found."""

from functools import lru_cache

import numpy as np
from scipy import signal

from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import Array
from bbcore.suite.kit.draft import Draft
from bbcore.suite.kit.heart import r_peaks
from bbcore.suite.kit.heart_field import LAGS, RATE, whiten
from bbcore.suite.kit.resampling import resampled
from bbcore.suite.kit.signals import Signals, read_signals
from bbcore.suite.kit.spectra import band_pass

_PADDING_SECONDS = 3


def matched_beats(ecg: Signals) -> Array:
    """The times of the R peaks, each placed by the whole QRS complex."""
    reach, ecg = round(0.08 * ecg.sfreq), ecg.with_data(np.nan_to_num(ecg.data))
    trace = band_pass(ecg.data[0], ecg.sfreq, 5, min(35, 0.45 * ecg.sfreq), order=2)
    rough = np.round(r_peaks(ecg, 0.2) * ecg.sfreq if trace.any() else np.empty(0)).astype(int)
    if len(rough) < 4:
        raise Unfit("its ECG has no clear beats")
    shape = np.median(trace[np.add.outer(rough, np.arange(-reach, reach + 1))], axis=0)
    match = signal.correlate(trace, shape, "same") / (shape @ shape)
    beats: Array = signal.find_peaks(match, 0.5, distance=0.33 * ecg.sfreq)[0] / ecg.sfreq
    return beats


@lru_cache(1)  # each draw on a recording asks again
def with_beats(source: Source) -> tuple[Source, Array]:
    """The source without its last seconds, which may be padding, and its first ECG's beats, if they are regular."""
    part = source.between(0, source.seconds - _PADDING_SECONDS)
    beats = matched_beats(read_signals(part, part.names("ecg")[:1]))
    gaps = np.diff(beats)
    is_broken = len(beats) < part.seconds / 2 or np.diff([0, *beats, part.seconds]).max() > 3
    if is_broken or np.mean(np.abs(np.diff(np.log(gaps))) > 0.35) > 0.03:
        raise Unfit("its ECG has no clear, regular beats")
    return part, beats


def trace_strength(eeg: Signals, beats: Array) -> float:
    """The energy of the average beat in whitened EEG, less what noise gives it: the square of one beat's d'."""
    places = np.round(beats[1:-2] * RATE).astype(int)
    epochs = whiten([eeg.data], eeg.sfreq)[0].take(places[:, None] + 2 * LAGS, axis=1, mode="clip")
    return float(np.sum(epochs.mean(axis=1) ** 2 - epochs.var(axis=1, ddof=1) / len(places)))


def faint_sites(draft: Draft, source: Source, beats: Array, count: int, least: float) -> list[str]:
    """Of eight drawn sets of EEG channels, that with the weakest `trace_strength` which is at least `least`."""
    eeg = _at_100_hz(source)
    drawn = [sorted(draft.rng.sample(eeg.names, count), key=eeg.names.index) for _ in range(8)]
    usable = [(found, sites) for sites in drawn if (found := trace_strength(eeg.pick(sites), beats)) >= least]
    if not usable:
        raise Unfit("the heart leaves too little trace in its EEG")
    return min(usable)[1]


@lru_cache(1)
def _at_100_hz(source: Source) -> Signals:
    eeg = read_signals(source)
    return Signals(eeg.names, resampled(np.nan_to_num(eeg.data), eeg.sfreq, 100), 100)
