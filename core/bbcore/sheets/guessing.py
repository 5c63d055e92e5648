"""Warnings for questions on which a model could score well without opening the file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bbcore.checks.mode import ValueMode
from bbcore.scoring.guessing import best_constant_answer
from bbcore.sheets.cases import Case, Entry
from bbcore.sheets.remarks import Remark
from bbcore.values import show_briefly

_FEWEST_ROWS, _TOO_WELL = 3, 0.7


def constant_answers(cases: Sequence[Case]) -> Iterator[Remark]:
    """By task and field. Questions that are asked only once or twice are pooled by their kind of check."""
    groups: dict[object, list[Entry]] = defaultdict(list)
    for case in cases:
        for entry in case.entries:
            if isinstance(entry.rule.mode, ValueMode):
                groups[case.task, entry.field, entry.rule.mode.NAME].append(entry)
    for key in [key for key, entries in groups.items() if len(entries) < _FEWEST_ROWS]:
        entries = groups.pop(key)
        groups[entries[0].rule.mode.form.model_dump_json() if entries[0].rule.mode.form else ""] += entries
    for entries in (entries for entries in groups.values() if len(entries) >= _FEWEST_ROWS):
        share, answer = best_constant_answer([entry.check() for entry in entries])
        if share >= _TOO_WELL:
            yield Remark(
                sorted(entry.row.number for entry in entries),
                "answer",
                f"Always answering {show_briefly(answer)!r} would score {share * 100:.0f} of 100. "
                f"Add files with other answers{', or narrow the tolerance' * isinstance(answer, int | float)}.",
            )
