"""How fast a run is spending, from the tries that ended lately."""

from collections.abc import Iterable
from typing import NamedTuple

from bbcore.models.client import Role, Usage, add_by_role
from bbcore.store.formats import Activity, TryRecord
from bbcore.store.tries import Tries

WINDOW_SECONDS = 600


class Pace(NamedTuple):
    seconds: float
    usage: dict[Role, Usage]
    """What the tries that ended in that time, and those in flight, spent."""

    def a_minute(self, amount: float) -> float:
        return amount * 60 / self.seconds


def lately(tries: Tries, now: float, most: int) -> list[TryRecord]:
    """The last of those that `pace_of` can use."""
    ends = tries.columns["started"].numbers + tries.columns["seconds"].numbers
    return [tries[row] for row in (ends > now - WINDOW_SECONDS).nonzero()[0][-most:].tolist()]


def pace_of(recent: Iterable[TryRecord], in_flight: Iterable[Activity], now: float) -> Pace:
    ended = [record for record in recent if record.started + record.seconds > now - WINDOW_SECONDS]
    tries: list[TryRecord | Activity] = [*ended, *in_flight]
    seconds = max(1, min(now - min((one.started for one in tries), default=now), WINDOW_SECONDS))
    return Pace(seconds, add_by_role(one.usage for one in tries))
