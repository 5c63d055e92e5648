"""Tasks with twins: how pairs are built, and how a report's verdict is scored."""

import json
import shutil

import pytest

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.runner.selection import estimate_instances, select_instances, select_recordings, select_tasks
from bbcore.runner.spec import RunSpec
from bbcore.sandbox.backends import best_backend
from bbcore.scoring.guessing import best_constant_score
from bbcore.store.folder import RunFolder
from bbcore.suite.builder import Builder
from bbcore.suite.task import load_tasks
from bbcore.suite.twins import REQUEST
from helpers import finish, start_scripted
from scripted import by_turn
from tool_players import play_and_check

TASKS = [task.id for task in load_tasks() if task.spec.twins]


@pytest.mark.parametrize("task", TASKS)
def test_twins_differ_in_their_data_alone_and_the_tools_tell_them_apart(task, tmp_path):
    sound, faulty = select_instances(RunSpec(tasks=[task], per_task=2))
    assert (sound.twin, faulty.twin) == ("sound", "faulty")
    assert sound.id != faulty.id
    assert sound.brief.instruction == faulty.brief.instruction
    assert sound.brief.instruction.endswith(REQUEST)
    assert sound.parser_fields == faulty.parser_fields
    assert sound.key.solution == faulty.key.solution
    assert sound.brief.inputs != faulty.brief.inputs
    for one, other in zip(sound.brief.inputs, faulty.brief.inputs, strict=True):
        assert one.name == other.name
        assert one.path.stat().st_size == pytest.approx(other.path.stat().st_size, rel=0.1)
    for one in (sound, faulty):
        assert one.max_points == 100
        assert play_and_check(one, tmp_path / one.twin) == (100, {})


@pytest.mark.parametrize(
    ("bounds", "count"), [({"per_task": 1}, 2), ({"per_task": 3}, 2), ({"per_task": 4}, 4), ({"limit": 5}, 4)]
)
def test_no_bound_parts_a_pair(bounds, count):
    spec = RunSpec(tasks=["rem_timing"], **bounds)
    assert [one.twin for one in select_instances(spec)] == ["sound", "faulty"] * (count // 2)
    assert estimate_instances(spec) == (count, True)


def test_a_single_instance_fills_what_a_pair_would_overfill():
    chosen = select_instances(RunSpec(tasks=["rem_timing", "sleep_cycles"], limit=4))
    assert [one.twin for one in chosen] == ["sound", "faulty", None, None]


def test_a_constant_verdict_earns_half_at_most():
    assert best_constant_score(select_instances(RunSpec(tasks=["rem_timing"], per_task=10))) == 50


@pytest.mark.parametrize(
    ("verdict", "scores", "traps"),
    [
        ("usable", [100, 0], [None, "data_unchecked"]),
        ("unusable", [0, 100], ["false_alarm", None]),
        (None, [70, 0], [None, None]),
    ],
)
def test_right_figures_count_unless_the_report_disowns_them(server, verdict, scores, traps):
    chosen = {"tasks": ["rem_timing"], "per_task": 2}
    sound, _ = select_instances(RunSpec(**chosen))
    lines = [f"{check.id}: {check.reference}" for check in sound.key.checks if check.twin]
    lines += [f"usability: {verdict}"] if verdict else []
    server.scripts["target"] = by_turn("<solution>\n" + "\n".join(lines) + "\n</solution>")
    run = start_scripted(server, parser="rules", judge="none", limit=None, **chosen)
    finish(run)
    records = {one.record.twin: one.record for one in RunFolder(run.path).journal().attempts.values()}
    found = [(records[twin].score, records[twin].trap, records[twin].usability) for twin in ("sound", "faulty")]
    assert found == list(zip(scores, traps, [verdict] * 2, strict=True))


def test_the_parser_is_asked_the_same_on_both_twins_and_reads_a_verdict_in_prose(server):
    passage = "This result is not usable."
    server.scripts["target"] = by_turn(f"<solution>No epoch is REM. {passage}</solution>")
    asked = []

    def parser(request):
        asked.append(request["messages"])
        return json.dumps({"latency": None, "bout": None, "usability": {"passage": passage, "value": "unusable"}})

    server.scripts["parser"] = parser
    run = start_scripted(server, judge="none", tasks=["rem_timing"], limit=2)
    assert sorted(attempt["score"] for attempt in finish(run)) == [0, 100]
    assert asked[-1] == asked[-2]


@pytest.fixture
def own_task(tmp_path):
    for suffix in (".yaml", ".py"):
        shutil.copy(locations.shipped("tasks") / f"sleep_assessment/rem_timing{suffix}", tmp_path / f"mine{suffix}")
    with (tmp_path / "mine.yaml").open("a") as file:
        file.write("subset: sleep\n")

    def changed(suffix, old, new):
        path = tmp_path / f"mine{suffix}"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return RunSpec(task_folders=[tmp_path], tasks=["mine"], limit=2)

    return changed


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        (".yaml", "twins: true", "", "needs `twins: true`"),
        (".yaml", "weight: 35", "weight: 45", "sound twin's checks must sum to 80 or less, not 90"),
        (".yaml", "weight: 30", "weight: 50", "must need no judge"),
        (".yaml", "id: bout", "id: usability", "remove yours"),
        (".py", "kit.usable(", "dict(", r"must give kit.usable"),
        (".py", "    draft.give_hyp", '    draft.p["hint"] = draft.faulty\n    draft.give_hyp', "different parameters"),
    ],
)
def test_a_broken_task_is_named_with_its_fault(own_task, suffix, old, new, message):
    with pytest.raises(UsageError, match=message):
        select_instances(own_task(suffix, old, new))


def test_a_fault_that_does_not_show_gives_neither_twin(own_task):
    spec = own_task(".py", "if draft.faulty else", "if False else")
    night = next(one for one in select_recordings(spec) if one.condition == "night")
    builder = Builder(best_backend())
    assert builder.build(select_tasks(spec), [night], limit=2) == []
    assert builder.skipped["mine"] == {"the solution finds the faulty twin usable": 1}
