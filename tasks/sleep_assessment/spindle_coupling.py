import numpy as np
from scipy import signal

from bbcore import kit
from bbcore.suite.kit import sleep_events, sleep_inputs


def prepare(draft: kit.Draft) -> None:
    part = sleep_inputs.stretch_in(draft, ["N2", "N3"], draft.p.pop("seconds"))
    sleep_inputs.give_channels(draft, part, sleep_inputs.central_eeg(part))


def near_tie(p: kit.Parameters) -> bool:
    """Whether a hair of threshold would move the mean, or it has no clear direction or flank."""
    waves = read_waves()
    found = phases(waves, p["factor"])
    if len(found) < 10:
        return True
    mean = np.exp(1j * found).mean()
    variants = [phases(waves, p["factor"] * 1.003, shortest=0.51), phases(waves, p["factor"] * 0.997, shortest=0.49)]
    moved = max(abs(np.exp(1j * variant).mean() - mean) for variant in variants)
    recounted = max(abs(len(variant) - len(found)) for variant in variants) > 1
    clear = abs(mean) > 0.15 and 10 < abs(np.angle(mean, deg=True)) < 170
    return bool(recounted or not clear or moved > min(0.02, 0.09 * abs(mean)))


def read_waves() -> kit.Signals:
    eeg = kit.read_signals(kit.RECORDING)
    phase = np.angle(signal.hilbert(kit.band_pass(eeg.data[0], eeg.sfreq, 0.5, 1.5, order=2)))
    return kit.Signals(["sigma envelope", "slow phase"], np.array([sleep_events.sigma_envelope(eeg), phase]), eeg.sfreq)


def phases(waves: kit.Signals, factor: float, shortest: float = 0.5, at_onset: bool = False) -> kit.Array:
    envelope, phase = waves.data
    spans = sleep_events.spindle_spans(envelope, waves.sfreq, factor, shortest)
    samples = [first if at_onset else first + envelope[first:end].argmax() for first, end in spans]
    angles: kit.Array = phase[samples]
    return angles


def summarise(angles: kit.Array, mean: float | None = None) -> kit.Answer:
    resultant = np.exp(1j * angles).mean()
    phase = np.degrees(np.angle(resultant) if mean is None else mean)
    flank = "rising" if phase < 0 else "falling"
    return {"spindles": len(angles), "phase": phase, "strength": abs(resultant), "flank": flank}


def solve(p: kit.Parameters) -> kit.Answer:
    return summarise(phases(read_waves(), p["factor"]))


def trap_arithmetic_mean(p: kit.Parameters) -> kit.Answer:
    """Averages the angles as plain numbers."""
    angles = phases(read_waves(), p["factor"])
    return summarise(angles, angles.mean())


def trap_phase_at_onset(p: kit.Parameters) -> kit.Answer:
    """Reads the phase where a spindle begins, not at its peak."""
    return summarise(phases(read_waves(), p["factor"], at_onset=True))
