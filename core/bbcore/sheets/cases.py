"""A table's case, and the `Instance` that it becomes."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

from bbcore.base.files import derive_seed, digest
from bbcore.base.wording import one_line
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.sheets.checks import HYPNOGRAM_FILE, Rule
from bbcore.sheets.files import Facts, Files, Scoring, UserFile
from bbcore.sheets.remarks import rows_in_words
from bbcore.sheets.rows import Row
from bbcore.suite.brief import Brief, Field, InputFile
from bbcore.suite.instance import ORIGIN, AnswerKey, Check, Instance, Script
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, Difficulty

_WRITE_HYPNOGRAM = """\
stages = [stage for stage, epochs in {bouts!r} for _ in range(epochs)]
with open({path!r}, "w") as file:
    file.write("onset,stage\\n")
    file.writelines(f"{{{start!r} + number * {seconds!r}}},{{stage}}\\n" for number, stage in enumerate(stages))
"""


@dataclass(frozen=True)
class Entry:
    """A row, as it was understood."""

    row: Row
    field: str
    weight: float
    rule: Rule
    scoring: Scoring | None = None

    @property
    def name(self) -> str:
        return one_line(self.row["field"]) or "the answer"

    def check(self, points: float = 100) -> Check:
        mode = self.rule.mode
        return Check(
            id=self.field,
            unit=mode.UNIT,
            mode=mode.NAME,
            weight=points,
            field=self.field if mode.form else None,
            reference=self.rule.reference,
            reference_file=self.scoring.file if self.scoring else None,
            options=mode.model_dump(exclude_none=True),
            needs_judge=mode.NEEDS_JUDGE,
        )


@dataclass
class Case:
    table: Path
    question: str
    files: list[tuple[UserFile, Facts]]
    options: ReadingOptions
    annotations: bool
    task: str
    subset: str
    difficulty: str
    store: Files
    entries: list[Entry] = field(default_factory=list)

    @cached_property
    def reading(self) -> list[dict[str, object]]:
        """For each file, the options that bear on its copy."""
        return [
            {} if facts.is_edf else self.options.model_dump(include=_OPTIONS_OF[facts.kind]) for _, facts in self.files
        ]

    @cached_property
    def identity(self) -> str:
        """Of what the model is asked and given. No answer, row number or file name is part of it."""
        contents = [file.content for file, _ in self.files]
        return digest(one_line(self.question).casefold(), contents, self.reading, self.annotations)[:10]

    @property
    def id(self) -> str:
        return f"{self.task}-{self.identity}"

    @property
    def recording(self) -> UserFile | None:
        return next((file for file, facts in self.files if facts.kind == "recording"), None)

    def doubts(self) -> Iterator[str]:
        for file, facts in self.files:
            yield from facts.warnings
            if file.path.name.casefold() in self.question.casefold():
                yield "The question names its file, which the model gets under another name."
        if self.annotations and not any(facts.has_events for _, facts in self.files):
            yield "It has no annotations to keep."

    def inputs(self) -> list[InputFile]:
        """Makes the copies that are not in the data folder."""
        totals, seen, inputs = Counter(facts.kind for _, facts in self.files), Counter[str](), []
        for file, facts in self.files:
            seen[facts.kind] += 1
            stem = f"{facts.kind}_{seen[facts.kind]}" if totals[facts.kind] > 1 else facts.kind
            clock = self.recording if facts.kind == "hypnogram" and totals["recording"] == 1 else None
            copies = self.store.copies(file, stem, clock, self.options, annotations=self.annotations)
            inputs += [InputFile(**copy.model_dump()) for copy in copies]
        return inputs

    def instance(self, seed: int, inputs: list[InputFile]) -> Instance:
        whole = sum(entry.weight for entry in self.entries)
        rows = rows_in_words(sorted(entry.row.number for entry in self.entries))
        return Instance(
            id=self.id,
            task=self.task,
            subset=self.subset,
            difficulty=cast(Difficulty, self.difficulty),
            weight=DIFFICULTY_WEIGHTS[self.difficulty] * whole,
            dataset=self.table.name,
            simulated=any(facts.simulated for _, facts in self.files),
            seed=derive_seed(seed, self.identity),
            recordings=[file.content for file, _ in self.files],
            parameters={ORIGIN: f"{self.entries[0].row['file']}; {rows} of {self.table.name} when the run began"},
            brief=Brief(instruction=self.instruction, inputs=inputs),
            fields=[
                Field(id=entry.field, description=entry.name, question=one_line(self.question), **form.model_dump())
                for entry in self.entries
                if (form := entry.rule.mode.form)
            ],
            key=AnswerKey(
                checks=[entry.check(100 * entry.weight / whole) for entry in self.entries], solution=self._solution()
            ),
        )

    @property
    def instruction(self) -> str:
        """The question, and what each value must be given as. A model cannot be held to a form that it was not told."""
        values = [entry for entry in self.entries if entry.rule.mode.form]
        if len(values) == 1 and not values[0].row["field"]:
            return f"{self.question}\n\n{values[0].rule.request}".strip()
        lines = [f"- {entry.name}. {entry.rule.request}".strip() for entry in values]
        return "\n".join([self.question, "", "State in your report:", *lines]) if lines else self.question

    def _solution(self) -> Script:
        """It only states the table's answers, which shows that they can earn full marks."""
        cell, lines = "", ["Findings"]
        for entry in self.entries:
            value = entry.rule.reference
            if scoring := entry.scoring:
                bouts = [(stage, len(list(epochs))) for stage, epochs in itertools.groupby(scoring.stages)]
                times = {"start": scoring.start, "seconds": scoring.seconds}
                cell, value = _WRITE_HYPNOGRAM.format(bouts=bouts, path=HYPNOGRAM_FILE, **times), HYPNOGRAM_FILE
            if isinstance(value, list):  # in quotes, a label keeps a bracket at its end
                value = ", ".join(f'"{item}"' if isinstance(item, str) else str(item) for item in value) or "none"
            lines.append(f"{entry.field}: {one_line(value)}")
        printed = "\n".join(["These are the table's own answers.", *lines])
        return Script(cells=[f"{cell}print({printed!r})"])


_OPTIONS_OF = {"recording": {"sfreq", "unit"}, "hypnogram": {"stage_map", "epoch_seconds"}}
