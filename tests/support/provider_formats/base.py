"""What every format shares: a request and a turn as scripts see them, and the checks of a request."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

KEY = "key-of-this-server"
numbers = itertools.count(1)
CUT = object()
"""As a turn's last block: the token limit cut the reply here."""


class Thinking(NamedTuple):
    text: str


class Use(NamedTuple):
    name: str
    arguments: dict


@dataclass
class Asked:
    """A request, whatever its format."""

    system: str
    texts: list
    """What the user and the tools said."""
    turn: int
    tools: list
    reasons: bool
    stop: list
    schema: dict | None


class Rejected(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Rejected(message)


def only(given, allowed, what):
    require(not (extra := sorted(set(given) - set(allowed.split()))), f"Unknown parameter in {what}: {extra}")


def text_in(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def require_strict(schema):
    """OpenAI's rules for a strict schema."""
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "Invalid schema: additionalProperties must be false")
        require(set(schema["required"]) == set(schema["properties"]), "Invalid schema: every key must be required")
    for part in (
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        *filter(None, [schema.get("items")]),
    ):
        require_strict(part)


def cut_at_stops(blocks, stops):
    """As vLLM does, in the reasoning too."""
    for block in blocks:
        text = block.text if isinstance(block, Thinking) else block
        if isinstance(text, str) and (hits := [text.index(stop) for stop in stops if stop in text]):
            yield type(block)(text[: min(hits)])
            return
        yield block


class Format:
    model = ""
    path = "/v1/chat/completions"
    base = "/v1"
    settings = {}  # noqa: RUF012

    def __init__(self):
        self.issued = {}
        """By the id of a call: what must come back with it."""
        self.verified = 0

    def has_key(self, headers):
        return headers["Authorization"] == f"Bearer {KEY}"

    def error(self, status, message):
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None}}

    def came_back(self, call_id, found, message):
        if expected := self.issued.get(call_id):
            require(found == expected, message)
            self.verified += 1
