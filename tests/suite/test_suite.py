"""The tasks, held to the rules for a task."""

import ast
import re
import shutil
from collections import Counter

import pytest

import bbcore
from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.recordings.datasets.fetch import fetch, plan_downloads
from bbcore.runner.selection import estimate_instances, select_instances
from bbcore.runner.spec import RunSpec
from bbcore.scoring.guessing import best_constant_score, loses_on_a_value
from bbcore.suite.task import load_tasks
from bbcore.suite.vocabulary import DEMO_TASKS, SUBSETS
from helpers import finish

TASKS = [task for task in load_tasks() if task.spec.track == "guided"]
ANONYMOUS = b"X X X X Startdate X X X X 01.01.8500.00.00"
DIFFICULTIES = ("easy", "medium", "hard")
UNITS = ("numeric", "categorical", "set", "sequence", "artifact", "semantic")
# For each subset: its easy, medium and hard tasks, the tasks that use each of UNITS, and its families.
MAKE_UP = {
    "foundational_analysis": ((9, 11, 8), (22, 13, 9, 9, 9, 8), 10),
    "sleep_assessment": ((9, 11, 8), (23, 9, 5, 15, 5, 7), 9),
    "neurocognitive_assessment": ((6, 12, 10), (26, 17, 4, 9, 5, 8), 6),
    "physiological_integration": ((8, 11, 9), (27, 15, 4, 6, 4, 9), 9),
}
DEMO_INSTANCES = dict.fromkeys(DEMO_TASKS, 12) | {"band_power": 14, "spindle_detection": 15}


@pytest.mark.parametrize("subset", SUBSETS)
def test_a_subset_has_28_tasks_with_every_unit_and_difficulty(subset):
    tasks = [task for task in TASKS if task.subset == subset]
    difficulties, units, families = MAKE_UP[subset]
    assert (len(tasks), sum(task.spec.twins for task in tasks)) == (28, 3)
    assert Counter(task.spec.difficulty for task in tasks) == dict(zip(DIFFICULTIES, difficulties, strict=True))
    assert Counter(unit for task in tasks for unit in set(task.units)) == dict(zip(UNITS, units, strict=True))
    assert len({task.spec.family for task in tasks}) == families
    assert all(task.spec.family for task in tasks)


def test_the_suite_has_112_tasks_with_222_traps_and_the_demo_12_of_them():
    assert (len(TASKS), sum(len(task.source.traps) for task in TASKS), len(DEMO_TASKS)) == (112, 222, 12)


def test_the_papers_two_failures_are_traps():
    traps = {name for task in TASKS for name in task.source.traps}
    assert traps >= {"valid_samples_for_central_fixation", "raw_760_for_hbo"}


def test_solutions_import_nothing_of_ours_but_the_kit():
    for task in load_tasks():
        nodes = [
            node for node in ast.walk(ast.parse(task.source.text)) if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        ours = [line for line in map(ast.unparse, nodes) if "bbcore" in line]
        assert all(re.match(r"from bbcore import kit$|from bbcore\.suite\.kit\b", line) for line in ours), task.id


def test_briefs_give_nothing_away(first_instances):
    assert first_instances.keys() == {task.id for task in TASKS}
    for one in first_instances.values():
        assert not re.search(r"[{}]", one.brief.instruction), one.task
        pair = [file.path.read_bytes() for file in one.brief.inputs if re.fullmatch(r"recording_[A-Z]\.edf", file.name)]
        assert len({(len(content), content[:256]) for content in pair}) <= 1, one.task
        for file in one.brief.inputs:
            if file.name.endswith(".edf"):
                assert file.path.read_bytes()[8:184].split() == ANONYMOUS.split(), one.task


@pytest.mark.parametrize("task", DEMO_TASKS)
def test_guessing_does_not_pay_and_traps_lose_points(task):
    """`bbtui tasks check` holds every task to this, which takes too long for CI."""
    instances = select_instances(RunSpec(tasks=[task]))
    assert len(instances) == DEMO_INSTANCES[task]
    assert best_constant_score(instances) < 60
    for one in instances:
        assert not re.search(r"eyes_|arithmetic|rest|night", " ".join(file.name for file in one.brief.inputs))
        if not any(check.reference_file for check in one.key.checks):
            assert all(loses_on_a_value(one, trap) for trap in one.key.traps)


def test_an_estimate_is_an_upper_bound_until_the_instances_are_built(tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path))
    spec = RunSpec(tasks=["band_power", "heart_rate"], datasets=["pyedflib"])
    assert estimate_instances(spec) == (3, False)
    assert (len(select_instances(spec)), estimate_instances(spec)) == (2, (2, True))


