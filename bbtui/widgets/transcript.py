"""A try's transcript, laid out for reading."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rich.syntax import Syntax
from rich.text import Text

from bbcore.sandbox.output import gap_marker
from bbtui.text import clean, plain
from bbtui.widgets.tree import is_step, step_lines

_SHOWN_CHARS = 8000
_STEP_LINES = 60
_ACTION = re.compile(r"(?:^|(?<=>))[ \t]*<(?:execute|solution)>", re.IGNORECASE | re.MULTILINE)


def capped(text: str, length: int = _SHOWN_CHARS) -> str:
    """Both ends of a long text. The whole is in the run's folder."""
    if len(text) <= length:
        return text
    return text[: length // 2] + gap_marker(len(text) - length) + text[-length // 2 :]


def section(heading: str, body: Text, style: str = "bold") -> Text:
    body.rstrip()
    return Text.assemble(plain(f"── {heading}", style), "\n", body, "\n")


def transcript_sections(events: Sequence[dict[str, Any]], width: int) -> Iterator[Text]:
    return iter(transcript_blocks(events, width).values())


def transcript_blocks(events: Sequence[dict[str, Any]], width: int) -> dict[int, Text]:
    """By each event's place. The events may be those of several tries."""
    blocks: dict[int, Text] = {}
    tries = turn = cell = 0
    is_tree, several_tries = any(map(is_step, events)), sum(event["kind"] == "brief" for event in events) > 1
    for place, event in enumerate(events):
        kind, body = event["kind"], capped(event["text"])
        if kind == "brief" and several_tries:
            tries, turn, cell = tries + 1, 0, 0
            blocks[place] = Text(f"Try {tries}", "bold reverse")
        elif is_step(event):
            blocks[place] = Text("\n").join(step_lines(event, width, _STEP_LINES))
        elif kind == "reply" and is_tree and event["role"] == "target":
            # The calls in it are steps of their own.
            if thought := body.partition("<tool_call>")[0].strip():
                lines = step_lines(event | {"kind": "thought", "text": thought}, width, _STEP_LINES)
                blocks[place] = Text("\n").join(lines)
        elif kind == "reply":
            turn += event["role"] == "target"
            blocks[place] = _reply(event, body, turn)
        elif kind == "cell":
            cell += 1
            code = Syntax("", "python", theme="ansi_dark").highlight(clean(body))
            blocks[place] = section(f"Code of cell {cell}", code, "bold cyan")
        elif kind == "output":
            heading = f"Output · {event['status']} · {event['seconds']:.2f} s"
            output = plain(body or event["error"] or "(none)")
            blocks[place] = section(heading, output, "red" if event["error"] else "bold")
        elif kind not in ("request", "brief"):
            style = "bold yellow" if kind in ("wait", "fault") else "bold"
            blocks[place] = section(kind.capitalize(), plain(body), style)
    return blocks


def _reply(event: dict[str, Any], body: str, turn: int) -> Text:
    who = f"Turn {turn}" if event["role"] == "target" else event["role"].capitalize()
    facts = [
        who,
        f"{event['usage']['input']:,} tokens in, {event['usage']['output']:,} out",
        f"{event['seconds']:.1f} s",
    ]
    facts = [who, "replayed"] if event.get("replayed") else facts
    facts += ["cut off at the token limit"] if event["finish_reason"] == "length" else []
    facts += [f"sent without {', '.join(event['left_out'])}"] if event["left_out"] else []
    if (effort := event["sent"].get("reasoning_effort", "none")) != "none":
        facts.append(f"reasoning could not be switched off, and was {effort}")
    if event["role"] == "target":
        # The code and the report get sections of their own.
        body = body if event["finish_reason"] == "length" else _ACTION.split(body)[0]
    if reasoning := event.get("reasoning"):
        body = f"[Reasoning, which is neither run nor scored]\n{capped(reasoning)}\n[End of reasoning]\n{body}"
    return section(" · ".join(facts), plain(body), "bold magenta") if body.strip() else _heading(" · ".join(facts))


def _heading(text: str) -> Text:
    return plain(f"── {text}", "bold magenta")
