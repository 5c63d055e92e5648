"""A label must not hang on a difference that valid methods, or the task's own tolerance, can make."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from scipy import signal

from bbcore.runner.selection import select_instances
from bbcore.runner.spec import RunSpec
from bbcore.suite.kit import contrasts
from bbcore.suite.task import load_tasks
from marking import lay_out, mark


def test_no_table_of_ratios_with_full_marks_has_another_highest_three():
    instances = select_instances(RunSpec(tasks=["ratio_topography"], per_task=8))
    assert len(instances) == 8
    for one in instances:
        table = next(check for check in one.key.checks if check.id == "table")
        fourth, third = np.sort(pd.read_csv(table.reference_file.path)["ratio"])[-4:-2]
        assert fourth * (1 + table.options["relative"]) < third * (1 - table.options["relative"])
        assert "no zero padding" in one.brief.instruction


@pytest.mark.parametrize("name", ["alpha_suppression", "drowsiness_alarm"])
def test_a_margin_is_thrice_what_a_symmetric_hann_window_moves(name, tmp_path, monkeypatch):
    """SciPy's and MNE's window is periodic, and NumPy's and MATLAB's is symmetric."""
    task, seen = {}, []
    exec(next(one for one in load_tasks() if one.id == name).source.text, task)
    periodic = signal.get_window

    def symmetric(_, size):
        return np.hanning(size)

    instances = select_instances(RunSpec(tasks=[name], per_task=6))
    assert len(instances) == 6
    monkeypatch.setattr(contrasts, "borderline", lambda values, limit, share: seen.append((values / limit, share)))
    for one in instances:
        lay_out(one, tmp_path / one.id)
        readings = []
        for window in (periodic, symmetric):
            monkeypatch.setattr(signal, "get_window", window)
            with contextlib.chdir(tmp_path / one.id):
                task["near_tie"](one.parameters)
                answer = task["kit"].plain(task["solve"](one.parameters))
            assert mark(one, answer, tmp_path / one.id) == (100, {})
            readings.append(seen.copy())
            seen.clear()
        assert not np.array_equal(readings[0][-1][0], readings[1][-1][0]), "the window was not changed"
        for (first, share), (second, _) in zip(*readings, strict=True):
            near = np.abs(np.ravel(first) - 1) < 0.15
            assert 3 * np.abs(np.ravel(first - second))[near].max(initial=0) < share
