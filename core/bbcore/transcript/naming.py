"""What a line of output, or of a report, calls each of its values, and whether that is a given field."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bbcore.values import numbers_in

Words = frozenset[str]

_NUMBER = r"[-+−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)?\.?\d+(?:[eE][-+]?\d+)?"
_RANGE = r"\d[\d.]* ?[-–] ?\d[\d.]*"
_TOKEN = re.compile(
    rf"(?P<range>{_RANGE}(?![\d.eE]))|(?P<word>[^\W\d_][^\W_]*)|(?P<number>{_NUMBER})|(?P<end>[,;]|\.(?:\s|$))|(?P<sign>[:=])"
)
_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|[^\W\d_]+\d*|\d+")
_FILLER = frozenset(
    "an and are as at be by came for found from has have i in is it its of on the there to was we were with about "  # noqa: SIM905
    "final value values result output number count np float32 float64 int32 int64 array "
    "hz s ms sec seconds minutes db v µ μ uv uv2 v2 pct percent bpm".split()
)
_SHORTEST_ABBREVIATION = 3


class Named(NamedTuple):
    words: Words
    """Empty for a bare number."""
    readings: list[float]


def words_of(name: str) -> Words:
    """Without units, and without the words that any name may have."""
    words = [word.casefold() for word in _WORD.findall(name)]
    return frozenset(word for word in words if word not in _FILLER)


def named_numbers(line: str) -> Iterator[Named]:
    """A number is named by the words since the last one, or as in "10 spindles" by the two after it."""
    tokens = [(token.lastgroup, token[0]) for token in _TOKEN.finditer(line)]
    before: list[str] = []
    is_assigned = False
    for place, (kind, token) in enumerate(tokens):
        if kind == "word":
            before.append(token)
        elif kind == "number":
            words = words_of(" ".join(before))
            if not words and not is_assigned:
                words = words_of(" ".join(_words_after(tokens[place + 1 : place + 4])))
            yield Named(words, numbers_in(token)[1:2] if "," in token else numbers_in(token)[:1])
        if kind in ("number", "end"):
            before = []
        is_assigned = kind == "sign" or (is_assigned and kind == "word")


class Name:
    """A field's, beside those of the task's other fields."""

    def __init__(self, field: str, others: Iterable[str] = ()) -> None:
        self._words = words_of(field)
        self._others = {words_of(other) for other in others} - {self._words}

    def is_meant_by(self, words: Words) -> bool:
        """They hold all of the name or are part of it, and fit no other field as well."""
        fit = _fit(words, self._words)
        return fit is not None and all((rival := _fit(words, other)) is None or rival < fit for other in self._others)

    def may_be_meant_by(self, words: Words) -> bool:
        """They have a word of the name, and no more of any other field's."""
        return len(_shared(words, self._words)) >= max([1, *(len(_shared(words, other)) for other in self._others)])


def _words_after(tokens: list[tuple[str | None, str]]) -> list[str]:
    """Words that lead up to another number are that one's name."""
    kinds = [kind for kind, _ in tokens]
    count = next((place for place, kind in enumerate(kinds) if kind != "word"), len(kinds))
    return [] if kinds[count : count + 1] in (["number"], ["sign"]) else [word for _, word in tokens[: min(count, 2)]]


def _fit(words: Words, name: Words) -> tuple[int, bool] | None:
    """How many of the name's words they have, and whether that is all. None if each has a word that the other lacks."""
    if not name:  # such as `value`
        return None if words else (0, True)
    had = _shared(words, name)
    if had == name or (had and all(any(_stands_for(word, one) for one in name) for word in words)):
        return len(had), had == name
    return None


def _shared(words: Words, name: Words) -> set[str]:
    return {one for one in name if any(_stands_for(word, one) for word in words)}


def _stands_for(word: str, own: str) -> bool:
    """`freq` stands for `frequency`, and `spindles` for `spindle`."""
    return word in (own, f"{own}s") or (len(word) >= _SHORTEST_ABBREVIATION and word.isalpha() and own.startswith(word))
