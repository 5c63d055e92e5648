from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from bbcore import kit
from bbcore.suite.kit import clips

CHANNELS = ("F3", "F4", "C3", "C4", "O1", "O2")
REST, SAMPLE, GAP, WITHHELD = 20, 3, 2, 40


def prepare(draft: kit.Draft) -> None:
    pairs, rests, samples, truths = [draft.sources, *draft.other_people], [], [], []
    draft.rng.shuffle(pairs)
    for rest, task in pairs:
        start = draft.rng.uniform(1, rest.seconds - clips.PADDING - REST)
        rests.append(clips.cut(clips.filtered(rest, CHANNELS), np.array([start]), REST)[0])
        start = draft.rng.uniform(1, task.seconds - clips.PADDING - SAMPLE - GAP - WITHHELD)
        eeg = clips.filtered(task, CHANNELS)
        samples.append(clips.cut(eeg, np.array([start]), SAMPLE)[0])
        truths.append(alpha(clips.cut(eeg, np.array([start + SAMPLE + GAP]), WITHHELD)[0]))
    asked = len(pairs) - len(pairs) // 3
    draft.p |= {"people": len(pairs), "examples": len(pairs) - asked}
    clips.give(draft, "rest", CHANNELS, np.array(rests))
    clips.give(draft, "task", CHANNELS, np.array(samples))
    names, rows = sites(len(pairs)), asked * len(CHANNELS)
    draft.give_table("input/examples.csv", {"site": names[rows:], "alpha": np.ravel(truths[asked:])})
    draft.withhold("alpha", {"site": names[:rows], "alpha": np.ravel(truths[:asked])})


def sites(people: int) -> list[str]:
    return [f"{person}_{channel}" for person in range(people) for channel in CHANNELS]


def alpha(data: kit.Array, seconds: float = 2) -> Any:
    return 10 * np.log10(kit.welch(data, clips.RATE, seconds).power(8, 13) + 1e-9)


def solve(p: kit.Parameters) -> kit.Answer:
    """A weighted mean of alpha at rest and the sample's alpha and beta, shifted to fit the examples."""
    sample, _ = clips.read("task", SAMPLE)
    rest, task = alpha(clips.read("rest", REST)[0]), alpha(sample, 1)
    beta = 10 * np.log10(kit.welch(sample, clips.RATE, 1).power(13, 30) + 1e-9)
    level, shape = 0.4 * rest + 0.3 * task + 0.3 * beta, 0.7 * rest + 0.2 * task
    centre = shape + np.mean(level - shape, axis=1, keepdims=True)
    known = pd.read_csv("input/examples.csv")["alpha"].to_numpy().reshape(-1, len(CHANNELS))
    centre += np.mean(known - centre[-len(known) :]) * len(known) / (len(known) + 3)  # shrunk, as they are few
    return answer(centre[: -len(known)], np.array([2.3 if name.startswith("O") else 1.9 for name in CHANNELS]))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the t interval of the sample's three seconds."""
    sample = clips.read("task", SAMPLE)[0][: -p["examples"]]
    seconds = np.array([alpha(one, 1) for one in np.split(sample, SAMPLE, axis=2)])
    return answer(seconds.mean(axis=0), stats.t.ppf(0.9, SAMPLE - 1) * stats.sem(seconds))


def answer(centre: kit.Array, margin: kit.Array | float) -> kit.Answer:
    table = {"site": sites(len(centre)), "low": np.ravel(centre - margin), "high": np.ravel(centre + margin)}
    return {"alpha": kit.save_table("alpha.csv", table)}
