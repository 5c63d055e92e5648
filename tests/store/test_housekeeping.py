"""Sizes, removing and renaming runs, and `data clean`."""

import json
import os
import shutil

import pytest

import bbcore
from analysis_helpers import ended, given_run
from bbcore.base import claims, locations
from bbcore.base.files import digest
from bbcore.runner.control import holding_the_lock
from bbcore.store import lock
from bbcore.store.folder import RunFolder, create_run, find_run, run_names
from bbcore.store.formats import DebugOrigin, State
from bbcore.store.notes import Entry, Notes
from bbcore.store.pending import PendingRescore
from bbcore.store.scans import Scans
from bbcore.suite.brief import Brief, InputFile
from bbcore.suite.instance import AnswerKey, Instance
from consoles import answer, console, see
from helpers import bbtui, check

ONE = [ended("t1", 50)]


@pytest.fixture
def family():
    given_run("first", ONE, created=10).save_state(State(message="Go on with: bbtui resume first."))
    given_run("fork", ONE, created=20, debug=DebugOrigin(run="first", turn=2))
    again = given_run("again", ONE, created=30, like="first", spec={"like": "first"}, later_key=1)
    PendingRescore(again).begin(again.manifest, [])
    given_run("older", ONE, created=5, like="first")
    given_run("sent", ONE, created=40, like="first", from_bundle="sent.zip")


def links():
    manifests = {name: find_run(name).manifest for name in run_names()}
    return {name: link for name, one in manifests.items() if (link := one.like or (one.debug and one.debug.run))}


def test_the_size_is_that_of_the_files_and_follows_a_live_run(tmp_path):
    def on_disk():
        return sum(path.lstat().st_size for path in run.path.rglob("*") if not path.is_dir() or path.is_symlink())

    run = given_run("r", ONE, status="running")
    (run.path / "elsewhere").symlink_to(tmp_path)
    assert bbcore.list_runs(sizes=False)[0]["bytes"] is None
    with holding_the_lock(run):
        assert bbcore.list_runs()[0]["bytes"] == on_disk()
        (kept := run.try_folder((record := ended("u1", 0)).attempt, 1)).path.mkdir(parents=True)
        kept.transcript_path.write_bytes(b"\n" * 5000)
        with run.journal_path.open("a") as journal:
            journal.write(record.model_dump_json() + "\n")
        assert bbcore.list_runs(sizes=False)[0]["bytes"] == on_disk() > 5000


def test_a_new_name_reaches_forks_and_repeats_and_no_namesakes(family):
    assert bbcore.rename_run("first", "best") == {"run": "best", "was": "first", "linked": ["again", "fork"]}
    assert links() == {"again": "best", "fork": "best", "older": "first", "sent": "first"}
    again = find_run("again")
    assert PendingRescore(again).planned.manifest.like == again.manifest.spec["like"] == "best"
    assert again.manifest.later_key == 1 and find_run("best").state().message == "Go on with: bbtui resume best."
    for name in ("fork", "../out", ".hidden", "first (removed)", ""):
        with pytest.raises(bbcore.UsageError, match=r"exists|use up to"):
            bbcore.rename_run("best", name)


def test_a_console_that_has_the_old_name_is_told_that_its_note_was_not_saved():
    notes = Notes(given_run("first", ONE).path)
    bbcore.rename_run("first", "best")
    with pytest.raises(bbcore.UsageError, match="renamed or removed"):
        notes.add(Entry(kind="note", tries={ONE[0].attempt: 1}, text="Ask Chen"))
    assert not notes.path.parent.exists()


def test_links_to_a_removed_run_never_lead_to_a_later_one_of_its_name(family, home):
    bbcore.remove_run("first")
    given_run("first", ONE, created=0)
    bbcore.rename_run("first", "other")
    assert (links()["fork"], links()["again"]) == ("first (removed)", "first (removed)")
    assert not list((home / "runs").glob(".*"))


def test_a_live_run_is_refused_and_a_change_that_fails_leaves_the_links(family):
    before = links()
    given_run("aaa", ONE, created=50, like="first")
    for live, why in (("first", "is live"), ("again", "being rescored")):
        with holding_the_lock(find_run(live)):
            for change in (lambda: bbcore.remove_run("first"), lambda: bbcore.rename_run("first", "new")):
                with pytest.raises(bbcore.UsageError, match=why):
                    change()
    scanning = lock.acquire(Scans(find_run("first").path).path.with_suffix(".lock"))
    with pytest.raises(bbcore.UsageError, match="being scanned"):
        bbcore.remove_run("first")
    os.close(scanning)
    assert links() == before | {"aaa": "first"} and "first" in run_names()


def test_nothing_outside_the_runs_folder_is_removed(family, home, tmp_path):
    outside = shutil.copytree(home / "runs/first", tmp_path / "first")
    for given in (
        outside,
        "..",
        ".",
        "",
        "/",
        "again/pending-rescore",
        "again/..",
        "../../first",
        "catalogue.json",
        "*",
    ):
        with pytest.raises(bbcore.UsageError):
            bbcore.remove_run(given)
    assert len(run_names()) == 5
    (home / "runs/linked").symlink_to(outside)
    (home / "runs/first/attempts").symlink_to(outside)
    (home / "runs/older/run.json").write_text("damaged")
    assert bbcore.remove_run("linked")["link_to"] == str(outside)
    bbcore.remove_run(home / "runs/first")
    bbcore.remove_run("older")
    assert run_names() == ["again", "fork", "sent"] and RunFolder(outside).journal().attempts


