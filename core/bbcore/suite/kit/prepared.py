"""Imported by the trusted fork server alone, which so takes the first steps of most builds, solutions and checks.

Each fork would otherwise repeat their lazy imports, regular expressions and type look-ups.
Nothing here may leave a file open or a setting changed.
"""

import contextlib
import os
import random
import sys
import tempfile

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Annotation, make_channel
from bbcore.suite import kit


def _first_steps() -> None:
    wave = np.sin(np.arange(400.0))
    channels = [make_channel(name, "uV", 100, wave) for name in ("EEG Cz", "ECG", "Thorax")]
    draft = kit.Draft([Source(channels, [Annotation(0, 1, "start")], [np.array(["W", "N2"])])], {}, random.Random(0))
    draft.give(events=["start"])
    draft.give_hypnogram()
    draft.give_table("input/table.csv", {"time_s": wave[:9]})
    for _ in range(9):  # Python specialises a function after eight calls
        eeg, stages = kit.read_signals(kit.RECORDING, ["Cz"]), kit.read_hypnogram(kit.HYPNOGRAM)
        kit.plain({"power": kit.welch(kit.band_pass(eeg.data, eeg.sfreq, 1, 40), eeg.sfreq).power(8, 13)})
    cohen_kappa_score(stages, stages)
    pd.read_csv("input/table.csv")


if sys.platform == "linux":  # on macOS, libraries that have run may not survive a fork
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.mkdir("input")
        _first_steps()
