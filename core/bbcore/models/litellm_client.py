"""A real model, reached through litellm."""

import asyncio
import copy
import re
import sys
from collections import defaultdict
from dataclasses import replace
from typing import Any

from bbcore.base.endings import Ended
from bbcore.models.caching import MARK, CacheMarks, needs_marks, with_marks
from bbcore.models.client import BAD_CALL, NoNativeTools, Reply, Request
from bbcore.models.config import EFFORTS, OFF, ModelSettings
from bbcore.models.costs import is_priced_by_litellm, usage_of
from bbcore.models.efforts import NONE, levels_for, parameters_for, takes_temperature
from bbcore.models.faults import NO_TOOLS, TOO_LONG, TOO_MUCH_ROOM, Fault, error_in, fault_of
from bbcore.models.keys import NO_KEY, key_for
from bbcore.models.listing import listing
from bbcore.models.litellm_logging import unlogged
from bbcore.models.litellm_setup import load_litellm
from bbcore.models.replies import for_sending, read_reply, simplified
from bbcore.models.wire import REPLY_MB, Exchange, at, recording

# Parameters that some models reject, and that a request can do without.
_DISPENSABLE = {
    "stop": r"\bstop(_sequences|Sequences)?\b",
    "temperature": r"\btemperature\b",
    "response_format": r"response_format|json_object|json mode",
}
_SCHEMA = "json_schema"
_ABOUT_MARKS = r"cache_?(control|point)|prompt.caching"
_LEAST_REASONING_ROOM, _LEAST_ROOM = 1000, 256
_MAY_USE_RESPONSES_API = re.compile(r"(^|/)responses/|^(azure|azure_ai)/|^(openai/)?(gpt-[4-9]|o\d|codex)")


