"""A rescore or a retry that goes wrong loses no score, and a command that comes meanwhile is not lost."""

import threading

import pytest

import bbcore
from bbcore.store.folder import RunFolder
from helpers import bbtui, bbtui_json, finish, start_cases, until
from scripted import echo, failure, in_order

ANSWER = '<solution>{"value": 42}</solution>'
WRONG = '{"value": 7}'
DOWN = failure(400, "The parser is down")


@pytest.fixture
def run(server, tmp_path):
    server.scripts |= {"target": in_order(ANSWER), "parser": echo}
    run = start_cases(server, tmp_path, 3, concurrency=1)
    assert [one["score"] for one in finish(run)] == [100] * 3
    return run


def standing(run):
    shown = run.show()
    return shown["status"], shown["parser"], [(one["score"], one["checks"][0]["score"]) for one in shown["attempts"]]


BEFORE = ("finished", "openai/parser", [(100, 1)] * 3)


def rescore(run, server, *more):
    return bbtui("rescore", run.name, "--parser", "openai/other", "--api-base", server.url, *more)


def test_a_mistyped_parser_changes_nothing(run, server):
    server.scripts["other"] = in_order(failure(404, "The model `other` does not exist"))
    done = rescore(run, server)
    assert (done.returncode, standing(run)) == (1, BEFORE), done.stderr
    assert "earlier scores stand" in done.stderr
    assert bbtui("retry", run.name).returncode == 0


def test_the_old_scores_stand_until_the_new_set_is_whole_and_no_result_is_paid_for_twice(run, server):
    server.scripts["other"] = in_order(WRONG, DOWN)
    done = rescore(run, server)
    assert (done.returncode, standing(run)) == (1, BEFORE), done.stderr
    assert "lacks 2 of 3" in done.stderr
    report = bbtui_json("report", run.name)
    assert (report["rows"][-1]["score"], "unfinished rescore" in report["warnings"][0]) == (100, True)
    assert (run.show()["pending_rescore"], run.show()["tokens"]) == (True, 7 * 110)

    server.scripts["other"] = in_order(WRONG)
    assert bbtui("resume", run.name).returncode == 0
    assert standing(run) == ("finished", "openai/other", [(0, 0)] * 3)
    shown = run.show()
    assert [[old["score"] for old in one["earlier_scores"]] for one in shown["attempts"]] == [[100]] * 3
    assert (shown["pending_rescore"], shown["tokens"], len(server.sent_to("target"))) == (False, 9 * 110, 3)


def test_an_unfinished_rescore_can_be_dropped_or_taken_with_its_errors(run, server):
    for ending, expected in (("--discard", [100] * 3), ("--accept", [0, 0, None])):
        server.scripts["other"] = in_order(WRONG, WRONG, DOWN)
        assert (rescore(run, server).returncode, standing(run)) == (1, BEFORE)
        bbtui("rescore", run.name, ending)
        assert [one["score"] for one in finish(run)] == expected
        assert not run.show()["pending_rescore"]
    server.scripts["other"] = echo
    run.retry()
    assert ([one["score"] for one in finish(run)], len(server.sent_to("target"))) == ([0, 0, 100], 3)


def test_a_retry_in_an_outage_keeps_the_score_and_is_still_owed(run, server):
    first = run.show()["attempts"][0]["id"]
    server.scripts["target"] = in_order(DOWN)
    done = bbtui("retry", run.name, "--attempt", first)
    assert (done.returncode, standing(run)) == (1, BEFORE), done.stderr
    assert run.show()["attempts"][0]["lost_retry"]["try"] == 2
    assert [(row["coverage"], row["retried"]) for row in run.report()] == [(1, 0)] * 2
    assert bbcore.list_runs()[0]["errors"] == 0
    assert bbcore.debugger.prompts(run.name, first)[-1]["role"] == "parser"

    server.scripts["target"] = in_order(ANSWER.replace("42", "7"))
    assert bbtui("retry", run.name).returncode == 0
    assert [finish(run)[0][key] for key in ("try", "score", "retried")] == [3, 0, True]


def test_retries_that_a_rejected_key_held_up_are_made_by_the_next_retry(run, server):
    server.scripts["target"] = in_order(failure(401, "Bad key"))
    run.retry(attempts=[one["id"] for one in run.show()["attempts"]])
    assert run.wait(120) == "stopped"
    server.scripts["target"] = in_order(ANSWER.replace("42", "7"))
    run.retry()
    assert [one["score"] for one in finish(run)] == [0] * 3


def test_a_retry_during_a_rescore_follows_it(run, server):
    go_on = threading.Event()
    server.scripts |= {"other": lambda request: go_on.wait(120) and echo(request), "target": in_order("No action.")}
    run.rescore(parser="openai/other", api_base=server.url)
    until(lambda: server.sent_to("other"))
    run.retry(attempts=[run.show()["attempts"][2]["id"]])
    go_on.set()
    assert [(one["try"], one["score"]) for one in finish(run)] == [(1, 100), (1, 100), (2, 0)]
    assert run.show()["parser"] == "openai/other"


def test_a_rescore_needs_no_agent_file(server, home, tmp_path):
    (home / "moving_agent.py").write_text("def solve(brief, model, sandbox):\n    return '{\"value\": 42}'\n")
    server.scripts["parser"] = in_order(WRONG)
    run = start_cases(server, tmp_path, 1, paradigms=["moving_agent:solve"])
    assert [one["score"] for one in finish(run)] == [0]
    (home / "moving_agent.py").unlink()
    server.scripts["parser"] = echo
    done = bbtui("rescore", run.name)
    assert (done.returncode, run.status, run.report()[-1]["score"]) == (0, "finished", 100), done.stderr


def test_a_rescore_that_the_first_release_left_half_done_is_named_and_completed(run, server):
    folder = RunFolder(run.path)
    step = {"time": 0, "earlier_parser": "openai/parser", "earlier_judge": None}
    manifest = folder.manifest.model_validate(folder.manifest.model_dump() | {"rescores": [step]})
    folder.save_rescore(manifest, folder.instances())
    assert (run.status, "before the last rescore" in run.show()["message"]) == ("interrupted", True)
    server.scripts["parser"] = in_order(WRONG)
    run.resume()
    assert [one["score"] for one in finish(run)] == [0] * 3
