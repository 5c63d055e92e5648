"""The user's command: when it runs, what it is given, and who may choose it."""

import json
import os
import shlex

import pytest

import bbcore
from bbcore.base.notify_settings import NotifySettings
from bbcore.health.watcher import Watcher, tell
from bbcore.models.config import load_dotenv
from bbcore.runner.job import Job
from bbcore.runner.notifying import notifier
from bbcore.store import lock
from bbcore.store.folder import RunFolder
from bbcore.store.formats import State
from consoles import console, see
from helpers import bbtui, is_running, until, write_case
from scripted import echo, failure, in_order
from triage_run import ARMS, ORDER, write_run

ANSWER = '<solution>{"value": 42}</solution>'


async def test_a_throttled_model_is_named_and_the_command_is_told_without_the_keys(server, home, tmp_path, bare_python):
    for number in (1, 2):
        write_case(tmp_path, f"case1_0{number}")
    (home / ".env").write_text("LAB_KEY=secret-1\nHOOK=an-address\n")
    (home / "bbtui.yaml").write_text("notify: {command: touch configured, env: [HOOK]}")
    os.environ["OPENAI_API_KEY"] = "secret-2"
    refusals = [failure(429)] * 2

    def throttled(request):
        return refusals.pop() if refusals else server.closing.wait(120) and ANSWER

    server.scripts |= {"busy": throttled, "locked": in_order(failure(401, "Incorrect API key")), "parser": echo}
    command = f"cd {shlex.quote(str(tmp_path))}; env > environment; cat >> facts; echo $HOOK >&2; exit 3"
    models = "-m", "busy", "-m", "locked", "--parser", "parser", "--judge", "none", "--api-base", server.url
    flags = "--api-key-env", "LAB_KEY", "--python", bare_python, "--name", "told", "--detach", "--notify", command
    assert (done := bbtui("run", "--official", tmp_path, *models, *flags)).returncode == 0, done.stderr
    run = bbcore.open_run("told")
    async with console(RunFolder(run.path)) as pilot:
        await see(pilot, "! busy is throttled: 2 of 2 requests refused", "locked is on hold", "429s")
        await pilot.press("e")
        await see(pilot, "Log · problems only")
    assert "has one" in bbtui("resume", "told", "--notify", "true").stderr
    server.closing.set()
    until(lambda: "`ended` exited with 3. $HOOK" in (run.path / "runner.log").read_text())

    held, ended = map(json.loads, (tmp_path / "facts").read_text().splitlines())
    assert (held["event"], held["model"], ended["event"], ended["run"]) == ("held", "locked", "ended", "told")
    assert ended["health"] == run.show()["health"]
    busy = ended["health"][0]
    assert (busy["done"], busy["scores"], busy["retries"], busy["rate_limits"]) == (2, {"guided": 100}, 2, 2)
    given = (tmp_path / "environment").read_text()
    assert "HOOK=an-address" in given and "secret" not in given
    assert not (home / "configured").exists()
    assert not [path for path in run.path.rglob("*") if path.is_file() and b">> facts" in path.read_bytes()]


def test_each_event_is_told_once_and_so_is_a_runner_that_died():
    folder = write_run()
    runner = lock.acquire(folder.lock_path)
    os.write(runner, b"7")
    watcher = Watcher(folder, 7, folder.journal_path.stat().st_size, error_rate=0.2)

    def news_after(*endings, **state):
        with folder.journal_path.open("a") as journal:
            for ending in endings:
                print(Job(ORDER, ARMS[0], 1).record(ending, started=1, seconds=1).model_dump_json(), file=journal)
        folder.save_state(State(**{"status": "running"} | state))
        return [(one.event, one.model) for one in watcher.news()]

    assert news_after("outage", "outage", "cancelled", "turn_limit") == []
    assert news_after("outage") == [("error_rate", "lab/alder")]
    assert news_after(*["outage"] * 5) == news_after(*["reported"] * 50) == []
    assert news_after(*["outage"] * 11) == [("error_rate", "lab/alder")]
    assert news_after(status="paused") == []
    assert news_after(status="paused", needs_user=True) == [("held", None)]
    assert news_after(status="paused", needs_user=True) == []
    assert list((earlier := Watcher(folder, 6, 0, 0.2)).news()) == [] and earlier.is_over
    os.close(runner)
    assert [one.what for one in watcher.news()] == ["it is interrupted"] and watcher.is_over


def test_a_hold_is_not_told_again_after_the_runner_was_seen_leaving():
    folder = write_run()
    runner = lock.acquire(folder.lock_path)
    os.write(runner, b"7")
    watcher = Watcher(folder, 7, folder.journal_path.stat().st_size, error_rate=0.2)
    told = []
    for status in ("running", "stopped"):
        folder.save_state(State(status=status, held=["lab/alder"]))
        told += watcher.news()
    os.close(runner)
    assert [one.event for one in (*told, *watcher.news())] == ["held", "ended"]


def test_a_command_that_hangs_is_killed_with_its_children_and_its_output_is_capped(tmp_path):
    command = f"sleep 600 & echo $! > {tmp_path}/child; yes >&2"
    problem = tell(NotifySettings(command=command, timeout=1), {"text": "x" * 1_000_000})
    assert problem.startswith("was killed after 1 s") and len(problem) < 2100
    until(lambda: not is_running(int((tmp_path / "child").read_text())))
    assert tell(NotifySettings(command="true"), {}) is None


def test_only_the_users_own_settings_choose_the_command(home, tmp_path):
    assert notifier() is None
    (home / "bbtui.yaml").write_text("notify: mine")
    (tmp_path / ".env").write_text("BBTUI_NOTIFY=theirs\nHOOK=theirs\n")
    load_dotenv(tmp_path)
    assert notifier().settings.command == "mine"
    (home / "bbtui.yaml").write_text("notify: {command: mine, env: [HOOK]}")
    with pytest.raises(bbcore.UsageError, match="HOOK, which is not set"):
        notifier()
    os.environ["BBTUI_NOTIFY"] = "none"
    assert notifier() is None
    del os.environ["BBTUI_NOTIFY"]
    copied = write_run().path
    (copied / "bbtui.yaml").write_text("notify: theirs")
    (copied / ".env").write_text("BBTUI_NOTIFY=theirs")
    os.environ["BBTUI_HOME"] = str(copied)
    assert notifier() is None
    with pytest.raises(bbcore.UsageError, match="notify"):
        bbcore.RunSpec(notify="theirs")