def test_instances_repeat_for_a_seed_wherever_they_are_built(tmp_path, monkeypatch, request):
    together = select_instances(RunSpec(tasks=["band_power", "eye_state", "spindle_detection"], per_task=2))
    reseeded = select_instances(RunSpec(tasks=["eye_state"], per_task=2, seed=1))
    request.getfixturevalue("other_fork_servers")
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "afresh"))
    alone = select_instances(RunSpec(tasks=["eye_state"], datasets=["simulated"], per_task=2))
    assert (len(together), len(alone)) == (6, 2)
    assert alone == [one for one in together if one.task == "eye_state"]
    assert len(reseeded) == 2
    assert not {one.id for one in reseeded} & {one.id for one in together}


def test_a_limit_spreads_over_the_subsets_and_starts_with_real_eeg():
    instances = select_instances(RunSpec(tasks=DEMO_TASKS, limit=4))
    assert Counter(one.subset for one in instances) == dict.fromkeys(SUBSETS, 1)
    assert not instances[0].simulated


def test_the_reference_scores_100_on_the_starter_recordings(recordings, tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    for download in plan_downloads(["starter"], str(recordings)):
        fetch(download, lambda _: None)
    datasets = ["eegmmidb", "eegmat", "sleep-edfx", "pyedflib"]
    spec = RunSpec(models=["baseline/reference"], tasks=DEMO_TASKS, datasets=datasets, per_task=3)
    attempts = finish(bbcore.start_run(spec))
    assert {attempt["score"] for attempt in attempts} == {100}
    assert Counter(attempt["task"] for attempt in attempts) == dict.fromkeys(DEMO_TASKS, 3)
    assert {attempt["dataset"] for attempt in attempts} == set(datasets)
    paired = select_instances(RunSpec(tasks=["eye_state", "heart_and_alpha"], datasets=datasets, per_task=3))
    assert len(paired) == 6
    for instance in paired:
        for file in instance.brief.inputs:
            assert not bbcore.kit.read_source(file.path).events
            assert not re.search(rb"Subject|BCI2000|NeuroCom|2009|2011", file.path.read_bytes()[:256])


@pytest.fixture
def own_task(tmp_path):
    """A copy of band_power in a user's folder, as `mine`."""
    for suffix in (".yaml", ".py"):
        shutil.copy(
            locations.shipped("tasks") / f"foundational_analysis/band_power{suffix}", tmp_path / f"mine{suffix}"
        )
    with (tmp_path / "mine.yaml").open("a") as file:
        file.write("subset: sleep\n")
    return tmp_path / "mine.yaml"


def test_a_users_own_task_runs(own_task):
    spec = RunSpec(models=["baseline/reference"], task_folders=[own_task.parent], tasks=["mine"], limit=1)
    (attempt,) = finish(bbcore.start_run(spec))
    assert (attempt["task"], attempt["subset"], attempt["score"]) == ("mine", "sleep_assessment", 100)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        (".yaml", "weight: 40", "weight: 41", "mine.yaml: the checks' weights must sum to 100, not 101"),
        (".yaml", "difficulty:", "dificulty:", "Did you mean 'difficulty'"),
        (".yaml", "subset: sleep", "", "Add `subset:`"),
        (".yaml", "{channel} between", "{chanel} between", "{chanel} is not a parameter"),
        (".py", "def solve(", "def solve", r"mine.py, line \d+"),
        (".py", '"mean_frequency"', '"mean"', "None for mean_frequency"),
        (".py", "100 * power", "power / 0 * 0 * power", "mine.py: cannot build it.*JSON"),
    ],
)
def test_a_broken_task_is_named_with_its_fault(own_task, suffix, old, new, message):
    path = own_task.with_suffix(suffix)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        select_instances(RunSpec(task_folders=[own_task.parent], tasks=["mine"], limit=1))
