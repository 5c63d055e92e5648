"""What would settle an unclear difference: more tasks, instances or repeats, and what each would cost."""

import math
from collections.abc import Sequence

from bbcore.analysis import sample_size
from bbcore.analysis.arms import ArmResults, Record
from bbcore.analysis.paired import Paired
from bbcore.analysis.tables import Cell, Column, Selection
from bbcore.base import wording

_WAYS = ("tasks", "instances", "repeats")
SETTLE_COLUMNS = [Column("Tasks"), *(Column(heading) for way in _WAYS for heading in (f"More {way}", "Cost"))]
SETTLE_NOTE = (
    f"If the true difference is the one measured, any one of these would find it {sample_size.POWER:.0%} of the time. "
    "Instances are of the same tasks, and costs are for both sides. "
    f"A dash: {sample_size.MOST_TASKS:,} tasks, or {sample_size.MOST_TIMES} times the instances or repeats, "
    f"would not do, or these runs cannot tell. To tell takes {sample_size.LEAST_PILOT} tasks; for instances, "
    "two of a task; and for repeats, two on each side."
)


def to_settle(paired: Paired, sides: Sequence[ArmResults], level: float) -> Record:
    gaps, tasks = paired.by_instance, len(paired.tasks)
    instances = {gaps.instances[code] for code in gaps.instance.tolist()}
    paid = [one.scored.where(one.scored.column("instance").test(instances.__contains__)) for one in sides]
    cost = sum(cost for attempts in paid for cost in attempts.cost_with_one_scoring().tolist() if cost)
    spent = None if math.isnan(cost) else cost
    repeat_noise = sample_size.repeat_noise(paired, *(one.scores for one in sides))
    needed = sample_size.tasks_needed(paired, level)
    factors = (
        needed and needed / tasks,
        sample_size.times_needed(paired, sample_size.instance_noise(paired), level),
        sample_size.times_needed(paired, repeat_noise, level),
    )
    present = tasks, len(instances), max(one.manifest.repeats for one in sides)
    row: Record = {"difference": paired.estimate().value, "tasks": tasks, "power": sample_size.POWER, "level": level}
    for way, factor, now in zip(_WAYS, factors, present, strict=True):
        row[f"more_{way}"] = round((factor - 1) * now) if factor else None
        row[f"more_{way}_cost"] = round((factor - 1) * spent, 6) if factor and spent is not None else None
    return row


def settle_cells(row: Record, selection: Selection) -> list[Cell]:
    cells = [Cell(f"{row['tasks']:,}", row["tasks"], selection=selection)]
    for way in _WAYS:
        more, cost = row[f"more_{way}"], row[f"more_{way}_cost"]
        shown = [(f"{more:,}", more), (wording.cost(cost), cost)] if more else [(wording.NOTHING, None)] * 2
        cells += [Cell(text, value, selection=selection) for text, value in shown]
    return cells
