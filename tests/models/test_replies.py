"""What a reply is, and what a request carries, in each provider's format."""

import gzip
import json
from dataclasses import replace

import pytest

from bbcore.base.endings import Ended
from bbcore.models.client import BAD_CALL, Request
from bbcore.models.reasoning import split_reasoning
from provider_formats import (
    CUT,
    FORMATS,
    VLLM,
    Anthropic,
    DeepSeek,
    Gemini,
    OpenAIChat,
    OpenAIResponses,
    OpenRouter,
    Thinking,
    VLLMWithoutReasoningParser,
)
from scripted import Raw, completion

on_module_loop = pytest.mark.asyncio(loop_scope="module")
ASK = Request([{"role": "user", "content": "Hello, in JSON"}], 0.7, 2048, reasoning_tokens=8000)
HIGH = replace(ASK, effort="high")
DRAFT = "Maybe <solution>13</solution>, or <execute>print(13)</execute>"
SCHEMA = {"type": "object", "properties": {"a": {"type": "number"}}, "required": ["a"], "additionalProperties": False}


@on_module_loop
@pytest.mark.parametrize("kind", FORMATS)
async def test_reasoning_is_never_the_answer_even_when_it_is_all_there_is(provider, kind):
    _, model = provider(kind, [Thinking(DRAFT), "It is 42."], [Thinking(DRAFT), CUT], [Thinking("Hm"), "a " * 99, CUT])
    whole, cut, long_answer = [await model.complete(HIGH) for _ in range(3)]
    assert (whole.text, whole.fault, whole.overran) == ("It is 42.", "", False)
    assert whole.reasoning == ("" if kind is OpenAIChat else DRAFT)
    assert (cut.text, cut.overran) == ("", True)
    assert (long_answer.cut_short, len(long_answer.text.split())) == (True, 99)


