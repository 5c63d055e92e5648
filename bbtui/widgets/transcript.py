"""A try's transcript, laid out for reading."""

import re
from collections.abc import Iterator, Sequence

from rich.syntax import Syntax
from rich.text import Text

from bbcore.api.facades.triage import gap_marker
from bbcore.transcript.events import Asked, Cell, Event, Output, Replied, Shown, Started, Traceback, Waited
from bbcore.transcript.turns import with_turns
from bbtui.formatting.text import clean, plain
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


def transcript_sections(events: Sequence[Event], width: int) -> Iterator[Text]:
    return iter(transcript_blocks(events, width).values())


def transcript_blocks(events: Sequence[Event], width: int) -> dict[int, Text]:
    """By each event's place. The events may be those of several tries."""
    blocks: dict[int, Text] = {}
    tries = cell = 0
    is_tree = any(is_step(type(event)) for event in events)
    several_tries = sum(isinstance(event, Started) for event in events) > 1
    for place, (turn, event) in enumerate(with_turns(events)):
        body = capped(event.text)
        if isinstance(event, Started) and several_tries:
            tries, cell = tries + 1, 0
            blocks[place] = Text(f"Try {tries}", "bold reverse")
        elif is_step(type(event)):
            blocks[place] = Text("\n").join(step_lines(type(event), event.text, event.agent, width, _STEP_LINES))
        elif isinstance(event, Replied) and is_tree and event.is_turn:
            # The calls in it are steps of their own.
            if thought := "\n".join((capped(event.reasoning), body.partition("<tool_call>")[0])).strip():
                blocks[place] = Text("\n").join(step_lines(Replied, thought, event.agent, width, _STEP_LINES))
        elif isinstance(event, Replied):
            blocks[place] = _reply(event, body, turn)
        elif isinstance(event, Cell):
            cell += 1
            code = Syntax("", "python", theme="ansi_dark").highlight(clean(body))
            blocks[place] = section(f"Code of cell {cell}", code, "bold cyan")
        elif isinstance(event, Output):
            heading = f"Output · {event.status} · {event.seconds:.2f} s"
            blocks[place] = section(heading, plain(body or event.error or "(none)"), "red" if event.error else "bold")
        elif isinstance(event, Shown):
            about = f"{body}, which the model did not see" if event.file else body
            blocks[place] = section("Figure", plain(about), "bold green")
        elif not isinstance(event, Asked | Started):
            style = "bold yellow" if isinstance(event, Waited | Traceback) else "bold"
            blocks[place] = section(event.kind.replace("_", " ").capitalize(), plain(body), style)
    return blocks


def _reply(event: Replied, body: str, turn: int) -> Text:
    is_cut = event.finish_reason == "length"
    facts = [f"Turn {turn}" if event.is_turn else "Not a turn" if event.role == "target" else event.role.capitalize()]
    cached = f" ({event.usage.cached:,} cached)" if event.usage.cached else ""
    spent = [f"{event.usage.input:,} tokens in{cached}, {event.usage.output:,} out", f"{event.seconds:.1f} s"]
    facts += ["replayed"] if event.replayed else spent
    facts += ["cut off at the token limit"] if is_cut else []
    facts += [event.fault] if event.fault else []
    facts += [f"sent without {', '.join(event.left_out)}"] if event.left_out else []
    facts += [f"reasoning could not be switched off, and was {event.effort_sent}"] if event.effort_sent else []
    if event.is_turn and not is_cut:  # the code and the report get sections of their own
        body = _ACTION.split(body)[0]
    if event.reasoning:
        body = f"[Reasoning, which is neither run nor scored]\n{capped(event.reasoning)}\n[End of reasoning]\n{body}"
    return section(" · ".join(facts), plain(body), "bold magenta") if body.strip() else _heading(" · ".join(facts))


def _heading(text: str) -> Text:
    return plain(f"── {text}", "bold magenta")
