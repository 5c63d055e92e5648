"""Waking EEG on the 10-20 sites, with an ECG at another rate."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bbcore.recordings.simulator.waves import add_source, background, bump, channels, event_times, generator, rhythm
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Array

SECONDS, EEG_RATE, ECG_RATE = 80, 250, 500

# Left to right and back to front, on a head of radius 1.
SITES = {
    "Fp1": (-0.31, 0.95), "Fp2": (0.31, 0.95),
    "F7": (-0.81, 0.59), "F3": (-0.4, 0.52), "Fz": (0.0, 0.5), "F4": (0.4, 0.52), "F8": (0.81, 0.59),
    "T7": (-1.0, 0.0), "C3": (-0.5, 0.0), "Cz": (0.0, 0.0), "C4": (0.5, 0.0), "T8": (1.0, 0.0),
    "P7": (-0.81, -0.59), "P3": (-0.4, -0.52), "Pz": (0.0, -0.5), "P4": (0.4, -0.52), "P8": (0.81, -0.59),
    "O1": (-0.31, -0.95), "O2": (0.31, -0.95),
}  # fmt: skip
_PLACES = np.array(list(SITES.values()))


@dataclass(frozen=True)
class State:
    """How a condition moves a person's rhythms and pulse. People differ, so each effect is a range."""

    alpha: tuple[float, float]
    theta: tuple[float, float]
    extra_bpm: tuple[float, float]
    blinks_per_minute: float


STATES = {
    "eyes_open": State((0.3, 0.55), (0.9, 1.1), (-2, 2), 12),
    "eyes_closed": State((0.9, 1.3), (0.9, 1.1), (-2, 2), 0),
    "rest": State((0.8, 1.1), (0.9, 1.1), (-2, 2), 2),
    "arithmetic": State((0.45, 1.25), (0.9, 1.8), (-3, 18), 4),
}


def waking(
    condition: str,
    state: State,
    seed: int,
    seconds: int = SECONDS,
    gains: Mapping[str, Array] | None = None,
    added: Callable[[], Array] | None = None,
) -> Source:
    """`gains` scales the rhythms that `_brain` names, sample by sample. `added` gives further activity at each site."""

    def generators(part: str) -> tuple[Generator, Generator]:
        return generator(seed, part), generator(seed, part, condition)

    def eeg() -> Array:
        heart = ecg()[:: ECG_RATE // EEG_RATE]
        scalp = _brain(*generators("brain"), state, seconds, gains or {})
        if added:
            scalp += added()
        scalp += _interference(*generators("interference"), state, heart)
        return scalp

    ecg = functools.cache(lambda: _ecg(*generators("heart"), state, seconds))
    scalp = channels([f"EEG {name}" for name in SITES], "uV", EEG_RATE, seconds, eeg)
    return Source([*scalp, *channels(["ECG"], "mV", ECG_RATE, seconds, ecg)])


CONDITIONS = {condition: functools.partial(waking, condition, state) for condition, state in STATES.items()}


def spread(x: float, y: float, width: float) -> Array:
    """How strongly each site sees a source at this place."""
    return bump(np.hypot(*(_PLACES - (x, y)).T), 0, width)


def _brain(person: Generator, rng: Generator, state: State, seconds: int, gains: Mapping[str, Array]) -> Array:
    samples = seconds * EEG_RATE
    # Neighbouring electrodes share their sources, as they do through a skull.
    mixing = np.array([spread(x, y, person.uniform(0.25, 0.45)) for x, y in _PLACES])
    mixing /= np.linalg.norm(mixing, axis=1, keepdims=True)
    eeg = person.uniform(8, 15) * mixing @ background(rng, len(SITES), samples, EEG_RATE, person.uniform(1.1, 1.7))
    alpha_hz, alpha_uv = person.uniform(8.8, 11.6), person.uniform(10, 24) * rng.uniform(*state.alpha)
    sources = [
        (0.0, 0.45, person.uniform(5, 6.8), 0.8, person.uniform(3, 6) * rng.uniform(*state.theta)),
        (0.0, 0.0, person.uniform(17, 24), 3.0, person.uniform(1.5, 4)),
        *((x, -0.8, alpha_hz, 0.6, alpha_uv * person.uniform(0.8, 1.2)) for x in (-0.3, 0.3)),
        *((x, 0.5, alpha_hz, 0.8, alpha_uv * person.uniform(0.15, 0.5)) for x in (-0.6, 0.6)),
    ]
    names = ("theta", "beta", "left_alpha", "right_alpha", "left_frontal_alpha", "right_frontal_alpha")
    for name, (x, y, centre, width, microvolts) in zip(names, sources, strict=True):
        wave = gains.get(name, 1) * rhythm(rng, samples, EEG_RATE, centre, width)
        add_source(eeg, microvolts, spread(x, y, 0.5), wave)
    result: Array = eeg
    return result


def _interference(person: Generator, rng: Generator, state: State, ecg: Array) -> Array:
    """Mains hum, amplifier noise, the heart's field and blinks."""
    times, seconds = np.arange(len(ecg)) / EEG_RATE, len(ecg) / EEG_RATE
    noise = rng.standard_normal((len(SITES), len(ecg)))
    add_source(noise, 1, person.uniform(0.3, 4, len(SITES)), np.sin(2 * np.pi * person.choice([50, 60]) * times))
    heart_axis = person.uniform(0, 2 * np.pi)
    heart_gains = _PLACES @ (np.cos(heart_axis), np.sin(heart_axis)) + person.normal(0, 0.3, len(SITES))
    add_source(noise, person.uniform(6, 14), heart_gains, np.ascontiguousarray(ecg))
    for blink in event_times(rng, seconds, state.blinks_per_minute, 1.0) if state.blinks_per_minute else ():
        near = slice(int((blink - 1) * EEG_RATE), int((blink + 1) * EEG_RATE))
        noise[:, near] += rng.uniform(80, 180) * np.outer(spread(0, 1.15, 0.45), bump(times[near], blink, 0.07))
    return noise


def _ecg(person: Generator, rng: Generator, state: State, seconds: int) -> Array:
    """In millivolts, with breathing in its rhythm and its baseline."""
    times = np.arange(seconds * ECG_RATE) / ECG_RATE
    interval = 60 / (person.uniform(54, 84) + rng.uniform(*state.extra_bpm))
    breathing_hz, swing = person.uniform(0.18, 0.32), person.uniform(0.02, 0.07)
    r_wave, t_wave = person.uniform(0.7, 1.3), person.uniform(0.25, 0.55)
    ecg = 0.08 * np.sin(2 * np.pi * breathing_hz * times) + rng.normal(0, 0.012, times.size)
    waves = ((-0.16, 0.022, 0.12), (-0.025, 0.008, -0.1), (0, 0.01, 1), (0.028, 0.009, -0.22), (0.25, 0.045, t_wave))
    delays, widths, heights = np.transpose(waves)[..., None]
    beat = rng.uniform(0.2, 0.8)
    while beat < seconds:
        near = slice(max(0, int((beat - 0.3) * ECG_RATE)), int((beat + 0.5) * ECG_RATE))
        for wave in r_wave * heights * bump(times[near], beat + delays, widths):
            ecg[near] += wave
        beat += interval * (1 + swing * np.sin(2 * np.pi * breathing_hz * beat) + rng.normal(0, 0.015))
    return ecg
