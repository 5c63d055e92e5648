"""Holding a parser's numbers against their passage: their digits, their sign and their unit."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from bbcore.scoring.passages import Mismatch, Passage
from bbcore.values import as_number, readings_of, scaled, show_briefly
from bbcore.values.numbers import StatedNumber, counts_in_words, stated_numbers
from bbcore.values.units import Measure, StatedUnit, factor, read_unit, units_at

_DOWNWARDS = re.compile(
    r"\b(?:f[ae]ll|decreas|drop|declin|reduc|low|less|fewer|small|short|weak|slow|fast|below|under|down|los[es]|lost"
    r"|negative|minus|suppress|attenuat|desynchron|earl|ahead|before|preced|lead|lag|behind|anti|invers|s[ai]nk)"
    r"|[↓▼降减负]",
    re.IGNORECASE,
)
_IN_A_HEADING = re.compile(r"(?:[(\[]|\bin |, |_(?!min\b))([^()\[\]|,:=_]{1,30})[)\]]?(?: is| was| are)? ?[:=|≈~ ]*$")


class Quantity(NamedTuple):
    value: Any
    unit: str
    """The one that the report states it in, where that is not the one that was asked for."""


def read_numbers(given: Sequence[Any], passage: Passage, asked: str, claimed: object, *, is_list: bool) -> Quantity:
    """`claimed` is the unit as the parser gave it. Raises `Mismatch` unless the passage states each number."""
    stated = [one for one in stated_numbers(*passage) if is_list or not one.is_piece]
    if _DOWNWARDS.search(passage.lines):
        stated += [one._replace(value=-one.value) for one in stated if not one.is_signed]
    wanted, said = read_unit(asked), read_unit(claimed) if isinstance(claimed, str) else None
    found = [_find(item, stated, passage, wanted, said) for item in given]
    values = [one.value for one in found]
    if is_list:
        _require_whole_list(values, passage)
    units = [_preferred(one.units, wanted, said) for one in found]
    # In "3, 4 and 5 ms" the unit is of all three.
    shared = next(filter(None, reversed(units)), None)
    shared = shared or (_unit_nearby(found[0], passage, wanted, claimed) if found else None)
    if not shared or not (wanted or (shared.measure == read_unit("%") and all(abs(value) > 1 for value in values))):
        return Quantity(values, "")
    factors = [factor((unit or shared).measure, shared.measure) for unit in units]
    if None in factors:
        raise Mismatch("its numbers are in different units")
    converted = [value if by == 1 else scaled(value, by or 1) for value, by in zip(values, factors, strict=True)]
    return Quantity(converted, "" if math.isclose(factor(shared.measure, wanted) or 0, 1) else shared.text)


def _find(
    item: Any, stated: Sequence[StatedNumber], passage: Passage, wanted: Measure | None, said: Measure | None
) -> StatedNumber:
    number = as_number(item)
    if number is None:
        raise Mismatch(f"{show_briefly(item)!r} is no number; give one JSON number for each value")
    for reading in readings_of(item) if isinstance(item, str) else [number]:
        if places := [one for one in stated if _is_same(reading, one)]:
            # The 10 of "in 10 s epochs the peak is 10 Hz" stands twice.
            return min(places, key=lambda one: _rank(_preferred(one.units, wanted, said), wanted, said))
    if number in counts_in_words(passage.text) and not any(one.value == -number != 0 for one in stated):
        return StatedNumber(number, passage.start, passage.start)
    if any(_is_same(-number, one) for one in stated):
        raise Mismatch(f"its passage does not state {number:g}, but {-number:g}; keep the sign")
    raise Mismatch(f"its passage does not state {number:.12g}")


def _is_same(number: float, stated: StatedNumber) -> bool:
    """A parser has to round a value that has no end, such as a third or 20 s in minutes."""
    has_no_end = float(f"{stated.value:.13g}") != float(f"{stated.value:.15g}")
    return math.isclose(number, stated.value, rel_tol=1e-3 if has_no_end else 1e-9)


def _rank(unit: StatedUnit | None, wanted: Measure | None, said: Measure | None) -> tuple[bool, bool]:
    return unit is None or factor(unit.measure, wanted) is None, unit is not None and unit.measure != said


def _preferred(units: Sequence[StatedUnit], wanted: Measure | None, said: Measure | None) -> StatedUnit | None:
    return min(units, key=lambda unit: _rank(unit, wanted, said), default=None)


def _unit_nearby(number: StatedNumber, passage: Passage, wanted: Measure | None, claimed: object) -> StatedUnit | None:
    """The unit in a number's label or column. It may be about something else, so only one of the right kind counts."""
    for text in _labels_of(number, passage, claimed):
        if (measure := read_unit(text)) and factor(measure, wanted):
            return StatedUnit(text.strip(), measure)
    return None


def _labels_of(number: StatedNumber, passage: Passage, claimed: object) -> Iterator[str]:
    above, _, before = passage.report[: number.start].rpartition("\n")
    before, after = before.rstrip("-+"), passage.report[number.end : number.end + 80].partition("\n")[0]
    if following := re.match(r" ?[(\[|] ?([^()\[\]|]{1,30})[)\]|]", after):
        yield following[1]
    headings = [before.rstrip("[(")]
    if "|" in before:
        rows = list(takewhile(lambda line: "|" in line, reversed(above.split("\n"))))
        column = before.count("|")
        headings += [*(rows[-1].split("|")[column : column + 1] if rows else ()), *before.split("|")[::-1]]
        yield from before.split("|")[-2:-1]
    yield from (found[1] for heading in headings if (found := _IN_A_HEADING.search(heading[-80:])))
    if isinstance(claimed, str) and (said := read_unit(claimed)):
        # The parser may know of a heading further off, but that must be in the report.
        cues = re.finditer(r"[(\[]|\bin ", passage.report)
        if any(unit.measure == said for cue in cues for unit in units_at(passage.report, cue.end())):
            yield claimed


def _require_whole_list(values: Sequence[float], passage: Passage) -> None:
    """Where the passage is nothing but a list, the parser may neither drop nor add a member."""
    name, _, members = passage.text.rpartition(":")
    listed = [as_number(member) for member in re.split(r",? and |[,;] |\n(?:[•-] )?", members.strip(" [(")) if member]
    if len(listed) > 1 and None not in listed and not re.search(r"[,:]", name) and len(listed) != len(values):
        raise Mismatch(f"its passage lists {len(listed)} numbers, not {len(values)}")
