"""The user's hints, kept in a conversation that the paradigm rebuilds for each request."""

from collections import defaultdict
from dataclasses import dataclass, replace

from bbcore.models.client import Request

HINT = "A hint from the user: {}"


@dataclass
class _Hint:
    text: str
    replies_since: int = 0


class Hints:
    """A hint joins the last message of the next request, since some providers reject two user messages in a row."""

    def __init__(self) -> None:
        self._waiting: list[_Hint] = []
        self._given: dict[str | None, list[_Hint]] = defaultdict(list)

    def add(self, text: str) -> None:
        self._waiting.append(_Hint(text))

    def joined_to(self, request: Request, agent: str | None) -> Request:
        messages = list(request.messages)
        replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
        ends = [index - 1 for index in (*replies, len(messages))]
        for hint in (*self._given[agent], *self._waiting):
            # Once its own turn has been compacted away, it stands in the opening message.
            index = ends[max(0, len(replies) - hint.replies_since)]
            content, said = messages[index]["content"], HINT.format(hint.text)
            joined = [*content, {"type": "text", "text": said}] if isinstance(content, list) else f"{content}\n\n{said}"
            messages[index] = messages[index] | {"content": joined}
        return replace(request, messages=messages)

    def answered(self, agent: str | None) -> None:
        self._given[agent] += self._waiting
        self._waiting = []
        for hint in self._given[agent]:
            hint.replies_since += 1

    def forget(self, agent: str | None) -> None:
        """This agent's conversation is over."""
        self._given.pop(agent, None)
