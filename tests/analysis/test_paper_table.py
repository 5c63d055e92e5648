"""One table for a paper."""

import pytest

import bbcore
from analysis_helpers import CORE, SLEEP, ended, given_run, graded, picked
from helpers import bbtui

SCORES = {"lab/a": (80, 60, 20, 40), "lab/b": (50, 50, 70, 70), "baseline/reference": (100,) * 4}


@pytest.fixture
def published(tmp_path):
    records = [
        ended(f"{task}1", score, model=model, subset=CORE if task in "ab" else SLEEP)
        for model, scores in SCORES.items()
        for task, score in zip("abcd", scores, strict=True)
    ]
    given_run("run", records, judge="lab/b")
    (path := tmp_path / "theirs.csv").write_text("\ufeffModel,overall,sleep_assessment,source\nX_1,99.25,,Li & Wu\n")
    return path


def test_one_float_with_chosen_columns_names_the_best_in_bold_and_published_rows(published):
    columns = [f"--column={name}" for name in ("sleep", "foundational", "overall", "easy", "numeric", "paper_score")]
    flags = "--rename", "lab/b=B & Co", "--rename", "sleep=Night", "--published", published, "--no-intervals"
    source = bbtui("report", "run", *columns, "--column=cost", "--column=coverage", *flags, "-f", "latex").stdout
    assert source.count(r"\begin{table}") == 1
    rows = [line.removesuffix(r" \\").split(" & ") for line in source.splitlines() if line.endswith(r"\\")]
    assert rows[0] == ["Model", "Night", "Foundational", "Overall", "Easy", "Numeric", "Err=0", "Cost", "Cover"]
    assert rows[1][:4] == [r"B \& Co (self{-}judged)", r"\textbf{70.0}", "50.0", r"\textbf{60.0}"]
    assert rows[2][:4] == ["lab/a", "30.0", r"\textbf{70.0}", "50.0"]
    assert rows[1][-2:] == rows[2][-2:] == [r"\textbf{\$2.00}", r"100\%"]
    assert rows[4][:2] == ["baseline/reference", "100.0"] and r"Published: Li \& Wu" in rows[5][0]
    assert rows[6][:4] == [r"X\_1$^\dagger$", "--", "--", "99.25"]
    assert "not measured here" in source and "own suite" in source.partition("caption")[2]


def test_the_other_formats_hold_the_same(published):
    found = bbcore.paper_table("run", published=published, names={"lab/a": "A"})
    rows = picked(found.data()["table"], "name", "published", "overall")
    assert [rows[1], rows[3]] == [["A", False, 50], ["X_1", True, 99.25]]
    assert "| A | **70.0** (" in found.render("markdown") and found.render("html").count('<td class="best"') == 3
    assert found.frame()["sleep"].tolist()[:3] == [70, 30, 100]


def test_a_subset_with_the_name_of_another_column_or_key_keeps_its_own_score():
    names = ["time", "easy", "numeric", "sim", "source", "baseline", "ci"]
    given_run("run", [ended(f"a{n}", n, subset=name) for n, name in enumerate(names)])
    (row,) = bbcore.paper_table("run").flat_rows()
    assert [row[f"{name}_subset"] for name in names] == list(range(7)) and row["baseline"] is False
    (row,) = bbcore.paper_table("run", columns=["time", "time_subset", "easy"]).rows("table")
    assert (row["time"], row["time_subset"], row["easy"]) == (14, 0, 3)


def test_errors_earn_no_bold_and_bring_the_coverage():
    scores = {"a": (50, 50, 50), "b": (40, 40, 40), "lucky": (100, None, None)}
    given_run("run", [ended(f"{t}1", s, model=m) for m in scores for t, s in zip("abc", scores[m], strict=True)])
    table = bbcore.paper_table("run").table("table")
    assert table.headings == ["Model", "Overall", "Cover"] and "least coverage is 33%" in table.note
    assert [(line.name, line.cells[0].bold, line.section) for line in table.lines] == [
        ("a", True, ""),
        ("b", False, ""),
        ("lucky", False, "Unranked"),
    ]


def test_a_table_is_of_one_track_and_a_challenge_keeps_its_known_methods():
    given_run("run", [ended("a1", 50), graded("b1", 30, 60, 10)])
    with pytest.raises(bbcore.UsageError, match="--track guided"):
        bbcore.paper_table("run")
    table = bbcore.paper_table("run", tracks=["challenge"]).table("table")
    assert [line.cells[0].text for line in table.lines] == ["30.0", "60.0", "10.0"]


def test_bad_requests_and_files_name_their_cause(published):
    for options, message in [
        ({"columns": ["overal"]}, "Did you mean 'overall'"),
        ({"names": {"lab/aa": "A"}}, "Did you mean 'lab/a'"),
        ({"published": published, "columns": ["easy"]}, "X_1 has no figure"),
        ({"published": published.with_name("none.csv")}, "none.csv"),
    ]:
        with pytest.raises(bbcore.UsageError, match=message):
            bbcore.paper_table("run", **options)
    for content, message in [
        ("", "needs a first line"),
        ("model;overall\nx;5", "needs a first line"),
        ("model,overal\nx,5", "Did you mean 'overall'"),
        ("model,sleep,sleep_assessment\nx,5,6", "'sleep' twice"),
        ("model,overall\nx,61,5", "line 2 has 3 cells"),
        ("model,overall\n\nx,nan", "line 3: overall is 'nan'"),
        ("model,overall\nx,615", "at most 100"),
        ("model,overall\n,5", "names no model"),
        ('model,overall\n"x,5', "line 2"),
    ]:
        published.write_text(content)
        with pytest.raises(bbcore.UsageError, match=message):
            bbcore.paper_table("run", published=published)
