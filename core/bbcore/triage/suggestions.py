"""The causes that a scan suggested: taking them as labels, and how often people agreed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bbcore.store.formats import TryRecord
from bbcore.store.notes import Entry
from bbcore.store.scans import UNCLEAR, ScanResult
from bbcore.triage.entries import label_entry
from bbcore.triage.review import Review


class Agreement(NamedTuple):
    suggested: int
    labelled: int
    """Those of them that a person has labelled."""
    agreed: int
    accepted: int
    """Those of the agreed whose label was made from the suggestion, and so is no second opinion."""


def agrees(record: TryRecord, review: Review) -> bool | None:
    """None unless the try has both a suggested cause and a label."""
    suggestion = review.scans.suggestion(record)
    if not suggestion or suggestion.answer == UNCLEAR or not (label := review.label_of_try(record)):
        return None
    return label.casefold().replace(" ", "_") == suggestion.answer.casefold().replace(" ", "_")


def agreement(records: Iterable[TryRecord], review: Review) -> Agreement:
    suggested = [one for one in records if (found := review.scans.suggestion(one)) and found.answer != UNCLEAR]
    verdicts = {one.attempt: verdict for one in suggested if (verdict := agrees(one, review)) is not None}
    accepted = sum(verdict and bool(review.labels[name].suggested_by) for name, verdict in verdicts.items())
    return Agreement(len(suggested), len(verdicts), sum(verdicts.values()), accepted)


def accepting(records: Iterable[TryRecord], review: Review, *, one_by_one: bool) -> Sequence[Entry]:
    """Labels from the suggestions. Unless each was looked at, none is unverified and none replaces a label."""
    by_answer: dict[tuple[str, str], list[TryRecord]] = defaultdict(list)
    for record in records:
        if not (found := review.scans.suggestion(record)) or found.answer == UNCLEAR:
            continue
        if one_by_one or (found.verified and record.attempt not in review.labels):
            by_answer[found.answer, found.model].append(record)
    return [
        label_entry(own, answer).model_copy(update={"suggested_by": model})
        for (answer, model), own in by_answer.items()
    ]


def as_row(result: ScanResult, record: TryRecord) -> dict[str, Any]:
    about = {"id": record.attempt, "try": result.number, "task": record.task, "verified": result.verified}
    return about | result.model_dump(exclude={"attempt", "number", "score", "event", "error"})
