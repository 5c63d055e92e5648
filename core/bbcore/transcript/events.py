"""Each kind of event, defined once. A subclass with a `kind` of its own is all that a new one needs.

Released runs must open for ever: add keys with defaults, and rename none.
"""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, ValidationError, model_validator

from bbcore.base.files import strict_json
from bbcore.base.records import Record
from bbcore.models.client import Message, Reply, Role, ToolCall, Usage

KINDS: dict[str, type["Event"]] = {}


class Event(Record):
    """A line of `transcript.jsonl`. By itself it stands for a kind that this release does not know."""

    IN_FEED: ClassVar[bool] = True
    """Whether the start of its text also goes to the run's live feed."""

    time: float = 0
    kind: str = ""
    text: str = ""
    agent: str | None = None
    """The specialist that was at work."""

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if kind := cls.model_fields["kind"].default:
            KINDS.setdefault(kind, cls)

    def as_json(self) -> dict[str, Any]:
        values: dict[str, Any] = strict_json(self.model_dump(exclude=None if self.agent else {"agent"}))
        return values

    def as_line(self) -> str:
        return json.dumps(self.as_json())


def read_event(values: Mapping[str, Any]) -> Event:
    """An event that does not fit its kind keeps its text, so that a reader still sees it."""
    try:
        return KINDS.get(str(values.get("kind")), Event).model_validate(values)
    except ValidationError:
        return Event(kind=str(values.get("kind")), text=str(values.get("text") or ""))


class Started(Event):
    """The first event of each try. Its text is the instruction."""

    IN_FEED = False
    kind: str = "brief"
    inputs: list[str] = []


class Asked(Event):
    """A request to a model. Its other keys are the request's parameters."""

    IN_FEED = False
    model_config = ConfigDict(extra="allow")
    kind: str = "request"
    role: Role
    model: str
    messages_kept: int = 0
    """So many first messages, and the tools, are those of the same agent's last request."""
    messages: list[Message]
    tools: list[dict[str, Any]] = []


class Replied(Event):
    """A model's reply. Its text is the answer, and the other keys are those of `Reply`."""

    IN_FEED = False
    kind: str = "reply"
    role: Role
    seconds: float = 0
    replayed: bool = False
    finish_reason: str = "stop"
    usage: Usage = Usage()
    sent: dict[str, Any] = {}
    left_out: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    fault: str = ""
    ending: str = ""
    reasoning: str = ""
    effort_sent: str | None = None
    thoughts: Message = {}

    @classmethod
    def of(cls, reply: Reply, role: Role, seconds: float, *, replayed: bool = False) -> Self:
        return cls(role=role, seconds=seconds, replayed=replayed, **vars(reply))

    @property
    def reply(self) -> Reply:
        return Reply(**{field.name: getattr(self, field.name) for field in fields(Reply)})

    @property
    def is_turn(self) -> bool:
        """It reached the paradigm, unlike one that was asked for again or that ended the attempt."""
        if self.role != "target" or self.fault or self.finish_reason == "content_filter":
            return False
        # Some runs of format 1 give no fault for reasoning that overran.
        return not (self.finish_reason == "length" and self.usage.reasoning and not (self.text or self.tool_calls))


class Waited(Event):
    """A request failed, and is sent again after so many seconds."""

    kind: str = "wait"
    seconds: float = 0


class Cell(Event):
    """Its text is the code that is about to run."""

    kind: str = "cell"


class Result(Event):
    """What a cell or a tool call gave."""


class Output(Result):
    """What the last cell printed. The feed has its start as it comes."""

    IN_FEED = False
    kind: str = "output"
    status: str = "ok"
    seconds: float = 0
    error: str = ""


class Shown(Event):
    """A figure that the last cell showed. Without a `file`, its text says how many were not kept."""

    IN_FEED = False
    kind: str = "shown_figure"
    file: str = ""
    """In the try's folder."""


class CellFailed(Event):
    """In the feed only."""

    kind: str = "cell_failed"


class Plan(Event):
    kind: str = "plan"


class Replan(Plan):
    kind: str = "replan"


class Delegated(Event):
    kind: str = "delegate"
    specialist: str = ""


class ToolCalled(Event):
    kind: str = "tool"
    name: str
    arguments: dict[str, Any] = {}


class ToolResult(Result):
    kind: str = "tool_result"


class ToolError(Result):
    kind: str = "tool_error"
    handles_lost: bool = False
    """The call crashed Python, so handles are numbered from the start again."""

    @model_validator(mode="before")
    @classmethod
    def _loss_from_text(cls, stored: Any) -> Any:
        """An event that was stored without the key says so in its text."""
        return {"handles_lost": "Every handle is gone" in str(stored.get("text"))} | stored


class AgentLog(Event):
    """What a command-line agent printed, beside its report."""

    IN_FEED = False
    kind: str = "agent_log"


class OwnUsage(Event):
    """What a user's agent says that it spent by itself."""

    IN_FEED = False
    kind: str = "own_usage"
    usage: Usage = Usage()


class Findings(Event):
    """A specialist's last word."""

    kind: str = "findings"


class StepFailed(Event):
    kind: str = "step_failed"


class Reported(Event):
    """Its text is the report."""

    kind: str = "report"
    edited: bool = False


class Note(Event):
    kind: str = "note"
    report_from: int | None = None
    """The earlier try whose report is checked again."""


class Traceback(Event):
    """Of a fault in bbtui or in the user's own agent."""

    IN_FEED = False
    kind: str = "fault"


class Finished(Event):
    """The last event of a try. Its text is the outcome."""

    kind: str = "end"


class UserOrder(Event):
    """What the debugger's user did before a step."""

    place: tuple[int, int]
    """The turn, and the step of it. Step 0 is the request."""
    order: dict[str, str]
    """Its `action` and `text`."""


class Edit(UserOrder):
    kind: str = "edit"


class Skip(UserOrder):
    kind: str = "skip"


class Hint(UserOrder):
    kind: str = "hint"


class TypedPython(UserOrder):
    """The next cell is the user's."""

    kind: str = "python"


PROBLEMS: tuple[type[Event], ...] = (Waited, CellFailed, ToolError, StepFailed, Finished)
"""The kinds that can tell of something going wrong."""


class FeedLine(Record):
    """A line of a run's `events.jsonl`: the start of an event's text, and whose it is."""

    time: float
    kind: str
    text: str = ""
    agent: str | None = None
    attempt: str
    instance: str
    model: str
    simulated: bool = False

    @property
    def type(self) -> type[Event]:
        return KINDS.get(self.kind, Event)

    @property
    def is_problem(self) -> bool:
        return self.type in PROBLEMS and not (self.type is Finished and self.text.startswith("scored"))
