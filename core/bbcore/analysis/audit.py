"""Tasks that real runs cast doubt on: too easy, passed by none, ranking models the wrong way, or wrongly referenced."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from bbcore.analysis.arms import ArmResults, Record, by_track, load, narrowed
from bbcore.analysis.audit_tables import LEAST_LEAD, LEAST_OTHER_TASKS, LEAST_UPSET, AuditTables
from bbcore.analysis.findings import Findings
from bbcore.analysis.report import describe, load_runs, narrowed_to, subset_ids, track_ids, warnings_about
from bbcore.analysis.report_data import Part
from bbcore.base.errors import UsageError
from bbcore.checks.mode import ValueMode
from bbcore.checks.registry import stored_mode
from bbcore.checks.verdict import CheckResult, Mark
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.suite.vocabulary import PASS_MARK
from bbcore.values import show_briefly

AUDITS = ("passed", "failed", "inverted", "agreed")
_DIGITS = 6
T = TypeVar("T")
K = TypeVar("K")


class _Scored(NamedTuple):
    results: ArmResults
    record: TryRecord

    @property
    def model(self) -> str:
        return self.results.model_name

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.results.marks_of(self.record)


_Task = tuple[str, str]
"""Its subset and its name: official cases of two subsets can share a name."""
_Means = dict[_Task, dict[str, float]]
"""By task and instance."""


def audit(
    *runs: str | Path, subsets: Sequence[str] = (), tracks: Sequence[str] = (), pass_mark: float = PASS_MARK
) -> Findings:
    folders, arms = load_runs(runs)
    return audit_of(folders, arms, subset_ids(subsets, folders), track_ids(tracks), pass_mark)


def audit_of(
    folders: Sequence[RunFolder],
    all_arms: Sequence[ArmResults],
    subsets: Sequence[str] = (),
    tracks: Sequence[str] = (),
    pass_mark: float = PASS_MARK,
) -> Findings:
    if not 0 < pass_mark <= 100:
        raise UsageError(f"The pass mark is a score above 0 and up to 100, not {pass_mark:g}.")
    title = ", ".join(folder.name for folder in folders) + narrowed_to(subsets, tracks)
    selected = narrowed(all_arms, subsets, tracks)
    arms = [one.reviewed or one for one in selected if not one.baseline and one.counted]
    if not arms:
        raise UsageError(f"{title}: no real model has a score. An audit leaves out baselines, errors and debug runs.")
    warnings = list(warnings_about(folders, selected, tracks))
    if len({one.model_name for one in arms}) < 2:
        warnings.append("There is only one model, so none can beat another or agree with it.")
    parts = {track: _part(own, pass_mark) for track, own in by_track(arms).items()}
    return Findings(f"Audit of {title}", [describe(folder, selected) for folder in folders], warnings, parts)


def doubted_answers(folder: RunFolder) -> Iterator[str]:
    """Where the models of a table's run agree with each other against the table, which may then have a typo."""
    arms = [one for one in load(folder) if not one.baseline and one.counted]
    for row in _Audit(arms, PASS_MARK).agreed():
        instance = folder.instance(row["instance"])
        answer, reference = show_briefly(row["answer"]), show_briefly(row["reference"])
        where = instance.origin if instance and instance.origin else row["instance"]
        yield f"{row['models']} models gave {answer} where the table has {reference}: {where}."


def _part(arms: Sequence[ArmResults], pass_mark: float) -> Part:
    found = _Audit(arms, pass_mark)
    return Part({name: getattr(found, name) for name in AUDITS}, AuditTables(arms, pass_mark).table)


