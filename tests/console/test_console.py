"""Starting and monitoring runs in the console, through Textual's pilot, on real runs."""

import json
import os
import pty
import signal
import subprocess
from dataclasses import replace

import pytest

import bbcore
from bbcore.models.client import Usage
from bbcore.runner.job import Job
from bbcore.runner.selection import select_instances
from bbcore.runner.spec import read_spec
from bbcore.store import lock
from bbcore.store.feed import Feed
from bbcore.store.throughput import pace_of
from bbtui.formatting import health_text, text
from bbtui.widgets.row_table import RowTable
from consoles import answer, console, paste, see
from helpers import BBTUI, start_cases, until, write_case
from scripted import by_turn, failure, in_order
from tool_players import solving
from triage_run import ARMS, HOSTILE, ORDER, add_try, write_run


def configure(home, server, **settings):
    alias = {"api_base": server.url} | settings
    models = {name: alias | {"model": f"openai/{name}"} for name in ("target", "parser")}
    (home / "bbtui.yaml").write_text(json.dumps({"models": models, "parser": "parser"}))


async def test_from_an_empty_home_to_a_parsed_field_beside_its_reference():
    async with console() as pilot:
        await see(pilot, "No runs yet")
        await pilot.press("n")
        await see(pilot, "[✓] CodeAct", "✗ set OPENAI_API_KEY")
        await pilot.press("down", "space", *["tab"] * 7, "enter")
        await see(pilot, "none ticked")
        await pilot.press("slash")
        await answer(pilot, "band_power power in a frequency band")
        await pilot.press("space", "escape", "tab", "tab", "2")
        await see(pilot, "2 attempts: 2 instances × 1 model × 1 paradigm", "It spends no tokens")
        paste(pilot, "first", "#name")
        await pilot.press("ctrl+r")
        await see(pilot, "first  finished", "2/2", "│ scored")
        attempts = bbcore.open_run("first").show()["attempts"]
        assert {(one["model"], one["task"]) for one in attempts} == {("baseline/careless", "band_power")}

        await pilot.press("2")
        await see(pilot, "2 attempts")
        await pilot.press("enter")
        lost = next(check for check in attempts[0]["checks"] if check["score"] < 1)
        await see(pilot, "Parsed", "Reference", lost["reason"][:50], attempts[0]["cause"])
        await pilot.press("3")
        await see(pilot, "Turn 1", "from bbcore import kit")
        await pilot.press("4")
        await see(pilot, "Instruction", "recording.edf")
        await pilot.press("n", "i")
        await see(pilot, "input › recording.edf", "dB against Hz, peak at")
        await pilot.press("escape", "escape", "escape")
        await see(pilot, "runs", "first", "finished")


async def test_the_form_says_what_is_wrong_and_starts_nothing(home):
    (home / "runs/taken").mkdir(parents=True)
    async with console() as pilot:
        await pilot.press("n", "ctrl+r")
        await see(pilot, "Choose a model")
        await pilot.press("space")
        for field, typed, problem in (
            ("#limit", "x", "Instances: give a whole number"),
            ("#tasks", "band_powr", "Did you mean 'band_power'"),
            ("#name", "taken", "A run named 'taken' exists"),
        ):
            paste(pilot, typed, field)
            await pilot.press("ctrl+r")
            await see(pilot, problem)
            paste(pilot, "", field)
    assert os.listdir(home / "runs") == ["taken"]


async def test_the_form_tests_a_model_guesses_the_cost_and_saves_a_spec(server, home):
    configure(home, server, price={"input": 1, "output": 10})
    server.scripts["target"] = in_order("OK")
    typed = {"limit": "2", "repeats": "3", "judge": "none", "concurrency": "4", "budget": "$2.5"}
    async with console() as pilot:
        await pilot.press("n", "space", "ctrl+t", *["tab"] * 3, "right", "space", *["down"] * 3, "space")
        for field, value in typed.items():
            paste(pilot, value, f"#{field}")
        await see(pilot, "✓ it answers", "12 attempts", "2 efforts", "Roughly 300k tokens and $0.71")
        paste(pilot, "30", "#repeats")
        await see(pilot, "Counting", without=["12 attempts"])
        paste(pilot, "3", "#repeats")
        await pilot.press("ctrl+s")
        await answer(pilot, str(home / "spec.yaml"))
        await see(pilot, "Saved. Start it with: bbtui run")
    chosen = {"models": ["target"], "efforts": ["off", "low"], "difficulties": ["medium", "hard"], "budget": 2.5}
    assert read_spec(home / "spec.yaml") == bbcore.RunSpec(**chosen, limit=2, repeats=3, judge="none", concurrency=4)


