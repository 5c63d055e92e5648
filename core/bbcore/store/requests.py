"""How a try's requests fared."""

from collections.abc import Iterable
from dataclasses import dataclass

from bbcore.base.endings import ENDINGS
from bbcore.transcript.events import Asked, Event, Finished, Replied, Waited


@dataclass(frozen=True, slots=True)
class Requests:
    """Those to the attempt's own model, in any role."""

    replies: int = 0
    retries: int = 0
    rate_limits: int = 0
    helper_rate_limits: int = 0
    """Those of a parser or a judge that is another model."""

    def __add__(self, other: "Requests") -> "Requests":
        return Requests(
            self.replies + other.replies,
            self.retries + other.retries,
            self.rate_limits + other.rate_limits,
            self.helper_rate_limits + other.helper_rate_limits,
        )

    @classmethod
    def of_failure(cls, *, is_own: bool, is_rate_limit: bool, is_retried: bool) -> "Requests":
        if is_own:
            return cls(retries=int(is_retried), rate_limits=int(is_rate_limit))
        return cls(helper_rate_limits=int(is_rate_limit))


def requests_in(transcript: Iterable[Event], model: str) -> tuple[Requests, float]:
    """With the seconds that the replies took.

    For a try whose record has no count: one of the first release, or of a runner that was killed.
    """
    found, seconds, is_own = Requests(), 0.0, True
    for event in transcript:
        if isinstance(event, Asked):
            is_own = event.model == model
        elif isinstance(event, Replied) and is_own:
            found, seconds = found + Requests(replies=1), seconds + event.seconds
        elif isinstance(event, Waited | Finished):
            is_rate_limit = ENDINGS["rate_limit"].meaning in event.text
            found += Requests.of_failure(
                is_own=is_own, is_rate_limit=is_rate_limit, is_retried=isinstance(event, Waited)
            )
    return found, round(seconds, 3)
