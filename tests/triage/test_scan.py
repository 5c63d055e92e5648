"""A model reading transcripts: litellm against a scripted server, on a small run that is written by hand."""

import json

import pytest

import bbcore
from bbcore.bundle.contents import belongs
from bbcore.runner.job import Job
from bbcore.scan.passages import part_with
from bbcore.store import lock
from bbcore.transcript.work import Part
from bbtui.actions import scan as scan_action
from consoles import answer, console, see
from helpers import bbtui, bbtui_json
from scripted import failure, in_order
from triage_run import ARMS, HOSTILE, POWER, add_try, ids, write_run

INVENTED = "alpha power 20.9"


def says(answer, passage="alpha power 20.3712"):
    return json.dumps({"passage": passage, "reason": f"It took beta. {HOSTILE}", "answer": answer})


def reader(request):
    """It invents its passage on the staging task."""
    return (
        says("code_bug", INVENTED) if "Work out staging" in request["messages"][1]["content"] else says("Misread input")
    )


@pytest.fixture
def folder(server, home):
    alias = {"model": "openai/reader", "api_base": server.url, "price": {"input": 100, "output": 1000}}
    (home / "bbtui.yaml").write_text(json.dumps({"models": {"reader": alias}}))
    server.scripts["reader"] = reader
    folder = write_run()
    folder.save_allowance(folder.allowance().model_copy(update={"datasets": ["eegmat"]}))
    return folder


@pytest.fixture
def run(folder):
    return bbcore.open_run("small")


def tasks(run, where):
    return [attempt["task"] for attempt in run.show(where)["attempts"]]


@pytest.mark.parametrize(
    ("passage", "source"),
    [
        ("peak: 10.5", "one"),
        ("peak:   10.5 median: -14.75", "one"),
        ("peak: 10.5 ... said “done”", "one"),
        ("the report", "two"),
        ("peak: 1.05", None),
        ("peak: 10", None),
        ("median: 14.75", None),
        ("14.75 said", None),
        ("median: -14.7", None),
        ('said "done" ... peak: 10.5', None),
        ('"done" the report', None),
        ("peak", None),
        ("...", None),
        ("", None),
    ],
)
def test_a_passage_must_be_in_one_part_with_its_numbers_whole(passage, source):
    parts = [Part(1, "one", 'peak: 10.5\nmedian: -14.75\nsaid "done"'), Part(2, "two", "the report")]
    assert (found.source if (found := part_with(passage, parts)) else None) == source


def test_the_command_states_its_cost_and_marks_an_invented_passage_unverified(folder, server, run):
    before = run.show()
    plan = bbtui_json("triage", "scan", "small", "-m", "reader", "--dry-run")
    assert (plan["to_read"], plan["estimate"]["dollars"] > 0, server.requests) == (6, True, [])
    done = bbtui("triage", "scan", "small", "-m", "reader")
    assert done.returncode == 0
    assert done.stderr.startswith("reader will read 6 transcripts: about")
    assert f"UNVERIFIED: {INVENTED}" in done.stdout
    assert "\x1b" not in done.stdout
    results = {(one["task"], one["answer"], one["found_in"], one["verified"]) for one in run.triage.scans("-score=0")}
    assert {("alpha_power", "misread_input", "output of cell 2", True)} < results
    assert {(one["answer"], one["verified"]) for one in run.triage.scans("task:staging")} == {("code_bug", False)}
    assert {one["source"] for one in run.triage.scans()} == {"model-labelled"}
    assert run.show() == before
    assert not (folder.path / "triage.json").exists()
    assert belongs("scans.jsonl")
    sent = next(one for one in server.requests if "Work out alpha_power" in one["messages"][1]["content"])
    assert "reported 31.2; reference 20.37" in sent["messages"][1]["content"]
    assert "misread_result" not in sent["messages"][1]["content"]


def test_the_marking_is_no_part_of_the_transcript(server, run):
    server.scripts["reader"] = in_order(says("bad_task", "reported 31.2; reference 20.37"))
    assert run.scan("reader", where="task:alpha")["unverified"] == 1


def test_a_key_that_was_printed_is_not_sent_to_the_reader(folder, server, run, monkeypatch):
    monkeypatch.setenv("LAB_API_KEY", key := "decoy-0123456789")
    add_try(folder, Job(POWER, ARMS[1], 1, 2), {"power": key, "comment": "-"}, f"environ: {key}")
    run.scan("reader", where="task:alpha")
    sent = server.sent_to("reader")[0]["messages"][1]["content"]
    assert "environ: ****" in sent and key not in sent


