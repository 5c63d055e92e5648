"""Each model's counts, the projections and the warnings, on journals that are written by hand."""

import json
import shutil
from pathlib import Path

import pytest

import bbcore
from bbcore.health.meter import HealthMeter
from bbcore.models.client import Usage
from bbcore.runner.job import Job
from bbcore.store.arms import Arm
from bbcore.store.folder import create_run
from bbcore.store.formats import Activity, Allowance, Manifest, Rescore, State, TryResult
from bbcore.store.pending import PendingRescore
from bbcore.store.requests import Requests
from triage_run import BAD, POWER, write_run

QUICK, SLOW = Arm("quick", "codeact", "off"), Arm("slow", "codeact", "off")
CHEAP, DEAR = ([one.model_copy(update={"id": f"{one.task}-{n}"}) for n in range(30)] for one in (POWER, BAD))
RUNNING = State(status="running", steady_since=1000)


def planned(instances, name="made", arms=(QUICK, SLOW), price=None, **settings):
    models = {name: {"model": f"openai/{name}", "price": price} for name in ("quick", "slow", "reader")}
    fixed = {"created": 1, "spec": {}, "repeats": 1, "seed": 0, "versions": {}, "limits": {}, "concurrency": 2}
    fixed |= {"sandbox": "none", "parser": "reader", "judge": None, "paradigm_versions": {"codeact": 2}} | settings
    counts = {"foundational_analysis": len(instances)}
    return create_run(name, Manifest(arms=arms, models=models, instances_by_subset=counts, **fixed), instances)


def end(folder, arm, instances, seconds=10, cost=0.01, ending="reported", start=1000, number=1, **requests):
    """One after another."""
    with folder.journal_path.open("a") as journal:
        for place, instance in enumerate(instances):
            facts = {"usage": {"target": Usage(900, 100, cached=450, cost=cost), "parser": Usage(40, 10)}}
            facts |= {"requests": Requests(replies=3, **requests), "reply_seconds": 6}
            facts |= {"started": start + place * seconds, "seconds": seconds}
            record = Job(instance, arm, 1, number).record(ending, score=50 if ending == "reported" else None, **facts)
            print(record.model_dump_json(), file=journal)


def health(folder, state=RUNNING, now=1100):
    return HealthMeter(folder).read(folder.journal(), state, now)


def test_the_run_ends_when_its_slowest_model_does_and_the_throttled_one_is_named():
    folder = planned(CHEAP)
    end(folder, QUICK, CHEAP[:20], seconds=5)
    end(folder, SLOW, CHEAP[:5], seconds=20, retries=1, rate_limits=1)
    found = health(folder)
    assert [row.seconds_left for row in found.rows] == [50, 500]
    assert (found.seconds_left, found.ends_at, found.projected_cost) == (500, 1600, pytest.approx(0.6))
    assert found.warnings == ["slow is throttled: 5 of 20 requests refused (25%)."]
    slow = found.rows[1]
    assert (slow.done, slow.retries, slow.rate_limits, slow.latency, slow.cached_share) == (5, 5, 5, 2, 0.5)
    assert health(folder, now=2000).warnings == []
    for state in (State(status="paused"), RUNNING.model_copy(update={"held": ["slow"]})):
        assert (health(folder, state).ends_at, health(folder, state).projected_cost) == (None, pytest.approx(0.6))


def test_the_time_before_a_resume_is_no_part_of_the_rate():
    folder = planned(CHEAP, arms=[QUICK])
    end(folder, QUICK, CHEAP[:10], start=500, seconds=1)
    end(folder, QUICK, CHEAP[10:20])
    assert health(folder).seconds_left == 100


def test_the_cost_follows_the_tasks_that_are_left_and_a_budget_that_is_too_small_is_told():
    folder = planned([*CHEAP[:10], *DEAR], arms=[QUICK])
    end(folder, QUICK, CHEAP[:10], cost=0.01)
    end(folder, QUICK, DEAR[:10], cost=0.1)
    assert health(folder).projected_cost == pytest.approx(3.1, rel=0.03)  # the plain mean gives 2.2
    folder.save_allowance(Allowance(concurrency=1, budget=2, token_budget=31_500))
    assert health(folder).warnings == [
        "The budget of $2.00 will run out at 73% of the run. It needs about $3.02.",
        "The budget of 31,500 tokens will run out at 75% of the run. It needs about 42,000 tokens.",
    ]
    assert health(folder).over_budget
    folder.save_allowance(Allowance(concurrency=1, budget=4))
    assert (health(folder).over_budget, health(folder).warnings) == (False, [])


def test_nothing_is_projected_from_too_little_or_from_unknown_prices():
    folder = planned(CHEAP)
    assert (health(folder).projected_cost, health(folder).seconds_left) == (None, None)
    end(folder, QUICK, CHEAP[:5], cost=None)
    end(folder, SLOW, CHEAP[:2])
    quick, slow = health(folder).rows
    assert (quick.cost, quick.projected_cost, slow.projected_cost, slow.seconds_left) == (None,) * 4
    assert quick.seconds_left


