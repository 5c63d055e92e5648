"""Answering the shell's request for completions.

Typer's scripts ask. Typer would load every command to answer, which takes over a second, so a cached outline does.
"""

import json
import os
import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from bbcore.api.facades import names

Outline = dict[str, Any]
_LISTS: dict[str, Callable[[], list[str]]] = {
    **dict.fromkeys(("RUN", "A", "B"), names.runs),
    **dict.fromkeys(("--task", "debug instance"), names.tasks),
    **dict.fromkeys(("--dataset", "data fetch names", "data remove name"), names.datasets),
    **dict.fromkeys(("--model", "--parser", "--judge", "MODEL"), names.models),
}
"""By a parameter's flag, its placeholder, or its command and name."""
_PLAIN = re.compile(r"[^\x00-\x1f!\"#$&'()*;<>?\[\\\]`{|}~]+")
"""A shell evaluates what it is offered, and a run's folder can have any name."""


def complete(shell: str) -> int:
    """For bash, zsh or fish. Gives the exit code. Where nothing is offered, the shell offers files."""
    if shell == "bash":
        words = [*_split(os.environ.get("COMP_WORDS", "")), ""][: int(os.environ.get("COMP_CWORD", 0)) + 1]
    else:
        words = _split(os.environ.get("_TYPER_COMPLETE_ARGS", "") + "\0")  # which keeps an empty last word
    start = words[-1].removesuffix("\0")
    offers = [one for one in _offers(_cached_outline(), words[1:-1], start) if one.startswith(start)]
    offers = list(filter(_PLAIN.fullmatch, offers))
    if shell == "zsh":
        print(shlex.join(["compadd", "--", *offers]) if offers else "_files")
    elif os.environ.get("_TYPER_COMPLETE_FISH_ACTION") == "is-args":
        return int(not offers)
    else:
        print(*(one.replace(" ", "\\ ") if shell == "bash" else one for one in offers), sep="\n")
    return 0


def _split(line: str) -> list[str]:
    for closing in ("", '"', "'"):
        with suppress(ValueError):
            return shlex.split(line + closing)
    return line.split()


def _offers(command: Outline, before: Sequence[str], start: str) -> list[str]:
    awaiting, place = None, 0
    for word in before:
        if awaiting:
            awaiting = awaiting if word == "=" else None  # bash makes three words of --task=NAME
        elif word.startswith("-"):
            awaiting = command["flags"].get(word)
        elif word in command["commands"]:
            command = command["commands"][word]
        else:
            place += 1
    if not awaiting and start.startswith("-"):
        return [*command["flags"], "--help"]
    arguments = command["arguments"]
    values = awaiting or next(
        (one for n, one in enumerate(arguments) if n == place or (n < place and one["repeats"])), None
    )
    if not values:
        return list(command["commands"])
    return _LISTS[values["listed"]]() if values["listed"] else list(values["choices"])


def _cached_outline() -> Outline:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    stamp, path = [f"{source} {source.stat().st_mtime_ns}" for source in sources], names.outline_path()
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (cached := json.loads(path.read_bytes()))["stamp"] == stamp:
            return dict(cached["outline"])
    import typer

    from bbtui.cli.main import app

    outline = _outline(typer.main.get_command(app), (), _choices())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"stamp": stamp, "outline": outline}))
    return outline


def _choices() -> dict[str, Sequence[str]]:
    from bbcore.api.facades.basics import DIFFICULTY_WEIGHTS, SUBSETS, TRACKS, short_subset
    from bbcore.api.facades.planning import BACKENDS, BUILT_IN, EFFORTS
    from bbtui.cli.debug import ACTIONS

    return {
        "--difficulty": list(DIFFICULTY_WEIGHTS),
        "--effort": EFFORTS,
        "--paradigm": BUILT_IN,
        "--sandbox": ["auto", *BACKENDS],
        "--subset": list(map(short_subset, SUBSETS)),
        "--track": list(TRACKS),
        "step action": ACTIONS,
    }


def _outline(command: Any, path: tuple[str, ...], choices: dict[str, Sequence[str]]) -> Outline:
    """A flag that takes no value has None."""
    flags, arguments = dict[str, Outline | None](), []
    for one in (one for one in command.params if not one.hidden):
        own = [*one.opts, *one.secondary_opts] if one.param_type_name == "option" else []
        keys = [*own, (one.metavar or "").strip("[]."), " ".join((*path, one.name))]
        values = {
            "repeats": one.nargs == -1,
            "listed": next((key for key in keys if key in _LISTS), None),
            "choices": next((choices[key] for key in keys if key in choices), []),
        }
        flags |= dict.fromkeys(own, None if own and one.is_flag else values)
        arguments += [] if own else [values]
    below = {name: _outline(one, (*path, name), choices) for name, one in getattr(command, "commands", {}).items()}
    return {"flags": flags, "arguments": arguments, "commands": below}
