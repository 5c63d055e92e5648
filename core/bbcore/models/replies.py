"""What a reply is, for every role: its reasoning, its answer, its calls, and how it finished."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from bbcore.base.files import strict_json, valid_text
from bbcore.models.client import BAD_CALL, Message, Reply, ToolCall, Usage
from bbcore.models.reasoning import split_reasoning
from bbcore.models.wire import at

_BAD_CALLS = ("malformed_function_call", "unexpected_tool_call", "too_many_tool_calls", "malformed_tool_use")
_BROKEN_OFF = (
    *("error", "abort", "aborted", "cancelled", "failed", "timeout", "network_error", "insufficient_system_resource"),
    *("other", "finish_reason_unspecified", "malformed_response", "missing_thought_signature", "language"),
)
_FILTERED = ("safety", "prohibited_content", "blocklist", "recitation", "spii", "refusal")
_CUT = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")
_REASONING_PARTS = ("thinking", "reasoning", "redacted_thinking", "reasoning_text", "thought")
_CHAT_THOUGHTS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content")
_LITELLM_THOUGHTS = ("reasoning_content", "thinking_blocks", "reasoning_items", "provider_specific_fields")
_AS_IT_CAME = "content_as_it_came"


def simplified(body: Any) -> Any:
    """A body that litellm would raise on, in a form from which it reads the text and the tokens. Otherwise None."""
    choice, candidate = at(body, "choices", 0), at(body, "candidates", 0)
    if isinstance(candidate, dict) and _native_finish(body) in (*_BAD_CALLS, *_BROKEN_OFF):
        content = candidate["content"] if at(candidate, "content", "parts") else {"parts": [{"text": ""}]}
        return body | {"candidates": [{"content": content, "finishReason": "STOP"}]}
    if not isinstance(choice, dict):
        return None
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    if isinstance(parts := message.get("content"), list):
        message = message | {"content": "".join(_text_of(part) for part in parts if not _is_reasoning(part))}
    elif not (choice.get("error") or choice.get("finish_reason") == "error"):
        return None
    finish = "stop" if choice.get("finish_reason") in ("error", None) else choice["finish_reason"]
    return body | {"choices": [{"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish}]}


def read_reply(response: Any, body: Any, usage: Usage, *, starts_in_reasoning: bool = False) -> tuple[Reply, bool]:
    """From litellm's response and the body behind it. Also gives whether the chat template opened the reasoning.

    With `starts_in_reasoning`, this model's earlier replies have shown that it does.
    """
    if not getattr(response, "choices", None):
        return Reply("", usage=usage, fault="it has no choices", ending="malformed_reply"), False
    choice = response.choices[0]
    message: Message = strict_json(choice.message.model_dump(exclude_none=True))
    chat = at(body, "choices", 0, "message")
    # litellm takes a leading <think> block out by rules of its own.
    content = chat["content"] if isinstance(at(chat, "content"), str) else message.get("content") or ""
    inline, text, by_template = split_reasoning(valid_text(content))
    finish = _finish(str(choice.finish_reason), body)
    if starts_in_reasoning and finish == "length" and text == content:
        inline, text = text, ""
    calls = tuple(_call(call, at(chat, "tool_calls", n)) for n, call in enumerate(message.get("tool_calls", ())))
    reasoning = "\n".join(filter(None, (_reasoning_apart(message, chat), inline)))
    reply = Reply(text, finish, usage, tool_calls=calls, reasoning=reasoning, thoughts=_thoughts(message, body, text))
    return _with_fault(reply, body), by_template and bool(inline)


def _with_fault(reply: Reply, body: Any) -> Reply:
    native, refusal = _native_finish(body), _refusal(body)
    if native in _BROKEN_OFF:
        return replace(reply, fault=f"it broke the reply off ({native})", ending="outage")
    if refusal or reply.finish_reason == "content_filter" or native in _FILTERED:
        said = valid_text(refusal) or reply.text
        fault = said[:200] or f"the provider's filter stopped it ({native or 'content_filter'})"
        return replace(reply, text=said, finish_reason="content_filter", fault=fault, ending="refusal")
    if reply.text.strip() or reply.tool_calls or reply.finish_reason == BAD_CALL:
        return reply
    if reply.reasoning and not reply.cut_short:
        return replace(reply, fault="it holds reasoning and no answer", ending="malformed_reply")
    if not (reply.usage.output or reply.reasoning):
        return replace(reply, fault="it is empty, and has no output tokens", ending="malformed_reply")
    return reply


def _native_finish(body: Any) -> str:
    """The provider's own word. litellm turns one that it does not know into `stop`."""
    choice = at(body, "choices", 0)
    words = (
        *(at(choice, key) for key in ("native_finish_reason", "finish_reason")),
        at(body, "candidates", 0, "finishReason"),
        at(body, "promptFeedback", "blockReason"),
        at(body, "incomplete_details", "reason"),
        *(at(body, key) for key in ("stop_reason", "stopReason", "done_reason", "status")),
    )
    said = [word.lower() for word in words if isinstance(word, str)]
    return next((word for word in said if word in (*_BAD_CALLS, *_BROKEN_OFF, *_CUT)), said[0] if said else "")


