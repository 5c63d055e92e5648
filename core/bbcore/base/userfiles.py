"""Reading files that people save by hand, with errors that name the file, the place and the fix."""

import json
import re
from collections.abc import Hashable
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from bbcore.base.errors import UsageError, nearest
from bbcore.base.files import shorten, strict_json

SETTINGS_MB, CASE_MB, DATA_MB = 4, 16, 1024
"""The largest YAML file or task's code; official case; and table, result file or file for `verify`."""
MOST_VALUES, CARD_VALUES = 100_000, 500_000
MOST_DEPTH = 100
_LONGEST_VALUE = 100_000
_TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep"
# Among all encodings, a short file with one µ or é cannot be told apart.
_ENCODINGS = ("utf-16", "cp1252", "gb18030")
_MAY_NOT_BE_STRICT = re.compile(r"NaN|Infinity|\\u[dD]|[eE]\+?\d{3}")
_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Settings(BaseModel):
    """A part of a user's file. A misspelt key is an error, so that it is never silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


SettingsT = TypeVar("SettingsT", bound=BaseModel)


def decode_text(raw: bytes) -> str:
    """Text in UTF-8, UTF-16, Windows-1252 or GBK, with any line ending."""
    return raw.decode(encoding_of(raw), "replace").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(raw: bytes) -> str:
    # For one stray byte chardet rules UTF-8 out, which would garble every other letter.
    valid = len(raw.decode("utf-8", "ignore").encode())
    if valid - len(raw.decode("ascii", "ignore")) > 4 * (len(raw) - valid - 1):
        return "utf-8-sig"
    import chardet

    return chardet.detect(raw, max_bytes=len(raw), include_encodings=_ENCODINGS)["encoding"] or "cp1252"


def read_text(path: Path, most_mb: int = SETTINGS_MB) -> str:
    too_large = UsageError(f"{path} is larger than {most_mb:,} MB, which is the limit.")
    try:
        if path.stat().st_size > most_mb * 2**20:
            raise too_large
        with path.open("rb") as file:
            # A pipe states no size. Asking for the most at once would allocate it for each of many small files.
            raw = b"".join(islice(iter(lambda: file.read(2**16), b""), 16 * most_mb + 1))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > most_mb * 2**20:
        raise too_large
    return decode_text(raw)


class _UniqueKeyLoader(_Loader):  # type: ignore[misc]
    """PyYAML keeps the last of two equal keys and says nothing."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"{shorten(key.value, 60)!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        mapping: dict[Hashable, Any] = super().construct_mapping(node, deep)
        return mapping


# A run named 2026-01-05 is text, not a date.
_UniqueKeyLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _check_yaml_limits(text: str, path: Path, most_values: int) -> None:
    """While parsing, before anything is built: a few lines of aliases can stand for billions of values, or a loop."""
    values = characters = 0
    anchors: dict[str | None, tuple[int, int, int]] = {}  # what each stands for: values, characters and levels
    opened: list[tuple[str | None, int, int]] = []
    deepest = [0]  # within the document, and within each open collection
    for event in yaml.parse(text, _Loader):
        problem = ""
        if isinstance(event, yaml.CollectionStartEvent):
            anchors[event.anchor] = (most_values, 0, 0)
            opened.append((event.anchor, values, characters))
            deepest.append(len(opened))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, values_before, characters_before), depth = opened.pop(), deepest.pop()
            anchors[anchor] = (values - values_before, characters - characters_before, depth - len(opened))
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, yaml.AliasEvent):
            more_values, more_characters, levels = anchors.get(event.anchor, (0, 0, 0))
            values, characters = values + more_values, characters + more_characters
            deepest[-1] = max(deepest[-1], len(opened) + levels)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = (1, len(event.value), 0)
            values, characters = values + 1, characters + len(event.value)
            if len(event.value) > _LONGEST_VALUE:
                problem = f"a value is longer than {_LONGEST_VALUE:,} characters"
        if deepest[-1] > MOST_DEPTH:
            problem = _TOO_DEEP
        elif values > most_values:
            problem = f"with its aliases it holds more than {most_values:,} values"
        elif characters > SETTINGS_MB * 2**20:
            problem = f"with its aliases it is larger than {SETTINGS_MB} MB"
        if problem:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise UsageError(f"{path}, line {line}: {problem}, which is the limit.")


