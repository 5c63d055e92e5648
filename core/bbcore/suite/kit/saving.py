"""Saving a solution's artifacts. Each function takes a bare file name and gives the path to report."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pandas as pd

from bbcore.suite.kit.signals import Signals

_RENDERING = ContextVar("rendering", default=True)


def save_table(name: str, columns: Mapping[str, Any]) -> str:
    """As CSV. The first column names the rows."""
    pd.DataFrame(columns).to_csv(path := f"file_check/{name}", index=False, float_format="%.8g")
    return path


def save_signals(name: str, signals: Signals) -> str:
    """As FIF, in volts. The name ends in `_raw.fif`."""
    import mne

    raw = mne.io.RawArray(signals.data * 1e-6, mne.create_info(signals.names, signals.sfreq, "eeg"), verbose="error")
    raw.save(path := f"file_check/{name}", overwrite=True, verbose="error")
    return path


def save_figure(name: str, figure: Any) -> str:
    import matplotlib.pyplot as plt

    path = f"file_check/{name}"
    if _RENDERING.get():
        figure.savefig(path, dpi=80)
    plt.close(figure)
    return path


@contextmanager
def rendering(wanted: bool) -> Iterator[None]:
    """Whether `save_figure` writes its file. A build keeps none of a trap's figures, and they are slow to render."""
    before = _RENDERING.set(wanted)
    try:
        yield
    finally:
        _RENDERING.reset(before)
