"""Reading the end of a run's live feed, perhaps narrowed to one attempt, to some words or to problems."""

import json
import re
from collections import deque
from pathlib import Path

from pydantic import ValidationError

from bbcore.store.lines import LineReader
from bbcore.transcript.events import PROBLEMS, FeedLine

_TAIL_BYTES = 128_000
_SEARCHED_BYTES = 256 * 2**20
_PROBLEM_KINDS = "|".join(kind.model_fields["kind"].default for kind in PROBLEMS)
_MAY_BE_A_PROBLEM = re.compile(f'"kind": ?"(?!end", ?"text": ?"scored)(?:{_PROBLEM_KINDS})"'.encode())


class Feed:
    def __init__(
        self, path: Path, attempt: str = "", words: str = "", *, problems: bool = False, from_now: bool = False
    ) -> None:
        self.attempt, self.words, self.problems = attempt, words, problems
        last_bytes = _SEARCHED_BYTES if attempt or words or problems else _TAIL_BYTES
        self._reader = LineReader(path, last_bytes=0 if from_now else last_bytes)

    def new_events(self, most: int | None = None) -> list[FeedLine]:
        """The latest so many. Lines are sifted as bytes first, since decoding them all would take too long."""
        attempt = self.attempt.encode()
        words = json.dumps(self.words)[1:-1].lower().encode() if self.words.isascii() else b""
        events: deque[FeedLine] = deque(maxlen=most)
        lines = (line for line in self._reader.new_lines() if attempt in line and (not words or words in line.lower()))
        lines = (line for line in lines if not self.problems or _MAY_BE_A_PROBLEM.search(line))
        for line in lines if self.words else deque(lines, most):
            try:
                event = FeedLine.model_validate_json(line)
            except ValidationError:
                continue  # torn, or the middle of a line at which the reading began
            if self._fits(event):
                events.append(event)
        return list(events)

    def _fits(self, event: FeedLine) -> bool:
        if self.problems and not event.is_problem:
            return False
        searched = " ".join((event.kind, event.instance, event.model, event.text))
        return event.attempt.startswith(self.attempt) and self.words.casefold() in searched.casefold()
