"""Checking flags against the settings that they stand for."""

import os
from collections.abc import Mapping
from typing import Annotated

import typer

from bbcore import UsageError
from bbcore.api.facades.planning import NOTIFY_VARIABLE, SettingsT, userfiles
from bbcore.api.facades.runs import RunFolder

Budget = Annotated[float | None, typer.Option(help="Pause once the run has cost this many dollars in all.")]
ApiBase = Annotated[str | None, typer.Option(help="The endpoint of every model named here.")]
ApiKeyEnv = Annotated[
    str | None, typer.Option(metavar="VARIABLE", help="The variable with the key for --api-base. Default: no key.")
]
Protocol = Annotated[
    str | None, typer.Option(help="With --official: bbtui (default), or official for the authors' prompts and paths.")
]
TokenBudget = Annotated[int | None, typer.Option(help="Pause once the run has taken this many tokens in all.")]
Notify = Annotated[
    str | None,
    typer.Option(metavar="COMMAND", help="Run this, with JSON as its input, at the end, at a hold or at many errors."),
]


def use_notify(command: str | None, folder: RunFolder | None = None) -> None:
    """It is no key of a spec, since specs and runs are handed on."""
    if command is None:
        return
    if not command.strip():
        raise UsageError("--notify: give a command, or none.")
    if folder and folder.is_live():
        raise UsageError(f"--notify is for a runner that starts, and {folder.name} has one. Stop it, or drop the flag.")
    os.environ[NOTIFY_VARIABLE] = command


def validate_flags(model: type[SettingsT], flags: Mapping[str, object]) -> SettingsT:
    """An error names the flag, which is spelt as its key."""
    try:
        return userfiles.validate(model, flags, "")
    except UsageError as error:
        key, _, problem = str(error).partition(":")
        flag = next((one for one in ("effort", "prompt") if key.startswith(f"{one}s")), key.replace("_", "-"))
        raise UsageError(f"--{flag}:{problem}") from error
