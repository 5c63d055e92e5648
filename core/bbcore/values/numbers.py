"""The numbers that a text states, each with its sign and its unit. The text is in the spelling of `notation.plain`."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bbcore.values.units import StatedUnit, factor, read_unit, units_at


class StatedNumber(NamedTuple):
    value: float
    start: int
    end: int
    is_signed: bool = True
    """False where it has no sign, so that words such as "fell by" may give it one."""
    is_piece: bool = False
    """It is one only if the comma beside it separates the members of a list."""
    units: tuple[StatedUnit, ...] = ()


_DIGITS = r"\d+(?:[.,]\d+|'\d{3}(?!\d))*|(?<![\w.])\.\d+"
_POWER = r"10 ?\^ ?\(?(?P<{}>[-+]? ?\d{{1,3}})(?!\d)(?:(?<=\d)\))?"
_TIMES_POWER = rf" ?[eE](?P<e>[-+]?\d{{1,3}})(?!\d)| ?[×xX·] ?{_POWER.format('power')}"
_NUMBER = re.compile(
    rf"(?<!\d)(?<![^f]\^)(?<![^f]\^-)(?:{_POWER.format('alone')}|(?P<digits>{_DIGITS})(?:{_TIMES_POWER})?)"
)
_SPACED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_ERROR = re.compile(rf" ?± ?(?:{_DIGITS})\)?(?:{_TIMES_POWER})?")
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{2}})*(?:{0}\d{{3}})+(?:{1}\d+)?"
_WITH_COMMAS, _WITH_DOTS = (re.compile(_GROUPED.format(*marks)) for marks in ((",", r"\."), (r"\.", ",")))
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(?:[\d.]*\d,(?:\d{1,2}|\d{4,})|0,\d+)(?![.,]?\d)")
_FRACTION = re.compile(r"(?<![\d.,])(\d{1,9}) ?/ ?([1-9]\d{0,8})(?![.,]?\d)")
_CLOCK = re.compile(r"(?<![\d.:])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d(?:\.\d+)?)(?![\d:])")
_DURATION = re.compile(
    r"(?<![\d.,])(?:(?P<h>\d{1,3}) ?(?:hours?|hrs?|h),? ?(?:and )?)?"
    r"(?:(?P<min>\d{1,3}(?:\.\d+)?) ?(?:minutes?|mins?|m),? ?(?:and )?)?"
    r"(?:(?P<s>\d{1,2}(?:\.\d+)?) ?(?:seconds?|secs?|s))?(?<=[a-z])(?![a-z])"
)
_SECONDS = {"h": 3600, "min": 60, "s": 1}
_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth
    seventieth eightieth ninetieth"""
_COUNTS = {
    word: count
    for words in (_CARDINALS, _ORDINALS)
    for word, count in zip(words.split(), (*range(20), *range(20, 100, 10)), strict=True)
} | {"no": 0, "none": 0, "never": 0, "not": 0, "once": 1, "single": 1, "twice": 2, "both": 2}
_LONGEST = 20_000


def stated_numbers(text: str, start: int = 0, end: int | None = None) -> list[StatedNumber]:
    """Every reading of each number that lies in this part of the text, or reaches into it. The likeliest is first."""
    end = len(text) if end is None else end
    window = (max(0, text.rfind("\n", 0, start), start - _LONGEST), min(len(text), end + 200))
    durations = list(_durations(text, *window))
    dots_may_group = _DECIMAL_COMMA.search(text) is not None
    # The "7 h" of "7 h 12 min" is no result.
    found = [one for one in _numerals(text, *window, dots_may_group) if not any(_within(one, d) for d in durations)]
    found += [*durations, *_other_forms(text, *window)]
    return [one for one in found if one.start < end and one.end > start and math.isfinite(one.value)]


def counts_in_words(text: str) -> list[float]:
    """The counts and ranks below 100 that the text spells out, as in "no spindles" or "the twenty-first epoch"."""
    counts = [_COUNTS.get(word) for word in re.findall(r"[a-z]+", text.casefold())]
    joined = [tens + ones for tens, ones in pairwise(counts) if tens and ones and tens >= 20 and ones < 10]
    return [float(count) for count in (*counts, *joined) if count is not None]


def _within(part: StatedNumber, whole: StatedNumber) -> bool:
    return whole.start <= part.start and part.end <= whole.end


