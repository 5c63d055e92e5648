"""Whether a list of times is right but for one shift."""

import operator
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from bbcore.checks.lists import Events

_FEWEST_MATCHES, _LEAST_F1, _LEAST_GAIN = 5, 0.75, 0.3
_PAIRED = 4
"""Each of so many first times is tried against each of as many on the other side."""


class Offset(NamedTuple):
    seconds: float
    """How much later the given times are."""
    matches: int
    """Of the expected times, once that is taken off."""


def constant_offset(given: Sequence[float], expected: Sequence[float], within: float) -> Offset | None:
    given, expected, rule = sorted(given), sorted(expected), Events(within=within)

    def errors_at(shift: float) -> list[float]:
        laid = rule.lay_out([time - shift for time in given], list(expected))
        return list(map(operator.sub, laid.matched, laid.members.found))

    # The pair that suggests a shift has its own error, so the shift is centred on all that it matches.
    tried = (time - wanted for time in given[:_PAIRED] for wanted in expected[:_PAIRED])
    shifts = [shift + median(errors_at(shift) or [0]) for shift in tried]
    offsets = [Offset(shift, len(errors_at(shift))) for shift in shifts]
    best = max(offsets, key=lambda one: (one.matches, -abs(one.seconds)), default=None)
    if best is None or best.matches < _FEWEST_MATCHES:
        return None
    before, after = (2 * matches / (len(given) + len(expected)) for matches in (len(errors_at(0)), best.matches))
    return best if after >= max(_LEAST_F1, before + _LEAST_GAIN) else None
