"""False findings of the paired test, and the power of the advised sample size: python benchmarks/paired_test.py

Subsets are uneven, and one has two tasks. Each trial draws new tasks, with their own weights and numbers of instances.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from bbcore.analysis import sample_size
from bbcore.analysis.estimates import Sample
from bbcore.analysis.intervals import Array
from bbcore.analysis.paired import Paired
from bbcore.analysis.sign_flips import LEVEL, corrected, flip_interval, p_value

LAYOUTS = {5: (2, 3), 10: (2, 3, 5), 40: (2, 6, 12, 20)}
Chances = Callable[[Generator, tuple[int, ...]], tuple[Array, Array]]


def _alike(a: float, b: float) -> Chances:
    return lambda rng, shape: (rng.beta(a, b, shape), rng.beta(a, b, shape))


def _mostly_tied(rng: Generator, shape: tuple[int, ...]) -> tuple[Array, Array]:
    solved = rng.uniform(size=shape) < 0.4
    return np.maximum(rng.uniform(size=shape), solved), np.maximum(rng.uniform(size=shape), solved)


def _unlike(rng: Generator, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """A steady model and an erratic one, both at 70. Their differences are skewed, against the test's premise."""
    return rng.beta(7, 3, shape), rng.beta(0.7, 0.3, shape)


# For each kind of pair with no true difference: the two sides' chances on each task.
WORLDS: dict[str, Chances] = {
    "middling": _alike(2, 2),
    "all or nothing": _alike(0.2, 0.2),
    "many ties": _mostly_tied,
    "steady against erratic": _unlike,
}


def _shares(weights: Array, layout: tuple[int, ...]) -> Array:
    parts = np.split(weights, np.cumsum(layout)[:-1], axis=-1)
    return np.concatenate([part / part.sum(axis=-1, keepdims=True) / len(layout) for part in parts], axis=-1)


def _tasks(rng: Generator, trials: int, tasks: int) -> tuple[Array, np.ndarray]:
    """Their shares, and how many checks they have in all."""
    instances = rng.integers(3, 25, (trials, tasks))
    return _shares(rng.choice([1, 1.5, 2], instances.shape) * instances, LAYOUTS[tasks]), 2 * instances


def false_findings(world: str, tasks: int, trials: int) -> float:
    rng = np.random.default_rng(0)
    shares, checks = _tasks(rng, trials, tasks)
    a, b = (100 * rng.binomial(checks, chance) / checks for chance in WORLDS[world](rng, shares.shape))
    return float(np.mean([p_value(terms) <= LEVEL for terms in shares * (b - a)]))


def false_stars(tasks: int, trials: int, models: int = 4) -> float:
    """How often a leaderboard of equal models has any star against its best."""
    rng = np.random.default_rng(0)
    shares, checks = _tasks(rng, trials, tasks)
    scores = shares * 100 * rng.binomial(checks, rng.beta(2, 2, (models, *shares.shape))) / checks
    starred = []
    for board in scores.swapaxes(0, 1):
        *rest, best = sorted(board, key=np.sum)
        found = corrected([one - best for one in rest], (models - 1) * (models - 2) // 2)
        starred.append(min(adjusted for _, adjusted in found) <= LEVEL)
    return float(np.mean(starred))


def coverage(tasks: int, trials: int) -> float:
    """Of the interval, where the second model wins a share of what the first loses: 10 points in truth."""
    rng = np.random.default_rng(0)
    shares, checks = _tasks(rng, trials, tasks)
    first = rng.uniform(size=shares.shape)
    second = first + (1 - first) * rng.beta(1, 4, shares.shape)
    gaps = 100 * (rng.binomial(checks, second) - rng.binomial(checks, first)) / checks
    return float(np.mean([low <= 10 <= high for low, high in map(flip_interval, shares, gaps)]))


# For each kind of advice, a world in which it can help: the SD of a difference by task, by instance and by repeat.
SPREADS = {"tasks": (15, 20, 10), "instances": (5, 30, 10), "repeats": (4, 6, 45)}
_INSTANCES, _REPEATS, _FOLLOW_UPS = 4, 2, 20


def _pilot(rng: Generator, tasks: int, spreads: tuple[int, int, int]) -> tuple[Sample, Sample]:
    shape = (tasks, _INSTANCES, _REPEATS)
    task, instance, _ = np.indices(shape).reshape(3, -1)
    names = [(f"s{subset}", f"t{n}") for n, subset in enumerate(np.repeat(range(len(LAYOUTS[tasks])), LAYOUTS[tasks]))]
    gap = 8 + rng.normal(0, spreads[0], (tasks, 1, 1)) + rng.normal(0, spreads[1], (tasks, _INSTANCES, 1))
    a, b = rng.normal(0, spreads[2] / np.sqrt(2), (2, *shape))
    instances, codes = [str(n) for n in range(tasks * _INSTANCES)], task * _INSTANCES + instance
    first, second = (
        Sample(tuple(names), tuple(instances), task, codes, np.ones(len(task)), x.ravel()) for x in (a, b + gap)
    )
    return first, second


def advised_power(kind: str, tasks: int, pilots: int) -> tuple[float | None, int]:
    """How often a comparison of the advised size finds the difference that an unclear pilot measured, if it is true.

    Also gives the number of pilots that got this advice.
    """
    rng, found = np.random.default_rng(0), []
    by_task, by_instance, by_repeat = SPREADS[kind]
    for _ in range(pilots):
        sides = _pilot(rng, tasks, SPREADS[kind])
        paired = Paired.of(*sides)
        if p_value(paired.terms) <= LEVEL:
            continue
        if kind == "tasks":
            advised = sample_size.tasks_needed(paired, LEVEL)
        else:
            is_repeats = kind == "repeats"
            noise = sample_size.repeat_noise(paired, *sides) if is_repeats else sample_size.instance_noise(paired)
            advised = sample_size.times_needed(paired, noise, LEVEL)
        if advised is None:
            continue
        total = advised if kind == "tasks" else tasks
        instances, repeats = _INSTANCES * advised ** (kind == "instances"), _REPEATS * advised ** (kind == "repeats")
        layout = np.diff(np.round(np.cumsum((0, *LAYOUTS[tasks])) * total / tasks).astype(int))
        spread = np.sqrt(by_task**2 + (by_instance**2 + by_repeat**2 / repeats) / instances)
        terms = _shares(np.ones(total), tuple(layout)) * rng.normal(paired.terms.sum(), spread, (_FOLLOW_UPS, total))
        found.append(np.mean([p_value(one) <= LEVEL for one in terms]))
    return float(np.mean(found)) if found else None, len(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000)
    parser.add_argument("--pilots", type=int, default=500)
    given = parser.parse_args()

    def row(name: str, cell: Callable[[int], str]) -> None:
        print(f"| {name} | {' | '.join(map(cell, LAYOUTS))} |", flush=True)

    def wrong(world: str, tasks: int) -> str:
        return f"{false_findings(world, tasks, given.trials):.1%}"

    def power(kind: str, tasks: int) -> str:
        share, pilots = advised_power(kind, tasks, given.pilots)
        return "–" if share is None else f"{share:.0%} ({pilots})"

    row("Tasks", str)
    for world in WORLDS:
        row(f"False findings: {world}", partial(wrong, world))
    row("Any star among four equal models", lambda tasks: f"{false_stars(tasks, given.trials // 2):.1%}")
    row("The interval holds the truth", lambda tasks: f"{coverage(tasks, given.trials // 5):.0%}" if tasks > 5 else "–")
    for kind in SPREADS:
        row(f"Power with the advised {kind}", partial(power, kind))
