"""Whether the intervals are honest."""

import random

import numpy as np
import pytest
from pytest import approx

from bbcore.analysis.estimates import Sample, estimate
from bbcore.analysis.intervals import quantiles
from bbcore.analysis.paired import Paired, verdicts


def sample(*scores):
    """A task for each score."""
    return Sample.of([("s", f"t{number}", f"i{number}", 1, score) for number, score in enumerate(scores)])


def correlated(rng, subsets, tasks, shape):
    """Each task has its own chance of success, which its instances share. The true score is the mean chance."""
    rows = []
    for task in range(subsets * tasks):
        chance, weight = rng.betavariate(*shape), rng.choice((1, 1.5, 2))
        for instance in range(rng.randrange(3, 12)):
            rows.append((f"s{task % subsets}", f"t{task}", f"{task}-{instance}", weight, 100 * (rng.random() < chance)))
    return Sample.of(rows)


@pytest.mark.parametrize(
    ("subsets", "tasks", "shape"), [(1, 40, (0.6, 0.4)), (4, 10, (0.6, 0.4)), (1, 40, (3, 0.5)), (1, 8, (2, 2))]
)
def test_the_interval_covers_the_true_score_92_to_98_percent_of_the_time(subsets, tasks, shape):
    rng, truth = random.Random(0), 100 * shape[0] / sum(shape)
    intervals = [estimate(correlated(rng, subsets, tasks, shape)).ci for _ in range(600)]
    assert 0.92 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.98


def test_with_many_even_tasks_it_is_the_textbook_interval():
    # 100 tasks at 40 and 100 at 60: the standard error is 10 / sqrt(199), and Student's t is 1.972.
    assert estimate(sample(*[40, 60] * 100)).ci == approx([50 - 1.398, 50 + 1.398], abs=0.08)


def test_two_tasks_reach_as_far_as_students_t():
    assert estimate(sample(49, 51)).ci == approx([50 - 12.706, 50 + 12.706], abs=0.001)


def test_full_marks_on_a_few_tasks_are_not_certain():
    assert estimate(sample(*[100] * 5)).ci == approx([100 * 0.025 ** (1 / 5), 100])
    assert estimate(sample(*[0] * 5)).ci == approx([0, 100 - 100 * 0.025 ** (1 / 5)])


def test_more_instances_of_the_same_tasks_do_not_narrow_it_and_their_order_does_not_move_it():
    scores = [10, 35, 40, 80, 95, 100]
    rows = [("s", f"t{task}", f"{task}-{copy}", 1, score) for task, score in enumerate(scores) for copy in range(30)]
    random.Random(0).shuffle(rows)
    assert estimate(Sample.of(rows)) == estimate(sample(*scores))


def test_pairing_finds_a_small_steady_gain_that_the_two_intervals_hide():
    before = [10, 25, 40, 55, 70, 85]
    first, second = sample(*before), sample(*(score + gain for score, gain in zip(before, [4, 6] * 3, strict=True)))
    assert estimate(first).ci[1] > estimate(second).value
    gain, loss = Paired.of(first, second), Paired.of(second, first)
    assert gain.estimate() == (5, [4, 6], 6)
    assert [verdicts([one])[0]["verdict"] for one in (gain, loss)] == ["better", "worse"]
    assert Paired.of(first, first).estimate() == (0, [0, 0], 6)


def test_quantiles_are_numpys_to_the_last_digit():
    for values in np.random.default_rng(0).normal(size=(50, 2000)):
        assert quantiles(values, 0.025, 0.5, 0.975) == np.quantile(values, (0.025, 0.5, 0.975)).tolist()
