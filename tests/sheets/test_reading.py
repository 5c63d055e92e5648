"""How a table's cells are understood."""

import datetime
import re
import zipfile

import openpyxl
import pytest

import bbcore
from tables import write_table


def checked(lab, *rows):
    return bbcore.cases.check(write_table(lab / "t.csv", *rows))


def understood(found):
    assert found["problems"] == []
    return [row["understood"] for row in found["rows"]]


def from_text(lab, text, encoding="utf-8"):
    (lab / "t.csv").write_bytes(text.encode(encoding))
    return bbcore.cases.check(lab / "t.csv")


def places(remarks):
    return [(*remark["rows"], remark["column"]) for remark in remarks]


ANSWERS = [
    ({"answer": "12"}, "the number 12 exactly"),
    ({"answer": "10.5", "tolerance": "0.5", "unit": "Hz"}, "the number 10.5 ± 0.5 Hz"),
    ({"answer": "−2.5e1 µV", "tolerance": "±4 %"}, "the number -25 ± 1 µV (4% of it)"),
    ({"answer": "0.3 s", "tolerance": "20 ms"}, "the number 0.3 ± 0.02 s"),
    ({"answer": "10.5 ± 0.5 Hz"}, "the number 10.5 ± 0.5 Hz"),
    ({"answer": "85%", "tolerance": "2"}, "the number 85 ± 2 %"),
    ({"answer": "1,234.5", "tolerance": "1"}, "the number 1234.5 ± 1"),
    ({"answer": "1.234,5", "tolerance": "1"}, "the number 1234.5 ± 1"),
    ({"answer": "\uff17", "tolerance": "NA", "unit": "-", "rubric": "n/a"}, "the number 7 exactly"),
    ({"answer": "12 345"}, "the number 12345 exactly"),
    ({"answer": "9", "tolerance": "1", "question": "The peak, in Hz?"}, "the number 9 ± 1 Hz"),
    ({"answer": "9", "tolerance": "1", "question": "In minutes 2 to 4, where is the peak?"}, "the number 9 ± 1"),
    ({"answer": "TRUE"}, "the label 'yes', yes or no"),
    ({"answer": "T3"}, "the label 'T3', in any spelling of the channel"),
    ({"answer": "N2"}, "the label 'N2', in any spelling of the stage"),
    ({"answer": "R", "question": "Which side?"}, "the label 'R', in these very words"),
    ({"answer": "2-back"}, "the label '2-back', in these very words"),
    ({"answer": "LEFT", "choices": "left/right"}, "the label 'left', one of left; right"),
    ({"answer": "8-12", "choices": "4-8; 8-12"}, "the label '8-12', one of 4-8; 8-12"),
    ({"answer": "Fp1, Fp2 and F3"}, "a set, by F1: Fp1; Fp2; F3"),
    ({"answer": "None"}, "a set, by F1: none"),
    ({"answer": "[Cz]"}, "a set, by F1: Cz"),
    ({"answer": "3; 7"}, "a set, by F1: 3; 7"),
    ({"answer": "alpha > theta > beta"}, "a ranking, by Kendall's tau: alpha; theta; beta"),
    ({"answer": "W W N1 N2"}, "a sequence, place by place: W; W; N1; N2"),
    ({"answer": "W, N1, N2", "mode": "edits"}, "a sequence, by edit distance: W; N1; N2"),
    ({"answer": "2,5; 1,5", "tolerance": "0,2"}, "numbers in order: 2.5; 1.5, each ± 0.2"),
    ({"answer": "3.5, 20", "tolerance": "1", "unit": "s"}, "times in any order, by F1: 3.5; 20, each ± 1 s"),
    (
        {"answer": "2; 9", "tolerance": "30 s", "unit": "min", "mode": "events"},
        "times in any order, by F1: 120; 540, each ± 30 s",
    ),
    ({"answer": "120", "tolerance": "5 percent"}, "the number 120 ± 6 (5% of it)"),
    (
        {"answer": "9", "tolerance": "20 ms", "question": "The patient's P50 in the first 5 minutes?"},
        "the number 9 ± 20 ms",
    ),
    (
        {
            "answer": "9",
            "tolerance": "20 ms",
            "question": "The second peak of the H reflex after S1, in the last hour?",
        },
        "the number 9 ± 20 ms",
    ),
    ({"answer": "85 ± 5%", "unit": "percent"}, "the number 85 ± 5 percent"),
    ({"answer": "It is slow, as in a diffuse lesion"}, "prose for the judge: It is slow, as in a diffuse lesion"),
    ({"answer": "spike and wave"}, "prose for the judge: spike and wave"),
    ({"rubric": "- names the slowing\n- Does it give a side?"}, "a rubric of 2 points"),
]


