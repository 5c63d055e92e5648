"""An instance: a brief, and the answer key that the model never sees."""

from collections.abc import Callable

from pydantic import JsonValue

from bbcore.base.records import Record
from bbcore.checks.mode import Mode, ValueMode
from bbcore.checks.registry import stored_mode
from bbcore.checks.verdict import Scale, Unit, Verdict
from bbcore.suite.brief import Brief, Field, StoredFile
from bbcore.suite.twins import Twin
from bbcore.suite.vocabulary import Difficulty, Track

ORIGIN = "table_origin"
"""The sole parameter of a table's case. It has the file's own name, which may be a person's, so no bundle holds it."""


class Check(Record):
    id: str
    unit: Unit
    mode: str
    weight: float
    field: str | None
    """The parsed field that is checked, or None for the whole report."""
    reference: JsonValue = None
    reference_file: StoredFile | None = None
    options: dict[str, JsonValue] = {}
    scale: Scale | None = None
    """Of a graded check."""
    twin: Twin | None = None
    """Set if the other twin lacks it. It then earns nothing where the report gives that other's verdict."""
    follows_from: list[str] = []
    """For a label: the numeric checks whose values decide it."""
    needs_judge: bool = False
    official: bool = False
    """The authors' rules apply. `mode` is then their metric's type, and `options` are its parameters."""

    @property
    def rule(self) -> Mode:
        return stored_mode(self.mode, self.options, official=self.official)

    @property
    def compares_a_value(self) -> bool:
        """It needs no file and no judge."""
        return isinstance(self.rule, ValueMode)

    def compare(self, parsed: object) -> Verdict:
        rule = self.rule
        assert isinstance(rule, ValueMode)
        return rule.score(parsed, self.reference)


class Script(Record):
    """An analysis as cells that a baseline can run."""

    cells: list[str]


class Trap(Script):
    name: str
    description: str
    answer: dict[str, JsonValue]


class AnswerKey(Record):
    checks: list[Check]
    solution: Script | None = None
    traps: list[Trap] = []

    @property
    def best_known(self) -> float | None:
        """What the solution scores on this instance, from 0 to 100. None unless it is graded."""
        return self._points(lambda scale: scale.best_known)

    @property
    def first_try(self) -> float | None:
        return self._points(lambda scale: scale.first_try)

    def _points(self, value_on: Callable[[Scale], float]) -> float | None:
        points = [check.weight * check.scale.score(value_on(check.scale)) for check in self.checks if check.scale]
        return round(sum(points), 6) if points else None


class Instance(Record):
    id: str
    task: str
    subset: str
    track: Track = "guided"
    twin: Twin | None = None
    ceiling: float = 100
    """The task's."""
    difficulty: Difficulty
    weight: float
    """Its weight in a score, which follows from the difficulty."""
    dataset: str
    simulated: bool
    seed: int
    recordings: list[str] = []
    """What identifies each that it was built from. Empty in a run of the first release, as is `people`."""
    people: list[str] = []
    parameters: dict[str, JsonValue] = {}
    brief: Brief
    fields: list[Field]
    parser_prompt: str | None = None
    """An official case's own prompt, which takes the place of ours."""
    key: AnswerKey

    @property
    def parser_fields(self) -> list[Field]:
        """The fields, each with the form that its checks need. No reference is among that."""
        forms = {check.field: form.model_dump() for check in reversed(self.key.checks) if (form := check.rule.form)}
        return [field.model_copy(update=forms.get(field.id)) for field in self.fields]

    @property
    def origin(self) -> str:
        """The file and the rows of a table's case."""
        return str(self.parameters.get(ORIGIN, ""))

    def with_query(self, query: str | None) -> "Instance":
        return self.model_copy(update={"brief": self.brief.model_copy(update={"query": query})})

    @property
    def max_points(self) -> float:
        return sum(check.weight for check in self.key.checks) or 100
