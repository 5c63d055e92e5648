"""`bbcore.cases`: writing and checking a table of your own questions. `RunSpec(cases=TABLE)` runs one."""

from pathlib import Path
from typing import Any

from bbcore.base.claims import files_in_use
from bbcore.base.files import user_path
from bbcore.runner.table_selection import copied
from bbcore.sheets.table import read_table
from bbcore.suite.builder import Progress

__all__ = ["check", "new"]


def new(table: str | Path = "my_cases/cases.csv") -> list[Path]:
    """Write an example as CSV or XLSX, and give it and its simulated recordings."""
    from bbcore.sheets.example import write_example  # it loads SciPy

    return write_example(user_path(table))


@files_in_use()
def check(table: str | Path, *, build: bool = False, on_progress: Progress | None = None) -> dict[str, Any]:
    """How each row was understood, with every problem and warning. `build` also makes the copies that a model gets."""
    found = read_table(table, on_progress)
    builds = build and not found.problems
    inputs = list(copied(found.cases, on_progress)) if builds else [[] for _ in found.cases]
    rows: list[dict[str, Any]] = [
        {
            "row": entry.row.number,
            "file": entry.row["file"],
            "instance": case.id,
            "task": case.task,
            "subset": case.subset,
            "difficulty": case.difficulty,
            "field": entry.field,
            "weight": entry.weight,
            "unit": entry.rule.mode.UNIT,
            "mode": entry.rule.mode.NAME,
            "reference": entry.rule.reference,
            "understood": entry.rule.meaning,
            "instruction": case.instruction,
            "copies": [str(file.path) for file in files],
        }
        for case, files in zip(found.cases, inputs, strict=True)
        for entry in case.entries
    ]
    return {
        "instances": len(found.cases),
        "tasks": len({case.task for case in found.cases}),
        "rows": sorted(rows, key=lambda row: row["row"]),
        "problems": [one._asdict() | {"text": str(one)} for one in found.problems],
        "warnings": [one._asdict() | {"text": str(one)} for one in found.all_warnings()],
    }
