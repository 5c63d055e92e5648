"""A table's rows, gathered into cases: one for each file and question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.base.files import digest, user_path
from bbcore.base.garbage import collection_paused
from bbcore.base.wording import count, one_line
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.recordings.readers.stage_codes import checked_map, parse_stage_map
from bbcore.recordings.stages import UNSCORED
from bbcore.sheets.answers import Answer, read_answer
from bbcore.sheets.cases import Case, Entry
from bbcore.sheets.checks import hypnogram_rule, rules_for
from bbcore.sheets.consistency import compare_cases
from bbcore.sheets.files import Files, UserFile
from bbcore.sheets.guessing import constant_answers
from bbcore.sheets.numbers import Numbers, require_no_date
from bbcore.sheets.remarks import BadCell, Remark, Remarks, Review, quoted
from bbcore.sheets.rows import READING, Row, read_rows
from bbcore.suite.builder import Progress
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, OWN_SUBSET, own_subset_id

_SWITCH = dict.fromkeys(("yes", "y", "true", "keep", "x", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_SMALL_WORDS = """a an and any are as at be by did do does for from give has have how in is it its many much of on or
    recording report s show that the there these this to was were what when where which with"""
_SKIPPED_IN_NAMES = frozenset(_SMALL_WORDS.split())


@dataclass(frozen=True)
class Table:
    path: Path
    cases: list[Case]
    """By id, so that the order of the rows changes nothing. Whole only if there is no problem."""
    problems: list[Remark]
    warnings: list[Remark]

    def all_warnings(self) -> list[Remark]:
        """With those on constant answers, which take a moment."""
        return [*self.warnings, *sorted(constant_answers(self.cases))]

    def require_sound(self) -> "Table":
        if self.problems:
            error = UsageError(f"{self.path.name} has {count(len(self.problems), 'problem')} to fix.")
            error.problems = [str(problem) for problem in self.problems]
            raise error
        return self


@collection_paused()
def read_table(place: str | Path, on_progress: Progress | None = None) -> Table:
    """Every problem in the rows is gathered. Only a file that is no table at all raises `UsageError`."""
    path, review = user_path(place).absolute(), Review(Remarks(), Remarks())
    rows, separator = read_rows(path, review)
    cases = _Reader(path, Numbers(rows, separator, review.warnings), review).cases(rows, on_progress)
    return Table(path, sorted(cases, key=lambda case: case.id), review.problems.listed(), review.warnings.listed())


@dataclass
class _Group:
    """The rows with one file and question."""

    files: list[UserFile]
    rows: list[Row] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    """From the columns that are about the whole instance. One row may give them for all."""
    answers: dict[str, tuple[Answer, float]] = field(default_factory=dict)
    """By field, with its weight."""


class _Reader:
    def __init__(self, path: Path, numbers: Numbers, review: Review) -> None:
        self._path, self._numbers, self._review = path, numbers, review
        self._files = Files(path)

    def cases(self, rows: list[Row], on_progress: Progress | None) -> list[Case]:
        groups: dict[tuple[str, ...], _Group] = {}
        for done, row in enumerate(rows, 1):
            self._take(row, groups)
            if on_progress and not done % 50:
                on_progress(done, len(rows))
        entries: dict[int, Entry] = {}
        alike: dict[tuple[str, str], list[tuple[Answer, float, bool]]] = defaultdict(list)
        for (question, *_), group in groups.items():
            for name, (answer, weight) in group.answers.items():
                if answer.kind != "hypnogram":
                    values = sum(one.kind != "rubric" for one, _ in group.answers.values())
                    alike[question, name].append((answer, weight, values == 1))
        for (_, name), some in alike.items():
            answers, is_sole = [answer for answer, _, _ in some], all(sole for _, _, sole in some)
            rules = rules_for(answers, is_sole_field=is_sole, review=self._review)
            for (answer, weight, _), rule in zip(some, rules, strict=True):
                entries[answer.row.number] = Entry(answer.row, name, weight, rule)
        tasks = _tasks_for({key[0] for key, group in groups.items() if "task" not in group.settings})
        cases = [case for key, group in groups.items() if (case := self._case(tasks.get(key[0]), group, entries))]
        _fill_in_defaults(cases)
        compare_cases(cases, self._review)
        return cases

    @contextmanager
    def _noting(self, rows: int | list[int], column: str) -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            self._review.problems.add(rows, error.column if isinstance(error, BadCell) else column, str(error))

    def _take(self, row: Row, groups: dict[tuple[str, ...], _Group]) -> None:
        """Each cell is looked at, whatever is wrong with the others."""
        group, answer, weight = _Group([]), None, 1.0
        question = one_line(row["question"]).casefold()
        if not question:
            self._review.problems.add(row.number, "question", "It is empty. Each row needs its question in full.")
        with self._noting(row.number, "file"):
            files = self._files.find(row["file"])
            group = groups.setdefault((question, *(one.content for one in files)), _Group(files)) if question else group
        group.rows.append(row)
        for column in ("task", "subset", "difficulty", "annotations", *READING):
            with self._noting(row.number, column):
                if row[column] and group.settings.setdefault(column, value := self._setting(row, column)) != value:
                    raise UsageError(f"Row {group.rows[0].number} has the same file and question, and another value.")
        with self._noting(row.number, "weight"):
            weight = self._positive(row, "weight") if row["weight"] else 1.0
        with self._noting(row.number, "answer"):
            answer = read_answer(row, self._numbers, self._review.warnings)
        if answer:
            name = _name(row["field"]) or ("rubric" if row["rubric"] else "answer")
            first = group.answers.setdefault(name, (answer, weight))[0].row
            if first is not row:
                self._note_twice(first, row)

    def _note_twice(self, first: Row, row: Row) -> None:
        file = "file" if first["file"] == row["file"] else "file's contents"
        if all(first[name] == row[name] for name in ("answer", "unit", "tolerance", "choices", "rubric", "weight")):
            self._review.warnings.add(row.number, "", f"It repeats row {first.number}, and counts once.")
        else:
            self._review.problems.add(
                row.number,
                "field",
                f"Row {first.number} has the same {file} and question, and another answer. If the question asks for "
                "several values, name each in a column called field. If not, remove one of the rows.",
            )

    def _setting(self, row: Row, column: str) -> object:
        text = row[column]
        if column == "task":
            return _name(text) or "task"
        if column == "subset":
            return own_subset_id(text)
        if column == "difficulty" and text.casefold() not in DIFFICULTY_WEIGHTS:
            raise UsageError(f"{quoted(text)} is not easy, medium or hard.")
        if column == "annotations":
            if text.casefold() not in _SWITCH:
                raise UsageError(f"{quoted(text)} is not yes or no.")
            return _SWITCH[text.casefold()]
        if column == "stage_map":
            return checked_map(parse_stage_map(re.split(r"[\s,;]+", re.sub(r"\s*([=:])\s*", r"\1", text))))
        if column in ("sfreq", "epoch_seconds"):
            return self._positive(row, column)
        return re.split(r"[\s,;]+", text) if column == "signal_unit" else text.casefold()

    def _positive(self, row: Row, column: str) -> float:
        require_no_date(row, column)
        found = self._numbers.read(row[column], row, column)
        unit = {"weight": "%", "sfreq": "hz", "epoch_seconds": "s"}[column]
        if not found or not 0 < found.value <= 1e9 or found.unit.casefold() not in ("", unit):
            raise UsageError(f"{quoted(row[column])} is no number above 0.")
        return found.value / 100 if found.unit == "%" else found.value

    def _case(self, task: str | None, group: _Group, entries: dict[int, Entry]) -> Case | None:
        numbers, settings = [row.number for row in group.rows], group.settings
        options = ReadingOptions.model_validate(
            {name.removeprefix("signal_"): settings[name] for name in READING if name in settings}
        )
        with self._noting(numbers, "file"):
            case = Case(
                table=self._path,
                question=min(row["question"] for row in group.rows),
                files=[(file, self._files.facts(file, options)) for file in group.files],
                options=options,
                annotations=bool(settings.get("annotations")),
                task=str(settings.get("task", task)),
                subset=str(settings.get("subset", "")),
                difficulty=str(settings.get("difficulty", "")),
                store=self._files,
            )
            for name, (answer, weight) in sorted(group.answers.items()):
                with self._noting(answer.row.number, "answer"):
                    case.entries.append(
                        entries.get(answer.row.number) or self._hypnogram(case, answer.row, name, weight)
                    )
            for message in case.doubts():
                self._review.warnings.add(numbers, "file", message)
            return case if case.entries else None
        return None

    def _hypnogram(self, case: Case, row: Row, name: str, weight: float) -> Entry:
        file, *others = self._files.find(row["answer"])
        if others or any(entry.scoring for entry in case.entries):
            raise UsageError("A question can have one hypnogram as its answer.")
        # A recording's own stages are taken out of its copy, with its other annotations.
        shown = [given.content for given, facts in case.files if case.annotations or facts.kind == "hypnogram"]
        if file.content in shown:
            raise UsageError("The model would get this very hypnogram, since it is also under file.")
        scoring = self._files.scoring(file, case.recording, case.options)
        rule = hypnogram_rule(sum(stage != UNSCORED for stage in scoring.stages), scoring.seconds)
        return Entry(row, name, weight, rule, scoring)


def _fill_in_defaults(cases: list[Case]) -> None:
    """A row that names no subset or difficulty takes its task's, if the task has only one."""
    tasks: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        tasks[case.task].append(case)
    for some in tasks.values():
        for column, default in (("subset", OWN_SUBSET), ("difficulty", "medium")):
            given = {getattr(case, column) for case in some} - {""}
            for case in (case for case in some if not getattr(case, column)):
                setattr(case, column, min(given) if len(given) == 1 else default)


def _name(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")[:60]


def _tasks_for(questions: set[str]) -> dict[str, str]:
    """Rows with the same question are one task. Its name depends on no other row, unless two would share it."""
    names = {question: _task_for(question, 4) for question in questions}
    uses = Counter(names.values())
    return {question: name if uses[name] == 1 else _task_for(question, 16) for question, name in names.items()}


def _task_for(question: str, digits: int) -> str:
    words = [word for word in _name(question[:200]).split("_") if word not in _SKIPPED_IN_NAMES]
    return "_".join([*filter(None, ["_".join(words[:2])[:18].strip("_")]), digest(question)[:digits]])
