"""Labels, notes and overrides, from Python and from the command line."""

import csv
import json
import multiprocessing
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import bbcore
from bbcore.analysis.scores import score_rows
from bbcore.runner.job import Job
from bbcore.triage.review import Review
from bbtui.cli.main import app
from triage_run import ARMS, BAD, add_try, ids, write_run


@pytest.fixture
def folder(monkeypatch):
    monkeypatch.setenv("BBTUI_AUTHOR", "first")
    return write_run()


def command(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_an_override_gives_a_reviewed_score_and_leaves_the_machines_alone(folder):
    run, attempt = bbcore.open_run("small"), ids(folder)["alpha_power", "birch"]
    journal, report = folder.journal_path.read_bytes(), run.report()
    command("triage", "override", "small", attempt[:6], "power", "50%", "--reason", "The band is unclear")
    (shown,) = json.loads(command("show", "small", "--filter", "overridden reviewed>70", "--json"))["attempts"]
    assert (shown["score"], shown["reviewed_score"], shown["checks"][0]["score"]) == (50, 75, 0)
    assert "first, override of power to 0.5: The band is unclear" in command("show", "small", attempt)
    assert [row["score"] for row in run.report()] == [row["score"] for row in report]
    assert folder.journal_path.read_bytes() == journal
    rows = score_rows(folder.manifest, Review(folder).reviewed(folder.journal().attempts.values()))
    assert [row.score for row in rows if (row.model, row.subset) == ("lab/birch", "foundational_analysis")] == [75]
    assert run.triage.override(attempt, "power", None, "It was clear after all") is None


def test_labels_outlast_a_retry_and_undo_takes_back_only_ones_own(folder, monkeypatch):
    triage, attempt = bbcore.open_run("small").triage, ids(folder)["bad_channels", "birch"]
    triage.label("flaky", attempt)
    triage.label("second thoughts", attempt)
    monkeypatch.setenv("BBTUI_AUTHOR", "second")
    command("triage", "label", "small", "bad_task", "--filter", "task:staging")
    add_try(folder, replace(Job(BAD, ARMS[1], 1), number=2), {"bad": [], "blinks": []})
    monkeypatch.setenv("BBTUI_AUTHOR", "first")
    command("triage", "undo", "small")
    assert [(row["label"], row["label_author"], row["try"], row["label_try"]) for row in triage.labels()] == [
        ("flaky", "first", 2, 1),
        *[("bad_task", "second", 1, 1)] * 2,
    ]
    assert triage.label("", where="label:bad") == 2
    assert len(triage.labels()) == 1


def test_an_override_outlasts_a_rescore_of_the_other_checks(folder):
    triage, attempt = bbcore.open_run("small").triage, ids(folder)["alpha_power", "birch"]
    assert triage.override(attempt, "power", 1, "Beta was asked for") == 100
    record = folder.journal().attempts[attempt].record
    marks = (record.checks[0], record.checks[1]._replace(score=0.5))
    with folder.journal_path.open("a") as journal:
        print(record.model_copy(update={"checks": marks, "score": 25, "recheck": 1}).model_dump_json(), file=journal)
    assert [(row["score"], row["reviewed_score"]) for row in triage.labels()] == [(25, 75)]


def test_exports_keep_text_as_text(folder, tmp_path):
    triage, attempt = bbcore.open_run("small").triage, ids(folder)["staging", "alder"]
    triage.label("=1+1", attempt)
    command("triage", "note", "small", attempt, '@脑电, "quoted"\nand more', "--check", "latency")
    command("triage", "export", "small", "-o", str(tmp_path / "labels.csv"))
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["label"], row["cause"]) == ("'=1+1", "unit_scale")
    assert [row[key].splitlines()[0] for key in ("parsed", "reference")] == ["latency = 1050", "latency = 17.5"]
    assert row["notes"].startswith('\'@脑电, "quoted"\nand more (first, 20')
    (row,) = json.loads(command("triage", "export", "small", "--format", "json"))
    assert (row["label"], row["notes"][0]["check"]) == ("=1+1", "latency")
    assert (row["parsed"]["latency"], row["reference"]["latency"]) == (1050, 17.5) and "60" in row["evidence"]


def test_an_export_holds_nothing_that_a_terminal_would_act_on(folder):
    note = "\x1b[2J=1+1 \x9b31m\u202e脑电"
    bbcore.open_run("small").triage.note(ids(folder)["staging", "alder"], note)
    as_csv, as_json = (command("triage", "export", "small", "--format", name) for name in ("csv", "json"))
    assert "\"'=1+1 31m脑电 (" in as_csv and "\\u009b31m\\u202e脑电" in as_json
    assert json.loads(as_json)[0]["notes"][0]["text"] == note


def test_an_export_masks_keys(folder, monkeypatch):
    monkeypatch.setenv("LAB_API_KEY", key := "decoy-0123456789")
    bbcore.open_run("small").triage.note(ids(folder)["staging", "alder"], f"It printed {key}")
    exported = command("triage", "export", "small")
    assert "It printed ****" in exported and key not in exported


def test_groups_put_the_task_that_every_model_fails_first(folder):
    worst, *others = json.loads(command("triage", "groups", "small", "--json"))
    assert (worst["name"], worst["failing"], len(worst["by_model"])) == ("staging", 2, 2)
    assert all(group["failing"] < 2 for group in others)


def test_bad_input_is_named_and_nothing_is_written(folder):
    triage, names = bbcore.open_run("small").triage, ids(folder)
    scored, error = names["staging", "alder"], names["bad_channels", "birch"]
    for call, message in (
        (lambda: triage.label("x"), "Name the attempts"),
        (lambda: triage.label("x", ""), "or more of it"),
        (lambda: triage.label("x", where="task:none"), "No attempt passes"),
        (lambda: triage.note("zz", "x"), "Unknown attempt"),
        (lambda: triage.override(scored, "latncy", 1, "x"), "Did you mean 'latency'"),
        (lambda: triage.override(scored, "latency", 7, "x"), "from 0 to 1"),
        (lambda: triage.override(scored, "latency", 1, " "), "needs a reason"),
        (lambda: triage.override(error, "bad", 1, "x"), "ended in an error"),
        (triage.undo, "first has no label"),
        (lambda: triage.export(folder.path / "labels.xlsx"), "Unknown format"),
    ):
        with pytest.raises(bbcore.UsageError, match=message):
            call()
    assert not (folder.path / "triage.json").exists()


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"entries": {"1": {"format": 2}}}', "newer")])
def test_notes_that_are_not_understood_are_never_written_over(folder, content, message):
    (folder.path / "triage.json").write_text(content)
    with pytest.raises(bbcore.UsageError, match=message):
        bbcore.open_run("small").triage.note(ids(folder)["staging", "alder"], "x")
    assert (folder.path / "triage.json").read_text() == content


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_two_processes_write_at_once_and_lose_nothing(folder):
    attempt = ids(folder)["staging", "alder"]

    def write(who):
        for number in range(25):
            bbcore.open_run("small").triage.note(attempt, f"{who}{number}")

    writers = [multiprocessing.get_context("fork").Process(target=write, args=[who]) for who in "ab"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert {note.text for note in Review(folder).notes[attempt]} == {f"{who}{n}" for who in "ab" for n in range(25)}
