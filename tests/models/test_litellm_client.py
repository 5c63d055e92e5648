"""The real litellm client against the scripted server."""

import asyncio
import json
import socket
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.limits import Limits
from bbcore.models.client import Request, Usage
from bbcore.models.config import EFFORTS, Config, ModelSettings
from bbcore.models.efforts import obstacle
from bbcore.models.listing import KEY_VARIABLES
from bbcore.models.litellm_client import LiteLLMClient
from bbcore.models.litellm_logging import unlogged
from bbcore.models.litellm_setup import load_litellm
from bbcore.models.registry import resolve_model
from bbcore.paradigms.brainagent.conversation import Conversation
from scripted import USAGE, Raw, anthropic_message, completion, failure, in_order

pytestmark = pytest.mark.usefixtures("connections")
on_module_loop = pytest.mark.asyncio(loop_scope="module")
REQUEST = Request([{"role": "user", "content": "Hello"}], temperature=0.7, max_tokens=50, stop=("</execute>",))


def client(server, *replies, model="target", **settings):
    server.scripts[model] = in_order(*replies)
    return LiteLLMClient(ModelSettings(model=f"openai/{model}", api_base=server.url, **settings))


@on_module_loop
async def test_a_request_carries_its_parameters_and_its_key(server, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "sk-lab")
    reply = await client(server, "Hi", api_key_env="LAB_KEY", extra_body={"top_k": 5}).complete(REQUEST)
    (sent,) = server.requests
    assert (sent["temperature"], sent["max_tokens"], sent["stop"], sent["top_k"]) == (0.7, 50, ["</execute>"], 5)
    assert sent["authorization"] == "Bearer sk-lab"
    assert not sent.get("stream")
    assert (reply.text, reply.usage) == ("Hi", Usage(100, 10, cost=None))


