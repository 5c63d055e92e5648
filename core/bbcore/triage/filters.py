"""The filter language: terms such as `model:x score<50 unlabelled`, all of which must hold."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from bbcore.base.errors import UsageError, unknown
from bbcore.base.lazy_numpy import np
from bbcore.store.attempts import Attempt, Attempts
from bbcore.store.columns import Column, Mask
from bbcore.triage.facts import (
    FLAGS,
    FROM_TRANSCRIPTS,
    NUMBERS,
    SEARCHED,
    TEXT,
    TEXTS,
    VOCABULARIES,
    sort_attempts,
)
from bbcore.triage.review import Review
from bbcore.triage.search.contents import Sought, folded

KEYS = (*TEXTS, TEXT, *NUMBERS)
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_FITS: dict[str, Callable[[str, str], bool]] = {"=": operator.eq, ":": operator.contains}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TERM = re.compile(
    rf'([-!](?=\S))?(?:([A-Za-z_]+)(?:\s*(<=|>=|!=|==|[<>=])\s*|(:)\s*))?((?:{_QUOTED}|[^\s"])*)\s*', re.DOTALL
)
_VALUE = re.compile(rf'{_QUOTED}|[^,"]+', re.DOTALL)
_SPELLINGS = {"unlabeled": "unlabelled", "labeled": "labelled", "failures": "failure", "errors": "error"}
_MULTIPLES = {"k": 1e3, "m": 1e6}


class Term(NamedTuple):
    key: str
    """Empty for a flag, or for words that are sought anywhere."""
    operator: str
    values: tuple[str, ...]
    """One of them must fit."""
    negated: bool = False


def term(key: str, value: object) -> str:
    """The term for exactly this value."""
    text = str(value)
    quoted = text if re.fullmatch(r'[^\s",=]+', text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
    return f"{key}={quoted}"


def group_term(key: str, name: str) -> str:
    """The term for the attempts of a group."""
    return term("lost" if key == "unit" else key, name)


def reads_transcripts(where: str, *keys: str | None) -> bool:
    """Whether this filter does, or sorting or grouping by one of these keys."""
    named = [*(one.key for one in parse(where)), *(key.removeprefix("-") for key in keys if key)]
    return any(key in FROM_TRANSCRIPTS for key in named)


def sought_by(where: str) -> list[Sought]:
    """What the filter wants to be in a transcript."""
    return [sought for one in parse(where) if one.key == TEXT and not one.negated for sought in _sought(one)]


def parse(text: str) -> list[Term]:
    """Raises `UsageError`, which names the term that is wrong."""
    terms, rest = [], text.strip()
    while rest:
        match = _TERM.match(rest)
        if not match or not match[0].strip() or rest[match.end() :].startswith('"'):
            raise UsageError("A quote in the filter is not closed.")
        sign, key, comparison, colon, values = match.groups(default="")
        terms.append(_term(key.casefold(), comparison or colon, values, negated=bool(sign)))
        rest = rest[match.end() :]
    return terms


def select(attempts: Iterable[Attempt], terms: Sequence[Term], review: Review) -> Attempts:
    kept = Attempts.of(attempts)
    # The other terms go first, so that fewer transcripts are read.
    for one in sorted(terms, key=lambda one: one.key in FROM_TRANSCRIPTS):
        kept = kept.where(_holds(one, kept, review) != one.negated)
    return kept


def arrange(attempts: Iterable[Attempt], where: str, sort: str | None, review: Review) -> Attempts:
    """Those that pass the filter, in the order of `sort` if there is one."""
    kept = select(attempts, parse(where), review)
    return sort_attempts(kept, sort, review) if sort else kept


def _term(key: str, sign: str, typed: str, *, negated: bool) -> Term:
    values = tuple(_unquoted(value).casefold() for value in _VALUE.findall(typed))
    if key and key not in KEYS:
        raise unknown("filter key", key, KEYS)
    if not values or (key == TEXT and not all(map(folded, values))):
        raise UsageError(f"{key}{sign} needs a value." if key else f"{typed!r} is not a term.")
    if not key:
        flag = _SPELLINGS.get(typed.casefold(), typed.casefold())
        return Term("", "flag", (flag,), negated) if flag in FLAGS else Term("", ":", values, negated)
    if sign in ("!=", "=="):
        sign, negated = "=", negated != (sign == "!=")
    if key in NUMBERS:
        if values[1:] and sign not in ":=":  # 1,000 would be 1 or 0
            raise UsageError(f"{key}{sign} takes one number, with no comma, as in 1000 or 0.5.")
        for value in values:
            _number(key, value)
        return Term(key, "=" if sign == ":" else sign, values, negated)
    if sign not in ":=":
        raise UsageError(f"{key} is not a number. Write {key}:{typed} or {key}={typed}.")
    for value in values:
        if value and key in VOCABULARIES and not any(_FITS[sign](known, value) for known in VOCABULARIES[key]):
            raise unknown(key, value, VOCABULARIES[key])
    return Term(key, sign, values, negated)


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1], flags=re.DOTALL) if value.startswith('"') else value


def _number(key: str, value: str) -> float:
    match = re.fullmatch(r"\$?([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([km%]?)", value)
    if not match:
        raise UsageError(f"{key} takes a number, as in {key}<50, not {value!r}.")
    if (key, match[2]) == ("seconds", "m"):
        raise UsageError(f"{value} would be millions of seconds. Write the number of seconds.")
    return float(match[1]) * _MULTIPLES.get(match[2], 1)


def _sought(one: Term) -> list[Sought]:
    return [Sought(folded(value), whole=one.operator == "=") for value in one.values]


def _holds(one: Term, attempts: Attempts, review: Review) -> Mask:
    if one.key == TEXT:
        return attempts.among(review.index.find(attempts.try_numbers(), _sought(one)))
    if one.operator == "flag":
        return FLAGS[one.values[0]](attempts, review)
    if one.key in NUMBERS:
        numbers, compare = NUMBERS[one.key](attempts, review), _COMPARISONS[one.operator]
        found = [compare(numbers, _number(one.key, value)) for value in one.values]
    else:
        columns = [fact(attempts, review) for fact in ([TEXTS[one.key]] if one.key else SEARCHED)]
        found = [_fitting(column, one.operator, wanted) for column in columns for wanted in one.values]
    return np.asarray(np.any(found, axis=0))


def _fitting(column: Column[Any], sign: str, wanted: str) -> Mask:
    fits, values = _FITS[sign], column.values
    if values and isinstance(values[0], tuple):
        return column.test(cache(lambda texts: any(fits(text.casefold(), wanted) for text in texts or [""])))
    # With no Python call for each value, since every attempt has an id of its own.
    if wanted not in "".join(values).casefold():
        return np.zeros(len(column.codes), bool)
    return np.fromiter(map(fits, map(str.casefold, values), repeat(wanted)), bool, len(values)).take(column.codes)