def test_the_check_follows_from_the_answer(lab):
    found = checked(lab, *({"question": f"Q{number}?"} | row for number, (row, _) in enumerate(ANSWERS)))
    assert understood(found) == [meaning for _, meaning in ANSWERS]


FAULTS = [
    ({"answer": "10.5"}, "tolerance", "needs a tolerance"),
    ({"answer": "3,7"}, "tolerance", "For a list, write 3; 7"),
    ({"answer": "1,234"}, "answer", "may be 1.234 or 1234"),
    ({"answer": "1,234", "tolerance": "0.5"}, "answer", "may be 1.234 or 1234"),
    ({"answer": "1,234,567"}, "answer", "one number or several"),
    ({"answer": "8-12"}, "answer", "neither one number nor a label"),
    ({"answer": "<5"}, "answer", "neither one number nor a label"),
    ({"answer": "1O.5", "tolerance": "1"}, "answer", "no number"),
    ({"answer": "3 spindles"}, "answer", "a number with words"),
    ({"answer": "10-May", "tolerance": "1"}, "answer", "a date"),
    ({"answer": "Okt 50"}, "answer", "a date"),
    ({"answer": "7:30"}, "answer", "a date or a time"),
    ({"answer": "4", "tolerance": "01.05.2026"}, "tolerance", "a date"),
    ({"answer": "4", "tolerance": "-1"}, "tolerance", "no tolerance"),
    ({"answer": "4 ms", "unit": "s"}, "answer", "Use one unit"),
    ({"answer": "85 ± 5%"}, "answer", "may be the unit"),
    ({"answer": "1; 2", "tolerance": "5%"}, "tolerance", "in their unit"),
    ({"answer": "12.5", "tolerance": "30 s", "question": "How many minutes until sleep?"}, "answer", "Write its unit"),
    ({"answer": "12.5", "tolerance": "30 s", "field": "latency_min"}, "answer", "Write its unit"),
    ({"answer": "12.5", "tolerance": "30 ms", "question": "In which second is it?"}, "answer", "Write its unit"),
    ({"answer": '"'}, "answer", "another row's value"),
    ({"answer": "4", "question": "Same as above"}, "question", "another row's value"),
    ({"answer": "2; 9", "tolerance": "1", "unit": "Hz", "mode": "events"}, "mode", "for times"),
    ({"answer": "3, 10,20", "tolerance": "1"}, "answer", "with semicolons"),
    ({"answer": "alpha >= beta"}, "answer", "no tie"),
    ({"answer": ";"}, "answer", "no answer"),
    ({"answer": "#DIV/0!"}, "answer", "a spreadsheet's error"),
    ({"answer": "=B2*2"}, "answer", "a formula with no result"),
    ({"answer": "n/a"}, "answer", "no answer"),
    ({}, "answer", "It is empty"),
    ({"answer": "up", "choices": "left; right"}, "answer", "not among the choices"),
    ({"answer": "4", "tolerance": "1", "rubric": "Is it so?"}, "tolerance", "no use"),
    ({"answer": "4", "weight": "0"}, "weight", "above 0"),
    ({"answer": "4", "difficulty": "tough"}, "difficulty", "not easy"),
    ({"answer": "4", "subset": "Overall"}, "subset", "another name"),
    ({"answer": "4", "annotations": "some"}, "annotations", "not yes or no"),
    ({"answer": "4", "question": ""}, "question", "It is empty"),
    ({"answer": "4", "file": "aa.edf"}, "file", "Did you mean 'a.edf'"),
    ({"answer": "4", "file": "t.csv"}, "file", "the table itself"),
    ({"answer": "4", "file": "broken.edf"}, "file", "cut short"),
    ({"answer": "4", "file": "bare.txt"}, "file", "the column sfreq"),
    ({"answer": "night.txt", "file": "a.edf; night.txt"}, "answer", "this very hypnogram"),
]


