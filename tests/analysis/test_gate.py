"""`report --fail-under` and `diff --fail-if-worse`."""

import json

import pytest
from typer.testing import CliRunner

import bbcore
from analysis_helpers import SLEEP, ended, given_run, graded
from bbtui.cli.main import app

TASKS = "abcdefghij"


def run_of(name, *scores, **facts):
    given_run(name, records_of(*scores, **facts))


def records_of(*scores, **facts):
    """Ten instances, which repeat the last score."""
    return [ended(f"{task}1", scores[min(n, len(scores) - 1)], **facts) for n, task in enumerate(TASKS)]


def command(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("diff old new", 0),
        ("diff old new --fail-if-worse", 1),
        ("diff --fail-if-worse old new", 1),
        ("diff old new --fail-if-worse --top 3", 1),
        ("diff old new --fail-if-worse 2.9", 1),
        ("diff --fail-if-worse 3 old new", 0),
        ("diff old new --fail-if-worse=3", 0),
        ("diff new old --fail-if-worse", 0),
        ("diff old old --fail-if-worse", 0),
        ("report new --fail-under 77", 0),
        ("report old new --fail-under 77.01 --analysis units", 1),
    ],
)
def test_the_exit_code_and_the_json_agree(arguments, code):
    run_of("old", 80)
    run_of("new", 50, 80)
    done = command(*arguments.split(), "--json")
    assert done.exit_code == code
    assert json.loads(done.stdout).get("gate", {"passed": True})["passed"] == (code == 0)
    assert ("Gate failed" in done.stderr) == (code == 1)


def test_a_reason_has_the_digits_that_tell_it_from_the_limit():
    run_of("old", 80)
    run_of("new", 79.9, 80)
    assert bbcore.analyse("new", fail_under=80).gate["reasons"] == [
        "new:m,codeact,off scores 79.99, which is under 80."
    ]
    (reason,) = bbcore.diff("old", "new", fail_if_worse=0).gate["reasons"]
    assert reason.startswith("new:m,codeact,off is 0.01 points worse than old:m,codeact,off (95% interval")


def test_too_few_scored_attempts_fail_however_good_the_rest_are():
    run_of("old", 50)
    run_of("new", None, None, 100)
    for gate in (bbcore.analyse("new", fail_under=1).gate, bbcore.diff("old", "new", fail_if_worse=0).gate):
        assert not gate["passed"] and "8 of 10 attempts in foundational; the gate needs 90%" in gate["reasons"][0]
    assert "share too few" in bbcore.diff("new", "old", fail_if_worse=100).gate["reasons"][0]
    assert bbcore.analyse("new", fail_under=1, min_coverage=0.8).gate["passed"]
    assert bbcore.diff("old", "new", fail_if_worse=0, min_coverage=0.8).gate["passed"]


@pytest.mark.parametrize("form", [(), ("--json",), ("-f", "markdown"), ("-f", "csv"), ("-f", "latex")])
def test_a_run_with_no_score_fails_even_with_no_least_coverage(form):
    run_of("old", 50)
    run_of("new", None)
    for arguments in ("diff old new --fail-if-worse", "diff new old --fail-if-worse", "report new --fail-under 0"):
        done = command(*arguments.split(), "--min-coverage", "0", *form)
        assert done.exit_code == 1 and "too few scored" in done.stderr


def test_a_small_subset_with_no_score_fails_since_the_overall_score_would_leave_it_out():
    given_run("new", [*records_of(100), ended("z1", None, subset=SLEEP)])
    assert "0 of 1 attempt in sleep" in bbcore.analyse("new", fail_under=50).gate["reasons"][0]
    assert bbcore.analyse("new", fail_under=50, subsets=["foundational"]).gate["passed"]
    assert not bbcore.analyse("new", fail_under=50, tracks=["challenge"]).gate["passed"]


def test_baselines_neither_fail_a_model_nor_stand_in_for_it():
    silent = records_of(0, model="baseline/silent")
    given_run("old", [*records_of(90, model="x"), *silent])
    given_run("new", [*records_of(10, model="y"), *silent])
    given_run("alone", silent)
    assert bbcore.analyse("old", fail_under=50).gate["passed"]
    assert not bbcore.analyse("old", "alone", fail_under=50).gate["passed"]
    assert "no counterpart" in bbcore.diff("old", "new", fail_if_worse=0).gate["reasons"][0]
    assert "80.0 points worse" in bbcore.diff("old:x", "new:y", fail_if_worse=0).gate["reasons"][0]
    given_run("agent", [*records_of(90, model="x", paradigm="brainagent"), *silent])
    assert "no counterpart" in bbcore.diff("agent", "new:y", fail_if_worse=0).gate["reasons"][0]
    given_run("low", [*records_of(5, model="x"), *records_of(100, model="baseline/reference")])
    assert bbcore.diff("low", "new:y", fail_if_worse=0).gate["passed"]
    assert bbcore.diff("old", "alone", fail_if_worse=0).gate["passed"]


def test_each_track_is_held_to_the_limit_and_a_short_run_can_be_held_against_a_full_one():
    given_run("full", [*records_of(90), graded("z1", 40, 60, 20)])
    given_run("short", records_of(90)[:3])
    assert bbcore.analyse("full", fail_under=50).gate["reasons"] == [
        "full:m,codeact,off (challenge track) scores 40.0, which is under 50."
    ]
    assert bbcore.diff("full", "short", fail_if_worse=0).gate["passed"]


@pytest.mark.parametrize(
    "flags",
    [
        "--fail-under nan",
        "--fail-under 101",
        "--fail-under 5 --min-coverage 90",
        "--min-coverage 1",
        "--table --fail-under 5",
    ],
)
def test_a_gate_that_makes_no_sense_is_refused(flags):
    run_of("new", 50)
    with pytest.raises(bbcore.UsageError, match=r"--fail-under|--min-coverage"):
        command("report", "new", *flags.split())
