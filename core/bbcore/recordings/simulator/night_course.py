"""What happens in a night: its stages, and the times of its events. `whole_night` makes signals of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bbcore.recordings.nights import EPOCH_SECONDS, Stages, asleep
from bbcore.recordings.simulator.waves import generator
from bbcore.recordings.sources import Source
from bbcore.recordings.stages import STAGES, UNSCORED
from bbcore.recordings.traces import Annotation, Array

EPOCHS = 900
SECONDS = EPOCHS * EPOCH_SECONDS
BREATHING_EVENTS = ("obstructive_apnea", "central_apnea", "mixed_apnea", "hypopnea")

_EVENTS_AN_HOUR = ((1, 4), (7, 13), (18, 27), (34, 55))
_MISTAKEN_FOR = {"W": ["N1"], "N1": ["W", "N2", "N2", "REM"], "N2": ["N1", "N3"], "N3": ["N2"], "REM": ["N1", "N2"]}


@dataclass(frozen=True)
class Course:
    seed: int
    stages: Stages
    events: list[Annotation]

    def by_stage(self, values: Sequence[float]) -> Array:
        """For each epoch its stage's value, given those of W, N1, N2, N3 and REM."""
        return np.select([self.stages == stage for stage in STAGES], values).astype(float)

    def spans(self, *labels: str) -> Array:
        """A row of onset and duration for each event."""
        return np.array([event[:2] for event in self.events if event.label in labels]).reshape(-1, 2)


def course(seed: int) -> Course:
    rng = generator(seed, "course")
    bare = Course(seed, _stages(rng), [])
    breathing = list(_breathing_events(rng, bare, rng.uniform(*_EVENTS_AN_HOUR[seed % len(_EVENTS_AN_HOUR)])))
    events = [*breathing, *_arousals(rng, bare, breathing), *_brain_events(rng, bare), *_eye_events(rng, bare)]
    events += _labelled("probe_off", rng.uniform(0, SECONDS - 400, rng.integers(2, 7)), rng, (20, 360))
    return Course(seed, bare.stages, sorted(events))


def _stages(rng: Generator) -> Stages:
    stages = [stage for stage, epochs in _bouts(rng) for _ in range(1 + int(rng.gamma(3, epochs / 3)))]
    morning = int(rng.integers(6, 40))
    return np.array((stages + ["W"] * EPOCHS)[: EPOCHS - morning] + ["W"] * morning, dtype="U3")


def _bouts(rng: Generator) -> Iterator[tuple[str, float]]:
    """Each with its typical length in epochs. Deep sleep fades over the night, and REM grows."""
    restlessness, depth = rng.uniform(0.15, 0.5), rng.uniform(0.6, 1.3)
    yield from (("W", 10), ("W", 22), ("N1", 3), ("W", 2))
    for cycle in range(9):
        deep = [("N3", 3), ("N2", 2), *[("N3", 28 * depth * 0.6**cycle)] * 2] if cycle < 2 or rng.random() < 0.5 else []
        light, rem = ("N2", 24 + 3 * cycle), ("REM", min(8 + 4 * cycle, 20))
        for stage, epochs in (("N1", 4), light, light, *deep, light, rem, rem):
            yield stage, epochs
            if epochs > 4 and rng.random() < restlessness:
                yield "W", 25 if rng.random() < 0.12 else 1.5
                yield "N1", 2.5
                yield ("REM" if stage == "REM" else "N2"), 3


def _labelled(label: str, onsets: Array, rng: Generator, lasting: tuple[float, float]) -> list[Annotation]:
    durations = rng.uniform(*lasting, len(onsets))
    return [Annotation(onset, duration, label) for onset, duration in np.c_[onsets, durations].round(2).tolist()]


