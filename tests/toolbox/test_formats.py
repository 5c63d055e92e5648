import struct
from pathlib import Path

import edfio
import h5py
import mne
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from tool_helpers import (
    EEGLAB,
    PSG,
    RATE,
    REST,
    item,
    night,
    refusal,
    run,
    samples,
    signal,
    sine,
    table,
)


def test_edf_is_told_by_its_header_and_keeps_rates_and_units():
    signals = [
        edfio.EdfSignal(sine(10, 0.05), RATE, label="EEG C3", physical_dimension="mV"),
        edfio.EdfSignal(np.linspace(90, 99, 20), 1, label="SaO2", physical_dimension="uV"),
        edfio.EdfSignal(sine(10), RATE, label="Cz"),
    ]
    content = edfio.Edf(signals, annotations=[edfio.EdfAnnotation(3, 1, "rXveil")]).to_bytes()
    Path("night.REC").write_bytes(content.replace(b"rXveil", "réveil".encode("latin-1")))
    raw = run("load", path="night.REC")
    assert raw["channels"] == {"eeg, µV, 200 Hz": "EEG C3", "spo2, %, 1 Hz": "SaO2", "eeg, unknown, 200 Hz": "Cz"}
    assert samples(raw).max() == pytest.approx(50, rel=1e-3)
    assert run("events", raw)["rows"] == [[3, 1, "réveil"]]
    assert "differ in rate" in refusal("spectrum", raw, channels=["C3", "SaO2"])
    assert "differ in unit" in refusal("spectrum", raw)
    assert samples(run("load", path="night.REC", unit="mV"), "Cz").max() == pytest.approx(10_000, rel=1e-3)


@pytest.mark.parametrize(
    "name", [REST, EEGLAB, "mne-formats/edf/test.bdf", "yasa/notebooks/data_resting_EO_200Hz_raw.fif"]
)
def test_real_voltages_are_mnes_in_microvolts(recordings, name):
    expected = mne.io.read_raw(recordings / name, verbose="error").get_data([0])[0] * 1e6
    np.testing.assert_allclose(samples(run("load", path=recordings / name)), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "hints", "group", "seconds"),
    [
        (PSG, {}, "emg, µV, 1 Hz", 300),
        ("wfdb-samples/03700181.dat", {}, "ecg, µV, 500 Hz", 600),
        ("homer3/Example6_GrpTap/subj1/Fingertapping_08192013.nirs", {}, "light, a.u., 5", 391),
        ("pypillometry/002_rlmw_samples_short.asc", {}, "pupil, a.u., 500 Hz", 41),
        ("sam40/filtered_data/Relax_sub_1_trial1.mat", {"sfreq": 128, "unit": "uV"}, "other, µV, 128 Hz", 25),
        ("yasa/notebooks/data_EOGs_REM_256Hz.npz", {"unit": "uV"}, "eog, µV, 256 Hz", 859),
    ],
)
def test_real_files_of_other_formats(recordings, name, hints, group, seconds):
    raw = run("load", path=recordings / name, **hints)
    assert any(found.startswith(group) for found in raw["channels"])
    assert raw["duration_s"] == pytest.approx(seconds, abs=1)


def test_real_markers_and_annotations(recordings):
    path = min(recordings.glob("muse-p300/**/P300/subject1/*/*.csv"))
    marks = run("events", raw := run("load", path=path))
    assert raw["channels"]["eeg, µV, 256 Hz"] == "TP9, AF7, AF8, TP10"
    assert marks["labels"] == {str(code): int((pd.read_csv(path)["Marker"] == code).sum()) for code in (1, 2)}
    assert run("load_table", path=recordings / "apnea-ecg/1.0.0/a01.apn")["labels"] == {"A": 470, "N": 19}
    assert run("load_table", path=recordings / "eegmat/1.0.0/subject-info.csv")["n_rows"] == 36


