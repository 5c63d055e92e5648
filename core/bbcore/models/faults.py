"""Whose fault a provider's error is: one table of the shapes that errors have."""

import email.utils
import json
import math
import os
import re
import time
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from bbcore.base.endings import Ended
from bbcore.base.files import shorten, valid_text
from bbcore.models.client import BAD_CALL
from bbcore.models.wire import Exchange, at

TOO_LONG, TOO_MUCH_ROOM, NO_TOOLS = "too_long", "too_much_room", "no_tools"
"""Kinds of fault that the client acts on, as it does on `BAD_CALL`. Every other kind is an ending."""

_CLIENT, _ANY = range(400, 500), range(1000)


class Shape(NamedTuple):
    statuses: Container[int]
    words: str
    kind: str
    unless_soon: bool = False
    """It does not fit an error that says when to come back, if that is soon."""


SHAPES = (
    # Groq, Ollama and llama.cpp, when they cannot read what the model wrote.
    Shape(_ANY, r"tool_use_failed|json_validate_failed|error parsing tool call|failed to parse tool call", BAD_CALL),
    Shape(
        _ANY,
        r"not support(ed)?.{0,30}\b(tools?|function)\b(?!_choice)"
        r"|\b(tools?|function.calling)\b.{0,40}(not (supported|enabled)|unsupported)(?!.{0,40}reasoning)"
        r"|(unsupported|unrecognized|unknown).{0,30}\btools\b|enable-auto-tool-choice|support tool use"
        r"|requires --jinja",
        NO_TOOLS,
    ),
    Shape(range(500, 1000), "", "outage"),
    Shape({413, 429}, r"request too large for", TOO_MUCH_ROOM),  # OpenAI and Groq count the room against the rate
    Shape({402}, r"fewer max_tokens", TOO_MUCH_ROOM),  # OpenRouter holds the room's price against the credit
    Shape({402}, "", "quota"),
    Shape(
        _CLIENT,
        r"insufficient[_ ](quota|balance|credits|funds)|credit balance is too low|credits are depleted"
        r"|(api|workspace) usage limits?|spend(ing)? (cap|limit)|billing[_ ](hard[_ ]limit|error|not[_ ]active)"
        r"|key limit exceeded|(used all|any) (available )?credits|exceeded_current_quota|arrearage|budget has been"
        r"|PerDay|limit: 0\b",  # Gemini names a short delay even for these two
        "quota",
    ),
    Shape({429}, r"PerMinute|per min", "rate_limit"),
    Shape({429}, r"per.day|daily|monthly|check your plan and billing", "quota", unless_soon=True),
    Shape({429}, "", "rate_limit"),
    Shape(
        {400, 403, 422, 451},
        r"content[_ ](filter|policy|management policy)|ResponsibleAIPolicyViolation|invalid_prompt|usage polic"
        r"|content exists risk|requires moderation|was flagged|flagged_input|data_?inspection_?failed"
        r"|inappropriate content|considered high risk|unsafe or sensitive|violates usage guidelines|safety reasons",
        "refusal",
    ),
    Shape({401, 403}, "", "bad_key"),
    Shape(
        _CLIENT,
        r"api[_ ]key[_ ](has )?(expired|not valid|invalid)|(incorrect|invalid)[_ ]api[_ ]key|organization has been dis",
        "bad_key",
    ),
    Shape(
        _CLIENT,
        r"context[_ ](length|window|size|limit)|(prompt|input) is too long|maximum (model|prompt) length"
        r"|input token count.{0,40}exceeds|model token limit|range of input length|max_new_tokens.? must be"
        r"|input tokens exceed|max_tokens must be at least 1, got -",
        TOO_LONG,
    ),
    Shape(
        _CLIENT,
        r"max_?(completion_|output_?)?tokens.{0,80}(too large|at most|less than|range|maximum|exceed|>|<=)"
        r"|range of max_tokens",
        TOO_MUCH_ROOM,
    ),
    Shape({400}, r"could not finish the message because max_tokens", "reasoning_overran"),
    Shape({400}, r"not a valid model|model not exist|invalid model|model_not_found|decommissioned", "unknown_model"),
    Shape({404}, r"item with id|support image input", "bad_request"),
    Shape({404}, "", "unknown_model"),
    Shape({408, 409, 424, 425, 498, 499}, "", "outage"),
    Shape(_CLIENT, "", "bad_request"),
    Shape(range(200, 300), "", "malformed_reply"),
    Shape(_ANY, "", "outage"),
)
"""The first that fits holds."""

