"""What is left of a recording: the model's replies, what a user did between them, and what each step gave."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bbcore.debugger.protocol import Order
from bbcore.debugger.recorded import Event, is_turn, prompts_in
from bbcore.models.client import Reply, ToolCall

Place = tuple[int, int]
"""A turn, and a step of it. Step 0 is the request."""

RESULT_KINDS = ("output", "tool_result", "tool_error")
# A cell's number, the workspace's path and an object's address differ from one process to the next.
_INCIDENTAL = re.compile(r"<cell \d+>|bbtui-\w+/\w+|0x[0-9a-f]+")


@dataclass(frozen=True)
class RecordedTurn:
    model: str
    reply: Reply
    seconds: float
    had_tools: bool


class Replay:
    def __init__(self, events: Sequence[Event], until: int | None = None) -> None:
        """Holds the turns before `until`, or all of them."""
        asked = {prompt["turn"]: prompt for prompt in prompts_in(events)}
        self.turns: deque[RecordedTurn] = deque()
        self._orders: dict[Place, deque[Order]] = defaultdict(deque)
        self._results: deque[str] = deque()
        typed = False
        for event in events:
            if is_turn(event):
                prompt = asked[len(self.turns) + 1]
                if prompt["turn"] == until:
                    break
                calls = tuple(ToolCall(**call) for call in event.get("tool_calls", ()))
                reply = Reply(event["text"], event["finish_reason"], tool_calls=calls)
                reply = replace(reply, reasoning=event.get("reasoning", ""), thoughts=event.get("thoughts", {}))
                self.turns.append(RecordedTurn(prompt["model"], reply, event["seconds"], bool(prompt.get("tools"))))
            elif "order" in event and event["place"][0] != until:
                self._orders[tuple(event["place"])].append(Order.model_validate(event["order"]))
            elif event["kind"] in RESULT_KINDS and not typed:
                self._results.append(event["text"])
            typed = event["kind"] == "python" or (typed and event["kind"] != "output")

    def next_order(self, place: Place) -> Order | None:
        return self._orders[place].popleft() if self._orders[place] else None

    def differs(self, result: str) -> bool:
        """Whether the next step gave something else when it was recorded."""
        return bool(self._results) and _INCIDENTAL.sub("", self._results.popleft()) != _INCIDENTAL.sub("", result)