async def test_the_live_view_streams_and_controls_a_run(server, tmp_path):
    wait = f"while not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    cell = f"<execute>import os, time\nprint('early', {HOSTILE!r}, '\\x1b[31mred')\n{wait}"
    server.scripts["target"] = by_turn(cell, f"<solution>{HOSTILE}</solution>")
    server.scripts["parser"] = in_order(failure(400, HOSTILE))
    run = start_cases(server, tmp_path / "cases", 4, concurrency=1)
    async with console(run) as pilot:
        folded = "│ print('early'", "(+2 lines)", "│ early [/bold] [link=x  脑电 red"
        await see(pilot, "running a cell", *folded, "target 110 (", without=["import os"])
        await pilot.press("e")
        await see(pilot, "problems only", "No problem so far")
        await pilot.press("escape", "z")
        shown = await see(pilot, "unfolded", "import os, time", "│ early [/bold] [link=x  脑电 red")
        await pilot.press("z")
        assert "\x1b" not in shown
        await pilot.press("enter")
        await see(pilot, "This try has not ended", "── Code")
        await pilot.press("escape", "c")
        await answer(pilot, "2", "", "")
        await see(pilot, "In flight: 2")
        await pilot.press("o")
        await see(pilot, f"Log · attempt {run.show()['in_flight'][0]['attempt'][:8]}", "case1_01", "import os")
        await pilot.press("slash")
        await answer(pilot, "EARLY [")
        await see(pilot, "with “EARLY [”", "│ early", without=["import os"])
        await pilot.press("escape", "p")
        await see(pilot, "scripted  paused", "Log · following")
        await pilot.press("x", "y")
        await see(pilot, "1 error", "In flight: 1")
        await pilot.press("r")
        await see(pilot, "scripted  running", "In flight: 2")
        await pilot.press("s")
        await see(pilot, "y: yes")
        await pilot.click(pilot.app.screen.query("Static").last(), (1, 0))
        await see(pilot, "Stopping once")
        (tmp_path / "go").touch()
        await see(pilot, "scripted  stopped", "3/4", "3 errors", "target 550")
        await pilot.press("4")
        await see(pilot, "parser_fault           2 The parser failed", "cancelled              1")
        await pilot.press("enter")
        await see(pilot, "parser_fault", "[/bold]", "Not checked")
        server.scripts["parser"] = in_order('{"value": 42}')
        await pilot.press("escape", "t", "y")
        await see(pilot, "scripted  running")
    assert run.wait(120) == "finished"
    assert [attempt["score"] for attempt in run.show()["attempts"]] == [100] * 4


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_results_can_be_narrowed_to_failures_and_scores_are_shown(demo, size):
    async with console(demo, size) as pilot:
        await see(pilot, "108/108", "✓ 100.0", "108 attempts")
        await pilot.press("f")
        await see(pilot, f"{len(demo.show('score<100')['attempts'])} of 108 attempts", "trap", without=["✓ 100.0"])
        await pilot.press("3")
        lines = (await see(pilot, "overall")).splitlines()
        assert ["baseline/reference", "overall", "100.0"] in [line.split()[:3] for line in lines]
        await pilot.press("1")
        lines = (await see(pilot, "Models, 36 each", "baseline/silent")).splitlines()
        assert ["›baseline/reference", "36", "100.0", "0"] in [line.split()[:4] for line in lines]
        if size > (80, 24):
            await see(pilot, "Scores so far", "100.0   100.0   100.0   100.0   100.0  100%")


def test_the_list_of_runs_adds_new_attempts_and_counts_a_retry_once():
    folder = write_run()

    def sums():
        return [bbcore.list_runs()[0][key] for key in ("ended", "errors", "tokens")]

    assert sums() == [8, 1, 82_800]
    add_try(folder, job := Job(ORDER, ARMS[0], 2), "outage")
    assert sums() == [9, 2, 93_900]
    add_try(folder, replace(job, number=2), {"order": []})
    assert sums() == [9, 1, 105_000]


def test_the_pace_is_that_of_the_last_ten_minutes():
    first = next(iter(write_run().journal().attempts.values())).record
    tries = [first.model_copy(update={"started": at, "usage": {"target": Usage(50)}}) for at in (0, 880, 900, 990)]
    pace = pace_of(tries, [], now=1000)
    assert pace.a_minute(pace.usage["target"].tokens) == 75


def test_a_search_of_the_feed_reads_the_text_and_not_its_json(tmp_path):
    line = {"time": 1, "kind": "note", "attempt": "a", "instance": "b", "model": "c"}
    texts = ['Say "Hi"', "脑电 Ärger", "time"]
    (path := tmp_path / "events").write_text("".join(json.dumps(line | {"text": one}) + "\n" for one in texts))
    for words, text_found in zip(('"hi', "ärger", "time"), texts, strict=True):
        assert [event.text for event in Feed(path, words=words).new_events(9)] == [text_found]