_ABOUT_EFFORT = re.compile(
    r"reasoning[_. ]?effort|\beffort\b|budget_tokens|thinking[_. ]?(type|budget|level|config)|enable_thinking"
    r"|(reasoning|thinking)\W{0,3}(is |mode is )?(mandatory|not (supported|available|enabled)|cannot be)"
    r"|only works in thinking|not support (adaptive |extended )?(thinking|reasoning)\b"
    r"|(unsupported|unrecognized|unknown|invalid)\W+(\w+\W+){0,3}(reasoning|thinking)\b(?! (block|item|content))"
    r"|\b(reasoning|thinking): extra inputs",
    re.IGNORECASE,
)
_ABOUT_HISTORY = re.compile(r"reasoning_(content|details)|signature|(messages|contents|input)[.\[]\d", re.IGNORECASE)
_CONTEXT_SIZE = re.compile(
    r"(?:n_ctx\W+|(?:(?<!\()length|size|window|limit|allowed)(?: is| of)?(?: only)?\W+|> |<= |with )(\d{3,})",
    re.IGNORECASE,
)
_DELAY = re.compile(
    r"(?:retry|try again) (?:in|after) ((?:[\d.]+ ?(?:ms|h|m|s)[a-z]* ?)+)|retryDelay\W+([\d.]+s)", re.I
)
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SOON_SECONDS = 900
_LITELLM_PREFIXES = re.compile(r"^(litellm\.\w+: |\w+Error: |\w+Exception ?[-:] )+")
_ECHOES = re.compile(r"""['"](?:input|failed_generation|flagged_input)\\?['"]: ?""")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_READ_CHARS = 8000


@dataclass(frozen=True)
class Fault:
    status: int
    """0 where nothing answered."""
    message: str
    """Fit to be shown and stored."""
    text: str
    """With the error's codes and details."""
    retry_after: float | None = None

    @property
    def kind(self) -> str:
        return self.kind_besides()

    def kind_besides(self, *kinds: str) -> str:
        soon = self.retry_after is not None and self.retry_after <= _SOON_SECONDS
        shapes = (one for one in SHAPES if one.kind not in kinds and not (one.unless_soon and soon))
        return next(one.kind for one in shapes if self.status in one.statuses and self.says(one.words))

    def says(self, words: str) -> bool:
        return re.search(words, self.text, re.IGNORECASE) is not None

    @property
    def is_about_effort(self) -> bool:
        return bool(_ABOUT_EFFORT.search(self.text)) and not _ABOUT_HISTORY.search(self.text)

    def ended(self, *, is_opening: bool) -> Ended:
        """`is_opening` says that the model has not spoken yet, so nothing in the request is its doing."""
        kind, detail = self.kind_besides(BAD_CALL, NO_TOOLS, TOO_MUCH_ROOM), self.message
        if kind == TOO_LONG:
            kind = "context_too_small" if is_opening else "context_overflow"
            if is_opening and (size := _CONTEXT_SIZE.search(self.text)):
                detail = f"it holds {size[1]} tokens. Serve the model with more. {detail}"
        return Ended(kind, detail, retry_after=self.retry_after)


def is_about_context(message: str) -> bool:
    return Fault(400, message, message[:_READ_CHARS]).kind == TOO_LONG


def error_in(body: Any) -> Any:
    """The error in a body, which may have come with the status 200 and part of a text."""
    return at(body, "error") or at(body, "choices", 0, "error") or at(body, 0, "error")


def fault_of(exchange: Exchange, raised: Exception | None, secrets: Iterable[str] = ()) -> Fault:
    """By what the provider sent. litellm's exception is the source only where nothing came."""
    error, status = error_in(exchange.body), exchange.status or 0
    if exchange.status is None or (status < 300 and not error):
        text = message = _LITELLM_PREFIXES.sub("", str(raised)).partition("Traceback (most")[0]
        status = status or getattr(raised, "status_code", None) or 0
    else:
        found = error or exchange.body
        text = json.dumps(found, ensure_ascii=False) if found else exchange.text
        parts = (at(found, "message") or at(found, "detail"), at(found, "metadata", "raw"))
        message = " ".join(str(part) for part in parts if part) or (found if isinstance(found, str) else text)
        status = status if status >= 300 else _status_within(error)
    # An error that quotes the conversation must not be classed by the model's own words.
    text = text[: echo.end()] if (echo := _ECHOES.search(text)) else text
    text = text[:_READ_CHARS]
    message = shorten(_redacted(valid_text(message), secrets), 300) or f"status {status}"
    return Fault(status, message, text, _retry_after(exchange.headers, text))


def _status_within(error: Any) -> int:
    code = str(at(error, "code") or at(error, "type") or "")
    if code.isdecimal() and 400 <= int(code) < 600:
        return int(code)
    return 429 if re.search("rate_limit|quota", code) else 400 if re.search("invalid|context|filter", code) else 502


def _redacted(text: str, secrets: Iterable[str]) -> str:
    """Providers quote a rejected key in their error, and errors are written to disk."""
    in_environment = (value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 8)
    for secret in (*secrets, *in_environment):
        text = text.replace(secret, "[key]")
    return text


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    """The longest of the delays that the headers and the body name."""
    delays = [_seconds(headers.get("retry-after", "")), _seconds(headers.get("retry-after-ms", "")) / 1000]
    for found in _DELAY.finditer(text):
        parts = re.findall(r"([\d.]+) ?(ms|h|m|s)", (found[1] or found[2]).lower().replace("millis", "ms"))
        delays.append(sum(_seconds(count) * _SECONDS[unit] for count, unit in parts))
    return max((max(delay, 0.0) for delay in delays if math.isfinite(delay)), default=None)


def _seconds(value: str) -> float:
    try:
        return float(value)
    except ValueError:
        date = email.utils.parsedate_tz(value)
        return email.utils.mktime_tz(date) - time.time() if date else math.nan
