"""A night's hypnogram, and a stretch of light sleep with spindles."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from bbcore.recordings.nights import EPOCH_SECONDS
from bbcore.recordings.simulator.waves import background, bump, channels, event_times, generator
from bbcore.recordings.sources import Source
from bbcore.recordings.stages import UNSCORED, stage_named
from bbcore.recordings.traces import Annotation, Array


def night(seed: int) -> Source:
    """Annotations only, in the manner of Sleep-EDF: R&K stages, movement time, and hours of wake around the night."""
    notes, stages = [], list[str]()
    for stage, epochs in _bouts(generator(seed, "night")):
        text = "Movement time" if stage == "M" else f"Sleep stage {stage}"
        notes.append(Annotation(len(stages) * EPOCH_SECONDS, int(epochs) * EPOCH_SECONDS, text))
        stages += [stage_named(text) or UNSCORED] * int(epochs)
    return Source(events=notes, scorings=[np.array(stages)])


def _bouts(rng: Generator) -> Iterator[tuple[str, int | np.integer]]:
    yield "W", rng.integers(120, 480)
    restlessness = rng.uniform(0.15, 0.6)
    for cycle in range(rng.integers(4, 7)):
        # Deep sleep fades over the night, and REM grows.
        deep = ["3", "4", "3"] if cycle < 2 else ["3"] if cycle < 4 else []
        for stage in ("1", "2", *deep, "2", "R"):
            typical = {"1": 6, "2": 22 + 5 * cycle, "3": 12, "4": 28, "R": 14 + 8 * cycle}[stage]
            yield stage, 1 + int(rng.gamma(4, typical / 4))
            if stage != "1" and rng.random() < restlessness:
                yield ("M", 1) if rng.random() < 0.2 else ("W", 1 + int(rng.exponential(7)))
                yield "1", rng.integers(1, 5)
    yield "W", rng.integers(120, 480)
    yield "?", rng.integers(20, 200)


def light_sleep(seed: int) -> Source:
    """Ten minutes of N2: spindles, K-complexes and mains hum over a steep background."""
    names, sfreq, seconds = ("EEG Fz", "EEG C3", "EEG C4"), 200, 600
    return Source(
        channels(names, "uV", sfreq, seconds, lambda: _n2(generator(seed, "sleep"), len(names), sfreq, seconds))
    )


def _n2(rng: Generator, rows: int, sfreq: int, seconds: int) -> Array:
    times = np.arange(seconds * sfreq) / sfreq
    eeg = rng.uniform(14, 22) * background(rng, rows, times.size, sfreq, rng.uniform(1.7, 2.1))
    eeg += rng.uniform(0.5, 3) * np.sin(2 * np.pi * 50 * times)
    spindle_hz = rng.uniform(12, 14.5)
    for centre in event_times(rng, seconds, rng.uniform(2.5, 7), 3.0):
        near = _around(centre, sfreq)
        wave = np.sin(2 * np.pi * rng.normal(spindle_hz, 0.3) * (times[near] - centre))
        eeg[:, near] += np.outer(rng.uniform(12, 38, rows), wave * bump(times[near], centre, rng.uniform(0.2, 0.5)))
    for centre in event_times(rng, seconds, 1.5, 5.0):
        near = _around(centre, sfreq)
        complex_ = 0.6 * bump(times[near], centre + 0.45, 0.2) - bump(times[near], centre, 0.13)
        eeg[:, near] += np.outer((1, 0.7, 0.7), rng.uniform(70, 130) * complex_)
    return eeg


def _around(centre: float, sfreq: int) -> slice:
    """Beyond 20 s the widest of the bumps is exactly 0."""
    return slice(max(0, int((centre - 20) * sfreq)), int((centre + 20) * sfreq))


CONDITIONS = {"night": night, "sleep": light_sleep}
