"""Text in the encodings that people save it in, and the limits on YAML and JSON."""

import json
import time

import pytest

from bbcore.base import userfiles
from bbcore.base.errors import UsageError, unknown
from bbcore.official.case import read_case
from bbcore.official.importing import import_results
from bbcore.official.verify import verify_file
from bbcore.runner.spec import read_spec
from bbcore.suite.source import TaskSource
from helpers import metric, write_case

WESTERN = ["Cz (µV)\n1\n", "name: Müller\n", "réveil", "# it\u2019s 5 €\nname: São João\n", "T (°C);x\n"]
CHINESE = ["name: 实验一\n", "通道,值\n1,2\n", "# 这是一个测试配置\nseed: 1\n", "Cz (μV),备注\n"]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [("cp1252", WESTERN), ("gbk", CHINESE), *((name, WESTERN + CHINESE) for name in ("utf-8", "utf-8-sig", "utf-16"))],
)
def test_text_reads_as_it_was_written(tmp_path, encoding, texts):
    for text in texts:
        (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert userfiles.read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("stray", [b"\xe9", b"\xff", b"\x8f"])
def test_one_bad_byte_spoils_nothing_else(tmp_path, stray):
    for text in WESTERN + CHINESE:
        (tmp_path / "a.txt").write_bytes(text.encode() + b"# caf" + stray + b"s\n")
        assert userfiles.read_text(tmp_path / "a.txt") == text + "# caf\ufffds\n"


def nested(depth):
    return json.loads("[" * depth + "1" + "]" * depth)


def refusal(read, *arguments):
    began = time.process_time()
    with pytest.raises(UsageError) as caught:
        read(*arguments)
    assert time.process_time() - began < 5
    assert len(str(caught.value)) < 500
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (lambda: "tasks:\n" + "- a\n" * 975_000, "100,000 values"),
        (lambda: "tasks: [" + "a, " * 1_300_000 + "]", "100,000 values"),
        (lambda: "a" * 900 + ": 1\nname: " + "a" * 3_900_000, "100,000 characters"),
        (lambda: "tasks: " + "[" * 1_900_000 + "]" * 1_900_000, "100 deep"),
        (lambda: "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(300)), "100 deep"),
        (lambda: f"name: &a {'x' * 90_000}\ntasks: [{'*a, ' * 9000}]", "larger than 4 MB"),
    ],
)
def test_a_spec_past_a_limit_is_refused_quickly_by_name(tmp_path, text, limit):
    (tmp_path / "spec.yaml").write_text(text())
    assert limit in refusal(read_spec, tmp_path / "spec.yaml")


def test_a_large_spec_within_the_limits_is_read_quickly(tmp_path):
    (tmp_path / "spec.yaml").write_text("# a comment\n" * 325_000 + "seed: 3\n")
    began = time.process_time()
    assert read_spec(tmp_path / "spec.yaml").seed == 3
    assert time.process_time() - began < 2


@pytest.mark.parametrize("text", ["seed: !!bool x", "seed: " + "9" * 5000, "? " + "k" * 90_000 + "\n: 1"])
def test_odd_values_get_a_short_message(tmp_path, text):
    (tmp_path / "spec.yaml").write_text(text)
    assert "spec.yaml" in refusal(read_spec, tmp_path / "spec.yaml")


def test_a_huge_name_is_not_compared_or_echoed():
    assert len(str(unknown("task", "band_power" * 10_000, ["band_power"]))) < 150


@pytest.mark.parametrize(("value", "limit"), [(nested(300), "100 deep"), ([0] * 100_001, "100,000 values")])
def test_cases_and_lines_to_verify_have_limits(tmp_path, value, limit):
    case = write_case(tmp_path, metrics=[metric(gt_value=value)])
    assert limit in refusal(read_case, case, tmp_path, None)
    (tmp_path / "a.jsonl").write_text("\n" + json.dumps({"metric": metric(gt_value=value), "parsed": {"value": 1}}))
    assert "line 2" in (message := refusal(verify_file, tmp_path / "a.jsonl"))
    assert limit in message


def test_a_case_nested_to_the_limit_can_be_stored(tmp_path):
    instance = read_case(write_case(tmp_path, metrics=[metric(gt_value=nested(95))]), tmp_path, None)
    assert type(instance).model_validate_json(instance.model_dump_json()).key.checks[0].reference == nested(95)


def test_a_result_file_has_limits(tmp_path):
    entry = {"instance_id": "a", "total_score": 1, "max_score": 1, "parser_output": {"value": nested(300)}}
    (path := tmp_path / "results.json").write_text(json.dumps({"experiment": {}, "instances": [entry]}))
    assert "100 deep" in refusal(import_results, path, "imported")
    with path.open("wb") as file:
        file.truncate(2**30 + 1)
    assert "1,024 MB" in refusal(import_results, path, "imported")


def test_task_code_that_python_cannot_parse_for_its_depth_is_named(tmp_path):
    (tmp_path / "a.py").write_text("x = " + "-" * 100_000 + "1")
    assert "too deep" in refusal(TaskSource, tmp_path / "a.py")