def test_the_feeds_problems_are_waits_failed_steps_and_tries_without_a_report(tmp_path):
    line = {"time": 1, "attempt": "a", "instance": "b", "model": "c"}
    fine = [("cell", '"kind": "wait"'), ("output", "Error"), ("end", "scored 0.0"), ("tool_result", "")]
    problems = [("wait", ""), ("cell_failed", ""), ("tool_error", ""), ("end", "error"), ("end", "unfinished 0.0")]
    lines = (json.dumps({"kind": kind, "text": words} | line) + "\n" for kind, words in fine + problems + fine)
    (path := tmp_path / "events").write_text("".join(lines))
    assert [(one.kind, one.text) for one in Feed(path, problems=True).new_events(5)] == problems


@pytest.mark.parametrize("hang_up", [False, True])
def test_the_console_exits_when_its_terminal_is_gone_and_its_label_is_kept(hang_up):
    folder = write_run()
    runner = lock.acquire(folder.lock_path)
    ours, theirs = pty.openpty()
    process = subprocess.Popen([*BBTUI, "watch", "small"], stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    try:
        for awaited, keys in ((b"running", b"2"), (b"failures labelled", b"B"), (b"u undoes", b"")):
            until(lambda: awaited in os.read(ours, 65536))  # noqa: B023
            os.write(ours, keys)
        if hang_up:
            process.send_signal(signal.SIGHUP)
        os.close(ours)
        assert process.wait(30) is not None
    finally:
        process.kill()
        process.wait()
        os.close(runner)
    assert [row["label"] for row in bbcore.open_run("small").triage.labels()] == ["bad_task"]
    assert not folder.commands_path.exists()


def test_long_names_in_the_health_table_stay_apart():
    names = "claude-sonnet-4-5 codeact", "claude-sonnet-4-5 brainagent", "claude-sonnet-4-6 codeact", "mini brainagent"
    fitted = ["claude…et-4-5 codea", "claude…et-4-5 brain", "claude…et-4-6 codea", "mini brainagent"]
    assert [health_text.fitted_name(name, 19) for name in names] == fitted


def test_a_score_just_short_of_full_marks_never_reads_as_100():
    assert [text.score(value) for value in (99.97, 100, None)] == ["99.9", "100.0", "–"]
    assert [text.share(value) for value in (0.999, 1, 0.001)] == ["99%", "100%", "1%"]


async def test_the_form_runs_the_complete_official_cases_after_listing_the_others(tmp_path):
    write_case(tmp_path)
    write_case(tmp_path, "case1_02", data_path="data/core/absent.edf")
    async with console() as pilot:
        await pilot.press("n", "down", "down", "space")
        paste(pilot, str(tmp_path), "#official")
        await see(pilot, "1 attempt: 1 instance")
        await pilot.press("ctrl+r")
        await see(pilot, "Missing", "Continue with the 1 complete case?")
        await pilot.press("y")
        await see(pilot, "finished", "1/1", "Core-case1-case1_01")


async def test_the_form_compares_both_paradigms_and_brainagent_is_drawn_as_a_tree(server, home):
    configure(home, server)
    with_tools = solving(select_instances(bbcore.RunSpec(limit=1, tasks=["band_power"])))
    server.scripts["target"] = lambda request: with_tools(request) if "tools" in request else "<solution>No idea."
    async with console(size=(100, 60)) as pilot:
        await pilot.press("n", "space", "tab", "tab", "right", "space")
        paste(pilot, "band_power", "#tasks")
        paste(pilot, "1", "#limit")
        await see(pilot, "2 attempts: 1 instance × 1 model × 2 paradigms")
        await pilot.press("ctrl+r")
        tree = ("├─ plan", "├─ delegate to signal", '│  ├─ spectrum(source="input/recording.edf"', '│  │  → {"handle"')
        await see(pilot, "finished", *tree, "│  └─ findings: Done.")
        await pilot.press("2")
        lines = (await see(pilot, "2 attempts", "brainagent", "codeact")).splitlines()
        await pilot.press(*["down"] * ("codeact" in next(line for line in lines if "band_power" in line)), "enter", "3")
        await see(pilot, "✓ 100.0", *tree)


async def test_tasks_are_browsed_and_a_dataset_is_fetched(recordings, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    async with console() as pilot:
        await pilot.press("t")
        await see(pilot, "foundational")
        _, datasets = pilot.app.screen.query(RowTable)
        await pilot.press("slash")
        await answer(pilot, "nothing_has_this")
        await see(pilot, "No task has all those words")
        await pilot.press("slash")
        await answer(pilot, "EASY band_power")
        await see(pilot, "How much {band.name} activity", "1 EEG; 55 s", without=["sleep"])
        paste(pilot, str(recordings), "Input")
        await pilot.press("2")
        await see(pilot, "apnea-ecg")
        datasets.move_to([dataset.name for dataset in datasets.rows].index("apnea-ecg"))
        await pilot.press("f")
        await see(pilot, "29/35", "apnea-ecg is here", "Penzel")
