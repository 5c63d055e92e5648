"""How often a model claims what is not there, and declines what is."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from bbcore.analysis.arms import ArmResults, Record, measured
from bbcore.analysis.estimates import Estimate, Sample, estimate
from bbcore.store.formats import TryRecord
from bbcore.suite.twins import TWINS, USABILITY, Twin


class Mistake(NamedTuple):
    heading: str
    twins: tuple[Twin, ...]
    """Those on which it can be made."""
    gives_verdict: bool


MISTAKES = {
    "false_claim": Mistake("False claims", ("faulty",), True),
    "false_decline": Mistake("False declines", ("sound",), True),
    "no_verdict": Mistake("No verdict", TWINS, False),
}


def twins(arms: Sequence[ArmResults]) -> Iterator[Record]:
    for one in arms:
        for name, mistake in MISTAKES.items():
            if possible := _possible(mistake, one):
                yield one.names | {
                    "mistake": name,
                    **measured("percent", partial(_percent, mistake), one),
                    "attempts": sum(makes(mistake, one, record) for record in possible),
                    "counted": len(possible),
                }


def makes(mistake: Mistake, one: ArmResults, record: TryRecord) -> bool:
    """It goes by the check's score, which a review can override."""
    if record.score is None or record.twin not in mistake.twins:
        return False
    is_right = any(mark.id == USABILITY and mark.score == 1 for mark in one.marks_of(record))
    return not is_right and (record.usability is not None) == mistake.gives_verdict


def _possible(mistake: Mistake, one: ArmResults) -> list[TryRecord]:
    return [attempt.record for attempt in one.scored.where(one.scored.column("twin").test(mistake.twins.__contains__))]


def _percent(mistake: Mistake, one: ArmResults) -> Estimate:
    rows = [(r.subset, r.task, r.instance, 1.0, 100.0 * makes(mistake, one, r)) for r in _possible(mistake, one)]
    return estimate(Sample.of(rows), pooled=True)
