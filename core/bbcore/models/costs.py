"""What one reply used, and what that cost."""

import contextlib
import math
from dataclasses import replace
from typing import Any

from bbcore.models.client import Usage
from bbcore.models.config import ModelSettings
from bbcore.models.listing import listing, price_of
from bbcore.models.wire import Exchange, at

_TICKS_A_DOLLAR = 1e10


def usage_of(response: Any, exchange: Exchange, settings: ModelSettings) -> Usage:
    """The cost is what the provider billed, else by the alias's price, else by litellm's list."""
    counts = response.usage
    usage = Usage(
        counts.prompt_tokens or 0,
        counts.completion_tokens or 0,
        cached=getattr(counts.prompt_tokens_details, "cached_tokens", 0) or 0,
        cache_writes=getattr(counts.prompt_tokens_details, "cache_write_tokens", 0) or 0,
        reasoning=getattr(counts.completion_tokens_details, "reasoning_tokens", 0) or 0,
    )
    cost = _billed(exchange)
    # A gateway states 0 for a model whose price it does not know.
    if not cost and usage.input and settings.price and (price := price_of(settings)):
        cost = price.of(usage)
    elif cost is None and usage.input and is_priced_by_litellm(settings):
        cost = response._hidden_params.get("response_cost")
    return replace(usage, cost=cost)


def is_priced_by_litellm(settings: ModelSettings) -> bool:
    """It would give 0 for a model that it does not list."""
    return not settings.price and bool(listing(settings.model))


def _billed(exchange: Exchange) -> float | None:
    usage = at(exchange.body, "usage")
    if _is_amount(cost := at(usage, "cost")):
        # OpenRouter's charge, and what it passed on to the user's own key at another provider.
        passed_on = at(usage, "cost_details", "upstream_inference_cost") if at(usage, "is_byok") else 0
        return float(cost + passed_on) if _is_amount(passed_on) else None
    if _is_amount(ticks := at(usage, "cost_in_usd_ticks")):  # xAI
        return float(ticks / _TICKS_A_DOLLAR)
    if _is_amount(cost := at(usage, "cost", "total_cost")):  # Perplexity
        return float(cost)
    with contextlib.suppress(ValueError):
        if _is_amount(cost := float(exchange.headers.get("x-litellm-response-cost", ""))):  # a LiteLLM proxy
            return cost or None
    return None


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf
