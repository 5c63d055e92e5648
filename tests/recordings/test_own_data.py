import edfio
import numpy as np
import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.datasets.cards import load_cards, shipped_cards
from bbcore.recordings.datasets.fetch import fetch, plan_downloads
from bbcore.recordings.datasets.inspection import inspect_file
from bbcore.recordings.datasets.local_copy import recordings_at_hand
from bbcore.recordings.datasets.opening import open_source
from bbcore.recordings.readers.any_file import read_any
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.simulator import simulate
from bbcore.recordings.sources import Source
from bbcore.recordings.traces import Annotation, make_channel
from bbcore.recordings.writing import write_signals
from bbcore.runner.selection import select_instances, select_recordings
from bbcore.suite.vocabulary import DEMO_TASKS
from helpers import bbtui, bbtui_json, finish

NSRR = """<PSGAnnotation><EpochLength>30</EpochLength><ScoredEvents>
<ScoredEvent><EventType/><EventConcept>Recording Start Time</EventConcept><Start>0</Start></ScoredEvent>{}
</ScoredEvents></PSGAnnotation>"""
EVENT = """<ScoredEvent><EventType>Stages|Stages</EventType><EventConcept>{}</EventConcept>
<Start>{}</Start><Duration>{}</Duration></ScoredEvent>"""
BOUTS = [("Wake|0", 0, 60), ("Stage 4 sleep|4", 60, 30), ("REM sleep|5", 90, 30)]


@pytest.fixture(autouse=True)
def own_data_folder(home, tmp_path, monkeypatch):
    """An added dataset must not reach other tests."""
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("night.txt", "Wake\nw\nN3\nrem\n", {}),
        ("night.csv", "\ufeffEpoch;Stage\r\n1;W\r\n2;W\r\n3;N3\r\n4;REM\r\n", {}),
        ("night.txt", "Night 1 of subject 3\n\nStage\nW\n\nwake\nN3\nREM\n\n", {}),
        ("night.csv", "Scored in May;\nonset;stage\ns;\n0,0;W\n30,0;W\n\n60,0;N3\n90,0;R\n", {}),
        ("a_events.tsv", "onset\tduration\ttrial_type\tvalue\n0\t60\tW\t1\n60\t30\tN3\t2\n90\t30\tR\t3\n", {}),
        ("events.tsv", "onset\tduration\ttrial_type\n0\t60\tW\n7\tn/a\tLights off\n60\t30\tN3\n90\t30\tR\n", {}),
        ("night.txt", "0\n0\n5\n1\n", {"stage_map": {"0": "W", "1": "REM", "5": "N3"}}),
        ("night.xml", NSRR.format("".join(EVENT.format(*bout) for bout in BOUTS)), {}),
    ],
)
def test_a_hypnogram_reads_the_same_in_each_form(tmp_path, name, text, options):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    found = inspect_file(tmp_path / name, ReadingOptions(**options))
    assert found["stage_minutes"] == {"W": 1, "N1": 0, "N2": 0, "N3": 0.5, "REM": 0.5}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0\n1\n2\n", "--stage-map"),
        ("Wak\nW\nN2\n", "'WAK'"),
        ("epoch,stage\n1,W\n2,\n3,W\n", "line 3: the stage is missing"),
        ("C3,C4\n" + "".join(f"{n}.5,1\n" for n in range(20)), "--sfreq .* and --unit"),
    ],
)
def test_what_is_ambiguous_names_the_flag(tmp_path, text, words):
    (tmp_path / "file.csv").write_text(text)
    with pytest.raises(UsageError, match=f"file.csv: .*{words}"):
        read_any(tmp_path / "file.csv", ReadingOptions())


def test_inspect_gives_native_rates_and_units(recordings):
    found = bbtui_json("data", "inspect", recordings / "psg-excerpts/short_psg.edf")
    assert (found["duration_s"], [channel["sfreq"] for channel in found["channels"]]) == (300, [100] * 3 + [1] * 4)
    assert found["channels"][0].items() >= {"name": "EEG Fpz-Cz", "type": "eeg", "unit": "µV", "sfreq": 100}.items()
    assert not any(channel["bad"] for channel in found["channels"])


