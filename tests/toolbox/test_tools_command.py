import json
import sys

import pytest

from bbtui.cli.commands import app_for, execute
from tool_helpers import (
    run,
    signal,
    sine,
)
from tool_scripts import cell


@pytest.fixture
def bbtui(monkeypatch, capsys):
    def invoke(*words):
        monkeypatch.setattr(sys, "argv", ["bbtui", "tools", *words])
        with pytest.raises(SystemExit) as ended:
            execute(app_for(["tools"]))
        return ended.value.code, *capsys.readouterr()

    return invoke


def test_list(bbtui):
    assert "band_power" in [tool["name"] for tool in json.loads(bbtui("list", "--json")[1])]
    assert "welch | welch_median" in bbtui("list", "spectrum")[1]
    assert "Hjorth activity" in bbtui("list")[1]


def test_a_chain_takes_a_file_and_passes_results_on(bbtui):
    path = run("export", signal(Cz=sine(10)), path="a.edf")["path"]
    chain = ("call", "spectrum", f"source={path}", "then", "band_power", '{"bands": ["alpha:8-13"]}')
    assert cell(json.loads(bbtui(*chain, "--json")[1]), "alpha") == pytest.approx(50, rel=1e-3)
    code, printed, _ = bbtui(*chain)
    assert (code, "alpha: µV²" in printed) == (0, True)


def test_a_person_gets_every_row(bbtui):
    printed = bbtui("call", "calculate", f"formulas=x = {list(range(1000))}", "--json")[1]
    assert len(json.loads(printed)["rows"]) == 1000


@pytest.mark.parametrize(
    "words", [["nope"], ["load", "path=x.edf"], ["load", "x.edf"], ["load", "{x"], ["load", "then"]]
)
def test_bad_input_is_one_line(bbtui, words):
    code, printed, complaint = bbtui("call", *words)
    assert (code, printed, complaint.count("\n")) == (2, "", 1)