@on_module_loop
async def test_the_providers_usual_key_never_stands_in_for_an_aliass_own(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-usual")
    await client(server, "Hi", api_key_env="KEY_THAT_LEFT_THE_DOTENV").complete(REQUEST)
    assert server.requests[0]["authorization"] == "Bearer none"


@on_module_loop
async def test_cost_comes_from_the_alias_and_cached_tokens_are_cheaper(server):
    details = {"prompt_tokens_details": {"cached_tokens": 60}, "completion_tokens_details": {"reasoning_tokens": 4}}
    price = {"input": 10, "output": 30, "cached_input": 1}
    usage = (await client(server, completion("Hi", usage=USAGE | details), price=price).complete(REQUEST)).usage
    assert usage == Usage(100, 10, 60, 4, pytest.approx((40 * 10 + 60 * 1 + 10 * 30) / 1e6))


@on_module_loop
async def test_litellm_is_spared_its_log_and_a_cost_that_is_not_wanted(server):
    server.scripts["gpt-4o"] = in_order("Hi")
    given = {"model": "openai/gpt-4o", "api_base": server.url, "api_key": "none", "messages": REQUEST.messages}
    arguments = unlogged(given, priced=False)
    response = await load_litellm().acompletion(**arguments)
    await asyncio.sleep(0.05)  # it would log in a task of its own
    assert (response.choices[0].message.content, response._hidden_params["response_cost"]) == ("Hi", None)
    assert "standard_logging_object" not in arguments["litellm_logging_obj"].model_call_details


@on_module_loop
async def test_a_listed_model_is_priced_by_litellm(server):
    prices = load_litellm().model_cost["gpt-4o"]
    usage = (await client(server, "Hi", model="gpt-4o").complete(REQUEST)).usage
    assert usage.cost == pytest.approx(100 * prices["input_cost_per_token"] + 10 * prices["output_cost_per_token"])


@on_module_loop
async def test_a_rejected_parameter_is_left_out_and_that_is_recorded(server):
    rejections = [failure(400, f"Unsupported parameter: '{name}'") for name in ("stop", "temperature")]
    model = client(server, *rejections, "Hi")
    assert set((await model.complete(REQUEST)).left_out) == {"stop", "temperature"}
    await model.complete(REQUEST)
    assert len(server.requests) == 4
    assert not {"stop", "temperature"} & server.requests[-1].keys()


@on_module_loop
@pytest.mark.parametrize(
    ("reply", "ending"),
    [
        (failure(429, "Slow down"), "rate_limit"),
        (failure(429, "You exceeded your current quota, please check your plan and billing details."), "quota"),
        (failure(401, "Incorrect API key"), "bad_key"),
        (failure(404, "No such model"), "unknown_model"),
        (failure(503), "outage"),
        (failure(400, "Images are not supported"), "bad_request"),
        (Raw(200, "<html>Gateway</html>", {"Content-Type": "text/html"}), "malformed_reply"),
        (Raw(200, '{"choices": [{"mess'), "malformed_reply"),
        (failure(429, "Please check your plan and billing details.", Retry_After="2"), "rate_limit"),
        (failure(500, "The worker crashed: it would exceed context limit"), "outage"),
    ],
)
async def test_each_failure_gets_its_ending_after_one_request(server, reply, ending):
    with pytest.raises(Ended) as raised:
        await client(server, reply).complete(REQUEST)
    assert (raised.value.ending, len(server.requests)) == (ending, 1), raised.value


@on_module_loop
async def test_a_reply_that_the_provider_broke_off_is_a_fault_whose_tokens_count(server):
    broken = [completion("<solution>It is", "insufficient_system_resource"), completion("", "error")]
    model = client(server, *broken, completion(None, usage=USAGE | {"completion_tokens": 0}), completion(""))
    replies = [await model.complete(REQUEST) for _ in range(4)]
    assert [(bool(reply.fault), reply.usage.input) for reply in replies] == [(True, 100)] * 3 + [(False, 100)]


@on_module_loop
async def test_without_token_counts_the_cost_is_unknown(server):
    model = client(server, completion("Hi", usage=None), price={"input": 1, "output": 1})
    assert (await model.complete(REQUEST)).usage.cost is None


@on_module_loop
async def test_a_model_that_must_reason_gets_the_least_effort_that_it_takes(server):
    model = client(server, model="o4-mini")
    server.scripts["o4-mini"] = lambda r: (
        "Hi" if r["reasoning_effort"] == "low" else failure(400, "Bad reasoning_effort")
    )
    reply = await model.complete(REQUEST)
    assert (reply.sent["reasoning_effort"], reply.effort_sent) == ("low", "low")


def _budgets(*tokens):
    return [{"thinking": {"type": "enabled", "budget_tokens": count}} for count in tokens]


@on_module_loop
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("openai/lab", [{"reasoning_effort": level} for level in ("none", *EFFORTS[1:])]),
        ("openai/gpt-5.2", [{"reasoning_effort": level} for level in ("none", *EFFORTS[1:])]),
        ("anthropic/lab", [{"thinking": {"type": "disabled"}}, *_budgets(1024, 2048, 4096, 8192)]),
        ("anthropic/claude-haiku-4-5", [{"thinking": None}, *_budgets(1024, 2048, 4096, 8192)]),
        (
            "anthropic/claude-sonnet-5",
            [{"thinking": {"type": "disabled"}}, *({"output_config": {"effort": level}} for level in EFFORTS[1:])],
        ),
    ],
)
async def test_each_effort_is_in_the_request_in_either_protocol(server, model, expected):
    server.scripts[model.partition("/")[2]] = in_order("Hi")
    settings = ModelSettings(model=model, api_base=server.url)
    assert obstacle(settings, EFFORTS) is None
    for effort, wanted in zip(EFFORTS, expected, strict=True):
        reply = await LiteLLMClient(settings).complete(replace(REQUEST, effort=effort, reasoning_tokens=30_000))
        sent = server.requests[-1]
        assert ({key: sent.get(key) for key in wanted}, reply.effort_sent) == (wanted, None)
        assert (sent.get("max_tokens") or sent["max_completion_tokens"]) == (50 if effort == "off" else 30_050)


@on_module_loop
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_an_alias_can_say_what_each_effort_sends(server, provider):
    server.scripts["lab"] = in_order("Hi")
    efforts = {False: {"think": False}, "high": {"think": True}}
    model = LiteLLMClient(ModelSettings(model=f"{provider}/lab", api_base=server.url, efforts=efforts))
    for effort in ("off", "high"):
        await model.complete(replace(REQUEST, effort=effort))
    assert [(one["think"], "reasoning_effort" in one) for one in server.requests] == [(False, False), (True, False)]


@on_module_loop
async def test_a_rejected_effort_is_never_dropped_and_reasoning_under_off_is_noticed(server):
    model = client(server)
    reasoned = completion("Hi", usage=USAGE | {"completion_tokens_details": {"reasoning_tokens": 4}})
    server.scripts["target"] = lambda r: (
        failure(400, "Unknown: reasoning_effort") if "reasoning_effort" in r else reasoned
    )
    with pytest.raises(Ended) as raised:
        await model.complete(replace(REQUEST, effort="high"))
    assert (raised.value.ending, len(server.requests)) == ("bad_effort", 1)
    assert (await model.complete(REQUEST)).effort_sent == "on"


@on_module_loop
async def test_the_room_for_reasoning_shrinks_to_fit_a_small_context(server):
    model, too_long = client(server), failure(400, "This model's maximum context length is 8192 tokens.")
    server.scripts["target"] = lambda request: too_long if request["max_tokens"] > 8000 else "Hi"
    request = replace(REQUEST, effort="high", reasoning_tokens=30_000)
    assert (await model.complete(request)).sent["max_tokens"] == 7550
    assert (await model.complete(replace(request, max_tokens=9000))).sent["max_tokens"] == 4500 + 937