def test_every_problem_is_listed_at_once_by_row_and_column(lab):
    (lab / "broken.edf").write_bytes((lab / "a.edf").read_bytes()[:-100])
    (lab / "bare.txt").write_text("\n".join(f"{number / 7:.3f}" for number in range(99)))
    (lab / "night.txt").write_text("W\nN1\nN2\n")
    found = checked(lab, *({"question": f"Q{number}?"} | row for number, (row, _, _) in enumerate(FAULTS)))
    by_place = {(row, one["column"]): one["message"] for one in found["problems"] for row in one["rows"]}
    assert sorted(by_place) == [(row, column) for row, (_, column, _) in enumerate(FAULTS, 2)]
    assert [words for row, (_, column, words) in enumerate(FAULTS, 2) if words not in by_place[row, column]] == []
    with pytest.raises(bbcore.UsageError, match="problems to fix") as raised:
        bbcore.dry_run(bbcore.RunSpec(cases=lab / "t.csv", models=["baseline/silent"]))
    assert raised.value.problems == [one["text"] for one in found["problems"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file;question;answer;tolerance\r\na.edf;Peak, in µV?;10,5;0,5\r\nTotal;;10,5;\r\n", "cp1252"),
        (
            'Our "EEG" questions,,\n,,\n\nFILE , Question,Answer:,Tolerance\n\nA.EDF,"Peak, in µV?",10.5,.5\nChecked\n',
            "utf-8-sig",
        ),
        ("notes\tAnswer (µV)\tFile name\tquestion\ttolerance\n\t10.5\t.\\a.edf\tPeak,  in µV?\t0.5\n", "utf-16"),
        (
            'sep=;\nfile;question;answer;tolerance\na.edf;"Peak,\nin µV?";="10.5";0.5\nfile;question;answer\n',
            "utf-8",
        ),
    ],
)
def test_a_table_is_read_as_people_save_it(lab, text, encoding):
    plain = checked(lab, {"question": "Peak, in µV?", "answer": "10.5", "tolerance": "0.5"})
    found = from_text(lab, text, encoding)
    assert understood(found) == ["the number 10.5 ± 0.5 µV"]
    assert found["rows"][0]["instance"] == plain["rows"][0]["instance"]


@pytest.mark.parametrize(
    ("answer", "tolerance", "reference"),
    [
        ("1,234", "0,5", 1.234),
        ("1,234", "1", None),
        ("1,234", "0.5", None),
        ("1.234", "0.5", 1.234),
        ("1.234", "1", None),
        ("1.234", "0,5", None),
    ],
)
def test_three_digits_after_a_mark_are_read_only_with_evidence(lab, answer, tolerance, reference):
    found = from_text(lab, f"file;question;answer;tolerance\na.edf;Q?;{answer};{tolerance}\n")
    assert [row["reference"] for row in found["rows"]] == ([reference] if reference else [])
    assert places(found["problems"]) == ([] if reference else [(2, "answer")])
    assert places(found["warnings"]) == [(2, "answer")] * (answer == "1,234" and bool(reference))


