"""What the tasks that score sleep from the signal share."""

import numpy as np
from scipy import signal

from bbcore.recordings.nights import EPOCH_SECONDS, Stages
from bbcore.recordings.sources import Source, Unfit
from bbcore.recordings.stages import STAGES, UNSCORED
from bbcore.recordings.traces import Array, Channel
from bbcore.suite.kit import sleep_inputs
from bbcore.suite.kit.draft import RECORDING, Draft
from bbcore.suite.kit.signals import read_source
from bbcore.suite.kit.spectra import Spectrum

ASKED_EPOCHS = 60
_BANDS = {"delta": (0.5, 2), "theta": (4, 8), "alpha": (8, 11.5), "sigma": (11.5, 15.5), "beta": (16, 30)}
_SEGMENT_SECONDS = 2
_LEAST_RAW_EMG_RATE = 64


def draw_half_hour(draft: Draft) -> slice:
    """A stretch with three stages of four epochs or more, and none above 60%: kappa means little on a plainer one."""
    stages = draft.source.scorings[0]

    def is_varied(part: Stages) -> bool:
        counts = (part[:, None] == np.array(STAGES)).sum(axis=0)
        return UNSCORED not in part and (counts >= 4).sum() >= 3 and counts.max() <= 0.6 * ASKED_EPOCHS

    firsts = [first for first in range(len(stages) - ASKED_EPOCHS + 1) if is_varied(stages[first:][:ASKED_EPOCHS])]
    if not firsts:
        raise Unfit("no half hour holds three stages")
    first = draft.rng.choice(firsts)
    draft.p.update(start=first * EPOCH_SECONDS, end=(first + ASKED_EPOCHS) * EPOCH_SECONDS)
    draft.labels["stages"] = stages[first:][:ASKED_EPOCHS]
    return asked(draft.p["start"])


def asked(start: int) -> slice:
    return slice(start // EPOCH_SECONDS, start // EPOCH_SECONDS + ASKED_EPOCHS)


def montage(source: Source) -> list[Channel]:
    return [sleep_inputs.central_eeg(source), sleep_inputs.first_of(source, "eog"), sleep_inputs.chin(source)]


def _segments(channel: Channel) -> Array:
    """Epochs by segments by samples."""
    size, count = round(_SEGMENT_SECONDS * channel.sfreq), EPOCH_SECONDS // _SEGMENT_SECONDS
    return channel.data[: channel.size - channel.size % (count * size)].reshape(-1, count, size)


def _spectra(channel: Channel) -> Spectrum:
    return Spectrum(*signal.periodogram(_segments(channel), channel.sfreq, "hann"))


def features() -> dict[str, Array]:
    """For each epoch. A median over its 2 s segments ignores an arousal; a mean or a peak catches brief events."""
    eeg, eog, emg = read_source(RECORDING).channels
    brain = _spectra(eeg)
    powers = {name: brain.power(*edges) for name, edges in _BANDS.items()}
    muscle = _segments(emg)
    # A slow EMG channel is an envelope already.
    tone = np.diff(muscle).var(axis=2) if emg.sfreq >= _LEAST_RAW_EMG_RATE else (muscle**2).mean(axis=2)
    return {name: np.median(power, axis=1) for name, power in powers.items()} | {
        "slow_waves": powers["delta"].mean(axis=1),
        "spindles": (powers["sigma"] / (powers["alpha"] + powers["beta"])).max(axis=1),
        "eyes": _spectra(eog).power(0.5, 5).mean(axis=1),
        "tone": np.median(tone, axis=1),
    }
