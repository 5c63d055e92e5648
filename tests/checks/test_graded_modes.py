"""The graded measures, and the tables that they read."""

import numpy as np
import pandas as pd
import pytest

from bbcore.checks.file_job import grade
from bbcore.recordings.sources import Unfit
from bbcore.suite.check_specs import CheckSpec
from bbcore.suite.grading import require_gradable, scale_of
from bbcore.suite.kit.draft import Withheld

UNITS = {
    "auc": "sequence",
    "graded_kappa": "categorical",
    "event_f1": "set",
    "explained_variance": "artifact",
    "interval_score": "numeric",
}
TARGETS = {"trial": [0, 1, 2, 3], "target": [False, False, True, True]}
SERIES = {"sample": [0, 1, 2, 3], "Cz": [1.0, 2.0, 3.0, 6.0]}


class Graded:
    def __init__(self, folder, mode, truth, trivial=None, full_marks=None, **options):
        self.check = CheckSpec(id="it", unit=UNITS[mode], mode=mode, weight=100, **options)
        self.answer, withheld = folder / "answer.csv", Withheld(truth, trivial or {}, full_marks)
        require_gradable(self.check, {"it": withheld})
        self.scale = scale_of(self.check, withheld, None, None)

    def __call__(self, answer):
        text = answer if isinstance(answer, str) else pd.DataFrame(answer).to_csv(index=False)
        self.answer.write_text(text, newline="")
        return grade(self.check.mode, str(self.answer), "truth/it.csv", self.check.rule.model_dump())

    def score(self, answer):
        return self.scale.score(self(answer)["value"])


@pytest.fixture
def graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: Graded(tmp_path, *arguments, **options)


def test_auc_runs_from_chance_to_the_truth(graded):
    auc = graded("auc", TARGETS)
    answers = ([1, 2, 3, 4], [1, 3, 2, 4], [7, 7, 7, 7], [4, 3, 2, 1])
    assert [auc.score({"trial": range(4), "target": one}) for one in answers] == [1, 0.5, 0, 0]
    assert auc({"trial": range(4), "target": [1, 3, 2, 4]})["overlay"]["answer"] == [1, 3, 2, 4]


