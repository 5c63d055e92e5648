"""The benchmark's fixed names."""

import re
from collections.abc import Collection
from typing import Literal

from bbcore.base.errors import UsageError, unknown

Difficulty = Literal["easy", "medium", "hard"]
Track = Literal["guided", "challenge"]
TRACKS: tuple[Track, ...] = ("guided", "challenge")

SUBSETS = {
    "foundational_analysis": "Foundational Analysis",
    "sleep_assessment": "Sleep Assessment",
    "neurocognitive_assessment": "Neurocognitive Assessment",
    "physiological_integration": "Physiological Integration",
}
OWN_SUBSET = "cases"
"""That of a table's rows which name none."""
LEGACY_NAMES = dict(
    zip(SUBSETS, ("NeuroBench-Core", "NeuroBench-Sleep", "NeuroBench-Emotion", "NeuroBench-Multi"), strict=True)
)
DIFFICULTY_WEIGHTS = {"easy": 1.0, "medium": 1.5, "hard": 2.0}
PASS_MARK = 90
"""The mean score with which a model passes a task, in an audit."""
NEAR_BEST_KNOWN = 5
"""A challenge attempt within this many points of the best known method is no failure."""
FIRST_TRY = "first_try"
"""The name of a challenge task's trap."""
# One of each difficulty in each subset, and all six units, so that the demo ends within a minute.
DEMO_TASKS = (
    "band_power", "preprocess_to_file", "coherence_network",
    "hypnogram_figure", "sleep_architecture", "spindle_detection",
    "frontal_asymmetry", "eye_state", "workload_index",
    "heart_rate", "cardiac_artifact", "heart_and_alpha",
)  # fmt: skip
SOLUTION_FAILS = "the solution fails on"


def short_subset(subset: str) -> str:
    return subset.partition("_")[0]


def subset_id(name: str, others: Collection[str] = ()) -> str:
    """The subset with this id, display name, first word or legacy name. `others` are those that a table has."""
    if subset := _standard_subset(name) or (_hyphenated(name) in others and _hyphenated(name)):
        return subset
    known = [*dict.fromkeys([*others, *SUBSETS])]
    raise unknown("subset", name, [*known, *map(short_subset, SUBSETS)], f"Choose from: {', '.join(known)}.")


def own_subset_id(name: str) -> str:
    """For a subset that a table names, which may be one of the four."""
    if _hyphenated(name) in ("", "overall"):
        raise UsageError(f"A subset cannot be called {name!r}. Choose another name.")
    return _standard_subset(name) or _hyphenated(name)


def _standard_subset(name: str) -> str | None:
    for subset, title in SUBSETS.items():
        if name.casefold() in (subset, title.casefold(), short_subset(subset), LEGACY_NAMES[subset].casefold()):
            return subset
    return None


def _hyphenated(name: str) -> str:
    """With no underscore, so that `short_subset` leaves it whole."""
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-")[:40]
