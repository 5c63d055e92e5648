"""What the index holds of one try, and what counts as a match."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bbcore.base.files import valid_text
from bbcore.store.attempts import TryId
from bbcore.store.folder import RunFolder
from bbcore.transcript.events import Event, Reported
from bbcore.transcript.work import Counts, Part, counts_of, parts_of

LETTERS = re.compile(r"[^\W\d_]+")
"""The index lists runs of letters. Numbers are too many and too various, and are sought in the text."""
_AROUND = 30


class Contents(NamedTuple):
    counts: Counts
    text: str
    """As `folded` gives it."""


class Sought(NamedTuple):
    text: str
    """As `folded` gives it."""
    whole: bool = False
    """It must not be part of a longer word or number."""

    @property
    def pattern(self) -> re.Pattern[str]:
        words = r"\s+".join(map(re.escape, self.text.split()))
        return re.compile(rf"(?<!\w)(?<!\d\.){words}(?!\w|\.\d)" if self.whole else words, re.IGNORECASE)

    def is_in(self, text: str) -> bool:
        return self.text in text and (not self.whole or self.pattern.search(text) is not None)


def folded(text: str) -> str:
    """Case and the kind of spacing make no difference."""
    return " ".join(valid_text(text).replace("\0", " ").casefold().split())


def events_of(folder: RunFolder, attempt: str, number: int) -> list[Event]:
    """With the report, even if the transcript has lost it."""
    events = folder.work(attempt, number)
    has_report = any(isinstance(event, Reported) for event in events)
    submission = None if has_report else folder.try_folder(attempt, number).submission()
    return [*events, Reported(text=submission.report)] if submission else events


def contents_of(folder: RunFolder, attempt: str, number: int) -> Contents:
    events = events_of(folder, attempt, number)
    counts = Counts() if all(isinstance(event, Reported) for event in events) else counts_of(events)
    # A phrase does not run from one part into the next.
    return Contents(counts, " \x01 ".join(folded(part.text) for part in parts_of(events)))


def first_match(folder: RunFolder, record: TryId, sought: Iterable[Sought]) -> Part | None:
    """The place where one of these first stands, with a few words on either side."""
    patterns = [one.pattern for one in sought]
    for part in parts_of(events_of(folder, record.attempt, record.number)) if patterns else ():
        if match := next(filter(None, (pattern.search(part.text) for pattern in patterns)), None):
            before = part.text[max(0, match.start() - _AROUND) : match.start()].rpartition("\n")[2]
            after = part.text[match.end() : match.end() + 4 * _AROUND].partition("\n")[0]
            return part._replace(text=" ".join(f"{before}{match[0]}{after}".split()))
    return None
