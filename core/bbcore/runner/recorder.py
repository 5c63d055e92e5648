"""Putting a try on record as it goes: in full in its transcript, and in short in the run's live feed."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bbcore.base.files import valid_text
from bbcore.models.client import Message, Reply, Request, Role, Usage, add_by_role
from bbcore.runner.figures import FigureKeeper
from bbcore.runner.job import Job
from bbcore.store.folder import TryFolder
from bbcore.store.formats import Activity
from bbcore.store.lines import LineWriter
from bbcore.store.requests import Requests
from bbcore.transcript.events import Asked, Event, FeedLine, Output, OwnUsage, Replied

FEED_CHARS = 2000
_A_REPLY = Requests(replies=1)


class Recorder:
    def __init__(self, job: Job, folder: TryFolder, feed: LineWriter) -> None:
        folder.path.mkdir(parents=True, exist_ok=True)
        self._transcript = LineWriter(folder.transcript_path)
        self._feed = feed
        self.figures = FigureKeeper(folder)
        self.agent: str | None = None
        """The specialist at work. Its events hang below the delegation."""
        self.stalled = False
        """It waits for its own model's rate limit."""
        self.effort_sent: str | None = None
        self._last_request: dict[str | None, Request] = {}
        self.activity = Activity(
            attempt=job.attempt,
            number=job.number,
            recheck=job.recheck,
            instance=job.instance.id,
            **job.arm._asdict(),
            simulated=job.instance.simulated,
            started=time.time(),
            doing="starting",
        )
        self._who = self.activity.model_dump(include={"attempt", "instance", "model", "simulated"})

    def flush(self) -> None:
        self._transcript.flush()

    def close(self) -> None:
        self._transcript.close()

    def doing(self, what: str, seconds: float | None = None, *, stalled: bool = False) -> None:
        self.stalled = stalled
        until = None if seconds is None else time.time() + seconds
        self.activity = self.activity.model_copy(update={"doing": what, "until": until})

    def add(self, event: Event) -> None:
        event = event.model_copy(update={"time": time.time(), "agent": self.agent})
        self._transcript.append_or_keep(event.as_line())
        if event.IN_FEED:
            self.announce(event)

    def announce(self, event: Event) -> None:
        """Add to the live feed only."""
        text = valid_text(event.text if len(event.text) <= FEED_CHARS else event.text[:FEED_CHARS] + "…")
        line = FeedLine(time=time.time(), kind=event.kind, text=text, agent=self.agent, **self._who)
        self._feed.append_or_keep(json.dumps(line.model_dump(exclude_none=True)))

    def request(self, role: Role, model: str, request: Request) -> None:
        """What the same agent's last request also began with, tools included, is not written again."""
        last = self._last_request.get(self.agent, Request([]))
        self._last_request[self.agent] = request = replace(request, messages=_no_images(request.messages))
        kept = len(last.messages) if request.messages[: len(last.messages)] == last.messages else 0
        new = replace(request, messages=request.messages[kept:], tools=() if kept else request.tools)
        self.add(Asked(role=role, model=model, messages_kept=kept, **vars(new)))

    def failure(self, model: str, ending: str, *, is_retried: bool) -> None:
        is_own, is_rate_limit = model == self.activity.model, ending == "rate_limit"
        failed = Requests.of_failure(is_own=is_own, is_rate_limit=is_rate_limit, is_retried=is_retried)
        self.activity = self.activity.model_copy(update={"requests": self.activity.requests + failed})

    def reply(self, role: Role, model: str, reply: Reply, seconds: float) -> None:
        before = self.activity
        changes: dict[str, object] = {"usage": add_by_role([before.usage, {role: reply.usage}])}
        if model == before.model:
            changes |= {"requests": before.requests + _A_REPLY, "reply_seconds": before.reply_seconds + seconds}
        self.activity = before.model_copy(update=changes)
        if role == "target":
            self.effort_sent = reply.effort_sent or self.effort_sent
        self.add(Replied.of(reply, role, seconds))

    def own_usage(self, usage: Usage) -> None:
        self.activity = self.activity.model_copy(
            update={"usage": add_by_role([self.activity.usage, {"target": usage}])}
        )
        text = f"The agent reports {usage.input:,} tokens in and {usage.output:,} out."
        self.add(OwnUsage(text="The agent's usage is unknown." if usage.is_unknown else text, usage=usage))

    def output_streamer(self) -> Callable[[str], None]:
        """Passes the start of a cell's output to the feed in whole lines. Call it with "" at the end."""
        pending, room = "", FEED_CHARS

        def stream(text: str) -> None:
            nonlocal pending, room
            pending, room = pending + text[:room], max(0, room - len(text))
            lines, _, pending = pending.rpartition("\n") if text else (pending, "", "")
            if lines.strip():
                self.announce(Output(text=lines))

        return stream


def _no_images(messages: list[Message]) -> list[Message]:
    """A judge's image is among the artifacts already, and an agent sends its own again with each request."""

    def text_of(content: Any) -> Any:
        return "\n".join(part.get("text", "[image]") for part in content) if isinstance(content, list) else content

    return [message | {"content": text_of(message.get("content"))} for message in messages]
