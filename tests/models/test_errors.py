"""Whose fault each provider's errors are, and where its key may go."""

import json
from dataclasses import replace

import pytest

from bbcore.base.endings import ENDINGS, Ended
from bbcore.models.client import Request
from bbcore.models.config import ModelSettings
from bbcore.models.keys import NO_KEY, key_for
from bbcore.models.listing import KEY_VARIABLES
from provider_formats import FORMATS, VLLM, Anthropic, DeepSeek, Gemini, OpenAIChat, OpenAIResponses, OpenRouter
from scripted import Raw

on_module_loop = pytest.mark.asyncio(loop_scope="module")
HELLO = {"role": "user", "content": "Hello"}
OPENING = Request([HELLO], 0.7, 2048, effort="high", reasoning_tokens=8000)
LATER = replace(OPENING, messages=[HELLO, {"role": "assistant", "content": "Hi"}, HELLO])
BILLING = "You exceeded your current quota, please check your plan and billing details."


def error(kind, status, message, **keys):
    body = kind().error(status, message)
    body["error"] |= keys
    return Raw(status, json.dumps(body))


def gemini_quota(quota):
    violated = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]}
    return {"details": [violated, {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "41s"}]}


async def ending_of(provider, kind, reply, request=LATER):
    with pytest.raises(Ended) as raised:
        await provider(kind, reply)[1].complete(request)
    return raised.value


@on_module_loop
@pytest.mark.parametrize(
    ("kind", "status", "message", "keys", "ending"),
    [
        (
            VLLM,
            400,
            "The prompt (length 9000) is longer than the maximum model length of 8192.",
            {},
            "context_overflow",
        ),
        (Anthropic, 400, "prompt is too long: 210000 tokens > 200000 maximum", {}, "context_overflow"),
        (Gemini, 400, "The input token count (9) exceeds the maximum number of tokens allowed", {}, "context_overflow"),
        (OpenAIResponses, 400, "Too long.", {"code": "context_length_exceeded"}, "context_overflow"),
        (VLLM, 500, "Context size has been exceeded.", {}, "outage"),
        (Anthropic, 529, "Overloaded", {"type": "overloaded_error"}, "outage"),
        (Gemini, 429, BILLING, gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"), "rate_limit"),
        (Gemini, 429, BILLING, gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "quota"),
        (Gemini, 429, "Your prepayment credits are depleted.", {}, "quota"),
        (Gemini, 429, "Resource has been exhausted (e.g. check quota).", {}, "rate_limit"),
        (OpenAIChat, 429, BILLING, {"code": "insufficient_quota"}, "quota"),
        (OpenAIChat, 429, "Limit reached on tokens per day (TPD). Please try again in 2h3m.", {}, "quota"),
        (OpenAIChat, 429, "Limit reached on tokens per day (TPD). Please try again in 1m3s.", {}, "rate_limit"),
        (OpenAIChat, 429, "Request too large for gpt on tokens per min (TPM): Limit 30000", {}, "rate_limit"),
        (Anthropic, 400, "You have reached your specified API usage limits. You will regain access", {}, "quota"),
        (Anthropic, 400, "Your credit balance is too low to access the Anthropic API.", {}, "quota"),
        (DeepSeek, 402, "Insufficient Balance", {}, "quota"),
        (OpenRouter, 402, "This request requires more credits, or fewer max_tokens.", {}, "quota"),
        (OpenRouter, 403, "Key limit exceeded (total limit).", {}, "quota"),
        (Gemini, 400, "API key expired. Please renew the API key.", {}, "bad_key"),
        (Gemini, 400, "API key not valid. Please pass a valid API key.", {}, "bad_key"),
        (OpenRouter, 403, "The model requires moderation. Your input was flagged for violence.", {}, "refusal"),
        (OpenRouter, 403, "Denied", {"metadata": {"reasons": ["x"], "flagged_input": "..."}}, "refusal"),
        (OpenAIChat, 403, "Country, region, or territory not supported", {}, "bad_key"),
        (OpenAIChat, 400, "The response was filtered.", {"code": "content_filter"}, "refusal"),
        (OpenAIResponses, 400, "Invalid prompt: your prompt was flagged.", {"code": "invalid_prompt"}, "refusal"),
        (DeepSeek, 400, "Content Exists Risk", {}, "refusal"),
        (Anthropic, 400, "Output blocked by content filtering policy", {}, "refusal"),
        (OpenRouter, 400, "lab/x is not a valid model ID", {}, "unknown_model"),
        (OpenAIResponses, 404, "Item with id 'rs_1' not found.", {}, "bad_request"),
        (OpenAIChat, 400, "Unsupported value: 'high'.", {"param": "reasoning_effort"}, "bad_effort"),
        (OpenAIResponses, 400, "Unsupported parameter: 'reasoning.effort'", {}, "bad_effort"),
        (Gemini, 400, "Thinking level is not supported for this model.", {}, "bad_effort"),
        (DeepSeek, 400, "The reasoning_content in the thinking mode must be passed back.", {}, "bad_request"),
        (OpenAIResponses, 400, "Item 'fc_1' was provided without its required 'reasoning' item.", {}, "bad_request"),
        (Anthropic, 400, "messages.1.content.0: Invalid `signature` in `thinking` block", {}, "bad_request"),
        (OpenAIChat, 400, "Images are not accepted by reasoning models.", {}, "bad_request"),
        (VLLM, 400, "[{'type': 'missing', 'input': 'my context window has a content filter'}]", {}, "bad_request"),
    ],
)
async def test_each_error_gets_its_ending(provider, kind, status, message, keys, ending):
    assert (await ending_of(provider, kind, error(kind, status, message, **keys))).ending == ending


@on_module_loop
@pytest.mark.parametrize(
    ("kind", "message", "keys", "seconds"),
    [
        (Gemini, f"{BILLING} Please retry in 41.2s.", gemini_quota("PerMinute"), 41.2),
        (Gemini, BILLING, gemini_quota("PerMinute"), 41),
        (OpenAIChat, "Rate limit reached. Please try again in 1m2.5s.", {}, 62.5),
        (OpenAIChat, "Rate limit reached. Please try again in 250ms.", {}, 0.25),
        (OpenAIChat, "Please retry after 6 seconds.", {}, 6),
    ],
)
async def test_a_delay_in_the_body_is_waited_for(provider, kind, message, keys, seconds):
    ended = await ending_of(provider, kind, error(kind, 429, message, **keys))
    assert (ended.ending, ended.retry_after) == ("rate_limit", pytest.approx(seconds))


@on_module_loop
async def test_a_first_request_is_sent_with_less_room_until_it_fits(provider):
    server, model = provider(VLLM, ["Hi"])
    server.format.context = 900
    assert (await model.complete(replace(OPENING, effort="off"))).text == "Hi"
    assert [body["max_tokens"] for body in server.bodies] == [2048, 1024, 512]


@on_module_loop
@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("This model's maximum context length is 4096 tokens. However, you requested 7000 tokens.", {}),
        ("The prompt (length 9000) is longer than the maximum model length of 4096.", {}),
        ("the request exceeds the available context size, try increasing it", {"n_prompt_tokens": 5000, "n_ctx": 4096}),
    ],
)
async def test_a_first_request_that_cannot_fit_is_the_fault_of_the_set_up(provider, message, keys):
    ended = await ending_of(provider, VLLM, error(VLLM, 400, message, **keys), OPENING)
    assert (ENDINGS[ended.ending].outcome, "holds 4096 tokens" in str(ended)) == ("error", True)


