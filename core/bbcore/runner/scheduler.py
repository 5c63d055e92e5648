"""Keeping a run's attempts in flight, and obeying its commands."""

import asyncio
import sys
import time
from collections import Counter
from typing import Any

from bbcore.base.disk_space import is_full
from bbcore.base.endings import ENDINGS
from bbcore.runner.attempt import Try
from bbcore.runner.backlog import Backlog
from bbcore.runner.commands import Commands
from bbcore.runner.services import Services
from bbcore.store.formats import State, TryResult

TICK_SECONDS = 0.1
STATE_SECONDS = 0.25


class Scheduler:
    def __init__(self, services: Services, commands: Commands, backlog: Backlog) -> None:
        self._services = services
        self._manifest = services.manifest
        self._models = services.manifest.models
        self._pause = services.pause
        self._backlog = backlog
        self._commands = commands
        self._lost_tries: Counter[str] = Counter()
        self._in_flight: dict[asyncio.Task[TryResult], Try] = {}
        self._published = State()
        self._published_at = 0.0
        self._steady_since = time.time()

    async def run(self) -> State:
        """Work until nothing more can be done, and give the run's last state."""
        self._read_commands()
        self._backlog.add_unended()
        if self._manifest.models and "litellm" not in sys.modules:  # the two long imports then overlap
            self._preloading = asyncio.create_task(self._services.preload())
        return await self._work_through()

    async def _work_through(self) -> State:
        connecting = asyncio.create_task(asyncio.to_thread(self._services.connect))
        while True:
            self._read_commands()
            self._pause.check_disks()
            if self._backlog and not self._pause.stopping:
                self._pause.check_budget()
                if connecting.done() and not self._pause.is_on:
                    connecting.result()
                    self._start_tries()
            waiting = self._backlog and (self._pause.is_on or not connecting.done()) and not self._pause.stopping
            if not self._in_flight and not waiting:
                return self._last_state()
            self._publish(starting=not connecting.done())
            await self._save_ended_tries()

    def _read_commands(self) -> None:
        for line in self._commands.take():
            self.obey(**line)

    def obey(self, command: str = "", **details: Any) -> None:
        attempts, outcomes = details.get("attempts", ()), details.get("outcomes", ())
        before = self._pause.is_on, self._pause.allowance.concurrency, len(self._pause.held)
        if command == "pause" and not self._pause.stopping:
            self._pause.apply()
        elif command == "retry":
            self._backlog.add_ended(outcomes or ([] if attempts else ["error"]))
            for attempt in attempts:
                self._backlog.add_try(attempt)
        elif command in ("resume", "stop", "stop_now"):
            self._pause.release(stopping=command != "resume")
        if command in ("resume", "adjust"):
            self._pause.allowance = self._services.folder.allowance()
        if command == "resume":
            self._services.lift_holds()
        if before != (self._pause.is_on, self._pause.allowance.concurrency, len(self._pause.held)):
            self._steady_since = time.time()
        for task, running in self._in_flight.items():
            if command == "stop_now" or (command == "cancel" and running.job.attempt in attempts):
                running.cut_off(task, "cancelled" if command == "cancel" else "interrupted")

    def _start_tries(self) -> None:
        """A try that waits out its own model's rate limit leaves its place to the other models.

        A model that has fallen behind for that does not wait to get its places back, since the run ends when it does.
        """
        concurrency = self._pause.allowance.concurrency
        running = Counter(one.job.arm.model for one in self._in_flight.values())
        stalled = Counter(one.job.arm.model for one in self._in_flight.values() if one.recorder.stalled)

        def may_start(model: str) -> bool:
            # Without a parser and a judge no report can be scored, so none is paid for.
            if self._pause.held.keys() & {model, self._manifest.parser, self._manifest.judge}:
                return False
            settings = self._models.get(model)
            limit = min(concurrency, (settings and settings.concurrency) or concurrency)
            if running[model] >= limit or stalled[model]:
                return False
            if running.total() - stalled.total() < concurrency:
                return True
            return self._services.throttles[model].window < limit and self._backlog.is_behind(model)

        while job := self._backlog.take(may_start):
            try:
                started = Try(job, self._services)
            except OSError as error:
                self._pause_if_full(error)
                self._backlog.put_back(job)
                return
            self._in_flight[asyncio.create_task(started.run())] = started
            running[job.arm.model] += 1

    async def _save_ended_tries(self) -> None:
        if working := [task for task in self._in_flight if not task.done()]:
            await asyncio.wait(working, timeout=TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(TICK_SECONDS)
        for task in [task for task in self._in_flight if task.done()]:
            try:
                # One that was cancelled before its first step has spent nothing, and the next runner journals it.
                if not task.cancelled():
                    await self._save(self._in_flight[task], task.result())
            except OSError as error:
                self._pause_if_full(error)
                if not self._pause.stopping:
                    continue  # the result waits in memory
            del self._in_flight[task]

    async def _save(self, running: Try, result: TryResult) -> None:
        await asyncio.to_thread(running.save, result)  # it waits for the disk, and the other tries need not
        self._backlog.note(result.record)
        if result.record.ending == "disk_full":
            self._pause.disk_is_full()
        tries = ENDINGS[result.record.ending].tries
        if tries > 1:
            self._lost_tries[running.job.attempt] += 1
        if result.record.outcome is None or self._lost_tries[running.job.attempt] % tries:
            self._backlog.put_back(running.job)

    def _pause_if_full(self, error: OSError) -> None:
        if not is_full(error):
            raise error
        self._pause.disk_is_full()

    def _publish(self, starting: bool) -> None:
        status = "paused" if self._pause.is_on and not self._pause.stopping else "running"
        is_news = (status, self._commands.taken) != (self._published.status, self._published.obeyed)
        if not is_news and time.monotonic() - self._published_at < STATE_SECONDS:
            return
        if self._pause.stopping:
            message = "Stopping once the attempts in flight have ended."
        else:
            loading = "Loading litellm." if starting and self._models else ""
            message = self._pause.reason or loading or self._held_message() or self._progress_message()
        state = State(
            status=status,
            message=message,
            needs_user=status == "paused" and bool(self._pause.reason),
            obeyed=self._commands.taken,
            in_flight=[running.recorder.activity for running in self._in_flight.values()],
            queued=self._backlog.queued(),
            held=list(self._pause.held),
            steady_since=self._steady_since,
        )
        if state != self._published:
            self._services.folder.save_state(state)
        self._published, self._published_at = state, time.monotonic()

    def _progress_message(self) -> str:
        return ""

    def _held_message(self) -> str:
        held = [f"{model} is on hold. {reason.rstrip('.')}." for model, reason in self._pause.held.items()]
        return " ".join([*held, f"Fix that, then: bbtui retry {self._services.folder.name}"]) if held else ""

    def _last_state(self) -> State:
        left = self._backlog.unended() or len(self._backlog)
        by_user = self._pause.stopping and left > 0
        go_on = f"Go on with: bbtui resume {self._services.folder.name}" if left else ""
        message = go_on if by_user else self._held_message() or go_on
        status = "stopped" if left else "finished"
        return State(
            status=status,
            message=message,
            held=list(self._pause.held),
            stopped_by_user=by_user,
            retries_left=self._backlog.queued_retries(),
        )
