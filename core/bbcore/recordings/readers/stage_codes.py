"""Turning a file's labels into stages. Integer codes need a stated map."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.base.files import shorten
from bbcore.recordings.nights import Stages
from bbcore.recordings.stages import STAGES, UNSCORED, stage_or_unscored


class UnknownCodes(UsageError):
    def __init__(self, codes: list[str]) -> None:
        listed = ", ".join(repr(shorten(code, 40)) for code in codes[:12])
        super().__init__(
            f"Give stage_map for the codes {listed}: datasets differ, so they are never guessed. "
            f"Write each as code=stage, with {', '.join(STAGES)}, or ? for unscored."
        )
        self.codes = codes


def parse_stage_map(entries: Sequence[str]) -> dict[str, str]:
    if any(not re.search("[=:]", entry) for entry in entries):
        raise UsageError("Write each entry of the stage map as code=stage, as in 0=W.")
    return dict(re.split("[=:]", entry, maxsplit=1) for entry in entries)


def annotated_stage(label: str) -> str | None:
    """Among annotations, a note such as `Artifact` marks an event within an epoch, and does not unscore it."""
    stage = stage_or_unscored(label)
    return None if stage == UNSCORED and not re.search(r"stage|time|\?|unscored", label, re.IGNORECASE) else stage


def code_of(label: str) -> str:
    try:
        return f"{float(label.replace(',', '.')):g}"
    except ValueError:
        return label.strip().upper()


def checked_map(stage_map: Mapping[str, str]) -> dict[str, str]:
    codes = {}
    for code, name in stage_map.items():
        if (stage := stage_or_unscored(name)) is None:
            raise UsageError(f"stage_map: {name!r} is no stage. Write code=stage with {', '.join(STAGES)} or ?.")
        codes[code_of(code)] = stage
    return codes


def translated(labels: Sequence[str], codes: dict[str, str]) -> Stages:
    stages = {label: codes.get(code_of(label)) or stage_or_unscored(label) for label in set(labels)}
    if strange := sorted({code_of(label) for label, stage in stages.items() if stage is None}):
        raise UnknownCodes(strange)
    return np.array([stages[label] for label in labels], dtype="U3")
