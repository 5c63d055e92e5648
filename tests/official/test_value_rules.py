import json

import pytest

from bbcore.checks.official_rules import check_value
from helpers import bbtui, metric

SET, SEQUENCE = "set_match_check", "sequence_match_check"


def test_verify_agrees_with_every_vector(official):
    path = official / "verifier-vectors.jsonl"
    expected = [{"raw_score": json.loads(line)["raw_score"]} for line in path.read_text().splitlines()]
    assert len(expected) == 400
    assert list(map(json.loads, bbtui("verify", path).stdout.splitlines())) == expected


@pytest.mark.parametrize(
    ("kind", "params", "parsed", "score"),
    [
        ("numeric_check", {"gt_value": 1.0, "tolerance": 0.1}, 1.1, 0),
        ("numeric_check", {"gt_value": 1.0, "tolerance": 0.1}, " 0.9 ", 1),
        ("numeric_check", {"gt_value": 10}, "10 Hz", 0),
        ("numeric_check", {"gt_value": 1}, True, 0),
        ("categorical_check", {"gt_value": "none"}, None, 1),
        ("categorical_check", {"gt_value": 2}, 2.0, 1),
        ("categorical_check", {"gt_value": 2}, "2.0", 0),
        (SET, {"gt_value": ["EEG O1", "O2"]}, "['o2', 'EEGO1']", 1),
        (SET, {"gt_value": ["a", "b"], "match_mode": "per_hit_fraction"}, list("abcdef"), 1),
        (SET, {"gt_value": ["a", "b"], "match_mode": "per_hit_fraction", "top_k": 2}, list("aab"), 0.5),
        (SET, {"gt_value": ["a"], "match_mode": "jaccard"}, ["a"], 0),
        (SEQUENCE, {"gt_value": list("aab"), "match_mode": "exact_order"}, list("abbb"), 1),
        (SEQUENCE, {"gt_value": list("aab"), "match_mode": "per_hit_fraction_order"}, list("abbb"), 2 / 3),
        (SEQUENCE, {"gt_value": list("abc"), "allow_order_slip": 1}, list("ba"), 2 / 3 * 0.75 / (11 / 6)),
        (SEQUENCE, {"gt_value": list("ab"), "allow_order_slip": -1}, list("ab"), 0),
        (SEQUENCE, {"gt_value": list("ab"), "min_overlap": 2}, list("ax"), 0),
        ("unheard_of", {"gt_value": 1}, 1, 0),
    ],
)
def test_the_quirks_are_kept(kind, params, parsed, score):
    verdict = check_value(kind, params, parsed)
    assert verdict.score == pytest.approx(score), verdict.reason


def test_verify_names_a_bad_line_and_does_not_guess_a_judges_score(tmp_path):
    lines = [
        json.dumps({"metric": m, "parsed": {"value": 1}}) for m in (metric(gt_value=1), metric("factual_qa_check"))
    ]
    (path := tmp_path / "lines.jsonl").write_text("\r\n\r\n".join(lines), "utf-8-sig", newline="")
    assert [json.loads(line)["raw_score"] for line in bbtui("verify", path).stdout.splitlines()] == [1, None]
    path.write_text(lines[0] + "\n{")
    done = bbtui("verify", path)
    assert (done.returncode, done.stdout, "lines.jsonl, line 2" in done.stderr) == (2, "", True)
