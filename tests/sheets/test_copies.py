"""What a model gets of a table's files."""

import datetime
import shutil
from pathlib import Path

import edfio
import mne
import numpy as np
import pytest

import bbcore
from bbcore.checks.decoding import compare_hypnograms
from bbcore.recordings.readers.formats import read_recording
from bbcore.recordings.readers.hypnograms import read_stages
from bbcore.sheets.table import read_table
from tables import NAME, write_recording, write_table


def copies(lab, **row):
    found = bbcore.cases.check(write_table(lab / "t.csv", {"answer": "1"} | row), build=True)
    assert found["problems"] == []
    return [Path(path) for path in found["rows"][0]["copies"]]


def test_an_edf_keeps_its_samples_and_loses_its_names_dates_and_annotations(lab):
    (copy,) = copies(lab)
    content, original, copied = copy.read_bytes(), edfio.read_edf(lab / "a.edf"), edfio.read_edf(copy)
    secrets = [NAME, "MRN12345", "Dr_Roe", "1961", "2021", "06.05.21", "Ward 7", "seizure"]
    assert all(word.encode() in (lab / "a.edf").read_bytes() for word in secrets)
    assert (copy.name, [word for word in secrets if word.encode() in content]) == ("recording.edf", [])
    assert np.array_equal(copied.signals[0].data, original.signals[0].data)
    assert (copied.starttime, copied.annotations) == (datetime.time(22, 30), ())
    assert mne.io.read_raw_edf(copy, verbose="error").n_times == 400


def test_a_column_keeps_the_annotations_and_nothing_else(lab):
    (copy,) = copies(lab, annotations="yes")
    assert edfio.read_edf(copy).annotations == edfio.read_edf(lab / "a.edf").annotations != ()
    assert NAME.encode() not in copy.read_bytes()


def test_another_format_becomes_the_same_fif_each_time(lab, monkeypatch):
    info = mne.create_info(["A channel with a long name", "EOG"], 128.5, ["eeg", "eog"])
    info["subject_info"] = {"last_name": NAME}
    raw = mne.io.RawArray(np.random.default_rng(0).normal(0, 2e-5, (2, 333)), info, verbose="error")
    raw.set_meas_date(1.6e9).set_annotations(mne.Annotations([1], [0.5], ["seizure"]))
    raw.save(lab / "jane_raw.fif", verbose="error")
    (copy,) = copies(lab, file="jane_raw.fif")
    copied = mne.io.read_raw(copy, verbose="error")
    assert (copy.name, copied.ch_names, copied.info["sfreq"]) == ("recording_raw.fif", raw.ch_names, 128.5)
    assert np.allclose(copied.get_data(), raw.get_data(), rtol=1e-6, atol=0)
    assert (copied.info["meas_date"], len(copied.annotations), NAME.encode() in copy.read_bytes()) == (None, 0, False)
    assert read_recording(copies(lab, file="jane_raw.fif", annotations="keep")[0]).annotations == [(1, 0.5, "seizure")]
    shutil.rmtree(copy.parent)
    monkeypatch.setattr("uuid.getnode", lambda: 0x0123456789AB)  # another machine
    assert copies(lab, file="jane_raw.fif") == [copy]


def test_a_hypnogram_keeps_its_stages_alone(lab):
    notes = [(0, 30, "Sleep stage W"), (30, 60, "Sleep stage 4"), (40, None, "Jane's mother came in")]
    edfio.Edf([], annotations=[edfio.EdfAnnotation(*note) for note in notes]).write(lab / "night.edf")
    (lab / "jane.txt").write_text(f"# {NAME}\n0\n2\n2\n")
    given = copies(lab, file="a.edf; night.edf; jane.txt", stage_map="0=W, 2=N2")
    assert [path.name for path in given] == ["recording.edf", "hypnogram_1.edf", "hypnogram_2.csv"]
    assert [note.text for note in edfio.read_edf(given[1]).annotations] == ["Sleep stage W", "Sleep stage 4"]
    assert read_stages(given[2]).stages.tolist() == ["W", "N2", "N2"] and NAME not in given[2].read_text()


@pytest.mark.parametrize(
    ("stages", "score"), [("W N2 N2 REM", 1), ("W N2 W REM", 1), ("N2 N2 N2 N2", 0), ("W N2", 4 / 7)]
)
def test_a_hypnogram_is_scored_by_kappa_on_the_scored_epochs_of_the_recording(lab, stages, score):
    write_recording(lab / "night.edf", 1, seconds=120, rate=10)
    (lab / "expert.txt").write_text("W\nN2\n?\nREM\nW\nW\n")
    table = write_table(lab / "t.csv", {"file": "night.edf", "answer": "expert.txt"})
    (entry,) = read_table(table).require_sound().cases[0].entries
    (lab / "model.csv").write_text("onset,stage\n" + "".join(f"{30 * n},{s}\n" for n, s in enumerate(stages.split())))
    assert compare_hypnograms(lab / "model.csv", entry.scoring.file.path).score == pytest.approx(score)
