"""Finding the number of requests at once that a provider accepts."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bbcore.base.endings import Ended

LONGEST_WAIT_SECONDS = 900


class Throttle:
    """One model's window: it halves at a rate limit, and grows by one with each windowful of answers."""

    def __init__(self) -> None:
        self.window = math.inf
        self._sending = 0
        self._halvings = 0
        self._closed_until = 0.0
        self._freed = asyncio.Event()

    @property
    def closed_for(self) -> float:
        """Seconds that the provider has asked us to stay away."""
        return max(0.0, self._closed_until - time.monotonic())

    @property
    def is_full(self) -> bool:
        return self._sending + 1 > self.window or self.closed_for > 0

    async def wait(self) -> None:
        """Until it is worth looking at `is_full` again."""
        self._freed.clear()
        await (asyncio.sleep(self.closed_for) if self.closed_for or not self._sending else self._freed.wait())

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        self._sending += 1
        halvings = self._halvings
        try:
            yield
            self.window += 1 / self.window
        except Ended as ended:
            if ended.ending == "rate_limit":
                # The requests that were out together were refused for one reason, so they count once.
                if halvings == self._halvings:
                    self.window = max(1.0, min(self.window, self._sending) / 2)
                    self._halvings += 1
                if ended.retry_after and ended.retry_after <= LONGEST_WAIT_SECONDS:
                    self._closed_until = max(self._closed_until, time.monotonic() + ended.retry_after)
            raise
        finally:
            self._sending -= 1
            self._freed.set()