def test_a_bids_tree_is_added_and_its_tasks_run(tmp_path):
    (eeg := tmp_path / "study/sub-01/eeg").mkdir(parents=True)
    (tmp_path / "study/dataset_description.json").write_text("{}")
    for condition in ("eyes_open", "eyes_closed"):
        write_signals(simulate(condition, 7), eeg / f"sub-01_task-{condition.replace('_', '')}_eeg.edf")
    whole = next(eeg.iterdir()).read_bytes()
    (eeg / "sub-01_task-cut_eeg.edf").write_bytes(whole[: len(whole) // 2])
    (eeg / "sub-01_task-junk_eeg.edf").write_bytes(b"0       junk")
    done = bbtui("data", "add", tmp_path / "study", "--name", "study", "--all-tasks")
    assert done.returncode == 0, done.stderr
    assert all(words in done.stderr for words in ("cut_eeg.edf: It is cut short", "junk_eeg.edf", "Added 2 recordings"))
    applies = dict(line.strip().split(maxsplit=1) for line in done.stdout.splitlines()[2:])
    assert (applies["eye_state"], applies["sleep_architecture"]) == ("yes", "no: it needs a hypnogram")
    spec = bbcore.RunSpec(models="baseline/reference", datasets="study", tasks=DEMO_TASKS, per_task=1)
    assert {(attempt["task"], attempt["score"]) for attempt in finish(bbcore.start_run(spec))} == {
        (task, 100) for task in DEMO_TASKS if applies[task] == "yes"
    }
    assert "already" in bbtui("data", "add", eeg, "--name", "study").stderr
    assert [bbtui("data", "remove", "study").returncode for _ in range(2)] == [0, 2]


def test_a_table_reaches_the_model_as_edf_in_microvolts_and_a_changed_file_is_refused(tmp_path):
    millivolts = np.random.default_rng(0).normal(0, 0.02, 128 * 60)
    np.savetxt(path := tmp_path / "eeg.csv", millivolts, header="Cz", comments="")
    add_dataset(path, "mine", ReadingOptions(sfreq=128, unit=["mV"]))
    spec = bbcore.RunSpec(datasets="mine", tasks="band_power", limit=1)
    (signal,) = edfio.read_edf(select_instances(spec)[0].brief.inputs[0].path).signals
    assert signal.data == pytest.approx(millivolts * 1000, abs=0.01)
    path.write_text("Cz\n1\n")
    with pytest.raises(UsageError, match=r"eeg\.csv does not match its checksum"):
        select_instances(spec.model_copy(update={"seed": 1}))


def test_signals_are_paired_with_their_hypnograms_and_events(tmp_path):
    (bids := tmp_path / "study/bids/sub-01/eeg").mkdir(parents=True)
    (tmp_path / "study/xml").mkdir()
    (tmp_path / "study/bids/dataset_description.json").write_text("{}")
    (tmp_path / "study/README.txt").write_text("Our study")
    (bids / "sub-01_task-oddball_channels.tsv").write_text("name\ttype\nCz\tEEG\n")
    (bids / "sub-01_task-oddball_events.tsv").write_text("onset\tduration\ttrial_type\n1.5\tn/a\trare\n")
    (tmp_path / "study/xml/night1-nsrr.xml").write_text(NSRR.format("".join(EVENT.format(*bout) for bout in BOUTS)))
    own_stages = [Annotation(0, 30, "Sleep stage W"), Annotation(30, 90, "Sleep stage N2")]
    files = {"night1.edf": [], "night2.rec": own_stages, bids / "sub-01_task-oddball_eeg.edf": []}
    for seed, (name, notes) in enumerate(files.items()):
        channel = make_channel("Cz", "uV", 100, np.random.default_rng(seed).normal(0, 20, 12000))
        write_signals(Source([channel]), tmp_path / "study" / name, notes)
    added = add_dataset(tmp_path / "study", "study", ReadingOptions(event_names={"rare": "target"}))
    assert (added.skipped, added.other_files) == ({}, [])
    found = recordings_at_hand("study", load_cards()["study"])
    oddball, first, second = (open_source(one) for one in found if one.kind == "signal")
    assert (oddball.events, oddball.scorings) == ([(1.5, 0, "target")], [])
    assert (first.scorings[0].tolist(), second.scorings[0].tolist()) == (["W", "W", "N3", "REM"], ["W"] + ["N2"] * 3)


def test_a_hypnogram_goes_with_its_own_signal_and_no_other(tmp_path):
    for seed, name in enumerate(("a/psg.edf", "c/night.edf")):
        (path := tmp_path / "study" / name).parent.mkdir(parents=True)
        write_signals(Source([make_channel("Cz", "uV", 100, np.random.default_rng(seed).normal(0, 20, 12000))]), path)
    (tmp_path / "study/b").mkdir()
    (tmp_path / "study/b/psg.edf").write_bytes(b"0       junk")
    (tmp_path / "study/b/hypnogram.txt").write_text("W\nN1\nN2\nN2\n")
    (scoring := tmp_path / "study/c/night.edf.XML").write_text(NSRR.format(EVENT.format(*BOUTS[0])))
    added = add_dataset(tmp_path / "study", "study", ReadingOptions())
    signals = [one for one in added.recordings if one.kind == "signal"]
    assert [[file.file for file in one.scorings] for one in signals] == [[], [str(scoring)]]


def test_the_parts_of_a_split_fif_file_are_one_recording(tmp_path):
    import mne

    (tmp_path / "study").mkdir()
    samples = np.random.default_rng(0).normal(0, 2e-5, (8, 60000))
    raw = mne.io.RawArray(samples, mne.create_info(8, 1000, "eeg"), verbose="error")
    raw.save(tmp_path / "study/rest_raw.fif", split_size="2MB", verbose="error")
    (entry,) = add_dataset(tmp_path / "study", "study", ReadingOptions()).recordings
    assert entry.file.endswith("rest_raw.fif")
    assert entry.companions


def test_copies_of_known_sets_need_no_flags_and_count_once(recordings):
    added = add_dataset(recordings, "copies", ReadingOptions())
    cards = {name: card for name, card in shipped_cards().items() if card.tier in ("starter", "open")}
    assert added.recognised == {name: sum(not one.further for one in card.recordings) for name, card in cards.items()}
    assert "Zyma" in load_cards()["copies"].credit
    before = len(select_recordings(bbcore.RunSpec()))
    for download in plan_downloads(["ucddb"], str(recordings)):
        fetch(download, lambda _: None)
    assert len(select_recordings(bbcore.RunSpec())) == before


def test_a_recording_is_read_with_the_files_that_its_header_names(tmp_path):
    samples = np.random.default_rng(0).normal(0, 20, (6000, 1)).astype("<f4")
    samples.tofile(tmp_path / "old name.eeg")
    common = "DataFile=old name.eeg\nDataFormat=BINARY\nDataOrientation=MULTIPLEXED\nNumberOfChannels=1"
    (tmp_path / "rest.vhdr").write_text(
        f"Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\n{common}\nSamplingInterval=10000\n"
        "[Binary Infos]\nBinaryFormat=IEEE_FLOAT_32\n[Channel Infos]\nCh1=Cz,,1,uV\n"
    )
    add_dataset(tmp_path / "rest.vhdr", "mine", ReadingOptions())
    (instance,) = select_instances(bbcore.RunSpec(datasets="mine", tasks="band_power", limit=1))
    assert pytest.approx(samples, abs=0.01) == bbcore.kit.read_signals(instance.brief.inputs[0].path).data.T


def test_a_recording_in_two_files_gives_instances(recordings):
    add_dataset(recordings / "eeglab/sample_data/eeglab_data.set", "eeglab", ReadingOptions())
    assert len(select_instances(bbcore.RunSpec(datasets="eeglab", tasks="preprocess_to_file"))) == 1
