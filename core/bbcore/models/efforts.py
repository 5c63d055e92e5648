"""From a reasoning effort to what a request carries for it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from bbcore.models.config import OFF, ModelSettings
from bbcore.models.listing import listing, usual_provider
from bbcore.models.litellm_setup import load_litellm

NONE = "none"
"""The providers' word for `off`."""
_ALWAYS_THINKS = re.compile(r"gemini-([3-9]|(pro|flash|flash-lite)-latest)")
"""litellm's list does not say so, and litellm sends these their least level for `none`."""
_LEVEL = re.compile(r'"(none|minimal|low|medium|high|xhigh|max)"')


def levels_for(settings: ModelSettings, effort: str) -> list[str]:
    """The levels to try in turn. Only `off` has more than one, since some models must reason."""
    if effort != OFF or OFF in settings.efforts:
        return [NONE if effort == OFF else effort]
    entry = listing(settings.model)
    if _extra_body_decides(settings) or (entry and not entry.get("supports_reasoning")):
        return []
    if _ALWAYS_THINKS.search(settings.model):
        return ["minimal", "low"] if entry.get("supports_minimal_reasoning_effort") else ["low"]
    return [level for level in (NONE, "minimal", "low") if _may_take(entry, level)] if entry else [NONE]


def must_reason(settings: ModelSettings) -> bool:
    """Whether it is known that its reasoning cannot be switched off."""
    entry = listing(settings.model)
    if OFF in settings.efforts or _extra_body_decides(settings):
        return False
    if entry and not entry.get("supports_reasoning"):
        return False
    return bool(_ALWAYS_THINKS.search(settings.model)) or not _may_take(entry, NONE)


def takes_temperature(settings: ModelSettings, level: str | None) -> bool:
    """Anthropic's models take none while they think."""
    if usual_provider(settings.model) != "anthropic" and "claude" not in settings.model:
        return True
    own = settings.extra_body | settings.efforts.get(OFF if level == NONE else level or OFF, {})
    if isinstance(thinking := own.get("thinking"), dict):
        return thinking.get("type") == "disabled"
    return level in (NONE, None)


def parameters_for(settings: ModelSettings, level: str) -> dict[str, Any]:
    """litellm's arguments for a level."""
    if (own := settings.efforts.get(OFF if level == NONE else level)) is not None:
        return {"extra_body": settings.extra_body | own}
    if usual_provider(settings.model) == "anthropic" and not listing(settings.model):
        # litellm translates an effort only for the models that it lists.
        budget = {"low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192}.get(level)
        thinking = {"type": "enabled", "budget_tokens": budget} if budget else {"type": "disabled"}
        return {"thinking": thinking, "allowed_openai_params": ["thinking"]}
    return {"reasoning_effort": level}


def obstacle(settings: ModelSettings, efforts: Sequence[str]) -> str | None:
    """Why one of these efforts would not reach the model as it is, told without a request."""
    entry = listing(settings.model)
    seen: dict[str, str] = {}
    for effort in efforts:
        if effort in settings.efforts:
            continue
        if effort == OFF:
            if must_reason(settings) and (least := levels_for(settings, OFF)[:1]) and least[0] in efforts:
                return f"off: it must reason, so off would be a second {least[0]}"
            continue
        if entry and not entry.get("supports_reasoning"):
            return f"{effort}: it does not reason"
        if _extra_body_decides(settings):
            return f"{effort}: its extra_body sets the reasoning; move that to the alias's efforts"
        if not _may_take(entry, effort):
            return f"{effort}: it has no such level"
        try:
            sent = _translated(settings.model, parameters_for(settings, effort))
        except Exception:
            return f"{effort}: its provider takes no such level"
        if sent == _translated(settings.model, {}):
            return f"{effort}: litellm would leave it out"
        if others := set(_LEVEL.findall(sent)) - {effort} or {seen.setdefault(sent, effort)} - {effort}:
            return f"{effort}: it would be sent as {others.pop()}"
    return None


def _translated(model: str, parameters: dict[str, Any]) -> str:
    litellm = load_litellm()
    bare, provider, *_ = litellm.get_llm_provider(model)
    return json.dumps(litellm.get_optional_params(bare, custom_llm_provider=provider, **parameters), default=str)


def _may_take(entry: dict[str, Any], level: str) -> bool:
    if "reasoning_effort_levels" in entry:
        return level in entry["reasoning_effort_levels"]
    if entry.get("thinking_always_on") and level in (NONE, "minimal"):
        return False
    return entry.get(f"supports_{level}_reasoning_effort") is not False


def _extra_body_decides(settings: ModelSettings) -> bool:
    return bool(re.search(r"reasoning|think", json.dumps(settings.extra_body), re.I))
