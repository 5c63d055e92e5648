"""The events on a marker channel."""

from dataclasses import dataclass

import numpy as np

from bbcore.recordings.traces import Annotation, Array, Channel

_TRIGGER_CODES, _UPPER_LINES = 2**16, 0xFF00
_FEW_CODES = 64
_LONGEST_PULSE_SECONDS = 1


@dataclass(frozen=True)
class Triggers:
    events: list[Annotation]
    """Each lasts as long as its code is held."""
    revised: bool = False
    note: str = ""


def trigger_bits(label: str, codes: Array) -> Array:
    """BioSemi keeps the amplifier's own state in the bits above the code. In 16 bits the top line reads as a sign."""
    return np.mod(codes, _TRIGGER_CODES) if label.strip().lower().startswith("status") else codes


def read_triggers(channel: Channel) -> Triggers:
    """An event wherever the channel turns to a code other than its resting level."""
    stored = channel.read()
    if not len(present := np.flatnonzero(np.isfinite(stored))):
        return Triggers([])
    # A code that is held across lost samples is one event. In a table, though, an empty cell is no code.
    sparse = len(present) < len(stored) / 2 and stored[present].all()
    levels = np.nan_to_num(stored) if sparse else stored[present[(np.cumsum(np.isfinite(stored)) - 1).clip(0)]]
    levels = np.where(np.abs(levels - np.round(levels)) < 1e-4, np.round(levels), levels)
    whole = not (levels % 1).any() and np.abs(levels).max() < 2**53
    levels = trigger_bits(channel.name, levels) if whole else levels
    firsts = np.r_[0, np.flatnonzero(np.diff(levels)) + 1]
    codes, seconds = levels[firsts], np.diff(np.r_[firsts, len(levels)]) / channel.sfreq
    if len(np.unique(codes)) > _FEW_CODES and (not whole or len(firsts) > 0.6 * len(levels)):
        return Triggers([], note=f"{channel.name} changes like a signal, not like codes, so it gives no events.")
    as_stored = codes[codes != 0]
    if whole and codes.min() >= 0:
        codes = _without_idle_lines(codes, seconds)
    kept = codes != _resting_level(codes, seconds)
    kept[[0, -1]] &= codes[[0, -1]] != 0  # files are padded with zeros
    events = [
        Annotation(float(first / channel.sfreq), float(length), f"{code:.12g}")
        for first, length, code in zip(firsts[kept], seconds[kept], codes[kept], strict=True)
    ]
    revised = not np.array_equal(as_stored, codes[kept]) or len(np.unique(codes)) > _FEW_CODES
    return Triggers(events, revised)


def _resting_level(codes: Array, seconds: Array) -> float:
    """A level other than 0 rests if the channel begins at it, mostly stays at it, and leaves it only for pulses.

    Otherwise the levels are states, such as the conditions of blocks, and each is an event.
    """
    level = float(codes[1] if len(codes) > 1 and codes[0] == 0 and seconds[0] < 0.1 else codes[0])
    away = seconds[codes != level]
    pulses = not len(away) or np.median(away) <= _LONGEST_PULSE_SECONDS or not 0 <= level < 128
    return level if pulses and away.sum() < seconds.sum() / 2 else 0.0


def _without_idle_lines(codes: Array, seconds: Array) -> Array:
    """Lines of the port that nothing drives are high throughout, and are no part of any code."""
    high = int(np.bitwise_and.reduce(codes[codes > 0].astype(np.int64))) if codes.any() else 0
    rest = int(_resting_level(codes, seconds))
    if rest and high == rest:
        idle = high
    else:
        idle = high & _UPPER_LINES if high & _UPPER_LINES == _UPPER_LINES or (rest and codes.all()) else 0
    return np.where(codes > 0, codes - idle, 0)
