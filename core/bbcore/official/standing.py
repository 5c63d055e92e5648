"""How a run of the official cases stands to the paper's: how much it covers, and what it did otherwise."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bbcore.base.limits import Limits
from bbcore.base.wording import share
from bbcore.models.config import OFF
from bbcore.official.checkout import how_it_differs
from bbcore.sandbox.images import AUTHORS_VERSIONS
from bbcore.store.attempts import Attempt, Attempts
from bbcore.store.formats import Manifest
from bbcore.suite.vocabulary import SUBSETS

INSTANCES = dict(zip(SUBSETS, (950, 1025, 1035, 1095), strict=True))
PUBLISHED = {
    "Claude Opus 5": {"CodeAct": 76.25, "BrainAgent": 71.95},
    "Gemini 3.6 Flash": {"CodeAct": 57.17, "BrainAgent": 73.57},
}
"""Overall scores, from the paper."""
_OFFICIAL_TASK = re.compile(r".+-case\d+")
_SCORING = "A parser's or judge's unreadable reply is asked for again, and what is still at fault scores 0 as a whole."
_ALWAYS = (
    "Code runs in Python with IPython's magics, not in a Jupyter kernel.",
    "No stop sequence is sent, only a reply's first block counts, and reasoning is never taken as the answer.",
    "Requests are retried more often, and waiting does not count as the attempt's time.",
    _SCORING,
)


def is_official(manifest: Manifest, attempts: Sequence[Attempt]) -> bool:
    """An imported file may also be an export of our own suite."""
    if manifest.official_root or not manifest.imported_from:
        return bool(manifest.official_root)
    return bool(attempts) and bool(Attempts.of(attempts).column("task").test(_OFFICIAL_TASK.fullmatch).all())


def is_whole(planned: Mapping[str, int], repeats: int, ended: int) -> bool:
    """For one arm, whose attempts `planned` counts by subset."""
    is_planned = all(planned.get(subset, 0) >= repeats * count for subset, count in INSTANCES.items())
    return is_planned and ended >= sum(planned.values())


def standing_of(manifest: Manifest, attempts: Sequence[Attempt], arms: int | None = None) -> dict[str, Any] | None:
    """None for a run of another suite. An instance is covered once all its attempts have ended.

    `arms` is how many of the run's the attempts are of, if not all.
    """
    if manifest.debug or not is_official(manifest, attempts):
        return None
    slots = (arms or len(manifest.arms)) * manifest.repeats
    ended = Counter(Attempts.of(attempts).columns("subset", "instance").tolist())
    counts = Counter(subset for (subset, _), count in ended.items() if count >= slots)
    covered = [
        {"subset": subset, "instances": counts[subset], "of": whole, "share": min(counts[subset] / whole, 1)}
        for subset, whole in INSTANCES.items()
    ]
    complete = all(one["share"] == 1 for one in covered)
    published = [
        {"model": model, "paradigm": paradigm, "overall": score}
        for model, scores in PUBLISHED.items()
        for paradigm, score in scores.items()
    ]
    return {
        "protocol": protocol_of(manifest),
        "complete": complete,
        "covered": covered,
        "differences": list(_differences(manifest)),
        "published": published if complete else [],
    }


def protocol_of(manifest: Manifest) -> str:
    return "imported" if manifest.imported_from else "official" if manifest.protocol else "bbtui"


def in_words(standing: Mapping[str, Any] | None, *, differences: bool = True) -> list[str]:
    if not standing:
        return []
    shares = ", ".join(
        f"{SUBSETS[one['subset']]} {one['instances']:,} of {one['of']:,} ({share(one['share'])})"
        for one in standing["covered"]
    )
    scope = "The whole benchmark" if standing["complete"] else "Only a part of the benchmark"
    lines = [f"{scope}: {shares}."]
    lines += [f"Differences from the authors' harness: {' '.join(standing['differences'])}"] * differences
    if standing["complete"]:
        scores = (
            f"{model}, " + " and ".join(f"{score} under {paradigm}" for paradigm, score in scores.items())
            for model, scores in PUBLISHED.items()
        )
        lines.append(f"The paper's overall scores, to set beside the Err=0 column: {'; '.join(scores)}.")
    return lines


def _differences(manifest: Manifest) -> Iterator[str]:
    if manifest.imported_from:
        yield "The attempts were imported, so they are as the harness that wrote the file made them."
        if manifest.rescores:
            yield "bbtui has scored them again, but for the checks of files."
            yield from [_SCORING] * bool(manifest.models)
        return
    yield from _of_the_protocol(manifest)
    for paradigm in dict.fromkeys(arm.paradigm for arm in manifest.arms if arm.paradigm != "codeact"):
        is_ours = paradigm == "brainagent"
        yield (
            "BrainAgent and its tools are our reconstruction." if is_ours else f"{paradigm} is not one of their agents."
        )
    versions = manifest.sandbox_versions or manifest.versions
    others = [
        f"{name} {versions.get(name, 'absent')} (theirs {theirs})"
        for name, theirs in AUTHORS_VERSIONS.items()
        if not f"{versions.get(name)}.".startswith(f"{theirs}.")
    ]
    if others:
        yield f"Versions: {', '.join(others)}."
    theirs, ours = Limits().model_dump(), manifest.limits.model_dump()
    if changed := [f"{name} {ours[name]} (by default {theirs[name]})" for name in theirs if ours[name] != theirs[name]]:
        yield f"Limits: {', '.join(changed)}."
    if any(arm.effort != OFF for arm in manifest.arms):
        yield "Reasoning was asked for, which they switch off."
    if manifest.stored_prompts:
        yield f"The prompt was changed: {', '.join(manifest.stored_prompts)}."
    if manifest.sandbox == "none":
        yield "The code was not confined, and could read the references."
    if manifest.parser not in manifest.models:
        yield "Reports were parsed by rules, not by a model."
    if manifest.judge != manifest.parser:
        yield "The judge is not the parser." if manifest.judge else "There was no judge, so its checks score 0."
    yield from _ALWAYS


def _of_the_protocol(manifest: Manifest) -> Iterator[str]:
    if not (protocol := manifest.protocol):
        yield "The prompts are in our wording, not theirs (see --protocol official)."
    else:
        yield "The query's last paragraph, on where files go, and the notices between turns are in our wording."
        yield from filter(None, [how_it_differs(protocol.revision)])
        if protocol.absent:
            yield f"Their prompts were read without {', '.join(protocol.absent)} installed."
    if not (protocol and protocol.mounted):
        yield "The code had input/ in a temporary folder, not /input and /workspace."