@on_module_loop
async def test_signed_thoughts_can_go_back_with_a_tool_call(server):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    message = json.loads(anthropic_message("").body)
    message["content"] = [thought, {"type": "tool_use", "id": "t1", "name": "look", "input": {}}]
    server.scripts["lab"] = in_order(Raw(200, json.dumps(message)))
    model = LiteLLMClient(ModelSettings(model="anthropic/lab", api_base=server.url))
    tool = {"name": "look", "description": "Look.", "parameters": {"type": "object", "properties": {}}}
    environment = SimpleNamespace(ask=lambda request: model.complete(replace(request, effort="low")), limits=Limits())
    conversation = Conversation(environment, "System", "Hello", [tool])
    (await conversation.next_turn()).answers.append("Seen.")
    await conversation.next_turn()
    first, *others = server.requests[1]["messages"][1]["content"]
    assert (first, [block["type"] for block in others]) == (thought, ["tool_use"])


@pytest.mark.parametrize(
    ("settings", "efforts", "why"),
    [
        ({"model": "gpt-4o"}, ["low"], "low: it does not reason"),
        ({"model": "gpt-5"}, ["high", "xhigh"], "xhigh: it has no such level"),
        ({"model": "anthropic/claude-fable-5"}, ["off", "low"], "off: it must reason"),
        ({"model": "gemini/gemini-2.5-flash"}, ["xhigh"], "xhigh: its provider takes no such level"),
        ({"model": "ollama_chat/small"}, ["low", "high"], "high: it would be sent as low"),
        ({"model": "openai/lab", "extra_body": {"enable_thinking": False}}, ["low"], "low: its extra_body sets"),
    ],
)
def test_an_effort_that_would_not_arrive_as_it_is_has_an_obstacle(settings, efforts, why):
    assert obstacle(ModelSettings(**settings), efforts).startswith(why)


def test_our_list_of_key_variables_agrees_with_litellm(monkeypatch):
    for provider, names in KEY_VARIABLES.items():
        missing = load_litellm().validate_environment(f"{provider}/any")["missing_keys"]
        assert {name for name in missing if name.endswith("_KEY")} == {name for name in names if name.endswith("_KEY")}
        for name in names:
            with monkeypatch.context() as patch:
                patch.setenv(name, "key")
                assert load_litellm().validate_environment(f"{provider}/any")["keys_in_environment"]


@on_module_loop
async def test_a_hang_and_a_closed_port_are_outages(server):
    server.gate.clear()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = ModelSettings(model="openai/target", api_base=f"http://127.0.0.1:{unused.getsockname()[1]}")
        for model in (client(server, "late", request_timeout=0.3), LiteLLMClient(closed)):
            with pytest.raises(Ended) as raised:
                await model.complete(REQUEST)
            assert raised.value.ending == "outage"


@on_module_loop
async def test_retry_after_is_read_and_a_quoted_key_is_hidden(server, monkeypatch):
    monkeypatch.setenv("LAB", "hunter2")
    with pytest.raises(Ended) as raised:
        await client(server, failure(429, "Too many for hunter2", Retry_After="7"), api_key_env="LAB").complete(REQUEST)
    assert raised.value.retry_after == 7
    assert "hunter2" not in str(raised.value)


@on_module_loop
async def test_odd_replies_become_usable_text(server):
    model = client(server, "a\ud800b", completion(None, reasoning_content="thought"), completion(None, refusal="No."))
    replies = [await model.complete(REQUEST) for _ in range(3)]
    assert [reply.text for reply in replies] == ["a?b", "", "No."]
    assert [reply.ending for reply in replies] == ["", "malformed_reply", "refusal"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("baseline/referance", "Did you mean 'baseline/reference'"),
        ("reference", "Did you mean 'baseline/reference'"),
        ("lab-qwn", "Did you mean 'lab-qwen'"),
        ("gpt-4oo", "Did you mean 'gpt-4o'"),
        ("opnai/gpt-4o", "Did you mean 'openai/gpt-4o'"),
        ("openai/gpt-4oo", "Did you mean 'openai/gpt-4o'"),
        ("openai/gpt-4o", "Set OPENAI_API_KEY in the environment or in .*.env"),
        ("lab-qwen", "Set LAB_KEY"),
    ],
)
def test_a_model_that_cannot_work_is_refused_with_the_fix(name, message):
    with pytest.raises(UsageError, match=message):
        resolve_model(name, Config(models={"lab-qwen": {"model": "openai/qwen", "api_key_env": "LAB_KEY"}}))


def test_local_models_need_no_key_and_no_prefix():
    assert resolve_model("ollama_chat/small", Config()).model == "ollama_chat/small"
    assert resolve_model("Qwen/Qwen3-8B", Config(), "http://localhost:1/v1").model == "openai/Qwen/Qwen3-8B"
