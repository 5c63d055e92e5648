"""What is said before and after a run is removed or renamed."""

from collections.abc import Mapping
from typing import Any

from rich.filesize import decimal as size

from bbcore.api.facades.basics import listed

Facts = Mapping[str, Any]


def before_removal(plan: Facts) -> str:
    if plan["link_to"]:
        what = f"{plan['run']} is a link. Only the link goes, and {plan['link_to']} stays."
    else:
        what = (
            f"{plan['run']} ({size(plan['bytes'])}) will be deleted for good, with its results, transcripts and notes."
        )
    return what + f" Its forks and repeats stay whole: {listed(plan['linked'])}." * bool(plan["linked"])


def removed(done: Facts) -> str:
    if done["link_to"]:
        return f"Removed the link {done['run']}. The run is still in {done['link_to']}."
    return f"Removed {done['run']}, which frees {size(done['bytes'])}."


def before_renaming(plan: Facts) -> str:
    linked = f", in its forks and repeats too: {listed(plan['linked'])}" * bool(plan["linked"])
    return f"{plan['was']} will be called {plan['run']}{linked}."


def renamed(done: Facts) -> str:
    return f"Renamed {done['was']} to {done['run']}."
