"""Searching transcripts: what counts, and that the index is never believed where it is wrong."""

import json
import random
import shutil
import traceback

import pytest

import bbcore
from bbcore.base import locations
from bbcore.runner.job import Job
from bbcore.store.folder import RunFolder
from bbcore.transcript.events import read_event
from bbcore.transcript.work import counts_of
from bbcore.triage import filters
from bbcore.triage.review import Review
from bbcore.triage.search import index
from consoles import answer, console, see
from helpers import bbtui
from triage_run import ARMS, POWER, add_try, ids, write_run

RAISED = "Traceback (most recent call last):\n  File \"<cell>\", line 1\nImportError: cannot import name 'simps'\n"
FAILED = [
    {"kind": "reply", "role": "target", "text": "I will integrate.", "reasoning": "Größe 脑电"},
    {"kind": "cell", "text": "from scipy.integrate import simps"},
    {"kind": "output", "text": RAISED, "status": "error"},
]
TOLD = [
    {"kind": "brief", "text": "Beware of\nImportError."},
    {"kind": "request", "role": "target", "model": "m", "messages": [{"content": "An ImportError means it is absent"}]},
    {"kind": "reply", "role": "judge", "text": "No ImportError."},
    {"kind": "tool", "name": "load_tools", "text": "load_tools()"},
    {"kind": "tool_result", "text": "band_power may raise ImportError"},
    {"kind": "agent_log", "text": "  Beware of ImportError.\nAn ImportError means\nstep limit reached"},
]


def rewrite(folder, attempt, events, number=1):
    folder.try_folder(attempt, number).transcript_path.write_text("".join(json.dumps(one) + "\n" for one in events))


@pytest.fixture(params=[3, 200], ids=["on disk", "in memory"])
def folder(request, monkeypatch):
    monkeypatch.setattr(index, "FEWEST_IN_A_SEGMENT", request.param)
    folder = write_run()
    rewrite(folder, ids(folder)["alpha_power", "birch"], [TOLD[0], *FAILED, *FAILED])
    rewrite(folder, ids(folder)["staging", "alder"], TOLD)
    return folder


on_disk = pytest.mark.parametrize("folder", [3], indirect=True)


def passing(folder, where, review=None, sort=None):
    found = filters.arrange(folder.journal().attempts.values(), where, sort, review or Review(folder))
    return " ".join(f"{one.record.task.split('_')[-1]}/{one.record.model[4]}" for one in found)


def test_what_the_model_and_its_code_wrote_is_found_and_what_it_was_told_is_not(folder):
    for where, expected in {
        "text:ImportError": "power/b",
        "text:mporterr": "power/b",
        "text=mporterr": "",
        'text:"CANNOT  import name \'simps"': "power/b",
        'text:"name import"': "",
        'text:"simps Traceback"': "",
        "text:GRÖSSE text:电": "power/b",
        'text:"step limit"': "staging/a",
        "text:1050": "staging/a",
        "text=105": "",
        "text=20": "",
        "text:simps,1050": "power/b staging/a",
        "task:alpha -text:simps": "power/a",
        "text:Beware": "",
        "turns>1": "power/b",
        "turns=0": "staging/a",
        "failed_cells=2 exception=ImportError": "power/b",
        "check:latency": "staging/a staging/b",
    }.items():
        assert passing(folder, where) == expected, where
    assert passing(folder, "", sort="-failed_cells").startswith("power/b")
    with pytest.raises(bbcore.UsageError, match="text: needs a value"):
        filters.parse('text:" "')


def test_a_live_run_a_retry_and_a_report_that_was_only_checked_again(folder):
    review = Review(folder)
    assert passing(folder, "text:simps", review) == "power/b"
    retried = add_try(folder, Job(POWER, ARMS[1], 1, number=2), {"power": 20.4}, output="trapezoid")
    add_try(folder, Job(POWER, ARMS[0], 2), {"power": 20.4}, output="simps")
    for one in (Review(folder, index=index.Index(folder, checks_later=True)), review, None):
        assert (passing(folder, "text:simps", one), passing(folder, "text:trapezoid", one)) == ("power/a", "power/b")
    add_try(folder, Job(POWER, ARMS[1], 1, number=3), {"power": 20.4})
    rewrite(folder, retried.attempt, [{"kind": "note", "report_from": 2}], number=3)
    assert passing(folder, "text:trapezoid", review) == "power/b"


def test_a_transcript_that_changes_goes_or_comes_is_read_again(folder, caplog):
    review, attempt = Review(folder), ids(folder)["alpha_power", "birch"]
    assert passing(folder, "text:simps", review) == "power/b"
    folder.try_folder(attempt, 1).transcript_path.unlink()
    assert not review.index.check()
    assert passing(folder, "text:simps") == passing(folder, "text:simps", review) == ""
    assert "without a transcript, which cannot be searched: 1" in caplog.text
    assert passing(folder, 'text:"came to 31.2" -failed_cells>=0') == "power/b"
    rewrite(folder, attempt, FAILED)
    assert (review.index.check(), review.index.check()) == (False, True)
    assert passing(folder, "text:simps", review) == "power/b"
    assert not review.index.missing


