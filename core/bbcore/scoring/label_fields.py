"""Holding a parser's labels against their field's form, and against their passage."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from bbcore.recordings.channels import channel_type
from bbcore.scoring.listings import Mention, listed_in, mentions_in, require_whole
from bbcore.scoring.passages import Mismatch, Passage
from bbcore.suite.brief import Field
from bbcore.values import as_label, show_briefly
from bbcore.values.notation import plain
from bbcore.values.numbers import counts_in_words

OTHER = "other"
"""In a list, it stands for a member that is none of the choices, so that such a member still counts as wrong."""

_SEVERAL = re.compile(r" and | then |->|[,;>→&\n]")
_NEGATION = r"(?:\b(?:not|no|non|never|neither|nor|without)\b|n't)"
_DENIED = re.compile(rf"(?:{_NEGATION}|\b(?:rather than|instead of|below|above))(?:[ -]\w+){{0,3}}[ -]$", re.IGNORECASE)
_ANSWERED_NO = re.compile(r"\?? ?[:=|]? ?(?:no|false)\b(?! \w)|(?: \w+)? (?:is|was) ?n[o']t\b", re.IGNORECASE)
_COMPARED = re.compile(r"\b(?:than|compared (?:to|with)|relative to) (?:the |in |on |that |of |session |recording )*$")
_OPPOSITES = {"more": "less", "higher": "lower", "larger": "smaller", "stronger": "weaker", "longer": "shorter"}
_OPPOSITES |= {"most": "least", "highest": "lowest", "largest": "smallest"}
_OPPOSITES |= {low: high for high, low in _OPPOSITES.items()}
_REFERS_TO_OTHERS = re.compile(r"\b(?:all|every|each|both|rest|remaining|others?|except|same)\b", re.IGNORECASE)


def choices_of(field: Field) -> list[str]:
    is_open = field.choices and field.type == "labels" and OTHER not in field.choices
    return [*field.choices, OTHER] if is_open else field.choices


def read_label(given: Any, field: Field, passage: Passage) -> str:
    """Raises `Mismatch` for a label in the wrong form, or one that the passage does not bear out."""
    label = _in_form(given, field)
    key, known = as_label(label, field.labels), _keys([label, *field.choices], field)
    found = mentions_in(passage, field.labels, known) or mentions_in(passage.with_whole_lines(), field.labels, known)
    if alike := _alike(key, known):
        if any(_stands_in(passage, other) for other in alike) and not _stands_in(passage, key):
            raise Mismatch(f"its passage has another sign than {show_briefly(label)}")
        found = [one._replace(key=key) if one.key in alike else one for one in found]
    affirmed = {one.key for one in found if _is_affirmed(one, passage.report, field)}
    if key in affirmed or (key.isdecimal() and int(key) in counts_in_words(passage.text)):
        return label
    # A choice may be put in other words, as "it grew" or "neither" can be, but not where another is plainly given.
    is_ruled_out = any(one.key == key for one in found) or len(affirmed) == 1 or _contradicts(key, field, passage)
    if is_ruled_out or not field.choices:
        raise Mismatch(f"its passage does not state {show_briefly(label)}")
    return label


def read_labels(given: Sequence[Any], field: Field, passage: Passage) -> list[str]:
    labels = [_in_form(item, field) for item in given]
    keys, known = [as_label(label, field.labels) for label in labels], _keys([*labels, *field.choices], field)
    found = mentions_in(passage, field.labels, known, any_of_kind=True)
    # As in "all but Fz".
    names_others = _REFERS_TO_OTHERS.search(passage.report, passage.start, found[0].start if found else passage.end)
    if not field.choices:
        searched = Passage(passage.report, 0, len(passage.report)) if names_others else passage
        named = {one.key for one in mentions_in(searched, field.labels, known)}
        named |= {f"{count:g}" for count in counts_in_words(passage.text)}
        named |= {other for one in named for other in _alike(one, known)}
        if absent := [label for label, key in zip(labels, keys, strict=True) if key not in named]:
            raise Mismatch(f"its passage does not state {show_briefly(absent)}")
    is_series = len(set(keys)) < len(keys)
    if OTHER not in labels and (is_series or not names_others) and not any(_alike(key, known) for key in set(keys)):
        require_whole(keys, listed_in(passage, field, known, is_series=is_series), field)
    return labels


def _keys(labels: Sequence[str], field: Field) -> set[str]:
    return {as_label(label, field.labels) for label in labels if label != OTHER or label in field.choices}


def _alike(key: str, known: set[str]) -> set[str]:
    """Mentions are found by their words, which cannot tell CS+ from CS-, or "< 8 Hz" from "≥ 8 Hz"."""
    words = _words(key)
    return {other for other in known if words and other != key and _words(other) == words}


@functools.lru_cache(4096)
def _words(key: str) -> list[str]:
    return re.findall(r"[^\W_]+", key)


def _stands_in(passage: Passage, key: str) -> bool:
    """With its signs, which a passage's own bounds leave out."""
    spelt = " ?".join(map(re.escape, re.findall(r"\w+|\S", key)))
    return re.search(rf"(?<![\w<>≤≥-]){spelt}(?![\w+])", passage.lines, re.IGNORECASE) is not None


