"""Calling a model on a try's behalf: with retries, on record, and subject to a pause, the budget and the rate limit."""

import asyncio
import random
import time
from dataclasses import dataclass, replace

from bbcore.base.endings import Ended
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import ModelClient, NoNativeTools, Reply, Request, Role
from bbcore.models.config import OFF
from bbcore.runner.pause import Pause
from bbcore.runner.recorder import Recorder
from bbcore.runner.throttle import LONGEST_WAIT_SECONDS, Throttle
from bbcore.transcript.events import Waited

FIRST_WAIT_SECONDS = 0.5


@dataclass
class Caller:
    role: Role
    model: str
    client: ModelClient
    recorder: Recorder
    pause: Pause
    throttle: Throttle
    reasoning_tokens: int
    seconds: float = 0
    """Time in requests that were answered. Waits and failed requests are not the model's."""

    async def ask(self, request: Request) -> Reply:
        if request.tools and not self.client.takes_tools:
            raise NoNativeTools
        effort = self.recorder.activity.effort if self.role == "target" else OFF
        request = replace(request, effort=effort, reasoning_tokens=self.reasoning_tokens)
        self.recorder.request(self.role, self.model, request)
        sent = 0
        while True:
            sent += 1
            await self._await_turn()
            try:
                return await self._ask_once(request)
            except Ended as ended:
                if ended.policy.holds_model:
                    self.pause.held[self.model] = str(ended)
                wait = max(ended.retry_after or 0, FIRST_WAIT_SECONDS * 2 ** (sent - 1)) + random.uniform(0, 0.25)
                is_retried = sent < ended.policy.requests and wait <= LONGEST_WAIT_SECONDS
                self.recorder.failure(self.model, ended.ending, is_retried=is_retried)
                if not is_retried:
                    raise
                again = f"{str(ended).rstrip('.')}. Asking the {self.role} again in {wait:.1f} s."
                self.recorder.add(Waited(text=again, seconds=wait))
                stalled = ended.ending == "rate_limit" and self.role == "target"
                self.recorder.doing(f"{ended.ending.replace('_', ' ')}; retry", wait, stalled=stalled)
            await asyncio.sleep(wait)

    async def _await_turn(self) -> None:
        pause, throttle = self.pause, self.throttle
        while True:
            if not is_baseline(self.model):
                pause.check_budget()
            if pause.is_on:
                self.recorder.doing("paused")
                await pause.wait()
            elif throttle.is_full:
                self.recorder.doing("rate limit; queued", throttle.closed_for or None, stalled=self.role == "target")
                await throttle.wait()
            else:
                return

    async def _ask_once(self, request: Request) -> Reply:
        self.recorder.doing(f"asking {self.recorder.agent}" if self.recorder.agent else f"asking the {self.role}")
        started = time.monotonic()
        async with self.throttle.sending():
            reply = await self.client.complete(request)
        seconds = time.monotonic() - started
        if self.role == "target":  # the other roles ask again with more room
            reply = with_overrun_as_fault(reply, request)
        self.recorder.reply(self.role, self.model, reply, seconds)
        self.pause.charge(self.model, reply)
        if reply.fault:
            raise Ended(reply.ending, reply.fault)
        self.seconds += seconds
        return reply


def with_overrun_as_fault(reply: Reply, request: Request) -> Reply:
    if reply.fault or not reply.overran:
        return reply
    fix = "raise limits.reasoning_tokens"
    if request.effort == OFF:
        fix = "raise limits.turn_tokens, or say in the alias's efforts how to switch reasoning off"
    return replace(reply, fault=fix, ending="reasoning_overran")
