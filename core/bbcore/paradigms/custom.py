"""Users' own agents: a function of the brief, a model and a sandbox, which returns the report."""

import asyncio
import concurrent.futures
import inspect
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from bbcore.base.endings import Ended
from bbcore.base.files import strict_json, valid_text
from bbcore.models.client import Request
from bbcore.paradigms.environment import SKIPPED, Environment
from bbcore.paradigms.query import input_paths, query
from bbcore.suite.brief import Brief
from bbcore.transcript.events import Traceback

T = TypeVar("T")
_TICK_SECONDS = 0.1


class AttemptOver(BaseException):
    """Unwinds an agent whose attempt has ended. It is no `Exception`, so that the agent's own retries let it pass."""


class _Bridge:
    """Carries calls from the agent's thread to the runner's loop, one at a time."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.calls: asyncio.Queue[tuple[Callable[[], Awaitable[Any]], concurrent.futures.Future[Any]]] = asyncio.Queue()
        self.over: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._loop = asyncio.get_running_loop()

    def call(self, work: Callable[[], Awaitable[T]]) -> T:
        answer: concurrent.futures.Future[T] = concurrent.futures.Future()
        if not self.over.done():
            self._loop.call_soon_threadsafe(self.calls.put_nowait, (work, answer))
        either: list[concurrent.futures.Future[Any]] = [answer, self.over]
        concurrent.futures.wait(either, return_when=concurrent.futures.FIRST_COMPLETED)
        if not answer.done():
            raise AttemptOver
        return answer.result()


@dataclass(frozen=True)
class AgentBrief:
    instruction: str
    inputs: list[str]
    """The input files' paths, as code in the sandbox opens them."""
    query: str
    """The request as our own paradigms word it: the inputs, the instruction, and where files go."""


class AgentModel:
    """The run's target model, with retries, and with its tokens on record."""

    def __init__(self, bridge: _Bridge) -> None:
        self._bridge = bridge

    def complete(
        self,
        messages: str | Sequence[dict[str, Any]],
        *,
        temperature: float | None = None,
        max_tokens: int | None = None,
        stop: Sequence[str] = (),
    ) -> str:
        """The reply to a prompt, or to a list of messages with `role` and `content`."""
        environment, limits = self._bridge.environment, self._bridge.environment.limits
        request = Request(
            strict_json([{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)),
            limits.temperature if temperature is None else temperature,
            max_tokens or limits.turn_tokens,
            (stop,) if isinstance(stop, str) else tuple(stop),
        )
        if not all(isinstance(message, dict) and {"role", "content"} <= message.keys() for message in request.messages):
            raise TypeError("each message needs the keys `role` and `content`")
        return self._bridge.call(lambda: environment.ask(request)).text


@dataclass(frozen=True)
class AgentCell:
    ok: bool
    output: str
    """What the cell printed, and any traceback."""


class AgentSandbox:
    """The same confined Python as CodeAct's. Variables last from cell to cell."""

    def __init__(self, bridge: _Bridge) -> None:
        self._bridge = bridge

    def run(self, code: str) -> AgentCell:
        environment = self._bridge.environment
        cell = self._bridge.call(lambda: environment.review("cell", valid_text(code)))
        if cell is None:
            return AgentCell(False, SKIPPED)
        result = self._bridge.call(lambda: environment.run_cell(cell))
        notice = "" if result.status in ("ok", "error") else f"\n[The cell was {result.status}.]"
        return AgentCell(result.status == "ok", result.output + notice)


async def run_agent(agent: Callable[..., object], brief: Brief, environment: Environment) -> str:
    """The agent gets a thread of its own, so that it cannot hold up other attempts."""
    bridge = _Bridge(environment)
    arguments = (
        AgentBrief(brief.instruction, input_paths(brief.inputs), query(brief)),
        AgentModel(bridge),
        AgentSandbox(bridge),
    )
    returned: concurrent.futures.Future[object] = concurrent.futures.Future()

    def work() -> None:
        try:
            report = agent(*arguments)
            returned.set_result(asyncio.run(report) if inspect.iscoroutine(report) else report)
        except BaseException as error:
            returned.set_exception(error)

    # A daemon, because a thread that overruns cannot be killed, only left behind.
    threading.Thread(target=work, daemon=True).start()
    try:
        while not returned.done():
            await _serve_one_call(bridge)
    finally:
        bridge.over.set_result(None)
    if error := returned.exception():
        environment.note(Traceback(text="".join(traceback.format_exception(error))))
        raise Ended("agent_fault", f"{type(error).__name__}: {error}")
    report = returned.result()
    if report is not None and not isinstance(report, str):
        raise Ended("agent_fault", f"it returned a {type(report).__name__}, not the report's text")
    if report and report.strip() and (report := await environment.review("report", valid_text(report))):
        return report
    raise Ended("no_report")


async def _serve_one_call(bridge: _Bridge) -> None:
    """A call that ends the attempt, as an outage does, ends it here, whatever the agent would have done about it."""
    started = time.monotonic()
    try:
        async with asyncio.timeout(_TICK_SECONDS):
            work, answer = await bridge.calls.get()
    except TimeoutError:
        bridge.environment.spend(time.monotonic() - started)
    else:
        answer.set_result(await work())
