"""Two runs, models, paradigms or efforts, compared on the instances that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bbcore.analysis.contestants import Contestant, Record, allowing_for_baselines, load, measured, narrowed
from bbcore.analysis.diff_tables import Pair, PairLayout, names_of
from bbcore.analysis.estimates import OVERALL, Estimate, Sample, difference, estimate, mean, shared, verdict
from bbcore.analysis.findings import Findings
from bbcore.analysis.report import describe, distinct, narrowed_to, subset_ids, warnings_about
from bbcore.analysis.report_tables import in_order
from bbcore.errors import UsageError, unknown
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder, find_run

_DIGITS = 6
_Paired = dict[Pair, tuple[Sample, Sample]]


def diff(a: str | Path, b: str | Path, *, subsets: Sequence[str] = (), top: int = 10) -> Findings:
    """B less A. Each is `RUN`, or `RUN:NAME,…` with names of a model, a paradigm or an effort.

    The tables list the `top` changes each way, and the rows hold them all.
    """
    (first, wanted_a), (second, wanted_b) = _side(str(a)), _side(str(b))
    chosen = subset_ids(subsets)
    loaded = {folder.path: (folder, narrowed(load(folder), chosen)) for folder in distinct((first, second))}
    side_a, side_b = _choose(*loaded[first.path], wanted_a), _choose(*loaded[second.path], wanted_b)
    return compare(f"{a} → {b}{narrowed_to(chosen)}", side_a, side_b, top)


def compare(title: str, side_a: Sequence[Contestant], side_b: Sequence[Contestant], top: int) -> Findings:
    everyone = [*side_a, *side_b]
    folders = list(dict.fromkeys(one.folder for one in everyone if one.folder))
    warnings = list(warnings_about(folders, everyone))
    paired = {(a, b): both for a, b in _matched(side_a, side_b) if all(both := shared(a.scores, b.scores))}
    if not paired:
        raise UsageError(" ".join([f"{title}: no instance has a score on both sides.", *warnings]))
    if alone := [one for one in everyone if not any(one in pair for pair in paired)]:
        warnings.append(f"Left out, for want of a counterpart: {'; '.join(' '.join(one.arm) for one in alone)}.")
    layout = PairLayout(list(paired), top)
    return Findings(
        title,
        [describe(folder) for folder in folders],
        warnings,
        {name: partial(analysis, paired) for name, analysis in DIFF_ANALYSES.items()},
        lambda name, rows: getattr(layout, name)(rows),
    )


def _side(given: str) -> tuple[RunFolder, list[str]]:
    """A model's name can hold a colon, and so can a folder's, so the run is the longest start that is a folder."""
    parts = given.split(":")
    cut = next((end for end in range(len(parts), 1, -1) if Path(":".join(parts[:end])).is_dir()), 1)
    return find_run(":".join(parts[:cut])), [name.strip() for name in ":".join(parts[cut:]).split(",") if name.strip()]


def _choose(folder: RunFolder, contestants: Sequence[Contestant], wanted: Sequence[str]) -> Sequence[Contestant]:
    if not contestants:
        raise UsageError(" ".join(warnings_about([folder], [])))
    for name in wanted:
        if not (kept := [one for one in contestants if name in one.arm]):
            known = dict.fromkeys(part for one in contestants for part in one.arm)
            raise unknown(f"model, paradigm or effort of {folder.name}:", name, known)
        contestants = kept
    return contestants


def _matched(side_a: Sequence[Contestant], side_b: Sequence[Contestant]) -> list[Pair]:
    """Like goes with like: where the sides have a model, paradigm or effort in common, a pair agrees in it."""
    common = [
        place
        for place in range(len(Arm._fields))
        if {one.arm[place] for one in side_a} & {one.arm[place] for one in side_b}
    ]
    return [(a, b) for a in side_a for b in side_b if all(a.arm[place] == b.arm[place] for place in common)]


def _differences(paired: _Paired) -> Iterator[Record]:
    for pair, both in paired.items():
        for subset in (*in_order(both[0].tasks[task][0] for task in set(both[0].task.tolist())), OVERALL):
            a, b = (sample.within(subset) for sample in both)
            row = names_of(pair) | {"subset": subset}
            row |= {
                f"{side}_{key}": value
                for side, one in zip("ab", pair, strict=True)
                for key, value in one.caveats.items()
            }
            for side, one, sample in zip("ab", pair, (a, b), strict=True):
                score, ci, _ = allowing_for_baselines(estimate(sample), one)
                unshared = len(one.scores.within(subset).by_instance()) - len(sample)
                row |= {f"{side}_score": score, f"{side}_ci": ci, f"{side}_only": unshared}
            gap = measured("difference", partial(_gap, subset), *pair)
            yield row | gap | {"verdict": verdict(gap["ci"])} | _changes(a, b)


def _gap(subset: str, a: Contestant, b: Contestant) -> Estimate:
    return difference(a.scores.within(subset), b.scores.within(subset))


def _tasks(paired: _Paired) -> Iterator[Record]:
    for pair, both in paired.items():
        for code, (subset, task) in sorted(enumerate(both[0].tasks), key=lambda entry: entry[1]):
            a, b = (sample.where(sample.task == code) for sample in both)
            if (changes := _changes(a, b))["same"] < len(a):
                scores = _scores(mean(a.value) or 0, mean(b.value) or 0)
                yield names_of(pair) | {"subset": subset, "task": task} | scores | changes


def _instances(paired: _Paired) -> Iterator[Record]:
    for pair, (a, b) in paired.items():
        names, rows = names_of(pair), zip(a.task, a.instance, a.value.tolist(), b.value.tolist(), strict=True)
        for (subset, task), instance, *both in sorted((a.tasks[t], a.instances[i], x, y) for t, i, x, y in rows):
            if (scores := _scores(*both))["difference"]:
                yield names | {"subset": subset, "task": task, "instance": instance} | scores


def _scores(a: float, b: float) -> Record:
    return {"a_score": a, "b_score": b, "difference": round(b - a, _DIGITS) + 0.0}


def _changes(a: Sample, b: Sample) -> Record:
    """Counts of instances."""
    signs = Counter(np.sign(np.round(b.value - a.value, _DIGITS)).tolist())
    return {"shared": len(a), "better": signs[1], "worse": signs[-1], "same": signs[0]}


DIFF_ANALYSES = {"difference": _differences, "tasks": _tasks, "instances": _instances}
