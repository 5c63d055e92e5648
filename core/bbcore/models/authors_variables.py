"""The models that the authors' `BRAINBENCH_*` and `PARSER_*` variables describe."""

import os
from typing import Any

from bbcore.base import userfiles
from bbcore.base.errors import UsageError
from bbcore.models.config import Config, ModelSettings

_TARGET, _PARSER = ("BRAINBENCH_", "NEUROBENCH_"), ("PARSER_",)


def with_authors_models(config: Config) -> tuple[Config, str | None]:
    """The configuration with an alias for each, and the target's name. `bbtui.yaml` wins where both speak."""
    models, parser = dict(config.models), config.parser
    target_name = None
    if target := _read(_TARGET):
        target_name, settings = target
        models.setdefault(target_name, settings)
    if helper := _read(_PARSER):
        name, settings = helper
        # The same model may be served at another endpoint, or with another key.
        name = name if models.setdefault(name, settings) == settings else f"{name}@parser"
        models.setdefault(name, settings)
        parser = parser or name
    return config.model_copy(update={"models": models, "parser": parser}), target_name


def _read(prefixes: tuple[str, ...]) -> tuple[str, ModelSettings] | None:
    def variable(suffix: str) -> str | None:
        return next((prefix + suffix for prefix in prefixes if os.environ.get(prefix + suffix, "").strip()), None)

    def value(suffix: str, default: str = "") -> str:
        return os.environ.get(variable(suffix) or "", default).strip()

    if not (name := value("MODEL")):
        return None
    protocol = value("API_PROTOCOL", "openai").lower()
    if protocol not in ("openai", "anthropic"):
        raise UsageError(f"{variable('API_PROTOCOL')} is {protocol!r}. Set it to openai or anthropic.")
    if not value("BASE_URL"):
        raise UsageError(f"{variable('MODEL')} is set, so {prefixes[0]}BASE_URL is needed too. Add it to .env.")
    settings: dict[str, Any] = {
        "model": f"{protocol}/{name}",
        "api_base": value("BASE_URL"),
        "api_key_env": variable("API_KEY"),
        "keyless": variable("API_KEY") is None,
        "request_timeout": value("REQUEST_TIMEOUT_SEC", "300"),
    }
    return name, userfiles.validate(ModelSettings, settings, f"The {prefixes[0]}* variables")
