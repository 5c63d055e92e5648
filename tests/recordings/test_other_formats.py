import h5py
import mne
import numpy as np
import pytest
from antio.libeep import pyeep
from scipy.io import savemat

from bbcore.base.errors import UsageError
from bbcore.recordings.readers.formats import read_recording
from recording_files import (
    SINE_SD,
    column,
    eyelink_text,
    inspect,
    sine,
    write_brainvision,
    write_neuroscan,
    write_snirf,
)

STORED = np.round([sine() * 10] * 2).astype(np.int16)
CHANNELS = ["C3,,0.1,µV", "C4,,0.1,µV"]
MARKERS = ["Stimulus,S  1,201,1,0", "Comment,geöffnet,501,1,0"]
BOTH = pytest.approx({"C3": SINE_SD, "C4": SINE_SD}, abs=0.05)


@pytest.mark.parametrize("traits", [{"encoding": "latin-1"}, {"stem": "old"}, {"stem": "C:\\data\\a"}, {"stem": "$b"}])
def test_brainvision_in_latin_1_or_renamed(tmp_path, traits):
    found = inspect(write_brainvision(tmp_path / "a.vhdr", STORED, CHANNELS, MARKERS, **traits))
    assert (column(found, "sd"), found["onsets"]) == (BOTH, {"Stimulus/S  1": [2], "Comment/geöffnet": [5]})


def test_brainvision_names_the_part_that_is_missing_or_is_another_recordings(tmp_path):
    path = write_brainvision(tmp_path / "a.vhdr", STORED, CHANNELS, stem="old")
    write_brainvision(tmp_path / "old.vhdr", STORED * 2, CHANNELS)
    with pytest.raises(UsageError, match=r"old\.eeg, which has its own header"):
        inspect(path)
    for name in ("a.eeg", "old.eeg", "old.vhdr"):
        (tmp_path / name).unlink()
    with pytest.raises(UsageError, match=r"data file, old\.eeg, is not beside it"):
        inspect(path)


def test_a_pause_in_brainvision_is_a_break(tmp_path):
    markers = ["New Segment,,1,1,0,20210302220000000000", "New Segment,,501,1,0,20210302221000000000"]
    found = inspect(write_brainvision(tmp_path / "a.vhdr", STORED, CHANNELS, markers))
    assert (found["stretches"], found["start_time"]) == ([[0, 5], [5, 20]], "2021-03-02 22:00:00")


@pytest.mark.parametrize("stated", [0, -732, 2000, 1900, 10**6])
@pytest.mark.parametrize(("kind", "microvolts", "offset"), [("<i2", 0.1, 0), ("<i4", 0.1, 0), ("<i4", 0.001, 9e3)])
@pytest.mark.parametrize("channels", [1, 2, 3])
def test_neuroscan_whose_header_does_not_show_the_width_of_a_sample(
    tmp_path, stated, kind, microvolts, offset, channels
):
    counts = np.round((np.array([sine() * (1 + n) for n in range(channels)]).T + offset) / microvolts).astype(
        kind, order="C"
    )
    path = write_neuroscan(tmp_path / "a.cnt", counts, stated, microvolts, [(200, 7)], spare=stated == 2000)
    traces, length = read_recording(path), 1900 if stated == 1900 else 2000
    read = np.array([one.read() for one in traces.channels]).T
    np.testing.assert_allclose(read, counts[:length] * microvolts, rtol=1e-5, strict=True)
    assert traces.annotations == [(2, 0, "7")]


def test_ant_neuro(tmp_path):
    channels = pyeep.create_channel_info()
    for name in ("C3", "C4"):
        pyeep.add_channel(channels, name, "CPz", "uV")
    file = pyeep.write_cnt(str(path := tmp_path / "a.cnt"), 100, channels, 0)
    pyeep.add_samples(file, np.repeat(sine(), 2).tolist(), 2)
    pyeep.close(file)
    assert column(inspect(path), "sd") == BOTH
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(UsageError, match="cut short"):
        inspect(path)


def eeglab_fields(trials=1):
    data = np.array([sine()] * 2).reshape(2, trials, -1).swapaxes(1, 2).squeeze()
    sizes = {"nbchan": 2.0, "trials": float(trials), "pnts": 2000.0 / trials, "srate": 100.0}
    return {"data": data, **sizes, "xmin": -0.5 * (trials > 1), "xmax": 20 / trials - 0.51}


