"""Whether the right value, or the reported one, is among a try's outputs by more than chance."""

import re
from collections.abc import Sequence

from bbcore.suite.instance import Check
from bbcore.transcript.provenance import Line, last_digit, rounds_from
from bbcore.values import as_number

_MOST_CHANCE = 0.02
_NUMBERS_IN_A_NAMED_LINE = 12
"""`numbers_in` gives each number once for each of its three readings."""
_CONVERSIONS = (1, -1, 100, 0.01, 60, 1 / 60, 1 / 3600, 1e3, 1e-3, 1e6, 1e12)


def right_value_in(lines: Sequence[Line], check: Check, besides: object = None) -> Line | None:
    """The first line with a value that would have earned full marks. `besides` is the wrong one that was given."""
    field = check.field or check.id
    if check.unit == "numeric":
        return _right_number_in(lines, check, field)
    if check.unit == "categorical":
        return next((line for line in lines if _states_label(line, check, field, besides)), None)
    if check.unit in ("set", "sequence") and isinstance(check.reference, list) and check.reference:
        length = len(check.reference)
        for line in lines:
            lists = (items for items in _lists_in(line.text) if len(items) == length)
            if (length > 2 or line.names(field)) and any(_passes(check, items) for items in lists):
                return line
    return None


def is_unsupported(parsed: object, lines: Sequence[Line]) -> bool:
    """A model may round what it saw, drop its sign or change its unit. Zero may stand for "nothing was found"."""
    stated, printed = as_number(parsed), {number for line in lines for number in line.numbers}
    return bool(stated) and not any(rounds_from(stated or 0, (one * by for one in printed)) for by in _CONVERSIONS)


def _passes(check: Check, value: object) -> bool:
    return check.compare(value).score == 1


def _right_number_in(lines: Sequence[Line], check: Check, field: str) -> Line | None:
    reference = as_number(check.reference)
    if reference is None:
        return None
    near = {number for line in lines for number in line.numbers if abs(number - reference) <= abs(reference) / 2}
    right = {number for number in near if _passes(check, number)}

    def is_chance(number: float) -> bool:
        """Were the numbers near the reference spread evenly, how likely is it that one comes this close?"""
        gap = max(abs(number - reference), last_digit(number) / 2)
        return len(near) * 2 * gap > _MOST_CHANCE * abs(reference)

    for line in lines:
        hits = right.intersection(line.numbers)
        if hits and (not all(map(is_chance, hits)) or _is_about(line, field)):
            return line
    return None


def _is_about(line: Line, field: str) -> bool:
    return len(line.numbers) <= _NUMBERS_IN_A_NAMED_LINE and line.names(field)


def _states_label(line: Line, check: Check, field: str, wrong: object) -> bool:
    """As in `noisiest channel: Cz`. A line that goes on, or has the wrong label too, may be a mere list."""
    name, colon, value = line.text.replace("=", ":").rpartition(":")
    is_named = bool(colon) and line._replace(text=name).names(field)
    return is_named and not (wrong is not None and line.holds_label(wrong)) and _passes(check, value.strip(" }\"'"))


def _lists_in(text: str) -> list[list[str]]:
    """What is in brackets, and what follows the last colon."""
    spans = [*re.findall(r"\[([^][]+)]", text), text.rpartition(":")[2]]
    lists = [re.split(r"\s*,\s*" if "," in span else r"\s+", span.strip()) for span in spans]
    return [[item.strip("'\"") for item in items] for items in lists]
