"""A rough idea of what a run will cost, without importing litellm."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Role, Usage
from bbcore.models.config import ModelSettings
from bbcore.models.listing import price_of
from bbcore.paradigms.registry import needs_of
from bbcore.runner.like import Like
from bbcore.runner.past_usage import PastTry, past_tries
from bbcore.runner.plan import ParserNeeded, arms_of, configuration, parser_and_judge
from bbcore.runner.spec import RunSpec
from bbcore.scoring.parser import RULES
from bbcore.store.arms import Arm
from bbcore.suite.vocabulary import own_subset_id, subset_id

# Assumed, not measured.
_HELPERS: dict[Role, Usage] = {"parser": Usage(1_200, 300), "judge": Usage(1_500, 300)}
_REASONING = {"low": 2_000, "medium": 6_000, "high": 15_000, "xhigh": 30_000}
_NOT_CHOSEN = "the parser"
_FEWEST_TO_LEARN_FROM = 3


class Estimate(NamedTuple):
    dollars: float
    """For the models that have a price."""
    tokens: int
    unpriced: list[str]
    basis: str = "assumed"
    """The weakest that the count of any target's tokens has: `assumed`, `other_models` or `same_models`."""


class _Share(NamedTuple):
    """One role's in one attempt."""

    tokens: float
    dollars: float | None
    basis: str


def estimate_cost(spec: RunSpec, instances: int) -> Estimate:
    """From the most similar attempts of earlier runs, or else from assumed token counts. A budget bounds the cost."""
    like = Like(spec) if spec.like else None
    spec = like.spec if like else spec
    config, _ = configuration(spec.official)
    config = like.config(config) if like else config
    try:
        parser, judge = parser_and_judge(spec, config, [model for model in spec.models if not is_baseline(model)], [])
    except ParserNeeded:
        parser, judge = _NOT_CHOSEN, _NOT_CHOSEN
    past, shares, bases = past_tries(), list[tuple[str, _Share]](), set[str]()
    for arm in arms_of(spec):
        version = like.folder.manifest.paradigm_versions.get(arm.paradigm) if like else None
        names: dict[Role, str | None] = {"target": arm.model, "parser": parser, "judge": judge}
        for role, name in names.items():
            if name and name != RULES and not is_baseline(name):
                settings = config.models.get(name) or ModelSettings(model=name)
                alike = _alike(past, role, arm, version or needs_of(arm.paradigm).version)
                shares.append((name, share := _share(role, arm, settings, alike, _is_selected_by(spec))))
                bases.update([share.basis] if role == "target" else [])
    attempts = instances * spec.repeats
    return Estimate(
        attempts * sum(share.dollars or 0 for _, share in shares),
        round(attempts * sum(share.tokens for _, share in shares)),
        list(dict.fromkeys(name for name, share in shares if share.dollars is None)),
        next(
            (basis for basis in ("other_models", "same_models") if basis in bases and "assumed" not in bases), "assumed"
        ),
    )


def _alike(past: Sequence[PastTry], role: Role, arm: Arm, version: int) -> list[PastTry]:
    if role != "target":
        return [one for one in past if role in one.models]
    wanted = arm.paradigm, arm.effort, version
    return [one for one in past if (one.record.paradigm, one.record.effort, one.version) == wanted]


def _is_selected_by(spec: RunSpec) -> Callable[[PastTry], bool]:
    subsets = [*map(own_subset_id if spec.cases else subset_id, spec.subsets)]
    filters = {"task": spec.tasks, "subset": subsets, "track": spec.tracks, "difficulty": spec.difficulties}
    return lambda one: (
        one.official == bool(spec.official)
        and all(getattr(one.record, key) in names for key, names in filters.items() if names)
    )


def _share(
    role: Role, arm: Arm, settings: ModelSettings, alike: Sequence[PastTry], is_selected: Callable[[PastTry], bool]
) -> _Share:
    price = price_of(settings)
    # A name with no provider is stored with the one that --api-base gave it.
    own = [one for one in alike if one.models[role].model in (settings.model, f"openai/{settings.model}")]
    for basis, tries in (("same_models", own), ("other_models", alike)):
        selected = list(filter(is_selected, tries))
        if len(tries := selected if len(selected) >= _FEWEST_TO_LEARN_FROM else tries) < _FEWEST_TO_LEARN_FROM:
            continue
        usages, costs = [one.usage(role) for one in tries], []
        for one, usage in zip(tries, usages, strict=True):
            if basis == "other_models":  # whose cache says nothing of this one's
                costs.append(price and price.of(Usage(usage.input, usage.output)))
            elif usage.cost is not None and one.models[role].price == settings.price:
                costs.append(usage.cost)  # as billed
            else:
                costs.append(price and price.of(usage))
        dollars = None if None in costs else fmean(cost or 0 for cost in costs)
        return _Share(fmean(usage.tokens for usage in usages), dollars, basis)
    usage = _HELPERS.get(role) or needs_of(arm.paradigm).typical_usage + Usage(output=_REASONING.get(arm.effort, 0))
    return _Share(usage.tokens, price.of(usage) if price else None, "assumed")
