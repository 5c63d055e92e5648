"""Holding a parser's labels against their field's form, and against their passage."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bbcore.recordings.channels import channel_type
from bbcore.recordings.stages import STAGES
from bbcore.scoring.passages import Mismatch, Passage
from bbcore.suite.brief import Field
from bbcore.values import as_label, show_briefly
from bbcore.values.notation import plain
from bbcore.values.numbers import counts_in_words

OTHER = "other"
"""In a list, it stands for a member that is none of the choices, so that such a member still counts as wrong."""

_WORD = re.compile(r"[^\W_]+")
_LONGEST_LABEL_WORDS = 4
_DENIED = re.compile(r"(?:\bnot|n't|\bnon|\brather than|\binstead of|\bneither|\bnor)[ -](?:the |an? |in |on )*$", re.I)
_COMPARED = re.compile(r"\b(?:than|compared (?:to|with)|relative to) (?:the |in |on |that |of |session |recording )*$")
_DIRECTIONS = (r"\b(?:more|most|high|larg|great|strong|bigg)", r"\b(?:less|least|low|small|weak|few)")
_REFERS_TO_OTHERS = re.compile(r"\b(?:all|every|each|both|rest|remaining|others?|except|same)\b", re.IGNORECASE)
_RANGE = re.compile(r"(\d{1,4}) ?(?:-|\.\.|to|through) ?(\d{1,4})")
_SEPARATOR = re.compile(r" ?(?:,? and |,? then |->|[,;>→&]|\n[ •-]*) ?")


class _Mention(NamedTuple):
    label: str
    before: str


def choices_of(field: Field) -> list[str]:
    is_open = field.choices and field.type == "labels" and OTHER not in field.choices
    return [*field.choices, OTHER] if is_open else field.choices


def read_labels(given: Sequence[Any], field: Field, passage: Passage) -> list[str]:
    """Raises `Mismatch` for a label in the wrong form, or one that the passage does not bear out."""
    labels = [_in_form(item, field) for item in given]
    keys = [as_label(label, field.labels) for label in labels]
    choices = {as_label(choice, field.labels) for choice in choices_of(field)}
    mentions = list(_mentions(_with_whole_words(passage), field, {*keys, *choices}))
    named = {one.label for one in mentions if field.type == "labels" or not _is_ruled_out(one, field)}
    # A long series may be written in a code that the report explains elsewhere.
    if field.type == "labels" and (_REFERS_TO_OTHERS.search(passage.text) or (choices and len(set(keys)) < len(keys))):
        named |= {one.label for one in _mentions(passage.report, field, set(keys))}
    for label, key in zip(labels, keys, strict=True):
        # A choice may be put in other words, as "alpha grew" is "rising", but not where the passage names another.
        is_paraphrase = bool(choices) and not (mentions or _denies(key, field, passage))
        if key not in named and not (is_paraphrase or label == OTHER):
            raise Mismatch(f"its passage does not state {show_briefly(label)}")
    if field.type == "labels" and OTHER not in labels:
        _require_whole_list(keys, field, passage)
    return labels


def _in_form(item: Any, field: Field) -> str:
    is_text = isinstance(item, str | int | float) and not isinstance(item, bool)
    label = str(int(item) if isinstance(item, float) and item.is_integer() else item).strip()
    key = as_label(label, field.labels)
    if choices := choices_of(field):
        if choice := next((one for one in choices if is_text and as_label(one, field.labels) == key), None):
            return choice
        raise Mismatch(f"{show_briefly(item)!r} is not one of {', '.join(choices)}")
    if not (is_text and label) or _SEPARATOR.search(plain(label)):
        raise Mismatch(f"{show_briefly(item)!r} is not one name; give each as a string of its own")
    if field.labels == "numbers" and not key.isdecimal():
        raise Mismatch(f"{label!r} is not one whole number; write each out")
    words = re.split(r"[ /()]+", key)
    if field.labels == "channels" and words[1:] and any(channel_type(word) == "eeg" for word in words):
        raise Mismatch(f"{label!r} is not one channel's name; give the name alone")
    return key if field.labels == "numbers" else label


def _with_whole_words(passage: Passage) -> str:
    """So that the "typical" of "atypical" is not taken for a word."""
    before = re.search(r"(?:\bnot |\bnon-?)?\w*$", passage.report[max(0, passage.start - 40) : passage.start])
    after = re.match(r"\w*", passage.rest_of_line)
    return f"{before[0] if before else ''}{passage.text}{after[0] if after else ''}"


def _mentions(text: str, field: Field, keys: set[str]) -> Iterator[_Mention]:
    """The longest label wins, so "not monotonic" is no mention of "monotonic"."""
    words, read_to = list(_WORD.finditer(text)), 0
    longest = max(_LONGEST_LABEL_WORDS, *(len(_WORD.findall(key)) for key in keys), 0)
    by_words = {tuple(_WORD.findall(key)): key for key in keys}
    for place, word in enumerate(words):
        if word.start() < read_to or word[0] == "a":
            continue
        for last in reversed(words[place : place + longest]):
            spelt = as_label(text[word.start() : last.end()], field.labels)
            parts = tuple(_WORD.findall(spelt))
            if key := by_words.get(parts) or by_words.get((*parts[:-1], parts[-1].removesuffix("S")) if parts else ()):
                yield _Mention(key, text[max(0, word.start() - 120) : word.start()])
                # A derivation or a pair names its parts too.
                read_to = last.end() if choices_of(field) else 0
                break
    if field.labels != "stages":
        spans = (range(int(first), int(last) + 1) for first, last in _RANGE.findall(text) if field.type == "labels")
        glued = (int(digits) for digits in re.findall(r"(?<![\d.])\d{1,6}(?!\.?\d)", text))
        numbers = {*map(int, counts_in_words(text)), *glued, *(number for span in spans for number in span)}
        yield from (_Mention(key, "") for key in keys if key.isdecimal() and int(key) in numbers)


def _is_ruled_out(mention: _Mention, field: Field) -> bool:
    """As "right" is in "left, not right", and in "left is more active than right" where the more active is asked."""
    clause = re.split(r"[.;\n] ?", mention.before.lower())[-1]
    if not _COMPARED.search(clause):
        return _DENIED.search(clause) is not None
    said, asked = ([bool(re.search(words, text)) for words in _DIRECTIONS] for text in (clause, field.description))
    return said == asked and sum(said) == 1


def _denies(key: str, field: Field, passage: Passage) -> bool:
    """As "the events are not REM-predominant" denies a yes to whether they are."""
    denied = re.findall(r"(?:\bnot|n't) (?:an? )?(\w{3,})", passage.text.casefold())
    return key in ("YES", "TRUE") and any(word in _WORD.findall(field.description.casefold()) for word in denied)


def _require_whole_list(keys: Sequence[str], field: Field, passage: Passage) -> None:
    """Where the passage is nothing but a list, the parser may neither drop nor add a member."""
    name, _, members = passage.text.rpartition(":")
    listed = [as_label(member.strip(" []()."), field.labels) for member in _SEPARATOR.split(members.lstrip("\n •-"))]
    known = {*keys, *(as_label(choice, field.labels) for choice in choices_of(field))}
    is_list = len(listed) > 1 and all(key in known or _is_of_kind(key, field.labels) for key in listed)
    if not is_list or re.search(r"[,:]", name) or _REFERS_TO_OTHERS.search(name):
        return
    is_ordered = len(set(listed)) < len(listed) or ">" in members
    if Counter(listed) != Counter(keys) or (is_ordered and listed != list(keys)):
        raise Mismatch(f"its passage lists {len(listed)} members; copy each of them, in their order")


def _is_of_kind(key: str, kind: str) -> bool:
    return {"channels": channel_type(key) == "eeg", "stages": key in STAGES, "numbers": key.isdecimal()}.get(
        kind, False
    )
