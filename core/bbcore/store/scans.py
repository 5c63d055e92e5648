"""`scans.jsonl`: what a model said of each transcript that it read. It is no label, and in no score."""

import time
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from bbcore.base.records import Record
from bbcore.models.client import Usage
from bbcore.store.formats import TryRecord
from bbcore.store.lines import LineReader

UNCLEAR = "unclear"


class ScanResult(Record):
    source: Literal["model-labelled"] = "model-labelled"
    attempt: str
    number: int
    score: float | None
    """The try's at the time. After a rescore that changes it, a cause is for a loss that is no more."""
    model: str
    question: str | None = None
    """None if it was asked for the cause."""
    answer: str = ""
    reason: str = ""
    passage: str = ""
    found_in: str | None = None
    """The part of the transcript that has the passage. None if none does, and then the answer is unverified."""
    event: int | None = None
    shortened: bool = False
    """The model was not shown the whole transcript."""
    error: str = ""
    """Why there is no answer. It is on record for its tokens."""
    usage: Usage = Usage()
    time: float = Field(default_factory=time.time)

    @property
    def verified(self) -> bool:
        return self.found_in is not None

    def is_about(self, record: TryRecord) -> bool:
        return self.number == record.number and (self.question is not None or self.score == record.score)


class Scans:
    def __init__(self, run: Path) -> None:
        self.path = run / "scans.jsonl"
        self.by_attempt: dict[str, list[ScanResult]] = {}
        """The answers, the oldest first."""
        self.last_question: str | None = None
        self._reader = LineReader(self.path)

    def refresh(self) -> bool:
        """Whether there was anything new. A line that cannot be read is left out, so the next scan asks again."""
        before = self._reader.offset
        for line in self._reader.new_lines():
            try:
                result = ScanResult.model_validate_json(line)
            except ValidationError:
                continue
            if not result.error:
                self.by_attempt.setdefault(result.attempt, []).append(result)
                self.last_question = result.question or self.last_question
        return self._reader.offset != before

    def about(self, record: TryRecord) -> list[ScanResult]:
        """Each model's latest answer to each question about this try, the oldest first."""
        if record.attempt not in self.by_attempt:
            return []
        latest = {(one.model, one.question): one for one in self.by_attempt[record.attempt] if one.is_about(record)}
        return sorted(latest.values(), key=lambda one: one.time)

    def suggestion(self, record: TryRecord) -> ScanResult | None:
        """The latest cause."""
        return next((one for one in reversed(self.about(record)) if one.question is None), None)

    def answer(self, record: TryRecord) -> ScanResult | None:
        """To the question that was asked last."""
        found = (one for one in reversed(self.about(record)) if one.question and one.question == self.last_question)
        return next(found, None)

    def shown(self, record: TryRecord) -> list[ScanResult]:
        """The suggestion and the answer, the later one first."""
        found = filter(None, (self.suggestion(record), self.answer(record)))
        return sorted(found, key=lambda one: -one.time)
