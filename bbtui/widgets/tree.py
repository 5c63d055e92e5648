"""BrainAgent's steps as a tree: the plan, each delegation, and below it each tool call with its result."""

from rich.cells import chop_cells
from rich.text import Text

from bbcore.transcript import events
from bbtui.formatting.text import clean

# For each kind of event: the guide before its first line, the guide before the rest, its label and its style.
_STEPS: dict[type[events.Event], tuple[str, str, str, str]] = {
    events.Plan: ("├─ ", "│  ", "plan\n", "bold"),
    events.Replan: ("├─ ", "│  ", "new plan\n", "bold yellow"),
    events.Delegated: ("├─ ", "│  ", "delegate to ", "bold magenta"),
    events.ToolCalled: ("├─ ", "│  ", "", "cyan"),
    events.ToolResult: ("│  → ", "│    ", "", ""),
    events.ToolError: ("│  ✗ ", "│    ", "", "red"),
    events.Findings: ("│  └─ ", "│     ", "findings: ", "green"),
    events.StepFailed: ("│  └─ ", "│     ", "failed: ", "red"),
}
_THOUGHT = ("│  ", "│  ", "", "dim")


def is_step(kind: type[events.Event]) -> bool:
    return kind in _STEPS


def step_lines(kind: type[events.Event], text: str, agent: str | None, width: int, most: int) -> list[Text]:
    """At most `most` lines. They are wrapped here, so that the guides run unbroken."""
    first, rest, label, style = _STEPS.get(kind, _THOUGHT)
    stem = "│  " if agent else ""
    room = max(10, width - len(stem + first))
    body = label + clean(text[: room * most + 1]).strip()
    lines = [part for line in body.split("\n") for part in chop_cells(line, room) or [""]]
    if len(lines) > most:
        lines[most - 1 :] = [chop_cells(lines[most - 1] + " ", room - 1)[0] + "…"]
    return [Text.assemble((stem + (rest if n else first), "dim"), (line, style)) for n, line in enumerate(lines)]
