"""Marking the cycles of a rhythm in short, shuffled clips, after a calibration in which they are marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, ndimage, signal, special

from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.traces import Array
from bbcore.suite.kit.draft import Draft
from bbcore.suite.kit.signals import Signals, read_signals

CALIBRATION, CLIPS, MARKS = "input/calibration.edf", "input/clips.edf", "input/marks.csv"
_PHASES = np.arange(60) / 60
_RATES = np.linspace(-3, 3, 25)
"""In standard deviations."""
_STEPS = 200
"""In a clip, at which a mark may lie."""


def give(draft: Draft, source: Source, marks: Array, known: int, seconds: int) -> Array:
    """Give one channel's first `known` seconds with their marks, and clips of the rest. Returns the clips' starts."""
    (channel,) = source.channels
    if abs(seconds * channel.sfreq - round(seconds * channel.sfreq)) > 1e-3:
        raise Unfit(f"{seconds} s are no whole number of its samples")
    slots = np.arange(known + 1, source.seconds - seconds - 1, seconds + 1)
    first = np.round(draft.noise.permutation(slots + draft.noise.uniform(0, 0.5, len(slots))) * channel.sfreq)
    clips = channel.data[first.astype(int)[:, None] + np.arange(round(seconds * channel.sfreq))]
    draft.give(CALIBRATION, source=source.between(0, known), types=[channel.kind])
    laid = replace(source, channels=[channel.with_data(clips.ravel())], events=[])
    draft.give(CLIPS, source=laid, types=[channel.kind])
    draft.give_table(MARKS, {"time_s": marks[marks < known]})
    starts: Array = first / channel.sfreq
    return starts


def end_to_end(marks: Array, starts: Array, seconds: int) -> Array:
    """The marks that lie in the clips, on the clock of `CLIPS`."""
    since = marks - starts[:, None]
    times: Array = (since + seconds * np.arange(len(starts))[:, None])[(since >= 0) & (since < seconds)]
    return times


def read(kind: str) -> tuple[Signals, Array, Signals]:
    """The calibration, its marks, and the clips."""
    known, clips = (read_signals(path, kind=kind) for path in (CALIBRATION, CLIPS))
    return known, pd.read_csv(MARKS).time_s.to_numpy(), clips


class Samples(NamedTuple):
    """By clip and sample, where the first clips are the calibration, cut up. A weight of 0 stands for no sample."""

    times: Array
    """In seconds from the clip's start."""
    values: Array
    """With a last axis of features."""
    weights: Array


