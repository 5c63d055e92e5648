import numpy as np
import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.datasets.cards import load_cards, own_card_paths
from bbcore.recordings.datasets.local_copy import recordings_at_hand
from bbcore.recordings.datasets.opening import open_source
from bbcore.recordings.datasets.surveying import usable_part
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.runner.selection import select_instances
from bbtui.cli import data
from helpers import bbtui, bbtui_json
from recording_files import SINE_SD, eeg, openbci_text, sine, write_brainvision, write_edf


@pytest.fixture(autouse=True)
def own_data_folder(home, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))


def added_signal(path, **options):
    add_dataset(path, "mine", ReadingOptions(**options))
    (signal,) = (one for one in recordings_at_hand("mine", load_cards()["mine"]) if one.kind == "signal")
    return usable_part(open_source(signal))


def test_add_gives_the_notes_of_inspect_and_a_short_summary(tmp_path):
    path = write_edf(tmp_path / "a.edf", [eeg(unit="mV"), eeg("C4", unit="NV")], onsets=[*range(5), *range(15, 30)])
    notes, done = bbtui_json("data", "inspect", path)["notes"], bbtui("data", "add", path, "--name", "mine")
    assert (done.returncode, len(notes)) == (0, 3)
    assert all(f"Note on a.edf: {note}" in " ".join(done.stderr.split()) for note in notes)
    assert done.stdout.startswith("0 of ")
    assert len(done.stdout.splitlines()) <= 7


@pytest.mark.parametrize("failure", [UsageError("no sandbox"), KeyboardInterrupt()])
def test_a_failed_add_keeps_nothing(tmp_path, monkeypatch, failure):
    from typer.testing import CliRunner

    def fail(*_):
        assert own_card_paths()
        raise failure

    monkeypatch.setattr(bbcore.data, "why_tasks_do_not_apply", fail)
    done = CliRunner().invoke(data.app, ["add", str(write_edf(tmp_path / "a.edf", [eeg()])), "--name", "mine"])
    assert (done.exception is failure or done.exit_code == 130, own_card_paths()) == (True, [])


def test_a_single_file_has_its_hypnogram_and_tasks_get_one_stretch_of_both(tmp_path):
    samples = sine(600, 25) + [at // 750 for at in range(15_000)]
    onsets = [*range(0, 120, 30), *range(200, 680, 30)]
    path = write_edf(tmp_path / "night.edf", [eeg(samples=samples)], onsets=onsets, duration=30)
    (tmp_path / "night_hypnogram.csv").write_text("epoch,stage\n9,W\n10,W\n11,N2\n")
    (tmp_path / "other_hypnogram.csv").write_text("stage\nN3\n")
    source = added_signal(path)
    # The stretch begins at 200 s, and its first whole epoch, the eighth, at 210 s.
    assert (source.seconds, source.scorings[0][:5].tolist()) == (470, ["?", "W", "W", "N2", "?"])
    assert source.channels[0].read() == pytest.approx(samples[130 * 25 :], abs=0.06)


def test_a_hypnogram_of_another_night_is_not_paired(tmp_path):
    write_edf(tmp_path / "study/night.edf", [eeg()])
    write_edf(tmp_path / "study/night-Hypnogram.edf", [], 1, notes=[(0, 30, "N2")], duration=0, time="03.00.00")
    added = add_dataset(tmp_path / "study", "mine", ReadingOptions())
    assert [one.scorings for one in added.recordings] == [[], []]
    assert "do not overlap" in added.notes[tmp_path / "study/night.edf"][0]


@pytest.mark.parametrize(("unit", "names"), [(None, ["C3"]), (["uV"], ["C3", "C4", "Cz"])])
def test_a_channel_in_doubt_is_in_no_task_until_its_unit_is_given(tmp_path, unit, names):
    path = write_edf(tmp_path / "a.edf", [eeg(), eeg("C4", unit="mV"), eeg("Cz", unit="NV")])
    assert added_signal(path, unit=unit).names("eeg") == names


def test_each_kind_of_file_reaches_a_task_through_the_sandbox(tmp_path):
    from antio.libeep import pyeep

    samples = sine(70, 250) + np.random.default_rng(0).normal(0, 5, 17_500)
    stored = np.round([samples * 10]).astype(np.int16)
    marks = ["Comment,geöffnet,5,1,0"]
    write_brainvision(
        tmp_path / "a.vhdr", stored, ["C3,,0.1,µV"], marks, stem="old", encoding="latin-1", SamplingInterval=4000
    )
    (tmp_path / "b.txt").write_text(openbci_text(range(14_900)))
    pyeep.add_channel(channels := pyeep.create_channel_info(), "C3", "CPz", "uV")
    pyeep.add_samples(file := pyeep.write_cnt(str(tmp_path / "c.cnt"), 250, channels, 0), samples.tolist(), 1)
    pyeep.close(file)
    write_edf(tmp_path / "d.edf", [eeg(samples=sine(80))], 80, onsets=[*range(10), *range(100, 170)])
    names = {"a.vhdr": "renamed", "b.txt": "openbci", "c.cnt": "ant", "d.edf": "paused"}
    for file, name in names.items():
        add_dataset(tmp_path / file, name, ReadingOptions())
    instances = select_instances(bbcore.RunSpec(datasets=list(names.values()), tasks="band_power", per_task=4))
    given = {one.dataset: bbcore.kit.read_signals(one.brief.inputs[0].path).data[0].std() for one in instances}
    assert given == pytest.approx(dict.fromkeys(names.values(), SINE_SD), rel=0.03)
