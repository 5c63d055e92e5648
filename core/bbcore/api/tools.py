"""`bbcore.tools`: BrainAgent's tools by hand, in this process. The toolbox loads SciPy and pandas."""

import builtins
from collections.abc import Mapping
from typing import Any

from bbcore.base.errors import UsageError, unknown
from bbcore.toolbox import session

__all__ = ["call", "list", "problems"]


def list(*names: str) -> builtins.list[dict[str, Any]]:
    """These tools, or all, each with its description and the schema of its arguments."""
    tools = {tool["name"]: tool for tool in session.describe()}
    for name in names:
        if name not in tools:
            raise unknown("tool", name, tools, "See `bbtui tools list`.")
    return [tools[name] for name in names or tools]


def problems() -> builtins.list[str]:
    """One line for each plug-in that was left out."""
    return session.problems()


def call(name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The whole result. A file's path can stand in for a handle, and a missing source is the latest that suits."""
    answer = session.call(name, _with_source(list(name)[0], dict(arguments or {})))
    if not answer["ok"]:
        raise UsageError(f"{name}: {answer['error']}")
    return session.in_full(answer["result"])


def _with_source(tool: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """Fill the first missing handle with the latest result of a kind that it takes."""
    schema = tool["parameters"]
    latest_first = [line.partition(":")[0].split() for line in reversed(session.inventory())]
    for name in schema["required"]:
        kinds, _, word = schema["properties"][name].get("description", "").partition(" ")
        if word == "handle" and name not in arguments:
            handle = next((handle for handle, kind in latest_first if kind in kinds.split("/")), None)
            return {name: handle, **arguments}
    return arguments
