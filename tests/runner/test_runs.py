"""Whole runs: a detached runner, litellm, the scripted server and the sandbox."""

import json
import os
import re
import signal

import pytest

import bbcore
from bbcore.analysis.arms import load
from bbcore.analysis.attempt_sheets import sheets_of
from bbcore.paradigms.query import query
from bbcore.runner import control
from bbcore.runner.plan import plan_run
from bbcore.store.folder import RunFolder
from bbcore.suite.vocabulary import DEMO_TASKS
from helpers import finish, start_scripted, transcript, until
from scripted import USAGE, by_turn, completion, copying_parser, failure, in_order, judging, report_the_output_of

NO_RESULT = "<solution>I do not know.</solution>"
EYE_STATE = """<execute>
import mne
alpha = {}
for name in "AB":
    raw = mne.io.read_raw_edf(f"input/recording_{name}.edf", preload=True, verbose="error").pick(["EEG O1", "EEG O2"])
    n = int(2 * raw.info["sfreq"])
    psd = raw.compute_psd(fmin=8, fmax=12.9, n_fft=n, n_overlap=n // 2, window="hann", verbose="error")
    alpha[name] = psd.get_data().sum(axis=1).mean() * 0.5e12
print(f"eyes_closed = {max(alpha, key=alpha.get)}\\nalpha_a = {alpha['A']:.2f}\\nalpha_b = {alpha['B']:.2f}")
</execute>"""


def test_a_model_that_analyses_the_recording_scores_100_with_tokens_and_cost_by_role(server, home):
    (home / ".env").write_text("LAB_KEY=sk-never-on-disk\n")
    alias = {"model": "openai/target", "api_base": server.url, "api_key_env": "LAB_KEY"}
    (home / "bbtui.yaml").write_text(json.dumps({"models": {"lab": alias | {"price": {"input": 1, "output": 5}}}}))
    server.scripts["target"] = report_the_output_of(EYE_STATE)
    run = start_scripted(server, models=["lab"], tasks=["eye_state"], limit=2)
    for attempt in finish(run):
        assert (attempt["outcome"], attempt["score"], attempt["cause"], attempt["tokens"]) == ("scored", 100, None, 440)
        assert {role: usage["input"] for role, usage in attempt["usage"].items()} == {
            "target": 200,
            "parser": 100,
            "judge": 100,
        }
        assert (attempt["usage"]["target"]["cost"], attempt["cost"]) == (pytest.approx(300e-6), None)
        assert attempt["checks"][1]["passage"].startswith("alpha_a = ")
    assert {request["authorization"] for request in server.sent_to("target")} == {"Bearer sk-never-on-disk"}
    assert not [path for path in run.path.rglob("*") if path.is_file() and b"never-on-disk" in path.read_bytes()]


def test_no_request_to_the_target_or_the_parser_holds_a_reference(server):
    server.scripts["target"] = by_turn("<execute>import os; print(os.listdir('input'))</execute>", NO_RESULT)
    run = start_scripted(server, tasks=DEMO_TASKS, limit=None, per_task=2)
    assert len(finish(run)) == 24
    instances = RunFolder(run.path).instances()
    target, parser, judge = (
        json.dumps(server.sent_to(role), ensure_ascii=False) for role in ("target", "parser", "judge")
    )
    numbers = {float(number) for number in re.findall(r"\d+\.\d+", target + parser)}
    examined = 0
    for check in (check for instance in instances for check in instance.key.checks):
        if isinstance(check.reference, float) and check.reference != round(check.reference, 2):
            assert not numbers & {round(abs(check.reference), digits) for digits in range(3, 18)}
            examined += 1
        if check.needs_judge:
            assert check.reference not in target + parser
            assert not any(point["ask"] in target + parser for point in check.options["rubric"])
        if check.unit == "semantic":
            assert check.reference in judge
    assert examined > 30
    # Labels cannot be searched for, so: what is sent is made from the brief and the fields, and nothing else.
    assert {request["messages"][1]["content"] for request in server.sent_to("target")} == {
        query(instance.brief) for instance in instances
    }
    assert len({request["messages"][0]["content"] for request in server.sent_to("target")}) == 1
    assert len({json.dumps(r["messages"]) for r in server.sent_to("parser") if "eyes_closed" in str(r)}) == 1


