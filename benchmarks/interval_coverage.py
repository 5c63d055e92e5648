"""How often the 95% interval holds the true score: python benchmarks/interval_coverage.py [--trials N]

Each trial draws new tasks, each with its own weight, number of instances and chance of success, so the instances
of a task are correlated. Plain bootstrap percentiles of the same trials stand beside it.
"""

import argparse
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from bbcore.analysis.estimates import DIFFERENCES, SCORES
from bbcore.analysis.intervals import Array, Interval, draws, interval

Draw = Callable[[Generator, Array], Array]
SIZES = ((1, 3), (1, 5), (1, 10), (1, 25), (1, 40), (4, 3), (4, 10), (4, 40))


def _scores(a: float, b: float) -> tuple[Draw, float, Interval]:
    """Tasks' chances follow Beta(a, b), and an instance has two checks."""

    def draw(rng: Generator, instances: Array) -> Array:
        return np.asarray(50 * rng.binomial(2 * instances.astype(int), rng.beta(a, b, len(instances))), float)

    return draw, 100 * a / (a + b), SCORES


def _gaps(rng: Generator, instances: Array) -> Array:
    """Two models that find the same tasks hard. The second wins a share of what the first loses."""
    first, checks = rng.uniform(size=len(instances)), 2 * instances.astype(int)
    second = first + (1 - first) * rng.beta(1, 4, len(instances))
    return 50.0 * (rng.binomial(checks, second) - rng.binomial(checks, first))


# For each kind of model: the sums of its tasks' scores, the true score, and the scale.
WORLDS: dict[str, tuple[Draw, float, Interval]] = {
    "middling": _scores(2, 2),
    "all or nothing": _scores(0.5, 0.4),
    "near the top": _scores(3, 0.5),
    "difference": (_gaps, 10, DIFFERENCES),
}


def coverage(world: str, subsets: int, tasks: int, trials: int) -> tuple[float, float]:
    """Of our interval, and of plain percentiles."""
    (draw, truth, scale), rng = WORLDS[world], np.random.default_rng(0)
    held = []
    for _ in range(trials):
        strata = []
        for _ in range(subsets):
            weights, instances = rng.choice([1, 1.5, 2], tasks), rng.integers(3, 25, tasks).astype(float)
            strata.append(np.column_stack([weights * draw(rng, instances), weights * instances]))
        means = np.mean([np.divide(*(draws(tasks, seed) @ one).T) for seed, one in enumerate(strata)], axis=0)
        both = interval(strata, scale) or scale, np.percentile(means[1:], (2.5, 97.5))
        held.append([low <= truth <= high for low, high in both])
    ours, plain = np.mean(held, axis=0)
    return float(ours), float(plain)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    print("| Subsets × tasks | " + " | ".join(map(str.capitalize, WORLDS)) + " |")
    for subsets, tasks in SIZES:
        cells = ("{:.0%} ({:.0%})".format(*coverage(world, subsets, tasks, trials)) for world in WORLDS)
        print(f"| {subsets} × {tasks} | {' | '.join(cells)} |", flush=True)
