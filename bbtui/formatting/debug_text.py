"""Wording of the debugger that the command line and the console share."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from bbcore.api.facades.debugging import Stop

_STEPS = {"turn": "before the model is asked", "cell": "next cell", "tool": "next tool call", "report": "the report"}
_PARAMETERS = ("temperature", "max_tokens", "stop", "json_object")


def where(stop: Stop) -> str:
    parts = (f"Turn {stop.turn}", stop.agent, _STEPS[stop.kind], "as recorded" if stop.replayed else "")
    return " · ".join(filter(None, parts))


def prompt_title(prompt: Mapping[str, Any]) -> str:
    who = f"Turn {prompt['turn']}" if prompt["turn"] else prompt["role"].capitalize()
    fate = "replayed, not sent" if prompt.get("replayed") else "" if "sent" in prompt else "no reply yet"
    return " · ".join(filter(None, (who, prompt["agent"], prompt["model"], fate)))


def prompt_parts(prompt: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A heading and a text for the parameters, each message and each tool."""
    parameters = prompt.get("sent") or {name: prompt[name] for name in _PARAMETERS if prompt.get(name) is not None}
    yield "parameters", json.dumps(parameters, ensure_ascii=False)
    for message in prompt["messages"]:
        calls = ["{name} {arguments}".format_map(call["function"]) for call in message.get("tool_calls", ())]
        yield str(message["role"]), "\n".join(filter(None, (str(message["content"] or ""), *calls)))
    for tool in prompt.get("tools", ()):
        schema = json.dumps(tool["parameters"], ensure_ascii=False)
        yield f"offered tool {tool['name']}", f"{tool['description']}\n{schema}"


def prompt_in_full(prompt: Mapping[str, Any]) -> str:
    return "\n".join([f"══ {prompt_title(prompt)}", *(f"── {head}\n{body}\n" for head, body in prompt_parts(prompt))])
