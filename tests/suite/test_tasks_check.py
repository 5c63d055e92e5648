import json

from bbcore.suite.task import load_tasks
from bbcore.suite.template import write_task
from helpers import bbtui, bbtui_json


def test_every_task_is_proved_on_one_instance(first_instances, other_fork_servers):
    proofs = bbtui_json("tasks", "check", "--track", "guided", "--per-task", 1)
    assert [proof["task"] for proof in proofs] == [task.id for task in load_tasks() if task.spec.track == "guided"]
    sizes = {task.id: 2 if task.spec.twins else 1 for task in load_tasks()}
    assert [proof for proof in proofs if proof["faults"] or proof["instances"] != sizes[proof["task"]]] == []
    assert all(proof["reference"] >= proof["ceiling"] for proof in proofs)


def test_a_new_task_passes_and_each_flaw_is_found(tmp_path):
    folder, others = tmp_path / "mine", tmp_path / "others"
    assert bbtui("tasks", "new", "sound", "--tasks", folder).returncode == 0
    assert "exists" in bbtui("tasks", "new", "sound", "--tasks", folder).stderr
    flaws = {
        "guessable": ('eeg.data.std(), "peak_to_peak": np.ptp(eeg.data)', '5, "peak_to_peak": 9', "a constant answer"),
        "harmless_trap": ("value * 1e-6", "value", "traps lose no points"),
        "unseeded": ("eeg.data.std()", "np.random.default_rng().uniform(1, 1e9)", "came out differently"),
    }
    for name, (old, new, _) in flaws.items():
        _, code = write_task(name, folder if name == "guessable" else others, "sleep")
        code.write_text(code.read_text().replace(old, new))
    faults = {}
    for place, count in ((folder, 10), (others, 2)):  # only a constant answer takes ten instances to find
        done = bbtui("tasks", "check", place, "--per-task", count, "--json")
        assert done.returncode == 1
        faults |= {proof["task"]: " ".join(proof["faults"]) for proof in json.loads(done.stdout)}
    assert (faults.pop("sound"), faults.keys()) == ("", flaws.keys())
    assert all(words in faults[name] for name, (_, _, words) in flaws.items()), faults
    assert "the solution scores" in faults["unseeded"]
