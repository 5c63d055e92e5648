import random

import pytest

from bbcore.checks.lists import SetF1
from bbcore.checks.registry import MODES
from bbcore.suite.check_specs import CheckSpec
from helpers import check


def test_a_numeric_reason_gives_the_distance_and_the_tolerance():
    peak = check("numeric", "tolerance", 10.25, absolute=0.5, symbol="Hz")
    assert peak.compare(10.8)[:2] == (0, "10.8 Hz is 0.55 from 10.25; tolerance 0.5")


@pytest.mark.parametrize(
    ("parsed", "reference", "options", "score"),
    [
        (1.1, 1.0, {"absolute": 0.1}, 1),
        (1.1001, 1.0, {"absolute": 0.1}, 0),
        (-103, -100, {"relative": 0.03}, 1),
        (104, 100, {"relative": 0.03, "absolute": 1}, 0),
        (0.0, 1e-11, {"relative": 0.03}, 0),
        ("1,261.4 µV²", 1261.4, {"absolute": 0}, 1),
        ("0,125", 125, {"absolute": 0}, 0),
        ("10 to 12", 10, {"absolute": 5}, 0),
        (True, 1, {"absolute": 0}, 0),
        ("nan", 1, {"absolute": 9}, 0),
        (10**400, 1, {"absolute": 9}, 0),
        ([1], 1, {"absolute": 9}, 0),
    ],
)
def test_numeric(parsed, reference, options, score):
    assert check("numeric", "tolerance", reference, **options).compare(parsed).score == score


@pytest.mark.parametrize(
    ("parsed", "reference", "labels", "score"),
    [
        (" Left.", "left", "text", 1),
        ("Recording B", "B", "text", 1),
        ("A or B", "B", "text", 0),
        (["A", "B"], "B", "text", 0),
        ("EEG T3", "T7", "channels", 1),
        ("Fc5.", "FC5", "channels", 1),
        ("C3-A2", "C3", "channels", 0),
        ("wake", "W", "stages", 1),
    ],
)
def test_categorical(parsed, reference, labels, score):
    assert check("categorical", "label", reference, labels=labels).compare(parsed).score == score


@pytest.mark.parametrize(
    ("labels", "reference", "spellings", "others"),
    [
        ("channels", "T7-P7", ["T3-T5", "T7–P7", "T7 - P7", "t7−p7"], ["P7-T7", "T7", "T4-T6"]),
        ("stages", "REM", ["REM sleep", "stage R"], ["NREM sleep", "sleep"]),
        ("stages", "N2", ["N2 sleep", "Stage 2 sleep"], ["N3 sleep"]),
        ("stages", "W", ["Wakefulness"], ["N1"]),
        ("text", 120, ["Epoch 120", "epoch #120", "mini-epoch 120"], ["epoch 12", "-120"]),
        ("text", 2, ["Level 2", "Block 2"], ["level 3", "-2"]),
        ("text", "B", ["Scorer B", "band B"], ["scorer A"]),
        ("text", "S1_D1", ["S1-D1", "S1–D1", "s1 d1"], ["S1-D2"]),
        ("text", "sleep_latency", ["Sleep latency"], ["REM latency"]),
        ("text", "hypopnea", ["hypopnoea"], ["apnoea"]),
    ],
)
def test_a_label_is_right_as_a_report_words_it(labels, reference, spellings, others):
    rule = check("set", "f1", [reference], labels=labels)
    assert [one for one in (*spellings, *others) if rule.compare([one]).score] == spellings


def test_a_set_is_scored_by_f1_so_listing_everything_fails():
    bad = check("set", "f1", ["O1", "O2"], labels="channels")
    assert bad.compare(["o2", "O1..", "O1"]).score == 1
    assert bad.compare(["O1", "Cz"])[:2] == (0.5, "1 of 2 found; missing O2; extra Cz; F1 0.50")
    assert bad.compare(["O1", "O2", *"abcdef"]).score == pytest.approx(0.4)
    assert check("set", "f1", []).compare([]).score == 1