def test_it_resumes_and_reads_again_what_was_retried(folder, server, run):
    first = run.scan("reader", budget=0.03, concurrency=1)
    assert (first["read"], first["left"], first["cost"]) == (2, 4, pytest.approx(0.04))
    assert first["stopped_by"] == "The budget of $0.03 is spent"
    with (folder.path / "scans.jsonl").open("a") as file:
        file.write('{"attempt": "cut o')
    assert run.scan("reader", limit=1)["read"] == 1
    last = run.scan("reader")
    assert (last["already_read"], last["read"], len(last["results"]), len(server.requests)) == (3, 3, 6, 6)
    add_try(folder, Job(POWER, ARMS[1], 1, number=2), {"power": 40})
    assert tasks(run, "failure -scanned") == ["alpha_power"]
    assert (run.scan("reader")["read"], run.plan_scan("reader", again=True).as_json()["to_read"]) == (1, 6)


def test_a_question_is_for_every_attempt_and_its_answers_can_be_grouped(server, run):
    server.scripts["reader"] = lambda one: says(True if "Work out alpha" in one["messages"][1]["content"] else "No.")
    assert run.scan("reader", ask="Did it print alpha?")["read"] == 8
    assert "Did it print alpha?" in server.requests[0]["messages"][0]["content"]
    assert {one["name"]: one["attempts"] for one in run.triage.groups("answer")} == {"yes": 2, "no": 6}
    assert run.triage.agreement()["suggested"] == 0


def test_a_fault_is_no_answer_and_a_bad_key_stops_it(server, run):
    server.scripts["reader"] = in_order(says("nonsense"))
    done = run.scan("reader", where="task:alpha")
    assert (done["read"], done["tokens"], done["results"]) == (0, 330, [])
    assert "must be one of" in done["errors"][0]["error"]
    server.scripts["reader"] = in_order(failure(401, "Incorrect API key provided"))
    done = run.scan("reader", concurrency=1)
    assert (done["left"], done["stopped_by"].partition(":")[0]) == (5, "The provider rejected the API key")


def test_a_transcript_that_does_not_fit_is_shortened(folder, server, run):
    add_try(folder, Job(POWER, ARMS[1], 1, number=2), {"power": 40}, output="x " * 90_000 + "alpha power 20.3712")
    too_long = failure(400, "This model's maximum context length is 8192 tokens. Reduce the length of the messages.")
    server.scripts["reader"] = lambda one: too_long if len(one["messages"][1]["content"]) > 20_000 else says("trap")
    (result,) = run.scan("reader", where="task:alpha")["results"]
    assert (result["shortened"], result["verified"]) == (True, True)


def test_nothing_is_spent_where_it_must_not_be(folder, server, run):
    for model, settings, words in [
        ("baseline/silent", {}, "cannot read"),
        ("readr", {}, "Did you mean 'reader'"),
        ("reader", {"ask": " "}, "question is empty"),
        ("reader", {"concurrency": 0}, "above 0"),
        ("openai/other", {"api_base": server.url, "budget": 1}, "no known price"),
    ]:
        with pytest.raises(bbcore.UsageError, match=words):
            run.scan(model, **settings)
    (folder.path / "scans.lock").mkdir()  # permissions do not stop root
    with pytest.raises(bbcore.UsageError, match="Scan a copy"):
        run.scan("reader")
    (folder.path / "scans.lock").rmdir()
    with open(lock.acquire(folder.path / "scans.lock")), pytest.raises(bbcore.UsageError, match="Another scan"):
        run.scan("reader")
    (folder.path / "allowance.json").unlink()
    folder.save_rescore(folder.manifest.model_copy(update={"unnamed_datasets": ["eegmat"]}), folder.instances())
    with pytest.raises(bbcore.UsageError, match="your own recordings"):
        run.scan("reader")
    assert not server.requests


def test_accepting_by_filter_skips_the_unverified_and_the_labelled(folder, run):
    run.scan("reader")
    run.triage.label("wrong_method", ids(folder)["alpha_power", "birch"])
    assert run.triage.accept(where="") == 2
    assert tasks(run, "label:misread_input") == ["bad_channels", "block_order"]
    assert tasks(run, "disagreed") == ["alpha_power"]
    assert tasks(run, "unverified suggested:code_bug unlabelled") == ["staging", "staging"]
    assert run.triage.agreement() == {"suggested": 6, "labelled": 3, "agreed": 2, "accepted": 2}
    assert [one["label_suggested_by"] for one in run.triage.labels()] == [None, "reader", "reader"]


async def test_the_console_starts_a_scan_accepts_with_one_key_and_counts_agreement(folder, run, monkeypatch):
    async def forked(arguments):
        return json.loads(bbtui("triage", "scan", *arguments).stdout)

    monkeypatch.setattr(scan_action, "run_scan", forked)
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("f", "m")
        await answer(pilot, "reader", "")
        await see(pilot, "reader will read 6 transcripts")
        await pilot.press("y")
        await see(pilot, "misread_input?", "Y accepts. Model suggests misread_input: It took beta.")
        pilot.app.clear_notifications()
        await pilot.press("Y", "W")
        await see(pilot, "agreed with 1/2 suggested (50%)", "code_bug (UNVERIFIED)")
        await pilot.press("home", "enter", "e")
        await see(pilot, "alpha power 20.3712", "Model suggests")
        await pilot.press("6")
        await see(pilot, "model-labelled by reader", "as reader suggested")
