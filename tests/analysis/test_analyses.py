"""Each figure against a small case worked out by hand."""

import pytest
from pytest import approx

import bbcore
from analysis_helpers import CORE, SLEEP, ended, given_run, picked
from bbcore.analysis.scores import running_scores, score_rows
from bbcore.models.client import Usage
from bbcore.store.arms import Arm
from bbcore.store.formats import DebugOrigin


def rows(analysis, records, **settled):
    return bbcore.analyse(given_run("run", records, **settled).path).rows(analysis)


def test_errors_are_left_out_of_the_score_and_are_0_in_the_papers():
    records = [
        ended("e1", 100, paper_score=80, simulated=True),
        ended("h1", 40, weight=2),
        ended("h2", None, weight=2),
        ended("o1", 20, weight=1.5, subset=SLEEP, usage={"parser": Usage(7, 0, cost=None)}),
    ]
    found = rows("leaderboard", records, instances_by_subset={CORE: 4, SLEEP: 1})
    assert picked(found, "subset", "score", "paper_score", "coverage", "errors", "tokens", "cost", "seconds") == [
        [CORE, 60, 32, 0.5, 1, 45, 1.5, 6],
        [SLEEP, 20, 20, 1, 0, 7, None, 2],
        ["overall", 40, 26, 0.6, 1, 52, None, 8],
    ]
    assert [row["simulated"] for row in found] == [0.5, 0, 1 / 3]
    # One task says nothing of how tasks vary.
    assert [row["ci"] is None for row in found] == [False, True, True]
    assert bbcore.open_run("run").report() == found


def test_a_run_with_nothing_ended_has_no_score_and_still_has_a_report(tmp_path):
    folder = given_run("run", [], arms=[Arm("m", "codeact", "off")], instances_by_subset={CORE: 2}, status="stopped")
    overall = score_rows(folder.manifest, [])[-1]
    assert (overall.score, overall.paper_score, overall.coverage, overall.ci) == (None, None, 0, None)
    findings = bbcore.analyse("run")
    assert findings.warnings == ["run is stopped, so its scores are of the attempts that have ended."]
    assert {path.suffix for path in findings.save(tmp_path / "out")} == {".md", ".tex", ".csv", ".json", ".html"}


def test_the_leaderboard_ranks_models_against_the_best_and_sets_baselines_apart():
    scores = {"baseline/reference": (100, 100), "weak": (10, 30), "strong": (50, 90)}
    given_run(
        "run", [ended(f"{t}1", s, model=model) for model in scores for t, s in zip("ab", scores[model], strict=True)]
    )
    findings = bbcore.analyse("run")
    lines = findings.table("leaderboard").lines
    assert [(line.labels[0], line.section) for line in lines] == [
        ("strong", ""),
        ("weak", ""),
        ("baseline/reference", "Baselines"),
    ]
    overall = [row for row in findings.rows("leaderboard") if row["subset"] == "overall"]
    assert picked(overall, "model", "against_best") == [["weak", -50], ["strong", None], ["baseline/reference", None]]
    assert overall[-1]["ci"] == [100, 100]


@pytest.mark.parametrize(
    ("settled", "expected"),
    [
        ({}, [["easy", 1, 50, 3], ["hard", 2, 10, 1], ["hard", 3, 30, 1]]),
        ({"official_root": "tree"}, [["weight 1", 1, 50, 3], ["weight 2", 2, 10, 1], ["weight 3", 3, 30, 1]]),
    ],
)
def test_by_difficulty_pools_the_subsets_and_groups_official_cases_by_weight(settled, expected):
    easy = [ended("a1", 100), ended("a2", 50), ended("b1", 0, subset=SLEEP), ended("b2", None, subset=SLEEP)]
    found = rows("difficulty", [ended("d1", 30, weight=3), ended("c1", 10, weight=2), *easy], **settled)
    assert picked(found, "difficulty", "weight", "score", "counted") == expected


