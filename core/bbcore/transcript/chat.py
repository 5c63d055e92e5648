"""A try's exchanges with the target, as chat messages that all have the same keys."""

from collections.abc import Iterable
from typing import Any

from bbcore.models.client import Message
from bbcore.transcript.events import Asked, Event, Replied
from bbcore.transcript.turns import prompts_in


def chat_message(role: str, content: str, agent: str | None = None, **keys: Any) -> Message:
    usual = {"reasoning": "", "tool_calls": [], "tool_call_id": ""}
    return {"role": role, "content": content, "agent": agent or ""} | usual | keys


def chat_of(events: Iterable[Event]) -> list[Message]:
    """Each message once and in order, with the turns that later requests left out or shortened."""
    events = list(events)
    prompts = iter(prompts_in(events))
    chat: list[Message] = []
    last_request: dict[str | None, list[Message]] = {}
    last_reply: dict[str | None, Message] = {}
    for event in events:
        if isinstance(event, Asked):
            sent = next(prompts)["messages"]
            if event.role != "target" or sent == last_request.get(event.agent):
                continue
            last_request[event.agent] = sent
            replies = [place for place, message in enumerate(sent) if message.get("role") == "assistant"]
            if replies and event.agent in last_reply:
                _name_calls_as_sent(last_reply[event.agent], sent[replies[-1]])
                sent = sent[replies[-1] + 1 :]
            chat += [_sent_message(message, event.agent) for message in sent]
        elif isinstance(event, Replied) and event.is_turn:
            calls = [_call(call.id, call.name, call.arguments) for call in event.tool_calls]
            chat.append(chat_message("assistant", event.text, event.agent, reasoning=event.reasoning, tool_calls=calls))
            last_reply[event.agent] = chat[-1]
            last_request.pop(event.agent, None)
    return chat


def _name_calls_as_sent(reply: Message, sent_back: Message) -> None:
    """Results refer to these ids. A provider's own may be empty, and a call that was written as text has none."""
    calls = _calls_in(sent_back)
    for own, call in zip(reply["tool_calls"], calls, strict=False):
        own["id"] = call["id"]
    reply["tool_calls"] = reply["tool_calls"] or calls


def _sent_message(message: Message, agent: str | None) -> Message:
    role, content, answers = (str(message.get(key) or "") for key in ("role", "content", "tool_call_id"))
    return chat_message(role, content, agent, tool_calls=_calls_in(message), tool_call_id=answers)


def _calls_in(message: Message) -> list[Message]:
    return [
        _call(call.get("id"), *(call.get("function", {}).get(key) for key in ("name", "arguments")))
        for call in message.get("tool_calls") or ()
    ]


def _call(identity: object, name: object, arguments: object) -> Message:
    function = {"name": str(name or ""), "arguments": str(arguments or "")}
    return {"id": str(identity or ""), "type": "function", "function": function}
