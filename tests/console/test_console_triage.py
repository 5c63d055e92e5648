"""Triage in the console, through Textual's pilot, on a small run that is written by hand."""

import json
import random

import edfio
import numpy as np
import pytest
from PIL import Image, ImageDraw
from rich.cells import cell_len
from textual.events import Key

import bbcore
from bbcore.official.importing import import_results
from bbcore.runner.job import Job
from bbcore.store.formats import Submission
from bbcore.triage.review import Review
from bbtui.screens.run import RunScreen
from bbtui.widgets.text_view import wrapped
from consoles import answer, console, paste, see
from helpers import until
from triage_run import ARMS, HOSTILE, POWER, add_try, ids, write_run


@pytest.fixture
def folder():
    return write_run()


def labels(folder):
    review = Review(folder)
    return {f"{task} {model}": review.label(one) for (task, model), one in ids(folder).items() if review.label(one)}


async def test_from_a_filter_to_exported_labels(folder, tmp_path):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts · 0/6 failures labelled")
        await pilot.press("slash")
        await answer(pilot, "modle:x")
        await see(pilot, "Did you mean 'model'?")
        paste(pilot, "score<60")
        await see(pilot, "5 of 8 attempts", without=["bad_channels"])
        await pilot.press("enter", "o", "s")
        await see(pilot, "Score▲", "›✗ 0.0")
        await pilot.press("y", "B", "l", "l")
        await answer(pilot, "[red]脑电")
        await see(pilot, "3/5 labelled", "[red]脑电", "›~ 50.0  alpha_power")
        await pilot.press("full_stop", "u", "c")
        await answer(pilot, "Ask about the band")
        await see(pilot, "✎ Ask about the band", "3/5 labelled")
        await pilot.press("e")
        await answer(pilot, str(tmp_path / "labels.json"))
    assert [
        (row["task"], row["label"], len(row["notes"])) for row in json.loads((tmp_path / "labels.json").read_text())
    ] == [
        ("alpha_power", None, 1),
        ("staging", "bad_task", 0),
        ("staging", "[red]脑电", 0),
        ("block_order", "unfinished", 0),
    ]
    until(lambda: len(Review(folder).entries) == 4)
    assert len(labels(folder)) == 3


async def test_groups_show_the_task_that_every_model_fails_and_take_one_label(folder):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("v", "t")
        await see(pilot, "›staging             ~ 14.6  ALL 2")
        await pilot.press("B", "enter")
        await see(pilot, "task=block_order", "2 of 8 attempts")
        await pilot.press("L", "W", "escape")
        await see(pilot, "›block_order", "4/6 failures labelled")
        await pilot.press("escape")
        await pilot.click("#results", (3, 0))
        await pilot.click("#results", (3, 0))
        await see(pilot, "Score▼", "›✓ 100.0")
        await pilot.click("KeyBar", (22, 0))
        await see(pilot, "Group by")
        await pilot.press("escape", "question_mark")
        await see(pilot, "key=x is x")
        await pilot.press("pagedown")
        await see(pilot, "Accept. Take the cause")
        await pilot.press("escape", "ctrl+p")
        await see(pilot, "Search for commands")
        paste(pilot, "Failures")
        await see(pilot, "Key: f", without=["Key: y"])
        await pilot.press("enter")
        await see(pilot, "6 of 8 attempts")
        pilot.app.push_screen(RunScreen(folder, "model=lab/birch", {ids(folder)["staging", "birch"], "another"}))
        await see(pilot, "1 of 8 attempts", "from_lights_off")
    until(lambda: len(labels(folder)) == 4)
    assert sorted(labels(folder).values()) == ["bad_task"] * 2 + ["wrong_method"] * 2


