"""What happened in a try, without what every try is told: its text, its turns, and its failed cells."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bbcore.transcript import events as kinds
from bbcore.transcript.events import Event
from bbcore.transcript.turns import turns_in, with_turns

MANUAL_TOOLS = ("load_tools", "look_up")
"""BrainAgent's calls that answer with our own descriptions and notes, and no result."""
_OURS = (kinds.Started, kinds.Asked, kinds.Note, kinds.OwnUsage, kinds.Finished)
_TRACEBACK = "Traceback (most recent call last):"
_RAISED = re.compile(r"^ [^\n]*\n(?:\w+\.|<locals>\.)*([A-Za-z_]\w*)(?::|$)", re.MULTILINE)
_RAISED_IN_A_TOOL = re.compile(r"^\w+ failed with (\w+):")
_STOPPED = {"interrupted": "timeout", "killed": "timeout", "crashed": "crash"}


class Part(NamedTuple):
    event: int
    """Its place in the transcript."""
    source: str
    """Such as `output of cell 2`."""
    text: str


class Counts(NamedTuple):
    turns: int | None = None
    """None where the transcript does not tell, as in a run that was imported from a result file."""
    failed_cells: int | None = None
    """Cells and tool calls."""
    exceptions: tuple[str, ...] = ()


def parts_of(events: Sequence[Event]) -> Iterator[Part]:
    """What the model wrote, and what its code and tools gave. The prompts, the parser and the judge are left out."""
    cell, tool = 0, "a tool"
    for place, (turn, event) in enumerate(with_turns(events)):
        source, text = event.kind.replace("_", " "), event.text
        if isinstance(event, _OURS):
            continue
        if isinstance(event, kinds.Replied):
            source, text = f"turn {turn}", _joined(event.reasoning, text) if event.role == "target" else ""
        elif isinstance(event, kinds.Cell):
            source = f"cell {(cell := cell + 1)}"
        elif isinstance(event, kinds.Output):
            source, text = f"output of cell {cell}", _joined(text, "" if event.error in text else event.error)
        elif isinstance(event, kinds.ToolCalled):
            source = f"call of {(tool := event.name)}"
        elif isinstance(event, kinds.ToolResult):
            source, text = f"result of {tool}", "" if tool in MANUAL_TOOLS else text
        elif isinstance(event, kinds.ToolError):
            source = f"error of {tool}"
        elif isinstance(event, kinds.AgentLog):
            text = _without_prompt(text, events)
        if text.strip():
            yield Part(place, source, text)


def counts_of(events: Sequence[Event]) -> Counts:
    if not events:
        return Counts()
    results = [event for event in events if isinstance(event, kinds.Result)]
    failures = [name for event in results if (name := _failure(event))]
    has_requests = any(isinstance(event, kinds.Asked | kinds.Replied) for event in events)
    return Counts(len(turns_in(events)) if has_requests else None, len(failures), tuple(dict.fromkeys(failures)))


def _failure(event: Event) -> str | None:
    """The exception's name. An agent's own tool has no status, so there a traceback is the sign."""
    if isinstance(event, kinds.ToolError):
        return raised[1] if (raised := _RAISED_IN_A_TOOL.match(event.text)) else "tool_error"
    if isinstance(event, kinds.Output):
        return None if event.status == "ok" else _STOPPED.get(event.status) or _exception_in(event) or "error"
    return _exception_in(event) if _TRACEBACK in event.text else None


def _exception_in(event: Event) -> str | None:
    """The last of a chain. Its message may have several lines, and a syntax error has no heading."""
    _, heading, traceback = event.text.rpartition(_TRACEBACK)
    names = _RAISED.findall(traceback)
    if heading and names:
        return str(names[0])
    last_line = (event.error if isinstance(event, kinds.Output) else "") or traceback.rstrip().rpartition("\n")[2]
    return named[1] if (named := _RAISED.match(f" \n{last_line}")) else None


def _without_prompt(log: str, events: Sequence[Event]) -> str:
    """Agents print the request that they were given."""
    first = next((event.messages for event in events if isinstance(event, kinds.Asked)), [])
    given = [event.text for event in events[:1]] + [str(message.get("content")) for message in first]
    prompt = " ".join(" ".join(given).split())
    return "\n".join(line for line in log.split("\n") if " ".join(line.split()) not in prompt)


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