def _times(rng: Generator, per_minute: Array, slot: float) -> Array:
    """At each epoch's rate, with at most one in a slot of so many seconds, in its first third."""
    starts = np.arange(10, SECONDS - 20, slot)
    chosen = starts[rng.random(len(starts)) < per_minute[(starts // EPOCH_SECONDS).astype(int)] * slot / 60]
    times: Array = chosen + rng.uniform(0, slot / 3, len(chosen))
    return times


def _breathing_events(rng: Generator, night: Course, per_hour: float) -> Iterator[Annotation]:
    """They come in runs, as when lying on the back. Shallow breaths and short pauses are no apneas or hypopneas."""
    sleeping = asleep(night.stages)
    risk = night.by_stage((0, 1.4, 1, 0.35, np.exp(rng.uniform(-1, 1.6))))
    risk *= np.repeat(rng.choice([0.4, 1.6], EPOCHS // 60), 60)
    risk *= per_hour / risk[sleeping].mean()
    # No event begins during another or its recovery, so the free time needs a higher rate.
    chances = risk / np.maximum(3600 - 50 * risk, 600) * 5
    hypopneas, central = rng.uniform(0.25, 0.65), rng.choice([0.05, 0.15, 0.6])
    shares = [*(1 - hypopneas) * np.array([0.9 * (1 - central), central, 0.1 * (1 - central)]), hypopneas]
    free = 0.0
    for slot, draw in enumerate(rng.random(SECONDS // 5 - 30).tolist()):
        epoch = 5 * slot // EPOCH_SECONDS
        if 5 * slot < free or not sleeping[epoch] or draw > chances[epoch] + 0.008:
            continue
        if draw < chances[epoch]:
            label, duration = str(rng.choice(BREATHING_EVENTS, p=shares)), 13 + min(rng.gamma(2.5, 4.5), 35)
        else:
            label, duration = (
                ("shallow_breaths", rng.uniform(14, 25)) if rng.random() < 0.6 else ("pause", rng.uniform(4, 7))
            )
        onset = 5 * slot + rng.uniform(0, 5)
        yield Annotation(round(onset, 2), round(duration, 2), label)
        free = onset + duration + rng.uniform(18, 30)


def _arousals(rng: Generator, night: Course, breathing: list[Annotation]) -> list[Annotation]:
    ends = np.array([onset + duration for onset, duration, label in breathing if label in BREATHING_EVENTS])
    spontaneous = _times(rng, night.by_stage((0, 2, 1, 0.4, 1)) * rng.uniform(0.08, 0.25), 30)
    onsets = np.sort(np.r_[ends[rng.random(len(ends)) < rng.uniform(0.4, 0.8)], spontaneous])
    onsets = onsets[(np.diff(onsets, prepend=0) > 25) & asleep(night.stages)[(onsets // EPOCH_SECONDS).astype(int)]]
    return _labelled("arousal", onsets, rng, (4, 13))


def _brain_events(rng: Generator, night: Course) -> list[Annotation]:
    """A share of the spindles ride on slow waves, at a phase that is the person's own."""
    fading = np.linspace(1.15, 0.7, EPOCHS) * rng.lognormal(0, 0.25, EPOCHS)
    onsets = _times(rng, night.by_stage((0, 0, 1.8, rng.uniform(13, 19), 0)) * fading, 2)
    waves = _labelled("slow_wave", onsets, rng, (0.9, 1.35))
    free = _times(rng, night.by_stage((0, 0.1, 1, 0.3, 0)) * rng.uniform(2, 5.5), 3)
    spans = np.array([wave[:2] for wave in waves])[rng.random(len(waves)) < rng.uniform(0.1, 0.25)]
    riding = spans[:, 0] + spans[:, 1] * rng.normal(rng.uniform(0.35, 1), 0.08, len(spans))
    centres = np.sort(np.r_[free, riding])
    spindles = _labelled("spindle", centres[np.diff(centres, prepend=0) > 2.5], rng, (0.7, 2))
    return waves + [one._replace(onset=round(one.onset - one.duration / 2, 2)) for one in spindles]


def _eye_events(rng: Generator, night: Course) -> list[Annotation]:
    """Rapid eye movements come in bursts, with quiet REM between them."""
    bursts = _times(rng, night.by_stage((0, 0, 0, 0, 1)) * rng.uniform(1.2, 3), 12)
    rapid = [start + np.cumsum(rng.uniform(0.7, 1.8, rng.integers(1, 7))) for start in bursts]
    awake = night.by_stage((1, 0, 0, 0, 0)) * rng.uniform(0, 1, EPOCHS)
    return [
        *_labelled("eye_movement", np.concatenate([[], *rapid]), rng, (0.06, 0.14)),
        *_labelled("saccade", _times(rng, 10 * awake, 2), rng, (0.04, 0.08)),
        *_labelled("blink", _times(rng, 12 * awake, 2), rng, (0.25, 0.4)),
    ]


def five_scorers(seed: int) -> Source:
    """Hypnograms only. Scorers draw a bout's borders apart, lean to some stages, and leave a few epochs unscored."""
    rng = generator(seed, "scorers")
    truth = _stages(rng)
    return Source(scorings=[_as_scored(rng, truth) for _ in range(5)])


def _as_scored(rng: Generator, truth: Stages) -> Stages:
    care = rng.uniform(0.5, 1.6)
    shifts = np.repeat(rng.normal(0, care, EPOCHS // 10), 10).round().astype(int)
    stages: Stages = truth[(np.arange(EPOCHS) + shifts).clip(0, EPOCHS - 1)]
    for stage, doubt in zip(STAGES, (0.04, 0.12, 0.025, 0.06, 0.025), strict=True):
        for first in np.flatnonzero((truth == stage) & (rng.random(EPOCHS) < doubt * care * rng.lognormal(0, 0.6))):
            stages[first : first + rng.integers(1, 4)] = rng.choice(_MISTAKEN_FOR[stage])
    for first in rng.integers(0, EPOCHS, rng.integers(0, 4)):
        stages[first : first + rng.integers(1, 15)] = UNSCORED
    return stages


CONDITIONS = {"five_scorers": five_scorers}
