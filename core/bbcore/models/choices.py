"""The models that a user can choose from, told without importing litellm."""

from typing import NamedTuple

from bbcore.models.authors_variables import with_authors_models
from bbcore.models.config import ModelSettings, Price, load_config, load_dotenv
from bbcore.models.listing import KEY_VARIABLES, price_of, usual_provider
from bbcore.models.registry import missing_keys

WELL_KNOWN = (
    "openai/gpt-5.5",
    "openai/gpt-5.4-mini",
    "openai/gpt-4o-mini",
    "anthropic/claude-sonnet-5",
    "anthropic/claude-haiku-4-5",
    "gemini/gemini-3.5-flash",
    "deepseek/deepseek-v4-flash",
    "mistral/mistral-medium-latest",
    "xai/grok-4.3",
)


class ModelChoice(NamedTuple):
    name: str
    configured: bool
    has_key: bool | None
    """True too where none is needed. None where only litellm can tell."""
    variables: tuple[str, ...]
    """Where its key is looked for."""
    price: Price | None


def model_choices() -> list[ModelChoice]:
    """The configured models, and then some well-known ones."""
    load_dotenv()
    configured = with_authors_models(load_config())[0].models
    known = {name: ModelSettings(model=name) for name in WELL_KNOWN if name not in configured}
    return [_choice(name, settings, name in configured) for name, settings in (configured | known).items()]


def _choice(name: str, settings: ModelSettings, configured: bool) -> ModelChoice:
    provider, own_way = usual_provider(settings.model), settings.api_base or settings.keyless
    usual = () if own_way else KEY_VARIABLES.get(provider or "", ())
    variables = (settings.api_key_env,) if settings.api_key_env else usual
    has_key = not missing_keys(settings) if provider or own_way or settings.api_key_env else None
    return ModelChoice(name, configured, has_key, variables, price_of(settings))
