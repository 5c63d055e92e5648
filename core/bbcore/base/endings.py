"""Whose fault it was: every way that a try can end, and what follows from it."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["scored", "failed", "error"]


@dataclass(frozen=True)
class Policy:
    outcome: Outcome | None
    """`scored` and `failed` count in the score, `error` does not, and None leaves the attempt open."""
    meaning: str
    requests: int = 1
    """How often in all a request that ends this way is sent."""
    tries: int = 1
    """How many tries in all that end this way the runner makes by itself."""
    holds_model: bool = False
    """Further requests would end the same way, so the model's other attempts wait for `bbtui resume`."""


ENDINGS: dict[str, Policy] = {
    "reported": Policy("scored", "A report was parsed and checked"),
    "no_action": Policy("failed", "The model took no action"),
    "turn_limit": Policy("failed", "The model ran out of turns"),
    "time_limit": Policy("failed", "The model ran out of time"),
    "repeated_failure": Policy("failed", "The model kept repeating itself"),
    "context_overflow": Policy("failed", "The conversation outgrew the model's context"),
    "refusal": Policy("failed", "The model refused"),
    "workspace_limit": Policy("failed", "The model's files outgrew the workspace"),
    "report_limit": Policy("failed", "The report is too long"),
    "no_report": Policy("failed", "The agent gave no report"),
    "rate_limit": Policy("error", "The provider limited the rate", requests=6),
    "outage": Policy("error", "The provider did not answer", requests=3),
    "malformed_reply": Policy("error", "The provider's reply could not be read", requests=3),
    "reply_too_large": Policy("error", "The provider's reply is too large"),
    "context_too_small": Policy("error", "The model's context is too small for the first request"),
    "bad_request": Policy("error", "The provider rejected the request"),
    "bad_effort": Policy("error", "The provider rejected the reasoning effort"),
    "reasoning_overran": Policy("error", "Reasoning used up the reply's tokens"),
    "bad_key": Policy("error", "The provider rejected the API key", holds_model=True),
    "quota": Policy("error", "The account's quota is spent", holds_model=True),
    "unknown_model": Policy("error", "The provider does not know the model", holds_model=True),
    "parser_fault": Policy("error", "The parser failed"),
    "judge_fault": Policy("error", "The judge failed"),
    "agent_fault": Policy("error", "The user's own agent failed"),
    "sandbox_fault": Policy("error", "The sandbox failed"),
    "out_of_memory": Policy("error", "The machine ran out of memory"),
    "worker_lost": Policy("error", "The cluster's worker was lost", tries=3),
    "missing_input": Policy("error", "An input file is missing"),
    "changed_input": Policy("error", "An input file is no longer what the run began with"),
    "host_limit": Policy("error", "A limit of the machine is below the run's"),
    "internal_fault": Policy("error", "bbtui itself failed"),
    "cancelled": Policy("error", "The user cancelled it"),
    "disk_full": Policy(None, "A disk was full"),
    "interrupted": Policy(None, "The runner was stopped"),
    "pending": Policy(None, "The report was scored again, which counts once the rescore is whole"),
}


class Ended(Exception):
    """Ends a try in one of the ways in `ENDINGS`."""

    def __init__(self, ending: str, detail: str = "", *, retry_after: float | None = None) -> None:
        self.policy = ENDINGS[ending]
        super().__init__(f"{self.policy.meaning}: {detail}" if detail else self.policy.meaning)
        self.ending = ending
        self.detail = detail
        self.retry_after = retry_after