async def test_an_attempt_is_traced_compared_overridden_and_labelled(folder):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("down", "enter")
        await see(pilot, "misread_result", "20.37 ± 0.611 µV²", "17.7 tolerances away", "━╋━")
        await pilot.press("w")
        await see(pilot, "parsed value was first printed by cell 2", "beta 31.2")
        await pilot.press("w", "p")
        await see(pilot, "The power came to 31.2.", without=["Passage    "])
        await pilot.press("s")
        await see(pilot, "✗ 31.2", "✓ 20.4", "alder")
        await pilot.press("escape", "1", "o")
        await answer(pilot, "7", "Beta was asked for")
        await see(pilot, "from 0 to 1, not 7")
        await pilot.press("shift+tab")
        await answer(pilot, "0,5", "Beta was asked for")
        await see(pilot, "~ 50.0  reviewed 75.0", "✗ 0/50*", "override of power to 0.5")
        await pilot.press("down")
        await see(pilot, "Judge      it calls alpha strong.", "Rubric     It says that")
        await pilot.press("y")
        await see(pilot, "3 of 8", "✓ Found    T7, O1", "− Missing  Fz", "+ Extra    Cz")
        await pilot.press("down")
        await see(pilot, "− Missing  4.5", "Reference  ┃···")
        await pilot.press("W", "down")
        await see(pilot, "5 of 8", "REM │", "░ reference only", "Reference  W  W", "Parsed     N2 N2")
        await pilot.press("n", "n")
        await see(pilot, "Reference  A B C D ·", "Parsed     A · C D E")
        await pilot.press("u", "escape")
        await see(pilot, "›~ 66.7", "* misread_resu", without=["wrong_method"])
        await pilot.press("end", "enter")
        await see(pilot, "8 of 8", "There is no report", without=["Undone"])
        await pilot.press("escape", "3")
        lines = (await see(pilot, "overall")).splitlines()
        assert ["birch", "foundational", "50.0", "75.0"] in [line.split()[:4] for line in lines]
        await pilot.press("escape")
        await see(pilot, "New run")
        assert not pilot.app._installed_screens


async def test_two_consoles_label_one_run_and_each_undoes_its_own(folder):
    async with console(folder) as first, console(folder) as second:
        for pilot in (first, second):
            await see(pilot, "8 attempts")
        await first.press("down", "B", "B")
        await second.press("end", "O", "end", "up", "O")
        await first.press("u")
        for pilot in (first, second):
            await see(pilot, "bad_task", "acceptable")
    until(lambda: len(Review(folder).entries) == 3)
    assert [entry.text for entry in Review(folder).entries] == ["bad_task", "acceptable", "acceptable"]


async def test_keys_that_arrive_in_one_burst_act_as_if_typed_slowly(folder):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        for letter in "/BIRCH\rcBad WAVs\rllMy Own\r\rW":
            pilot.app.post_message(Key("enter" if letter == "\r" else {"/": "slash"}.get(letter, letter), letter))
        await see(pilot, "labelled wrong_method", "4 of 4")
    until(lambda: len(Review(folder).entries) == 3)
    assert [entry.text for entry in Review(folder).entries] == ["Bad WAVs", "My Own", "wrong_method"]
    assert labels(folder) == {"alpha_power birch": "My Own", "staging birch": "wrong_method"}


async def test_a_label_that_cannot_be_saved_is_reported_and_not_shown_as_saved(folder):
    (folder.path / "triage.lock").mkdir()
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("down", "B")
        await see(pilot, "Cannot write", without=["bad_task"])


async def test_markup_escapes_chinese_and_ten_megabytes_are_plain_text(folder, tmp_path):
    huge = f"{HOSTILE}\n" + "一二三四五 [b]1.5\x1b[31m " * 360_000 + "the end"
    record = add_try(folder, Job(POWER, ARMS[0], 1), {"power": HOSTILE}, output=huge)
    folder.try_folder(record.attempt, 1).save(Submission(report=huge))
    assert len(huge.encode()) > 10**7
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("enter")
        shown = await see(pilot, "Parsed     [/bold] [link=x  脑电")
        await pilot.press("2", "end")
        shown += await see(pilot, "一二三四五 [b]1.5", "the end")
        await pilot.press("ctrl+s")
        await answer(pilot, str(tmp_path / "report.txt"))
        await pilot.press("3", "slash")
        await answer(pilot, "LEFT OUT")
        shown += await see(pilot, "characters left out")
        await pilot.press("4", "ctrl+y")
        assert "Work out alpha_power." in pilot.app.clipboard
    assert "\x1b" not in shown
    assert (tmp_path / "report.txt").read_text() == huge


