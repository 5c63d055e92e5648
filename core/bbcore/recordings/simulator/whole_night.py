"""A polysomnogram of seven and a half hours, with its scoring. Each channel is made by itself, in single precision."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import fft, ndimage

from bbcore.recordings.nights import EPOCH_SECONDS
from bbcore.recordings.simulator.night_course import BREATHING_EVENTS, SECONDS, Course, course
from bbcore.recordings.simulator.waves import bump, channels, generator
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Array

EEG_RATE, EMG_RATE, ECG_RATE, BREATH_RATE = 100, 200, 200, 25
_BLOCK_SECONDS, _FADE_SECONDS = 10, 2
_FREQS = np.arange((_BLOCK_SECONDS + _FADE_SECONDS) * EEG_RATE // 2 + 1) / (_BLOCK_SECONDS + _FADE_SECONDS)
_SECONDS = np.arange(SECONDS, dtype=float)


def whole_night(seed: int) -> Source:
    night = course(seed)
    makers: list[tuple[str, str, int, Callable[[Course], Array]]] = [
        ("EEG C4-M1", "uV", EEG_RATE, functools.partial(_eeg, occipital=False)),
        ("EEG O2-M1", "uV", EEG_RATE, functools.partial(_eeg, occipital=True)),
        ("EOG E1-M2", "uV", EEG_RATE, functools.partial(_eog, side=1)),
        ("EOG E2-M2", "uV", EEG_RATE, functools.partial(_eog, side=-1)),
        ("EMG chin", "uV", EMG_RATE, _chin),
        ("ECG", "mV", ECG_RATE, _ecg),
        ("Airflow", "a.u.", BREATH_RATE, _airflow),
        ("Thorax", "a.u.", BREATH_RATE, functools.partial(_effort, obstructed=-0.6)),
        ("Abdomen", "a.u.", BREATH_RATE, functools.partial(_effort, obstructed=0.8)),
        ("SpO2", "%", 1, _oxygen),
    ]
    made = [
        channels([name], unit, rate, SECONDS, functools.partial(make, night))[0] for name, unit, rate, make in makers
    ]
    return Source(made, night.events, [night.stages])


CONDITIONS = {"whole_night": whole_night}


def _level(night: Course, rng: Generator, by_stage: Sequence[float], unrest: float, blur: float = 8) -> Array:
    """For each second. It follows the stage, though not at once, and wanders by a share of about `unrest`."""
    steps = np.repeat(np.log(night.by_stage(by_stage)), EPOCH_SECONDS)
    wander = sum(np.interp(_SECONDS, _SECONDS[::step], rng.normal(0, 0.85, SECONDS // step)) for step in (20, 300))
    level: Array = np.exp(ndimage.gaussian_filter1d(steps, blur) + unrest * wander)
    return level


def _add(trace: Array, sfreq: int, onsets: Array, seconds: float, shape: Callable[[Array], Array]) -> None:
    """Add events. `shape` takes the time since each onset, one row an event."""
    samples = np.ceil(onsets * sfreq).astype(int)[:, None] + np.arange(round(seconds * sfreq))
    waves = shape((samples / sfreq - onsets[:, None]).astype(np.float32))
    np.add.at(trace, samples.clip(0, len(trace) - 1).ravel(), waves.astype(trace.dtype).ravel())


def _sizes(rng: Generator, low: float, high: float, events: Array) -> Any:
    return rng.uniform(low, high, (len(events), 1)).astype(np.float32)


def _plateau(since: Array, lasting: Array, edge: float) -> Array:
    height: Array = np.minimum(since / edge, (lasting - since) / edge).clip(0, 1)
    return height


def _hiss(rng: Generator, samples: int) -> Any:
    return rng.standard_normal(samples, dtype=np.float32)


def _rhythms(rng: Generator, parts: Sequence[tuple[Array, Array]]) -> Array:
    """Noise at the EEG's rate. Each part is the shape of a power spectrum, and its RMS in each second."""
    shapes = np.array([shape / shape.sum() for shape, _ in parts], dtype=np.float32)
    levels = np.array([level[_BLOCK_SECONDS // 2 :: _BLOCK_SECONDS] for _, level in parts], dtype=np.float32)
    gains = np.sqrt(levels.T**2 @ shapes) * (len(_FREQS) - 1)
    blocks = fft.irfft(_hiss(rng, 2 * gains.size).view(np.complex64).reshape(gains.shape) * gains)
    hop, fade = _BLOCK_SECONDS * EEG_RATE, np.linspace(0, np.pi / 2, _FADE_SECONDS * EEG_RATE, dtype=np.float32)
    blocks[1:, : len(fade)] = blocks[1:, : len(fade)] * np.sin(fade) + blocks[:-1, hop:] * np.cos(fade)
    noise: Array = blocks[:, :hop].ravel()
    return noise


def _falling(exponent: float) -> Array:
    power: Array = np.maximum(_FREQS, 1.0) ** -exponent * np.minimum(_FREQS / 0.5, 1) ** 2
    return power


def _add_slow_waves(trace: Array, night: Course, gain: float) -> None:
    """A trough and then a crest, the same on every lead but for their size."""
    rng, waves = generator(night.seed, "slow waves"), night.spans("slow_wave")
    heights = gain * rng.uniform(0.85, 1.2) * _sizes(rng, 35, 95, waves)

    def wave(since: Array) -> Array:
        swing = -np.sin(2 * np.pi * np.minimum(since / waves[:, 1:].astype(np.float32), 1))
        shaped: Array = heights * (swing - 0.15 * swing**2)
        return shaped

    _add(trace, EEG_RATE, waves[:, 0], 1.4, wave)


def _eeg(night: Course, occipital: bool) -> Array:
    person, rng = generator(night.seed, "night brain"), generator(night.seed, "night EEG", occipital)
    alpha_hz, spindle_hz, alpha = person.uniform(8.8, 11), person.uniform(12, 14.5), person.uniform(7, 15)
    slow = (0.6 if occipital else 1) * np.linspace(1.15, 0.8, SECONDS) ** person.uniform(0.2, 1.5)
    parts = [
        (_falling(person.uniform(1.7, 2.1)), _level(night, person, (9, 10, 13, 15, 9.5), 0.12)),
        (bump(_FREQS, 1.3, 0.9) * _falling(0), slow * _level(night, person, (3, 4, 9, 20, 3.5), 0.2, blur=30)),
        (bump(_FREQS, 5.5, 1.5), _level(night, person, (3, 5.5, 5, 5, 5.5), 0.15)),
        (bump(_FREQS, alpha_hz, 0.7), (1 + 0.7 * occipital) * _level(night, person, (alpha, 3, 2, 2, 2.5), 0.25)),
        (bump(_FREQS, 22, 8), person.uniform(0.8, 1.25) * _level(night, person, (5, 2.8, 1.8, 1.4, 2.3), 0.15)),
        (bump(_FREQS, 49.9, 0.05), np.full(SECONDS, rng.uniform(0.3, 2))),  # what the anti-alias filter leaves of hum
    ]
    eeg = _rhythms(rng, parts)
    _add_slow_waves(eeg, night, 0.5 if occipital else 1)
    spindles, arousals = night.spans("spindle"), night.spans("arousal")
    heights = (0.45 if occipital else 1) * _sizes(person, 13, 36, spindles)
    pitch, lasting = 2 * np.pi * _sizes(person, spindle_hz - 0.5, spindle_hz + 0.5, spindles), spindles[:, 1:]
    _add(eeg, EEG_RATE, spindles[:, 0], 2, lambda t: heights * np.sin(pitch * t) * _plateau(t, lasting, 0.4))

    def quickening(since: Array) -> Array:
        fast = _sizes(rng, 4, 9, arousals) * np.diff(_hiss(rng, since.size + 1)).reshape(since.shape)
        waking: Array = (fast + alpha * np.sin(2 * np.pi * alpha_hz * since)) * _plateau(since, arousals[:, 1:], 0.3)
        return waking

    _add(eeg, EEG_RATE, arousals[:, 0], 13, quickening)
    eeg *= person.uniform(0.85, 1.2)
    return eeg


def _eog(night: Course, side: int) -> Array:
    """Eye movements are opposite on the two sides. Blinks, and the slow waves that reach the eyes, are alike."""
    eyes, rng = generator(night.seed, "night eyes"), generator(night.seed, "night EOG", side)
    eog = _rhythms(rng, [(_falling(1.8), _level(night, rng, (8, 7, 8, 12, 6.5), 0.12))])
    rolling = _level(night, eyes, (12, 22, 2, 1, 4), 0.35)
    eog += side * _rhythms(eyes, [(bump(_FREQS, 0.25, 0.08), rolling)])
    _add_slow_waves(eog, night, 0.35)
    moves, blinks = night.spans("eye_movement", "saccade"), night.spans("blink")
    heights = side * _sizes(eyes, 35, 170, moves) * eyes.choice([-1, 1], (len(moves), 1))
    # The amplifier's high-pass brings each step back to the baseline.
    _add(eog, EEG_RATE, moves[:, 0], 3, lambda t: heights * np.minimum(t / moves[:, 1:], 1) * np.exp(-t / 0.45))
    _add(eog, EEG_RATE, blinks[:, 0], 0.4, lambda t: _sizes(eyes, 50, 120, blinks) * bump(t, 0.2, 0.06))
    return eog


def _chin(night: Course) -> Array:
    """Tone falls with sleep and is least in REM, where there are twitches. Arousals bring it back."""
    rng, rate = generator(night.seed, "night chin"), 10
    tone = np.repeat(_level(night, rng, (14, 8, 5.5, 5, rng.uniform(1.5, 2.8)), 0.2, blur=4), rate)
    arousals, moves = night.spans("arousal"), night.spans("eye_movement", "saccade")
    twitches = moves[rng.random(len(moves)) < rng.uniform(0.05, 0.5)]
    _add(tone, rate, arousals[:, 0], 13, lambda t: _sizes(rng, 6, 25, t) * _plateau(t, arousals[:, 1:], 0.5))
    _add(tone, rate, twitches[:, 0], 1, lambda t: _sizes(rng, 6, 25, t) * (t < _sizes(rng, 0.15, 0.9, t)))
    gains = (rng.uniform(0.6, 1.5) * tone / np.sqrt(2)).astype(np.float32)
    emg: Array = np.diff(_hiss(rng, SECONDS * EMG_RATE + 1)).reshape(len(tone), -1) * gains[:, None]
    emg += rng.uniform(0.1, 0.6) * np.sin(2 * np.pi * 50 * np.arange(emg.shape[1]) / EMG_RATE)
    return emg.ravel()


def _breath_phase(night: Course, sfreq: int) -> Array:
    rng = generator(night.seed, "night breaths")
    uneven = np.repeat(night.by_stage((0.14, 0.08, 0.05, 0.03, 0.14)), EPOCH_SECONDS)
    hertz = rng.uniform(0.21, 0.29) * _level(night, rng, (1.08, 1, 0.97, 0.95, 1.1), 0.03)
    hertz *= np.exp(uneven * np.repeat(rng.normal(size=SECONDS // 4), 4))
    phase: Array = 2 * np.pi * np.cumsum(np.repeat(hertz / sfreq, sfreq))
    return phase


def _breathing(night: Course, rng: Generator, left: dict[str, tuple[float, float]], lead: float) -> Array:
    """`left` is the range of the depth that remains in each kind of event. Deep breaths follow it."""
    depth = np.repeat(_level(night, rng, (1.1, 1, 1, 1, 0.92), 0.05), BREATH_RATE)
    depth *= np.repeat(generator(night.seed, "night depths").lognormal(0, 0.06, SECONDS // 4), 4 * BREATH_RATE)
    for onset, duration, label in night.events:
        if label in left:
            first, stop = round(onset * BREATH_RATE), round((onset + duration) * BREATH_RATE)
            depth[first:stop] *= rng.uniform(*left[label])
            depth[stop : stop + 8 * BREATH_RATE] *= 1.3 if label in BREATHING_EVENTS else 1
            if label == "mixed_apnea":
                depth[first : (first + stop) // 2] *= 0.04
    phase = (_breath_phase(night, BREATH_RATE) % (2 * np.pi) + lead).astype(np.float32)
    trace = ndimage.uniform_filter1d(depth, BREATH_RATE) * (np.sin(phase) + 0.12 * np.sin(2 * phase))
    drift = np.repeat(_level(night, rng, (1,) * 5, 0.02) - 1, BREATH_RATE)
    scaled: Array = rng.uniform(0.4, 2.5) * (trace + drift + 0.015 * _hiss(rng, len(trace)))
    return scaled


def _airflow(night: Course) -> Array:
    left = dict.fromkeys((*BREATHING_EVENTS, "pause"), (0.01, 0.05))
    left |= dict.fromkeys(("hypopnea", "shallow_breaths"), (0.3, 0.55))
    return _breathing(night, generator(night.seed, "night airflow"), left, np.pi / 2)


def _effort(night: Course, obstructed: float) -> Array:
    """Against a closed airway, chest and abdomen move in opposite ways. In a central apnea neither moves."""
    left = dict.fromkeys(("obstructive_apnea", "mixed_apnea"), (obstructed - 0.2, obstructed + 0.2))
    left |= dict.fromkeys(("central_apnea", "pause"), (0.01, 0.06))
    left |= dict.fromkeys(("hypopnea", "shallow_breaths"), (0.55, 0.85))
    return _breathing(night, generator(night.seed, "night effort", obstructed), left, 0)


def _oxygen(night: Course) -> Array:
    """Whole percentages, and 0 while the probe is off. A fall reaches the finger late."""
    rng, events = generator(night.seed, "night oxygen"), night.spans(*BREATHING_EVENTS)
    oxygen: Array = rng.uniform(92.5, 97) * _level(night, rng, (1.008, 1, 1, 0.998, 0.994), 0.003, blur=30)
    lasting = events[:, 1:]
    falls = 3.6 + rng.uniform(0.05, 0.3) * lasting * _sizes(rng, 0.1, 1.3, events)

    def dip(since: Array) -> Array:
        shaped: Array = -falls * np.minimum(since / lasting, 1 - ((since - lasting) / 14).clip(0) ** 2).clip(0)
        return shaped

    _add(oxygen, 1, events[:, 0] + rng.uniform(10, 18), 62, dip)
    oxygen = (oxygen + ndimage.gaussian_filter1d(rng.normal(0, 0.5, SECONDS), 3)).round().clip(55, 100)
    for onset, duration in night.spans("probe_off"):
        oxygen[round(onset) : round(onset + duration)] = 0
    return oxygen


def beat_times(night: Course) -> Array:
    """The R peaks. The pulse follows stage and breath, slows in an apnea, and leaps at an arousal."""
    rng, rate = generator(night.seed, "night pulse"), 5
    by_stage = (rng.uniform(1.08, 1.22), 1.04, 1, rng.uniform(0.94, 1.02), rng.uniform(1, 1.14))
    bpm = np.repeat(rng.uniform(50, 72) * _level(night, rng, by_stage, 0.02), rate)
    vagal = rng.uniform(0.02, 0.06) * np.repeat(_level(night, rng, (0.6, 0.8, 1, 1.25, 0.6), 0.1), rate)
    slow = np.repeat(_level(night, rng, (0.3, 0.22, 0.15, 0.08, 0.3), 0.1), rate)
    bpm *= 1 + vagal * np.sin(_breath_phase(night, rate)) + slow * ndimage.gaussian_filter1d(_hiss(rng, len(bpm)), 9)
    apneas, arousals = night.spans(*BREATHING_EVENTS), night.spans("arousal")
    _add(bpm, rate, apneas[:, 0], 50, lambda t: -4 * _plateau(t, apneas[:, 1:], 6))
    _add(bpm, rate, apneas.sum(axis=1), 16, lambda t: 5 * bump(t, 6, 2.5))
    _add(bpm, rate, arousals[:, 0], 18, lambda t: rng.uniform(6, 14) * _sizes(rng, 0.6, 1.3, t) * bump(t, 6, 2.5))
    count = np.cumsum(bpm / 60 / rate)
    beats: Array = np.interp(np.arange(1, count[-1] - 2), count, np.arange(len(count)) / rate)
    return beats


def _ecg(night: Course) -> Array:
    rng, beats, steps = generator(night.seed, "night ECG"), beat_times(night), 8
    r_wave, t_wave = rng.uniform(0.7, 1.3), rng.uniform(0.2, 0.5)
    waves = ((-0.16, 0.022, 0.12), (-0.025, 0.008, -0.1), (0, 0.011, 1), (0.028, 0.009, -0.22), (0.25, 0.045, t_wave))
    # One beat is drawn for each eighth of a sample by which it can be late.
    offsets = np.arange(-ECG_RATE // 4, ECG_RATE * 2 // 5)
    times = (offsets - np.arange(steps)[:, None] / steps) / ECG_RATE
    shapes: Array = np.sum(
        [r_wave * height * bump(times, at, width) for at, width, height in waves], axis=0, dtype=np.float32
    )
    sample, late = np.divmod((beats * ECG_RATE * steps).round().astype(int), steps)
    breath = np.sin(_breath_phase(night, BREATH_RATE)).astype(np.float32)
    ecg: Array = 0.04 * (rng.random(SECONDS * ECG_RATE, dtype=np.float32) - 0.5)
    ecg += np.repeat(0.06 * breath, ECG_RATE // BREATH_RATE)
    heights = 1 + 0.07 * breath[(beats * BREATH_RATE).astype(int), None]
    np.add.at(ecg, (sample[:, None] + offsets).ravel(), (shapes[late] * heights).ravel())
    return ecg
