"""Everyone in a dataset: fetching some of them, from mirrors with gaps, and knowing files that no tier has."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.base.files import file_digest
from bbcore.recordings.datasets import cards, recognition
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.datasets.cards import load_cards, shipped_cards
from bbcore.recordings.datasets.fetch import plan_downloads
from bbcore.recordings.datasets.layouts import read_layout
from bbcore.recordings.datasets.local_copy import recordings_at_hand
from bbcore.recordings.datasets.opening import open_source
from bbcore.recordings.readers.events import read_events
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.runner.own_data import private_among, without_private
from helpers import bbtui
from recording_files import eeg, write_edf


@pytest.fixture(autouse=True)
def own_data_folder(home, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))


class Mirror(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        return self.send_error(503) if self.path.startswith("/down/") else super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def http(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Mirror, directory=tmp_path / "mirror")) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["folder", "http"])
def mirror(request, http, tmp_path):
    return http.url if request.param == "http" else tmp_path / "mirror"


def write_bidmc(tmp_path, numbers):
    """A mirror with these people, and the list of their checksums."""
    root = tmp_path / "mirror/bidmc/1.0.0"
    (root / "bidmc_csv").mkdir(parents=True)
    for number in numbers:
        rows = "".join(f"{at / 125},{at % 7},{number},{at % 5 / 5}\n" for at in range(500))
        (root / f"bidmc_csv/bidmc_{number:02}_Signals.csv").write_text(f"Time [s], RESP, PLETH, II\n{rows}")
        (root / f"bidmc_csv/bidmc_{number:02}_Breaths.csv").write_text("ann1, ann2\n125,250\n375,NaN\n")
    sums = [f"{file_digest(path)} {path.relative_to(root)}\n" for path in root.glob("*/*")]
    (root / "SHA256SUMS.txt").write_text("".join(sums))
    return root / "bidmc_csv"


def here(name):
    return recordings_at_hand(name, load_cards()[name])


def copy(source, target, changed=False):
    """A changed copy has another last digit or sample, and so another checksum."""
    content = bytearray(source.read_bytes())
    if changed:
        content[len(content) // 2 if source.suffix == ".edf" else content.index(b".", 200) + 1] ^= 1
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def test_cards_list_everyone():
    people = {"eegmmidb": 109, "eegmat": 36, "sleep-edfx": 78, "sleep-edfx-signal": 78, "apnea-ecg": 35}
    people |= {"bidmc": 53, "mitdb": 48, "hmc": 151, "ucddb": 25, "ucddb-signal": 25}
    assert {name: len(shipped_cards()[name].people) for name in people} == people
    for name, card in shipped_cards().items():
        assert card.checksums or all(len(file.sha256) == 64 for file in card.files()), name
    nights = shipped_cards()["sleep-edfx-signal"].recordings
    assert {one.file[:21] == one.scorings[0].file[:21] for one in nights} == {True}


def test_runs_of_both_fists_or_feet_are_not_taken_for_left_and_right():
    card = shipped_cards()["eegmmidb"]
    runs = {int(one.file[-6:-4]): one for one in card.recordings if one.person == "S109"}
    assert [run for run, one in runs.items() if one.condition == "imagery"] == [4, 8, 12]
    feet = [run for run, one in runs.items() if (one.reading or card.reading).event_names["T2"] == "feet"]
    assert feet == [5, 6, 9, 10, 13, 14]


def test_a_tier_is_small_and_a_name_is_everyone(tmp_path):
    def planned(name, people=None):
        return plan_downloads([name], str(tmp_path), people)

    assert all(one.bytes for one in planned("open")) and sum(one.bytes for one in planned("open")) < 250e6
    assert (len(planned("starter")), len(planned("starter", 2)), len(planned("starter", 99))) == (25, 10, 25)
    assert (len(planned("eegmat")), len(planned("eegmat", 20)), len(planned("eegmat", 99))) == (72, 40, 72)
    assert {one.target.parent.name for one in planned("eegmmidb", 2)} == {"S002", "S003"}
    with pytest.raises(UsageError, match="--people 0"):
        planned("eegmat", 0)


def test_files_that_are_absent_or_damaged_stop_no_other(mirror, tmp_path):
    folder = write_bidmc(tmp_path, range(11, 20))
    (folder / "bidmc_11_Signals.csv").unlink()
    (folder / "bidmc_19_Signals.csv").write_text("damaged")
    with pytest.raises(bbcore.data.FetchError, match="2 of 18 files did not arrive") as raised:
        bbcore.data.fetch("bidmc", mirror=mirror, people=9)
    assert ("11_Signals.csv: it is not there" in str(raised.value), raised.value.result["files"]) == (True, 16)
    assert [one.person for one in here("bidmc")] == [f"bidmc_{number}" for number in range(12, 19)]


def test_people_are_taken_from_those_whom_a_mirror_has(mirror, tmp_path):
    write_bidmc(tmp_path, [3, 12, 40, 41])
    assert bbcore.data.fetch("bidmc", mirror=mirror, people=2)["files"] == 4
    assert [one.person for one in here("bidmc")] == ["bidmc_12", "bidmc_03"]
    fetched = bbcore.data.fetch("bidmc", mirror=mirror, people=3)
    assert (fetched["files"], fetched["datasets"][0]["people_here"]) == (2, 3)
    source = open_source(here("bidmc")[-1])
    assert source.events == [(1, 0, "breath_1"), (2, 0, "breath_2"), (3, 0, "breath_1")]
    assert (source.names("resp"), source["II"].data.max()) == (["RESP"], 800)


def test_a_file_with_no_checksum_is_not_fetched(mirror, tmp_path):
    (write_bidmc(tmp_path, [3]).parent / "SHA256SUMS.txt").unlink()
    with pytest.raises(bbcore.data.FetchError, match=r"SHA256SUMS\.txt: it is not there"):
        bbcore.data.fetch("bidmc", mirror=mirror, people=1)
    assert not list((tmp_path / "data").rglob("*.csv"))


def test_a_host_that_is_down_is_given_up(http):
    with pytest.raises(bbcore.data.FetchError, match=r"(?s)72 of 72 files.*503.*not tried"):
        bbcore.data.fetch("eegmat", mirror=f"{http.url}/down")
    assert len(http.asked) == 3


def test_the_command_says_what_a_partial_mirror_lacks(recordings, tmp_path):
    done = bbtui("data", "fetch", "sleep-edfx", "--mirror", recordings)
    assert (done.returncode, "20 of 78 people" in done.stderr, "lacks 114 further" in done.stderr) == (0, True, True)
    shutil.copytree(recordings / "ucddb", tmp_path / "mirror/ucddb", ignore=shutil.ignore_patterns("ucddb003*"))
    done = bbtui("data", "fetch", "ucddb", "--people", "25", "--mirror", tmp_path / "mirror")
    assert (done.returncode, "Fetched 24 files" in done.stderr, "ucddb003" in done.stderr) == (1, True, True)


def test_a_person_in_no_tier_is_known_by_checksum_under_any_name(recordings, tmp_path, monkeypatch):
    listed = shipped_cards()["eegmmidb"]
    bare = listed.model_copy(update={"recordings": [one for one in listed.recordings if one.starter]})
    card = cards._with_everyone(bare, bbcore.base.locations.shipped("datasets"))
    monkeypatch.setattr(recognition, "shipped_cards", lambda: {"eegmmidb": card})
    for run, name in (("01", "S079R01.edf"), ("02", "renamed.edf"), ("04", "S079R04.edf")):
        copy(recordings / f"eegmmidb/1.0.0/S079/S079R{run}.edf", tmp_path / "study" / name)
    assert add_dataset(tmp_path / "study", "mine", ReadingOptions()).recognised == {"eegmmidb": 3}
    found = {one.condition: one for one in without_private(here("mine"))}
    assert (found.keys(), {one.person for one in found.values()}) == (
        {"eyes_open", "eyes_closed", "imagery"},
        {"eegmmidb/S079"},
    )
    assert len(open_source(found["imagery"]).onsets("left", "right")) == 15


def test_a_file_with_a_sets_name_and_header_is_read_as_it_and_stays_private(recordings, tmp_path):
    study, muse = tmp_path / "study", "N170/subject2/session1/data_2018-04-15-21.18.48.csv"
    copy(recordings / "eegmat/1.0.0/Subject00_1.edf", study / "Subject00_1.edf")
    copy(recordings / "eegmat/1.0.0/Subject00_2.edf", study / "Subject00_2.edf", changed=True)
    copy(recordings / "muse-p300/data/visual" / muse, study / muse.replace("subject2", "subject11"), changed=True)
    added = add_dataset(study, "mine", ReadingOptions())
    found = {one.condition: one for one in here("mine")}
    people = {"rest": "eegmat/Subject00", "arithmetic": "eegmat/Subject00", "faces": "muse-n170/subject11"}
    assert {condition: one.person for condition, one in found.items()} == people
    assert len(open_source(found["faces"]).onsets("face")) == 103
    assert (without_private(here("mine")), private_among(["mine"])) == ([found["rest"]], ["mine"])
    assert "counts as your own" in added.notes[study / "Subject00_2.edf"][0]
    assert (
        add_dataset(study / "Subject00_2.edf", "told", ReadingOptions(), "stroop").recordings[0].condition == "stroop"
    )


def test_a_name_alone_says_nothing_and_a_lookalike_must_be_readable(tmp_path):
    folder = write_bidmc(tmp_path, [20, 21])
    with (folder / "bidmc_21_Signals.csv").open("a") as file:
        file.write("4.0,cut")
    write_edf(folder / "S050R01.edf", [eeg()])
    write_edf(folder / "Subject30_2.edf", [eeg("C4")])
    added = add_dataset(folder, "mine", ReadingOptions())
    conditions = {one.file.rpartition("/")[2]: one.condition for one in added.recordings}
    assert conditions == {
        "bidmc_20_Signals.csv": "intensive_care",
        "S050R01.edf": "unknown",
        "Subject30_2.edf": "unknown",
    }
    assert folder / "bidmc_21_Signals.csv" in added.skipped


def test_exported_beat_labels_are_those_of_the_annotation_file(recordings):
    folder = recordings / "mitdb"
    exported = read_layout("mitdb-text", folder / "1.0.0/100.hea", [folder / "annotations-text/100annotations.txt"])
    assert exported.events == read_events(folder / "1.0.0/100.atr")


def test_stages_and_labels_in_text_keep_their_times(recordings):
    folder = recordings / "dynamo/examples/_example_data"
    nap = read_layout("dynamo", folder / "segment_data.csv", [folder / "segment_stages.csv"])
    assert nap.scorings[0][:4].tolist() == ["REM", "W", "N1", "N2"]
    assert nap["EEG"].data[0] == np.loadtxt(folder / "segment_data.csv", max_rows=1002)[-1]
    night = read_layout("slpdb-text", recordings / "slpdb-text/slp04.an", [recordings / "slpdb-text/slp04.rr"])
    assert (night.scorings[0][:4].tolist(), night.onsets("st:X")[0]) == (["W", "N1", "N1", "N2"], 30)
    assert night.onsets("ecg:N")[[0, -1]] == pytest.approx([0.508, 21_599.488])
    # The publisher's notes are of the 30 s that follow them, so the last epoch ends with the beats.
    assert night.seconds == 21_600
    eyes = read_layout("eye-state", recordings / "eeg-eye-state/EEG Eye State.arff", [])
    assert [event.label for event in eyes.events[:2]] == ["eyes_open", "eyes_closed"]
    assert sum(event.duration for event in eyes.events) == eyes["O1"].size / 128