def _in_form(item: Any, field: Field) -> str:
    is_text = isinstance(item, str | int | float) and not isinstance(item, bool)
    label = str(int(item) if isinstance(item, float) and item.is_integer() else item).strip()
    key = as_label(label, field.labels)
    if choices := choices_of(field):
        if choice := next((one for one in choices if is_text and as_label(one, field.labels) == key), None):
            return choice
        raise Mismatch(f"{show_briefly(item)!r} is not one of {', '.join(choices)}")
    if not (is_text and label) or _SEVERAL.search(plain(label)):
        raise Mismatch(f"{show_briefly(item)!r} is not one name; give each as a string of its own")
    if field.labels == "numbers" and not key.isdecimal():
        raise Mismatch(f"{label!r} is not one whole number; write each out")
    words = re.split(r"[ /()]+", key)
    if field.labels == "channels" and words[1:] and any(channel_type(word) == "eeg" for word in words):
        raise Mismatch(f"{label!r} is not one channel's name; give the name alone")
    return key if field.labels == "numbers" else label


def _is_affirmed(mention: Mention, report: str, field: Field) -> bool:
    """Not as "right" is in "left, not right", in "left is more active than right" or in "right is less active"."""
    before = re.split(r"[.;:,(\n] ?", report[max(0, mention.start - 120) : mention.start].lower())[-1]
    after = re.split(r"[.;,(\n]", report[mention.end : mention.end + 120].lower())[0]
    if _DENIED.search(before) or _ANSWERED_NO.match(after):
        return False
    if mention.key == "NO":  # not the "no" of "no doubt"
        return not re.match(r" [a-z]", after)
    if field.labels == "channels" and re.match(r"-[a-z]+\d", after):  # the first half of a derivation
        return False
    asked = [word for word in re.findall(r"\w+", field.description) if word in _OPPOSITES]
    if len(asked) != 1 or mention.key.lower() in _OPPOSITES:
        return True
    if _COMPARED.search(before):
        return asked[0] not in before.split()
    # "The right has less alpha" says nothing against its being more active.
    quality = field.description.partition(asked[0])[2].split()[-1:]
    said = after.partition(" than ")[0].split()
    return not (_OPPOSITES[asked[0]] in said and asked[0] not in said and set(quality) <= set(said))


def _contradicts(key: str, field: Field, passage: Passage) -> bool:
    """As "they are REM-predominant" does a no to whether they are."""
    quality = re.escape(field.description.rpartition(" ")[2])
    found = re.search(rf"(?<![\w-]){quality}\b(?!\W*[:=?|])", passage.text, re.IGNORECASE)
    if key not in ("YES", "NO") or not quality or not found:
        return False
    is_denied = re.search(_NEGATION, passage.text, re.IGNORECASE) is not None
    return bool(_DENIED.search(passage.text, 0, found.start())) if key == "YES" else not is_denied
