"""Reading, filtering and checking a tree of cases."""

import pytest

from bbcore.base.errors import UsageError
from bbcore.paradigms.query import query
from bbcore.runner.selection import select_instances
from bbcore.runner.spec import RunSpec
from helpers import bbtui, metric, write_case


def select(place, **filters):
    return select_instances(RunSpec(official=place, **filters))


@pytest.fixture
def tree(tmp_path):
    write_case(tmp_path, "case2_01", meta={"difficult": 2.5, "original_dataset": "HMC"})
    write_case(tmp_path, "case10_01", meta={"difficult": 0})
    write_case(tmp_path, "case10_02")
    write_case(tmp_path, "case2_01", "sleep_assessment", meta={"difficult": "1.5"})
    (tmp_path / "benchmarks/sleep_assessment/cases/case2/notes.json").write_text("not a case")
    return tmp_path


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "Core-case10_01 Sleep-case2_01 Core-case2_01 Core-case10_02"),
        ({"subsets": "NeuroBench-Sleep"}, "Sleep-case2_01"),
        ({"tasks": "case2"}, "Core-case2_01 Sleep-case2_01"),
        ({"tasks": ["Sleep-case2", "Core-case10-case10_02"]}, "Core-case10_02 Sleep-case2_01"),
        ({"datasets": "hmc"}, "Core-case2_01"),
        ({"difficulties": ["medium", 2.5]}, "Core-case2_01 Sleep-case2_01"),
        ({"limit": 2}, "Core-case10_01 Sleep-case2_01"),
        ({"per_task": 1, "subsets": "foundational"}, "Core-case10_01 Core-case2_01"),
    ],
)
def test_filters(tree, filters, expected):
    assert ["-".join(case.id.split("-")[::2]) for case in select(tree, **filters)] == expected.split()


def test_any_folder_of_the_tree_or_one_file_will_do(tree):
    cases = tree / "benchmarks/foundational_analysis/cases"
    assert [len(select(place)) for place in (tree / "benchmarks", cases, cases / "case10")] == [4, 3, 2]
    (case,) = select(cases / "case10/case10_01.json")
    assert (case.id, case.weight, case.brief.inputs[0].path) == ("Core-case10-case10_01", 1, tree / "data/core/a.txt")


def test_the_place_of_a_case_settles_its_subset(tmp_path):
    write_case(tmp_path, subset="sleep_assessment", meta={"bench_subset": "NeuroBench-Core"})
    assert [(case.id, case.subset) for case in select(tmp_path)] == [("Core-case1-case1_01", "sleep_assessment")]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")])
def test_a_case_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = write_case(tmp_path, instruction="请给出峰值频率。", metrics=[metric("categorical_check", gt_value="枕叶")])
    (clean,) = select(tmp_path)
    path.write_text(path.read_text("utf-8"), encoding, newline=newline)
    assert select(tmp_path) == [clean]
    assert (clean.brief.instruction, clean.key.checks[0].reference) == ("请给出峰值频率。", "枕叶")


def test_the_query_shows_lists_labels_and_names_that_clash(tmp_path):
    (tmp_path / "data/sleep").mkdir(parents=True)
    (tmp_path / "data/sleep/a.txt").touch()
    write_case(tmp_path, data_path=["data\\core\\a.txt"], label_path="./data/sleep/a.txt")
    assert query(select(tmp_path)[0].brief).split("\n\n")[:3] == [
        "Load the data file: ['input/a.txt']",
        "Load the label file: input/label_path_a.txt",
        "Instruction:\nGive the value.",
    ]


def test_every_problem_is_listed_and_the_complete_cases_can_go_on(tree, home):
    write_case(tree, "case3_01").write_text('{"meta_info": {},\n')
    write_case(tree, "case3_02", metrics=[metric(weight=None)])
    write_case(tree, "case3_03", instruction="")
    write_case(tree, "case3_04", data_path="benchmarks/foundational_analysis/cases/case3/case3_04.json")
    write_case(tree, "case3_05", data_path="data/../../outside.txt")
    for name in ("case4_01", "case4_02"):
        write_case(tree, name, label_path="data/core/absent.npy")
    write_case(tree, "case5_01", data_path="data/core/on_purpose.edf", meta={"expected_missing_data_path": True})
    (tree / "benchmarks/foundational_analysis/manifest.json").write_text('{"prepare_script": "scripts/core.py"}')
    command = ("run", "--official", tree, "-m", "baseline/silent")
    done = bbtui(*command)
    expected = [
        "case3_01.json, line 2",
        "case3_02.json: eval_config.metrics.0.weight",
        "case3_03.json: agent_input.instruction",
        "case3_04.json: 'benchmarks",
        "case3_05.json: 'data/../..",
        "absent.npy, needed by Core-case4-case4_01 and 1 more",
        "run scripts/core.py",
        "--skip-incomplete to go on with the 5 complete",
    ]
    assert all(words in line for words, line in zip(expected, done.stderr.splitlines(), strict=True)), done.stderr
    assert (done.returncode, (home / "runs").exists()) == (2, False)
    assert "5 attempts" in bbtui(*command, "--skip-incomplete", "--dry-run").stdout
    assert len(select(tree, subsets="sleep")) == 1


def test_a_folder_without_cases_and_an_unknown_task_are_refused(tree):
    with pytest.raises(UsageError, match="no case found"):
        select(tree / "data")
    with pytest.raises(UsageError, match="Did you mean 'Core-case10'"):
        select(tree, tasks="core-case10")
