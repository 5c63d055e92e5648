"""What litellm knows of a model. The usual questions are answered without importing it, which takes seconds."""

import functools
import importlib.util
import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bbcore.models.config import ModelSettings, Price
from bbcore.models.litellm_setup import load_litellm

KEY_VARIABLES = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "deepseek": ("DEEPSEEK_API_KEY",),
    "mistral": ("MISTRAL_API_KEY",),
    "xai": ("XAI_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY",),
    "groq": ("GROQ_API_KEY",),
    "moonshot": ("MOONSHOT_API_KEY",),
    "ollama": (),
    "ollama_chat": (),
    "hosted_vllm": (),
}
"""The usual providers, each with the variables of which one must be set. litellm is asked about any other."""


@functools.cache
def listed_models() -> dict[str, dict[str, Any]]:
    spec = importlib.util.find_spec("litellm")
    assert spec and spec.origin
    packaged = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
    models: dict[str, dict[str, Any]] = json.loads(packaged.read_bytes())
    return models


def listing(model: str) -> dict[str, Any]:
    """What litellm's packaged list says of a model; nothing if it is not there."""
    known = listed_models()
    provider, _, bare = model.partition("/")
    of_provider = str(known.get(bare, {}).get("litellm_provider", "")).startswith(provider)
    return known.get(model) or (known[bare] if of_provider else {})


def price_of(settings: ModelSettings) -> Price | None:
    entry = listing(settings.model)
    if settings.price or not {"input_cost_per_token", "output_cost_per_token"} <= entry.keys():
        return settings.price
    return Price(
        input=round(entry["input_cost_per_token"] * 1e6, 9), output=round(entry["output_cost_per_token"] * 1e6, 9)
    )


def states_its_cost(settings: ModelSettings) -> bool:
    """Whether each reply says what it cost, so that no price is needed."""
    return settings.model.startswith("openrouter/") or urlsplit(settings.api_base or "").hostname == "openrouter.ai"


def usual_provider(model: str) -> str | None:
    """The model's provider, if that is among `KEY_VARIABLES`."""
    prefix, slash, rest = model.partition("/")
    if slash:
        return prefix if rest and prefix in KEY_VARIABLES else None
    provider = listing(model).get("litellm_provider")
    return str(provider) if provider in ("openai", "anthropic") else None


def provider_of(model: str) -> str | None:
    if usual := usual_provider(model):
        return usual
    litellm = load_litellm()
    prefix, slash, rest = model.partition("/")
    if slash and rest and prefix in litellm.provider_list:
        return prefix
    return str(litellm.get_llm_provider(model)[1]) if not slash and model in litellm.model_list_set else None


def missing_variables(model: str) -> list[str]:
    """The variables with credentials that this model's provider needs and the environment lacks."""
    if provider := usual_provider(model):
        return [] if any(map(os.environ.get, KEY_VARIABLES[provider])) else list(KEY_VARIABLES[provider])
    found = load_litellm().validate_environment(model)
    names = [] if found["keys_in_environment"] else found["missing_keys"]
    return [name for name in names if re.search(r"_(KEY|TOKEN)$", name) and not name.startswith("AWS_")]