def test_wrapping_keeps_every_character_within_the_width():
    rng = random.Random(3)
    for _ in range(200):
        text, width = "".join(rng.choices("ab 脑é\n", (9, 9, 3, 4, 1, 1), k=rng.randrange(80))), rng.randint(2, 20)
        lines = [text[start:end] for start, end in wrapped(text, width)]
        assert "".join(lines) == text.replace("\n", "")
        assert max(map(cell_len, lines)) <= width


async def test_an_image_a_table_a_signal_and_a_corrupt_file_are_previewed_through_the_sandbox(folder):
    files = folder.try_folder(ids(folder)["alpha_power", "alder"], 1).path / "file_check"
    files.mkdir()
    ImageDraw.Draw(image := Image.new("RGB", (400, 200), "white")).rectangle((100, 50, 300, 150), "black")
    image.save(files / "a.png")
    (files / "b.csv").write_text("block;index\n1;[b]脑电\n")
    wave = 40 * np.sin(2 * np.pi * 10 * np.arange(3000) / 100)
    signals = [edfio.EdfSignal(wave, 100, label=name, physical_dimension="uV") for name in ("O1", "O2")]
    edfio.Edf(signals).write(files / "c.edf")
    (files / "d.png").write_text("no image")
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("enter", "5", "enter")
        await see(pilot, "An image of 400×200 pixels", "⠀" * 15, "⣿" * 30)
        await pilot.press("c")
        await see(pilot, "▀" * 70)
        await pilot.press("n")
        await see(pilot, "block  index", "1      [b]脑电")
        await pilot.press("n")
        await see(pilot, "2 channels, 30 s at 100 Hz", "›O1", " O2", "↕76.08 µV", "O1 (1 of 2): dB", "peak at 10")
        await pilot.press("down", "right", "right_square_bracket", "right_square_bracket", "full_stop")
        await see(pilot, "›O2", "O2 (2 of 2)", "╵10.0", "18.8", without=["50.0"])
        await pilot.press("v")
        await see(pilot, "O2 (2 of 2): µV against s", without=["↕"])
        await pilot.press("n")
        await see(pilot, "d.png cannot be decoded")


async def test_an_imported_run_can_be_triaged(official):
    folder, _ = import_results(official / "sample/results.json", "theirs", official / "sample")
    async with console(folder) as pilot:
        await see(pilot, "7/7", "4 failures", "0/4 failures labelled", "2 errors", "7 attempts")
        await pilot.press("down", "enter")
        await see(pilot, "71.3", "O2, P3, O1", "2 of 3 found", "− Missing")
        await pilot.press("i")
        await see(pilot, "sim_rest_02.edf", "8 channels, 30 s at 128 Hz")
        await pilot.press("escape", "3")
        await see(pilot, "Turn 1: execute")
        await pilot.press("W")
    until(bbcore.open_run("theirs").triage.labels)


async def test_the_suggested_name_of_an_export_replaces_no_file_of_the_users(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small-labels.csv").write_text("My own labels")
    async with console(write_run()) as pilot:
        await see(pilot, "failures labelled")
        await pilot.press("e", "enter")
        assert (tmp_path / "small-labels.csv").read_text() == "My own labels"
        await see(pilot, "would be replaced")


async def test_a_menu_that_is_kept_starts_at_its_top_and_follows_the_theme_and_the_size(folder):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("o", "j", "escape")
        pilot.app.theme = "textual-light"
        await pilot.resize_terminal(60, 24)
        await pilot.press("o")
        assert "─╮" in await see(pilot, "Sort by", "›s   score")
        assert pilot.app.screen.query_one(".dialog").styles.background.brightness > 0.5