def _finish(translated: str, body: Any) -> str:
    native = _native_finish(body)
    return BAD_CALL if native in _BAD_CALLS else "length" if native in _CUT else translated


def _refusal(body: Any) -> str:
    chat = at(body, "choices", 0, "message")
    holders = [chat, *_items(at(body, "output"))]
    parts = [chat, *(part for holder in holders for part in _items(at(holder, "content")))]
    return next((said for part in parts if isinstance(said := at(part, "refusal"), str) and said.strip()), "")


def _reasoning_apart(message: Message, chat: Any) -> str:
    if not isinstance(chat, dict):
        return str(message.get("reasoning_content") or "")
    in_parts = "".join(_text_of(part) for part in _items(chat.get("content")) if _is_reasoning(part))
    found = (chat.get("reasoning_content"), chat.get("reasoning"), in_parts, _text_of(chat.get("reasoning_details")))
    return valid_text(next((text for text in found if isinstance(text, str) and text.strip()), ""))


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_reasoning(part: Any) -> bool:
    return at(part, "type") in _REASONING_PARTS or at(part, "thought") is True


def _text_of(part: Any) -> str:
    if isinstance(part, list):
        return "".join(map(_text_of, part))
    if isinstance(part, dict):
        return _text_of(part.get("text") or part.get("thinking") or part.get("reasoning") or part.get("summary"))
    return part if isinstance(part, str) else ""


def _call(call: Message, on_wire: Any) -> ToolCall:
    if isinstance(on_wire, dict):
        thoughts = {key: on_wire[key] for key in ("extra_content", "provider_specific_fields") if on_wire.get(key)}
    else:
        thoughts = {key: call[key] for key in ("provider_specific_fields",) if call.get(key)}
    name, arguments = (at(call, "function", key) or "" for key in ("name", "arguments"))
    return ToolCall(call.get("id") or "", name, arguments, strict_json(thoughts))


def _thoughts(message: Message, body: Any, answer: str) -> Message:
    """A chat server gets its own keys back, since it may reject others. litellm translates for the other formats."""
    chat = at(body, "choices", 0, "message")
    source, keys = (chat, _CHAT_THOUGHTS) if isinstance(chat, dict) else (message, _LITELLM_THOUGHTS)
    thoughts = {key: source[key] for key in keys if source.get(key) or source.get(key) == ""}
    content = source.get("content")
    if at(body, "type") == "message" and message.get("tool_calls"):
        thoughts, content = {}, at(body, "content")
    if message.get("tool_calls") and content and content != answer.strip():
        thoughts[_AS_IT_CAME] = content
    kept: Message = strict_json(thoughts)
    return kept


def for_sending(messages: list[Message]) -> list[Message]:
    """A copy for litellm, which edits what it is given, with each earlier reply as it came."""
    return [piece for message in copy.deepcopy(messages) for piece in _as_it_came(message)]


def _as_it_came(message: Message) -> Iterator[Message]:
    content = message.pop(_AS_IT_CAME, message.get("content"))
    if not any(at(block, "type") == "tool_use" for block in _items(content)):
        yield message | {"content": content}
        return
    # litellm puts a message's calls after its other blocks, but joins consecutive messages in their order.
    calls = iter(message["tool_calls"])
    for are_calls, blocks in groupby(content, lambda block: block["type"] == "tool_use"):
        if not are_calls:
            yield {"role": "assistant", "content": list(blocks)}
        elif made := [call for _, call in zip(blocks, calls, strict=False)]:
            yield {"role": "assistant", "content": None, "tool_calls": made}
        else:
            return  # the calls from here on were too many, and were not carried out
