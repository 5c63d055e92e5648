import os
import subprocess
import sys

import pytest

from bbtui.cli import completion
from triage_run import write_run


@pytest.fixture
def offered(monkeypatch, capsys):
    def offered(line):
        monkeypatch.setenv("COMP_WORDS", f"bbtui {line}")
        monkeypatch.setenv("COMP_CWORD", str(len(line.split(" "))))
        assert completion.complete("bash") == 0
        return capsys.readouterr().out.strip().splitlines()

    return offered


def test_commands_flags_and_names_are_completed(offered, home):
    write_run("week 1"), write_run("week2").path.rename(home / "runs/week$(date)"), write_run("week3")
    (home / "bbtui.yaml").write_text("models: {lab: openai/gpt-4o}")
    assert offered("res") == ["resume", "rescore"]
    assert offered("tasks ch") == ["check"]
    assert offered("run --dry-run --conc") == ["--concurrency"]
    for line in ("watch w", "show --json w", "report week3 w", "diff week3 w", "run --like w", "triage note w"):
        assert offered(line) == ["week\\ 1", "week3"], line
    assert offered("run --task sleep_cycles --task band_po") == offered("debug band_po") != []
    assert "band_power" in offered("debug band_po")
    assert offered("run -m la") == ["lab"]
    assert offered("run --track ") == ["guided", "challenge"]
    assert offered("step week3 e") == ["end", "edit"]
    assert "eegmmidb" in offered("data fetch ee")
    assert offered("run --name ") == offered("watch week3 ") == []
    assert offered("--install") == ["--install-completion"]


def test_once_the_commands_are_outlined_a_completion_loads_none_of_them(offered):
    assert offered("wat") == ["watch"]
    asked = os.environ | {"_BBTUI_COMPLETE": "complete_zsh", "_TYPER_COMPLETE_ARGS": "bbtui run --track "}
    command = [sys.executable, "-X", "importtime", "-m", "bbtui"]
    done = subprocess.run(command, capture_output=True, text=True, env=asked)
    assert done.stdout == "compadd -- guided challenge\n"
    assert [name for name in ("bbtui.cli.main", "pydantic", "numpy", "textual") if name in done.stderr] == []
