"""Importing and exporting the authors' result files."""

import json

import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.official.importing import import_results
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