def _numerals(text: str, first: int, last: int, dots_may_group: bool) -> Iterator[StatedNumber]:
    for match in _NUMBER.finditer(text, first, last):
        error = _ERROR.match(text, match.end())
        own = match["e"] or match["power"] or match["alone"]
        # In "(8.7 ± 0.2) × 10^-2" the power is of both.
        shared = error and ")" in error[0].partition("10")[0] and (error["e"] or error["power"])
        exponent = (own or shared or "0").replace(" ", "")
        units = _units_after(text, match.end()) or (_units_after(text, error.end()) if error else ())
        digits = match["digits"] or "1"
        wholes = _readings(digits, dots_may_group)
        for whole in wholes:
            yield from _signed(text, float(f"{whole}e{exponent}"), match.start(), match.end(), units)
        for piece in re.finditer(r"[^,]+", digits) if "," in digits else ():
            start, end = (match.start() + place for place in piece.span())
            is_last = piece.end() == len(digits)
            for reading in _readings(piece[0], False):
                value = float(f"{reading}e{exponent if is_last else 0}")
                for one in _signed(text, value, start, match.end() if is_last else end, units if is_last else ()):
                    yield one._replace(is_piece=bool(wholes))


def _readings(digits: str, dots_may_group: bool) -> list[str]:
    digits = digits.replace("'", "")
    found = [digits] if re.fullmatch(r"\d*\.?\d+", digits) else []
    if _WITH_COMMAS.fullmatch(digits):
        found.append(digits.replace(",", ""))
    if re.fullmatch(r"\d+,\d+", digits) or (_WITH_DOTS.fullmatch(digits) and (dots_may_group or not found)):
        found.append(digits.replace(".", "").replace(",", "."))
    return found


def _signed(text: str, size: float, start: int, end: int, units: tuple[StatedUnit, ...]) -> Iterator[StatedNumber]:
    before = text[max(0, start - 12) : start].rpartition("\n")[2]
    negative, positive = (StatedNumber(sign * size, start, end, units=units) for sign in (-1, 1))
    if re.search(r"(?:^|[^A-Za-z0-9)%°])-$|[=:(≈~|] ?- $|\b(?:minus|negative) $", before, re.IGNORECASE):
        yield negative
        if re.search(r"\d -$", before):  # "8 -13" may be a range
            yield positive
    elif re.search(r"\+ ?$", before):
        yield positive
    else:
        yield positive._replace(is_signed=False)
        if re.search(r"(?:[^\W\d]|[)\s])[-\u2014] ?$", before) and before.strip(" -"):  # a dash, or a minus
            yield negative


def _units_after(text: str, end: int) -> tuple[StatedUnit, ...]:
    return tuple(units_at(text, end + (text[end : end + 1] in (" ", "-"))))


def _durations(text: str, first: int, last: int) -> Iterator[StatedNumber]:
    for match in _DURATION.finditer(text, first, last):
        parts = {name: float(count) for name, count in match.groupdict().items() if count}
        is_list = "," in match[0] or any(count >= 60 for count in list(parts.values())[1:])
        if len(parts) > 1 and not is_list:
            yield from _in_each_unit(sum(count * _SECONDS[name] for name, count in parts.items()), match)


def _other_forms(text: str, first: int, last: int) -> Iterator[StatedNumber]:
    for match in _SPACED.finditer(text, first, last):
        size = float(match[0].replace(" ", "").replace(",", "."))
        yield from _signed(text, size, *match.span(), _units_after(text, match.end()))
    for match in _FRACTION.finditer(text, first, last):
        yield from _signed(text, int(match[1]) / int(match[2]), *match.span(), ())
    for match in _CLOCK.finditer(text, first, last):
        smallest = 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3])
        # With two parts it is minutes and seconds, or hours and minutes.
        for seconds in (smallest,) if match[1] else (smallest, 60 * smallest):
            yield from _in_each_unit(seconds, match)


def _in_each_unit(seconds: float, match: re.Match[str]) -> Iterator[StatedNumber]:
    for name in _SECONDS:
        if (measure := read_unit(name)) and (by := factor(read_unit("s"), measure)):
            yield StatedNumber(seconds * by, *match.span(), is_signed=False, units=(StatedUnit(name, measure),))
