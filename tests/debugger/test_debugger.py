"""Debug attempts, with the real sandbox, and real litellm against the scripted server."""

import json
import subprocess
import sys

import nbformat
import pytest
from typer.testing import CliRunner

import bbcore
from bbcore import debugger
from bbtui.cli.main import app
from helpers import write_case
from scripted import echo, in_order
from tool_players import model_of

CELLS = (
    "import numpy\nx = int(open('input/a.txt').read())\nopen('file_check/n', 'w').write(str(numpy.random.rand()))",
    "x += 1\nraise ValueError('half done')",
    "x * 2",
)


def cell(code):
    return f"<execute>\n{code}\n</execute>"


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def run_python(*arguments, cwd):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_codeact_is_stepped_forked_and_exported(server, tmp_path):
    write_case(tmp_path / "cases")
    wrong, right = '<solution>{"value": 86}</solution>', '<solution>{"value": 42}</solution>'
    server.scripts |= {"parser": echo, "other": in_order(right)}
    server.scripts["target"] = in_order(*map(cell, (*CELLS[:2], "x = 0", "x * 3")), wrong, wrong)
    names = {"models": "openai/target", "parser": "openai/parser", "judge": "none"}
    spec = bbcore.RunSpec(official=tmp_path / "cases", api_base=server.url, **names)
    session = debugger.start("Core-case1-case1_01", spec)

    assert (session.wait().kind, server.requests) == ("turn", [])
    with pytest.raises(bbcore.UsageError, match="nothing to skip"):
        session.skip()
    assert session.hint("Mind the unit.").prompt["messages"][1]["content"].endswith("Mind the unit.")
    first = session.run()
    assert (first.kind, first.text) == ("cell", CELLS[0])
    assert "NameError" in session.python("x")
    session.send(first, "run")  # a second console, which has not seen what followed
    assert session.python("secret = 7; secret") == "7\n"
    assert session.run().text == CELLS[1]
    assert session.run().text == "x = 0"
    assert session.skip().text == "x * 3"
    assert session.edit(CELLS[2]).text == CELLS[2]
    assert session.run().kind == "report"
    assert session.hint("Read the file again.").turn == 6
    assert session.go() is None
    assert session.show()["result"]["score"] == 0

    sent = [request["messages"] for request in server.sent_to("target")]
    assert [prompt["messages"] for prompt in debugger.prompts(session.name) if prompt["turn"]] == sent
    said = [message["content"] for message in sent[-1]]
    assert said[1].endswith("Mind the unit.") and said[-1].endswith("Read the file again.")
    assert said[-4:-2] == [cell(CELLS[2]), "Observation:\n86"]
    assert "skipped" in said[-5] and "secret" not in str(said)

    fork = debugger.fork(session.name, turn=6, model="openai/other", api_base=server.url)
    assert (fork.wait().kind, fork.wait().turn) == ("turn", 6)
    assert fork.python("x, secret") == "(43, 7)\n"
    assert fork.go() is None
    assert len(server.sent_to("target")) == 6
    (asked,) = server.sent_to("other")
    assert [message["content"] for message in asked["messages"]][-4:] == said[-4:]
    result = fork.show()["result"]
    assert (result["model"], result["score"], result["usage"]["target"]["input"]) == ("openai/other", 100, 100)

    # A model whose own key is missing is sent nothing, least of all another key.
    manifest = json.loads((fork.folder.path / "run.json").read_text())
    manifest["models"]["openai/parser"]["api_key_env"] = "LAB_KEY"
    (fork.folder.path / "run.json").write_text(json.dumps(manifest))
    requests = len(server.requests)
    fork.check("Another report.")
    fork.wait()
    assert "Set LAB_KEY" in fork.show()["result"]["detail"]
    assert len(server.requests) == requests

    drawn = (session.tries[0].path / "file_check/n").read_text()
    assert (fork.tries[0].path / "file_check/n").read_text() == drawn
    script = debugger.export(session.name, path=tmp_path / "out/it's 脑.py")
    assert run_python(script, cwd="/").splitlines()[-2:] == ["ValueError: half done", "86"]
    assert (tmp_path / "out/it's 脑_files/file_check/n").read_text() == drawn
    notebook = nbformat.read(debugger.export(session.name, path=tmp_path / "out/n.ipynb"), as_version=4)
    nbformat.validate(notebook)
    code = [one["source"] for one in notebook["cells"] if one["cell_type"] == "code"]
    assert run_python("-c", "\n".join([*code, "print(x)"]), cwd=tmp_path / "out").endswith("half done\n43\n")
    with pytest.raises(bbcore.UsageError, match="exists"):
        debugger.export(session.name, path=script)


def loads_and_calculates():
    yield "plan", {"steps": ["Load it."]}
    yield "delegate", {"specialist": "signal", "task": "Load the wrong thing."}
    yield "use_tools", {"calls": ["raw = load('input/nothing.edf')"]}
    yield "calculate", {"formula": "1 + 1"}
    yield "finish", {"findings": "It is loaded."}
    yield "report", {"text": "I have nothing."}


def test_brainagent_is_stepped_and_exported_from_the_command_line(server, tmp_path):
    server.scripts["target"] = model_of(loads_and_calculates)
    flags = ["-m", "openai/target", "-p", "brainagent", "--parser", "rules", "--api-base", server.url]
    name = command("debug", "band_power", *flags, "--detach").strip()
    session = debugger.attach(name)
    assert json.loads(session.run().text)["name"] == "plan"
    session.edit(session.run().text.replace("the wrong thing", "the recording"))
    load = session.run()
    assert (load.agent, json.loads(load.text)["name"]) == ("signal", "use_tools")
    assert server.requests[-1]["messages"][1]["content"].endswith("Load the recording.")
    with pytest.raises(bbcore.UsageError, match="not JSON"):
        session.edit("load(recording)")
    (tmp_path / "call.json").write_text(load.text.replace("nothing", "recording") + "\r\n", "utf-16")
    assert "recording.edf" in command("step", name, "edit", "--file", tmp_path / "call.json")
    session.hint("Count the channels.")
    session.run()
    assert server.requests[-1]["messages"][-1]["content"].endswith("Count the channels.")
    assert session.python("type(handle('raw')).__name__") == "'Traces'\n"
    session.skip()
    assert session.run().kind == "report"
    assert "Count the channels." not in str(server.requests[-1])
    for prompt, request in zip(debugger.prompts(name), server.requests, strict=True):
        assert prompt["messages"] == [{"content": None} | message for message in request["messages"]]
        assert prompt["tools"] == [tool["function"] for tool in request["tools"]]
    session.edit("I have less.")
    assert "does not state it" in command("step", name, "go")
    assert json.loads(command("step", name, "--json"))["report"] == "I have less."
    assert "Count the channels." in command("prompts", name, "--turn", 4)

    command("script", name, "-o", tmp_path / "tools.py")
    printed = run_python(tmp_path / "tools.py", cwd="/").splitlines()
    loaded = next(event.text for event in session.events() if event.kind == "tool_result" and event.agent)
    assert printed == [str(json.loads(loaded)), "'Traces'"]


def test_an_attempt_that_is_ended_says_so(server, tmp_path, bare_python):
    write_case(tmp_path)
    names = {"models": "openai/target", "parser": "rules", "api_base": server.url}
    session = debugger.start("Core-case1-case1_01", bbcore.RunSpec(official=tmp_path, python=bare_python, **names))
    session.wait()
    printed = command("step", session.name, "end")
    assert printed.endswith("openai/target: cut off, with no score\n") and "None" not in printed
