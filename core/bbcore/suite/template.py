"""A working task for a user to start from."""

import re
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.suite.task import load_tasks
from bbcore.suite.vocabulary import subset_id

_YAML = """\
title: Amplitude of one channel
subset: SUBSET
difficulty: easy
needs: {channels: {eeg: 1}, seconds: 40}
parameters:
  channel: {channel: eeg}
  window: {window: [10, 20, 30]}
# Settle whatever moves the answer beyond its tolerance: units, edges, estimator and definitions.
instruction: >
  Take channel {channel} as recorded, from {window.start} s up to but not including {window.end} s. Report its standard
  deviation and its peak-to-peak amplitude, both in µV.
checks:
  - {id: deviation, unit: numeric, weight: 50, relative: 0.02, symbol: µV, describe: "the standard deviation, in µV"}
  - {id: peak_to_peak, unit: numeric, weight: 50, relative: 0.02, symbol: µV, describe: "peak to peak, in µV"}
"""
_PYTHON = '''\
import numpy as np

from bbcore import kit


def solve(p: kit.Parameters) -> kit.Answer:
    eeg = kit.read_signals(kit.RECORDING, [p["channel"]]).between(p["window"]["start"], p["window"]["end"])
    return {"deviation": eeg.data.std(), "peak_to_peak": np.ptp(eeg.data)}


def trap_volts_for_microvolts(p: kit.Parameters) -> kit.Answer:
    """Takes volts, which MNE returns, for microvolts."""
    return {field: value * 1e-6 for field, value in solve(p).items()}
'''


def write_task(name: str, folder: Path, subset: str) -> list[Path]:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise UsageError(f"{name!r} cannot name a task. Use lower-case letters, digits and underscores.")
    if name in [task.id for task in load_tasks()]:
        raise UsageError(f"There is a task named {name!r} already. Choose another name.")
    texts = {folder / f"{name}.yaml": _YAML.replace("SUBSET", subset_id(subset)), folder / f"{name}.py": _PYTHON}
    for path in texts:
        if path.exists():
            raise UsageError(f"{path} exists. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text, "utf-8")
    return list(texts)