def test_by_unit_weighs_each_check_by_its_points_and_its_tasks_difficulty():
    records = [
        ended("a1", 50, checks=[("x", "numeric", 30, 1), ("y", "numeric", 10, 0), ("z", "semantic", 60, None)]),
        ended("b1", 50, weight=2, checks=[("x", "numeric", 20, 0), ("y", "set", 80, 0.5)]),
        ended("c1", 0, ending="turn_limit", checks=[("x", "set", 40, 0)]),
        ended("d1", None, checks=[("x", "artifact", 100, None)]),
    ]
    # numeric: 30 of 40 + 2 × 20. set: 2 × 40 of 2 × 80 + 40.
    assert picked(rows("units", records), "unit", "score") == [["numeric", 37.5], ["set", 40]]


def test_brainagent_minus_codeact_is_paired_and_finds_its_partner_in_another_run():
    def two_units(instance, numeric, members, **facts):
        checks = [("n", "numeric", 50, numeric), ("s", "set", 50, members)]
        return ended(instance, 50 * (numeric + members), checks=checks, **facts)

    given_run("code", [two_units("a1", 0, 1), two_units("b1", 1, 1), two_units("c1", 0, 0)])
    agent = {"paradigm": "brainagent"}
    given_run("agent", [two_units("a1", 1, 1, **agent), two_units("b1", 1, 0.5, **agent), ended("c1", None, **agent)])
    found = bbcore.analyse("code", "agent").rows("paradigms")
    assert picked(found, "unit", "difference", "tasks", "against_run") == [
        ["overall", 12.5, 2, "code"],
        ["numeric", 50, 2, "code"],
        ["set", -25, 2, "code"],
    ]


def test_mpad_averages_repeats_first_and_then_tasks_and_shows_their_spread_apart():
    once = [ended(name, score) for name, score in {"t1": 0, "t2": 100, "t3": 20, "u4": 70, "u5": 70, "v6": 0}.items()]
    again = [
        ended("t1", 100, repeat=2),
        ended("t2", 100, repeat=2),
        ended("v6", 10, repeat=2),
        ended("v6", 30, repeat=3),
    ]
    overall = rows("stability", once + again)[-1]
    assert (overall["mpad"], overall["tasks"]) == (approx(((0.5 + 0.3 + 0.8) / 3 + 0) / 2), 2)
    assert overall["repeat_spread"] == approx(((1 + 0) / 2 + (0.1 + 0.3 + 0.2) / 3) / 2)
    assert bbcore.open_run("run").report()[-1]["mpad"] == overall["mpad"]


def test_efforts_are_in_order_with_the_models_own_cost_and_the_gain_over_the_lowest():
    def at(effort, scores, cost, **facts):
        usage = {"target": Usage(100, 50, reasoning=20, cost=cost), "parser": Usage(9, 9, cost=None)}
        return [ended(f"{t}1", s, effort=effort, usage=usage, **facts) for t, s in zip("ab", scores, strict=True)]

    records = [*at("xhigh", (90, None), None), *at("off", (20, 40), 1, effort_sent="low"), *at("high", (60, 60), 3)]
    given_run("run", [*records, ended("a1", 5, model="other"), ended("b1", None, model="other")])
    findings = bbcore.analyse("run")
    keys = "effort", "score", "gain", "coverage", "cost_per_attempt", "tokens_per_attempt", "reasoning_per_attempt"
    assert picked(findings.rows("effort"), *keys) == [
        ["off", 30, None, 1, 1, 150, 20],
        ["high", 60, 30, 1, 3, 150, 20],
        ["xhigh", 90, 70, 0.5, None, 150, 20],
    ]
    assert findings.warnings == ["m could not switch reasoning off, so its `off` ran at: low."]


