"""The debugged process's side of the exchange with its user."""

import asyncio
import time
from collections import deque
from typing import Any

from pydantic import ValidationError

from bbcore.base.files import strict_json, write_atomically
from bbcore.debugger.protocol import Order, Stop, stop_path
from bbcore.store.folder import RunFolder
from bbcore.store.lines import LineReader

TICK_SECONDS = 0.05
IDLE_HOURS = 2
"""A forgotten attempt would hold its sandbox's memory for ever."""


class ControlChannel:
    def __init__(self, folder: RunFolder) -> None:
        self._path = stop_path(folder)
        self._commands = LineReader(folder.commands_path)
        self._orders: deque[Order] = deque()
        self._stops = 0
        self._waiting_since: float | None = None
        self.stepping = True
        self.told_to_end = False
        self.obeyed = 0

    @property
    def is_waiting(self) -> bool:
        return self._waiting_since is not None

    @property
    def is_forgotten(self) -> bool:
        return self._waiting_since is not None and time.monotonic() - self._waiting_since > IDLE_HOURS * 3600

    def take_commands(self) -> None:
        """Beside orders, the commands of any run: pause, resume and stop."""
        for line in self._commands.new_objects():
            command, self.obeyed = line.get("command"), self.obeyed + 1
            if command in ("stop", "stop_now", "cancel"):
                self.told_to_end = True
            elif command in ("pause", "resume"):
                self.stepping = command == "pause"
            elif command == "step":
                try:
                    self._orders.append(Order.model_validate(line))
                except ValidationError:
                    continue

    async def next_order(self, **stop: Any) -> Order:
        self._stops += 1
        write_atomically(self._path, Stop(number=self._stops, **strict_json(stop)).model_dump_json())
        self._waiting_since = time.monotonic()
        try:
            while self.stepping:
                while self._orders:
                    if (order := self._orders.popleft()).at == self._stops:
                        self.stepping = order.action != "go"
                        return order
                await asyncio.sleep(TICK_SECONDS)
            return Order(action="go")
        finally:
            self._waiting_since = None
            self._path.unlink(missing_ok=True)
