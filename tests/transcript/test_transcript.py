"""Typed events, and the one definition of a turn."""

import json
from pathlib import Path

from bbcore.models.client import Reply, ToolCall, Usage
from bbcore.store.folder import read_transcript
from bbcore.transcript.events import KINDS, Asked, Cell, Event, Replied, Started, ToolError, read_event
from bbcore.transcript.turns import prompts_in, turns_in
from bbtui.widgets.transcript import transcript_sections

ROOT = Path(__file__).parents[2]


def exchange(text, **reply):
    return [Asked(role="target", model="m", messages=[]), Replied.of(Reply(text, **reply), "target", 1)]


def test_the_view_the_prompts_and_a_fork_number_turns_alike():
    broken_off = Replied.of(Reply("stump", fault="it broke off", ending="outage"), "target", 1)
    asked, second = exchange("two")
    events = [Started(), *exchange("one"), Cell(), asked, broken_off, second, *exchange("three")]
    headings = [section.plain.split(" · ")[0] for section in transcript_sections(events, 80) if " · " in section.plain]
    assert headings == ["── Turn 1", "── Not a turn", "── Turn 2", "── Turn 3"]
    assert [prompt["turn"] for prompt in prompts_in(events)] == [1, 2, 3]
    assert [turn.text for turn in turns_in(events)] == ["one", "two", "three"]


def test_a_reply_comes_back_whole_from_its_line():
    calls = (ToolCall("1", "load", "{}", {"extra_content": {"signature": "s"}}),)
    reply = Reply("a", "tool_calls", Usage(3, 2, cost=None), {"stop": ["x"]}, ("temperature",), calls, reasoning="Hm")
    assert read_event(json.loads(Replied.of(reply, "target", 1).as_line())).reply == reply


def test_every_event_of_a_released_run_has_its_type_and_keeps_its_keys():
    paths = sorted((ROOT / "tests/released").rglob("transcript.jsonl"))
    assert len(paths) == 6
    for path in paths:
        for line, event in zip(map(json.loads, path.read_text().splitlines()), read_transcript(path), strict=True):
            assert type(event) is KINDS[line["kind"]]
            assert line.keys() <= event.as_json().keys()
    assert read_event({"kind": "tool_error", "text": "It failed. Every handle is gone, so load."}).handles_lost
    assert not ToolError(text="No such handle").handles_lost


def test_an_event_of_a_later_release_or_of_the_wrong_form_is_shown_by_its_text():
    events = [
        read_event({"kind": "figure", "text": "A plot", "png": "..."}),
        read_event({"kind": "reply", "text": "x"}),
    ]
    assert [type(event) for event in events] == [Event, Event]
    assert [section.plain for section in transcript_sections(events, 80)] == ["── Figure\nA plot\n", "── Reply\nx\n"]


def test_the_manual_lists_every_kind_and_key():
    rows = [line for line in (ROOT / "docs/transcripts.md").read_text().splitlines() if line.startswith("| `")]
    for kind, event in KINDS.items():
        (row,) = (row for row in rows if f"`{kind}`" in row.split("|")[1] and "`kind`" not in row.split("|")[1])
        assert [key for key in event.model_fields.keys() - Event.model_fields if f"`{key}`" not in row] == [], kind
