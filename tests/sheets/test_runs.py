"""A table through the runner, the rescore, the reports, the debugger and the form."""

import re
import shutil
from pathlib import Path

import pytest
from textual.widgets import Input

import bbcore
from bbcore.analysis.audit import doubted_answers
from bbcore.debugger.planning import plan_new
from bbcore.runner.plan import plan_run
from bbcore.runner.table_selection import table_instances, with_todays_answers
from bbcore.store.folder import RunFolder
from consoles import console, see
from helpers import bbtui, finish, start_scripted
from tables import write_recording, write_table

LOOK = """<execute>
import glob, mne, numpy as np
(path,) = glob.glob("input/*")
raw = mne.io.read_raw(path, verbose="error")
wave = raw.get_data()[0]
peak = np.fft.rfftfreq(len(wave), 1 / raw.info["sfreq"])[np.abs(np.fft.rfft(wave)).argmax()]
readable = []
for other in {others!r}:
    try:
        readable.append(open(other, "rb").name)
    except OSError:
        pass
print("RESULT", peak, path, readable)
</execute>"""


def analyst(others):
    def reply(request):
        if len(request["messages"]) == 2:
            return LOOK.format(others=others)
        peak, rest = re.search(r"RESULT (\S+) (.*)", request["messages"][-1]["content"]).groups()
        is_label = "or fast" in request["messages"][1]["content"]
        answer = ("fast" if float(peak) > 8.5 else "slow") if is_label else f"{float(peak) * 1000:g} mHz"
        return f"<solution>answer = {answer}\nI saw {rest}</solution>"

    return reply


def scores(run):
    return {attempt["instance"]: attempt["score"] for attempt in run.show()["attempts"]}


