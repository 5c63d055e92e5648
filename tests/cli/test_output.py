import subprocess
import sys

import pytest
from rich.text import Text

from bbtui.cli import output

TABLES = [
    [["alder", "80.3 (78–83)", 1], ["Baselines:"], ["脳波 [b]x[/b]", "", 12345678]],
    [[Text("[b]✓", "green"), Text("✗ 0.0", "red"), 1], ["alder", 2, Text("! error", "magenta")]],
    [["a\tb", " 1", "\x1b[31mred"]],
    [["two\nlines", "ends in a space ", 1]],
    [["wide " * 200 + "enough", 1, 2]],
    [],
]


@pytest.mark.parametrize("rows", TABLES)
def test_a_table_is_the_same_whether_or_not_rich_lays_it_out(rows, capsys, monkeypatch):
    output.print_table(["Model", ">Score", "N"], rows)
    printed = capsys.readouterr().out
    monkeypatch.setattr(output, "_unwrapped", lambda *_: None)
    output.print_table(["Model", ">Score", "N"], rows)
    assert capsys.readouterr().out == printed


def test_a_cell_keeps_its_colour_in_a_terminal(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output.print_table(["Model", "Score", "N"], [["alder", Text("✗ 0.0", "red"), 1]])
    assert capsys.readouterr().out.splitlines()[-1] == "alder  \x1b[31m✗ 0.0\x1b[0m  1"


def test_report_loads_neither_other_commands_nor_the_runner():
    code = "import sys; from bbtui.cli.commands import app_for; app_for(['report'])\n"
    code += "print({'bbtui.cli.run', 'bbcore.runner.plan'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