def test_epoched_eeglab_is_read_as_trials(tmp_path):
    chanlocs = np.rec.fromarrays([["C3", "C4"]], names="labels")
    events = np.rec.fromarrays([["go"] * 4, 51.0 + 500 * np.arange(4), np.arange(1, 5)], names="type,latency,epoch")
    epochs = np.rec.fromarrays([np.arange(1, 5), ["go"] * 4], names="event,eventtype")
    savemat(
        tmp_path / "a.set", eeglab_fields(4) | {"chanlocs": chanlocs, "event": events, "epoch": epochs}, appendmat=False
    )
    found = inspect(tmp_path / "a.set")
    assert (column(found, "sd"), found["stretches"]) == (BOTH, [[0, 5], [5, 10], [10, 15], [15, 20]])
    assert found["onsets"]["go"] == [0.5, 5.5, 10.5, 15.5]


def test_eeglab_saved_as_matlab_7_3(tmp_path):
    def put(group, name, value, kind="double"):
        group[name] = np.atleast_2d(value).T
        group[name].attrs["MATLAB_class"] = np.bytes_(kind)
        return group[name].ref

    with h5py.File(path := tmp_path / "a.set", "w", userblock_size=512) as file:
        for name, value in eeglab_fields().items():
            put(file, name, value)
        refs, chanlocs = file.create_group("#refs#"), file.create_group("chanlocs")
        labels = [[put(refs, name, np.array([*map(ord, name)], np.uint16), "char")] for name in ("C3", "C4")]
        chanlocs.attrs["MATLAB_class"] = np.bytes_("struct")
        chanlocs.create_dataset("labels", data=labels, dtype=h5py.ref_dtype)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3".ljust(124) + b"\x00\x02IM")
    assert column(inspect(path), "sd") == BOTH


def test_fif_keeps_its_bad_channels_and_its_joins(tmp_path):
    raw = mne.io.RawArray(STORED * 1e-7, mne.create_info(["C3", "C4"], 100, "eeg"), verbose="error")
    raw.info["bads"] = ["C4"]
    mne.concatenate_raws([raw.copy(), raw], verbose="error").save(tmp_path / "a_raw.fif", verbose="error")
    found = inspect(tmp_path / "a_raw.fif")
    assert (column(found, "bad"), found["stretches"]) == ({"C3": False, "C4": True}, [[0, 20], [20, 40]])


@pytest.mark.parametrize(
    ("times", "unit"), [(np.arange(600) / 10, "s"), (np.arange(600) * 100.0, "ms"), ([0, 100.0], "ms")]
)
def test_snirf_stimuli_are_in_seconds(tmp_path, times, unit):
    traces = read_recording(write_snirf(tmp_path / "a.snirf", times, unit, 600))
    assert (traces.duration, traces.annotations) == (pytest.approx(60), [(10, 5, "tap"), (40, 5, "tap")])


def test_snirf_with_lost_samples_keeps_its_rate(tmp_path):
    found = inspect(write_snirf(tmp_path / "a.snirf", np.r_[0:200, 300:600] / 10))
    assert np.ravel(found["stretches"]) == pytest.approx([0, 20, 30, 60])


def test_eyelink_that_changes_eye(tmp_path):
    (path := tmp_path / "a.asc").write_text(eyelink_text(["RIGHT"], ["LEFT"], ["LEFT", "RIGHT"], ["LEFT"]))
    found = inspect(path)
    assert [column(found, "mean")[name] for name in ("pupil_left", "pupil_right")] == [1000, 2000]
    assert [column(found, "missing_s")[name] for name in ("pupil_left", "pupil_right")] == [1, 2]


@pytest.mark.parametrize(
    "suffix", ["edf", "fif", "set", "vhdr", "cnt", "snirf", "nirs", "hea", "asc", "npz", "mat", "xml"]
)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"<!DOCTYPE html>", "web page"),
        (bytes(range(256)) * 8, ""),
    ],
)
def test_what_is_not_the_format_is_named_without_an_exception(tmp_path, suffix, content, cause):
    (path := tmp_path / f"a.{suffix}").write_bytes(content)
    with pytest.raises(UsageError, match=f"a.{suffix}: .*{cause}") as caught:
        inspect(path)
    assert not any(word in str(caught.value) for word in ("corrupt", "Error(", "NoneType"))
