"""Holding a parser's numbers against their passage: their digits, their sign and their unit."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from bbcore.scoring.listings import Listing, require_whole
from bbcore.scoring.passages import Mismatch, Passage
from bbcore.suite.brief import Field
from bbcore.values import as_number, readings_of, scaled, show_briefly
from bbcore.values.numbers import StatedNumber, counts_in_words, stated_numbers
from bbcore.values.units import Measure, StatedUnit, factor, read_unit, units_at

_DOWN = (
    r"(?:f[ae]ll|decreas|drop|declin|reduc|lower|less|fewer|smaller|shorter|weaker|slower|faster|below|down|los[est]"
    r"|suppress|attenuat|desynchron|shr[aiu]nk|diminish|s[aiu]nk|dip|earlier|ahead|before|preced|lead|lag|behind)\w*"
)
_ROUGHLY = r"(?:about |roughly |approximately |around |some |[~≈] ?)?"
_DOWN_BY = re.compile(
    rf"(?:\b{_DOWN}(?:(?: [\w-]+){{0,4}} by(?: an? \w+ of)?| of)? {_ROUGHLY}|[↓▼] ?|[降减负少低]了?)$", re.IGNORECASE
)
_SO_MUCH_DOWN = re.compile(rf" ?[^ ,;.(]{{0,8}} \(?(?:an? )?{_DOWN}", re.IGNORECASE)
_DOWN_AS_A_NAME = re.compile(
    r"(?:decrease|drop|decline|reduction|suppression|loss|\bERD)[^:=\d]{0,30}[:=] ?$", re.IGNORECASE
)
_SIGN_IN_WORDS = re.compile(r"\b(?:ahead|behind|leads|lags|earlier|precedes|anti-?correl|inverse)", re.IGNORECASE)
_ASKS_FOR_A_SIGN = re.compile(r"\b(?:sign|signed|change|slope|minus)\b")
_FALLING = re.compile(r"\b(?:f[ae]ll|decreas|drop|declin|reduc)", re.IGNORECASE)
_BETWEEN_NUMBERS = re.compile(r"(?:,? and |[,;] ?|\n(?:[•-] )?)[-+]?")
_IN_A_HEADING = re.compile(r"(?:[(\[]|\bin |, |_(?!min\b))([^()\[\]|,:=_]{1,30})[)\]]?(?: is| was| are)? ?[:=|≈~ ]*$")
_BEFORE_A_HEADINGS_UNIT = re.compile(r"""[(\[]|\) |\bin |\bunits?"?[:=] ?"?""", re.IGNORECASE)


class Quantity(NamedTuple):
    value: Any
    unit: str
    """The one that the report states it in, where that is not the one that was asked for."""


def read_numbers(given: Sequence[Any], field: Field, passage: Passage, asked: str, claimed: object) -> Quantity:
    """`claimed` is the unit as the parser gave it. Raises `Mismatch` unless the passage states each number."""
    readings = [one for one in stated_numbers(*passage) if field.type == "numbers" or not one.is_piece]
    stated = [signed for one in readings for signed in _with_signs(one, passage, field)]
    wanted, said = read_unit(asked), read_unit(claimed) if isinstance(claimed, str) else None
    found = [_find(item, stated, passage, wanted, said) for item in given]
    values = [one.value for one in found]
    if field.type == "numbers":
        require_whole([abs(value) for value in values], _listed_in(passage), field)
    units = [_preferred(one.units, wanted, said) for one in found]
    # In "3, 4 and 5 ms" the unit is of all three.
    shared = (units[-1] or _unit_nearby(found[0], passage, wanted, said)) if found else None
    shared = shared or (StatedUnit(asked, wanted) if wanted else None)
    if not shared or not (wanted or (shared.measure == read_unit("%") and all(abs(value) > 1 for value in values))):
        return Quantity(values, "")
    factors = [factor((unit or shared).measure, shared.measure) for unit in units]
    if None in factors:
        raise Mismatch("its numbers are in different units")
    converted = [value if by == 1 else scaled(value, by or 1) for value, by in zip(values, factors, strict=True)]
    return Quantity(converted, "" if math.isclose(factor(shared.measure, wanted) or 0, 1) else shared.text)


def _with_signs(number: StatedNumber, passage: Passage, field: Field) -> list[StatedNumber]:
    """Words can give a number its sign, as in "fell by 3" and "3 dB lower"."""
    if number.is_signed or not number.value:
        return [number]
    before, negative = passage.report[max(0, number.start - 80) : number.start], number._replace(value=-number.value)
    said = _DOWN_BY.search(before) or _SO_MUCH_DOWN.match(passage.report, number.end)
    if said and _FALLING.search(said[0]) and _ASKS_FOR_A_SIGN.search(field.description):
        return [negative]
    may_be_negative = said or _DOWN_AS_A_NAME.search(before) or _SIGN_IN_WORDS.search(passage.lines)
    return [number, negative] if may_be_negative else [number]


def _find(
    item: Any, stated: Sequence[StatedNumber], passage: Passage, wanted: Measure | None, said: Measure | None
) -> StatedNumber:
    number = as_number(item)
    if number is None:
        raise Mismatch(f"{show_briefly(item)!r} is no number; give one JSON number for each value")
    for reading in readings_of(item) if isinstance(item, str) else [number]:
        if places := [one for one in stated if _is_same(reading, one)]:
            # The 10 of "in 10 s epochs the peak is 10" stands twice.
            return min(places, key=lambda one: _rank(_preferred(one.units, wanted, said), wanted, said))
    if any(_is_same(-number, one) for one in stated):
        raise Mismatch(f"its passage does not state {number:g}, but {-number:g}; keep the sign")
    if number in counts_in_words(passage.text):
        return StatedNumber(number, passage.start, passage.start)
    raise Mismatch(f"its passage does not state {number:.12g}")


def _is_same(number: float, stated: StatedNumber) -> bool:
    """A parser has to round a value that has no end, such as a third or 20 s in minutes."""
    has_no_end = float(f"{stated.value:.13g}") != float(f"{stated.value:.15g}")
    return math.isclose(number, stated.value, rel_tol=1e-3 if has_no_end else 1e-9)


def _rank(unit: StatedUnit | None, wanted: Measure | None, said: Measure | None) -> int:
    if unit is None:
        return 2
    return 0 if unit.measure == wanted else 1 if unit.measure == said else 3 if factor(unit.measure, wanted) else 4


def _preferred(units: Sequence[StatedUnit], wanted: Measure | None, said: Measure | None) -> StatedUnit | None:
    return min(units, key=lambda unit: _rank(unit, wanted, said), default=None)


def _unit_nearby(
    number: StatedNumber, passage: Passage, wanted: Measure | None, said: Measure | None
) -> StatedUnit | None:
    """The unit in a number's label, column or heading. It may be about something else, so it needs support."""
    for text in _labels_of(number, passage):
        if (measure := read_unit(text)) and (factor(measure, wanted) or measure == said):
            return StatedUnit(text.strip(), measure)
    if not factor(said, wanted):
        return None
    # The parser may know of a heading further off, but that must be in the report.
    cues = _BEFORE_A_HEADINGS_UNIT.finditer(passage.report)
    return next((unit for cue in cues for unit in units_at(passage.report, cue.end()) if unit.measure == said), None)


def _labels_of(number: StatedNumber, passage: Passage) -> Iterator[str]:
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


def _listed_in(passage: Passage) -> Listing | None:
    """The sizes of the numbers, where the passage ends in one unbroken list of them."""
    report, run = passage.report, list[StatedNumber]()
    for one in stated_numbers(report, passage.start, passage.end + len(passage.rest_of_line)):
        if run and one.start < run[-1].end:
            if one.is_piece:
                return None  # its commas have two meanings
            continue
        unit = len(run[-1].units[-1].text) + (report[run[-1].end] == " ") if run and run[-1].units else 0
        if run and _BETWEEN_NUMBERS.fullmatch(report, run[-1].end + unit, one.start):
            run.append(one)
        elif one.start < passage.end:
            if len(run) > 1 or (":" not in report[passage.start : one.start] and run):
                return None
            run = [one]
    name = report[passage.start : run[0].start] if run else ""
    # A name such as "HbO, HbR:" may have its own order, or more members than were asked for.
    is_plain = len(run) > 1 and not re.search(r"[,/]", re.sub(r"\([^()]*\)", "", name))
    return Listing([abs(one.value) for one in run], True) if is_plain else None
