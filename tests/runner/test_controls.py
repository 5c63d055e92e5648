"""Steering a run: efforts, budgets, cancelling, concurrency, retrying and rescoring."""

import json
import os
import signal

import pytest

import bbcore
import forking
from bbcore.models import probe
from bbcore.models.config import EFFORTS
from bbcore.runner.plan import plan_run
from bbcore.store.folder import RunFolder
from bbcore.suite.template import write_task
from helpers import bbtui, finish, metric, start_cases, until, write_case
from scripted import echo, failure, in_order

ANSWER = '<solution>{"value": 42}</solution>'
PRICED = {"input": 1000, "output": 0}  # ten cents a call


def configure(home, server, **models):
    aliases = {name: {"model": f"openai/{name}", "api_base": server.url} | more for name, more in models.items()}
    (home / "bbtui.yaml").write_text(json.dumps({"models": aliases}))


def test_one_run_sends_every_effort_and_says_where_off_was_not_to_be_had(server, tmp_path):
    def must_reason(request):
        return failure(400, "Bad reasoning_effort") if request["reasoning_effort"] == "none" else ANSWER

    server.scripts |= {"target": in_order(ANSWER), "gpt-5.2": must_reason, "parser": echo}
    models = ["openai/target", "openai/gpt-5.2", "baseline/silent"]
    attempts = finish(start_cases(server, tmp_path, 1, models=models, efforts=EFFORTS))
    assert sorted((one["model"], one["effort"], one["effort_sent"]) for one in attempts) == sorted(
        [("baseline/silent", "off", None), ("openai/gpt-5.2", "off", "low"), ("openai/target", "off", None)]
        + [(model, effort, None) for model in models[:2] for effort in EFFORTS[1:]]
    )
    of_attempts = [one for one in server.sent_to("target") if "Give the value" in str(one)]
    assert sorted(one["reasoning_effort"] for one in of_attempts) == ["high", "low", "medium", "none", "xhigh"]
    assert {one["reasoning_effort"] for one in server.sent_to("parser")} == {"none"}


def test_an_effort_that_the_provider_rejects_is_refused_before_the_start(server, home, tmp_path):
    server.scripts["target"] = lambda r: failure(400, "Bad reasoning_effort") if "x" in r["reasoning_effort"] else "OK"
    with pytest.raises(bbcore.UsageError, match="'openai/target' cannot take --effort xhigh: Bad reasoning_effort"):
        start_cases(server, tmp_path, 1, efforts=["low", "xhigh"])
    assert not (home / "runs").exists()


def test_a_budget_pauses_the_run_and_outlasts_its_runner(server, home, tmp_path):
    configure(home, server, target={"price": PRICED}, parser={"price": PRICED})
    server.scripts |= {"target": in_order(ANSWER), "parser": echo}
    with pytest.raises(bbcore.UsageError, match="'openai/parser' has no known price"):
        start_cases(server, tmp_path, 5, models=["target"], budget=1)
    run = start_cases(server, tmp_path, 5, models=["target"], parser="parser", budget=0.25, concurrency=1)
    until(lambda: run.status == "paused")
    assert len(server.requests) == 3
    assert "$0.3 of $0.25" in run.show()["message"]
    run.stop()
    assert (run.wait(60), len(server.requests)) == ("stopped", 3)

    # A script is not left hanging, and what the last runner spent still counts.
    run.adjust(budget=5, token_budget=600)
    run.resume()
    until(lambda: run.status == "paused")
    waited = bbtui("resume", run.name)
    assert (waited.returncode, "660 of 600" in waited.stderr, len(server.requests)) == (1, True, 6), waited.stderr
    assert bbtui("resume", run.name, "--token-budget", 1100).returncode == 0
    assert [one["score"] for one in finish(run)] == [100] * 5
    assert (len(server.requests), run.show()["cost"]) == (10, pytest.approx(1))


def test_cancel_concurrency_and_retry_while_the_run_is_live(server, tmp_path):
    server.scripts |= {"target": in_order("No action."), "parser": echo}
    server.gate.clear()
    run = start_cases(server, tmp_path, 3, concurrency=1)
    (first,) = (one["attempt"] for one in until(lambda: run.show()["in_flight"]))
    until(lambda: server.requests)
    with pytest.raises(bbcore.UsageError, match="No attempt in flight has the id 'zz'"):
        run.cancel("zz")
    with pytest.raises(bbcore.UsageError, match="still running"):
        run.rescore()
    assert bbtui("cancel", run.name, first[:8]).returncode == 0
    (cancelled,) = until(lambda: run.show()["attempts"])
    assert (cancelled["id"], cancelled["outcome"], cancelled["ending"]) == (first, "error", "cancelled")
    run.retry()
    assert "concurrency 3" in bbtui("adjust", run.name, "--concurrency", 3).stderr
    until(lambda: len(run.show()["in_flight"]) == 3)
    server.gate.set()
    assert [one["outcome"] for one in finish(run)] == ["failed"] * 3

    server.scripts["target"] = in_order(ANSWER)
    run.retry()
    assert [one["outcome"] for one in finish(run)] == ["failed"] * 3
    run.retry(failed=True)
    assert [one["score"] for one in finish(run)] == [100] * 3
    server.scripts["target"] = in_order(ANSWER.replace("42", "7"))
    run.retry(attempts=[first[:8]])
    assert {one["id"]: one["score"] for one in finish(run) if one["score"] != 100} == {first: 0}


