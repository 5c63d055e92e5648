"""Each cause has a case that shows it, and a near miss that does not."""

import random
from functools import partial

import pytest
from rich.cells import cell_len

from bbcore.checks.verdict import Verdict
from bbcore.scoring.artifacts import Artifacts
from bbcore.scoring.causes import find_cause
from bbcore.scoring.checking import Checker, result_of
from bbcore.scoring.parser import ParsedField
from bbcore.suite.instance import AnswerKey, Check, Trap
from bbcore.transcript.events import read_event
from bbcore.transcript.naming import Name
from bbcore.transcript.provenance import Trail, place_in_report
from bbtui.widgets.check_views import check_view
from helpers import check


def named(name, rule):
    return rule.model_copy(update={"id": name, "field": name})


RULES = {
    "power": named("power", check("numeric", "tolerance", 20.37, relative=0.03, absolute=0.5)),
    "spindles": named("spindles", check("numeric", "tolerance", 10, absolute=0)),
    "side": named("side", check("categorical", "label", "left")),
    "verdict": named("verdict", check("categorical", "label", "high").model_copy(update={"follows_from": ["power"]})),
    "peak_frequency": named("peak_frequency", check("numeric", "tolerance", 10.5, absolute=0.3)),
    "median_frequency": named("median_frequency", check("numeric", "tolerance", 10.5, absolute=0.3)),
    "relative_power": named("relative_power", check("numeric", "tolerance", 20.37, relative=0.03)),
    "blinks": named("blinks", check("sequence", "events", [1.0, 2.5, 7.0, 9.5, 14.0, 15.2], within=0.2)),
    "ranking": named("ranking", check("sequence", "ranks", ["O1", "Pz", "Fz"])),
    "figure": named("figure", check("artifact", "image", "a.png")),
}
RULES["theirs"] = RULES["power"].model_copy(
    update={"mode": "numeric_check", "official": True, "options": {"gt_value": 20.37, "tolerance": 0.5}}
)
TRAP = Trap(name="volts", description="Takes volts.", answer={"power": 2e-11, "spindles": 0, "side": "left"}, cells=[])
CROWD = " ".join(f"{11 + number * 0.0731:.2f}" for number in range(250))


def printed(*outputs):
    return [{"kind": kind, "text": said} for text in outputs for kind, said in (("cell", ""), ("output", text))]


async def cause_of(folder, stated, output, report="The report."):
    rules = [RULES[name] for name in stated]
    given = (value if isinstance(value, ParsedField) else ParsedField(value=value) for value in stated.values())
    fields = {rule.field: field for rule, field in zip(rules, given, strict=True)}
    checker = Checker(report, fields, Artifacts(folder, {}), None, None)
    results = [await checker.check(rule) for rule in rules]
    trail = Trail(report, lambda: list(map(read_event, printed("Loading", output))))
    return find_cause(AnswerKey(checks=rules, traps=[TRAP]), results, trail)


