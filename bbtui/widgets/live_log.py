"""The run's live feed: code, output, reports and errors as they come."""

import asyncio
import re
import time
from collections import deque
from pathlib import Path

from rich.text import Text

from bbcore.api.facades.runs import Feed
from bbcore.transcript.events import Cell, CellFailed, Event, FeedLine, Finished, Output, Plan, Reported, Waited
from bbtui.formatting.text import clean, count, plain
from bbtui.widgets.text_view import TextView, wrapped
from bbtui.widgets.tree import is_step, step_lines

_KEPT_EVENTS = 400
_EVENTS_PER_UPDATE = 60
_LINES_PER_EVENT = 14
_FOLDED = (Cell, Output, Reported)
_SAYS_LITTLE = re.compile(r"\s*($|#|import |from \S+ import )")
_KINDS: dict[type[Event], tuple[str, str]] = {
    Cell: ("code", "cyan"),
    Output: ("output", ""),
    CellFailed: ("cell failed", "red"),
    Reported: ("report", "green"),
    Waited: ("waiting", "yellow"),
    Finished: ("ended", "bold"),
}


class LiveLog(TextView):
    """Attaches at the feed's tail, and shows less than everything when a run is faster than anyone reads."""

    def __init__(self, path: Path) -> None:
        super().__init__(id="log")
        self._path, self.feed = path, Feed(path)
        self._shown: deque[Text] = deque(maxlen=_KEPT_EVENTS)
        self._last: tuple[str, str] | None = None
        self._following, self._title = True, ""
        self.folded = True

    def narrow(self, attempt: str, words: str, *, problems: bool) -> None:
        self.feed, self._last, self._following = Feed(self._path, attempt, words, problems=problems), None, True
        self._shown.clear()
        self.highlight(words)
        self.show([Text("Looking…", "dim")])

    async def catch_up(self) -> None:
        """Scrolling up holds the log still, and going to its end makes it follow again."""
        feed = self.feed
        if self._following and self.room:
            events = await asyncio.to_thread(feed.new_events, _EVENTS_PER_UPDATE if self._shown else _KEPT_EVENTS)
            if feed is self.feed and (events or not self._shown):
                self._shown.extend(map(self._block, events))
                self._show_the_end()
        narrowed = [f"attempt {feed.attempt[:8]}"] * bool(feed.attempt) + [f"with “{feed.words}”"] * bool(feed.words)
        narrowed += ["problems only"] * feed.problems + ["unfolded"] * (not self.folded)
        title = plain(" · ".join(["Log", *narrowed, "following" if self._following else "held; end follows it again"]))
        if title.plain != self._title:
            self._title, self.border_title = title.plain, title

    def _show_the_end(self) -> None:
        blocks = list(self._shown) or [Text("No problem so far." if self.feed.problems else "Nothing so far.", "dim")]
        if blocks != self.blocks:
            following = self._following
            self.show(blocks, keep_place=True)
            if following:
                self.go_to_row(self.max_scroll_y)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._following = new_value >= self.max_scroll_y

    def on_resize(self) -> None:
        if self._following:
            self.call_after_refresh(lambda: self.go_to_row(self.max_scroll_y))

    def _block(self, event: FeedLine) -> Text:
        if is_step(event.type):
            label = "steps"
            most = _LINES_PER_EVENT if issubclass(event.type, Plan) or self.feed.words else 3
            lines = step_lines(event.type, event.text, event.agent, self.room, most)
        else:
            label, style = _KINDS.get(event.type, (clean(event.kind), ""))
            lines = [Text.assemble(("│ ", "dim"), (line, style)) for line in self._body(event)]
        if (event.attempt, label) != self._last or event.type is Cell:
            clock = time.strftime("%H:%M:%S", time.localtime(event.time))
            who = f"{event.instance}{' (sim)' if event.simulated else ''} {event.model}"
            lines.insert(0, Text.assemble((f"{clock} ", "dim"), (f"{label} ", "bold"), plain(who, "dim")))
        self._last = (event.attempt, label)
        return Text("\n").join(lines)

    def _body(self, event: FeedLine) -> list[str]:
        """A search shows the lines that match, where any does."""
        body, words = clean(event.text).strip("\n"), self.feed.words.casefold()
        if self.folded and event.type in _FOLDED and not (words or self.feed.attempt):
            return [self._one_line(body.split("\n"), is_code=event.type is Cell)]
        body = "\n".join(line for line in body.split("\n") if words in line.casefold()) or body
        lines = [body[start:end] for start, end in wrapped(body, max(10, self.room - 2))]
        if len(lines) > _LINES_PER_EVENT and not (words or self.feed.attempt):
            lines[_LINES_PER_EVENT - 1 :] = [f"… {len(lines) - _LINES_PER_EVENT + 1} more lines in the transcript"]
        return lines

    def _one_line(self, lines: list[str], *, is_code: bool) -> str:
        telling = next((line for line in lines if not (is_code and _SAYS_LITTLE.match(line))), lines[0])
        rest = f"  (+{count(len(lines) - 1, 'line')})" * (len(lines) > 1)
        start = Text(telling.strip())
        start.truncate(max(10, self.room - 2 - len(rest)), overflow="ellipsis")
        return start.plain + rest
