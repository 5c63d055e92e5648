"""The filter language."""

import contextlib
import operator
import random

import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.runner.job import Job
from bbcore.store.journal import Attempt
from bbcore.triage import filters
from bbcore.triage.facts import GROUPS
from bbcore.triage.review import Review
from triage_run import ARMS, POWER, ids, write_run


@pytest.fixture
def folder():
    return write_run()


def passing(folder, where, sort=None):
    found = filters.arrange(folder.journal().attempts.values(), where, sort, Review(folder))
    return [f"{one.record.task.split('_')[-1]}/{one.record.model[4]}" for one in found]


def test_terms_as_people_type_them(folder):
    bbcore.Run(folder).triage.label("my label", ids(folder)["staging", "birch"])
    bbcore.Run(folder).triage.note(ids(folder)["block_order", "alder"], "Ask Chen about 脑电")
    for where, expected in {
        "model:alder subset:sleep unit:numeric score<50 cause:unit_scale unlabelled": "staging/a",
        "  Model:BIRCH   Score < 50 ": "staging/b order/b",
        "model: birch -failure": "channels/b",
        "task=staging,block_order !unlabeled": "staging/b",
        "task=stag": "",
        "trap:lights": "staging/b",
        "lost:set": "channels/a",
        "unit:semantic score!=100": "power/b",
        'label="my label"': "staging/b",
        "脑电 noted": "order/a",
        '"factor of 60"': "staging/a",
        "tokens>=12.1k errors": "channels/b",
        "cause:rate_limit": "channels/b",
        "score:0,100 cost<$0.02": "power/a order/b",
    }.items():
        assert passing(folder, where) == expected.split(), where


def test_every_key_works_beside_a_try_that_has_no_outcome(folder):
    with folder.journal_path.open("a") as journal:
        print(Job(POWER, ARMS[0], 1, 2).record("interrupted", started=0, seconds=1).model_dump_json(), file=journal)
    assert passing(folder, "outcome:error") == ["channels/b"]
    for key in GROUPS:
        assert len(passing(folder, f'{key}:""', sort=key)) == 8


def test_attempts_with_no_value_come_last_in_either_order(folder):
    assert passing(folder, "model:birch", "score") == ["order/b", "staging/b", "power/b", "channels/b"]
    assert passing(folder, "model:birch", "-score") == ["power/b", "staging/b", "order/b", "channels/b"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("modle:x", "Did you mean 'model'"),
        ("unit:numerc", "Did you mean 'numeric'"),
        ("score<high", "score takes a number"),
        ("score<nan", "score takes a number"),
        ("tokens>1,000", "one number, with no comma"),
        ("seconds>5m", "millions of seconds"),
        ("task<5", "task is not a number"),
        ("model:", "needs a value"),
        ('label:"open', "not closed"),
    ],
)
def test_a_bad_term_is_named(where, message):
    with pytest.raises(UsageError, match=message):
        filters.parse(where)


def test_random_filters_agree_with_plain_python_and_noise_never_crashes(folder):
    rng, review = random.Random(6), Review(folder)
    first = next(iter(folder.journal().attempts.values())).record

    def noise(letters='ab,"\\ :=<-!脑\n'):
        return "".join(rng.choices(letters, k=rng.randint(1, 5)))

    names, scores = [noise() for _ in range(12)], [None, 0, 49.5, 50, 100]
    attempts = [
        Attempt(first.model_copy(update={"model": rng.choice(names), "score": rng.choice(scores)}), {})
        for _ in range(60)
    ]

    def random_term():
        name, bound = rng.choice(names), rng.choice(scores[1:])
        sign, compare = rng.choice([("<", operator.lt), (">=", operator.ge), ("=", operator.eq)])
        text, holds = rng.choice(
            [
                (filters.term("model", name), lambda one: one.model == name),
                (filters.term("model", name[0]).replace("=", ":", 1), lambda one: name[0] in one.model),
                (f"score{sign}{bound}", lambda one: one.score is not None and compare(one.score, bound)),
            ]
        )
        return (text, holds) if rng.random() < 0.6 else (f"-{text}", lambda one: not holds(one))

    for _ in range(400):
        terms = [random_term() for _ in range(rng.randint(0, 3))]
        where = " ".join(text for text, _ in terms)
        expected = [one for one in attempts if all(holds(one.record) for _, holds in terms)]
        assert filters.arrange(attempts, where, None, review) == expected, where
        with contextlib.suppress(UsageError):
            filters.arrange(attempts, rng.choice(["", "score", "task", where]) + noise() + noise(), None, review)
