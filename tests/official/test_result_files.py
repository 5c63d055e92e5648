"""Importing and exporting the authors' result files."""

import json

import pytest

import bbcore
from analysis_helpers import ended, given_run, picked
from bbcore.base.errors import UsageError
from bbcore.checks.verdict import NO_REPORT, SKIPPED, Verdict
from bbcore.models.client import Usage
from bbcore.models.config import ModelSettings
from bbcore.official.exporting import export_results
from bbcore.official.importing import import_results
from bbcore.scoring.checking import result_of
from bbcore.store.folder import RunFolder, find_run
from bbcore.store.formats import TryResult
from bbcore.store.settings import each_stored
from bbcore.suite.instance import Check
from helpers import bbtui


def scores(name, model=None):
    run = bbcore.open_run(name)
    attempts = {
        a["instance"]: (a["outcome"], a["ending"], a["score"], a["paper_score"], a["tokens"], a["task"], a["simulated"])
        for a in run.show()["attempts"]
        if model in (None, a["model"])
    }
    figures = ("score", "paper_score", "coverage", "ci", "mpad")
    rows = [[row["subset"], *(row[key] for key in figures)] for row in run.report() if model in (None, row["model"])]
    return attempts, json.loads(json.dumps(rows), parse_float=lambda text: round(float(text), 5))


def test_the_sample_gives_the_authors_aggregate_and_blames_the_right_party(official, tmp_path):
    assert bbtui("import", official / "sample/results.json", "--name", "theirs").returncode == 0
    attempts, rows = scores("theirs")
    assert round(rows[-1][2], 2) == 62.78
    assert [attempt[:2] for attempt in attempts.values()][-3:] == [
        ("failed", "no_action"),
        ("error", "outage"),
        ("error", "parser_fault"),
    ]
    assert rows[-1][1] == pytest.approx(470.8333 / 6.5, abs=1e-3)
    shown, report = bbcore.open_run("theirs").show(), bbcore.analyse("theirs")
    row = report.rows("leaderboard")[-1]
    assert {one["cached_share"] for one in (row, shown, *shown["attempts"], *shown["health"])} == {None}
    assert row["tokens"] == 11231 + 544 + 602  # their total, and the failed attempt's trace
    assert "by unit leave out 1 failed attempt," in report.warnings[0]
    (tmp_path / "again.json").write_text(bbtui("export", "theirs", "--format", "official").stdout)
    import_results(tmp_path / "again.json", "again")
    assert scores("again") == scores("theirs")


def test_references_are_joined_in_and_our_rules_agree_with_every_sample_result(official):
    for path in (official / "sample").glob("results*.json"):
        run = bbcore.Run(import_results(path, path.stem, official / "sample")[0])
        assert run.report()[-1]["paper_score"] == pytest.approx(json.loads(path.read_text())["summary"]["total_score"])
        checks = [check for attempt in run.show()["attempts"] for check in attempt["checks"]]
        assert all(check["reference"] is not None and "would give" not in check["reason"] for check in checks)


def test_export_then_import_changes_no_score_of_our_own_suite(demo, tmp_path):
    assert "3 files" in bbtui("export", demo.path).stderr
    assert bbtui("export", demo.path, "-o", tmp_path / "out").returncode == 0
    assert "exists" in bbtui("export", demo.path, "-o", tmp_path / "out").stderr
    for name in ("reference", "careless", "silent"):
        import_results(tmp_path / f"out/baseline_{name}-codeact-off-1.json", name)
        assert scores(name) == scores(demo.path, f"baseline/{name}")