@pytest.mark.parametrize(
    ("headings", "cells", "meaning", "warned"),
    [
        ("answer,Tolerance %", "120,5", "the number 120 ± 6 (5% of it)", []),
        ("answer,Tolerance (± in percent)", "120,5", "the number 120 ± 6 (5% of it)", []),
        ("answer,Tolerance (percentage)", "120,5", "the number 120 ± 6 (5% of it)", []),
        ("answer,Tolerance (% of answer)", "120,5", "the number 120 ± 6 (5% of it)", []),
        ("answer,Tolerance (relative)", "120,5", "the number 120 ± 5", [(1, "tolerance")]),
        ("Answer (in minutes),tolerance", "[2; 1],1", "numbers in order: 2; 1, each ± 1 minutes", []),
        ("Answer (s),tolerance", "12,1", "the number 12 ± 1 s", []),
        ("Answer(s),tolerance", "12,1", "the number 12 ± 1", [(1, "answer")]),
        ("Answer (Hz)", "T7", "the label 'T7', in any spelling of the channel", []),
        ("Answer (Hz),choices", "50,50; 60", "the label '50', one of 50; 60", []),
        ("answer,Weight (kg)", "12,72", "the number 12 exactly", [("",)]),
    ],
)
def test_a_unit_in_a_heading_is_that_of_the_bare_numbers_below(lab, headings, cells, meaning, warned):
    found = from_text(lab, f"file,question,{headings}\na.edf,Q?,{cells}\n")
    assert (understood(found), places(found["warnings"]), found["rows"][0]["weight"]) == ([meaning], warned, 1)


def test_a_later_header_gives_its_own_units_and_must_have_the_same_columns(lab):
    first = "file,question,Answer (Hz),tolerance,weight\na.edf,Peak?,10,1,2\nfile,question,"
    found = from_text(lab, first + "Answer (ms),Tolerance %,weight\na.edf,Latency?,300,5,1\n")
    assert understood(found) == ["the number 10 ± 1 Hz", "the number 300 ± 15 ms (5% of it)"]
    assert places(from_text(lab, first + "answer,weight,tolerance\na.edf,Latency?,300,1,20\n")["problems"]) == [(3, "")]


def test_a_slip_in_the_layout_is_never_passed_over(lab):
    assert places(from_text(lab, "file,question,answer,tolerance\na.edf,Q?,10,5,\n")["problems"]) == [(2, "")]
    assert "'tolerance'" in from_text(lab, "file,question,answer,tolerence\na.edf,Q?,10,1\n")["problems"][0]["text"]
    assert places(from_text(lab, "file,question,answer,Answer\na.edf,Q?,1,2\n")["problems"]) == [(1, "answer")]
    assert places(checked(lab, {"answer": "1"}, {"answer": "2"})["problems"]) == [(3, "field")]
    assert places(checked(lab, {"answer": "1"}, {"answer": "1"})["warnings"]) == [(3, "")]
    for text, words in (
        ("file,question,result\na.edf,Q?,1\n", "no column named answer"),
        ('file,question,answer\na.edf,"Q?,1\nb.edf,Q?,2\n', "line 2: a quote is opened"),
        ("file,question,answer\n", "no rows"),
    ):
        with pytest.raises(bbcore.UsageError, match=words):
            from_text(lab, text)


def test_rows_of_one_question_inform_each_other(lab):
    files = [f"{name}.edf" for name in "abc"]
    bad = checked(lab, *({"file": f, "answer": a} for f, a in zip(files, ("Fp1; T7", "Cz", "none"), strict=True)))
    assert [row["reference"] for row in bad["rows"]] == [["Fp1", "T7"], ["Cz"], []]
    times = checked(lab, {"answer": "2; 1", "tolerance": "0.5"}, {"file": "b.edf", "answer": "none", "mode": "f1"})
    assert [(row["mode"], row["reference"]) for row in times["rows"]] == [("values", [2, 1]), ("values", [])]
    eyes = checked(lab, *({"file": f, "answer": a} for f, a in zip(files, ("open", "closed", "Open"), strict=True)))
    assert understood(eyes)[1] == "the label 'closed'; the parser picks from Open; closed; other"
    assert {row["instruction"] for row in eyes["rows"]} == {"Q?"}


