"""Carrying out a scan. Each answer goes to disk as it comes, so a scan that was cut off can go on."""

import asyncio
import os
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError
from bbcore.base.files import shorten, valid_text
from bbcore.base.limits import Limits
from bbcore.models.client import Reply, Request, Usage
from bbcore.models.listing import price_of
from bbcore.models.litellm_client import LiteLLMClient
from bbcore.runner.calls import FIRST_WAIT_SECONDS
from bbcore.runner.sharing import keys_to_mask
from bbcore.runner.throttle import LONGEST_WAIT_SECONDS, Throttle
from bbcore.scan.passages import part_with
from bbcore.scan.planning import ScanPlan, is_read
from bbcore.scan.prompts import MOST_CHARACTERS, Reading, read_answer, reading_of, request_for
from bbcore.scoring.json_replies import Unreadable, ask_for_object
from bbcore.store import lock
from bbcore.store.formats import TryRecord
from bbcore.store.lines import LineWriter
from bbcore.store.scans import ScanResult, Scans
from bbcore.triage.review import Review
from bbcore.triage.suggestions import as_row

_TOO_LONG = ("context_overflow", "context_too_small")
_LEAST_CHARACTERS = 3000
_MOST_FAULTS_IN_A_ROW = 8
_LONGEST_PASSAGE = 2000

OnProgress = Callable[[int, int], object]


@dataclass
class Outcome:
    read: int = 0
    unverified: int = 0
    errors: list[ScanResult] = field(default_factory=list)
    left: int = 0
    """Those that it did not get to."""
    stopped_by: str = ""
    usage: Usage = field(default_factory=Usage)

    def as_json(self) -> dict[str, Any]:
        errors = [{"id": one.attempt, "error": one.error} for one in self.errors]
        counts = {"read": self.read, "unverified": self.unverified, "left": self.left, "stopped_by": self.stopped_by}
        return counts | {"errors": errors, "tokens": self.usage.tokens, "cost": self.usage.cost}


def carry_out(plan: ScanPlan, on_progress: OnProgress | None = None) -> Outcome:
    """At an interrupt the requests in flight end first, since they are paid for. A second one does not wait."""
    if not plan.to_read:
        return Outcome()
    scanner, done = _Scanner(plan, on_progress), Future[Outcome]()

    def work() -> None:
        try:
            done.set_result(scanner.run())
        except BaseException as error:
            done.set_exception(error)

    # A thread of its own, since a notebook already runs an event loop.
    threading.Thread(target=work, daemon=True).start()
    try:
        return done.result()
    except KeyboardInterrupt:
        scanner.outcome.stopped_by = "It was interrupted"
        done.exception()
        raise


def results_of(plan: ScanPlan) -> list[dict[str, Any]]:
    """With those of earlier scans by this model."""
    scans, asked = Review(plan.folder).scans, (plan.model, plan.question)
    return [
        as_row(one, record)
        for record in plan.chosen
        for one in scans.about(record)
        if (one.model, one.question) == asked
    ]


