"""Hypnograms."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bbcore.recordings.nights import EPOCH_SECONDS, Stages, asleep
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.recordings.stages import STAGES, UNSCORED

HYPNOGRAM = "input/hypnogram.edf"
_LONGEST_AWAKENING_EPOCHS = 180


def read_hypnogram(path: str | Path) -> Stages:
    """One of W, N1, N2, N3, REM and ? for each 30 s from the start of the file. Stages 3 and 4 are both N3."""
    return read_stages(Path(path)).stages


def main_sleep(stages: Stages) -> tuple[int, int]:
    """The first epoch of the longest sleep and the one after its last, leaving out daytime naps."""
    epochs = np.flatnonzero(asleep(stages))
    longest = max(np.split(epochs, np.flatnonzero(np.diff(epochs) > _LONGEST_AWAKENING_EPOCHS) + 1), key=len)
    return int(longest[0]), int(longest[-1]) + 1


def stages_at(stages: Stages, times: ArrayLike) -> Stages:
    """The stage of the epoch that holds each time. Past the end it is unscored."""
    epochs = (np.asarray(times) // EPOCH_SECONDS).astype(int)
    found: Stages = np.append(stages, UNSCORED)[np.minimum(epochs, len(stages))]
    return found


def minutes(chosen: ArrayLike) -> float:
    """How long the epochs that are True last."""
    return float(np.count_nonzero(chosen) * EPOCH_SECONDS / 60)


def sleep_hours(stages: Stages) -> float:
    return minutes(asleep(stages)) / 60


def cross_counts(rows: Stages, columns: Stages) -> NDArray[np.int_]:
    """How often each stage of one list meets each of the other, in the order of `STAGES`, where both are scored."""
    first, second = ((side[:, None] == np.array(STAGES)).astype(int) for side in (rows, columns))
    counts: NDArray[np.int_] = first.T @ second
    return counts


def kappa(first: Stages, second: Stages) -> float:
    """Cohen's, over the epochs that both scored."""
    shares = (counts := cross_counts(first, second)) / counts.sum()
    chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return float((np.trace(shares) - chance) / (1 - chance))
