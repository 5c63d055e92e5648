import subprocess
import sys

import pytest

from bbtui.cli import output

TABLES = [
    [["alder", "80.3 (78–83)", 1], ["Baselines:"], ["脳波 [b]x[/b]", "", 12345678]],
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


def test_report_loads_neither_other_commands_nor_the_runner():
    code = "import sys; from bbtui.cli.commands import app_for; app_for(['report'])\n"
    code += "print({'bbtui.cli.run', 'bbcore.runner.plan'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
