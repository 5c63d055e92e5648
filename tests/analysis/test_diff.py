"""Comparing on shared instances."""

import json
import shutil

import pytest

import bbcore
from analysis_helpers import SLEEP, ended, given_run, picked
from bbcore.base.limits import Limits
from bbcore.store.settings import stored


def test_two_runs_are_compared_on_the_instances_that_both_scored():
    before = {"a1": 20, "a2": 40, "b1": 100, "c1": 50, "d1": 0, "e1": 0}
    given_run("old", [ended(name, score) for name, score in before.items()], parser="p", judge="j")
    after = {"a1": 100, "a2": 40, "b1": 80, "c1": 50, "d1": None, "f1": 100, "g1": 100}
    repeated = [ended(name, 60 if name == "a1" else None, model="n", repeat=2) for name in after]
    given_run(
        "new", [*(ended(name, s, model="n") for name, s in after.items()), *repeated], limits=stored(Limits(turns=5))
    )
    found = bbcore.diff("old", "new").data()
    keys = "a_model", "b_model", "a_score", "b_score", "difference", "verdict"
    assert picked(found["rows"], *keys)[-1] == ["m", "n", 52.5, 62.5, 10, "unclear"]
    assert picked(found["rows"], "shared", "better", "worse", "same", "a_only", "b_only")[-1] == [4, 1, 1, 2, 2, 2]
    assert picked(found["tasks"], "task", "difference", "shared") == [["a", 30, 2], ["b", -20, 1]]
    assert picked(found["instances"], "instance", "a_score", "b_score") == [["a1", 20, 80], ["b1", 100, 80]]
    assert found["warnings"] == [
        "The suites differ: they share 5 instances, of 6 in old, 7 in new.",
        "The parsers differ: p in old, rules in new.",
        "The judges differ: j in old, none in new.",
        "The limits differ: turns.",
    ]


@pytest.fixture
def grid():
    arms = {("x:7b", "codeact"): 10, ("x:7b", "brainagent"): 30, ("y", "codeact"): 50, ("y", "brainagent"): 55}
    arms["baseline/silent", "codeact"] = 0
    records = [
        ended(f"{task}1", score + noise, model=model, paradigm=paradigm, subset=SLEEP)
        for (model, paradigm), score in arms.items()
        for noise, task in enumerate("abc")
    ]
    return given_run("run", records)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("run:codeact", "run:brainagent", [["x:7b", "codeact", 20], ["y", "codeact", 5]]),
        ("run:x:7b", "run:y", [["x:7b", "codeact", 40], ["x:7b", "brainagent", 25]]),
        ("run:y,brainagent", "run:x:7b, codeact", [["y", "brainagent", -45]]),
    ],
)
def test_within_a_run_a_pair_agrees_in_what_the_sides_share(grid, a, b, expected):
    findings = bbcore.diff(a, b)
    overall = [row for row in findings.rows("difference") if row["subset"] == "overall"]
    assert picked(overall, "a_model", "a_paradigm", "difference") == expected
    assert findings.warnings == ["Left out, with no counterpart on the other side: baseline/silent codeact off."] * (
        "codeact" in a
    )


def test_a_side_that_names_nothing_or_shares_nothing_is_refused(grid):
    given_run("other", [ended("z1", 1)])
    for a, b, message in [
        ("run:codact", "run", "Did you mean 'codeact'"),
        ("rum:y", "run", "Did you mean 'run'"),
        ("run", "other", "no instance has a score on both sides. The suites differ"),
    ]:
        with pytest.raises(bbcore.UsageError, match=message):
            bbcore.diff(a, b)


def test_an_edited_check_under_the_same_id_is_another_suite(request, tmp_path):
    released = request.config.rootpath / "tests/released/format-1"
    edited = shutil.copytree(released, tmp_path / "10:30" / "format-1")
    instance = json.loads((edited / "instances.jsonl").read_text("utf-8"))
    instance["key"]["checks"][0]["reference"] = 23
    (edited / "instances.jsonl").write_text(json.dumps(instance) + "\n")
    findings = bbcore.diff(shutil.copytree(released, tmp_path / "format-1"), f"{edited}:codeact")
    assert findings.warnings == [f"The suites differ: 1 instance with other checks or text, such as {instance['id']}."]
    assert [run["run"] for run in findings.runs] == [str(tmp_path / "format-1"), str(edited)]
    # A run of the first release keeps its checks' marks in its tries' folders only.
    assert picked(bbcore.analyse(edited).rows("units"), "unit", "score") == [["numeric", 60]]
