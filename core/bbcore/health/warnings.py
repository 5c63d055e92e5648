"""What is going wrong in a run, in a sentence each."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from bbcore.base.endings import ENDINGS
from bbcore.base.wording import cost, listed, share
from bbcore.health.tally import Work
from bbcore.models.client import Usage
from bbcore.store.formats import Allowance, Manifest
from bbcore.store.requests import Requests

_FEWEST = 2
_NOTABLE_SHARE = 0.05


def of_models(manifest: Manifest, lately: Mapping[str, tuple[Requests, Counter[str]]]) -> Iterator[str]:
    """`lately` has each model's recent requests, and how its recent tries ended."""
    for model, (requests, endings) in lately.items():
        sent = requests.replies + max(requests.retries, requests.rate_limits)
        if _is_notable(refused := requests.rate_limits, sent):
            yield f"{model} is throttled: {refused:,} of {sent:,} requests refused ({share(refused / sent)})."
        if _is_notable(lost := requests.retries - refused, sent):
            yield f"{model} is unreliable: {lost:,} of {sent:,} requests had to be sent again."
        errors = Counter({ending: n for ending, n in endings.items() if is_fault(ending)})
        if _is_notable(errors.total(), endings.total()):
            kinds = listed([kind for kind, _ in errors.most_common()], 2)
            yield f"{model}: {errors.total():,} of {endings.total():,} tries ended in an error ({kinds})."
    refused = sum(requests.helper_rate_limits for requests, _ in lately.values())
    if _is_notable(refused, sum(endings.total() for _, endings in lately.values())):
        helpers = " or ".join(name for name in manifest.stored_models if name in (manifest.parser, manifest.judge))
        yield f"{helpers} is throttled as the parser or judge: {refused:,} requests refused."


def is_fault(ending: str) -> bool:
    """An error that the user did not cause."""
    return ending in ENDINGS and ENDINGS[ending].outcome == "error" and ending != "cancelled"


def _is_notable(number: int, among: int) -> bool:
    return number >= _FEWEST and number >= _NOTABLE_SHARE * among


def of_budgets(allowance: Allowance, used: Usage, to_come: Work, done: float) -> Iterator[str]:
    """`done` is the share of the attempts that have ended."""
    budgets: list[tuple[float | None, float | None, float, Callable[[float], str]]] = [
        (allowance.budget, used.cost, to_come.cost, cost),
        (allowance.token_budget, used.tokens, to_come.tokens, "{:,.0f} tokens".format),
    ]
    for limit, spent, left, written in budgets:
        if limit and spent is not None and left > 0 and spent + left > limit:
            reached = share(min(0.99, done + (1 - done) * (limit - spent) / left))
            when = f"will run out at {reached} of the run" if spent < limit else "is spent before the end of the run"
            yield f"The budget of {written(limit)} {when}. It needs about {written(spent + left)}."
