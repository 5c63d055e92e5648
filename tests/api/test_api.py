"""The calls of `bbcore` that stand behind commands, used from Python."""

import json

import pytest

import bbcore
from helpers import metric, write_case
from triage_run import write_run


def test_every_public_name_loads():
    assert all(getattr(bbcore, name) for name in bbcore.__all__)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"limit": 0}, "^limit: "), ({"modles": []}, "Did you mean 'models'"), ({"limits": {"turns": "x"}}, "^limits")],
)
def test_a_bad_spec_raises_a_usage_error(settings, message):
    with pytest.raises(bbcore.UsageError, match=message):
        bbcore.RunSpec(**settings)


def test_a_spec_file_takes_overrides_and_is_named_in_errors(tmp_path):
    path = tmp_path / "spec.yaml"
    path.write_text("seed: 3\nofficial: cases\napi_base: http://a.invalid\napi_key_env: A_KEY\n")
    spec = bbcore.read_spec(str(path), api_base="http://b.invalid")
    assert (spec.seed, spec.official, spec.api_key_env) == (3, tmp_path / "cases", None)
    assert bbcore.read_spec(path, seed=4).api_key_env == "A_KEY"
    path.write_text("limit: 0")
    with pytest.raises(bbcore.UsageError, match=r"spec\.yaml: limit: "):
        bbcore.read_spec(path)


def test_a_dry_run_gives_the_plan_and_writes_no_run(tmp_path):
    write_case(tmp_path / "cases")
    plan = bbcore.dry_run(bbcore.RunSpec(models="baseline/silent", official=tmp_path / "cases", repeats=2))
    assert (plan["planned"], plan["instances"], plan["estimate"]["tokens"]) == (2, 1, 0)
    assert (json.loads(json.dumps(plan)), bbcore.list_runs()) == (plan, [])


def test_an_exported_run_imports_with_its_scores(tmp_path):
    run = bbcore.open_run(write_run().name)
    with pytest.raises(bbcore.UsageError, match="2 files"):
        run.official_result()
    alder, _ = run.export(str(tmp_path / "out"))
    with pytest.raises(bbcore.UsageError, match="exists"):
        run.export(alder, model="lab/alder")
    scores = [
        [attempt["score"] for attempt in one.show("model:alder", "instance")["attempts"]]
        for one in (run, bbcore.import_run(str(alder), "copy"))
    ]
    assert len(scores[0]) == 4
    assert scores[1] == pytest.approx(scores[0], abs=0.01)


def test_verify_scores_each_line(tmp_path):
    lines = [json.dumps({"metric": metric(gt_value=42), "parsed": {"value": value}}) for value in (42, 7)]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert [line["raw_score"] for line in bbcore.verify(str(tmp_path / "a.jsonl"))] == [1, 0]


def test_a_new_task_is_listed(tmp_path):
    assert [path.name for path in bbcore.tasks.new("mine", str(tmp_path))] == ["mine.yaml", "mine.py"]
    (row,) = bbcore.tasks.list(bbcore.RunSpec(task_folders=tmp_path, tasks="mine"))
    assert (row["id"], row["traps"]) == ("mine", ["volts_for_microvolts"])


def test_a_file_is_inspected_with_options_and_a_bad_one_is_named(tmp_path):
    (tmp_path / "night.csv").write_text("stage\n0\n0\n2\n")
    found = bbcore.data.inspect(str(tmp_path / "night.csv"), stage_map={"0": "W", "2": "N2"})
    assert (found["stage_minutes"]["W"], found["stage_minutes"]["N2"]) == (1, 0.5)
    with pytest.raises(bbcore.UsageError, match="Did you mean 'sfreq'"):
        bbcore.data.inspect(tmp_path / "night.csv", sfrq=1)
