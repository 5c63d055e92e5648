"""`export --format jsonl`, and the names of the authors' files."""

import io
import json
import shutil
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

import bbcore
from analysis_helpers import ended, given_run
from bbcore.analysis.attempt_lines import write_lines
from bbcore.models.client import ToolCall
from bbcore.transcript.chat import chat_of
from bbcore.transcript.events import Asked, Replied
from helpers import bbtui, finish, start_cases
from scripted import echo, in_order

RELEASED = Path(__file__).parents[1] / "released"


def types_in(value, column="", found=None):
    found = defaultdict(set) if found is None else found
    found[column].add(tuple(value) if isinstance(value, dict) else type(value))
    for key, item in value.items() if isinstance(value, dict) else ():
        types_in(item, f"{column}.{key}", found)
    for item in value if isinstance(value, list) else ():
        types_in(item, f"{column}[]", found)
    return found


def test_a_line_has_every_turn_though_later_requests_left_some_out(server, tmp_path, bare_python, monkeypatch):
    monkeypatch.setenv("LAB_API_KEY", "sk-0123456789abcdef")
    cells = [f"<execute>print({n} * 11)</execute>" for n in (1, 2, 3)]
    server.scripts |= {
        "parser": echo,
        "target": in_order(*cells, 'sk-0123456789abcdef <solution>{"value": 42}</solution>'),
    }
    run = start_cases(server, tmp_path, 1, python=bare_python, limits={"kept_exchanges": 1})
    finish(run)
    assert len(server.sent_to("target")[-1]["messages"]) == 4
    done = bbtui("export", run.name, "--format", "jsonl")
    (line,) = map(json.loads, done.stdout.splitlines())
    assert [one["role"] for one in line["messages"]] == ["system", "user", *["assistant", "user"] * 3, "assistant"]
    assert [one["content"] for one in line["messages"][2:8:2]] == cells
    assert all(n in one["content"] for n, one in zip(("11", "22", "33"), line["messages"][3::2], strict=True))
    assert (line["score"], line["checks"][0]["parsed"], line["checks"][0]["reference"]) == (100, "42", "42")
    assert "sk-0123" not in done.stdout and "may quote values" in done.stderr


def test_each_column_of_a_released_run_has_one_type_and_pandas_opens_it(home, tmp_path):
    run = bbcore.open_run(shutil.copytree(RELEASED / "stopped/run", home / "runs/old"))
    path = run.export_jsonl(tmp_path)["path"]
    lines = list(map(json.loads, path.read_text().splitlines()))
    varying = {name: kinds for name, kinds in types_in(lines).items() if len(kinds) > 1}
    assert [name for name, kinds in varying.items() if kinds - {type(None)} not in ({float}, {int})] == []
    frame, shown = pd.read_json(path, lines=True, dtype=False), run.show()["attempts"]
    assert dict(zip(frame["id"], frame["outcome"], strict=True)) == {one["id"]: one["outcome"] for one in shown}
    messages = [message for line in lines for message in line["messages"]]
    answered = {one["tool_call_id"] for one in messages if one["role"] == "tool"}
    assert answered and answered <= {call["id"] for one in messages for call in one["tool_calls"]}
    with pytest.raises(bbcore.UsageError, match="exists"):
        run.export_jsonl(path)
    with pytest.raises(bbcore.UsageError, match="nothing to write"):
        run.export_jsonl(tmp_path / "none.jsonl", where="score>100")


def test_the_first_line_to_fill_a_column_comes_first():
    rows = [{"n": n, "score": None, "checks": []} for n in range(5)]
    rows[3]["score"], rows[4]["checks"] = 1.0, [{"score": 1.0}]
    write_lines(rows, file := io.BytesIO())
    assert [json.loads(line)["n"] for line in file.getvalue().splitlines()] == [0, 3, 4, 1, 2]


def test_a_request_that_is_sent_again_is_there_once_and_results_name_their_calls():
    first = Asked(role="target", model="m", messages=[{"role": "user", "content": "Go"}])
    call = {"id": "ours", "function": {"name": "load", "arguments": "{}"}}
    back = [{"role": "assistant", "content": None, "tool_calls": [call]}, {"role": "tool", "tool_call_id": "ours"}]
    chat = chat_of(
        [
            *(first, Replied(role="target", fault="broken off"), first),
            Replied(role="target", tool_calls=(ToolCall("", "load", "{}"),)),
            Asked(role="target", model="m", messages_kept=1, messages=back),
            Asked(role="parser", model="p", messages=[{"role": "user", "content": "Parse"}]),
        ]
    )
    assert [one["role"] for one in chat] == ["user", "assistant", "tool"]
    assert chat[1]["tool_calls"][0]["id"] == chat[2]["tool_call_id"] == "ours"


def test_no_two_models_get_one_file_even_when_exported_one_by_one(tmp_path):
    models = ["a/b", "a_b", "A:b", "x" * 300, "x" * 301, "plain"]
    given_run("r", [ended("t1", 50, model=model) for model in models], imported_from="a file")
    run = bbcore.open_run("r")
    paths = run.export(tmp_path / "all")
    assert [json.loads(path.read_text())["experiment"]["models"]["target"]["model"] for path in paths] == models
    assert len({path.name.casefold() for path in paths}) == 6 and paths[-1].name == "plain-codeact-off-1.json"
    assert [run.export(tmp_path, model=model)[0].name for model in models] == [path.name for path in paths]
