"""From a model's name to its settings, with every mistake found before a run starts."""

import os
from urllib.parse import urlsplit

from bbcore.base import locations
from bbcore.base.errors import UsageError, nearest, unknown
from bbcore.models.baseline_names import BASELINES, PREFIX
from bbcore.models.config import Config, ModelSettings
from bbcore.models.listing import listed_models, listing, missing_variables, provider_of

# litellm lists these providers' models in full, so a name that is not listed is most likely a typo.
_FULLY_LISTED = ("openai", "anthropic", "gemini", "deepseek", "mistral", "xai")


def resolve_model(
    name: str, config: Config, api_base: str | None = None, api_key_env: str | None = None
) -> ModelSettings:
    """The settings of an alias or a litellm id. `api_base` replaces its endpoint, and `api_key_env` is for that."""
    require_endpoint(api_base, api_key_env)
    if name.startswith(PREFIX):
        raise unknown("model", name, BASELINES)
    settings = config.models.get(name) or ModelSettings(model=name)
    if api_base:
        settings = _at_endpoint(settings, api_base, api_key_env)
    provider = provider_of(settings.model)
    if provider is None and settings.api_base:
        settings = settings.model_copy(update={"model": f"openai/{settings.model}"})
    elif provider is None or (name not in config.models and _is_unlisted(settings, provider)):
        raise _unknown_model(settings.model, config)
    require_key(name, settings)
    return settings


def is_known_model(name: str, config: Config) -> bool:
    """Whether the name alone says where to ask."""
    if name in config.models:  # first, since looking for an alias's provider would import litellm
        return True
    provider = provider_of(name)
    return provider is not None and not _is_unlisted(ModelSettings(model=name), provider)


def require_endpoint(api_base: str | None, api_key_env: str | None) -> None:
    if api_key_env and not api_base:
        raise UsageError("--api-key-env names the key for --api-base. Give both, or use an alias in bbtui.yaml.")


def _at_endpoint(settings: ModelSettings, api_base: str, api_key_env: str | None) -> ModelSettings:
    """An alias's key is for the alias's own host."""
    if api_key_env:
        return settings.model_copy(update={"api_base": api_base, "api_key_env": api_key_env, "keyless": False})
    same_host = urlsplit(api_base.lower())[:2] == urlsplit((settings.api_base or "").lower())[:2]
    return settings.model_copy(update={"api_base": api_base} | ({} if same_host else {"api_key_env": None}))


def missing_keys(settings: ModelSettings) -> list[str]:
    if settings.api_key_env:
        return [] if os.environ.get(settings.api_key_env) else [settings.api_key_env]
    return [] if settings.api_base or settings.keyless else missing_variables(settings.model)


def require_key(name: str, settings: ModelSettings) -> None:
    if missing := missing_keys(settings):
        where = locations.home() / ".env"
        raise UsageError(f"Model {name!r} has no API key. Set {' or '.join(missing)} in the environment or in {where}.")


def _is_unlisted(settings: ModelSettings, provider: str) -> bool:
    redirected = any(os.environ.get(f"{provider.upper()}_{name}") for name in ("API_BASE", "BASE_URL"))
    return provider in _FULLY_LISTED and not (settings.api_base or redirected or listing(settings.model))


def _unknown_model(name: str, config: Config) -> UsageError:
    known = [*config.models, *BASELINES]
    for model, entry in listed_models().items():
        provider = entry.get("litellm_provider")
        if provider in _FULLY_LISTED and entry.get("mode") == "chat" and not model.startswith("ft:"):
            known += [model, f"{provider}/{model.removeprefix(provider + '/')}"]
    suggestion = nearest(name, [*config.models, *(b for b in BASELINES if name in b)]) or nearest(name, known)
    guess = f"Did you mean {suggestion!r}? " if suggestion else ""
    return UsageError(
        f"Unknown model {name!r}. {guess}For a model that litellm does not list, "
        "give PROVIDER/NAME an alias in bbtui.yaml, or pass --api-base."
    )
