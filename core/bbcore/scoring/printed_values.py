"""Whether a field's right value, or the reported one, is among a try's outputs as that field's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bbcore.checks.verdict import CheckResult
from bbcore.suite.instance import Check
from bbcore.transcript.naming import Name, Words, named_numbers, words_of
from bbcore.transcript.provenance import Line, last_digit, rounds_from
from bbcore.values import as_number

_CONVERSIONS = (1, -1, 100, 0.01, 60, 1 / 60, 1 / 3600, 1e3, 1e-3, 1e6, 1e12)
_TELLING_DIGITS, _TELLING_MEMBERS = 5, 4
"""A value without a name is known by itself only if it has so many."""
_SAME_TO_FOUR_DIGITS = 5e-4


class _Printed(NamedTuple):
    line: Line
    words: Words
    value: object


def right_value_in(
    lines: Sequence[Line], check: Check, results: Sequence[CheckResult], besides: object = None
) -> Line | None:
    """The first line that gives this field a value that would have earned full marks.

    `besides` is the wrong one that was reported. Printed for the field too, and no earlier, it was no misreading.
    """
    field = check.field or check.id
    others = [one for one in results if one.field and one.field != field]
    name, printed = Name(field, [one.field or "" for one in others]), list(_printed_in(lines, check))

    def is_its_own(one: _Printed) -> bool:
        if one.words:
            return name.is_meant_by(one.words)
        is_known = name.is_meant_by(one.words) or _is_telling(one.value, check)
        return is_known and not _is_another_fields(one.value, others)

    right = next(
        (one for one in printed if _may_pass(one.value, check) and is_its_own(one) and _passes(check, one.value)), None
    )
    if right is None or besides is None:
        return right.line if right else None
    later = (one for one in printed if one.line.event >= right.line.event and one.words)
    is_copied = any(_is_same(besides, one.value) and name.may_be_meant_by(one.words) for one in later)
    return None if is_copied else right.line


def is_unsupported(parsed: object, lines: Sequence[Line]) -> bool:
    """A model may round what it saw, drop its sign or change its unit. Zero may stand for "nothing was found"."""
    stated, printed = as_number(parsed), {number for line in lines for number in line.numbers}
    return bool(stated) and not any(rounds_from(stated or 0, (one * by for one in printed)) for by in _CONVERSIONS)


def _printed_in(lines: Sequence[Line], check: Check) -> Iterator[_Printed]:
    """Each value of the check's kind, with what its line calls it."""
    for line in lines:
        if check.unit == "numeric" and line.numbers:
            yield from (
                _Printed(line, one.words, number) for one in named_numbers(line.text) for number in one.readings
            )
        elif check.unit == "categorical":
            pairs = re.findall(r"([^:=,;]+)[:=]([^:=,;]+)(?=$|[,;][^:=,;]+[:=])", line.text)
            yield from (_Printed(line, words_of(name), value.strip(" .}\"'")) for name, value in pairs)
        elif check.unit in ("set", "sequence") and isinstance(check.reference, list) and check.reference:
            yield from (_Printed(line, words_of(name), items) for name, items in _lists_in(line.text))


def _may_pass(value: object, check: Check) -> bool:
    """Quickly, since an output may have thousands of values."""
    if isinstance(value, list):
        return isinstance(check.reference, list) and len(value) == len(check.reference)
    reference = as_number(check.reference)
    return not isinstance(value, float) or (reference is not None and abs(value - reference) <= abs(reference) / 2)


def _passes(check: Check, value: object) -> bool:
    return check.compare(value).score == 1


def _is_telling(value: object, check: Check) -> bool:
    if not isinstance(value, float):
        return isinstance(value, list) and len(value) >= _TELLING_MEMBERS and check.unit == "sequence"
    is_long = abs(value) >= last_digit(value) * 10 ** (_TELLING_DIGITS - 1)
    return is_long and abs(value - (as_number(check.reference) or 0)) <= _SAME_TO_FOUR_DIGITS * abs(value)


def _is_another_fields(value: object, others: Sequence[CheckResult]) -> bool:
    return any(_is_same(known, value) for one in others for known in (one.parsed, one.reference))


def _is_same(stated: object, printed: object) -> bool:
    if isinstance(stated, list) or isinstance(printed, list):
        if not (isinstance(stated, list) and isinstance(printed, list) and len(stated) == len(printed)):
            return False
        return all(map(_is_same, stated, printed))
    number, other = as_number(stated), as_number(printed)
    if number is None or other is None:
        return str(stated).casefold() == str(printed).casefold()
    return rounds_from(number, [other]) or abs(number - other) <= _SAME_TO_FOUR_DIGITS * abs(other)


def _lists_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """What is in brackets, or else what follows the last colon, each with the words before it."""
    name, _, rest = text.rpartition(":")
    for before, span in re.findall(r"([^][,;]{0,80})\[([^][]+)]", text) or [(name, rest)]:
        yield before, [item.strip("'\"") for item in re.split(r"\s*,\s*" if "," in span else r"\s+", span.strip())]