class _Audit:
    def __init__(self, arms: Sequence[ArmResults], pass_mark: float) -> None:
        self._pass_mark = pass_mark
        self._scored = [_Scored(one, record) for one in arms for record in one.counted]

    def passed(self) -> Iterator[Record]:
        return iter(sorted((r for r in self._tasks if r["passing"] == r["models"]), key=lambda r: -r["lowest"]))

    def failed(self) -> Iterator[Record]:
        return iter(sorted((r for r in self._tasks if not r["passing"]), key=lambda r: r["highest"]))

    @cached_property
    def _tasks(self) -> list[Record]:
        rows = []
        for (subset, task), scored in sorted(_grouped(self._scored, _task_of).items()):
            by_model = _grouped(scored, lambda one: one.model)
            scores = {model: round(fmean(_by_instance(own).values()), _DIGITS) for model, own in by_model.items()}
            counts = {"models": len(scores), "instances": len(_by_instance(scored)), "attempts": len(scored)}
            ends = {"lowest": min(scores.values()), "highest": max(scores.values())}
            counts["passing"] = sum(scores[model] >= self._mark_for(own) for model, own in by_model.items())
            known = {"ceiling": scored[-1].record.ceiling, "best_known": _best_known(scored)}
            rows.append({"subset": subset, "task": task, **ends, **known, **counts})
        return rows

    def _mark_for(self, scored: Sequence[_Scored]) -> float:
        """On a graded task it is a share of what the best known method scores on the same instances."""
        best = _best_known(scored)
        return self._pass_mark if best is None else round(self._pass_mark * best / 100, _DIGITS)

    def inverted(self) -> Iterator[Record]:
        """Models are compared under one paradigm, effort and prompt, so that none passes for strength."""
        rows: list[Record] = []
        for (paradigm, effort, prompt), alike in _grouped(
            self._scored, lambda one: (one.record.paradigm, one.record.effort, one.record.prompt)
        ).items():
            means = {
                model: {task: _by_instance(some) for task, some in _grouped(own, _task_of).items()}
                for model, own in _grouped(alike, lambda one: one.model).items()
            }
            for stronger, weaker in permutations(means, 2):
                names = {
                    "stronger": stronger,
                    "weaker": weaker,
                    "paradigm": paradigm,
                    "effort": effort,
                    "prompt": prompt,
                }
                rows += [row | names for row in _upsets(means[stronger], means[weaker])]
        return iter(sorted(rows, key=lambda row: (row["stronger_score"] - row["weaker_score"], row["task"])))

    def agreed(self) -> Iterator[Record]:
        rows = []
        compared = (one for one in self._scored if one.record.track == "guided")  # a graded answer is a file
        for scored in _grouped(compared, lambda one: (*_task_of(one), one.record.instance)).values():
            lost: dict[str, list[_Scored]] = defaultdict(list)
            won: dict[str, set[str]] = defaultdict(set)
            for one in scored:
                for mark in one.marks:
                    if mark.score == 1:
                        won[mark.id].add(one.model)
                    elif mark.score is not None and mark.unit not in ("semantic", "artifact"):
                        lost[mark.id].append(one)
            for check, losers in lost.items():
                # Of two choices, any two wrong answers agree, so they must also outnumber the right ones.
                if _models(losers) >= (least := max(2, len(won[check]) + 1)):
                    agreements = (row for row in _agreements(check, losers) if row["models"] >= least)
                    rows += [row | {"right_models": len(won[check])} for row in agreements]
        instances = Counter((row["subset"], row["task"], row["check"]) for row in rows)
        rows.sort(key=lambda r: (-instances[r["subset"], r["task"], r["check"]], r["task"], r["check"], r["instance"]))
        return iter(rows)


def _upsets(stronger: _Means, weaker: _Means) -> Iterator[Record]:
    """Strength is judged on the other tasks, so that the task in doubt has no say in it."""
    shared = {task: both for task in stronger.keys() & weaker.keys() if (both := stronger[task].keys() & weaker[task])}
    if len(shared) <= LEAST_OTHER_TASKS:
        return
    scores = {t: [fmean(side[t][one] for one in both) for side in (stronger, weaker)] for t, both in shared.items()}
    total = sum(high - low for high, low in scores.values())
    for (subset, task), (high, low) in scores.items():
        lead = round((total - (high - low)) / (len(scores) - 1), _DIGITS)
        if lead >= LEAST_LEAD and round(low - high, _DIGITS) >= LEAST_UPSET:
            figures = {"stronger_score": high, "weaker_score": low, "lead": lead}
            yield {"subset": subset, "task": task, **figures, "instances": len(shared[subset, task])}


def _agreements(check: str, losers: Sequence[_Scored]) -> Iterator[Record]:
    """The largest group with one answer. Runs whose references differ are kept apart."""
    stated = [(one, result) for one in losers if (result := _stated(one, check))]
    for answers in _grouped(stated, lambda answer: json.dumps(answer[1].reference, sort_keys=True)).values():
        first = answers[0][1]
        if not isinstance(mode := stored_mode(first.mode, first.options), ValueMode):
            continue
        distinct_answers = {json.dumps(result.parsed): result.parsed for _, result in answers}.values()
        groups = [
            (answer, [one for one, result in answers if mode.same_answer(result.parsed, answer)])
            for answer in distinct_answers
        ]
        answer, group = max(groups, key=lambda found: _models(found[1]))
        record = answers[0][0].record
        yield {
            "subset": record.subset,
            "task": record.task,
            "instance": record.instance,
            "check": check,
            "answer": answer,
            "reference": first.reference,
            "models": _models(group),
            "trap": next(filter(None, (one.record.trap_name for one in group)), None),
            "attempts": [{"run": one.results.run, "id": one.record.attempt} for one in group],
        }


def _stated(one: _Scored, check: str) -> CheckResult | None:
    folder = one.results.folder
    result = folder.try_folder(one.record.attempt, one.record.number).result() if folder else None
    found = next((each for each in result.checks if each.id == check), None) if result else None
    # `other` stands for any label outside the choices, so two of them need not be the same.
    return found if found and found.verdict == "compared" and found.parsed not in (None, "other") else None


def _task_of(one: _Scored) -> _Task:
    return one.record.subset, one.record.task


def _models(scored: Iterable[_Scored]) -> int:
    return len({one.model for one in scored})


def _best_known(scored: Iterable[_Scored]) -> float | None:
    known = {one.record.instance: one.record.best_known for one in scored if one.record.best_known is not None}
    return round(fmean(known.values()), _DIGITS) if known else None


def _by_instance(scored: Iterable[_Scored]) -> dict[str, float]:
    groups = _grouped(scored, lambda one: one.record.instance)
    return {instance: fmean(one.record.score or 0 for one in own) for instance, own in groups.items()}


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
