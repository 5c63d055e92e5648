"""A check as a task's YAML file states it. Its other keys are the options of its mode."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import ConfigDict, Field, PositiveFloat, model_validator

from bbcore.base import userfiles
from bbcore.base.errors import UsageError, nearest
from bbcore.base.userfiles import Settings
from bbcore.checks.mode import Mode
from bbcore.checks.registry import DEFAULT_MODES, MODES
from bbcore.checks.verdict import Unit
from bbcore.suite.twins import Twin

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class CheckSpec(Settings):
    model_config = ConfigDict(extra="allow")

    id: Name
    unit: Unit
    weight: PositiveFloat
    mode: str | None = None
    field: Name | None = None
    """The field to check, where that is not the check's own id."""
    describe: str = ""
    """What the parser is told to look for. It must not give the answer away."""
    twin: Twin | None = None
    """In a task with twins, the one that it applies to, if not both."""
    follows_from: list[Name] = []
    """For a label: the numeric checks whose values decide it. Only the rules for causes use it."""

    @cached_property
    def rule(self) -> Mode:
        modes = {name: mode for name, mode in MODES.items() if self.unit == mode.UNIT}
        mode = modes.get(self.mode or DEFAULT_MODES.get(self.unit, ""))
        known = [*type(self).model_fields, *(key for one in modes.values() for key in one.model_fields)]
        for key in (key for key in self.model_extra or {} if key not in known):
            suggestion = nearest(key, known)
            raise UsageError(
                f"{key}: unknown key. " + (f"Did you mean {suggestion!r}?" if suggestion else "Remove it.")
            )
        if mode is None:
            raise UsageError(f"mode: give one of {', '.join(modes)}")
        for key in (key for key in self.model_extra or {} if key not in mode.model_fields):
            if owners := [name for name, other in modes.items() if key in other.model_fields]:
                raise UsageError(f"{key}: the mode {mode.NAME} has no such option. Remove it, or set mode: {owners[0]}")
        return userfiles.validate(mode, self.model_extra, "")

    @property
    def field_id(self) -> str:
        return self.field or self.id

    @model_validator(mode="after")
    def _has_a_mode_with_its_options(self) -> Self:
        try:
            _ = self.rule
        except UsageError as error:
            raise ValueError(str(error)) from error
        return self
