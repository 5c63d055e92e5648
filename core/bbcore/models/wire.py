"""A provider's reply as it was on the wire. litellm's own account drops errors, refusals and the order of blocks."""

from __future__ import annotations

import functools
import json
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

REPLY_MB = 8


class ReplyTooLarge(Exception):
    pass


@dataclass
class Exchange:
    """The last HTTP reply of one call."""

    simplify: Callable[[Any], Any]
    """Gives the body that litellm is to read in place of this one, or None to leave it."""
    status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    body: Any = None
    """None unless the text is JSON."""
    too_large: bool = False


_current: ContextVar[Exchange | None] = ContextVar("exchange", default=None)


@contextmanager
def recording(exchange: Exchange) -> Iterator[None]:
    _wrap_httpx()
    token = _current.set(exchange)
    try:
        yield
    finally:
        _current.reset(token)


@functools.cache
def _wrap_httpx() -> None:
    """litellm builds a client of its own for each provider and offers no hook common to them, but all send here."""
    import httpx

    send = httpx.AsyncClient.send

    async def recorded_send(client: httpx.AsyncClient, request: httpx.Request, **options: Any) -> httpx.Response:
        if (exchange := _current.get()) is None:
            return await send(client, request, **options)
        exchange.status, exchange.headers, exchange.text, exchange.body = None, {}, "", None
        options["stream"] = True
        return await _record(await send(client, request, **options), exchange)

    httpx.AsyncClient.send = recorded_send  # type: ignore[method-assign, assignment]


async def _record(response: httpx.Response, exchange: Exchange) -> httpx.Response:
    import httpx

    try:
        content = b"".join([chunk async for chunk in _within_limit(response, exchange)])
    finally:
        await response.aclose()
    exchange.status, exchange.headers = response.status_code, response.headers
    exchange.text = content.decode("utf-8", "replace")
    try:
        exchange.body = json.loads(exchange.text)
    except (ValueError, RecursionError):
        exchange.body = None
    if response.is_success and (simpler := exchange.simplify(exchange.body)) is not None:
        content = json.dumps(simpler).encode()
    about_bytes = ("content-encoding", "content-length", "transfer-encoding")
    headers = [(name, value) for name, value in response.headers.raw if name.decode().lower() not in about_bytes]
    read = httpx.Response(response.status_code, headers=headers, content=content, request=response.request)
    read.elapsed = response.elapsed
    return read


async def _within_limit(response: httpx.Response, exchange: Exchange) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > REPLY_MB * 2**20:
            exchange.too_large = True
            raise ReplyTooLarge
        yield chunk


def at(value: Any, *path: str | int) -> Any:
    """What a JSON value holds at this path, or None. A provider's body may have any shape."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