@pytest.mark.parametrize(
    "text",
    [
        "trial,target\n3,0.9\n0,0.1\n2,0.8\n1,0.2\n",
        ",trial,target\n0,0,0.1\n1,1,0.2\n2,2,0.8\n3,3,0.9\n",
        "\ufeffTrial; Target\r\n0;0,1\r\n1;0,2\r\n2;0,8\r\n3;0,9\r\n",
        "# trial,target\n0.000e+00,1e-1\n1.000e+00,2e-1\n2.000e+00,8e-1\n3.000e+00,9e-1\n",
        "0,0.1\n1,0.2\n2,0.8\n3,0.9\n",
        "0.1\n0.2\n0.8\n0.9\n",
        "trial,score\n0,False\n1,False\n2,True\n3,True\n",
        ",score\n0,-inf\n1,0\n2,1\n3,inf\n",
        "trial,onset_s,target\n0,9,0\n1,8,0\n2,7,1\n3,6,1\n4,5,0\n",
    ],
)
def test_a_right_table_scores_in_full_however_it_was_saved(graded, text):
    assert graded("auc", TARGETS).score(text) == 1


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "is empty"),
        ("trial,a,b\n0,1,2\n", "has no column target; it has trial, a, b"),
        ("target\n1\n2\n3\n", "no column trial, and 3 rows where 4 are scored"),
        ("trial,target\n0,1\n0,2\n", "several rows for one trial"),
        ("trial,target\n10,1\n11,2\n", "no trial that was asked for"),
        ("trial,target\n0,1\n1,likely\n", "line 3: 'likely' is not a number"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(graded, text, fault):
    assert fault in graded("auc", TARGETS)(text)["fault"]


def test_kappa_reads_labels_in_any_spelling_and_can_end_at_the_experts_agreement(graded):
    truth = {"epoch": range(4), "stage": ["W", "W", "REM", "REM"]}
    kappa = graded("graded_kappa", truth, labels="stages")
    assert kappa.score({"epoch": range(4), "stage": ["wake", "w", "R", "rem"]}) == 1
    assert kappa.score({"epoch": range(4), "stage": ["W"] * 4}) == 0
    three_right = {"epoch": range(4), "stage": ["W", "REM", "REM", "REM"]}
    assert kappa.score(three_right) == 0.5
    assert "never has N9" in kappa({"epoch": range(4), "stage": ["W", "N9", "REM", "REM"]})["remark"]
    assert graded("graded_kappa", truth, full_marks=0.8).score(three_right) == 0.625
    assert graded("graded_kappa", TARGETS).score("trial,target\n0,0.0\n1,False\n2,1.0\n3,True\n") == 1


def test_marking_everywhere_earns_no_event_f1(graded):
    rng = np.random.default_rng(0)
    beats = np.cumsum(rng.uniform(0.6, 1.1, 400))
    f1 = graded("event_f1", {"time_s": beats}, within=0.05)
    assert f1.score({"time_s": beats[::-1] + 0.04}) == 1
    assert f1({"time_s": beats[::2]})["value"] == pytest.approx(2 / 3)
    assert f1({"time_s": np.repeat(beats, 2)})["value"] == pytest.approx(2 / 3)
    assert f1.score("time_s\n") == 0
    assert max(f1.score({"time_s": np.arange(0, beats[-1], step)}) for step in (0.02, 0.1, 0.2, 0.85)) < 0.01


def test_event_f1_forgives_one_offset_only_where_the_task_says(graded):
    beats = np.cumsum(np.random.default_rng(0).uniform(0.7, 0.9, 150))
    assert graded("event_f1", {"time_s": beats}, within=0.02).score({"time_s": beats - 0.35}) == 0
    f1 = graded("event_f1", {"time_s": beats}, within=0.02, max_offset=1)
    assert [f1.score({"time_s": beats + shift}) for shift in (0, -0.35, 0.99)] == [1, 1, 1]
    assert "moved" not in f1({"time_s": beats})["remark"]
    assert "moved by +0.33" in f1({"time_s": beats - 0.35})["remark"]
    assert f1({"time_s": beats + 0.2 * (np.arange(150) % 2)})["value"] == pytest.approx(0.5)
    assert f1.score("time_s\n") == 0
    assert max(f1.score({"time_s": np.arange(0, beats[-1], step)}) for step in (0.02, 0.04, 0.2, 0.8)) < 0.05


def test_explained_variance_forgives_only_what_the_task_says(graded):
    def scores(**options):
        check = graded("explained_variance", SERIES, **options)
        answers = ([1, 2, 3, 6], [11, 12, 13, 16], [-2, -4, -6, -12], [3, 3, 3, 3])
        return [check.score({"sample": range(4), "EEG Cz": one}) for one in answers]

    assert [scores(), scores(ignores="offset"), scores(ignores="scale")] == [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]


def test_the_better_trivial_answer_is_the_zero(graded):
    slightly_off = graded("explained_variance", SERIES, trivial={"Cz": [1, 2, 3, 4]})
    assert [slightly_off.score({"Cz": [1, 2, 3, last]}) for last in (4, 5, 6)] == [0, 0.75, 1]
    assert slightly_off.score({"sample": [0, 1, 2], "Cz": [1, 2, 3]}) == 0  # leaving out the hard row gains nothing
    far_off = graded("explained_variance", SERIES, trivial={"Cz": [1, 2, 3, 400]})
    assert far_off.score({"Cz": [3, 3, 3, 3]}) == 0


def test_an_absurd_value_stays_a_number(graded):
    for ignores, score in (("nothing", 0), ("scale", np.corrcoef([1, -1, 1, 0], SERIES["Cz"])[0, 1] ** 2)):
        check = graded("explained_variance", SERIES, ignores=ignores)
        found = check("Cz\n1e308\n-inf\ninf\n0\n")
        assert np.isfinite([found["value"], *found["overlay"]["answer"]]).all()
        assert check.scale.score(found["value"]) == pytest.approx(score, abs=1e-6)


def test_honest_intervals_beat_narrow_and_wide_ones(graded):
    rng = np.random.default_rng(0)
    known = rng.normal(0, 5, 2000)
    truth = known + rng.normal(0, 1, 2000)
    check = graded("interval_score", {"row": range(2000), "value": truth})
    narrow, honest, wide = (check.score({"low": known - half, "high": known + half}) for half in (0.4, 1.28, 3))
    assert honest == pytest.approx(1 - 1 / np.hypot(5, 1), abs=0.02)
    assert honest > max(narrow, wide) + 0.03
    assert check.score({"low": truth, "high": truth}) == 1
    assert check.score({"low": known + 1.28, "high": known - 1.28}) == honest
    assert max(check.score({"low": [-half] * 2000, "high": [half] * 2000}) for half in (3, 6.5, 9)) == 0


@pytest.mark.parametrize("mode", ["auc", "graded_kappa", "explained_variance"])
def test_leaving_rows_out_never_beats_answering_them_rightly(graded, mode):
    rng = np.random.default_rng(1)
    truth = rng.integers(0, 2, 60)
    check = graded(mode, {"row": range(60), "value": truth})
    scores = [check.score({"row": range(rows), "value": truth[:rows]}) for rows in (2, 15, 30, 60)]
    assert scores == sorted(scores)
    assert (scores[0] < 0.1, scores[2] < 0.8, scores[3]) == (True, True, 1)
    assert "30 of 60 rows are not answered" in check({"row": range(30), "value": truth[:30]})["remark"]


def test_truth_that_can_grade_nothing_makes_no_instance(graded):
    with pytest.raises(Unfit, match="the same throughout"):
        graded("auc", {"trial": [0, 1], "target": [1, 1]})
    with pytest.raises(Unfit, match="about as good"):
        graded("explained_variance", SERIES, trivial={"Cz": [1, 2, 3, 6.1]})
    with pytest.raises(ValueError, match="names each row once"):
        graded("auc", {"trial": [0, 0], "target": [0, 1]})