def test_brainvision():
    sine(10).astype("<f4").tofile("a.eeg")
    Path("a.vhdr").write_text(
        "Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nCodepage=UTF-8\nDataFile=a.eeg\n"
        "DataFormat=BINARY\nDataOrientation=MULTIPLEXED\nNumberOfChannels=1\nSamplingInterval=5000\n"
        "[Binary Infos]\nBinaryFormat=IEEE_FLOAT_32\n[Channel Infos]\nCh1=Cz,,0.5,µV\n"
    )
    np.testing.assert_allclose(samples(run("load", path="a.eeg")), sine(10, 5), atol=1e-5)


def test_neuroscan_cnt():
    counts, header, electrode = np.round(sine(10, 100)).astype("<i2"), bytearray(900), bytearray(75)
    for place, layout, value in ((370, "<H", 1), (376, "<H", RATE), (864, "<i", 4000), (886, "<i", 975 + 8000)):
        struct.pack_into(layout, header, place, value)
    for place, layout, value in ((0, "2s", b"Cz"), (19, "<f", 1), (59, "<f", 204.8), (71, "<f", 0.5)):
        struct.pack_into(layout, electrode, place, value)
    Path("a.cnt").write_bytes(header + electrode + counts.tobytes() + struct.pack("<Bll", 2, 0, 0))
    np.testing.assert_allclose(samples(run("load", path="a.cnt")), counts / 2, atol=1e-4)


def test_bare_arrays_need_their_rate_and_unit():
    data = np.array([sine(10, 1e-5), sine(5, 1e-5)])
    np.save("a.npy", data.T)
    assert "Give sfreq (in Hz) and unit" in refusal("load", path="a.npy")
    assert "names has 1" in refusal("load", path="a.npy", sfreq=RATE, unit="V", names=["Cz"])
    assert "implausible" in run("load", path="a.npy", sfreq=RATE, unit="uV")["notes"][-1]
    savemat("a.mat", {"eeg": {"data": data, "fs": RATE}, "other": np.arange(5)})
    assert "Give variable" in refusal("load", path="a.mat", unit="V")
    with h5py.File("b.mat", "w", userblock_size=512) as file:
        file["data"] = data.T
    with open("b.mat", "r+b") as file:
        file.write(b"MATLAB 7.3".ljust(124) + b"\x00\x02IM")
    for hints in (
        {"path": "a.npy", "sfreq": RATE},
        {"path": "a.mat", "variable": "eeg.data"},
        {"path": "b.mat", "sfreq": RATE},
    ):
        np.testing.assert_allclose(
            samples(run("load", unit="V", names=["Cz", "Pz"], **hints), "Pz"), sine(5), atol=1e-9
        )


def test_trials_of_an_array_can_be_cut_apart_again():
    trials = np.random.default_rng(0).normal(size=(5, 3, 100))
    np.save("a.npy", trials)
    raw = run("load", path="a.npy", sfreq=100, unit="uV", channel_axis=1)
    np.testing.assert_array_equal(item(run("epoch", raw, length=1)).data, trials)


@pytest.mark.parametrize(
    "text",
    [
        "time (s),Cz (mV)\n0,0.0015\n0.5,-0.002\n1,0.003\n",
        "\ufeffExported today\r\n\r\ntime [ms];Cz [µV];\r\n0;1,5;\r\n500;−2;\r\n1000;3;\r\n",
        '# comment\n"index"\t"time_s"\t"Cz_uV"\n1\t0\t1.5\n2\t0.5\t-2\n3\t1\t3\n\n',
    ],
)
def test_text_signals_as_people_save_them(text):
    Path("a.csv").write_text(text, newline="")
    raw = run("load", path="a.csv")
    assert raw["channels"] == {"eeg, µV, 2 Hz": "Cz"}
    assert samples(raw) == pytest.approx([1.5, -2, 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Cz,Pz\n1,2\n3\n4,5\n", "line 3"),
        ("Cz,Pz\n1,2\n3,x\n4,5\n", "line 3: 'x'"),
        ("Cz;Pz\n1,234;2\n3;4\n", "thousands"),
        ("Cz,Pz\n1,2\n#REF!,3\n4,5\n", "line 3: '#REF!'"),
        ('Cz\n1\n""\n2\n3\n', "line 3: a value is missing"),
        ("1,5\n2,5\n", "decimal comma"),
    ],
)
def test_ambiguous_text_is_refused(text, cause):
    Path("a.csv").write_text(text)
    assert cause in refusal("load", path="a.csv", sfreq=1, unit="uV")


