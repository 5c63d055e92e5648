"""The user's configuration: `bbtui.yaml` and `.env`."""

import io
import json
import os
import re
import shutil
from collections import ChainMap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import yaml
from dotenv.parser import parse_stream
from dotenv.variables import parse_variables
from pydantic import (
    AfterValidator,
    BeforeValidator,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from bbcore.base import locations, userfiles
from bbcore.base.agent_settings import AgentSettings
from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import replacing
from bbcore.base.limits import Limits
from bbcore.base.notify_settings import NotifySettings
from bbcore.base.userfiles import Settings
from bbcore.models.client import Usage

OFF = "off"
EFFORTS = (OFF, "low", "medium", "high", "xhigh")
_MOST_LINES = 10_000
_CACHE_WRITE_FACTOR = 1.25
"""Anthropic's, for a cache that lasts five minutes."""
_VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_REDIRECT = re.compile(r"(?!(?:BRAINBENCH|NEUROBENCH|PARSER)_)(\w+)_(?:API_BASE|BASE_URL)")
"""The variables with which litellm sends a provider's requests, and its key, elsewhere."""


def _endpoint(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give a full address, such as http://localhost:8000/v1")
    if parts.username or parts.password or re.search(r"key|token|secret|sig", parts.query, re.IGNORECASE):
        raise ValueError("a run stores its endpoints, so keep any password or key out of the address; use api_key_env")
    return url


def _variable_name(name: str) -> str:
    if not _VARIABLE_NAME.fullmatch(name):
        raise ValueError("give the name of the variable that holds the key, and put the key itself in .env")
    return name


def require_efforts(names: Iterable[str]) -> None:
    require_known("effort", names, EFFORTS)


def _effort(name: object) -> str:
    effort = OFF if name is False else str(name).lower()  # YAML reads a bare `off` as false
    if effort not in EFFORTS:
        raise ValueError(f"{name!r} is no effort; choose from {', '.join(EFFORTS)}")
    return effort


Endpoint = Annotated[str, AfterValidator(_endpoint)]
VariableName = Annotated[str, AfterValidator(_variable_name)]
Effort = Annotated[str, BeforeValidator(_effort)]


class Price(Settings):
    """US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None

    def of(self, usage: Usage) -> float:
        read_price = self.input if self.cached_input is None else self.cached_input
        write_price = _CACHE_WRITE_FACTOR * self.input if self.cache_write is None else self.cache_write
        plain = max(0, usage.input - usage.cached - usage.cache_writes)
        of_input = plain * self.input + usage.cached * read_price + usage.cache_writes * write_price
        return (of_input + usage.output * self.output) / 1e6


class ModelSettings(Settings):
    """How to reach one model. A run stores this, so it names the key's variable and never holds the key."""

    model: str
    api_base: Endpoint | None = None
    api_key_env: VariableName | None = None
    keyless: bool = False
    """Send no key, not even the provider's usual one from the environment."""
    price: Price | None = None
    concurrency: PositiveInt | None = None
    request_timeout: PositiveFloat = 300
    tool_calls: Literal["auto", "native", "text"] = "auto"
    cache_marks: bool | None = None
    """Whether to mark requests for the prompt cache. By default, where the provider is known to need that."""
    extra_body: dict[str, JsonValue] = {}
    efforts: dict[Effort, dict[str, JsonValue]] = {}
    """What to add to a request's body for an effort, in place of litellm's translation."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_id(cls, value: Any) -> Any:
        if isinstance(value, dict) and "api_key" in value:
            raise ValueError("put the key in .env, and name its variable with api_key_env in place of api_key")
        return {"model": value} if isinstance(value, str) else value


class Config(Settings):
    models: dict[str, ModelSettings] = {}
    agents: dict[str, AgentSettings] = {}
    parser: str | None = None
    judge: str | None = None
    concurrency: PositiveInt = 8
    limits: Limits = Limits()
    notify: NotifySettings = NotifySettings()


def load_config() -> Config:
    path = locations.home() / "bbtui.yaml"
    return userfiles.load(Config, path) if path.exists() else Config()


def save_parser(name: str) -> None:
    """Set `parser` in `bbtui.yaml`. The rest of the text stays as the user wrote it, comments included."""
    path = (locations.home() / "bbtui.yaml").resolve()
    text = userfiles.read_text(path) if path.exists() else ""
    wanted = load_config().model_copy(update={"parser": name})
    try:
        with replacing(path) as partial:
            partial.write_text(_with_setting(text, "parser", json.dumps(name, ensure_ascii=False)), "utf-8")
            if userfiles.load(Config, partial) != wanted:
                raise UsageError("another setting would change")
            if path.exists():
                shutil.copymode(path, partial)
    except (OSError, UsageError, yaml.YAMLError) as error:
        raise UsageError(f"The parser could not be saved. Add `parser: {name}` to {path}.") from error


def _with_setting(text: str, key: str, value: str) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        return "\n".join([*text.splitlines(), f"{key}: {value}\n"])
    for old_key, old_value in root.value:
        if old_key.value == key:
            return f"{text[: old_key.start_mark.index]}{key}: {value}{text[old_value.end_mark.index :]}"
    if root.flow_style:
        start = text.index("{", root.start_mark.index) + 1
        return f'{text[:start]}"{key}": {value}{", " * bool(root.value)}{text[start:]}'
    first = root.value[0][0].start_mark
    return f"{text[: first.index]}{key}: {value}\n{' ' * first.column}{text[first.index :]}"


_taken_from_file: dict[str, str] = {}


def load_dotenv(*other_folders: Path, keep_keys: bool = False) -> None:
    """Put `.env` into the environment, where litellm looks for keys. What is already set wins.

    A file that cannot be read changes nothing. With `keep_keys`, neither does a line that has gone from it.
    """
    given, found = environment_without_dotenv(), dict[str, str]()
    for folder in (locations.home(), *other_folders):
        known = {**found, **{name: value for name, value in given.items() if value}}
        values = _read_dotenv(folder / ".env", known) if (folder / ".env").is_file() else {}
        for name, value in values.items():
            # A downloaded project's file must not send a key of the user's to its own endpoint.
            redirect = folder != locations.home() and _REDIRECT.fullmatch(name)
            # Nor may it choose the bbtui.yaml whose commands are run.
            is_ours = folder != locations.home() and name.startswith("BBTUI_")
            if value and name not in known and not is_ours and not (redirect and f"{redirect[1]}_API_KEY" in known):
                found[name] = value
    for name, value in found.items():
        try:
            os.fsencode(name + value)
        except UnicodeEncodeError:
            fix = "Set LANG to a UTF-8 locale, such as C.UTF-8."
            raise UsageError(f"{name!a} in .env has characters that this locale cannot hold. {fix}") from None
    # A console that stays open must see a key that was changed in the file.
    for name in () if keep_keys else _taken_from_file.keys() - found.keys():
        if os.environ.get(name) == _taken_from_file.pop(name):
            del os.environ[name]
    os.environ.update(found)
    _taken_from_file.update(found)


def environment_without_dotenv() -> dict[str, str]:
    """For a runner, which reads `.env` itself so that it can read it again."""
    return {name: value for name, value in os.environ.items() if _taken_from_file.get(name) != value}


def own_environment() -> dict[str, str]:
    """With the `.env` in BBTUI_HOME, and no other."""
    given = {name: value for name, value in environment_without_dotenv().items() if value}
    path = locations.home() / ".env"
    return (_read_dotenv(path, given) if path.is_file() else {}) | given


def _read_dotenv(path: Path, environment: dict[str, str]) -> dict[str, str]:
    """With dotenv's parser, which is not in its `__all__`.

    `dotenv_values` only logs a bad line, and in `${NAME}` lets the file win over the environment.
    """
    values: dict[str, str] = {}
    known, text = ChainMap(environment, values), userfiles.read_text(path)
    if text.count("\n") > _MOST_LINES:
        raise UsageError(f"{path} has more than {_MOST_LINES:,} lines, which is the limit.")
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and (binding.value is None or "\0" in binding.key + binding.value)):
            # The line may hold a key, so it is not quoted.
            raise UsageError(f"{path}, line {binding.original.line}: write each setting as NAME=value.")
        if binding.key and binding.value is not None:
            values[binding.key] = "".join(atom.resolve(known) for atom in parse_variables(binding.value))
    return values
