"""The paired test, its correction, and the advice on sample size."""

import itertools
import runpy

import numpy as np
import pytest
from pytest import approx

import bbcore
from analysis_helpers import CORE, SLEEP, ended, given_run, picked
from bbcore.analysis.sign_flips import corrected, p_value
from bbcore.models.client import Usage

GAINS = [95, 10, 60, 35, 20, 45, 30, 15, 0, 0]


def gains(model, by_task, base=0, **facts):
    """The first two tasks are a subset of their own."""
    return [
        ended(f"{chr(97 + task)}1", base + gain, model=model, subset=SLEEP if task < 2 else CORE, **facts)
        for task, gain in enumerate(by_task)
    ]


@pytest.fixture(scope="module")
def simulation(pytestconfig):
    return runpy.run_path(str(pytestconfig.rootpath / "benchmarks/paired_test.py"))


def test_p_is_the_share_of_all_choices_of_signs_that_are_as_extreme():
    for terms in np.random.default_rng(0).normal(0.5, 1, (10, 10)):
        sums = np.array(list(itertools.product((1, -1), repeat=10))) @ terms
        assert p_value(terms) == approx(np.mean(np.abs(sums) >= abs(terms.sum()) - 1e-9), abs=0.005)
    assert [p_value(np.array(terms)) for terms in ([0.0], [1.0] * 5, [-1.0] * 60)] == [1, 1 / 16, 2**-59]


def test_holms_correction_counts_only_comparisons_that_could_find_something():
    family = [np.ones(tasks) for tasks in (7, 9, 2)]
    assert corrected(family) == [(1 / 64, 1 / 64), (1 / 256, 2 / 256), (0.5, 1)]
    assert corrected(family, unseen=2)[:2] == [(1 / 64, 3 / 64), (1 / 256, 4 / 256)]


def test_better_on_8_of_10_tasks_is_found_though_a_subset_has_two():
    given_run("run", gains("a", [0] * 10) + gains("b", GAINS))
    found = bbcore.diff("run:a", "run:b")
    overall = found.rows("difference")[-1]
    assert picked([overall], "difference", "p", "p_adjusted", "verdict") == [[39.0625, 1 / 128, 1 / 128, "better"]]
    assert 0 < overall["ci"][0] < overall["difference"] < overall["ci"][1]
    assert [cell.text for cell in found.table("difference").lines[0].cells[:3]] == ["+39.1*", "better", "0.008"]
    assert picked(found.rows("settle"), "subset", "tasks", "more_tasks") == [[SLEEP, 2, None]]
    assert "−39.1\\*" in bbcore.analyse("run").only("leaderboard").render("markdown")


def test_the_leaderboard_corrects_for_every_pair_since_its_best_was_chosen():
    given_run("run", [*gains("best", GAINS), *(one for model in "abcd" for one in gains(model, [0] * 10))])
    rows = [row for row in bbcore.analyse("run").rows("leaderboard") if row["subset"] == "overall"]
    keys = "against_best_p", "against_best_p_adjusted", "against_best_verdict"
    assert picked(rows, *keys) == [[None] * 3, *[[1 / 128, 10 / 128, "unclear"]] * 4]


def test_efforts_and_paradigms_get_the_same_test():
    arms = gains("m", [0] * 10), gains("m", GAINS, effort="high"), gains("m", GAINS, paradigm="brainagent")
    given_run("run", [one for arm in arms for one in arm])
    found = bbcore.analyse("run")
    assert picked(found.rows("effort"), "gain_p", "gain_verdict") == [[None, None], [1 / 128, "better"]]
    assert picked(found.rows("paradigms"), "unit", "p", "verdict")[0] == ["overall", 1 / 128, "better"]


@pytest.mark.parametrize(("price", "cost"), [(0.5, 2), (None, None)])
def test_a_steady_gap_on_four_tasks_needs_two_more_and_no_number_of_instances_would_do(price, cost):
    given_run("run", gains("a", [0] * 4) + gains("b", [20] * 4, usage={"target": Usage(1, 1, cost=price)}))
    found = bbcore.diff("run:a", "run:b")
    assert found.rows("difference")[-1]["verdict"] == "unclear"
    keys = "more_tasks", "more_tasks_cost", "more_instances", "more_repeats"
    assert picked(found.rows("settle"), *keys)[-1] == [2, cost, None, None]


def test_the_cost_to_settle_has_the_scoring_that_counts_and_no_other_rescore():
    def rescore(record, number, cost):
        paid = record.model_copy(update={"recheck": number, "usage": {"parser": Usage(1, 1, cost=cost)}})
        return paid.model_copy(update={"outcome": None}), paid.without_spending()

    first = gains("b", [20] * 4, usage={"target": Usage(1, 1, cost=0.5), "parser": Usage(1, 1, cost=None)})
    later = [line for one in first for line in (*rescore(one, 1, 8), *rescore(one, 2, 0.25), rescore(one, 3, 16)[0])]
    given_run("run", gains("a", [0] * 4) + first + later)
    assert picked(bbcore.diff("run:a", "run:b").rows("settle"), "more_tasks", "more_tasks_cost")[-1] == [2, 2.5]


def test_noisy_answers_are_settled_by_repeats_or_instances():
    rng, names = np.random.default_rng(3), [f"{chr(97 + task)}{n}" for task in range(20) for n in range(2)]
    scores = itertools.product((("a", 45), ("b", 54)), names, (1, 2))
    given_run("run", [ended(n, mean + rng.uniform(-45, 45), model=m, repeat=r) for (m, mean), n, r in scores])
    row = bbcore.diff("run:a", "run:b").rows("settle")[-1]
    # Each attempt costs $0.50, and there are two sides.
    assert row["more_repeats_cost"] == row["more_repeats"] * 40 > 0
    assert row["more_instances_cost"] == row["more_instances"] * 2 > 0
    assert row["more_tasks_cost"] == row["more_tasks"] * 4 > 0


@pytest.mark.parametrize("tasks", [5, 10, 40])
def test_it_wrongly_finds_a_difference_at_most_6_percent_of_the_time(simulation, tasks):
    assert simulation["false_findings"]("all or nothing", tasks, 3000) <= 0.06
    assert simulation["false_stars"](tasks, 500) <= 0.06


def test_the_advised_number_of_tasks_gives_its_power(simulation):
    assert simulation["advised_power"]("tasks", 10, 40)[0] == approx(0.8, abs=0.1)