def test_queued_retries_and_tries_in_flight_are_work_left_and_a_retried_error_is_none():
    folder = planned(CHEAP[:10], arms=[QUICK])
    end(folder, QUICK, CHEAP[:4], ending="outage", cost=0, retries=2)
    end(folder, QUICK, CHEAP[4:10], start=1040)
    assert health(folder).warnings == [
        "quick is unreliable: 8 of 38 requests had to be sent again.",
        "quick: 4 of 10 tries ended in an error (outage).",
    ]
    end(folder, QUICK, CHEAP[:1], number=2, start=1090)
    spent = {"usage": {"target": Usage(cost=0.004)}, "requests": Requests(1, 1, 1, helper_rate_limits=7)}
    who = {"attempt": Job(CHEAP[1], QUICK, 1).attempt, "instance": CHEAP[1].id, **QUICK._asdict()}
    flying = Activity(**who, **spent, number=2, simulated=False, started=1095, doing="")
    found = health(folder, RUNNING.model_copy(update={"queued": {"quick": 2}, "in_flight": [flying]}))
    (row,) = found.rows
    assert (row.done, row.errors, row.in_flight, row.rate_limits) == (10, 3, 1, 1)
    assert (row.cost, row.projected_cost) == pytest.approx((0.074, 0.1))
    assert found.warnings[-1] == "reader is throttled as the parser or judge: 7 requests refused."


def test_a_rescores_requests_count_once_even_if_the_journal_loses_a_line():
    folder = planned(CHEAP[:1], arms=[QUICK])
    end(folder, QUICK, CHEAP[:1], rate_limits=1)
    again = folder.journal().tries[0].model_copy(update={"recheck": 1, "scoring": 1})
    with folder.journal_path.open("a") as journal:
        print(again.model_copy(update={"outcome": None}).model_dump_json(), file=journal)
    before, step = folder.journal_path.read_text(), Rescore(time=2, earlier_parser="reader", earlier_judge=None)
    (pending := PendingRescore(folder)).begin(folder.manifest.model_copy(update={"rescores": [step]}), CHEAP[:1])
    pending.keep(TryResult(record=again))
    pending.commit([again.attempt])
    for text in (folder.journal_path.read_text(), before + "{torn\n"):
        folder.journal_path.write_text(text)
        (row,) = health(folder).rows
        assert (row.rate_limits, row.latency, row.cost, len(folder.journal().tries)) == (2, 2, 0.02, 3)


def test_the_score_so_far_is_the_reports():
    run = bbcore.open_run(write_run().name)
    shown, overall = run.show(), [row for row in run.report() if row["subset"] == "overall"]
    assert [(row["scores"], row["errors"], row["cost"]) for row in shown["health"]] == [
        ({"guided": pytest.approx(row["score"])}, row["errors"], row["cost"]) for row in overall
    ]
    assert (shown["projected_cost"], shown["seconds_left"], shown["ends_at"]) == (0.08, 0, None)


def test_a_run_of_the_first_release_has_its_counts_from_its_transcripts(tmp_path):
    path = shutil.copytree(Path(__file__).parents[1] / "released/stopped/run", tmp_path / "run")
    wait = {"kind": "wait", "text": "The provider limited the rate: slow down Asking the target again in 1.0 s."}
    with (path / "attempts/f0c8e5a4efb3421b/try-1/transcript.jsonl").open("a") as transcript:
        print(json.dumps(wait), file=transcript)
    rows = bbcore.open_run(path).show()["health"]
    assert sum(row["rate_limits"] for row in rows) == sum(row["retries"] for row in rows) == 1
    assert all(row["latency"] for row in rows if row["model"] == "openai/target" and row["done"])


def test_the_estimate_learns_from_the_most_similar_earlier_attempts(home):
    price = {"input": 10, "output": 100, "cached_input": 0}

    def estimate(model, price=price, **settings):
        models = {name: {"model": f"openai/{name}", "price": price} for name in ("quick", "slow", "reader")}
        (home / "bbtui.yaml").write_text(json.dumps({"models": models, "parser": "reader", "judge": "none"}))
        found = bbcore.estimate_cost(bbcore.RunSpec(models=model, **settings), 100)
        return round(found.dollars, 2), found.tokens, found.basis

    assert estimate("quick") == (49.2, 2_400_000, "assumed")
    folder = planned(CHEAP + DEAR, price=price)
    end(folder, QUICK, CHEAP[:5], cost=0.01)
    end(folder, QUICK, DEAR[:5], cost=0.03)
    end(folder, QUICK, DEAR[5:], cost=0, ending="outage")
    planned(CHEAP, "damaged").journal_path.write_text("{\n")
    assert estimate("quick") == (2, 105_000, "same_models")
    assert estimate("quick", tasks=BAD.task)[0] == 3
    assert estimate("quick", price | {"output": 200})[0] == 2.69  # the tokens of then, at the prices of now
    assert estimate(["quick", "slow"]) == (3.9, 210_000, "other_models")
    assert estimate("quick", efforts="high")[2] == estimate("quick", paradigms="brainagent")[2] == "assumed"


def test_a_large_journal_is_sampled_from_its_start_to_its_end():
    folder = planned(CHEAP, price={"input": 1, "output": 1})
    end(folder, QUICK, CHEAP * 20, cost=0.01)
    end(folder, QUICK, CHEAP * 20, cost=0.03)
    (folder.path.parents[1] / "bbtui.yaml").write_text(
        "models: {quick: {model: openai/quick, price: {input: 1, output: 1}}}"
    )
    found = bbcore.estimate_cost(bbcore.RunSpec(models="quick", parser="rules"), 100)
    assert folder.journal_path.stat().st_size > 400_000 and found.dollars == pytest.approx(2, rel=0.02)