def test_an_artifact_is_kept_decoded_and_shown_to_the_image_judge(server):
    draw = "import matplotlib.pyplot as p; p.plot([1, 3]); p.savefig(f := 'file_check/h.png'); print('figure =', f)"
    server.scripts |= {"target": report_the_output_of(f"<execute>{draw}"), "judge": judging("hours")}
    run = start_scripted(server, tasks=["hypnogram_figure"])
    (attempt,) = finish(run)
    assert [check["score"] for check in attempt["checks"]] == [0, 0, 1, 0.8]
    assert attempt["score"] == 5 * 1 + 20 * 0.8
    assert [point["earned"] for point in attempt["checks"][-1]["points"]] == [True, True, False]
    (judged,) = server.sent_to("judge")
    assert "Draw the hypnogram from" in judged["messages"][0]["content"][0]["text"]
    assert judged["messages"][0]["content"][1]["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert len(list(run.path.glob("attempts/*/try-1/file_check/h.png"))) == 1


def test_the_models_faults_score_0_and_the_providers_do_not_count(server, bare_python):
    too_long = failure(400, "This model's maximum context length is 10 tokens")
    scripts = {
        "idle": in_order("Hello."),
        "drafting": in_order(completion("", "length", reasoning_content="<solution>It is 1.</solution>")),
        "refusing": in_order(completion("", "content_filter")),
        "overflowing": by_turn("Hello.", too_long),
        "cramped": in_order(too_long),
        "slow": by_turn("<execute>import time; time.sleep(60)</execute>", NO_RESULT),
        "broken": in_order(completion("<solution>It is", "error")),
        "thinking": in_order(completion("", "length", USAGE | {"completion_tokens_details": {"reasoning_tokens": 10}})),
        "verbose": in_order(f"<solution>{'Words. ' * 30_000}</solution>"),
        "down": in_order(failure(503)),
        # It waits for longer than an attempt may take, and that must not count.
        "throttled": in_order(failure(429, Retry_After="6"), failure(500), "<solution>\ud800</solution>"),
    }
    server.scripts |= scripts
    run = start_scripted(
        server, models=[f"openai/{name}" for name in scripts], limits={"attempt_timeout": 5}, python=bare_python
    )
    attempts = {attempt["model"].removeprefix("openai/"): attempt for attempt in finish(run)}
    assert {name: (one["outcome"], one["ending"], one["score"]) for name, one in attempts.items()} == {
        "idle": ("failed", "no_action", 0),
        "refusing": ("failed", "refusal", 0),
        "overflowing": ("failed", "context_overflow", 0),
        "slow": ("failed", "time_limit", 0),
        "cramped": ("error", "context_too_small", None),
        "drafting": ("error", "reasoning_overran", None),
        "broken": ("error", "outage", None),
        "thinking": ("error", "reasoning_overran", None),
        "verbose": ("failed", "report_limit", 0),
        "down": ("error", "outage", None),
        "throttled": ("scored", "reported", 0),
    }
    assert (attempts["idle"]["tokens"], attempts["idle"]["cause"], len(server.sent_to("down"))) == (
        330,
        "unfinished",
        3,
    )
    waits = [event["seconds"] for event in transcript(run, attempts["throttled"]) if event["kind"] == "wait"]
    assert [int(wait) for wait in waits] == [6, 1]
    down = next(row for row in run.report() if row["model"] == "openai/down")
    assert (down["score"], down["paper_score"], down["coverage"]) == (None, 0, 0)


def test_a_retry_after_a_parser_fault_does_not_pay_for_the_target_again(server, monkeypatch):
    server.scripts |= {"target": report_the_output_of(EYE_STATE), "parser": in_order("No JSON here.")}
    run = start_scripted(server, tasks=["eye_state"])
    (first,) = finish(run)
    assert (first["outcome"], first["ending"], first["score"]) == ("error", "parser_fault", None)
    server.scripts["parser"] = copying_parser
    run.retry()
    (second,) = finish(run)
    assert (second["score"], second["try"], len(server.sent_to("target"))) == (100, 2, 2)
    assert second["tokens"] == 110 * len(server.requests)
    # The model's work is still this attempt's: in its time, and on a page.
    worked, checked = ({event["kind"]: event["time"] for event in transcript(run, one)} for one in (first, second))
    assert second["seconds"] >= worked["report"] - worked["brief"] + checked["reply"] - checked["brief"] - 0.01
    (sheet,), _ = sheets_of(load(RunFolder(run.path)), "", with_restricted=False)
    assert "Code" in dict(sheet.steps)
    monkeypatch.setenv("LAB_KEY", sheet.report)
    assert run.official_result()["instances"][0]["agent_output"] == "*" * len(sheet.report)


def test_a_rejected_key_holds_that_model_alone_until_it_is_mended(server, home):
    (home / ".env").write_text("LAB_KEY=sk-wrong\n")
    (home / "bbtui.yaml").write_text(
        f"models: {{lab: {{model: openai/lab, api_base: '{server.url}', api_key_env: LAB_KEY}}}}"
    )

    def needs_the_key(request):
        return NO_RESULT if server.sent_to("lab")[-1]["authorization"] == "Bearer sk-right" else failure(401, "Bad key")

    server.scripts |= {"lab": needs_the_key, "target": in_order(NO_RESULT)}
    run = start_scripted(server, models=["lab", "openai/target"], limit=4, concurrency=1)
    assert run.wait(200) == "stopped"
    assert (len(server.sent_to("lab")), len(server.sent_to("target"))) == (1, 4)
    assert "lab is on hold" in run.show()["message"]

    # Now while the run is live, with another model's attempt in flight.
    server.gate.clear()
    run = start_scripted(server, models=["lab", "openai/target"], limit=2, concurrency=1, name="live")
    until(lambda: len(server.sent_to("target")) == 5)
    (home / ".env").write_text("LAB_KEY=sk-right\n")
    run.retry()
    server.gate.set()
    assert [attempt["outcome"] for attempt in finish(run)] == ["scored"] * 4


def test_pause_stop_and_resume(server, bare_python):
    server.scripts["target"] = by_turn("<execute>1</execute>", NO_RESULT)
    server.gate.clear()
    run = start_scripted(server, limit=5, concurrency=2, python=bare_python)
    folder = RunFolder(run.path)
    until(lambda: len(server.requests) == 2)
    run.pause()
    until(lambda: run.status == "paused")
    server.gate.set()
    until(lambda: [activity.doing for activity in folder.state().in_flight] == ["paused"] * 2)
    assert len(server.requests) == 2

    run.stop()
    assert run.wait(60) == "stopped"
    assert (len(run.show()["attempts"]), run.show()["runner_pid"]) == (2, None)
    with pytest.raises(bbcore.UsageError, match="not running"):
        run.pause()

    run.resume()
    run.resume()
    assert len(finish(run)) == 5
    assert len(server.sent_to("target")) == 10


def test_a_killed_runner_loses_no_result_and_no_token(server, bare_python):
    def hold_the_third_attempt(request):
        if len(server.sent_to("target")) == 5:
            server.gate.clear()
        return by_turn("<execute>1</execute>", NO_RESULT)(request)

    server.scripts["target"] = hold_the_third_attempt
    run = start_scripted(server, limit=3, concurrency=1, python=bare_python)
    until(lambda: len(server.sent_to("target")) == 6)
    pid = run.show()["runner_pid"]
    assert os.getsid(pid) == pid
    os.kill(pid, signal.SIGKILL)
    assert run.wait(30) == "interrupted"
    journal = run.path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-30])
    assert len(run.show()["attempts"]) == 1

    server.gate.set()
    run.resume()
    assert [(attempt["try"], attempt["tokens"]) for attempt in finish(run)] == [(1, 330), (1, 330), (2, 440)]
    assert len(server.sent_to("target")) == 8


def test_a_missing_input_is_an_error_and_not_a_failure(tmp_path, monkeypatch):
    plan = plan_run(bbcore.RunSpec(models=["baseline/reference"], limit=1))
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "elsewhere"))
    (attempt,) = finish(bbcore.Run(control.start(plan)))
    assert (attempt["outcome"], attempt["ending"]) == ("error", "missing_input")
