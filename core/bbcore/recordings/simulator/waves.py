"""The parts that simulated signals are made of."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from bbcore.base.files import derive_seed
from bbcore.recordings.traces import Array, Channel, lazy_channel


def channels(labels: Sequence[str], unit: str, sfreq: float, seconds: int, make: Callable[[], Array]) -> list[Channel]:
    """`make` gives a row for each label. It is called on first use, so it must draw from a generator of its own."""
    rows = functools.cache(lambda: np.atleast_2d(make()))
    return [
        lazy_channel(label, unit, sfreq, round(seconds * sfreq), functools.partial(lambda row: rows()[row], index))
        for index, label in enumerate(labels)
    ]


def generator(seed: int, *parts: object) -> Generator:
    """One for each part of a recording, so that no part depends on which others were made."""
    return np.random.default_rng(derive_seed(seed, *parts))


def _shaped_noise(rng: Generator, rows: int, samples: int, gain: Array) -> Array:
    noise = rng.standard_normal((rows, samples))
    spectrum = np.fft.rfft(noise)
    spectrum *= gain
    np.fft.irfft(spectrum, samples, out=noise)
    for row in noise:  # which stays in the processor's cache
        row /= row.std()
    return noise


def background(rng: Generator, rows: int, samples: int, sfreq: float, exponent: float) -> Array:
    """Noise of unit variance whose power falls as 1/f to the exponent, behind a 0.5 Hz high-pass."""
    freqs = np.fft.rfftfreq(samples, 1 / sfreq)
    return _shaped_noise(rng, rows, samples, np.maximum(freqs, 1.0) ** (-exponent / 2) * np.minimum(freqs / 0.5, 1))


def rhythm(rng: Generator, samples: int, sfreq: float, centre: float, width: float) -> Array:
    """A waxing and waning oscillation of unit variance."""
    freqs = np.fft.rfftfreq(samples, 1 / sfreq).astype(float)
    wave: Array = _shaped_noise(rng, 1, samples, bump(freqs, centre, width))[0]
    return wave


def add_source(eeg: Array, size: float, gains: Array, wave: Array) -> None:
    """`eeg += size * np.outer(gains, wave)`, a row at a time, which spares two large arrays."""
    for row, gain in zip(eeg, gains, strict=True):
        row += size * (gain * wave)


def bump(axis: Array, centre: float | Array, width: float | Array) -> Array:
    return np.exp(-0.5 * ((axis - centre) / width) ** 2)


def event_times(rng: Generator, seconds: float, per_minute: float, gap: float) -> Array:
    """Random times, at least `gap` seconds apart and from the ends."""
    times = np.cumsum(gap + rng.exponential(60 / per_minute - gap, int(seconds / gap)))
    return times[times < seconds - gap]
