import json

import edfio
import mne
import numpy as np
import pytest

from bbcore.checks.official_file_job import examine_signal
from bbcore.models.client import Reply
from bbcore.official.metrics import Metric, as_check
from bbcore.scoring.artifacts import Artifacts
from bbcore.scoring.json_replies import Unreadable
from bbcore.scoring.official_cases import check_metric
from helpers import metric

DATA = np.tile([[1e-5, -1e-5], [-1e-5, 1e-5]], 100)


@pytest.fixture
def folder(tmp_path):
    (files := tmp_path / "file_check").mkdir()
    np.save(files / "a.npy", DATA)
    np.save(files / "epochs.npy", np.ones((5, 3, 7)))
    np.save(files / "pickled.npy", np.array([{}]))
    mne.io.RawArray(DATA, mne.create_info(["C3", "C4"], 100, "eeg"), verbose="error").save(files / "a_raw.fif")
    edfio.Edf([edfio.EdfSignal(DATA[0] * 1e6, 100, label="EEG C3", physical_dimension="uV")]).write(files / "a.edf")
    (files / "empty.png").touch()
    (files / "text.png").write_text("no image")
    return tmp_path


@pytest.mark.parametrize(
    ("file", "name", "value", "passes"),
    [
        ("a.npy", "channel_count", 2, True),
        ("epochs.npy", "channel_count", 3, True),
        ("a.npy", "npy_shape", [2, 200], True),
        ("a_raw.fif", "npy_shape", [2, 200], False),
        ("a.npy", "signal_rms", 1.09e-5, True),
        ("a.npy", "signal_rms", 1.2e-5, False),
        ("a.edf", "signal_rms", 1e-5, True),
        ("a.npy", "reference_mode", "average", True),
        ("a.npy", "reference_mode", "mastoid", False),
        ("a.edf", "reference_mode", "average", False),
        ("a_raw.fif", "duration_sec", 2, True),
        ("a.npy", "duration_sec", 2, False),
        ("a_raw.fif", "sfreq_hz", 100.01, False),
        ("a.edf", "channel_names", ["C3"], True),
        ("a_raw.fif", "channel_names", ["c3", "c4"], False),
        ("a_raw.fif", "bandpass_hz", [0, 50], True),
        ("a_raw.fif", "bandpass_hz", [1, 50], False),
        ("a_raw.fif", "bandpass_hz", None, False),
        ("a_raw.fif", "unheard_of", 1, False),
        ("pickled.npy", "channel_count", 1, False),
    ],
)
def test_each_property(folder, file, name, value, passes):
    found = examine_signal(str(folder / "file_check" / file), {name: {"value": value, "weight": 3}})
    assert found["score"] == passes, found["reason"]
    assert passes or name in found["reason"] or "cannot be decoded" in found["reason"]


def test_properties_are_weighted(folder):
    properties = {"channel_count": {"value": 2, "weight": 3}, "sfreq_hz": {"value": 64, "weight": 1, "tolerance": 9}}
    found = examine_signal(str(folder / "file_check/a_raw.fif"), properties)
    assert found == {"score": 0.75, "reason": "1 of 2 properties hold; sfreq_hz is 100, not 64"}


@pytest.mark.parametrize(
    ("path", "params", "score"),
    [
        ("file_check/a.npy", {}, 1),
        ("/workspace/file_check/a.npy", {"match_mode": "file_exists"}, 1),
        ("/real/workspace/file_check/../file_check/a.npy", {}, 1),
        ("file_check\\a.npy", {"match_mode": ""}, 1),
        ("a.npy", {}, 0),
        ("/elsewhere/file_check/a.npy", {}, 0),
        ("../file_check/a.npy", {}, 0),
        (["file_check/a.npy"], {}, 0),
        ("file_check/a.npy", {"validator_config": {"file_name": {"value": "A.npy", "weight": 0}}}, 0),
        ("file_check/a.npy", {"match_mode": "other"}, 0),
        ("file_check/empty.png", {"match_mode": "image_file_match"}, 0),
        ("file_check/text.png", {"match_mode": "IMAGE_FILE_MATCH"}, 1),
    ],
)
async def test_paths_and_gates(folder, path, params, score):
    check = as_check(Metric(**metric("file_status_check", **params)))
    assert (await check_metric(check, path, Artifacts(folder, {}, "/real/workspace"), None, None)).score == score


async def judged(reply, parsed="Alpha.", prompt="Grade it."):
    async def judge(request):
        assert [message["content"] for message in request.messages[:2]] == [prompt, parsed or ""]
        return Reply(json.dumps(reply))

    return await check_metric(
        as_check(Metric(**metric("safety_compliance", judge_prompt=prompt))), parsed, None, None, judge
    )


async def test_a_judges_score_goes_before_its_status_and_that_before_passed():
    replies = [{"score": "0.25", "passed": True}, {"status": False, "passed": True}, {"passed": True}]
    assert [(await judged(reply)).score for reply in replies] == [0.25, 0, 1]
    assert (await judged({"passed": True}, parsed=None)).score == 1
    assert (await judged({"passed": True}, prompt=" ")).score == 0


@pytest.mark.parametrize("reply", [{"passed": "false"}, {"score": 7}, {"verdict": True}, {"status": None}])
async def test_an_unreadable_verdict_is_no_mark(reply):
    with pytest.raises(Unreadable):
        await judged(reply)