@on_module_loop
@pytest.mark.parametrize(
    ("reply", "text", "overran"),
    [
        (completion(f"<think>{DRAFT}", "length"), "", True),
        (completion(f"\n<think>{DRAFT}</think>\n\nIt is 42."), "It is 42.", False),
        (completion(f"{DRAFT}\n</think>\nIt is 42."), "It is 42.", False),
        (completion("", "length", reasoning_content=DRAFT), "", True),
        (completion("<solution>It is 4", "length", reasoning_content=DRAFT), "<solution>It is 4", True),
        (completion("It is " * 50, "length", reasoning_content="Hm."), "It is " * 50, False),
        (completion([{"type": "text", "text": "It is "}, {"type": "text", "text": "42."}]), "It is 42.", False),
        (completion([{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": "42"}]), "42", False),
        (completion([{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}], "length"), "", True),
    ],
)
async def test_reasoning_within_the_content_is_taken_out(provider, reply, text, overran):
    read = await provider(VLLM, reply)[1].complete(ASK)
    assert (read.text, read.overran, read.fault, read.usage.input) == (text, overran, "", 100)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("[THINK]a[/THINK]b", "b"),
        ("<|channel>thought\na<channel|>b", "b"),
        ('so it is "left"</think>"left"', '"left"'),
        ("<think>a</think>more\n</think>\nb", "b"),
        ("<seed:think>a</seed:think>b", "b"),
        ("<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b", "b"),
        ("I end with </think> soon. <solution>1</solution>\n</think>\nb", "b"),
        ("I must write `</think>`.\n<solution>1\n</think>\n<solution>2</solution>", "<solution>2</solution>"),
        ("<think>a</think><execute>x</execute>\n<think>b</think>c", "<execute>x</execute>\nc"),
        ("a</think><execute>x</execute>b</think>c", "<execute>x</execute>b</think>c"),
        ("<execute>print('a</think>b')</execute>", None),
        ("I need no <think> block: 42", None),
        ('{"reason": "It holds </think>{\\"score\\": 1}", "score": 0}', None),
    ],
)
def test_a_mark_of_reasoning_counts_unless_it_is_only_mentioned(text, answer):
    assert split_reasoning(text).answer == (answer or text)


@on_module_loop
async def test_a_stop_that_a_server_matches_within_the_reasoning_costs_no_turn(provider):
    server, model = provider(
        DeepSeek, [Thinking("I end with STOP."), "It is 42.STOP and more"], extra_body={"think": 1}
    )
    first, second = [await model.complete(replace(ASK, stop=("STOP",))) for _ in range(2)]
    assert (first.text, first.ending, second.text) == ("", "malformed_reply", "It is 42.")
    assert [(body.get("stop"), body["max_tokens"]) for body in server.bodies] == [(["STOP"], 2048), (None, 10_048)]


@on_module_loop
async def test_a_refusal_part_of_the_responses_api_is_a_refusal(provider):
    reply = await provider(OpenAIResponses, [{"type": "refusal", "refusal": "I will not."}])[1].complete(ASK)
    assert (reply.ending, reply.fault) == ("refusal", "I will not.")


def gemini_finish(reason):
    usage = {"promptTokenCount": 100, "totalTokenCount": 100}
    return {"candidates": [{"content": {}, "finishReason": reason}], "usageMetadata": usage}


def broken_off(code, finish):
    body = json.loads(completion("<solution>It is 4", finish).body)
    body["choices"][0]["error"] = {"code": code, "message": "The provider went away"}
    return body


@on_module_loop
@pytest.mark.parametrize(
    ("kind", "body", "ending"),
    [
        (OpenRouter, broken_off(502, "stop"), "outage"),
        (OpenRouter, broken_off(502, "error"), "outage"),
        (VLLM, broken_off(502, None), "outage"),
        (OpenRouter, broken_off(429, "error"), "rate_limit"),
        (Gemini, gemini_finish("OTHER"), "outage"),
        (Gemini, gemini_finish("SAFETY"), "refusal"),
        (Gemini, {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": {"promptTokenCount": 100}}, "refusal"),
        (Gemini, {"promptFeedback": {"blockReason": "OTHER"}, "usageMetadata": {"promptTokenCount": 100}}, "outage"),
        (Anthropic, Anthropic().write([], False) | {"stop_reason": "refusal"}, "refusal"),
        (DeepSeek, completion("It is", "insufficient_system_resource"), "outage"),
    ],
)
async def test_a_reply_with_status_200_can_be_a_fault_and_its_tokens_count(provider, kind, body, ending):
    reply = await provider(kind, body)[1].complete(ASK)
    assert (reply.ending, bool(reply.fault), reply.usage.input) == (ending, True, 100)


@on_module_loop
@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (Gemini, gemini_finish("MALFORMED_FUNCTION_CALL")),
        (OpenAIChat, Raw(400, '{"error": {"message": "Failed to call a function.", "code": "tool_use_failed"}}')),
        (VLLM, Raw(500, '{"error": {"message": "Failed to parse tool call arguments as JSON", "code": 500}}')),
    ],
)
async def test_a_call_that_the_provider_cannot_read_is_the_models_own(provider, kind, body):
    reply = await provider(kind, body)[1].complete(ASK)
    assert (reply.finish_reason, reply.fault) == (BAD_CALL, "")


@on_module_loop
@pytest.mark.parametrize("kind", FORMATS)
async def test_a_schema_is_sent_where_the_provider_takes_one(provider, kind):
    server, model = provider(kind, ['{"a": 1}'])
    for _ in range(2):
        assert (await model.complete(replace(ASK, json_object=True, json_schema=SCHEMA))).text == '{"a": 1}'
    assert len(server.rejections) == (kind is DeepSeek)
    assert [bool(asked.schema) for asked in server.asked] == [kind is not DeepSeek] * 2


@on_module_loop
async def test_gemini_3_gets_its_least_level_and_room_for_it_when_reasoning_is_off(provider):
    server, model = provider(Gemini, ["Hi"])
    assert (await model.complete(ASK)).effort_sent == "minimal"
    config = server.bodies[0]["generationConfig"]
    assert (config["thinkingConfig"]["thinkingLevel"], config["max_output_tokens"]) == ("minimal", 10_048)


@on_module_loop
@pytest.mark.parametrize("name", ["claude-sonnet-4-6", "claude-haiku-4-5", "unlisted"])
async def test_anthropic_gets_a_temperature_only_while_it_does_not_think(provider, name):
    server, model = provider(Anthropic, ["Hi"], model=f"anthropic/{name}")
    assert [(await model.complete(request)).left_out for request in (ASK, HIGH)] == [(), ("temperature",)]
    assert [body.get("temperature") for body in server.bodies] == [0.7, None]


@on_module_loop
async def test_the_cost_that_openrouter_states_is_taken(provider):
    assert (await provider(OpenRouter, ["Hi"])[1].complete(ASK)).usage.cost == 0.25


@on_module_loop
async def test_a_template_that_opens_the_reasoning_is_remembered_for_a_cut_reply(provider):
    _, model = provider(VLLMWithoutReasoningParser, [Thinking("Hm"), "Hi"], [Thinking(DRAFT), CUT])
    assert [(await model.complete(HIGH)).text for _ in range(2)] == ["Hi", ""]


@on_module_loop
@pytest.mark.parametrize("kind", [OpenAIChat, Anthropic, Gemini])
@pytest.mark.parametrize("packed", [False, True])
async def test_a_huge_reply_is_refused_by_its_limit(provider, kind, packed):
    body = json.dumps(kind().write(["a" * 9 * 2**20], False)).encode()
    reply = Raw(200, gzip.compress(body), {"Content-Encoding": "gzip"}) if packed else Raw(200, body)
    with pytest.raises(Ended, match="too large: the limit is 8 MB"):
        await provider(kind, reply)[1].complete(ASK)
