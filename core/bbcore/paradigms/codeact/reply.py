"""Reading the code or the report out of a model's answer. A tag that is only spoken of is no action."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bbcore.models.reasoning import MOST_TAGS, THOUGHT_TAGS, is_quoted, text_around

EXECUTE, SOLUTION = "execute", "solution"
_TAG = re.compile(rf"<(?P<closes>/?)(?P<name>{EXECUTE}|{SOLUTION}|{THOUGHT_TAGS})(?: \w+=[^<>\n]{{0,40}})? ?>", re.I)
_MISSPELT_END = re.compile(rf"\n<(?P<closes>/?)(?P<name>{EXECUTE}|{SOLUTION})(?P<whole>>?)\s*\Z", re.IGNORECASE)
"""A last tag that lacks its slash or its bracket, or closes what was never opened."""
_STAND_IN = re.compile(r"[\s`'\"]*(and|or|to|\.{2,}|…|,)?[\s`'\"]*")
"""What stands between two tags in a sentence about them."""
_FENCE = re.compile(r"(?m)^[ \t]*(?:`{3,}|~{3,})[ \t]*(?:[\w+-]+|\{[^{}\n]*\})?[ \t]*$")
_ONE_LINE_OF_CODE = re.compile(r"(`+)(?:python3? )?([^`\n]+)\1", re.IGNORECASE)


@dataclass(frozen=True)
class Action:
    said: str
    """The reply as it goes back into the conversation."""
    code: str = ""
    report: str = ""
    is_whole: bool = True
    """False if the token limit cut the reply before the action's end."""
    lead: str = ""
    """What comes before the action."""

    def with_code(self, code: str) -> "Action":
        """As if the model had written this code."""
        return self if code == self.code else Action(f"{self.lead}<execute>\n{code}\n</execute>", code, lead=self.lead)


class _Block(NamedTuple):
    name: str
    start: int
    body: str
    end: int
    is_closed: bool
    is_doubtful: bool
    """It may be part of a sentence, so it counts only where the reply has no other."""


def read_reply(text: str, *, cut_short: bool = False, only_report: bool = False) -> Action:
    """The first action. Beyond it, a model only invents its observation."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if last := _MISSPELT_END.search(text[-200:]):
        name = last["name"].lower()
        if not last["closes"] or not last["whole"] or f"<{name}" not in text.lower():
            text = text[: len(text) - len(last[0])]
    tags = [tag for tag in islice(_TAG.finditer(text), MOST_TAGS) if not is_quoted(tag)]
    blocks = [block for block in _blocks(text, tags, cut_short) if block.name == SOLUTION or not only_report]
    if not blocks:
        return Action(text, is_whole=not cut_short)
    block = min(blocks, key=lambda one: one.is_doubtful)
    said = text[: block.end] if block.is_closed else f"{text[: block.end].rstrip()}\n</{block.name}>"
    body, is_whole = textwrap.dedent(block.body).strip(), block.is_closed or not cut_short
    if block.name == SOLUTION:
        return Action(said, "", body, is_whole, text[: block.start])
    return Action(said, _unfenced(block.body), "", is_whole, text[: block.start])


def _blocks(text: str, tags: Sequence[re.Match[str]], cut_short: bool) -> Iterator[_Block]:
    read_to, in_open_thought = 0, False
    for place, tag in enumerate(tags):
        if tag["closes"] or tag.start() < read_to:
            continue
        name, later = tag["name"].lower(), tags[place + 1 :]
        closer = next((other for other in later if other["closes"] and other["name"].lower() == name), None)
        if name in (EXECUTE, SOLUTION):
            block = _block(text, tag, later, closer)
            if block and (not in_open_thought or (block.is_closed and not block.is_doubtful)):
                read_to = 0 if block.is_doubtful else block.end
                yield block
        elif _is_in_a_sentence(tag):
            continue
        elif closer:
            read_to = closer.end()
        elif cut_short:
            return
        else:  # a model may forget to close its thought
            in_open_thought = True


def _block(
    text: str, opener: re.Match[str], later: Sequence[re.Match[str]], closer: re.Match[str] | None
) -> _Block | None:
    name, (_, after) = opener["name"].lower(), text_around(opener)
    in_sentence = _is_in_a_sentence(opener)
    reads_on = bool(re.match(r"[.,;:)]| [a-z]+[,.]? [a-z]+\b", after))
    openers = [tag for tag in later if not tag["closes"] and tag["name"].lower() in (EXECUTE, SOLUTION)]
    within = [tag for tag in openers if not closer or tag.start() < closer.start()]
    if within and (in_sentence or reads_on):
        return None
    if any(tag["name"].lower() == name and not _is_in_a_sentence(tag) for tag in within):
        return None  # it is opened again
    # A block that is never closed runs to the next one, or to the end.
    following = next((tag for tag in within if not text_around(tag)[0].strip() and not text_around(tag)[1][:1]), None)
    following = following or next((tag for tag in within if not closer and not _is_in_a_sentence(tag)), None)
    if following or not closer:
        end = following.start() if following else len(text)
        body = text[opener.end() : end]
        is_a_word = re.match(r"\W", after) if after else name == SOLUTION
        if (in_sentence and is_a_word) or reads_on or _STAND_IN.fullmatch(body):
            return None
        return _Block(name, opener.start(), body, end, False, in_sentence or (name == SOLUTION and bool(following)))
    if _STAND_IN.fullmatch(text, opener.end(), closer.start()):
        return None
    closer = _last_word(closer, later)
    body, sequel = text[opener.end() : closer.start()], text_around(closer)[1]
    sentence_goes_on = reads_on if "\n" in body else re.match(r"[`'\",]* [a-z]", sequel)
    if (in_sentence and sentence_goes_on) or (reads_on and _is_in_a_sentence(closer) and sequel.strip()):
        return None
    is_doubtful = in_sentence and bool(sequel.strip() or reads_on)
    return _Block(name, opener.start(), body, closer.end(), True, is_doubtful)


def _last_word(closer: re.Match[str], later: Sequence[re.Match[str]]) -> re.Match[str]:
    """A block may speak of its own closing tag before it uses it."""
    for tag in later:
        if tag.start() > closer.start() and tag["name"].lower() == closer["name"].lower():
            if not (tag["closes"] and _is_in_a_sentence(closer) and text_around(closer)[1].strip()):
                break
            closer = tag
    return closer


def _is_in_a_sentence(tag: re.Match[str]) -> bool:
    return re.search(r"[^\W\d][,;]? [(*_`'\"]*$", text_around(tag)[0]) is not None


def _unfenced(body: str) -> str:
    body = body.strip("\n")
    if inline := _ONE_LINE_OF_CODE.fullmatch(body.strip()):
        return inline[2].strip()
    pieces = _FENCE.split(body)
    if len(pieces) == 2:  # one fence, at either end
        body = max(pieces, key=lambda piece: len(piece.strip())) if not all(map(str.strip, pieces)) else body
    elif pieces[1:] and not (pieces[0].strip() and pieces[-1].strip()):
        body = "\n".join(textwrap.dedent(piece).strip("\n") for piece in pieces[1::2])
    return re.sub(r"\n?```\Z", "", textwrap.dedent(body).strip())