def test_rows_of_one_question_are_scored_alike_or_the_difference_is_named(lab):
    def both(first, second, **shared):
        return checked(lab, shared | first, shared | {"file": "b.edf"} | second)

    ordered = both({"answer": "3; 1; 2", "mode": "positions"}, {"answer": "1; 3; 2"})
    assert [row["mode"] for row in ordered["rows"]] == ["positions"] * 2
    # A form of its own would tell the model that there are none.
    times = both({"answer": "3; 7 s"}, {"answer": "none"}, tolerance="1")
    assert {row["instruction"] for row in times["rows"]} == {"Q?\n\nGive a list of numbers, in s."}
    for other in ("3,10,20", "3.5; 10"):
        assert places(both({"answer": other}, {"answer": "12,45"}, tolerance="1")["problems"]) == [(3, "answer")]
    assert both({"answer": "3,5; 10"}, {"answer": "12,45"}, tolerance="1")["rows"][1]["reference"] == [12.45]
    assert places(both({"answer": "3", "tolerance": "1"}, {"answer": "7"})["warnings"]) == [(3, "tolerance")]
    assert places(both({"answer": "3 min"}, {"answer": "7"}, tolerance="30 s")["warnings"]) == [(2, 3, "unit")]
    assert understood(both({"answer": "Y"}, {"answer": "yes"})) == ["the label 'yes', yes or no"] * 2
    for pair in (("L", "left"), ("N2", "N2?")):
        assert places(both(*({"answer": one} for one in pair))["warnings"]) == [(2, 3, "answer")]
    assert places(both({"answer": "up", "choices": "up; down"}, {"answer": "dwon"})["warnings"]) == [(3, "choices")]
    assert places(both({"answer": "O1; T7; O1"}, {"answer": "O1; O2"})["warnings"]) == [(2, "answer")]
    assert both({"answer": "300; 450"}, {"answer": "9"}, unit="ms")["rows"][0]["instruction"].endswith("list, in ms.")


def test_cases_that_are_filed_or_read_unlike_their_neighbours_are_named(lab):
    def both(column, first, second, **shared):
        rows = ({"question": f"Q{n}?", "answer": "1", column: one} | shared for n, one in enumerate((first, second)))
        found = checked(lab, *rows)
        return places(found["problems"]), places(found["warnings"])

    assert both("subset", "AHI < 15", "AHI ≥ 15") == ([(2, 3, "subset")], [])
    assert both("task", "CS+", "CS-") == ([(2, 3, "task")], [])
    assert both("subset", "Resting state", "resting-state") == both("subset", "Sleep", "Sleep Assessment") == ([], [])
    assert both("subset", "Sleep", "") == ([], [(3, "subset")])
    (lab / "night.txt").write_text("W\nN1\nN2\n")
    assert both("epoch_seconds", "20", "", file="night.txt") == ([], [(2, 3, "file")])


def test_a_constant_answer_that_scores_well_is_named(lab):
    def warnings(*answers, **more):
        rows = ({"file": f"{name}.edf", "answer": answer} | more for name, answer in zip("abcd", answers, strict=True))
        return [one["text"] for one in checked(lab, *rows)["warnings"]]

    assert warnings("no", "no", "yes", "no")[0].startswith("Rows 2-5, answer: Always answering 'no' would score 75 ")
    assert "'10' would score 100 " in warnings("9", "10", "10.5", "11", tolerance="1")[0]
    assert warnings("no", "yes", "yes", "no") == warnings("9", "10", "10.5", "11", tolerance="0.2") == []


def test_a_reading_that_may_not_be_meant_is_warned_of(lab):
    doubtful = [
        ({"answer": "85%", "tolerance": "5%"}, "tolerance"),
        ({"answer": "85", "tolerance": "5%", "question": "The efficiency, in percent?"}, "tolerance"),
        ({"answer": "9; 10 Hz"}, "tolerance"),
        ({"answer": "85%", "tolerance": "0.05"}, "tolerance"),
        ({"answer": "0", "tolerance": "5%"}, "tolerance"),
        ({"answer": "10 Hz"}, "tolerance"),
        ({"answer": "100 200"}, "answer"),
        ({"answer": "drowsy"}, "choices"),
        ({"answer": "1", "question": "How many channels has a.edf?"}, "file"),
    ]
    found = checked(lab, *({"question": f"Q{number}?"} | row for number, (row, _) in enumerate(doubtful)))
    warned = sorted((row, one["column"]) for one in found["warnings"] for row in one["rows"])
    assert warned == [(row, column) for row, (_, column) in enumerate(doubtful, 2)]


