"""The analysis screen, through Textual's pilot."""

from analysis_helpers import SLEEP, ended, given_run
from consoles import console, see

HOSTILE = "[/b]脑电\x1b[2J"


def records(model, scores, **facts):
    subsets = [{}, {}, {"subset": SLEEP}, {"subset": SLEEP}]
    tasks = "alpha", "beta", "night", "spindle"
    return [
        ended(f"{task}-1", score, task=task, model=model, **subset, **facts)
        for task, score, subset in zip(tasks, scores, subsets, strict=True)
    ]


async def test_from_a_cell_to_its_attempts_and_to_a_diff_of_two_runs():
    first = given_run("first", records(HOSTILE, (100, 80, 30, 10)) + records("baseline/silent", (0, 0, 0, 0)))
    given_run("second", records("other", (100, 90, 0, 20)), parser="another")
    async with console(first) as pilot:
        await pilot.press("a")
        await see(pilot, "[/b]脑电", "[55.0 (", "Baselines", "of 11", "●", without=["Time"])
        await pilot.press(*["right"] * 4, "down", "up")
        await see(pilot, "[20.0 (", "Sleep: 20.0")
        await pilot.press("enter")
        await see(pilot, "night", "spindle", without=["alpha", "silent", "Leaderboard"])

        await pilot.press("escape", "r")
        await see(pilot, "analysis › runs: 1", "second")
        await pilot.press("a", "escape")
        await see(pilot, "! 1 warning", "other")
        await pilot.press("n")
        await see(pilot, "The parsers differ")
        await pilot.press("escape", "home", "d", "down", "d")
        await see(pilot, "diff ›", "[−2.5 (", "unclear")
        await pilot.press("2")
        await see(pilot, "Worse: 1", "[−30.0]", "Better: 2")
        await pilot.press("enter")
        await see(pilot, "of 2 runs")
        await pilot.press("2")
        await see(pilot, "bbtui › second", "night", without=["spindle"])


async def test_subsets_plots_the_mouse_and_an_export(home):
    given_run("run", records("m", (100, 80, 30, 10)) + records("m", (100, 100, 60, 40), effort="high"))
    async with console(size=(150, 40)) as pilot:
        await see(pilot, "finished")
        await pilot.press("a", "6")
        shown = await see(pilot, "Reasoning effort", "+20.0", "●", "■")
        y, line = next((y, line) for y, line in enumerate(shown.splitlines()) if "+20.0" in line)
        await pilot.click(offset=(line.index("+20.0"), y))
        await see(pilot, "Gain: +20.0", "Against off")
        await pilot.press("s", "s", "p", "i")
        await see(pilot, "(Sleep Assessment)", "+30.0", without=["●", "20.0 ("])
        await pilot.press("4")
        await see(pilot, "No model ran under both paradigms")
        await pilot.press("enter", "d", "p", "x")
        await see(pilot, "Wrote 15 files")
        await pilot.resize_terminal(20, 8)
        await pilot.press("1", "right", "p")
    [page] = home.glob("reports/analysis-*/report.html")
    assert "run (Sleep Assessment)" in page.read_text("utf-8")
