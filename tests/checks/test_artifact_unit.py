import mne
import numpy as np
import pytest
from PIL import Image

from bbcore.checks.file_job import examine
from bbcore.scoring.artifacts import Artifacts

SAMPLES = np.random.default_rng(0).normal(0, 1e-5, (2, 1001))
TABLE = "block,a,b\n1,0.5,2\n2,0.25,4\n"


def fif(path, data=SAMPLES[:, :1000], names=("C3", "C4"), sfreq=100):
    mne.io.RawArray(data, mne.create_info(list(names), sfreq, "eeg"), verbose="error").save(path, verbose="error")
    return str(path)


@pytest.mark.parametrize(
    ("changes", "score", "reason"),
    [
        ({}, 1, "samples match on 2 of 2"),
        ({"data": SAMPLES, "names": ("C3..", "EEG C4")}, 1, "samples match on 2 of 2"),
        ({"data": SAMPLES * [[1], [1.1]]}, 0.65, "C4, is off by 10.0%"),
        ({"data": SAMPLES * 1e6}, 0.3, "samples match on 0 of 2"),
        ({"data": SAMPLES * [[1], [np.nan]]}, 0.65, "not finite"),
        ({"data": SAMPLES[::-1], "names": ("C4", "C3")}, 0.9, "channels are C4, C3, not C3, C4"),
        ({"data": SAMPLES[:, :500]}, 0.2, "length is 5 s, not 10"),
        ({"data": SAMPLES[:, :1000:2], "sfreq": 50}, 0.2, "rate is 50 Hz, not 100"),
    ],
)
def test_a_signal_is_compared_by_its_samples(tmp_path, changes, score, reason):
    paths = fif(tmp_path / "model_raw.fif", **changes), fif(tmp_path / "reference_raw.fif")
    found = examine("signal", *paths, {"relative": 0.02, "margin": 1})
    assert found["score"] == pytest.approx(score)
    assert reason in found["reason"]


@pytest.mark.parametrize(
    ("text", "score", "reason"),
    [
        (TABLE, 1, "4 of 4 cells"),
        ("\ufeff;B;Block;A\r\n0;4;2.0;0.25\r\n1;2.01;1.0;0.5\r\n", 1, "4 of 4 cells"),
        (TABLE.replace("0.25", "25"), 0.75, "a of block 2 is 25, not 0.25"),
        ("block,a\n1,0.5\n2,0.25\n", 0.5, "column b is missing"),
        ("block,a,b\n1,0.5,2\n", 0.5, "it has 1 rows, not 2"),
        (TABLE + "3,1,1\n4,1,1\n", 0.5, "it has 4 rows, not 2"),
        ("", 0, "cannot be decoded"),
    ],
)
def test_a_table_is_compared_by_its_cells(tmp_path, text, score, reason):
    (tmp_path / "model.csv").write_text(text)
    (tmp_path / "reference.csv").write_text(TABLE)
    found = examine("table", str(tmp_path / "model.csv"), str(tmp_path / "reference.csv"), {"relative": 0.02})
    assert found["score"] == score
    assert reason in found["reason"]


def test_only_an_image_that_decodes_and_shows_something_goes_to_the_judge(tmp_path):
    Image.linear_gradient("L").save(tmp_path / "good.png")
    Image.new("RGBA", (300, 300)).save(tmp_path / "blank.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "good.png").read_bytes()[:100])
    good, blank, cut = (examine("figure", str(tmp_path / f"{name}.png"), "", {}) for name in ("good", "blank", "cut"))
    assert good["png"].startswith("iVBOR")
    assert (blank["score"], blank["reason"], "png" in blank) == (0, "the image of 300×300 pixels is blank", False)
    assert (cut["score"], "png" in cut) == (0, False)


def test_a_reported_path_leads_only_into_the_kept_artifacts(tmp_path):
    (tmp_path / "file_check").mkdir()
    for name in ("file_check/a.png", "result.json"):
        (tmp_path / name).touch()
    artifacts = Artifacts(tmp_path, {"file_check/link": "it is not a regular file"})
    for path in ("file_check/a.png", "./file_check/a.png", "`a.png`", "/x/workspace/file_check/a.png"):
        assert artifacts.find(path) == tmp_path / "file_check/a.png"
    for path in ("file_check/../result.json", str(tmp_path / "result.json"), "file_check", "", "x" * 5000, "a\0", 3):
        assert isinstance(artifacts.find(path), str)
    assert "not a regular file" in artifacts.find("file_check/link")


@pytest.mark.parametrize(
    ("array", "score", "reason"),
    [
        (SAMPLES.astype("float32"), 1, "2 of 2 slices"),
        (SAMPLES * [[1], [1.1]], 0.5, "index 1, is off by 10.0%"),
        (SAMPLES.T, 0, "the shape is (1001, 2), not (2, 1001)"),
        (np.array([{}]), 0, "cannot be decoded"),
    ],
)
def test_an_array_is_compared_slice_by_slice_and_never_unpickled(tmp_path, array, score, reason):
    np.save(tmp_path / "model.npy", array)
    np.save(tmp_path / "reference.npy", SAMPLES)
    found = examine("array", str(tmp_path / "model.npy"), str(tmp_path / "reference.npy"), {"relative": 0.02})
    assert (found["score"], reason in found["reason"]) == (score, True)


def test_a_table_may_have_an_absolute_tolerance_and_spell_its_channels_either_way(tmp_path):
    (tmp_path / "model.csv").write_text("channel,r\nEEG T3,0.004\nFc5.,0.53\n")
    (tmp_path / "reference.csv").write_text("channel,r\nT7,0.001\nFC5,0.5\n")
    options = {"relative": 0.02, "absolute": 0.01}
    assert examine("table", str(tmp_path / "model.csv"), str(tmp_path / "reference.csv"), options)["score"] == 0.5