@on_module_loop
@pytest.mark.parametrize("kind", FORMATS)
async def test_no_providers_key_reaches_an_endpoint_that_it_was_not_named_for(provider, monkeypatch, kind):
    for name in (name for names in KEY_VARIABLES.values() for name in names):
        monkeypatch.setenv(name, "sk-ant-usual")
    server, model = provider(kind, ["Hi"], api_key_env=None)
    seen, server.format.has_key = [], lambda headers: not seen.append(str(headers))
    await model.complete(OPENING)
    assert len(seen) == 1 and "usual" not in seen[0] + server.addresses[0]


@pytest.mark.parametrize(
    ("model", "endpoint", "is_sent"),
    [
        ("openai/gpt-4o", "https://eu.api.openai.com/v1", True),
        ("openai/gpt-4o", "https://proxy.example/v2", True),
        ("openai/gpt-4o", "http://api.openai.com/v1", False),
        ("openai/gpt-4o", "https://api.openai.com.example/v1", False),
        ("openai/deepseek-chat", "https://api.deepseek.com/v1", False),
        ("azure/mine", "https://lab.openai.azure.com", True),
        ("cerebras/llama", "https://api.cerebras.ai/v1", True),
        ("cerebras/llama", "https://lab.example/v1", False),
    ],
)
def test_the_usual_key_goes_to_the_provider_or_to_the_address_paired_with_it(monkeypatch, model, endpoint, is_sent):
    for name in ("OPENAI_API_KEY", "AZURE_API_KEY", "CEREBRAS_API_KEY"):
        monkeypatch.setenv(name, "sk-usual")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://proxy.example/v1")
    assert key_for(ModelSettings(model=model, api_base=endpoint)) == (None if is_sent else NO_KEY)
