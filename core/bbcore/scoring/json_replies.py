"""Getting a valid JSON object out of a model, by asking again when its reply is not one."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from bbcore.base.files import shorten, strict_json
from bbcore.models.client import Ask, Request
from bbcore.models.reasoning import without_thoughts

T = TypeVar("T")
ASKS = 3

_START = re.compile(r'\{\s*["}]')
# A backslash that JSON does not know, or knows only by chance, as in \times and \beta.
_ESCAPE = re.compile(
    r"(\\(?:(?=[bf][a-z]|t(?:imes|ext|heta|au\b|ilde|o\b|frac)|r(?:ho|m\b|ight|angle)|n(?:u\b|um\{|eq))"
    r'|(?![\\"/bfnrt]|u[0-9a-fA-F]{4})))|\\.',
    re.DOTALL,
)
_MARKUP = re.compile(r"```\w*|\*+|</?[\w|]+>")
_MAY_BE_A_VERDICT = re.compile(
    r"\d|\b(?:zero|one|half|full|no|not|but|however|instead|actually|ignor|disregard|scor|mark|credit|pass|fail)",
    re.IGNORECASE,
)
_NOT_MEANT = re.compile(r"\b(?:would|example|e\.g|draft|if|quot\w+|says|claims)\b", re.IGNORECASE)
_NAMES_A_SCORE = re.compile(r"\b(?:scor|verdict|give|award|rate|assign)\w*\W+(?:\w+\W+){0,4}?(?:\d|zero)", re.I)


class Unreadable(ValueError):
    """Says what is wrong with a reply, in words that the model can act on."""


class _Found(NamedTuple):
    value: dict[str, Any]
    before: str
    after: str


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """In the form that providers' strict modes ask for."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def read_object(text: str) -> dict[str, Any]:
    """The one object that a reply holds, with or without words around it."""
    return _the_only(list(_objects_in(text))).value


def read_verdict(text: str, subject: str) -> dict[str, Any]:
    """The object that a judge concluded with. One that it quotes from `subject`, or goes on to discuss, is not that."""
    found = list(_objects_in(text))
    if len(found) == 1 and not (found[0].before or found[0].after):
        return found[0].value
    quotable = _without_spelling(subject)
    own = _the_only(
        [one for one in found if _without_spelling(json.dumps(one.value, ensure_ascii=False)) not in quotable]
    )
    lead = own.before.rpartition("\n")[2].strip()
    is_in_a_sentence = lead and not lead.endswith((":", ".", "}"))
    is_an_example = _NOT_MEANT.search(own.before.rstrip().rpartition("\n")[2].rpartition(". ")[2])
    has_rival = is_an_example or (len(own.value) == 1 and _NAMES_A_SCORE.search(own.before))
    if is_in_a_sentence or has_rival or _MAY_BE_A_VERDICT.search(own.after):
        raise Unreadable("it must be your own verdict as one JSON object, with no other text")
    return own.value


async def ask_for_object(ask: Ask, request: Request, interpret: Callable[[dict[str, Any]], T]) -> T:
    """Ask until `interpret` accepts the reply. Raises `Unreadable` if it never does."""
    return await _ask_until_read(ask, request, lambda text: interpret(read_object(text)))


async def ask_for_verdict(ask: Ask, request: Request, subject: str, interpret: Callable[[dict[str, Any]], T]) -> T:
    return await _ask_until_read(ask, request, lambda text: interpret(read_verdict(text, subject)))


async def _ask_until_read(ask: Ask, request: Request, read: Callable[[str], T]) -> T:
    asking, room, refused = request, request.max_tokens, dict[str, str]()
    for _ in range(ASKS):
        reply = await ask(replace(asking, max_tokens=room, json_object=True))
        if reply.cut_short:  # whatever it holds may be a draft
            problem, room = "it was cut short", room and 3 * room
            continue
        if reply.text not in refused:  # a model often repeats itself
            try:
                return read(without_thoughts(reply.text))
            except Unreadable as error:
                refused = {reply.text: str(error)}
        problem = refused[reply.text]
        asking = _with_feedback(request, reply.text, problem)
    raise Unreadable(f"{ASKS} replies could not be used; the last because {problem}: {shorten(reply.text, 120)!r}")


def _with_feedback(request: Request, said: str, problem: str) -> Request:
    follow_up = [
        {"role": "assistant", "content": said[:4000].strip() or "(no reply)"},
        {"role": "user", "content": f"That reply cannot be used: {problem}. Send the whole JSON object again."},
    ]
    return replace(request, messages=[*request.messages, *follow_up])


def _objects_in(text: str) -> Iterator[_Found]:
    """A broken object spoils the reply, or one nested in it would be taken for the answer."""
    text = _ESCAPE.sub(lambda escape: "\\\\" if escape[1] else escape[0], text)
    decoder, end = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts), 0
    for _ in range(20):
        if not (start := _START.search(text, end)):
            return
        try:
            value, end = decoder.raw_decode(text, start.start())
            value = strict_json(value)
        except (ValueError, RecursionError):
            break
        yield _Found(value, _MARKUP.sub("", text[: start.start()]).lstrip(), _MARKUP.sub("", text[end:]).strip())
    raise Unreadable("it is not one valid JSON object")


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if any(found[key] is not value and found[key] != value for key, value in pairs):
        raise ValueError("a key is given twice")
    return found


def _the_only(found: list[_Found]) -> _Found:
    found = [one for one in found if one.value] or found
    if not found or any(one.value != found[0].value for one in found[1:]):
        raise Unreadable("it is not one valid JSON object")
    return found[-1]


def _without_spelling(text: str) -> str:
    """So that a quotation is known whatever its quotes and spacing."""
    return re.sub(r"\.0+(?!\d)|[\W_]", "", text.casefold())
