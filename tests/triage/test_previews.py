"""What the sandbox's job makes of each kind of file. The console's tests go through the sandbox itself."""

import numpy as np

from bbcore.triage.preview_job import preview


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