LOSSES = [
    ended("a1", 40, cause="trap"),
    ended("b1", 0, weight=2, ending="turn_limit", cause="unfinished"),
    ended("c1", 100),
    ended("d1", 80, subset=SLEEP, cause="trap", checks=[("x", "numeric", 80, 1), ("y", "set", 20, 0)]),
    ended("d2", None, subset=SLEEP),
]


def test_causes_share_out_the_points_that_the_overall_score_lost():
    # Foundational has a weight of 4 and sleep of 1, and each is half of the overall score.
    assert picked(rows("causes", LOSSES), "cause", "points_lost", "attempts") == [
        ["trap", (60 / 4 + 20) / 2, 2],
        ["unfinished", 200 / 4 / 2, 1],
    ]
    assert bbcore.open_run("run").report()[-1]["score"] == 100 - 17.5 - 25
    narrowed = bbcore.analyse("run", subsets=["sleep"])
    assert picked(narrowed.rows("causes"), "cause", "points_lost") == [["trap", 20]]


def test_a_review_stands_beside_the_machines_figures_and_never_in_their_place():
    given_run("run", LOSSES)
    assert {row["reviewed_score"] for row in bbcore.open_run("run").report()} == {None}
    triage = bbcore.open_run("run").triage
    triage.override(LOSSES[3].attempt, "y", 1, "The set is right")
    triage.label("bad_task", LOSSES[0].attempt)
    findings = bbcore.analyse("run")
    assert picked(findings.rows("leaderboard"), "score", "reviewed_score") == [[35, 35], [80, 100], [57.5, 67.5]]
    assert picked(findings.rows("units"), "unit", "score", "reviewed_score")[1] == ["set", 0, 100]
    assert picked(findings.rows("causes"), "cause", "points_lost", "reviewed_points_lost") == [
        ["bad_task", 0, 7.5],
        ["trap", 17.5, 0],
        ["unfinished", 25, 25],
    ]
    assert "| 57.5 reviewed 67.5 |" in findings.render("markdown")


def test_a_debug_run_is_in_no_score():
    given_run("real", [ended("a1", 10)])
    given_run("poked", [ended("a1", 100)], debug=DebugOrigin())
    findings = bbcore.analyse("real", "poked")
    assert {row["run"] for row in findings.flat_rows()} == {"real"}
    assert findings.warnings == ["poked is a debug run, which counts in no score."]
    with pytest.raises(bbcore.UsageError, match="debug run"):
        bbcore.diff("real", "poked")


def test_every_cell_knows_the_attempts_behind_it():
    agent = [ended("a1", 100, paradigm="brainagent"), ended("b1", None, paradigm="brainagent")]
    given_run("run", LOSSES + agent)
    findings, names = bbcore.analyse("run"), {r.attempt: f"{r.paradigm[0]}-{r.instance}" for r in LOSSES + agent}

    def behind(analysis, column, line=0):
        table = findings.table(analysis)
        cell = table.lines[line].cells[[one.heading for one in table.columns].index(column)]
        return sorted(names[attempt] for ids in cell.selection.attempts().values() for attempt in ids)

    assert behind("leaderboard", "Sleep") == behind("units", "Set") == ["c-d1"]
    assert behind("leaderboard", "Errors") == ["c-d2"]
    assert behind("difficulty", "Hard") == ["c-b1"]
    assert behind("causes", "trap") == ["c-a1", "c-d1"]
    assert behind("paradigms", "Overall") == behind("leaderboard", "Against best", -1) == ["b-a1", "c-a1"]


def test_the_running_scores_are_those_of_the_leaderboard():
    records = [ended("e1", 100), ended("h1", 40, weight=2), ended("h2", None), ended("o1", 20, subset=SLEEP)]
    folder = given_run("run", records, instances_by_subset={CORE: 4, SLEEP: 1})
    (found,) = running_scores(folder.manifest, folder.journal().attempts.values())
    assert (found.by_subset, found.coverage) == ({CORE: 60, SLEEP: 20, "overall": 40}, 0.6)