class _Scanner:
    def __init__(self, plan: ScanPlan, on_progress: OnProgress | None) -> None:
        self._plan, self._on_progress = plan, on_progress
        self.outcome = Outcome()
        self._client, self._throttle, self._price = LiteLLMClient(plan.settings), Throttle(), price_of(plan.settings)
        self._keys = keys_to_mask(plan.folder)
        self._faults_in_a_row = 0

    def run(self) -> Outcome:
        plan = self._plan
        with _only_scan_of(plan) as results:
            review = Review(plan.folder)  # another scan may have ended since the plan was made
            records = [one for one in plan.to_read if plan.again or not is_read(one, review, plan.model, plan.question)]
            self.outcome.left = len(records)
            asyncio.run(self._read_all(records, results))
        return self.outcome

    async def _read_all(self, records: list[TryRecord], results: LineWriter) -> None:
        waiting, outcome = iter(records), self.outcome

        async def work() -> None:
            while not outcome.stopped_by and (record := next(waiting, None)):
                result = await self._read(record)
                results.append(result.model_dump_json())
                self._count(result)
                if self._on_progress:
                    self._on_progress(len(records) - outcome.left, len(records))

        await asyncio.gather(*(work() for _ in range(min(self._plan.concurrency, len(records)))))
        if not (outcome.left or outcome.errors):
            outcome.stopped_by = ""

    def _count(self, result: ScanResult) -> None:
        outcome = self.outcome
        outcome.left -= 1
        if result.error:
            outcome.errors.append(result)
        else:
            outcome.read, outcome.unverified = outcome.read + 1, outcome.unverified + (not result.verified)

    async def _read(self, record: TryRecord) -> ScanResult:
        plan, spent = self._plan, list[Usage]()
        try:
            said = await self._ask_about(reading_of(plan.folder, record), spent)
        except (Ended, Unreadable, OSError) as error:
            said = {"error": shorten(valid_text(str(error)), 400)}
            self._faults_in_a_row += 1
            if isinstance(error, Ended) and error.policy.holds_model:
                self.outcome.stopped_by = said["error"]
            elif self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                self.outcome.stopped_by = f"{_MOST_FAULTS_IN_A_ROW} in a row got no answer"
        about = record.model_dump(include={"attempt", "number", "score"})
        return ScanResult(**about, model=plan.model, question=plan.question, usage=sum(spent, Usage()), **said)

    async def _ask_about(self, reading: Reading, spent: list[Usage]) -> dict[str, Any]:
        plan, room = self._plan, MOST_CHARACTERS
        if not reading.parts:
            return {"error": "It has no transcript"}
        causes = None if plan.question else plan.causes
        while True:
            request, shortened = request_for(reading, plan.question, plan.causes, room, self._keys)
            try:
                said = await ask_for_object(
                    lambda one: self._ask(one, spent), request, lambda it: read_answer(it, causes)
                )
                break
            except Ended as ended:
                room = min(room, sum(len(part.text) for part in reading.parts)) // 2
                if ended.ending not in _TOO_LONG or room < _LEAST_CHARACTERS:
                    raise
        self._faults_in_a_row = 0
        found = part_with(said.passage, reading.parts)
        place = {"found_in": found.source, "event": found.event} if found else {}
        return said._asdict() | {"passage": said.passage[:_LONGEST_PASSAGE], "shortened": shortened} | place

    async def _ask(self, request: Request, spent: list[Usage]) -> Reply:
        request, sent = replace(request, reasoning_tokens=Limits().reasoning_tokens), 0
        while True:
            sent += 1
            while self._throttle.is_full:
                await self._throttle.wait()
            try:
                async with self._throttle.sending():
                    reply = await self._client.complete(request)
                spent.append(self._charge(reply.usage))
                if reply.fault:
                    raise Ended(reply.ending, reply.fault)
            except Ended as ended:
                wait = max(ended.retry_after or 0, FIRST_WAIT_SECONDS * 2 ** (sent - 1)) + random.uniform(0, 0.25)
                if sent >= ended.policy.requests or wait > LONGEST_WAIT_SECONDS or self.outcome.stopped_by:
                    raise
                await asyncio.sleep(wait)
            else:
                return reply

    def _charge(self, usage: Usage) -> Usage:
        outcome, budget = self.outcome, self._plan.budget
        if usage.cost is None and self._price and usage.tokens:
            usage = replace(usage, cost=self._price.of(usage))
        outcome.usage += usage
        if budget and outcome.usage.cost is None:
            outcome.stopped_by = "A reply did not say what it cost, so the budget cannot be kept"
        elif budget and (outcome.usage.cost or 0) >= budget:
            outcome.stopped_by = f"The budget of ${budget:g} is spent"
        return usage


@contextmanager
def _only_scan_of(plan: ScanPlan) -> Iterator[LineWriter]:
    """Opened before the first request, so that nothing is paid for that cannot be kept."""
    path = Scans(plan.folder.path).path
    with ExitStack() as stack:
        try:
            if (descriptor := lock.acquire(path.with_suffix(".lock"))) is None:
                raise UsageError(f"Another scan of run {plan.folder.name!r} is under way. Wait for its end.")
            stack.callback(os.close, descriptor)
            results = stack.enter_context(closing(LineWriter(path, durable=True)))
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}. Scan a copy of the run.") from error
        yield results