def read_yaml(path: Path, most_values: int = MOST_VALUES) -> dict[str, Any]:
    """The settings in a YAML file. A key with nothing after it counts as absent."""
    text = read_text(path).replace("\u00a0", " ")  # as pasted from a web page
    try:
        _check_yaml_limits(text, path, most_values)
        documents = [found for found in yaml.load_all(text, _UniqueKeyLoader) if found is not None]
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line if error.problem_mark else 0
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and can reach its own limit first
            raise UsageError(f"{path}, line {number + 1}: {_TOO_DEEP}, which is the limit.") from error
        tabbed = re.match(" *\t", "".join(text.split("\n")[number : number + 1]))
        fix = "Indent with spaces, not tabs." if tabbed else "Fix the YAML there."
        raise UsageError(f"{path}, line {number + 1}: {shorten(str(error.problem), 160)}. {fix}") from error
    except (
        yaml.YAMLError,
        ValueError,
        LookupError,
        OverflowError,
    ) as error:  # the last three from tags, as in !!bool x
        raise UsageError(f"{path} is not YAML: {shorten(str(error), 120)}") from error
    if not documents:
        return {}
    if len(documents) > 1 or not isinstance(documents[0], dict):
        raise UsageError(f"{path} must hold one set of `key: value` lines.")
    return {str(key): value for key, value in documents[0].items() if value is not None}


def read_json(path: Path, most_mb: int = CASE_MB, most_values: int | None = MOST_VALUES) -> Any:
    """The value in a JSON file, made strict. Python's own writer puts a bare NaN in files."""
    text = read_text(path, most_mb)
    try:
        value = parse_json(text, path, most_values)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}. Fix the JSON there.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not JSON that can be read: {shorten(str(error), 120)}") from error
    # Rebuilding every value of thousands of files takes seconds, so that is done only where it could matter.
    return strict_json(value) if _MAY_NOT_BE_STRICT.search(text) else value


def parse_json(text: str, source: object, most_values: int | None = MOST_VALUES) -> Any:
    """Raises `UsageError` past a limit, and `ValueError` for what is not JSON."""
    too_deep = UsageError(f"{source}: {_TOO_DEEP}, which is the limit.")
    try:
        value = json.loads(text)
    except RecursionError:
        raise too_deep from None
    level, values = [value] if isinstance(value, dict | list) else [], 0
    for _ in range(MOST_DEPTH):
        values += sum(map(len, level))
        if most_values and values > most_values:
            raise UsageError(f"{source}: it holds more than {most_values:,} values, which is the limit.")
        parts = (part for one in level for part in (one.values() if isinstance(one, dict) else one))
        if not (level := [part for part in parts if type(part) in (dict, list)]):
            return value
    raise too_deep


def validate(model: type[SettingsT], values: object, source: object) -> SettingsT:
    """Build `model` from `values`, or say which value of `source` is wrong."""
    try:
        return model.model_validate(values, context={"source": source})
    except ValidationError as error:
        raise explain(model, error, source) from error


def explain(model: type[BaseModel], error: ValidationError, source: object) -> UsageError:
    # A misspelt key also makes the right one missing; the misspelling is the cause.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    place = ".".join(shorten(str(part), 60) for part in first["loc"])
    if first["type"] == "extra_forbidden":
        suggestion = nearest(str(first["loc"][-1]), _keys(model))
        problem = "unknown key. " + (f"Did you mean {suggestion!r}?" if suggestion else "Remove it.")
    elif first["type"] == "model_type":
        problem = "this must be a set of keys and values."
    else:
        problem = shorten(first["msg"].removeprefix("Value error, "), 400).rstrip(".") + "."
    return UsageError(": ".join(part for part in (str(source), place, problem) if part))


def load(model: type[SettingsT], path: Path, most_values: int = MOST_VALUES) -> SettingsT:
    return validate(model, read_yaml(path, most_values), path)


def load_ours(model: type[SettingsT], path: Path) -> SettingsT:
    """A file that we ship, and so need not check."""
    return validate(model, yaml.load(path.read_bytes(), _Loader), path)


def _keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    return [key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", {})]
