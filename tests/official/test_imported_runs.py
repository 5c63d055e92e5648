"""An imported run that is joined with its cases: causes, and rescoring."""

import json
import shutil

import pytest

import bbcore
from bbcore import UsageError
from helpers import bbtui, metric, write_case
from scripted import echo, in_order

METRICS = [
    metric(gt_value=42, weight=50),
    metric("file_status_check", "path", weight=25),
    metric("factual_qa_check", "full_text", weight=25, judge_prompt="Grade it."),
]


def entry(number, value, *, printed="", file=1, **others):
    scores = {"value": float(value == 42), "path": file, "full_text": 1}
    details = {
        one["metric_id"]: {"raw_score": scores[one["metric_id"]], "metric_type": one["type"]} | one for one in METRICS
    }
    return {
        "instance_id": f"Core-case1-case1_0{number}",
        "bench_subset": "NeuroBench-Core",
        "total_score": sum(one["raw_score"] * one["weight"] for one in details.values()),
        "max_score": 100,
        "metric_details": details,
        "agent_output": json.dumps({"value": 42 if value is None else value}),
        "parser_output": {"value": value, "path": "file_check/a.npy"},
        "artifact_manifest": [{"metric_id": "path"}] * file,
        "sandbox": {"codeact_trace": [{"iteration": 1, "status": "success", "observation_preview": printed}]},
    } | others


@pytest.fixture
def result_file(tmp_path):
    entries = [
        entry(1, 42000),
        entry(2, None),
        entry(3, 24, printed="value: 42.0"),
        entry(4, 42, file=0),
        entry(5, 43.5),
        entry(6, None, file=0, errors=["parser_error: no JSON"], parser_output={}),
        entry(7, None, total_score=0, metric_details={}, agent_output=None, errors=["agent_error: gave up"]),
        entry(8, 7),
    ]
    for number in range(1, 8):
        write_case(tmp_path / "cases", f"case1_0{number}", metrics=METRICS, data_path="data/core/not_here.edf")
    models = {"target": {"model": "t"}, "parser": {"model": "their-parser"}, "semantic": {"model": "their-parser"}}
    experiment = {"evaluation_mode": "agent", "models": models}
    content = {"experiment": experiment, "instances": entries, "summary": {"planned_instance_count": 9}}
    (tmp_path / "r.json").write_text(json.dumps(content))
    return tmp_path / "r.json"


def column(run, key):
    return [one[key] for one in sorted(bbcore.open_run(run.path).show()["attempts"], key=lambda one: one["instance"])]


def test_causes_need_the_cases_and_none_rests_on_output_that_the_file_lacks(result_file, tmp_path):
    run = bbcore.import_run(result_file, official=tmp_path / "cases")
    found = ["unit_scale", "parser_miss", "misread_result", "missing_artifact", "unexplained", None, "unfinished"]
    assert column(run, "cause") == [*found, "unexplained"]
    alone = bbcore.import_run(result_file, "alone")
    assert set(column(alone, "cause")) == {"unexplained", None, "unfinished"}
    with pytest.raises(UsageError, match="Import it again with --official"):
        alone.rescore()


def test_a_rescore_takes_fixed_cases_and_other_helpers_and_keeps_what_it_cannot_check(result_file, tmp_path, server):
    run = bbcore.import_run(result_file, official=tmp_path / "cases")
    assert column(run, "score") == [50, 50, 50, 75, 50, None, 0, 50]
    write_case(
        tmp_path / "cases",
        "case1_05",
        metrics=[metric(gt_value=43.5, weight=50), *METRICS[1:]],
        data_path="data/core/not_here.edf",
    )
    assert "The answer key has changed for 1 " in " ".join(run.rescore())
    assert (run.wait(120), column(run, "score")) == ("stopped", [50, 50, 50, 75, 100, None, 0, 50])
    assert column(run, "cause")[:4] == ["unit_scale", "parser_miss", "misread_result", "missing_artifact"]

    server.scripts |= {"parser": echo, "judge": in_order('{"passed": false}')}
    run.rescore(parser="openai/parser", judge="openai/judge", api_base=server.url)
    run.wait(120)
    # The sixth's file was never checked, since their parser failed.
    assert column(run, "score") == [25, 75, 25, 50, 75, pytest.approx(200 / 3), 0, 50]
    assert len(server.sent_to("parser")) == len(server.sent_to("judge")) == 6
    with pytest.raises(UsageError, match="was imported"):
        run.resume()


def test_a_rescore_of_the_sample_changes_nothing(official, tmp_path):
    cases = shutil.copytree(official / "sample/benchmarks", tmp_path / "benchmarks")
    (cases / "foundational_analysis/cases/case1/case1_01.json").unlink()
    run = bbcore.import_run(official / "sample/results.json", official=cases)
    before = [column(run, key) for key in ("score", "paper_score", "ending", "cause")]
    done = bbtui("rescore", run.name)
    assert "keeps the scores of files, which are gone; those of attempts that have no case" in done.stderr
    assert run.status == "finished"
    assert [column(run, key) for key in ("score", "paper_score", "ending", "cause")] == before
    assert len(bbcore.open_run(run.name).show()["rescores"]) == 1
