"""The gateway against real clients: OpenAI's own, and litellm's for Anthropic."""

import asyncio
import json
from types import SimpleNamespace

import httpx
import pytest

from bbcore.base.limits import Limits
from bbcore.models.client import Reply, ToolCall, Usage
from bbcore.models.litellm_setup import load_litellm
from bbcore.paradigms.gateway.server import Gateway
from bbcore.paradigms.history import History
from bbcore.sandbox.connections import listening

IMAGE = "data:image/png;base64,AAAA"
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}
ARGUMENTS = '{"command": "ls é"}'
SIGNED = {"extra_content": {"signature": "s"}}
REPLY = Reply(
    "I look.",
    usage=Usage(100, 10, cached=40),
    tool_calls=(ToolCall("theirs", "bash", ARGUMENTS, SIGNED),),
    thoughts={"reasoning_content": "Hm."},
)
CALL = {"id": "theirs", "type": "function", "function": {"name": "bash", "arguments": ARGUMENTS}}
SECOND_REQUEST = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Go."},
    {"role": "assistant", "content": "I look.", "reasoning_content": "Hm.", "tool_calls": [CALL | SIGNED]},
    {"role": "tool", "tool_call_id": "theirs", "content": "a.txt\n\n[The image follows.]"},
    {"role": "user", "content": [{"type": "image_url", "image_url": {"url": IMAGE}}]},
]


@pytest.fixture
async def served():
    seen = SimpleNamespace(asked=[], events=[], reply=REPLY)

    async def ask(request):
        seen.asked.append(request)
        return seen.reply

    import openai  # here, or every worker would spend a second on it

    environment = SimpleNamespace(limits=Limits(), ask=ask, note=seen.events.append)
    gateway, history = Gateway(environment), History(environment)

    async def answer():
        while pending := await gateway.requests.get():
            pending.reply.set_result(await history.ask(pending.request))

    answering = asyncio.create_task(answer())
    with listening(gateway.accept) as seen.url:
        seen.key = gateway.key
        async with openai.AsyncOpenAI(base_url=f"{seen.url}/v1", api_key=seen.key, max_retries=0) as seen.openai:
            yield seen
    answering.cancel()
    await gateway.aclose()


def assert_passed_on_whole(served):
    assert served.asked[1].messages == SECOND_REQUEST
    assert [(tool["name"], tool["parameters"]) for tool in served.asked[1].tools] == [("bash", SCHEMA)]
    assert served.asked[1].max_tokens == 50


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("maker", ["openai", "anthropic"])
async def test_chat_and_messages(served, maker, stream):
    async def complete(messages):
        keys = {"messages": messages, "max_tokens": 50, "tools": [{"type": "function", "function": tool}]}
        if maker == "openai" and stream:
            async with served.openai.chat.completions.stream(model="m", **keys) as events:
                return await events.get_final_completion()
        if maker == "openai":
            return await served.openai.chat.completions.create(model="m", **keys)
        litellm = load_litellm()

        def through_litellm():
            got = litellm.completion("anthropic/m", api_base=served.url, api_key=served.key, stream=stream, **keys)
            return litellm.stream_chunk_builder(list(got)) if stream else got

        return await asyncio.to_thread(through_litellm)

    tool = {"name": "bash", "parameters": SCHEMA}
    reply = await complete(SECOND_REQUEST[:2])
    (choice,) = reply.choices
    (call,) = choice.message.tool_calls
    assert (choice.message.content, choice.finish_reason) == ("I look.", "tool_calls")
    assert (call.function.name, json.loads(call.function.arguments)) == ("bash", json.loads(ARGUMENTS))
    usage = reply.usage
    assert (usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details.cached_tokens) == (100, 10, 40)
    parts = [{"type": "text", "text": "a.txt"}, {"type": "image_url", "image_url": {"url": IMAGE}}]
    said = {"role": "assistant", "content": "I look.", "tool_calls": [CALL | {"id": call.id}]}
    await complete([*SECOND_REQUEST[:2], said, {"role": "tool", "tool_call_id": call.id, "content": parts}])
    assert_passed_on_whole(served)


@pytest.mark.parametrize("stream", [False, True])
async def test_responses(served, stream):
    async def complete(items, tools):
        keys = {"model": "m", "instructions": "Be brief.", "input": items, "max_output_tokens": 50, "tools": tools}
        if not stream:
            return await served.openai.responses.create(**keys)
        async with served.openai.responses.stream(**keys) as events:
            return await events.get_final_response()

    tools = [{"type": "function", "name": "bash", "parameters": SCHEMA}, {"type": "web_search"}]
    reply = await complete("Go.", tools)
    call = reply.output[1]
    assert (reply.output_text, call.name, call.arguments, reply.usage.total_tokens) == (
        "I look.",
        "bash",
        ARGUMENTS,
        110,
    )
    parts = [{"type": "input_text", "text": "a.txt"}, {"type": "input_image", "image_url": IMAGE}]
    said = [item.model_dump(exclude_none=True) for item in reply.output]
    result = {"type": "function_call_output", "call_id": call.call_id, "output": parts}
    served.reply = Reply("", tool_calls=(ToolCall("", "files__patch", '{"input": "+a"}'),))
    await complete([SECOND_REQUEST[1], *said, result], tools)
    assert_passed_on_whole(served)
    assert sum("the tool web_search" in event.text for event in served.events) == 1

    group = {"type": "namespace", "name": "files", "tools": [{"type": "custom", "name": "patch"}]}
    (call,) = (await complete("Go.", [group])).output
    assert (call.type, call.namespace, call.name, call.input) == ("custom_tool_call", "files", "patch", "+a")


async def test_what_is_refused_never_reaches_the_model(served):
    def saying(content):
        return json.dumps({"messages": [{"role": "user", "content": content}]})

    address = [{"type": "image_url", "image_url": {"url": f"{served.url}/a.png"}}]
    async with httpx.AsyncClient(base_url=served.url, trust_env=False) as client:
        for path, body, key, status, words in (
            ("chat/completions", saying("Hi."), "another", 401, "its own key"),
            ("embeddings", "{}", served.key, 404, "only POST"),
            ("chat/completions", saying(address), served.key, 400, "in the request itself"),
            ("chat/completions", saying([{"type": "file"}]), served.key, 400, "'file'"),
            ("chat/completions", saying(7), served.key, 400, "does not follow"),
            ("messages", '{"messages": []}', served.key, 400, "no messages"),
            ("messages", "[" * 100_000, served.key, 400, "does not follow"),
            ("responses", '{"previous_response_id": "a"}', served.key, 400, "send all of it"),
            ("responses", " " * 2**25 + "{}", served.key, 413, "32 MB"),
        ):
            answer = await client.post(f"/v1/{path}", content=body, headers={"x-api-key": key})
            assert (answer.status_code, words in answer.json()["error"]["message"]) == (status, True), answer.text
    assert not served.asked
