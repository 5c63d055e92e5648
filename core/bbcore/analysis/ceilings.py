"""The models' scores task by task, beside what the known methods reach."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bbcore.analysis.arms import KNOWN_METHODS, ArmResults, Record
from bbcore.analysis.estimates import SCORES, mean
from bbcore.analysis.tables import Cell, Column, Line, Selection, Table, score_cell
from bbcore.base import wording
from bbcore.store.formats import TryRecord
from bbcore.suite.vocabulary import SUBSETS

METHOD_NAMES = {name: name.replace("_", " ") for name in KNOWN_METHODS}


def ceilings(arms: Sequence[ArmResults]) -> Iterator[Record]:
    """For each challenge task, and each guided one whose solution stays under 100."""
    for one in arms:
        reviewed = _by_task(one.reviewed) if one.reviewed else {}
        for (subset, task), records in sorted(_by_task(one).items()):
            yield one.names | {
                "subset": subset,
                "task": task,
                "score": _mean_of("score", records),
                "reviewed_score": _mean_of("score", reviewed.get((subset, task), [])),
                "ceiling": records[-1].ceiling,
                **{name: _mean_of(name, records) for name in KNOWN_METHODS},
                "counted": len(records),
            }


def _by_task(one: ArmResults) -> dict[tuple[str, str], list[TryRecord]]:
    found = defaultdict(list)
    for attempt in one.scored.where((one.scored.numbers("ceiling") < 100) | (one.track == "challenge")):
        found[attempt.record.subset, attempt.record.task].append(attempt.record)
    return found


def _mean_of(key: str, records: Sequence[TryRecord]) -> float | None:
    return mean(value for record in records if (value := getattr(record, key)) is not None)


def known_methods_in(row: Record) -> str:
    known = (f"{words} {wording.score(row[name])}" for name, words in METHOD_NAMES.items() if row[name] is not None)
    return ", ".join(known)


def ceilings_table(rows: Sequence[tuple[ArmResults, Record]], headings: Mapping[ArmResults, str]) -> Table:
    """A line for each task, and a column for each arm of `headings`."""
    by_task: dict[tuple[int, str], dict[ArmResults, Record]] = defaultdict(dict)
    for one, row in rows:
        by_task[list(SUBSETS).index(row["subset"]), row["task"]][one] = row
    methods = METHOD_NAMES if any(one.known_methods for one in headings) else {}

    def line(task: str, found: dict[ArmResults, Record]) -> Line:
        def attempts_of(*arms: ArmResults) -> Selection:
            return Selection(arms, lambda _, record: record.score is not None and record.task == task, paired=False)

        def cell(one: ArmResults) -> Cell:
            detail = "; ".join(
                filter(None, (wording.count(found[one]["counted"], "attempt"), known_methods_in(found[one])))
            )
            return score_cell(found[one], "score", attempts_of(one), detail)

        fullest = max(found.values(), key=lambda row: row["counted"])
        known = [score_cell(fullest, key, attempts_of(*found)) for key in ("ceiling", *methods)]
        return Line(
            [task], known + [cell(one) if one in found else Cell() for one in headings], SUBSETS[fullest["subset"]]
        )

    note = "Ceiling: the mean that the task's solution reaches on real recordings."
    note += (
        " Best known and First try: on this run's instances, as far as the most complete column has scored them."
        * bool(methods)
    )
    names = ("Ceiling", *map(str.capitalize, methods.values()), *headings.values())
    lines = [line(task, found) for (_, task), found in sorted(by_task.items())]
    columns = [Column(name, scale=SCORES) for name in names]
    return Table(
        "ceilings",
        "Ceilings",
        note,
        ["Task"],
        columns,
        lines,
        "No scored task has a ceiling under 100.",
    )
