"""Units of measurement, in the spellings of `notation.plain`.

A general library would take most short words for units, "a", "in" and "at" among them, so these are only the field's.
"""

import functools
import math
import re
from collections import Counter
from typing import NamedTuple

from bbcore.values.notation import plain


class Measure(NamedTuple):
    """A unit as a multiple of a product of base units."""

    scale: float
    powers: frozenset[tuple[str, int]]


class StatedUnit(NamedTuple):
    text: str
    measure: Measure


_PREFIXES = {"": 1, "k|kilo": 1e3, "m|milli": 1e-3, "μ|u|micro": 1e-6, "n|nano": 1e-9}
_PREFIXED = {
    "v|volts?": ("V", 1),
    "s|secs?|seconds|second(?! half)": ("s", 1),
    "hz|hertz": ("s", -1),
    "(?-i:M)|molar|mol/l": ("M", 1),
}
_ATOMS: list[tuple[str, float, str, int]] = [
    *(
        (f"(?:{prefix})-?(?:{name})" if prefix else name, scale, base, power)
        for name, (base, power) in _PREFIXED.items()
        for prefix, scale in _PREFIXES.items()
        if (prefix, base) != ("", "M")  # "M =" is a mean
    ),
    (r"(?-i:M)(?! ?=)|mol/l|molar", 1, "M", 1),
    (r"min(?! ?[:=]| \d[^,;\n]* max)|mins|minutes?", 60, "s", 1),  # not the "min" of "mean 72 min 55 max 90"
    (r"h|hrs?|hours?", 3600, "s", 1),
    (r"bpm|brpm|cpm", 1 / 60, "s", -1),
    (r"%(?: ?points?)?|percentage points?|per ?cent|percentage|pp", 0.01, "", 0),
    (r"‰", 1e-3, "", 0),
    (r"ppm|parts per million", 1e-6, "", 0),
    (r"db|decibels?", 1, "dB", 1),
    (r"°|deg|degrees?", 1, "°", 1),
    (r"rad|radians?", 180 / math.pi, "°", 1),
]
_ATOM = re.compile(
    r"(?P<square>squared? )?(?:"
    + "|".join(f"(?P<atom{number}>{atom[0]})(?![A-Za-z']|\\.[a-z])" for number, atom in enumerate(_ATOMS))
    + r")(?: ?\^ ?\(?(?P<power>[-+]?\d)\)?|(?P<two>(?<=v)2| squared))?(?![A-Za-z])(?:(?<=[%°‰])|(?!\d))",
    re.IGNORECASE,
)
_WORDS = r"(?:[A-Za-z]+ ?){0,2}?"
_PER = re.compile(r" ?/ ?| per ", re.IGNORECASE)
_PER_IN_PROSE = re.compile(r" (?:an?|each|every) ", re.IGNORECASE)
_TIMES = re.compile(r" ?· ?| (?=\w+\^-)")
_COUNT_PER = re.compile(rf"(?:1|{_WORDS}) ?(?:/ ?|\bper )", re.IGNORECASE)
_IN_STEPS = re.compile(rf"(?:{_WORDS}(?P<per>per |/))?(?P<step>sample|epoch)s?\b(?! per|/)", re.IGNORECASE)
"""Steps of the recording, which are no time until they are converted."""
_ASKED = re.compile(r"\b(?:in|as an?) |\b(?=(?:minutes|seconds|hours) of\b)|(?=\bper )")


def units_at(text: str, start: int = 0) -> list[StatedUnit]:
    """The unit that begins here. There are two where it is not sure how far it goes, as in "3 dB a minute"."""
    scale, powers, end = 1.0, Counter[str](), start
    found: list[StatedUnit] = []

    def take(at: int, sign: int) -> bool:
        nonlocal scale, end
        if not (match := _ATOM.match(text, at)):
            return False
        _, size, base, power = next(atom for n, atom in enumerate(_ATOMS) if match[f"atom{n}"] is not None)
        exponent = sign * (2 if match["square"] or match["two"] else int(match["power"] or 1))
        # A level in dB is the same whether or not its reference is named as a density.
        if not (powers["dB"] and power == -1):
            scale *= size**exponent
            powers[base] += power * exponent
        end = match.end()
        return True

    def stated() -> StatedUnit:
        return StatedUnit(text[start:end], Measure(scale, frozenset(item for item in powers.items() if item[1])))

    if not take(start, 1) and not ((count := _COUNT_PER.match(text, start)) and take(count.end(), -1)):
        steps = _IN_STEPS.match(text, start)
        power = frozenset({(steps["step"].lower(), -1 if steps["per"] else 1)}) if steps else frozenset()
        return [StatedUnit(steps[0], Measure(1, power))] if steps else []
    while True:
        if joint := _PER_IN_PROSE.match(text, end):
            found.append(stated())
        joint = joint or _PER.match(text, end)
        if not (take(joint.end(), -1) if joint else (joint := _TIMES.match(text, end)) and take(joint.end(), 1)):
            return list(dict.fromkeys([*found, stated()]))


@functools.lru_cache(1024)
def read_unit(text: str) -> Measure | None:
    """The unit that the whole text names."""
    text = plain(text).strip()
    found = units_at("%" if text == "points" else text)
    return found[-1].measure if found and len(found[-1].text) == (1 if text == "points" else len(text)) else None


@functools.lru_cache(1024)
def unit_asked_in(description: str) -> str:
    """The unit that a phrase such as "the latency, in ms" asks for, or nothing."""
    text = plain(description)
    found = [unit.text for cue in _ASKED.finditer(text) for unit in units_at(text, cue.end())[-1:]]
    return max((unit for unit in found if not _IN_STEPS.fullmatch(unit)), key=len, default="")


def factor(stated: Measure | None, asked: Measure | None) -> float | None:
    """What turns a number in one unit into the other. None unless they measure the same thing."""
    return stated.scale / asked.scale if stated and asked and stated.powers == asked.powers else None
