"""Which API key a request carries. A provider's key goes to that provider alone."""

import os
from urllib.parse import urlsplit

from bbcore.models.config import ModelSettings
from bbcore.models.listing import missing_variables, provider_of
from bbcore.models.litellm_setup import load_litellm

NO_KEY = "none"
"""Given nothing, litellm would look for a key in the environment, and the OpenAI library insists on one."""
_AZURE = ("openai.azure.com", "cognitiveservices.azure.com", "ai.azure.com", "api.cognitive.microsoft.com", "azure.us")
_DOMAINS = {
    "openai": ("api.openai.com",),
    "anthropic": ("api.anthropic.com",),
    "gemini": ("generativelanguage.googleapis.com",),
    "vertex_ai": ("googleapis.com",),
    "openrouter": ("openrouter.ai",),
    "deepseek": ("api.deepseek.com",),
    "mistral": ("mistral.ai",),
    "xai": ("api.x.ai",),
    "groq": ("api.groq.com",),
    "moonshot": ("api.moonshot.ai", "api.moonshot.cn"),
    "azure": _AZURE,
    "azure_ai": _AZURE,
}


def key_for(settings: ModelSettings) -> str | None:
    """None leaves it to litellm, which takes the provider's usual one."""
    if settings.api_key_env:
        return os.environ.get(settings.api_key_env) or NO_KEY
    if settings.keyless or (settings.api_base and not is_providers_own(settings.model, settings.api_base)):
        return NO_KEY
    # For some providers litellm would fall back on OpenAI's key.
    needed = missing_variables(settings.model)
    return NO_KEY if needed and not any(map(os.environ.get, needed)) else None


def is_providers_own(model: str, endpoint: str) -> bool:
    """Whether it is the provider's address, or the one that the environment pairs with the provider's key."""
    provider, address = provider_of(model) or "", urlsplit(endpoint)
    paired = (os.environ.get(f"{provider.upper()}_{name}") for name in ("API_BASE", "BASE_URL"))
    if any(url and urlsplit(url)[:2] == address[:2] for url in paired):
        return True
    host = address.hostname or ""
    if provider == "bedrock":
        is_own = ".bedrock-runtime." in f".{host}" and host.endswith(".amazonaws.com")
    else:
        domains = _DOMAINS.get(provider) or _listed_host(model)
        is_own = any(host == domain or host.endswith(f".{domain}") for domain in domains)
    return is_own and address.scheme == "https"


def _listed_host(model: str) -> tuple[str, ...]:
    if model.startswith(("ollama", "hosted_vllm/")):
        return ()
    host = urlsplit(load_litellm().get_llm_provider(model)[3] or "").hostname
    return (host,) if host else ()