class LiteLLMClient:
    def __init__(self, settings: ModelSettings) -> None:
        self._litellm = load_litellm()
        self._settings = settings
        self._listing = listing(settings.model)
        able = self._listing.get("supports_function_calling") is not False
        self.takes_tools = settings.tool_calls == "native" or (settings.tool_calls == "auto" and able)
        # The rest is learnt from the provider's replies. A level of reasoning can change what a model takes.
        self._levels = {effort: levels_for(settings, effort) for effort in EFFORTS}
        self._rejected: dict[str | None, set[str]] = defaultdict(set)
        self._room_parameter = "max_tokens"
        self._reasons_unasked = False
        self._starts_in_reasoning: set[str | None] = set()
        self._marks = CacheMarks() if needs_marks(settings) else None
        self._takes_marks = True

    async def complete(self, request: Request) -> Reply:
        """A request that the provider rejects for something that it can do without is sent again at once."""
        asked, key = request, key_for(self._settings)
        secrets = [key] if key and key != NO_KEY else []
        no_room: Fault | None = None
        wanted_marks = self._marks.places_in(request) if self._marks else []
        marks = wanted_marks if self._takes_marks else []
        while True:
            level = next(iter(self._levels[request.effort]), None)
            wanted = self._parameters(request, level)
            sent = {name: value for name, value in wanted.items() if self._sends(name, level)}
            exchange = Exchange(simplified)
            try:
                marked = replace(request, messages=with_marks(request.messages, marks))
                response = await self._send(marked, sent, key, exchange)
                break
            except Exception as error:
                if exchange.too_large:
                    raise Ended("reply_too_large", f"the limit is {REPLY_MB} MB") from None
                fault = fault_of(exchange, error, secrets)
            if fault.kind == BAD_CALL:
                return Reply("", BAD_CALL, sent=sent)
            if marks and fault.says(_ABOUT_MARKS) and fault.status in (400, 403, 422):
                marks = []
            elif fault.kind in (TOO_LONG, TOO_MUCH_ROOM) and (smaller := self._with_less_room(request, level, fault)):
                request, no_room = smaller, no_room or fault
            elif no_room and fault.kind in (TOO_LONG, "bad_request"):
                raise no_room.ended(is_opening=_is_opening(request))
            else:
                request = self._adapted(request, sent, level, fault)
        if asked.json_schema and not request.json_schema:
            self._rejected[level].add(_SCHEMA)
        if marks != wanted_marks:
            self._takes_marks = False
        reply = self._read(response, exchange, request, level)
        if error_in(exchange.body):
            reply = _ended(reply, fault_of(exchange, None, secrets).ended(is_opening=_is_opening(request)))
        elif no_room and reply.cut_short and request.max_tokens != asked.max_tokens and _is_opening(request):
            reply = _ended(reply, no_room.ended(is_opening=True))
        left_out = [name for name in wanted if name not in sent] + [MARK] * (marks != wanted_marks)
        return replace(reply, sent=sent, left_out=tuple(left_out))

    def _reasons(self, level: str | None) -> bool:
        return level not in (NONE, None) or self._reasons_unasked

    def _parameters(self, request: Request, level: str | None) -> dict[str, Any]:
        room = request.max_tokens
        if room and self._reasons(level):
            room = min(room + request.reasoning_tokens, self._listing.get("max_output_tokens") or sys.maxsize)
        form: dict[str, Any] | None = {"type": "json_object"} if request.json_object else None
        if request.json_schema and _SCHEMA not in self._rejected[level]:
            form = {"type": _SCHEMA, _SCHEMA: {"name": "reply", "strict": True, "schema": request.json_schema}}
        parameters = {
            "temperature": request.temperature,
            self._room_parameter: room,
            "stop": list(request.stop) or None,
            "response_format": form,
            "extra_body": dict(self._settings.extra_body) or None,
            **(parameters_for(self._settings, level) if level else {}),
        }
        return {name: value for name, value in parameters.items() if value is not None}

    def _sends(self, name: str, level: str | None) -> bool:
        if name == "stop" and self._reasons(level):
            return False  # a server may match it within the reasoning
        if name == "temperature" and not takes_temperature(self._settings, level):
            return False
        return name not in self._rejected[level]

    async def _send(self, request: Request, parameters: dict[str, Any], key: str | None, exchange: Exchange) -> Any:
        # Unless it is told otherwise, the Responses API makes every argument required.
        lenient = {"strict": False} if _MAY_USE_RESPONSES_API.search(self._settings.model) else {}
        tools = [{"type": "function", "function": tool | lenient} for tool in copy.deepcopy(request.tools)]
        arguments = {
            "model": self._settings.model,
            "api_base": self._settings.api_base,
            "api_key": key,
            "timeout": self._settings.request_timeout,
            "max_retries": 0,
            "messages": for_sending(request.messages),
            **copy.deepcopy(parameters),
            **({"tools": tools} if tools else {}),
        }
        priced = is_priced_by_litellm(self._settings)
        # litellm's own limit is on each read, so a reply that trickles in would never reach it.
        async with asyncio.timeout(self._settings.request_timeout + 1):
            with recording(exchange):
                return await self._litellm.acompletion(**unlogged(arguments, priced=priced))

    def _with_less_room(self, request: Request, level: str | None, fault: Fault) -> Request | None:
        """The room that we ask for must not count as the model's overflow."""
        if request.max_tokens and self._reasons(level) and request.reasoning_tokens > _LEAST_REASONING_ROOM:
            return replace(request, reasoning_tokens=request.reasoning_tokens // 2)
        # A low credit or rate is no reason to give a model less room for its answer than its rivals get.
        if request.max_tokens and request.max_tokens >= 2 * _LEAST_ROOM and fault.status in (400, 422):
            return replace(request, max_tokens=request.max_tokens // 2)
        return None

    def _adapted(self, request: Request, sent: dict[str, Any], level: str | None, fault: Fault) -> Request:
        """The request to send next. Raises `Ended` if nothing that it can do without was the cause."""
        if fault.kind == NO_TOOLS and request.tools and self._settings.tool_calls == "auto":
            self.takes_tools = False
            raise NoNativeTools
        ended = fault.ended(is_opening=_is_opening(request))
        has_schema = at(sent, "response_format", "type") == _SCHEMA
        if has_schema and fault.says(r"schema|response_format|grammar") and ended.ending in ("bad_request", "outage"):
            return replace(request, json_schema=None)
        if ended.ending != "bad_request":
            raise ended
        if "max_tokens" in sent and fault.says(r"use .?max_completion_tokens"):
            self._room_parameter = "max_completion_tokens"
        elif blamed := [name for name, words in _DISPENSABLE.items() if name in sent and fault.says(words)]:
            self._rejected[level].add(blamed[0])
        elif level and fault.is_about_effort:
            if request.effort != OFF or OFF in self._settings.efforts:
                raise Ended("bad_effort", ended.detail)
            # A model that must reason gets the least that it takes.
            left = [other for other in self._levels[OFF] if other != level]
            must = level == NONE and fault.says("mandatory|cannot be disabled|only works in thinking")
            self._levels[OFF] = left or (["minimal", "low"] if must else [])
        elif has_schema:  # servers that take none say so in many ways
            return replace(request, json_schema=None)
        else:
            raise ended
        return request

    def _read(self, response: Any, exchange: Exchange, request: Request, level: str | None) -> Reply:
        usage = usage_of(response, exchange, self._settings)
        starts_in_reasoning = level in self._starts_in_reasoning
        reply, by_template = read_reply(response, exchange.body, usage, starts_in_reasoning=starts_in_reasoning)
        if by_template:
            self._starts_in_reasoning.add(level)
        if stops := [place for stop in request.stop if (place := reply.text.find(stop)) >= 0]:
            reply = replace(reply, text=reply.text[: min(stops)], finish_reason="stop")
        if level not in (NONE, None):
            return replace(reply, effort_sent=level if request.effort == OFF else None)
        self._reasons_unasked |= reply.reasoned
        return replace(reply, effort_sent="on" if reply.reasoned else None)


def _is_opening(request: Request) -> bool:
    return all(message["role"] != "assistant" for message in request.messages)


def _ended(reply: Reply, ended: Ended) -> Reply:
    return replace(reply, fault=ended.detail, ending=ended.ending)
