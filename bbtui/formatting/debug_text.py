"""Wording of the debugger that the command line and the console share."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bbcore.api.facades.basics import shorten
from bbcore.api.facades.housekeeping import REMOVED
from bbcore.api.facades.runs import Manifest, TryRecord
from bbcore.api.facades.triage import CheckResult, show
from bbtui.formatting import text

if TYPE_CHECKING:
    from bbcore.api.facades.debugging import Stop

_STEPS = {"turn": "before the model is asked", "cell": "next cell", "tool": "next tool call", "report": "the report"}
_PARAMETERS = ("temperature", "max_tokens", "stop", "json_object")


def where(stop: "Stop") -> str:
    parts = (f"Turn {stop.turn}", stop.agent, _STEPS[stop.kind], "as recorded" if stop.replayed else "")
    return " · ".join(filter(None, parts))


def check_in_short(check: CheckResult) -> str:
    found = text.measure(check) or ("" if check.field is None or check.parsed is None else show(check.parsed))
    return f"{text.points(check).plain}  {shorten(found, 40)}".strip()


def of_repeats(ended: Sequence[TryRecord], planned: int) -> str:
    return f"{len(ended)} of {planned} repeats: {', '.join(text.outcome(record).plain for record in ended)}"


def how_to_try(variant: Path, manifest: Manifest) -> str:
    origin = manifest.debug and manifest.debug.run
    like = ["--like", origin] if origin and not origin.endswith(REMOVED) else ["-m", manifest.arms[0].model]
    command = shlex.join(["bbtui", "run", *like, "--prompt", "default", "--prompt", str(variant)])
    return f"Wrote {variant}. Try it with: {command}"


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
