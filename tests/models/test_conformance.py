"""Both paradigms, the parser and the judge in every provider's format, through the real runner and sandbox."""

import contextlib
import json
import re

import pytest
import yaml

import bbcore
from helpers import finish, metric, write_case
from provider_formats import FORMATS, KEY, VLLM, Gemini, OpenAIChat, OpenRouter, Thinking, Use
from provider_servers import ProviderServer

DRAFT = Thinking("I might run <execute>print(13)</execute> and say <solution>The value is 13.</solution> But no.")


def play(asked):
    """Right only if it is shown what its cell or tool gave. Its reasoning is full of wrong drafts."""
    last = asked.texts[-1]
    if asked.system.startswith("Copy the JSON"):
        return [Thinking('Perhaps {"value": 13}.'), json.dumps({"value": int(re.search(r"\d+", last)[0])})]
    if asked.system.startswith("Judge in JSON"):
        return [Thinking('Perhaps {"score": 0}.'), '{"score": 1}']
    if not asked.tools:
        seen = re.fullmatch(r"Observation:\n(\d+)", last)
        return [DRAFT, f"<solution>It is {seen[1]}.</solution>" if seen else "<execute>print(6 * 7)</execute>"]
    value = re.search(r"\b42\b|$", last)[0]
    if "report" in asked.tools:
        plan, step = Use("plan", {"steps": ["Work it out."]}), Use("delegate", {"specialist": "signal", "task": "Go."})
        first = [DRAFT, "I will plan.\n", plan, Thinking("Now delegate."), step]
        return first if asked.turn == 1 else [DRAFT, Use("report", {"text": f"It is {value}."})]
    step = Use("calculate", {"formulas": ["value = 6 * 7"]}) if asked.turn == 1 else Use("finish", {"findings": value})
    return [DRAFT, step]


def test_both_paradigms_score_in_every_format_with_reasoning_off_and_on(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PROVIDER_KEY", KEY)
    judged = metric("semantic_consistency", "full_text", 50, judge_prompt="Judge in JSON.")
    write_case(tmp_path, metrics=[metric(weight=50, gt_value=42), judged])
    with contextlib.ExitStack() as stack:
        servers = {kind.__name__: stack.enter_context(ProviderServer(kind, play)) for kind in FORMATS}
        config = {"models": {name: server.settings for name, server in servers.items()}, "parser": "Gemini"}
        (home / "bbtui.yaml").write_text(yaml.safe_dump(config))
        arms = {"models": list(servers), "paradigms": ["codeact", "brainagent"], "efforts": ["off", "high"]}
        attempts = finish(bbcore.start_run(bbcore.RunSpec(official=tmp_path, judge="Anthropic", **arms)))
    lost = [(a["model"], a["paradigm"], a["effort"], a["detail"]) for a in attempts if a["score"] != 100]
    assert (len(attempts), lost) == (4 * len(FORMATS), [])
    for name, server in servers.items():
        # vLLM's context is smaller than the room for reasoning, which no list says beforehand.
        expected = isinstance(server.format, VLLM)
        assert [why for why in server.rejections if not (expected and "context length" in why)] == [], name
        assert server.format.verified >= 2 or type(server.format) is OpenAIChat, name
        assert {asked.reasons for asked in server.asked} == ({True} if name == "Gemini" else {True, False}), name
    sent = {(a["model"], a["effort"]): a["effort_sent"] for a in attempts if a["effort_sent"]}
    assert sent == {(Gemini.__name__, "off"): "minimal"}


def test_a_budget_holds_on_the_cost_that_openrouter_states(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PROVIDER_KEY", KEY)
    write_case(tmp_path)
    with ProviderServer(OpenRouter, play) as server:
        (home / "bbtui.yaml").write_text(yaml.safe_dump({"models": {"routed": server.settings}}))
        (attempt,) = finish(bbcore.start_run(bbcore.RunSpec(official=tmp_path, models=["routed"], budget=5)))
    assert attempt["cost"] == pytest.approx(0.25 * len(server.asked))