@on_disk
def test_a_sound_index_is_used_and_no_damage_changes_an_answer(folder, monkeypatch):
    wheres = ("text:ImportError", 'text:"import name"', "text:1050", "failed_cells>0", "text:loading")
    expected = [passing(folder, where) for where in wheres]
    (path,) = (folder.path / "index").iterdir()
    sound, rng = path.read_bytes(), random.Random(1)
    with monkeypatch.context() as patch:
        patch.setattr(index, "contents_of", None)
        assert [passing(folder, where) for where in wheres] == expected
    for number in range(25):
        shutil.rmtree(path.parent)
        path.parent.mkdir()
        path.write_bytes(sound)
        review, place = Review(folder), rng.randrange(len(sound))
        if number % 2:
            passing(folder, "turns>0", review)  # so that the damage comes while it is open
        flipped = sound[:place] + bytes([sound[place] ^ 1 << rng.randrange(8)]) + sound[place + 1 :]
        path.write_bytes(flipped if number % 5 else sound[:place])
        assert [passing(folder, where, review) for where in wheres] == expected, place


@on_disk
def test_a_folder_that_cannot_be_written_is_indexed_in_the_cache_or_in_memory(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    (folder.path / "index").touch()  # permissions do not stop root
    assert passing(folder, "text:simps") == "power/b"
    assert len(list(locations.data().glob("index/*/*.zip"))) == 1
    monkeypatch.setenv("BBTUI_DATA", str(folder.path / "index/data"))
    assert passing(folder, "text:simps") == "power/b"


@on_disk
def test_a_copy_replaces_the_index_that_it_came_with(folder, tmp_path):
    assert bbcore.open_run("small").triage.index() == {"attempts": 8, "missing": 0}
    copy = RunFolder(shutil.copytree(folder.path, tmp_path / "copy", copy_function=shutil.copyfile))
    assert passing(copy, "text:simps") == "power/b"
    (own,) = (copy.path / "index").iterdir()
    assert not (folder.path / "index" / own.name).exists()


def raised_by(code):
    try:
        exec(code, {})
    except Exception as error:
        text = "".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next))
        return {"kind": "output", "status": "error", "text": f"Warning:\n  x\nNote: y\n{text}"}


@pytest.mark.parametrize(
    ("event", "name"),
    [
        (raised_by("raise ValueError('shapes\\n  differ\\nHint: transpose')"), "ValueError"),
        (raised_by("try: {}[1]\nexcept KeyError: 1 / 0"), "ZeroDivisionError"),
        (raised_by("import json; json.loads('')"), "JSONDecodeError"),
        (raised_by("assert 0"), "AssertionError"),
        (raised_by("print("), "SyntaxError"),
        ({"kind": "output", "status": "killed"}, "timeout"),
        ({"kind": "output", "text": RAISED}, None),
        ({"kind": "tool_result", "text": RAISED}, "ImportError"),
        ({"kind": "tool_error", "text": "band_power failed with KeyError: 'O1'."}, "KeyError"),
        ({"kind": "tool_error", "text": "Unknown channel: O9"}, "tool_error"),
    ],
)
def test_the_exception_of_a_failed_cell(event, name):
    assert counts_of([read_event(event)]) == (None, int(bool(name)), (name,) if name else ())


@on_disk
def test_groups_by_check_unit_and_exception_open_to_their_members(folder):
    run = bbcore.open_run("small")
    sizes = {
        by: {one["name"]: one["attempts"] for one in run.triage.groups(by)} for by in ("check", "unit", "exception")
    }
    assert sizes["exception"] == {"ImportError": 1, "": 7}
    assert sizes["unit"] == {"sequence": 5, "numeric": 3, "set": 1, "": 2}
    assert (sizes["check"]["latency"], sizes["check"]["power"]) == (2, 1)
    for by, groups in sizes.items():
        assert {name: len(passing(folder, filters.group_term(by, name)).split()) for name in groups} == groups
    (shown,) = run.show("text:simps")["attempts"]
    assert (shown["turns"], shown["failed_cells"], list(shown["exceptions"])) == (2, 2, ["ImportError"])
    assert "output of cell 1: ImportError: cannot" in bbtui("show", "small", "--filter", "text:importerror").stdout


@on_disk
async def test_the_console_corrects_what_a_stale_index_said(folder):
    assert passing(folder, "text:simps") == "power/b"
    rewrite(folder, ids(folder)["staging", "alder"], FAILED)
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        await pilot.press("slash")
        await answer(pilot, "text:simps")
        await see(pilot, "2 of 8 attempts", without=["checking"])


@on_disk
async def test_the_console_searches_only_when_asked_and_shows_the_match(folder):
    async with console(folder) as pilot:
        await see(pilot, "8 attempts")
        assert not (folder.path / "index").exists()
        await pilot.press("v", "e")
        await see(pilot, "ImportError", "(none)")
        await pilot.press("enter")
        await see(pilot, "1 of 8 attempts", "2 turns, 2 failed cells: ImportError")
        await pilot.press("escape", "escape", "slash")
        await answer(pilot, "text:simps")
        await see(pilot, "1 of 8 attempts", "cell 1: from scipy.integrate import simps")
        add_try(folder, Job(POWER, ARMS[0], 2), {"power": 20.4}, output="simps")
        await see(pilot, "2 of 9 attempts")
        await pilot.press("enter", "slash", "enter")
        await see(pilot, "Code of cell 1", "import simps")
