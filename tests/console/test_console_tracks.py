import pytest
from rich.cells import cell_len

import bbcore
from bbcore.checks.verdict import CheckResult, Measure, Overlay, Scale
from bbtui.screens.run_form import RunForm
from bbtui.widgets.check_views import check_view
from consoles import answer, console, see
from graded_run import both_tracks


async def test_the_scores_and_the_analysis_keep_the_tracks_apart(data_folder):
    async with console(both_tracks(data_folder)) as pilot:
        await see(pilot, "five_things")
        await pilot.press("v", "m")
        shown = await see(pilot, "Models low", "Best")
        assert (shown.count(" guided "), shown.count(" challenge ")) == (3, 3)
        await pilot.press("end", "enter")
        await see(pilot, "track=challenge", "1 of 6 attempts")
        await pilot.press("1")
        await see(pilot, "Done Guided Chall.", "2  100.0   77.9", "2   60.0   42.3")
        await pilot.press("3")
        await see(pilot, "Best", "Sim", "guided", "challenge")
        await pilot.press("a")
        await see(pilot, "Leaderboard: guided track", without=["best known"])
        await pilot.press("c")
        await see(pilot, "Leaderboard: challenge track", "best known")
        await pilot.press("8")
        await see(pilot, "five_things", "Ceiling")


async def test_each_graded_check_is_drawn_whole_and_its_files_are_previewed(data_folder):
    # Five checks leave as much room here as one does at 24 rows.
    async with console(both_tracks(data_folder), size=(80, 28)) as pilot:
        await see(pilot, "five_things")
        await pilot.press("slash")
        await answer(pilot, "track:challenge model:reference")
        assert "✓" in await see(pilot, "1 of 6 attempts")
        await pilot.press("enter")
        for words in (
            ("AUC", "truth 0"),
            ("kappa", "N3 │"),
            ("F1", "┃"),
            ("explained variance", "░"),
            ("truth inside",),
        ):
            shown = await see(pilot, "Best known ━", "First try", "full marks", *words)
            assert "~" not in shown
            await pilot.press("down")
        await pilot.press("enter")
        await see(pilot, "ages.csv", "low", "high", without=["full marks"])
        await pilot.press("escape", "r")
        await see(pilot, "ages.csv", "person", without=["full marks", "low"])
        await pilot.press("escape", "s")
        await see(pilot, "✓ 0.894 AUC", "~ 0.735 AUC")
        await pilot.press("escape", "4")
        await pilot.resize_terminal(80, 50)
        await see(pilot, "best known 77.9", "Blurs the truth a little.", "Blurs it a lot.", without=["ceiling"])


async def test_the_form_and_the_suite_screen_know_the_tracks():
    task = bbcore.tasks.list(bbcore.RunSpec(tracks=["challenge"]))[0]
    async with console(size=(120, 70)) as pilot:
        await pilot.press("n")
        await see(pilot, "[✓] guided [✓] challenge")
        form = pilot.app.screen.query_one(RunForm)
        assert form.spec().tracks == []
        form.query_one("#tracks").focus()
        await pilot.press("space")
        assert form.spec().tracks == ["challenge"]
        await pilot.press("escape", "t")
        await see(pilot, "Ceiling")
        await pilot.press("slash")
        await answer(pilot, f"challenge {task['id']}")
        await see(pilot, "First try", task["methods"]["first_try"][:30], without=["Traps"])


def drawn(kind, truth, given, width=77, **more):
    keys = [str(row) for row in range(len(truth))]
    overlay = Overlay(kind=kind, key="row", column="it", rows=len(truth), keys=keys, truth=truth, answer=given, **more)
    fixed = {"id": "it", "unit": "set", "mode": "event_f1", "weight": 100, "passage": None, "reference": None}
    scale = Scale(trivial=0, full=1, first_try=0.2, best_known=0.6)
    graded = {"scale": scale, "measure": Measure("F1", 0.5), "overlay": overlay, "options": {"within": 0.5}}
    check = CheckResult(**fixed, **graded, parsed="a.csv", score=0.5, reason="why", verdict="compared")
    return [line for block in check_view(check, width) for line in block.plain.split("\n")]


def test_the_drawings_put_the_answer_where_it_belongs():
    assert [line.index("●") - 11 for line in drawn("events", [1, 2], [1])[1:4]] == [22, 26, 9]
    truth, given = (line[11:].replace("·", "") for line in drawn("events", [1, 5, 9], [1.2, 7, 9])[4:6])
    assert (truth, given) == ("┃−┃", "┃+┃")
    shut, wide, other = (line[11:] for line in drawn("labels", ["closed", "open"], ["closed", "[b]x"])[4:7])
    assert (shut, wide, other) == ("█" * 33 + " " * 33, " " * 33 + "░" * 33, " " * 33 + "×" * 33)
    lines = drawn("scores", [0] * 4 + [1] * 4, list(range(8)))
    assert (lines[4][11:], lines[7][11:]) == (" " * 33 + "█" * 33, "█" * 33 + " " * 33)
    assert not {"░", "×"} & set("".join(drawn("series", [0, 3, 1], [0, 3, 1])[4:11]))
    marks = "".join(drawn("intervals", [1, 5, 9], [0, 4, 2], high=[2, 6, 3])[4:11])
    assert (marks.count("●"), marks.count("×")) == (2, 1)


@pytest.mark.parametrize(
    ("kind", "truth", "given", "more"),
    [
        ("scores", [0, 1], [3, 3], {}),
        ("scores", [1, 1, 1], [-1e100, 0, 1e100], {}),
        ("labels", [f"{n}\x1b[31m 睡眠睡眠睡眠" for n in range(30)], [""] * 30, {}),
        ("events", [1, 2], [], {}),
        ("events", list(range(60)), [-1e100, 3, 1e100], {}),
        ("series", [2, 2], [1e100, -1e100], {}),
        ("intervals", list(range(240)), [-1e100] * 240, {"high": [1e100] * 240}),
        ("of a later release", [1], [1], {}),
    ],
)
def test_an_odd_answer_is_drawn_within_the_screen(kind, truth, given, more):
    lines = drawn(kind, truth, given, **more)
    assert max(map(cell_len, lines)) <= 77
    assert "\x1b" not in "".join(lines)