@pytest.mark.parametrize(
    "text",
    [
        "W\nN1\nN1\nR\n",
        "Stage\r\nwake\r\nSleep stage 1\r\nn1\r\nREM\r\n",
        "W, N1, N1, REM",
        "epoch;stage\n1;W\n2;N1\n3;N1\n4;REM\n",
        "onset,duration,stage\n90,30,REM\n0,30,W\n30,60,N1\n",
    ],
)
def test_text_hypnograms(text):
    Path("a.txt").write_text(text, newline="")
    assert item(run("load_hypnogram", path="a.txt")).stages.tolist() == ["W", "N1", "N1", "REM"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("0,60,W\n30,30,N1", "overlap at 30 s"), (",60,W\n60,30,N1", "needs an onset"), ("0,20,W\n20,20,N1", "grid")],
)
def test_stages_that_cannot_be_placed_are_refused(rows, cause):
    Path("a.csv").write_text(f"onset,duration,stage\n{rows}\n")
    assert cause in refusal("load_hypnogram", path="a.csv")


def test_integer_stages_are_never_guessed():
    np.save("a.npy", [0, 1, 4])
    assert "'0', '1', '4'" in refusal("load_hypnogram", path="a.npy")
    assert "'4'" in refusal("load_hypnogram", path="a.npy", stage_map=["0=W", "1=REM"])
    mapped = run("load_hypnogram", path="a.npy", stage_map={"0": "W", "1": "REM", "4": "N3"})
    assert item(mapped).stages.tolist() == ["W", "REM", "N3"]


def test_real_coded_hypnograms(recordings):
    path = recordings / "ucddb/1.0.0/ucddb002_stage.txt"
    scored = run("load_hypnogram", path=path, stage_map="0=W,1=REM,2=N1,3=N2,4=N3,5=N3")
    assert scored["stage_minutes"]["REM"] == (np.loadtxt(path) == 1).sum() / 2
    path = next(recordings.glob("ds005555/sub-1/eeg/*events.tsv"))
    assert "stage_hum, stage_ai" in refusal("load_hypnogram", path=path)
    scored = run("load_hypnogram", path=path, column="stage_hum", stage_map="0=W,1=N1,2=N2,3=N3,4=REM,8=?")
    assert scored["stage_minutes"]["N2"] == (pd.read_csv(path, sep="\t")["stage_hum"] == 2).sum() / 2


@pytest.mark.parametrize("name", ["a_raw.fif", "a.edf"])
def test_exports_read_back_in_mne_with_their_filter_and_annotations(name):
    filtered = run("filter_signal", signal(Cz=sine(10), marks=[(5, "go")]), low=1, high=40)
    part = run("pick", filtered, start=2, end=12.5)
    raw = mne.io.read_raw(run("export", part, path=name)["path"], verbose="error")
    np.testing.assert_allclose(raw.get_data()[0] * 1e6, samples(part), atol=1e-3)
    assert (raw.info["highpass"], raw.info["lowpass"], raw.annotations.onset.tolist()) == (1, 40, [3])


def test_exports_of_arrays_and_tables():
    raw = signal(Cz=sine(10))
    assert np.load(run("export", raw, path="a.npy", volts=True)["path"]).max() == pytest.approx(1e-5)
    assert samples(run("load", path=run("export", raw, path="a.csv")["path"], unit="uV")) == pytest.approx(sine(10))
    windows = run("export", run("epoch", raw, length=2), path="a-epo.fif")
    assert mne.read_epochs(windows["path"], verbose="error").get_data().shape == (10, 1, 400)
    saved = run("export", table(x=[1, 2], y=[3, 4]), path="t.csv", columns=["z=y"])
    assert (saved["path"], run("load_table", path=saved["path"])["rows"]) == ("file_check/t.csv", [[3], [4]])
    stages = run("load_hypnogram", path=run("export", night("W N2 ?"), path="h.csv")["path"])
    assert item(stages).stages.tolist() == ["W", "N2", "?"]
