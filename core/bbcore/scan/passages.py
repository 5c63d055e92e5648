"""Finding the passage that a model cites."""

import re
import unicodedata
from collections.abc import Sequence

from bbcore.transcript.work import Part

_SHORTEST = 6
"""Fewer characters are in most transcripts by chance."""
_OMISSION = re.compile(r"\[?\.{3,}]?")
_QUOTES = str.maketrans("\u2018\u2019“”−–", "''\"\"--")


def part_with(passage: str, parts: Sequence[Part]) -> Part | None:
    """Only spacing and the shape of quotes may differ: a sign, a point or a digit makes another number."""
    whole = _plain(passage)
    readings = ([whole], [piece.strip() for piece in _OMISSION.split(whole) if piece.strip()])
    for pieces in readings:
        if pieces and all(len(piece.replace(" ", "")) >= _SHORTEST for piece in pieces):
            patterns = list(map(_pattern, pieces))
            if found := next((part for part in parts if _has_in_order(_plain(part.text), patterns)), None):
                return found
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_QUOTES).split())


def _pattern(piece: str) -> re.Pattern[str]:
    """It does not start or end inside a word or a number."""
    start = r"(?<![\w.])(?<!\W-)(?<!^-)" if piece[0].isdigit() else r"(?<!\w)" if piece[0].isalnum() else ""
    end = r"(?!\w|\.\d)" if piece[-1].isalnum() else r"(?!\d)" if re.search(r"\d\.$", piece) else ""
    return re.compile(start + re.escape(piece) + end)


def _has_in_order(text: str, patterns: Sequence[re.Pattern[str]]) -> bool:
    end = 0
    for pattern in patterns:
        if not (match := pattern.search(text, end)):
            return False
        end = match.end()
    return True