@pytest.mark.parametrize(
    ("stated", "output", "cause", "evidence"),
    [
        ({"power": 20.4}, "", None, ""),
        ({"power": 2.01e-11}, "2.01e-11", "trap", "volts: Takes volts."),
        ({"power": 2.6e-11}, "2.6e-11", "unexplained", "tolerance"),
        ({"power": 0.2037}, "", "unit_scale", "percentage"),
        ({"power": 1222}, "", "unit_scale", "seconds for minutes"),
        ({"power": 203700}, "", "unit_scale", "10000"),
        ({"power": 203.7}, "", "unit_scale", "factor of 10"),
        ({"power": 0.25}, "0.25", "unexplained", ""),
        ({"spindles": 1}, "1", "unexplained", ""),
        ({"power": 31.2}, "31.2 20.3712", "misread_result", "cell 2 printed “31.2 20.3712”, but the report gives 31.2"),
        ({"theirs": 31.2}, "31.2 20.3712", "misread_result", "20.3712"),
        ({"power": 31.2}, "31.2 21.9", "unexplained", ""),
        ({"power": 31.2}, f"31.2 {CROWD}", "unexplained", ""),
        ({"power": 31.2}, f"31.2 {CROWD}\nAlpha power: 20.4", "misread_result", "Alpha power: 20.4"),
        ({"spindles": 7}, '{"candidates": 7, "spindles": 10, "rate": 3}', "misread_result", '"spindles": 10'),
        ({"spindles": 7}, "7\nreading 10 channels", "unexplained", ""),
        ({"side": "right"}, "Stronger side: left", "misread_result", "Stronger side: left"),
        ({"side": "right"}, "side: right\nsides: left, right", "unexplained", ""),
        ({"ranking": ["Fz", "Pz", "O1"]}, "ranking ['O1', 'Pz', 'Fz']", "misread_result", "gives Fz, Pz, O1"),
        ({"ranking": ["Fz", "Pz", "O1"]}, "['Pz', 'O1', 'Fz']", "unexplained", ""),
        ({"power": 20.4, "verdict": "low"}, "20.4", "conclusion_conflict", "numbers are right (power 20.4)"),
        ({"power": 20.4, "side": "right"}, "20.4", "unexplained", ""),
        ({"power": 31.2, "verdict": "low"}, "31.2", "unexplained", ""),
        ({"power": 2.01e-11, "side": "left"}, "2.01e-11", "trap", ""),
        ({"power": 2.01e-11, "spindles": 10}, "2.01e-11", "unit_scale", ""),
        ({"blinks": [31.1, 32.5, 37.0, 39.4, 44.0, 45.2]}, "", "time_offset", "30 s too late"),
        ({"blinks": [31.1, 33.5, 37.0, 38.4, 44.0, 46.2]}, "", "unexplained", ""),
        ({"power": 31.2, "side": "right"}, "31.2", "unexplained", ""),
        ({"power": 31.2}, "12.7", "unsupported_value", "31.2 is in no output"),
        ({"power": 31.2}, "31.2499", "unexplained", ""),
        ({"power": 31.2}, "0.31204", "unexplained", ""),
        ({"power": None}, "", "unfinished", "none of the results"),
        ({"power": 20.4, "side": None}, "20.4", "unfinished", "leaves out side"),
        ({"power": 31.2, "side": None}, "31.2", "unexplained", ""),
        ({"figure": "file_check/a.png"}, "", "missing_artifact", "does not exist"),
    ],
)
async def test_each_cause_and_its_near_misses(tmp_path, stated, output, cause, evidence):
    found = await cause_of(tmp_path, stated, output)
    assert (found and found.name) == cause
    assert evidence in (found.evidence if found else "")


FREQUENCIES = {"peak_frequency": 10.5, "median_frequency": 14.7}


@pytest.mark.parametrize(
    ("stated", "output", "cause"),
    [
        (FREQUENCIES, "peak: 10.5\nmedian: 14.7", "unexplained"),
        (FREQUENCIES, "peak frequency 10.5 Hz, median frequency 14.7 Hz", "unexplained"),
        (FREQUENCIES, "peak 10.5 median 14.7", "unexplained"),
        (FREQUENCIES, "frequency: 10.5\n14.7", "unexplained"),
        (FREQUENCIES, "10.5001 14.7", "unexplained"),
        (FREQUENCIES, '{"peak_freq": 10.5, "median_freq": 14.7}', "unexplained"),
        ({"median_frequency": 14.7}, "peak frequency: 10.5\nmean: 14.7", "unexplained"),
        (FREQUENCIES, "median (1-40 Hz): np.float64(10.5)\nmean: 14.7", "misread_result"),
        (FREQUENCIES, "medianFreq=10.5 mean=14.7", "misread_result"),
        (FREQUENCIES, "median: 10.5\nmedian without the filter: 14.7", "unexplained"),
        ({"power": 31.2, "relative_power": 20.4}, "relative power 20.4\n31.2", "unexplained"),
        ({"spindles": 7}, "Found 10 spindles\n7", "misread_result"),
        ({"side": "right"}, "reference: left, side: right", "unexplained"),
        ({"ranking": ["Fz", "Pz", "O1"]}, "channels: ['O1', 'Pz', 'Fz']", "unexplained"),
    ],
)
async def test_evidence_for_a_field_is_about_that_field(tmp_path, stated, output, cause):
    assert (await cause_of(tmp_path, stated, output)).name == cause


@pytest.mark.parametrize(
    ("stated", "report", "cause"),
    [
        ({"peak_frequency": 10.5, "median_frequency": None}, "The peak frequency is 10.5 Hz.", "unfinished"),
        ({"peak_frequency": 10.5, "median_frequency": None}, "Peak 10.5 Hz. The median is 10.4 Hz.", "parser_miss"),
        ({"power": 20.4, "figure": None}, "See file_check/a.png.", "parser_miss"),
        ({"power": 20.4, "figure": None}, "See file_check/a.csv.", "missing_artifact"),
    ],
)
async def test_a_parser_misses_only_what_the_report_says_of_that_field(tmp_path, stated, report, cause):
    assert (await cause_of(tmp_path, stated, "", report)).name == cause