def test_an_id_outlasts_sorting_a_corrected_answer_and_a_renamed_file(lab):
    rows = [{"field": "x", "answer": "1"}, {"field": "y", "answer": "2"}, {"file": "b.edf", "answer": "left"}]
    before = [row["instance"] for row in checked(lab, *rows)["rows"]]
    (lab / "b.edf").rename(lab / "z.edf")
    rows[0] |= {"answer": "1.5", "tolerance": "1", "unit": "Hz", "weight": "2"}
    rows[2] |= {"file": "z.edf", "answer": "right", "choices": "left; right"}
    assert [row["instance"] for row in checked(lab, *rows[::-1])["rows"]] == before[::-1]
    assert len(set(before)) == 2


def workbook(lab, *rows, formats=()):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Questions")
    for row in (["Our questions"], [], ["File", "Question", "Answer", "Tolerance", "Field", "Scored on"], *rows):
        sheet.append(row)
    for place, form in dict(formats).items():
        sheet[place].number_format = form
    return book, sheet, lab / "t.xlsx"


def test_a_workbooks_cells_are_taken_as_they_are_stored(lab):
    book, sheet, path = workbook(
        lab,
        ["a.edf", "Q1?", 1234, None, None, datetime.date(2026, 5, 10)],
        ["a.edf", "Q2?", 0.857, 2],
        ["a.edf", "Q3?", 1.234, 0.07],
        ["a.edf", "Q4?", 85, 2],
        ["a.edf", "Q5?", False],
        ["a.edf", "Q6?", 1, None, "x"],
        [None, None, 2, None, "y"],
        formats={"C4": "#,##0", "C5": "0%", "D6": "0%", "C7": '0"%"'},
    )
    sheet.merge_cells("A9:A10")
    sheet.merge_cells("B9:B10")
    book.save(path)
    found = bbcore.cases.check(path)
    assert understood(found) == [
        "the number 1234 exactly",
        "the number 85.7 ± 2 %",
        "the number 1.234 ± 0.08638 (7% of it)",
        "the number 85 ± 2",
        "the label 'no', yes or no",
        "the number 1 exactly",
        "the number 2 exactly",
    ]
    assert (found["instances"], found["rows"][0]["row"]) == (6, 4)


def test_a_date_or_a_formula_with_no_result_is_named_and_a_result_is_read(lab):
    rows = [datetime.datetime(2026, 5, 10), datetime.time(7, 30), "=1+1", "=2+2", "=3+3"]
    book, _, path = workbook(lab, *(["a.edf", f"Q{number}?", answer] for number, answer in enumerate(rows)))
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():  # XlsxWriter stores 0 for what it has not calculated
            content = re.sub(rb"(2\+2</f>)<v ?/?>(</v>)?", rb"\1<v>0</v>", content)
            archive.writestr(name, re.sub(rb"(3\+3</f>)<v ?/?>(</v>)?", rb"\1<v>6</v>", content))
    found = bbcore.cases.check(path)
    assert places(found["problems"]) == [(row, "answer") for row in (4, 5, 6, 7)]
    assert [row["reference"] for row in found["rows"]] == [6]


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_the_example_has_no_problem_and_replaces_nothing(tmp_path, name):
    table, *_ = bbcore.cases.new(tmp_path / "new" / name)
    found = bbcore.cases.check(table)
    assert (len(found["rows"]), found["instances"], found["problems"], found["warnings"]) == (16, 12, [], [])
    with pytest.raises(bbcore.UsageError, match="exists"):
        bbcore.cases.new(table)


def test_two_questions_whose_short_names_are_the_same_stay_two_tasks(lab):
    rows = [{"question": f"Mean power of sensor {number}?", "answer": "9"} for number in (12, 407, 1)]
    first, second, third = (row["task"] for row in checked(lab, *rows)["rows"])
    assert first != second and first.startswith("mean_power_f657") and second.startswith("mean_power_f657")
    assert re.fullmatch("mean_power_[0-9a-f]{4}", third)
