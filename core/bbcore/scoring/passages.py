"""Finding the passage that a parser quotes in the report, so that its value is held against the report's own text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bbcore.values.notation import plain

_OMISSION = re.compile(r"\.{3,}")
_MOST_PLACES, _SHORT_LETTERS = 20, 200
"""A short passage may stand in a report many times."""


class Mismatch(Exception):
    """Says why a field cannot be taken as the parser gave it, in words that the parser can act on."""


class Passage(NamedTuple):
    report: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.report[self.start : self.end]

    def with_whole_lines(self) -> "Passage":
        return Passage(self.report, self.report.rfind("\n", 0, self.start) + 1, self.end + len(self.rest_of_line))

    def with_whole_words(self) -> "Passage":
        """So that the "typical" of "atypical" is not taken for a word."""
        before = re.split(r"[\W_]", self.report[max(0, self.start - 40) : self.start])[-1]
        return Passage(self.report, self.start - len(before), self.end + len(re.split(r"[\W_]", self.rest_of_line)[0]))

    @property
    def lines(self) -> str:
        return self.with_whole_lines().text

    @property
    def rest_of_line(self) -> str:
        return self.report[self.end : self.end + 500].partition("\n")[0]


class Report:
    """A copy may change spacing, case, markup and punctuation, so passages are sought by letters and digits alone."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self._places = [place for place, character in enumerate(self.text) if character.isalnum()]
        self._letters = _letters_of(self.text)

    def find(self, quoted: object) -> list[Passage]:
        """Each place where it stands. Raises `Mismatch` if there is none."""
        pieces = [_letters_of(piece) for piece in _OMISSION.split(plain(quoted))] if isinstance(quoted, str) else []
        if not (pieces := list(filter(None, pieces))):
            if isinstance(quoted, str) and (marks := plain(quoted).strip()) and marks in self.text:
                return [Passage(self.text, start := self.text.index(marks), start + len(marks))]  # such as "[]"
            raise Mismatch("no passage was given for it")
        found, places = [], _MOST_PLACES if len(pieces) == 1 and len(pieces[0]) < _SHORT_LETTERS else 2
        for first in islice(_starts_of(pieces[0], self._letters), places):
            end = first + len(pieces[0])
            for piece in pieces[1:]:
                if (start := self._letters.find(piece, end)) < 0:
                    break
                end = start + len(piece)
            else:
                found.append(Passage(self.text, self._places[first], self._places[end - 1] + 1))
        if not found:
            raise Mismatch("its passage is not in the report")
        # Best where it stands as it was quoted, and not as part of a longer word or number.
        exact = plain(str(quoted)).strip()
        return sorted(found, key=lambda one: (_is_cut_out(one), exact not in one.lines))


def _starts_of(piece: str, text: str) -> Iterator[int]:
    """Without overlap. A regular expression would be compiled anew for each passage."""
    start = text.find(piece)
    while start >= 0:
        yield start
        start = text.find(piece, start + len(piece))


def _letters_of(text: str) -> str:
    letters = "".join(filter(str.isalnum, text))
    # Beyond ASCII, a letter's lower case may be longer, or depend on its neighbours.
    return letters.lower() if letters.isascii() else "".join(letter.lower()[0] for letter in letters)


def _is_cut_out(passage: Passage) -> bool:
    return passage.report[passage.start - 1 : passage.start].isalnum() or passage.rest_of_line[:1].isalnum()