@pytest.mark.parametrize(("report", "cause"), [("Power was 20.4 µV².", "parser_miss"), ("Power was 25.", "unfinished")])
async def test_a_right_value_that_the_parser_overlooked(tmp_path, report, cause):
    assert (await cause_of(tmp_path, {"power": None}, "", report)).name == cause


def lost_one(folder, rule, reason, parsed):
    results = [
        result_of(RULES["power"], Verdict(1, ""), ParsedField(value=20.4)),
        result_of(rule, Verdict(0, reason), ParsedField(value=parsed)),
    ]
    return find_cause(AnswerKey(checks=[RULES["power"], rule]), results, Trail("", list)).name


def test_a_judge_must_find_a_conflict_and_not_just_a_gap(tmp_path):
    rule = Check(id="meaning", unit="semantic", mode="rubric", weight=50, field=None)
    assert lost_one(tmp_path, rule, "Judge: it contradicts its own figure.", "Text") == "conclusion_conflict"
    assert lost_one(tmp_path, rule, "Judge: it names no limit.", "Text") == "unexplained"
    assert lost_one(tmp_path, rule, "Judge: nothing in it is wrong, but it names no limit.", "Text") == "unexplained"


def test_a_file_that_is_there_but_wrong_is_not_missing(tmp_path):
    (tmp_path / "file_check").mkdir()
    (tmp_path / "file_check/a.png").touch()
    assert lost_one(tmp_path, RULES["figure"], "a.png cannot be decoded", "file_check/a.png") == "unexplained"


def test_values_are_traced_in_the_try_that_wrote_the_report():
    brief, report = {"kind": "brief"}, {"kind": "report"}
    tool = [{"kind": "tool", "name": "band_power"}, {"kind": "tool_result", "text": '{"n": 3, "power": 20.3712}'}]
    events = [brief, *printed("20.37"), brief, *printed("3 files", "bad channels: 3"), *tool, report, brief]
    trail = Trail("", lambda: list(map(read_event, events)))
    assert trail.first_printed(20.4, Name("power"))[:2] == (9, "band_power")
    assert trail.first_printed(3, Name("bad_count")).source == "cell 2"
    assert trail.first_printed(99, Name("power")) is None


def test_a_passage_is_found_whatever_its_emphasis_and_a_bare_value_by_its_line():
    name = Name("power")
    report = "Intro\nAlpha power:  **1,204.5** µV²\nThe side is left."
    assert report[slice(*place_in_report(report, "alpha power: 1,204.5", 1204.5, name))] == "Alpha power:  **1,204.5"
    assert report[slice(*place_in_report(report, None, 1204.5, name))].startswith("Alpha")
    assert report[slice(*place_in_report(report, None, "LEFT", name))] == "The side is left."
    assert place_in_report(report, None, 7, name) is None
    assert place_in_report("Peak: 10.5\nPower: 10.5", None, 10.5, name) == (11, 22)


def test_no_odd_value_breaks_a_cause_or_the_drawing_of_a_check(tmp_path):
    rng = random.Random(6)
    odd = [0, -1, 5e-324, 1.7e308, -1.7e308, 10**400, 20.37, "", "N2", "[/b] 脑电", "1e999", True, None, {"a": [1]}]
    rules = [
        *(rule for rule in RULES.values() if rule.unit != "artifact" and not rule.official),
        check("numeric", "tolerance", 0, relative=0.1),
        check("set", "f1", []),
        check("sequence", "events", [1.0, 2.5], within=0.5),
        check("sequence", "values", [1.0, 2.5], within=0.5),
        *(check("sequence", mode, ["W", "N2", "N2"], labels="stages") for mode in ("edits", "kappa")),
    ]
    for _ in range(300):
        rule, value = rng.choice(rules), rng.choice([rng.choice(odd), rng.choices(odd, k=rng.randrange(4))])
        result = result_of(rule, rule.compare(value), ParsedField(value=value))
        output = f"{rule.id}: {rng.choices(odd, k=3)}"
        trail = Trail(output, partial(list, map(read_event, printed(output))))
        found = find_cause(AnswerKey(checks=[rule], traps=[TRAP]), [result], trail)
        assert (found is None) == (result.score == 1)
        trail.first_printed(value, Name(rule.id)), place_in_report(output, None, value, Name(rule.id))
        assert max(cell_len(line) for block in check_view(result, 77) for line in block.plain.split("\n")) <= 77