def test_export_then_import_keeps_marks_twins_and_the_checks_of_a_failed_attempt(tmp_path, monkeypatch):
    def checks(verdict):
        return [
            result_of(Check.model_construct(id=name, unit=unit, mode="m", weight=50, field=name, reference=1), found)
            for name, unit, found in (("usability", "categorical", verdict), ("text", "semantic", SKIPPED))
        ]

    def attempt(instance, verdict, **facts):
        facts |= {"checks": [check.mark for check in checks(verdict)], "skipped": 1, "effort_sent": "low"}
        record = ended(instance, 100 * verdict.score, paper_score=50 * verdict.score, **facts)
        return TryResult(record=record.model_copy(update={"number": 2}), checks=checks(verdict))

    results = [
        attempt("a1", Verdict(1.0, ""), twin="sound", usability="usable"),
        attempt("a2", Verdict(0.0, ""), twin="faulty", usability="usable"),
        attempt("b1", NO_REPORT, twin="sound", ending="turn_limit", usage={"target": Usage(cost=None)}),
    ]
    models = each_stored({"m": ModelSettings(model="lab/x"), "reader": ModelSettings(model="other/x")})
    folder = given_run("own", [ended("a1", 0), *(one.record for one in results)], models=models, parser="reader")
    monkeypatch.setattr(RunFolder, "instances", lambda _: [])  # an export reads only an official case's name there
    for one in results:
        folder.try_folder(one.record.attempt, 2).save(one, durable=False)
    for source, name in (("own", "once"), ("once", "twice")):
        exported = export_results(find_run(source), folder.manifest.arms[0], 1, "guided")
        (tmp_path / name).write_text(json.dumps(exported))
        import_results(tmp_path / name, name)
    own, imported = bbcore.analyse("own"), bbcore.analyse("twice")
    keys = "retried", "self_parsed", "effort_sent", "skipped_checks", "tokens", "score"
    assert picked(imported.rows("leaderboard"), *keys)[-1] == [1, True, "low", 3, None, pytest.approx(100 / 3)]
    for analysis in ("twins", "units"):
        assert [row | {"run": "own"} for row in imported.rows(analysis)] == own.rows(analysis) != []
    assert imported.warnings == own.warnings


def test_an_import_does_not_say_that_a_model_never_reasoned():
    given_run("run", [ended("a1", 50, effort=effort) for effort in ("off", "high")], imported_from="r.json")
    assert picked(bbcore.analyse("run").rows("effort"), "tokens_per_attempt", "reasoning_per_attempt")[1] == [15, None]


def result_file(path, *entries, planned=0):
    base = {"bench_subset": "NeuroBench-Sleep", "total_score": 0, "max_score": 100}
    instances = [base | {"instance_id": f"Sleep-case1-case1_{n}"} | entry for n, entry in enumerate(entries)]
    experiment = {"evaluation_mode": "agent", "models": {"target": {"model": None}}}
    summary = {"planned_instance_count": planned}
    path.write_text(json.dumps({"experiment": experiment, "instances": instances, "summary": summary}))
    return path


def test_an_unfinished_file_with_a_bare_nan_opens_and_cannot_be_resumed(tmp_path):
    details = {"m": {"raw_score": 0, "weight": 100, "metric_type": "numeric_check", "target_key": "v"}}
    entries = [
        {"parser_output": {"v": float("nan")}, "metric_details": details, "errors": ["artifact_path_violation: x"]},
        {"total_score": 30, "errors": ["api_infrastructure_error: scoring: 503"]},
        {"errors": ["agent_error: died"], "sandbox": {"codeact_termination": "kernel_error"}},
        {"errors": ["agent_error: gave up"], "sandbox": None},
    ]
    run = bbcore.Run(import_results(result_file(tmp_path / "r.json", *entries, planned=8), "r")[0])
    shown = json.loads(json.dumps(run.show(), allow_nan=False))
    assert [a["ending"] for a in shown["attempts"]] == ["reported", "judge_fault", "sandbox_fault", "no_report"]
    assert (shown["status"], run.report()[-1]["coverage"], run.report()[-1]["paper_score"]) == ("stopped", 0.25, 7.5)
    with pytest.raises(UsageError, match="was imported"):
        run.resume()


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"total_score": None}, "instances.1.total_score"), ({"instance_id": "Sleep-case1-case1_0"}, "2 times")],
)
def test_a_bad_file_is_named_and_leaves_no_run(tmp_path, home, entry, message):
    with pytest.raises(UsageError, match=f"r.json: .*{message}"):
        import_results(result_file(tmp_path / "r.json", {}, entry), "r")
    assert not list(home.glob("runs/*"))