@pytest.mark.parametrize(
    ("mode", "parsed", "reference", "score"),
    [
        ("positions", "W W N1 N1", "W W N1 N2", 0.75),
        ("positions", "W N1", "W W N1 N1", 0.25),
        ("positions", "W W W W", "W W", 0.5),
        ("edits", "a c d", "a b c d", 0.75),
        ("edits", "x a b", "a b c", 1 / 3),
        ("ranks", "b a c d", "a b c d", 4 / 6),
        ("ranks", "c b a", "a b c", 0),
        ("ranks", "a b x", "a b c", 1 / 3),
        ("ranks", "x y z a b c", "a b c", 0),
        ("events", "1.2 5 9", "1 5.6 9", 2 / 3),
        ("events", "1 1.1 1.2", "1", 0.5),
        ("events", "1.4 1.9", "1 1.5", 1),
    ],
)
def test_sequences(mode, parsed, reference, score):
    found = check("sequence", mode, reference.split(), within=0.5).compare(parsed.split())
    assert found.score == pytest.approx(score), found.reason


def test_full_marks_can_start_at_a_threshold():
    stages = check("sequence", "positions", list("aaaaa"), full_marks_at=0.8)
    assert [stages.compare(list(text)).score for text in ("aaaab", "aabbb")] == [1, 0.5]


@pytest.mark.parametrize("mode", ["f1", "positions", "edits", "ranks", "events"])
def test_any_value_gets_a_score_in_range_and_the_reference_gets_full_marks(mode):
    rng = random.Random(mode)
    odd = [None, True, "", "x", 2.5, {"a": 1}, [[1]], 3, 4]
    for _ in range(200):
        reference = rng.sample(range(9), rng.randint(0, 6))
        rule = check("set" if mode == "f1" else "sequence", mode, reference, within=0.3)
        assert rule.compare(reference).score == 1
        score, reason, *_ = rule.compare(rng.choice([*odd, rng.choices(odd, k=rng.randint(0, 8))]))
        assert 0 <= score <= 1
        assert reason


@pytest.mark.parametrize(
    ("parsed", "score"),
    [("W,W,N2,N2", 1), ("W,N2,N2,N2", 0.5), ("N2,N2,N2,N2", 0), ("N2,N2,W,W", 0), ("W,W", 1 / 3), ("none", 0)],
)
def test_kappa_gives_nothing_for_one_label_throughout(parsed, score):
    stages = check("sequence", "kappa", ["W", "W", "N2", "N2"], labels="stages")
    assert stages.compare(parsed).score == pytest.approx(score)


def test_values_are_held_against_their_own_positions():
    rates = check("sequence", "values", [60.0, 70.0, 80.0], within=1)
    assert rates.compare([61, 80, "79.5 bpm", 90])[:2] == (
        0.5,
        "2 of 4 positions agree; position 2 is 80, not 70; 4 given for 3; tolerance 1",
    )


@pytest.mark.parametrize(
    ("rule", "parsed", "measure"),
    [
        (check("numeric", "tolerance", 10, absolute=1), 7.5, ("error", -2.5)),
        (check("sequence", "kappa", list("aabb"), full_marks_at=0.5), list("bbaa"), ("kappa", -1)),
        (check("sequence", "ranks", list("abc")), list("cba"), ("tau", -1)),
        (check("sequence", "edits", list("abcd")), list("acd"), ("edits", 1)),
        (check("set", "f1", list("ab"), full_marks_at=0.5), list("ac"), ("F1", 0.5)),
    ],
)
def test_a_verdict_carries_the_measure_before_it_is_floored_or_scaled(rule, parsed, measure):
    assert rule.compare(parsed).measure == measure


def test_an_option_of_another_mode_names_that_mode(monkeypatch):
    class Floored(SetF1):
        floor: float = 0

    monkeypatch.setitem(MODES, "floored", Floored)
    with pytest.raises(ValueError, match="set mode: floored"):
        CheckSpec(id="it", unit="set", weight=100, floor=0.5)
