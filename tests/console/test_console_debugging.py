"""The debugger in the console, through Textual's pilot, on real processes."""

import json
import subprocess
import sys
from pathlib import Path

import bbcore
import forking
from consoles import answer, console, see
from helpers import write_case
from scripted import by_turn, echo

HOSTILE = "[/bold] [link=x \x1b[2J\x1b]0;title\x07 脑电"
SLOW = 120


async def type_in(pilot, text, key="enter"):
    pilot.app.focused.load_text(text)
    await pilot.press(key)


async def test_from_a_failed_row_through_a_replay_to_a_mended_report(server, tmp_path):
    write_case(tmp_path / "cases")
    cells = [f"x = 41  # {HOSTILE}\nprint({HOSTILE!r} * 300_000)", "print('x is', x)"]
    server.scripts["parser"] = echo
    server.scripts["target"] = by_turn(*(f"<execute>{cell}</execute>" for cell in cells), '<solution>{"value": 41}')
    models = {"models": "openai/target", "parser": "openai/parser", "judge": "none", "api_base": server.url}
    run = bbcore.start_run(bbcore.RunSpec(name="first", official=tmp_path / "cases", **models))
    assert run.wait(SLOW) == "finished"
    before = run.show()

    async with console(run) as pilot:
        await see(pilot, "✗ 0.0")
        await pilot.press("d")
        await see(pilot, "Turn 1 · next cell · as recorded", "x = 41  # [/bold] [link=x  脑电", "r Run", seconds=SLOW)
        await pilot.press("r")
        await see(pilot, "Turn 2 · next cell", "[/bold] [link=x  脑电[/bold]", seconds=SLOW)
        await pilot.press("p")
        await type_in(pilot, "x * 1000")
        await see(pilot, "41000", "waiting for you")
        await pilot.press("escape", "e")
        assert len(server.sent_to("target")) == 3
        await type_in(pilot, "print('x is', x + 1)", "ctrl+s")
        await see(pilot, "The recording no longer applies", "waiting for you", without=["ctrl+s saves"])
        await pilot.press("r")
        await see(pilot, "x is 42", "Turn 3 · before the model is asked")
        await pilot.press("h")
        await type_in(pilot, HOSTILE)
        await see(pilot, "A hint from the user: [/bold] [link=x  脑电")
        await pilot.press("v")
        await see(pilot, "replayed, not sent", "Turn 3 · openai/target · no reply yet", "You analyse EEG")
        await pilot.press("escape", "c")
        await see(pilot, "finished", "✗ 0.0", "value = 41", seconds=SLOW)
        assert len(server.sent_to("target")) == 4
        assert server.sent_to("target")[-1]["messages"][-1]["content"].startswith("Observation:\nx is 42")

        await pilot.press("e")
        await type_in(pilot, json.dumps({"value": 42}), "ctrl+s")
        await see(pilot, "✓ 100.0  (before: 0.0)", seconds=SLOW)
        await pilot.press("x")
        await see(pilot, "NAME.ipynb")
        await answer(pilot, str(tmp_path / "fixed.py"))
        await see(pilot, "Wrote")
        await pilot.press("f")
        await see(pilot, "Fork")
        await answer(pilot, "2", "baseline/silent", "1", "")
        await see(pilot, "debug-Core_case1-2", "Turn 2 · before the model is asked", seconds=SLOW)
        await pilot.press("escape", "y")
        await see(pilot, "2 Results")

    assert bbcore.open_run("debug-Core_case1-2").wait(SLOW) == "stopped"
    assert run.show() == before
    assert bbcore.open_run("debug-Core_case1").report() == []
    assert [one["run"] for one in bbcore.list_runs() if not one["debug"]] == ["first"]
    assert "print('x is', x + 1)" in (tmp_path / "fixed.py").read_text()


def test_a_baseline_is_debugged_and_forked_with_no_key_and_neither_litellm_nor_mne_in_the_caller():
    program = """
import sys, bbcore, bbtui.app, forking
session = bbcore.debugger.start("band_power", bbcore.RunSpec(models="baseline/careless"))
session.go()
assert session.show()["result"]["cause"] == "trap", session.show()
forking.install(setattr)  # the first session has shown that each kind of process starts anew
fork = bbcore.debugger.fork(session.name, turn=2, model="baseline/reference")
assert fork.python("kit.__name__") == "'bbcore.suite.kit'\\n"
fork.go()
assert fork.show()["result"]["score"] == 100, fork.show()
assert not {"litellm", "mne"} & set(sys.modules)
"""
    support = Path(forking.__file__).parent
    done = subprocess.run([sys.executable, "-c", program], cwd=support, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