def test_the_commands_change_nothing_unasked_or_after_a_typo(family):
    refused = bbtui("runs", "remove", "first", input="")
    assert refused.returncode == 2 and "again, fork" in refused.stderr and "--yes" in refused.stderr
    assert bbtui("runs", "remove", "first", "frok", "--yes").returncode == 2 and len(run_names()) == 5
    assert bbtui("runs", "rename", "first", "best", "--yes").returncode == 0
    assert bbtui("runs", "remove", "best", "fork", "-y").returncode == 0 and run_names() == ["again", "older", "sent"]


async def test_the_console_renames_and_asks_before_it_removes():
    given_run("first", ONE)
    async with console() as pilot:
        await see(pilot, "first", " kB")
        await pilot.press("r")
        await answer(pilot, "best")
        await see(pilot, "Renamed", "best   ")
        for key, left in (("n", "best   "), ("y", "No runs yet")):
            await pilot.press("d")
            await see(pilot, "Remove best?")
            await pilot.press(key)
            await see(pilot, left, without=["Remove best?"])
    assert run_names() == []


@pytest.fixture
def data(tmp_path):
    os.environ["BBTUI_DATA"] = str(tmp_path / "data")
    return tmp_path / "data"


def built(name):
    file = InputFile(name=name, sha256=digest(name))
    file.path.parent.mkdir(parents=True)
    file.path.write_bytes(b"x" * 100)
    return file


def instance_of(name):
    """With an input and a reference file."""
    with claims.files_in_use():
        key = AnswerKey(
            checks=[check("numeric", "absolute", 1).model_copy(update={"reference_file": built(f"{name}-key")})]
        )
        brief = Brief(instruction="", inputs=[built(name)])
    facts = {
        "task": "t",
        "subset": "s",
        "difficulty": "easy",
        "weight": 1,
        "dataset": "d",
        "simulated": True,
        "seed": 0,
    }
    return Instance(id=name, brief=brief, key=key, fields=[], **facts)


def run_in(home, name):
    manifest = given_run("pattern", ONE).manifest
    bbcore.remove_run("pattern")
    return create_run(name, manifest, [instance_of(name)], home / "runs")


def left(data):
    return sorted(path.name for path in data.glob("files/*/*") if not path.name.endswith("-key"))


def test_cleaning_keeps_what_a_run_of_any_home_needs(data, home, tmp_path):
    ours, _ = run_in(home, "ours"), run_in(tmp_path / "other", "theirs")
    PendingRescore(ours).begin(ours.manifest, [instance_of("pending")])
    entry = data / "instances" / f"{digest(1)}.json"
    entry.write_text(instance_of("spare").model_dump_json())
    (data / "files" / digest("link")).symlink_to(tmp_path / "other")
    assert bbcore.data.clean(dry_run=True)["bytes"] == 200 and "spare" in left(data)
    done = bbcore.data.clean(forget_missing=True)
    assert (done["files"], done["runs"], done["needed_bytes"], done["held_bytes"]) == (2, 2, 600, 0)
    assert left(data) == ["ours", "pending", "runs", "theirs"] and not entry.exists()
    bbcore.rename_run("ours", "renamed")
    assert bbcore.data.clean()["bytes"] == 0
    bbcore.remove_run("renamed")
    assert bbcore.data.clean()["bytes"] == 400 and left(data) == ["runs", "theirs"]


def test_files_of_a_moved_run_or_an_earlier_release_are_held_until_the_user_says(data, tmp_path):
    built("earlier")
    for name in ("moved", "deleted"):
        run_in(tmp_path / name, name)
    (tmp_path / "moved").rename(tmp_path / "there")
    shutil.rmtree(tmp_path / "deleted")
    done = json.loads(bbtui("data", "clean", "--json").stdout)
    assert (done["bytes"], done["held_bytes"], len(done["missing_runs"]), done["earlier_files"]) == (0, 500, 2, True)
    with pytest.raises(bbcore.UsageError, match="no folder runs"):
        bbcore.data.clean(homes=[tmp_path / "typo"], forget_missing=True)
    bbcore.data.clean(homes=[tmp_path / "there"], forget_missing=True)
    assert bbcore.data.clean(forget_missing=True)["runs"] == 1 and left(data) == ["moved"]


def test_cleaning_is_refused_while_a_run_is_planned_and_then_keeps_its_files(data):
    def clean(*_):
        with pytest.raises(bbcore.UsageError, match="being built"):
            bbcore.data.clean()
        refusals.append(True)

    refusals = []
    spec = bbcore.RunSpec(models=["baseline/reference"], tasks=["band_power"], limit=1)
    run = bbcore.start_run(spec, on_progress=clean)
    assert refusals and bbcore.data.clean(forget_missing=True)["bytes"] == 0
    assert run.wait(240) == "finished" and run.show()["attempts"][0]["score"] == 100
    bbcore.remove_run(run.name)
    assert bbcore.data.clean()["bytes"] > 0 and not list((locations.data() / "files").iterdir())
