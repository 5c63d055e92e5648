"""Turns and prompts, derived in one place so that views, forks and `--turn N` agree."""

from collections.abc import Iterable, Iterator
from typing import Any

from bbcore.transcript.events import Asked, Event, Replied, Started


def with_turns(events: Iterable[Event]) -> Iterator[tuple[int, Event]]:
    """Each event with its turn, counted from 1 in each try. A request has that of the reply that it waits for."""
    turn = 0
    for event in events:
        if isinstance(event, Started):
            turn = 0
        elif isinstance(event, Replied) and event.is_turn:
            turn += 1
        yield turn + isinstance(event, Asked), event


def turns_in(events: Iterable[Event]) -> list[Replied]:
    return [event for event in events if isinstance(event, Replied) and event.is_turn]


def prompts_in(events: Iterable[Event]) -> list[dict[str, Any]]:
    """Puts back what the transcript leaves out: the start that a request shares with the same agent's last one."""
    found: list[dict[str, Any]] = []
    last: dict[str | None, dict[str, Any]] = {}
    for turn, event in with_turns(events):
        if isinstance(event, Asked):
            prompt = event.model_dump(exclude={"time", "kind", "text", "messages_kept"})
            if event.messages_kept and (earlier := last.get(event.agent)):
                prompt["messages"] = earlier["messages"][: event.messages_kept] + event.messages
                prompt["tools"] = earlier["tools"]
            last[event.agent] = prompt | {"turn": turn if event.role == "target" else None}
            found.append(last[event.agent])
        elif isinstance(event, Replied) and found:
            found[-1] |= {"sent": event.sent, "replayed": event.replayed}
    return found