class CycleModel(NamedTuple):
    """Features as harmonics of a phase that runs evenly in each clip. They are learnt from all the other clips."""

    known: int
    seconds: int
    harmonics: int
    rate_spread: float
    """The SD of the clips' log rates around the calibration's."""
    drift: float
    """The share of each clip's mean that is removed."""
    trust: float
    """The weight of the evidence, which is less than 1 if its errors are not independent."""
    penalty: float

    def likeliest(self, views: Sequence[Samples], marks: Array, within: float) -> Array:
        """On the clock of `CLIPS`, the times likeliest to lie `within` seconds of a mark, by all sets of features."""
        rates = np.exp(_RATES * self.rate_spread) / np.median(np.diff(marks))
        chances = np.mean([self._chances(one, marks, rates) for one in views], axis=0)
        steps, sfreq = (np.arange(_STEPS) + 0.5) * self.seconds / _STEPS, _STEPS / self.seconds
        at_start = np.round(-np.outer(rates, steps) * len(_PHASES)).astype(int) % len(_PHASES)
        density = rates @ chances[:, np.arange(len(rates))[:, None], at_start] * len(_PHASES) / sfreq
        near = ndimage.convolve1d(density, signal.windows.hann(2 * round(2 * within * sfreq) + 1), mode="constant")
        peaks = (signal.find_peaks(one, 0.25, distance=0.6 * sfreq / np.median(rates))[0] for one in near)
        return np.concatenate([clip * self.seconds + steps[one] for clip, one in enumerate(peaks)])

    def _chances(self, samples: Samples, marks: Array, rates: Array) -> Array:
        """By clip, rate and phase at the clip's start, from expectation and maximisation."""
        starts = np.arange(0, self.known, self.seconds)[:, None]
        known, clips = (Samples(*(one[part] for one in samples)) for part in np.s_[: len(starts), len(starts) :])
        phases = _phases_at(known.times + starts, marks)[:, None]
        known_cross, known_gram = (one.sum(axis=(0, 1)) for one in self._products(known, phases)[:2])
        cross, gram, total = self._products(clips, rates[:, None] * clips.times[:, None])
        turns, count = _turns(self.harmonics), max(1, int(np.count_nonzero(clips.weights)))
        start = known_gram + self.penalty * np.diag(np.repeat(np.arange(1.0, self.harmonics + 1), 2))
        floor = np.diag(0.05 * np.diag(total) / count + 1e-9)
        learnt = prior = special.softmax(-0.5 * _RATES**2)
        shapes, noise = (known_cross @ np.linalg.inv(start))[None], total / count
        for _ in range(12):
            turned = shapes[:, None] @ turns
            white = self.trust * np.linalg.inv(noise + floor) @ turned
            fits = _inner(cross, white) - _inner(gram, turned.swapaxes(2, 3) @ white) / 2
            chances = special.softmax(fits + np.log(learnt)[:, None], axis=(1, 2))
            learnt = ndimage.gaussian_filter1d(chances.sum(axis=(0, 2)), 0.7) + 5 * prior
            own_cross = np.sum(_mixed(chances, cross) @ turns.swapaxes(1, 2), axis=1)
            own_gram = np.sum(turns @ _mixed(chances, gram) @ turns.swapaxes(1, 2), axis=1)
            all_cross, all_gram = own_cross.sum(axis=0), own_gram.sum(axis=0)
            shapes = (known_cross + all_cross - own_cross) @ np.linalg.inv(start + all_gram - own_gram)
            noise = (total - all_cross @ np.linalg.solve(start + all_gram, all_cross.T)) / count
        # Only the calibration tells where in the cycle the marks lie.
        fits = np.sum(white.mean(axis=0) * (known_cross - turned.mean(axis=0) @ known_gram / 2), axis=(1, 2))
        late = np.angle(special.softmax(fits) @ np.exp(2j * np.pi * _PHASES)) / (2 * np.pi)
        return np.asarray(np.roll(chances, -round(late * len(_PHASES)), axis=2))

    def _products(self, samples: Samples, phases: Array) -> tuple[Array, Array, Array]:
        """By clip and rate, of the features and of the harmonics with the harmonics. Then of the features, in all."""
        harmonics = np.exp(2j * np.pi * phases[..., None] * np.arange(1, self.harmonics + 1)).view(float)
        weights = samples.weights[:, None, :, None]
        shares = self.drift * weights / (weights.sum(axis=2, keepdims=True) + 1e-9)
        values, waves = (
            (one - np.sum(shares * one, axis=2, keepdims=True)) * np.sqrt(weights)
            for one in (samples.values[:, None], harmonics)
        )
        return values.swapaxes(2, 3) @ waves, waves.swapaxes(2, 3) @ waves, np.einsum("crnd,crne->de", values, values)


def _phases_at(times: Array, marks: Array) -> Array:
    """In cycles since the first mark. Beyond the marks the usual rate goes on."""
    beyond = (times - times.clip(marks[0], marks[-1])) / np.median(np.diff(marks))
    phases: Array = np.interp(times, marks, np.arange(len(marks))) + beyond
    return phases


def _turns(harmonics: int) -> Array:
    """For each of `_PHASES`, the matrix that advances the harmonics' cosines and sines by it."""
    angles = 2 * np.pi * np.outer(_PHASES, np.arange(1, harmonics + 1))
    cos, sin = np.cos(angles), np.sin(angles)
    blocks = np.stack([cos, -sin, sin, cos], axis=-1).reshape(*angles.shape, 2, 2)
    return np.array([linalg.block_diag(*one) for one in blocks])


def _inner(by_rate: Array, by_phase: Array) -> Array:
    first, second = (one.reshape(*one.shape[:2], -1) for one in (by_rate, by_phase))
    return first @ second.swapaxes(1, 2)


def _mixed(chances: Array, by_rate: Array) -> Array:
    flat = chances.swapaxes(1, 2) @ by_rate.reshape(*by_rate.shape[:2], -1)
    return flat.reshape(*flat.shape[:2], *by_rate.shape[2:])
