"""What a report ranks on, what it marks, and which files it may replace."""

import pytest

import bbcore
from analysis_helpers import SLEEP, ended, given_run, picked


def board(scores, **facts):
    records = [
        ended(f"{chr(97 + place)}1", score, model=model, **facts)
        for model, own in scores.items()
        for place, score in enumerate(own)
    ]
    return bbcore.analyse(given_run("run", records).path)


def order(findings):
    return [(line.labels[0], line.section) for line in findings.table("leaderboard").lines]


def overall(findings, *keys):
    return picked([row for row in findings.rows("leaderboard") if row["subset"] == "overall"], *keys)


def test_an_error_on_the_hardest_instance_buys_no_place():
    findings = board({"erring": [100, 100, 100, 60, None], "sound": [100, 100, 100, 100, 0]})
    assert order(findings) == [("sound", ""), ("erring", "")]
    assert overall(findings, "score", "rank", "shared_score", "shared_instances", "against_best") == [
        [90, 2, 90, 4, -10],
        [80, 1, 100, 4, None],
    ]
    for format in ("markdown", "latex", "html"):
        assert "ranked by Shared" in findings.render(format)


def test_a_row_that_lacks_too_many_is_unranked_and_narrows_no_other():
    findings = board({"erring": [100, 100, None], "weak": [100, 50, 0], "strong": [100, 0, 100], "down": [None] * 3})
    assert order(findings) == [("strong", ""), ("weak", ""), ("erring", "Unranked"), ("down", "Unranked")]
    assert overall(findings, "rank", "shared_instances") == [[None, None], [2, 3], [1, 3], [None, None]]
    assert "Shared" not in findings.table("leaderboard").headings


def test_rows_whose_errors_leave_little_in_common_are_not_all_ranked():
    scores = {f"m{row}": [None if place // 2 == row else 50 for place in range(20)] for row in range(8)}
    ranks = overall(board(scores), "rank", "shared_instances")
    assert ranks == [[1, 10]] * 5 + [[None, None]] * 3


def test_leaving_out_a_hard_subset_or_a_bad_repeat_buys_no_place():
    easy = [ended(f"{task}1", 80, model="all") for task in "abcd"]
    given_run("all", [*easy, ended("z1", 0, model="all", subset=SLEEP)])
    given_run("easy", [ended(f"{task}1", 70, model="easy") for task in "abcd"])
    assert [line.labels[0] for line in bbcore.analyse("easy", "all").table("leaderboard").lines] == ["all", "easy"]
    both = {"a": ((90, 90), (0, None)), "b": ((100, 100), (0, 0))}
    records = [
        ended(f"{task}1", score, model=model, repeat=repeat)
        for model, tasks in both.items()
        for task, scores in zip("xy", tasks, strict=True)
        for repeat, score in enumerate(scores, 1)
    ]
    assert order(bbcore.analyse(given_run("repeats", records).path)) == [("b", ""), ("a", "")]


def test_going_without_a_judge_buys_no_place():
    given_run("judged", [ended(f"{task}1", 70, model="judged") for task in "ab"], judge="j")
    given_run("unjudged", [ended(f"{task}1", 100, model="unjudged", skipped=1) for task in "ab"])
    assert overall(bbcore.analyse("unjudged", "judged"), "model", "rank") == [["unjudged", None], ["judged", 1]]


def test_every_format_marks_a_row_that_judged_itself_or_was_retried():
    failed = ended("a1", 0, model="lucky", ending="turn_limit")
    again = ended("a1", 100, model="lucky").model_copy(update={"number": 2})
    recovered = ended("a1", 10, model="fair").model_copy(update={"number": 2})
    records = [failed, again, ended("a1", 50, model="mini"), ended("a1", None, model="fair"), recovered]
    models = {
        "mini": {"model": "gpt-4o-mini"},
        "openai/gpt-4o-mini": {"model": "openai/gpt-4o-mini"},
    }
    given_run("run", records, models=models, judge="openai/gpt-4o-mini")
    findings = bbcore.analyse("run")
    assert order(findings) == [("lucky (retried)", ""), ("mini (self-judged)", ""), ("fair", "")]
    assert overall(findings, "self_judged", "retried") == [[False, 1], [True, 0], [False, 0]]
    for found in (findings, bbcore.diff("run:mini", "run:lucky")):
        for format in ("markdown", "latex", "html"):
            assert all(words in found.render(format) for words in ("(retried)", "judged)", "its own judge"))
        assert "self_judged" in found.render("csv")


def test_a_label_of_an_earlier_try_is_not_the_cause_of_a_later_one():
    first = ended("a1", 40, cause="trap")
    folder = given_run("run", [first])
    bbcore.open_run("run").triage.label("acceptable", first.attempt)
    with folder.journal_path.open("a") as journal:
        print(first.model_copy(update={"number": 2}).model_dump_json(), file=journal)
    assert picked(bbcore.analyse("run").rows("causes"), "cause") == [["trap"]]


def test_an_override_stays_with_the_answer_that_it_was_made_on():
    first = ended("a1", 0)
    folder, run = given_run("run", [first]), bbcore.open_run("run")
    assert run.triage.override(first.attempt, "it", 1, "10.3 is near enough") == 100
    with folder.journal_path.open("a") as journal:
        print(first.model_copy(update={"number": 2}).model_dump_json(), file=journal)
    assert {row["reviewed_score"] for row in run.report()} == {None}
    assert (run.show()["attempts"][0]["reviewed_score"], run.show("overridden")["attempts"]) == (None, [])
    (row,) = run.triage.labels()
    assert (row["overrides"], picked(row["earlier_overrides"], "reason", "try")) == ([], [["10.3 is near enough", 1]])
    assert run.triage.override(first.attempt, "it", 0.5, "Half of it") == 50


def test_a_file_is_replaced_only_if_it_was_named_or_is_as_we_wrote_it(tmp_path):
    first, paper = board({"m": [10, 20]}), tmp_path / "paper"
    second = bbcore.analyse(given_run("second", [ended("a1", 30)]).path)
    paper.mkdir()
    (paper / "report.tex").write_text("My paper")
    with pytest.raises(bbcore.UsageError, match=r"report\.tex"):
        first.save(paper, "csv", "latex")
    assert [(path.name, path.read_text()) for path in paper.iterdir()] == [("report.tex", "My paper")]

    first.save(paper / "report.tex")
    second.save(paper, "latex")
    assert (paper / "report.tex").read_text() == second.render("latex")
    (paper / "report.tex").write_text(second.render("latex") + "% My caption\n")
    with pytest.raises(bbcore.UsageError, match=r"report\.tex"):
        first.save(paper, "latex")

    (paper / "figure-units.png").write_text("My figure")
    with pytest.raises(bbcore.UsageError, match=r"figure-units\.png"):
        first.only("leaderboard", "units").save(paper / "figure.png")