def test_a_run_is_confined_and_rescored_here_and_elsewhere(server, lab, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    peak = {"question": "Where is the peak?", "unit": "Hz", "tolerance": "0.25", "subset": "Resting state"}
    speed = {"question": "Is the rhythm slow or fast?"}
    rows = [peak | {"answer": "8"}, peak | {"file": "b.edf", "answer": "19", "weight": "3"}]
    rows += [speed | {"answer": "slow"}, speed | {"file": "b.edf", "answer": "fast"}]
    table = write_table(lab / "t.csv", *rows)
    listed = bbcore.cases.check(table, build=True)["rows"]
    ids, copies = [row["instance"] for row in listed], [row["copies"][0] for row in listed]
    server.scripts["target"] = analyst([str(table), str(lab / "a.edf"), str(lab / "b.edf"), *copies[:2]])
    run = start_scripted(server, cases=table, tasks=[], limit=None, judge="none")
    finish(run)
    assert scores(run) == dict(zip(ids, (100, 0, 100, 100), strict=True))
    assert {row["subset"]: row["score"] for row in run.report()} == {"cases": 100, "resting-state": 25, "overall": 62.5}
    seen = {request["messages"][1]["content"].partition("I saw ")[2].strip() for request in server.sent_to("parser")}
    assert seen == {f"input/recording.edf {[copy]}" for copy in copies}
    findings = bbcore.analyse(run.name, subsets=["Resting State"])
    assert (findings.runs[0]["suite"], findings.rows("leaderboard")[0]["score"]) == ("table", 25)
    assert [(row["difficulty"], row["score"]) for row in bbcore.analyse(run.name).rows("difficulty")] == [
        ("medium", 50)
    ]
    assert RunFolder(run.path).instance(ids[1]).origin == "b.edf; row 3 of t.csv when the run began"
    shared = RunFolder(bbcore.import_run(run.bundle(tmp_path)["path"], "shared").path)
    assert [one.origin for one in shared.instances()] == [""] * 4
    exported = bbcore.import_run(run.export(tmp_path / "exported.json")[0])
    assert [row["score"] for row in exported.report()] == [row["score"] for row in run.report()]

    # On another machine, with the rows sorted and one corrected.
    calls = len(server.sent_to("target")), len(server.sent_to("parser"))
    moved = bbcore.open_run(shutil.copytree(run.path, tmp_path / "elsewhere" / "copied"))
    lab = lab.rename(tmp_path / "moved")
    shutil.rmtree(tmp_path / "data")
    assert scores(moved) == scores(run)
    with pytest.raises(bbcore.UsageError, match="Give it with --cases"):
        moved.rescore()
    with pytest.raises(bbcore.UsageError, match="Give it with --cases"):
        bbcore.dry_run(bbcore.RunSpec(like=str(moved.path)))
    rows[1]["answer"] = "9"
    done = bbtui("rescore", moved.path, "--cases", write_table(lab / "t.csv", *rows[::-1]))
    assert done.returncode == 0, done.stderr
    assert bbcore.analyse(moved.path).warnings == []
    write_table(lab / "t.csv", *rows[::-1])
    assert "its table was saved after these scores" in bbcore.analyse(moved.path).warnings[0]
    assert "From your table: b.edf" in bbtui("show", moved.path, ids[1]).stdout
    assert "Row 4 (b.edf): it was 19 ± 0.25, and is now the number 9 ± 0.25 Hz." in done.stderr
    assert f"moved 1 score:\n  {ids[1]}  openai/target codeact  0.0 → 100.0\n" in done.stderr
    assert "Overall, openai/target codeact: 62.5 → 100.0" in done.stderr
    assert [(one["instance"], one["before"], one["after"]) for one in moved.moved()] == [(ids[1], 0, 100)]
    assert (len(server.sent_to("target")), len(server.sent_to("parser"))) == (calls[0], calls[1] + 2)
    assert bbcore.dry_run(bbcore.RunSpec(like=str(moved.path), subsets=["resting state"]))["instances"] == 2
    assert all(
        file.path.is_file()
        for one in RunFolder(moved.path).instances()
        if one.id in ids[:2]
        for file in one.brief.inputs
    )


def test_the_end_of_a_run_names_the_row_that_the_models_agree_against(server, lab):
    server.scripts["target"] = server.scripts["other"] = lambda _: "<solution>answer = 64</solution>"
    table = write_table(lab / "t.csv", {"answer": "64"}, {"file": "b.edf", "answer": "63"})
    run = start_scripted(server, models=["openai/target", "openai/other"], cases=table, tasks=[], limit=None)
    finish(run)
    assert list(doubted_answers(RunFolder(run.path))) == [
        "2 models gave 64 where the table has 63: b.edf; row 3 of t.csv when the run began."
    ]

    # Neither a repeat nor a rescore that leaves the corrected row out may hide that it is not applied.
    like = bbcore.RunSpec(like=run.name)
    assert not plan_run(like, offline=True).manifest.behind_its_table
    write_table(table, {"answer": "64"}, {"file": "b.edf", "answer": "64"})
    plan = plan_run(like, offline=True)
    assert plan.manifest.behind_its_table and "the table has others now" in " ".join(plan.notices)
    run.rescore(keep_keys=True)
    finish(run)
    assert "its table has other answers" in bbcore.analyse(run.name).warnings[0]


def test_each_kind_of_answer_can_earn_full_marks(server, lab):
    write_recording(lab / "night.edf", 1, seconds=120, rate=10)
    (lab / "expert.txt").write_text("W\nN2\n?\nREM\n")
    answers = [
        {"answer": "-1.5e-7", "tolerance": "1%"},
        {"answer": "Fp1; T3"},
        {"answer": "alpha (O1) > theta (Fz)"},
        {"answer": "none", "choices": "blink; muscle"},
        {"answer": "1; 2.5", "tolerance": "0.2", "unit": "s"},
        {"answer": "expert.txt"},
        {"answer": "It is a night with little sleep."},
    ]
    table = write_table(
        lab / "t.csv", *({"file": "night.edf", "field": f"Part {n}"} | a for n, a in enumerate(answers))
    )
    settings = {"models": ["baseline/reference"], "parser": "rules", "cases": table, "tasks": []}
    (attempt,) = finish(start_scripted(server, **settings))
    assert [(check["unit"], check["score"]) for check in attempt["checks"]] == [
        (unit, 1) for unit in ("numeric", "set", "sequence", "set", "sequence", "artifact", "semantic")
    ]
    assert "It is a night with little sleep." in server.sent_to("judge")[0]["messages"][0]["content"]


def test_a_rescore_says_where_the_model_was_offered_other_choices(lab):
    def notices(**changes):
        with_todays_answers(old, write_table(lab / "t.csv", row | changes), 0, said := [])
        return " ".join(said)

    row = {"answer": "left", "choices": "left; right"}
    old = table_instances(bbcore.RunSpec(cases=write_table(lab / "t.csv", row), seed=0), [])
    assert "not told" not in notices(answer="right")
    assert "not told the choices, unit or form that the table now has in row 2." in notices(
        answer="both", choices="left; right; both"
    )


def test_none_among_a_lists_choices_is_the_empty_list_and_no_member(lab):
    rows = [{"answer": "none"}, {"file": "b.edf", "answer": "blink; muscle"}]
    table = write_table(lab / "t.csv", *(row | {"choices": "none; blink; muscle"} for row in rows))
    for instance in table_instances(bbcore.RunSpec(cases=table), []):
        assert instance.brief.instruction.endswith("from: none; blink; muscle.")
        assert instance.fields[0].choices == ["blink", "muscle"]


def test_the_model_and_the_parser_are_told_the_form_and_no_answer(lab):
    rows = [{"field": "Peak", "answer": "9.75", "tolerance": "0.125", "unit": "Hz"}]
    rows += [{"field": "Side", "answer": "left", "choices": "left; right"}, {"rubric": "It warns of blinks."}]
    spec = bbcore.RunSpec(cases=write_table(lab / "t.csv", *rows), models=["baseline/silent"])
    (instance,) = plan_run(spec).instances
    assert instance.brief.instruction == (
        "Q?\n\nState in your report:\n- Peak. Give one number, in Hz.\n- Side. Give one of: left; right."
    )
    assert not re.search(r"9\.75|125|blinks", "".join(field.model_dump_json() for field in instance.parser_fields))
    for flags, words in (({"official": lab}, "two suites"), ({"models": ["baseline/careless"]}, "no trap")):
        with pytest.raises(bbcore.UsageError, match=words):
            plan_run(spec.model_copy(update=flags))
    path, _ = plan_new(instance.id, {"cases": str(spec.cases)})
    assert RunFolder(Path(path)).instances() == [instance]
    assert RunFolder(Path(plan_new(instance.id, {})[0])).manifest.cases == str(spec.cases)


async def test_the_form_counts_a_table_and_shows_its_problems(lab):
    write_table(lab / "good.csv", {"answer": "1"}, {"file": "b.edf", "answer": "2"})
    write_table(lab / "bad.csv", {"answer": "1.5"})
    async with console() as pilot:
        await pilot.press("n")
        field = pilot.app.screen.query_one("#cases", Input)
        field.value = str(lab / "good.csv")
        await see(pilot, "2 instances")
        field.value = str(lab / "bad.csv")
        await see(pilot, "Row 2, tolerance")
