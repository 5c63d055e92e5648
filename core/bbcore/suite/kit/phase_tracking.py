"""Following a steady rhythm through weak evidence: a hidden Markov model of its phase and its rate.

The task files that stored runs hold import this.
"""

import numpy as np
from scipy import ndimage

from bbcore.recordings.traces import Array

PHASES = np.arange(40) / 40
"""In cycles, where an event is at 0."""


def anchors(times: Array, count: int, sfreq: float, doubt: float) -> Array:
    """The log evidence, by sample and phase, of events at these times, give or take `doubt` cycles."""
    evidence, places = np.zeros((count, len(PHASES))), np.round(times * sfreq).astype(int).clip(0, count - 1)
    late = (places / sfreq - times) / np.median(np.diff(times))
    evidence[places] = np.log(np.exp(-0.5 * (((PHASES - late[:, None] + 0.5) % 1 - 0.5) / doubt) ** 2) + 1e-4)
    return evidence


def track_phase(evidence: Array, sfreq: float, rates: Array, drift: float, jitter: float, jumps: float) -> Array:
    """The chance of each of `PHASES` at each sample, from log evidence shaped alike.

    In a second the rate changes by about `drift` places in `rates`, and the phase by about `jitter` cycles. Either
    jumps anywhere with the chance `jumps`. Rates in the middle are the likeliest at the start.
    """
    (count, size), rows = evidence.shape, np.arange(len(rates))[:, None]
    # Whole places, with the remainder carried over: interpolation would blur the phase at every step.
    turns = np.diff(np.round(np.outer(np.arange(count + 1), rates) * size / sfreq), axis=0).astype(int) % size
    sources, targets = ((np.arange(size) + sign * np.arange(size)[:, None]) % size for sign in (-1, 1))
    changes = _diffusion(len(rates), drift**2 / sfreq, jumps / sfreq, "reflect")
    slips = _diffusion(size, (jitter * size) ** 2 / sfreq, jumps / sfreq, "wrap")
    odds = np.exp(evidence - evidence.max(axis=1, keepdims=True)) + 1e-30
    chances, totals = np.empty((count, len(rates), size)), np.empty(count)
    state = np.exp(-8 * np.linspace(-1, 1, len(rates)) ** 2)[:, None] * np.ones(size)
    for at in range(count):
        state = state * odds[at]
        totals[at] = state.sum()
        chances[at] = state / totals[at]
        state = (changes @ chances[at] @ slips)[rows, sources[turns[at]]]
    state = np.ones_like(state)
    for at in range(count - 1, 0, -1):
        state = changes @ (state * (odds[at] / totals[at]))[rows, targets[turns[at - 1]]] @ slips
        chances[at - 1] *= state
    found: Array = chances.sum(axis=1)
    return found


def _diffusion(size: int, variance: float, jumps: float, mode: str) -> Array:
    step = ndimage.convolve1d(np.eye(size), [variance / 32, 1 - variance / 16, variance / 32], mode=mode)
    moves: Array = (1 - jumps) * np.linalg.matrix_power(step, 16) + jumps / size
    return moves


def event_times(chances: Array, sfreq: float) -> Array:
    """When the mean phase passes 0."""
    mean, times = chances @ np.exp(2j * np.pi * PHASES), np.arange(len(chances)) / sfreq
    cycles = np.maximum.accumulate(np.unwrap(np.angle(mean))) / (2 * np.pi)
    found: Array = np.interp(np.arange(np.ceil(cycles[0]), cycles[-1]), cycles, times)
    return found
