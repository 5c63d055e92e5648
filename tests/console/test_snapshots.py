"""Each main screen at 80×24, as text. With `BBTUI_UPDATE_SNAPSHOTS=1` these tests write the snapshots again."""

import asyncio
import os
import re
import time
from pathlib import Path

import pytest

import bbcore
from consoles import console, screen_text, see
from helpers import write_case
from scripted import by_turn
from triage_run import write_run

SNAPSHOTS = Path(__file__).with_name("snapshots")


@pytest.fixture(autouse=True)
def same_on_any_machine(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        patch.setenv("BBTUI_DATA", str(tmp_path / "data"))  # what other tests have built changes the counts
        time.tzset()
        yield
    time.tzset()


def snapshot_of(app):
    """A test cannot set a model call's duration or a run's size, so they are blanked."""
    shown = re.sub(r"(?<= out) · [\d.]+ s|[\d.]+ kB(?= lab/)", lambda found: " " * len(found[0]), screen_text(app))
    return "".join(line.rstrip() + "\n" for line in shown.split("\n"))


async def assert_snapshot(pilot, name, *words):
    """`words` tell that the screen has loaded. It may take a few more frames to settle."""
    await see(pilot, *words)
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("BBTUI_UPDATE_SNAPSHOTS"):
        await pilot.pause(1)
        path.write_text(snapshot_of(pilot.app), "utf-8")
    expected, deadline = path.read_text("utf-8"), time.monotonic() + 20
    while snapshot_of(pilot.app) != expected and time.monotonic() < deadline:
        await asyncio.sleep(0.05)
    assert snapshot_of(pilot.app) == expected


async def test_home_the_new_run_form_and_the_suite():
    write_run()
    async with console() as pilot:
        await assert_snapshot(pilot, "home", "small")
        await pilot.press("n")
        await assert_snapshot(pilot, "new_run", "Space ticks a model")
        await pilot.press("escape", "t")
        await assert_snapshot(pilot, "suite_tasks", "Needs")
        await pilot.press("2")
        await assert_snapshot(pilot, "suite_datasets", "Credit")


async def test_the_tabs_of_a_run_and_its_analysis():
    async with console(write_run()) as pilot:
        await assert_snapshot(pilot, "run_results", "alpha_power")
        await pilot.press("1")
        await assert_snapshot(pilot, "run_live", "alder")
        await pilot.press("3")
        await assert_snapshot(pilot, "run_scores", "overall")
        await pilot.press("4")
        await assert_snapshot(pilot, "run_errors", "rate_limit")
        await pilot.press("a")
        await assert_snapshot(pilot, "analysis", "Overall")


async def test_an_attempt_alone_and_beside_another():
    async with console(write_run()) as pilot:
        await see(pilot, "alpha_power")
        await pilot.press("down", "enter")
        await assert_snapshot(pilot, "attempt", "20.37")
        await pilot.press("s")
        await assert_snapshot(pilot, "compare", "beside 1 of 1")


async def test_the_debugger(server, tmp_path, bare_python):
    write_case(tmp_path / "cases")
    server.scripts["target"] = by_turn("I will read the file.\n<execute>value = 6 * 7\nprint(value)</execute>")
    models = {"models": "openai/target", "parser": "openai/parser", "judge": "none", "api_base": server.url}
    spec = bbcore.RunSpec(name="stepped", official=tmp_path / "cases", python=bare_python, **models)
    session = bbcore.debugger.start("Core-case1-case1_01", spec)
    session.run()
    async with console(session.folder) as pilot:
        await assert_snapshot(pilot, "debugger", "Turn 1 · next cell")
