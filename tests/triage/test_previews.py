"""What the sandbox's job makes of each kind of file. The console's tests go through the sandbox itself."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from bbcore.recordings.traces import Traces, make_channel
from bbcore.triage.preview_job import preview
from bbcore.triage.signal_preview import View, signal_preview
from bbtui.widgets.picture import trace_in_dots


def test_a_matrix_is_a_table_and_a_long_array_is_a_signal_that_keeps_its_spike(tmp_path):
    np.save(tmp_path / "matrix.npy", np.eye(2) / 3)
    assert preview(str(tmp_path / "matrix.npy"), 0, 0, 10)["rows"][1] == ["0", "0.333333", "0"]
    samples = np.sin(np.arange(5000.0))
    samples[2777] = 99
    np.save(tmp_path / "long.npy", samples)
    found = preview(str(tmp_path / "long.npy"), 0, 0, 50)
    assert (found["clock"], found["times"][np.argmax(found["values"])], max(found["values"])) == ("samples", 2777, 99)


def test_a_long_table_with_a_clock_is_a_signal_whose_spectrum_peaks_at_its_rhythm(tmp_path):
    rows = (f"{time:.3f},{30 * np.sin(2 * np.pi * 10 * time):.5f}" for time in np.arange(6000) / 200)
    (tmp_path / "eeg.csv").write_text("\n".join(["time (s),O1 (uV)", *rows]))
    found = preview(str(tmp_path / "eeg.csv"), 0, 25, 10)
    assert (round(found["start"]), round(found["frequencies"][np.argmax(found["decibels"])], 1)) == (20, 10)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], dtype=object))
    assert preview(str(tmp_path / "objects.npy"), 0, 0, 10)["kind"] == "unreadable"


def test_stacked_channels_of_two_rates_share_one_clock_and_keep_spikes_and_gaps():
    fast, slow = np.zeros(5000), np.zeros(100)
    fast[3750], slow[75], fast[:500] = 9, 9, np.nan
    channels = [make_channel(name, "uV", len(data) / 10, data) for name, data in (("O1", fast), ("O2", slow)) * 2]
    stack = signal_preview(Traces(channels), View(3, 0, 10, 2, (0, 1)), "s")["stack"]
    assert [(one["channel"], np.nanargmax(one["high"]), np.nanmax(one["high"])) for one in stack] == [
        (2, 600, 9),
        (3, 600, 9),
    ]
    lines = trace_in_dots(np.array(stack[0]["low"]), np.array(stack[0]["high"]), 20, 2)
    assert lines[1].startswith("⠀⠀⣀") and lines[0] == "⠀" * 15 + lines[0][15] + "⠀" * 4 != "⠀" * 20


def test_a_narrow_band_tells_apart_two_rhythms_that_the_whole_spectrum_cannot():
    times = np.arange(60_000) / 100
    traces = Traces([make_channel("O1", "uV", 100, np.sin(0.2 * np.pi * times) + 2 * np.sin(0.4 * np.pi * times))])
    whole, narrow = (signal_preview(traces, View(0, 0, 10, 1, (0, top)), "s") for top in (1, 1 / 128))
    assert whole["peak"] == 0.25 and narrow["peak"] == pytest.approx(0.2, abs=0.005)
    assert len(find_peaks(narrow["decibels"], prominence=30)[0]) == 2 and max(narrow["frequencies"]) <= 50 / 128
