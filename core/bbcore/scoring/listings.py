"""The labels that a passage names, and the list that they make, so that a parser can neither drop nor add one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bbcore.recordings.channels import channel_type
from bbcore.recordings.stages import STAGES
from bbcore.scoring.passages import Mismatch, Passage
from bbcore.suite.brief import Field
from bbcore.values import as_label
from bbcore.values.numbers import counts_in_words

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{4})(?:ALLY|LY|ED|ES|S)$")
_LONGEST_LABEL_WORDS = 4
_WHOLE_NUMBERS = re.compile(r"(?<![\d.^])(\d{1,6})(?:(?<!-\d)(?: ?- ?|\.\.| to | through )(\d{1,4})(?!-?\d))?(?!\.?\d)")
_FIGURE = r"(?: ?\([^()a-z]*\d[^() ]*(?: \S{1,4}| of \d+)?\))?"
"""As in "T7 (85 µV)". Words there may sort the members into several lists."""
_JOINT = r"""['"]?(?:,? and |[,;&]| |\n(?:[•-]|\d+[.)])?) ?['"]?(?:epoch |block )?"""
_BETWEEN_MEMBERS = re.compile(_FIGURE + _JOINT)
_BETWEEN_STEPS = re.compile(rf"{_FIGURE}(?:{_JOINT}|,? then | ?(?:->|[>→]) ?)")
_TIMES = re.compile(r"[×x] ?(\d{1,3})\b|\b(\d{1,3}) ?×")


class Mention(NamedTuple):
    key: str
    start: int
    end: int


class Listing(NamedTuple):
    keys: Sequence[object]
    states_order: bool


def mentions_in(passage: Passage, kind: str, keys: set[str], *, any_of_kind: bool = False) -> list[Mention]:
    """Of these labels, or also of any channel, stage or number. The longest wins, as "not monotonic" does."""
    report, start, end = passage.with_whole_words()
    numbers = [
        Mention(str(number), *span.span())
        for span in _WHOLE_NUMBERS.finditer(report, start, end)
        for number in range(int(span[1]), int(span[2] or span[1]) + 1) or map(int, span.groups())
        if str(number) in keys or (any_of_kind and kind == "numbers")
    ]
    if kind == "numbers" or (keys and all(key.isdecimal() for key in keys)):
        return numbers
    found: list[Mention] = []
    words = list(_WORD.finditer(report, start, end))
    by_words = {" ".join(_WORD.findall(key)): key for key in keys}
    longest = max([_LONGEST_LABEL_WORDS, *(len(spelt.split()) for spelt in by_words)])
    for place, word in enumerate(words):
        if (found and word.start() < found[-1].end) or word[0] == "a":
            continue
        for last in reversed(words[place : place + longest]):
            text = report[word.start() : last.end()]
            if "\n" in text or "," in text:
                continue
            label = as_label(text, kind)
            spelt = " ".join(_WORD.findall(label))
            key = by_words.get(spelt) or by_words.get(_ENDING.sub("", spelt))
            if key or (any_of_kind and _is_of_kind(label, kind)):
                found.append(Mention(key or label, word.start(), last.end()))
                break
    # Beside stages that are named, a bare number counts the epochs.
    named = [one for one in found if not report[one.start : one.end].isdecimal()]
    return sorted({*named, *numbers}, key=lambda one: one.start) if kind == "text" else named or found


def listed_in(passage: Passage, field: Field, keys: set[str], *, is_series: bool) -> Listing | None:
    """The members, where it is plain which they are: as one unbroken list, or as a series with repeats."""
    report, between = passage.report, _BETWEEN_STEPS if field.ordered else _BETWEEN_MEMBERS
    wider = passage._replace(end=passage.end + len(passage.rest_of_line))
    runs: list[list[Mention]] = []
    for one in mentions_in(wider, field.labels, keys, any_of_kind=True):
        last = runs[-1][-1] if runs else None
        if last and (last.start == one.start or between.fullmatch(report, last.end, one.start)):
            runs[-1].append(one)
        elif one.start < passage.end and report[max(0, one.start - 4) : one.start] != " of ":
            runs.append([one])
    if field.labels == "numbers":  # the figures beside a list are numbers too
        runs = [run for run in runs if len(run) > 1] if sum(len(run) > 1 for run in runs) == 1 else runs
    if not runs or "=" in report[runs[0][0].start : passage.end]:  # as in a legend
        return None
    if len(runs) == 1 and len(run := runs[0]) > 1:
        if _has_other_words(run, passage):
            return None
        text = report[run[0].start : run[-1].end]
        return Listing([one.key for one in run], "(" not in text or re.search(r"\n\d+[.)]", text) is not None)
    return _series(passage, [one for run in runs for one in run]) if is_series or field.ordered else None


def require_whole(given: Sequence[object], listing: Listing | None, field: Field) -> None:
    if listing is None:
        return
    listed, given = list(listing.keys), list(given)
    if len(given) in counts_in_words(field.description) and field.type == "labels":  # "the three strongest" of more
        listed = listed[: len(given)] if len(set(listed)) == len(listed) else listed
    may_be_reversed = field.type == "labels" and len(set(listed)) == len(listed)
    in_order = listed == given or (may_be_reversed and listed[::-1] == given)
    same = Counter(listed) == Counter(given) if field.ordered else set(listed) == set(given)
    if not same or (field.ordered and listing.states_order and not in_order):
        raise Mismatch(f"its passage lists {len(listed)} members; copy each of them, in their order")


def _has_other_words(run: Sequence[Mention], passage: Passage) -> bool:
    """Whether the list goes on, at either end, with a member that is put in other words."""
    before = passage.report[max(0, run[0].start - 60) : run[0].start].rpartition("\n")[2]
    after = passage.report[run[-1].end : passage.end]
    return bool(re.search(r"\w(?:,| and) $", before) or re.match(rf"{_FIGURE}(?:,| and) \w", after))


def _series(passage: Passage, found: Sequence[Mention]) -> Listing | None:
    """Written out in rows, or as runs such as "W ×3" and "epochs 1-3: W"."""
    keys = [one.key for one in found]
    pieces = [piece for piece in re.finditer(r"[^,;\n]+", passage.lines) if re.search(r"\d", piece[0])]
    spans = [_WHOLE_NUMBERS.search(re.sub(r"[A-Za-z]\d", "", piece[0])) for piece in pieces]
    times = [int(one[1] or one[2]) for one in _TIMES.finditer(passage.lines)]
    if len(keys) > 1 and len(times) == len(keys):
        return Listing([key for key, count in zip(keys, times, strict=True) for _ in range(count)], True)
    ranges = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
    if len(keys) > 1 and len(ranges) == len(keys) and all(a[1] + 1 == b[0] for a, b in pairwise(ranges)):
        return Listing([key for key, (a, b) in zip(keys, ranges, strict=True) for _ in range(a, b + 1)], True)
    written_out = any(a == b for a, b in pairwise(keys)) and not times
    return Listing(keys, True) if written_out and _is_only_a_list(passage, found) else None


def _is_only_a_list(passage: Passage, found: Sequence[Mention]) -> bool:
    """No words stand between its members, but for those that number them."""
    gaps = (passage.report[a.end : b.start] for a, b in pairwise(found))
    lines = passage.report[found[0].start : found[-1].end].split("\n")
    if any(len(re.findall(r"\| ?\d+ ?\|", line)) > 1 for line in lines):  # columns side by side
        return False
    return not any(re.search(r"[^\W\d]", re.sub(r"(?i)\b(epochs?|segments?|clips?|s|min)\b", "", gap)) for gap in gaps)


def _is_of_kind(key: str, kind: str) -> bool:
    if kind == "channels":
        return re.fullmatch(r"\w+(-[A-Z]+\d)?", key) is not None and channel_type(key) == "eeg"
    return kind == "stages" and key in STAGES