def test_a_rescore_calls_no_target_and_keeps_scores_tokens_and_notes(server, tmp_path):
    server.scripts |= {"target": in_order(ANSWER, ANSWER, "No action."), "parser": in_order('{"value": 7}')}
    run = start_cases(server, tmp_path, 3, concurrency=1)
    before = finish(run)
    assert [one["score"] for one in before] == [0, 0, 0]
    run.triage.label("parser's slip", before[0]["id"])
    run.triage.override(before[0]["id"], "value", 0.5, "half right")
    asked = len(server.sent_to("target"))

    # Its runner is killed with one report parsed and not checked yet.
    def good_parser(request):
        if len(server.sent_to("good")) == 2:
            os.kill(run.show()["runner_pid"], signal.SIGKILL)
        return echo(request)

    server.scripts["good"] = good_parser
    assert run.rescore(parser="openai/good", api_base=server.url) == [
        "There is no judge, so semantic checks and figures' content are skipped."
    ]
    assert run.wait(120) == "interrupted"
    run.resume()
    after = finish(run)
    assert [(one["try"], one["score"], one["tokens"]) for one in after] == [(1, 100, 330), (1, 100, 330), (1, 0, 330)]
    assert [[old["score"] for old in one["earlier_scores"]] for one in after] == [[0]] * 3
    assert [(one["seconds"], one["ending"]) for one in after] == [(one["seconds"], one["ending"]) for one in before]
    assert (after[0]["label"], after[0]["reviewed_score"], after[2]["detail"]) == (
        "parser's slip",
        50,
        before[2]["detail"],
    )
    shown = run.show()
    assert (shown["parser"], shown["rescores"][0]["earlier_parser"]) == ("openai/good", "openai/parser")

    write_case(tmp_path, "case1_02", metrics=[metric(gt_value=41)])
    assert "changed for 1 of the instances" in run.rescore()[-1]
    assert [one["score"] for one in finish(run)] == [100, 0, 0]
    assert len(server.sent_to("target")) == asked
    assert '"gt_value":41' not in (run.path / "instances-2.jsonl").read_text()

    # The key of another recording says nothing of what the model was given.
    (tmp_path / "data/core/b.txt").write_text("7")
    write_case(tmp_path, "case1_01", metrics=[metric(gt_value=7)], data_path="data/core/b.txt")
    assert "The old answer key stays for 1 of the instances" in run.rescore()[-1]
    assert [one["score"] for one in finish(run)] == [100, 0, 0]


def test_a_mended_task_of_ones_own_is_rescored_though_its_version_is_raised(server, tmp_path):
    settings, code = write_task("mine", tmp_path / "tasks", "sleep")
    sound = code.read_text()
    code.write_text(sound.replace("eeg.data.std()", "eeg.data.std() * 2"))
    spec = bbcore.RunSpec(models="baseline/reference", task_folders=tmp_path / "tasks", tasks="mine", limit=2)
    run = bbcore.start_run(spec)
    assert [one["score"] for one in finish(run)] == [100, 100]
    code.write_text(sound)
    settings.write_text(settings.read_text() + "version: 2\n")
    done = bbtui("rescore", run.name, "--task", "mine")
    assert (done.returncode, "changed for 2 of the instances" in done.stderr) == (0, True), done.stderr
    assert [(one["score"], one["earlier_scores"][0]["score"]) for one in finish(run)] == [(50, 100)] * 2
    assert RunFolder(run.path).manifest.rescores[0].tasks == ["mine"]


def test_the_form_learns_of_keys_and_prices_and_tries_a_model(server, home, tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "_spawn", forking.new_probe)
    (home / ".env").write_text("OPENAI_API_KEY=sk-1\n")
    configure(home, server, target={"price": PRICED}, locked={"api_key_env": "LAB_KEY"})
    choices = {choice.name: choice for choice in bbcore.model_choices()}
    names = ("target", "locked", "openai/gpt-4o-mini", "xai/grok-4.3")
    assert [choices[name].has_key for name in names] == [True, False, True, False]
    assert [name for name, choice in choices.items() if not choice.price] == ["locked"]

    estimate = bbcore.estimate_cost(bbcore.RunSpec(models=["target", "baseline/silent"], parser="locked"), 10)
    assert (estimate.dollars, estimate.unpriced) == (pytest.approx(200), ["locked"])

    server.scripts["target"] = in_order("OK")
    trial = bbcore.try_model("target")
    assert (trial.ok, trial.detail) == (True, "It said 'OK', for 110 tokens.")

    write_case(tmp_path)
    plan = plan_run(bbcore.RunSpec(models="gpt-5", official=tmp_path))
    assert "gpt-5 cannot switch reasoning off" in plan.notices[-1]
