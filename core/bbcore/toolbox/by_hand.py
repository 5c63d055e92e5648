"""The toolbox for a person: in the debugger, and in an exported attempt."""

from typing import Any

from bbcore.base.errors import UsageError
from bbcore.toolbox import handles, session


def tool(name: str, /, **arguments: Any) -> Any:
    """Call a tool as a specialist does, and give the result that the specialist would see."""
    answer = session.call(name, arguments)
    if not answer["ok"]:
        raise UsageError(answer["error"])
    return answer["result"]


def handle(name: str) -> Any:
    """The signal, table or values behind a handle such as `r1`."""
    result = handles.find(name)
    return result.values if result.item is None else result.item
