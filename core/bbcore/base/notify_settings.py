"""`notify` in `bbtui.yaml`: the user's command that is told how a run is going."""

from typing import Annotated, Any

from pydantic import Field, PositiveFloat, StringConstraints, model_validator

from bbcore.base.userfiles import Settings

VARIABLE = "BBTUI_NOTIFY"
"""It holds a command for the shell, which takes the place of the configured one."""
NO_COMMAND = "none"


class NotifySettings(Settings):
    command: str = ""
    error_rate: Annotated[float, Field(ge=0, le=1)] = 0.2
    timeout: PositiveFloat = 60
    env: list[Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]] = []
    """The further variables that the command gets."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_command(cls, value: Any) -> Any:
        return {"command": value} if isinstance(value, str) else value
