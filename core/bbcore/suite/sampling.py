"""Drawing a task's parameters, and an excerpt of a long recording."""

import random
from collections.abc import Sequence
from typing import Any

from bbcore.recordings.datasets.survey import Survey
from bbcore.recordings.nights import EPOCH_SECONDS, asleep
from bbcore.recordings.sources import Source
from bbcore.suite.kit.nights import main_sleep
from bbcore.suite.needs import Needs
from bbcore.suite.task import Parameter

PADDING_SECONDS = 3
"""Many recordings end in padding, so no window reaches this far."""


def draw_excerpt(source: Source, needs: Needs, rng: random.Random) -> tuple[int, Source]:
    """Its start, and the excerpt. That of a scored night lies in its main sleep."""
    if not source.channels or needs.longest is None or source.seconds <= needs.longest:
        return 0, source
    first, end = 0, source.seconds // EPOCH_SECONDS
    if source.scorings and asleep(source.scorings[0]).any():
        first, end = main_sleep(source.scorings[0])
    last = max(0, end * EPOCH_SECONDS - needs.longest) // EPOCH_SECONDS
    start = rng.randint(min(first, last), last) * EPOCH_SECONDS
    return start, source.between(start, start + needs.longest)


def draw_parameter(parameter: Parameter, needs: Needs, surveys: Sequence[Survey], rng: random.Random) -> Any:
    if parameter.choice:
        return rng.choice(parameter.choice)
    if parameter.window:
        room = min(survey.seconds for survey in surveys) - PADDING_SECONDS
        seconds = rng.choice([length for length in parameter.window if length <= room] or [min(parameter.window)])
        start = rng.randint(0, max(0, room - seconds))
        return {"start": start, "end": start + seconds, "seconds": seconds}
    names = needs.shared_channels(surveys, parameter.channel or "eeg")
    return rng.sample(names, parameter.count) if parameter.count else rng.choice(names)
