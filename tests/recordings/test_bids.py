import mne
import mne_bids
import numpy as np
import pytest

from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.readers.options import ReadingOptions
from recording_files import column, eeg, inspect, sine, write_edf

TABLE = """name type units status
C3 EEG uV good
Fp1 VEOG uV n/a
EXG1 ECG uV good
O2 eeg uV bad
Cz MISC uV good
""".replace(" ", "\t")


@pytest.fixture
def recording(tmp_path):
    signals = [eeg("EEG C3-REF"), eeg("Fp1"), eeg("EXG1", unit=""), eeg("O2"), eeg("Cz")]
    return write_edf(tmp_path / "study/sub-01/ses-1/eeg/sub-01_ses-1_task-rest_eeg.edf", signals)


@pytest.mark.parametrize("place", ["sub-01/ses-1/eeg/sub-01_ses-1_task-rest", "sub-01/sub-01_task-rest", "task-rest"])
def test_the_channel_table_decides_types_and_bad_channels_also_where_it_is_inherited(recording, tmp_path, place):
    (tmp_path / f"study/{place}_channels.tsv").write_text(TABLE)
    (tmp_path / "study/task-other_channels.tsv").write_text(TABLE.replace("good", "bad"))
    found = inspect(recording)
    assert list(column(found, "type").values()) == ["eeg", "eog", "ecg", "eeg", "other"]
    assert [name for name, bad in column(found, "bad").items() if bad] == ["O2"]


def test_a_bad_channel_that_is_not_in_the_recording_is_refused(recording):
    recording.with_name("sub-01_ses-1_task-rest_channels.tsv").write_text(TABLE.replace("O2", "02"))
    with pytest.raises(UsageError, match="marks 02 as bad"):
        inspect(recording)


@pytest.mark.parametrize("kinds", [("n/a",) * 3, ("stimulus",) * 3, ("standard", "n/a", "standard"), None])
def test_codes_in_the_value_column(recording, kinds):
    columns = [("onset", 2, 4, 6), ("value", 1, 2.0, 1), *([("trial_type", *kinds)] if kinds else [])]
    text = "".join("\t".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    recording.with_name("sub-01_ses-1_task-rest_events.tsv").write_text(text)
    assert inspect(recording, event_names={"1": "standard", "2": "target"})["onsets"] == {
        "standard": [2, 6],
        "target": [4],
    }


@pytest.mark.filterwarnings("ignore")
def test_a_tree_reads_as_mne_bids_reads_it_and_its_sidecars_are_no_recordings(tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    info = mne.create_info(["C3", "C4", "Fp1", "X1"], 100, ["eeg", "eeg", "eog", "ecg"])
    raw = mne.io.RawArray(np.array([sine()] * 4) * 1e-6, info, verbose="error")
    raw.info["bads"] = ["C4"]
    raw.set_annotations(mne.Annotations([2, 5], 0, ["left", "right"]))
    place = mne_bids.BIDSPath(subject="01", task="move", datatype="eeg", root=tmp_path / "study")
    place = mne_bids.write_raw_bids(raw, place, format="EDF", allow_preload=True, verbose="error")
    theirs, ours = mne_bids.read_raw_bids(place, verbose="error"), inspect(place.fpath)
    assert list(column(ours, "type").values()) == theirs.get_channel_types()
    assert [name for name, bad in column(ours, "bad").items() if bad] == theirs.info["bads"]
    assert ours["onsets"] == {note["description"]: [note["onset"]] for note in theirs.annotations}
    (tmp_path / "study/dataset_description.json").unlink()
    added = add_dataset(tmp_path / "study", "study", ReadingOptions(sfreq=100, unit=["uV"]))
    assert ([one.file for one in added.recordings], added.skipped, added.other_files) == ([str(place.fpath)], {}, [])
    with pytest.raises(UsageError, match="sidecar"):
        inspect(place.find_matching_sidecar("channels", ".tsv"))
