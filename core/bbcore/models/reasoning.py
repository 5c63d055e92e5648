"""Telling a model's reasoning from its answer, where both come in one text."""

import json
import re
from itertools import islice
from typing import NamedTuple

_QUOTES = "`'\"\u2018\u2019\u201c\u201d"
_REASONING = re.compile(
    r"(?P<opens><(?:\w+:)?think>|\[THINK]|◁think▷|<\|begin_of_thought\|>|<\|START_THINKING\|>"
    r"|<\|channel>thought|\Aanalysis(?=[A-Z]|(?s:.*)assistantfinal)"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>)"
    r"|</(?:\w+:)?think>|\[/THINK]|◁/think▷|<\|end_of_thought\|>|<\|END_THINKING\|>|<channel\|>|assistantfinal"
    r"|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>"
)
"""The marks that chat templates put around reasoning."""
THOUGHT_TAGS = "thought|thinking|think|reasoning|scratchpad"
"""A model writes these by choice or because a prompt asks, so they stay in its answer. They hold no action."""
_THOUGHT = re.compile(rf"(?P<opens><(?:{THOUGHT_TAGS})>)|</(?:{THOUGHT_TAGS})>", re.IGNORECASE)
_ANY_TAG = re.compile(r"<(/?)(\w+)>")
_CONTEXT = 40
MOST_TAGS = 1000
"""Later ones are not looked at, so that a reply of nothing but tags is read quickly."""


class Split(NamedTuple):
    reasoning: str
    answer: str
    opened_by_template: bool = False
    """The text began inside the reasoning, so only the closing mark is in it."""


def split_reasoning(text: str) -> Split:
    return _split(text, _REASONING)


def without_thoughts(answer: str) -> str:
    """A thought that is never closed runs to the end."""
    return _split(answer, _THOUGHT).answer


def is_quoted(tag: re.Match[str]) -> bool:
    before, after = text_around(tag)
    # The quote must open there: in `say "left"</think>"left"` it closes.
    return bool(re.search(rf"(?<![\w.])[{_QUOTES}]$", before) and re.match(rf"[{_QUOTES}]", after))


def text_around(tag: re.Match[str]) -> tuple[str, str]:
    """The nearest text on each side, within the tag's line."""
    before = tag.string[max(0, tag.start() - _CONTEXT) : tag.start()]
    return before.rpartition("\n")[2], tag.string[tag.end() : tag.end() + _CONTEXT].partition("\n")[0]


def _split(text: str, marks: re.Pattern[str]) -> Split:
    if _is_json(text):  # a parser or a judge may quote a mark from a report
        return Split("", text)
    reasoning: list[str] = []
    answer: list[str] = []
    start, inside, by_template = 0, False, False
    for mark in islice(marks.finditer(text), MOST_TAGS):
        if _is_mentioned(mark):
            continue
        if mark["opens"] and not inside:
            answer.append(text[start : mark.start()])
            start, inside = mark.end(), True
        elif not mark["opens"] and (inside or not _follows_an_answer(mark, start if reasoning else None)):
            reasoning.append(text[start : mark.start()])
            start, inside, by_template = mark.end(), False, by_template or not (inside or reasoning[1:])
    if not (reasoning or inside):
        return Split("", text)
    (reasoning if inside else answer).append(text[start:])
    return Split("\n".join(reasoning).strip(), "".join(answer).strip(), by_template)


def _is_mentioned(mark: re.Match[str]) -> bool:
    before, after = text_around(mark)
    if mark["opens"]:
        return bool(before.strip()) and not before.rstrip().endswith((">", ".", "!"))
    return is_quoted(mark) or bool(re.search(r"\w $", before) and re.match(r"[,.;)]| [a-z]", after))


def _follows_an_answer(mark: re.Match[str], reasoning_ended: int | None) -> bool:
    """After a whole block of its answer, a model that goes on only invents its next turn."""
    if reasoning_ended is not None and re.compile(r"</\w+>").search(mark.string, reasoning_ended, mark.start()):
        return True
    return _is_within_a_block(mark)


def _is_within_a_block(mark: re.Match[str]) -> bool:
    """As in a cell that prints the mark: the next tag closes one that was opened before it."""
    following = _ANY_TAG.search(mark.string, mark.end())
    if not following or not following[1] or following[0] == mark[0]:
        return False
    return mark.string.find(f"<{following[2]}>", 0, mark.start()) >= 0


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text.strip().removeprefix("```json").strip("`"), strict=False), dict)
    except (ValueError, RecursionError):
        return False
