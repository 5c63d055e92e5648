"""`bbtui tasks audit`, on runs whose scores are given and on real runs against a scripted server."""

import json

import pytest

import bbcore
from analysis_helpers import SLEEP, ended, given_run, picked
from bbcore.checks.registry import stored_mode
from bbcore.store.folder import RunFolder
from consoles import console, see
from helpers import bbtui, bbtui_json, finish, metric, start_scripted, write_case
from scripted import echo

STRONG = {"a1": 100, "b1": 80, "c1": 80, "d1": 20, "e1": 95}
WEAK = {"a1": 90, "b1": 40, "c1": 50, "d1": 60, "e1": 89}


def records(model, scores, **facts):
    return [ended(instance, score, model=model, **facts) for instance, score in scores.items()]


def test_tasks_that_all_pass_that_none_passes_and_that_a_weaker_model_wins():
    given_run("one", records("x/strong", STRONG) + records("baseline/reference", dict.fromkeys(STRONG, 100)))
    given_run("two", records("x/weak", WEAK) + records("baseline/silent", dict.fromkeys(STRONG, 0)))
    found = bbtui_json("tasks", "audit", "one", "two")
    assert picked(found["passed"], "task", "lowest", "highest", "models") == [["a", 90, 100, 2]]
    assert picked(found["failed"], "task", "highest") == [["d", 60], ["b", 80], ["c", 80]]
    keys = "task", "stronger", "weaker", "stronger_score", "weaker_score", "lead"
    assert picked(found["inverted"], *keys) == [["d", "strong", "weak", 20, 60, (10 + 40 + 30 + 6) / 4]]
    assert picked(bbcore.tasks.audit("one", "two", pass_mark=50).rows("passed"), "task") == [["a"], ["e"], ["c"]]
    printed = bbtui("tasks", "audit", "one", "two").stdout
    assert "A WEAKER MODEL WINS" in printed and "There is no such check." in printed


def test_errors_unshared_instances_and_other_paradigms_make_no_finding():
    # The strong model's only loss is on an instance that the weak one has no score for.
    strong = records("strong", STRONG | {"d1": 70, "d2": 0, "a2": None})
    weak = records("weak", WEAK | {"d2": None}) + records("weak", {"b1": 100}, paradigm="brainagent")
    given_run("run", strong + weak + [ended("a9", 0, model="weak", subset=SLEEP)])
    found = bbcore.tasks.audit("run")
    assert found.rows("inverted") == []
    assert picked(found.rows("passed"), "task", "instances") == [["a", 1]]
    assert picked(bbcore.tasks.audit("run", subsets=["sleep"]).rows("failed"), "task", "models") == [["a", 1]]


def test_an_audit_needs_a_real_model_and_says_when_there_is_only_one():
    given_run("baselines", records("baseline/silent", STRONG) + records("m", {"a1": None}))
    assert "no real model has a score" in bbtui("tasks", "audit", "baselines").stderr
    given_run("twice", records("openai/m", STRONG) + records("azure/M", WEAK))
    found = bbcore.tasks.audit("twice")
    assert found.rows("inverted") == [] and "only one model" in found.warnings[-1]
    with pytest.raises(bbcore.UsageError, match="pass mark"):
        bbcore.tasks.audit("twice", pass_mark=float("nan"))


@pytest.mark.parametrize(
    ("mode", "options", "one", "same", "other"),
    [
        ("tolerance", {"relative": 0.02}, 100, 101, 110),
        ("label", {"labels": "channels"}, "T6", "P8", "P7"),
        ("f1", {}, ["a", "b"], ["B", "a"], ["a"]),
        ("events", {"within": 0.5}, [1, 5], [1.2, 5.1], [1, 7]),
        ("numeric_check", {"gt_value": 0, "tolerance": 1}, 100, 100.5, "much"),
        ("set_match_check", {"gt_value": ["x"], "match_mode": "per_hit_fraction"}, ["a", "b"], ["b", "a"], ["a"]),
        ("sequence_match_check", {"gt_value": ["x"]}, ["a", "b"], "[A, B]", ["b", "a"]),
    ],
)
def test_two_answers_are_the_same_by_the_checks_own_rule(mode, options, one, same, other):
    rule = stored_mode(mode, options)
    assert [rule.same_answer(one, answer) for answer in (same, other, "no idea")] == [True, False, False]


async def test_models_that_agree_against_an_official_reference_are_listed_and_open_in_triage(server, tmp_path):
    checks = [
        metric(key="wrong_reference", weight=40, gt_value=42, tolerance=1),
        metric(key="scattered", weight=20, gt_value=5, tolerance=1),
        metric(key="unstated", weight=20, gt_value=5, tolerance=1),
        metric("categorical_check", key="split", weight=20, gt_value="left"),
    ]
    write_case(tmp_path / "cases", metrics=checks)
    answers = {"a": (17, 20, "left"), "b": (17.5, 30, "left"), "c": (16.8, 40, "right"), "d": (42, 50, "right")}
    for name, values in answers.items():
        stated = dict(zip(("wrong_reference", "scattered", "split"), values, strict=True), unstated=None)
        server.scripts[name] = lambda _, stated=stated: f"<solution>{json.dumps(stated)}</solution>"
    server.scripts["parser"] = echo
    models = [f"openai/{name}" for name in answers]
    run = start_scripted(server, models=models, official=tmp_path / "cases", tasks=[], judge="none", repeats=2)
    agreeing = sorted(attempt["id"] for attempt in finish(run) if attempt["model"] != "openai/d")

    (row,) = bbtui_json("tasks", "audit", "scripted")["agreed"]
    assert picked([row], "check", "reference", "models", "right_models") == [["wrong_reference", 42, 3, 1]]
    assert sorted(attempt["id"] for attempt in row["attempts"]) == agreeing
    assert len(bbcore.tasks.audit("scripted").save(tmp_path / "audit")) == 5

    async with console(RunFolder(run.path), size=(120, 30)) as pilot:
        await pilot.press("a")
        await see(pilot, "Leaderboard")
        await pilot.press("t", "4")
        await see(pilot, "Models agree against the reference", "wrong_reference")
        await pilot.press("enter")
        await see(pilot, "bbtui › scripted", "6 of 8")

    for attempt in agreeing:
        run.triage.override(attempt, "wrong_reference", 1, "The reference is wrong.")
    assert bbcore.tasks.audit("scripted").rows("agreed") == []


async def test_names_in_cells_stay_text():
    run = given_run("run", records("[b]脑电\x1b[2J", STRONG) + records("weak", WEAK))
    assert "\x1b" not in bbtui("tasks", "audit", "run").stdout
    async with console(run, size=(120, 30)) as pilot:
        await pilot.press("a")
        await see(pilot, "Leaderboard")
        await pilot.press("t", "3")
        await see(pilot, "Weaker model", "[b]脑电", without=["\x1b"])
