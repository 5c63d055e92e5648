"""The records in a run's folder. Released runs must open for ever: add keys with defaults, and rename none."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, JsonValue, PositiveFloat, PositiveInt

from bbcore.base.agent_settings import AgentSettings
from bbcore.base.endings import Outcome
from bbcore.base.limits import Limits
from bbcore.base.prompt_variants import DEFAULT, PromptVariant
from bbcore.base.records import Record
from bbcore.checks.verdict import CheckResult, Marks, VerdictKind
from bbcore.models.client import Role, Usage
from bbcore.models.config import ModelSettings
from bbcore.sandbox.profiles import Image
from bbcore.store.arms import Arm, OfArm, StoredArm
from bbcore.store.requests import Requests
from bbcore.store.settings import StoredSettings, as_today, unknown_keys
from bbcore.suite.brief import Prompts

FORMAT_VERSION = 1
REMOVED = " (removed)"
"""Ends the name by which a fork or a repeat knows a run that is gone. No run can have such a name."""

Status = Literal["running", "paused", "stopped", "interrupted", "finished"]


class DebugOrigin(Record):
    """What a debug attempt starts from. Without `run` it starts from the beginning."""

    run: str | None = None
    attempt: str | None = None
    repeat: int = 1
    turn: int | None = None
    """The first turn that is not replayed. None follows the recording until the user changes something."""


class Rescore(Record):
    time: float
    earlier_parser: str
    earlier_judge: str | None
    tasks: list[str] = []
    """Empty for all."""


class OfficialProtocol(Record):
    """What `--protocol official` read from the authors' checkout. Each instance has its own query."""

    prompts: Prompts
    revision: str | None
    mounted: bool
    """The code has `/input` and `/workspace`."""
    absent: list[str] = []
    """Packages that their code imports, and that were not installed."""


class Manifest(Record):
    """`run.json`: all that was settled before the start. A rescore changes the parser, the judge and their settings."""

    # A rescore writes it again, and must not drop what a later release added.
    model_config = ConfigDict(extra="allow", serialize_by_alias=True)

    format: int = FORMAT_VERSION
    created: float
    spec: dict[str, JsonValue]
    """What the user asked for. The keys below are what that came to."""
    tags: list[str] = []
    note: str = ""
    like: str | None = None
    """The run whose instances it took."""
    arms: list[StoredArm]
    repeats: int
    seed: int
    instances_by_subset: dict[str, int]
    challenge_by_subset: dict[str, int] = {}
    """How many of those are of the challenge track."""
    stored_models: dict[str, StoredSettings] = Field(alias="models")
    parser: str
    judge: str | None
    stored_limits: StoredSettings = Field(alias="limits")
    stored_prompts: dict[str, StoredSettings] = Field(default={}, alias="prompts")
    """The text of each prompt but the default one, which follows from the paradigm's version."""
    concurrency: int
    budget: float | None = None
    token_budget: int | None = None
    sandbox: str
    image: Image | None = None
    cluster: str | None = None
    task_folders: list[str] = []
    agent_folders: list[str] = []
    stored_agents: dict[str, StoredSettings] = Field(default={}, alias="agents")
    """The command-line agents among the paradigms."""
    official_root: str | None = None
    cases: str | None = None
    """The user's table that the instances are from."""
    behind_its_table: bool = False
    """The table had other answers than the instances at the start, or at the last rescore."""
    protocol: OfficialProtocol | None = None
    python: str | None = None
    """The interpreter for the model's code, where it is not the runner's own."""
    imported_from: str | None = None
    """The result file that this run was made from. Such a run can be read, but not resumed."""
    imported_aliases: dict[str, str] = {}
    """The model that each name stood for, where that file is an export of ours."""
    from_bundle: str | None = None
    """The archive that it came in. Such a run can be read, forked and repeated, but takes no further result."""
    imported_cases: int = 0
    """How many of its attempts were joined with their cases. Only those are in `instances.jsonl`."""
    debug: DebugOrigin | None = None
    """Set for a debug attempt, which counts in no score."""
    versions: dict[str, str]
    sandbox_versions: dict[str, str] = {}
    paradigm_versions: dict[str, int] = {}
    """Empty in a run of the first release. `version_of` has them for any run."""
    rescores: list[Rescore] = []
    unnamed_datasets: list[str] | None = None
    """The user's own datasets that joined without being named. None in a run of the first release."""

    @property
    def models(self) -> dict[str, ModelSettings]:
        return {name: as_today(ModelSettings, values) for name, values in self.stored_models.items()}

    @property
    def agents(self) -> dict[str, AgentSettings]:
        return {name: as_today(AgentSettings, values) for name, values in self.stored_agents.items()}

    @property
    def private_folders(self) -> list[Path]:
        """What holds references, beside this run's folder and what no sandbox ever reads."""
        official = ("benchmarks", "data", "runs", ".env") if self.official_root else ()
        own = [*self.task_folders, *filter(None, [self.cases])]
        return [*map(Path, own), *(Path(self.official_root or "", name) for name in official)]

    @property
    def prompts(self) -> dict[str, PromptVariant]:
        stored = {name: as_today(PromptVariant, values) for name, values in self.stored_prompts.items()}
        return {DEFAULT: PromptVariant()} | stored

    @property
    def limits(self) -> Limits:
        return as_today(Limits, self.stored_limits)

    @property
    def unknown_settings(self) -> list[str]:
        """Those of a later release. The run can be read, but would not go on as it began."""
        of_models = (key for values in self.stored_models.values() for key in unknown_keys(ModelSettings, values))
        of_agents = (key for values in self.stored_agents.values() for key in unknown_keys(AgentSettings, values))
        of_prompts = (key for values in self.stored_prompts.values() for key in unknown_keys(PromptVariant, values))
        return sorted({*unknown_keys(Limits, self.stored_limits), *of_models, *of_agents, *of_prompts})

    @property
    def planned(self) -> int:
        return sum(self.instances_by_subset.values()) * len(self.arms) * self.repeats

    @property
    def instances_by_track(self) -> dict[str, dict[str, int]]:
        """For each track that the run has, by subset."""
        challenge = self.challenge_by_subset
        guided = {name: left for name, n in self.instances_by_subset.items() if (left := n - challenge.get(name, 0))}
        return {track: counts for track, counts in (("guided", guided), ("challenge", challenge)) if counts}

    def version_of(self, paradigm: str) -> int:
        return self.paradigm_versions.get(paradigm, 1)

    @property
    def mounted(self) -> bool:
        return bool(self.protocol and self.protocol.mounted)

    @property
    def dotenv_folders(self) -> list[Path]:
        """Beside BBTUI_HOME."""
        return [Path(self.official_root)] if self.official_root else []

    @property
    def can_parse(self) -> bool:
        """An imported run only names its parser, until a rescore gives it one."""
        return not self.imported_from or self.parser in ("rules", *self.stored_models)

    def can_check(self, submission: "Submission") -> bool:
        if not self.imported_from:
            return True
        return bool(submission.imported and (self.can_parse or submission.imported.parsed is not None))

    def is_stale(self, task: str, scoring: int) -> bool:
        """Whether a rescore has been asked for since a try at this task was scored."""
        return any(task in rescore.tasks or not rescore.tasks for rescore in self.rescores[scoring:])

    def sandbox_repeat(self, repeat: int) -> int:
        """From which a sandbox's seed is derived. Every repeat of a fork replays cells, and so has its origin's."""
        return self.debug.repeat if self.debug else repeat

    def slots(self) -> Iterator[tuple[Arm, int]]:
        """Each arm and repeat that an instance is attempted with."""
        return ((arm, repeat) for repeat in range(1, self.repeats + 1) for arm in self.arms)


class Allowance(Record):
    """`allowance.json`: the settings that can be changed after the start. Until they are, the manifest's hold."""

    concurrency: PositiveInt
    budget: PositiveFloat | None = None
    token_budget: PositiveInt | None = None
    cluster: str | None = None
    """Read when a runner starts."""
    datasets: list[str] = []
    """Those of the manifest's `unnamed_datasets` that the user has named since."""


class TryRecord(OfArm):
    """A line of `journal.jsonl`: how one try ended."""

    attempt: str
    number: int
    instance: str
    task: str
    subset: str
    track: str = "guided"
    twin: str | None = None
    """`sound` or `faulty`, in a task with twins."""
    usability: str | None = None
    """There, what the report called its result: `usable`, `unusable`, or None if neither."""
    ceiling: float = 100
    """The task's: the mean score of the best method known."""
    best_known: float | None = None
    """What that method scores on this instance. Only a challenge instance has it, and `first_try`."""
    first_try: float | None = None
    dataset: str
    simulated: bool
    difficulty: str
    weight: float
    max_points: float = 100
    """The sum of the checks' weights. An official case whose sum is not 100 weighs more or less by that."""
    repeat: int
    ending: str
    outcome: Outcome | None
    """None for a try that was interrupted, or a rescore that is pending. It is on record for its tokens."""
    score: float | None = None
    paper_score: float = 0
    skipped: int = 0
    """How many checks were skipped because there was no judge."""
    cause: str | None = None
    detail: str = ""
    """The evidence for the cause, or the error, for people to read."""
    trap: str | None = None
    """The trap's name, where that is the cause."""
    fault: str | None = None
    """What went wrong, without the meaning of the ending."""
    checks: Marks = ()
    """Empty in a run of the first release. `RunFolder.marks` has them for any run."""
    effort_sent: str | None = None
    """Where the model could not switch reasoning off: the least effort that it took, or `on` if it reasoned anyway."""
    retried: bool = False
    """Only in an import, which lacks the earlier tries. `Attempt.retried` is for any run."""
    scoring: int = 0
    """How often the run had been rescored by then."""
    recheck: int = 0
    """A rescore adds further records of the same try, which this counts. Each holds its own usage only."""
    usage: dict[Role, Usage] = {}
    requests: Requests | None = None
    """None in a run of the first release, whose transcripts have them."""
    reply_seconds: float = 0
    """What the replies among those took."""
    started: float
    seconds: float
    """In a try that only checks an earlier one's report, with the time that the model took to write it."""

    def without_spending(self) -> "TryRecord":
        """For a second line about a try, whose first has its tokens and requests."""
        return self.model_copy(update={"usage": {}, "requests": self.requests and Requests(), "reply_seconds": 0})

    @property
    def mass(self) -> float:
        """How much it counts in a mean."""
        return self.weight * self.max_points

    @property
    def attainable(self) -> float:
        """The score that lost points are counted from."""
        return 100 if self.best_known is None else self.best_known

    @property
    def trap_name(self) -> str:
        """Some runs of format 1 have it in `detail` only, as they have the fault."""
        return self.trap or (self.detail.partition(":")[0] if self.cause == "trap" else "")

    @property
    def fault_words(self) -> str:
        return self.detail.partition(": ")[2] if self.fault is None else self.fault


class TryResult(Record):
    """`result.json` in a try's folder."""

    record: TryRecord
    checks: list[CheckResult] = []


class ImportedScoring(Record):
    """What a rescore of an imported attempt cannot find out again without a model, or at all."""

    parsed: dict[str, JsonValue] | None
    """None if the parser failed."""
    verdicts: dict[str, tuple[float, str, VerdictKind]]
    """The score, reason and kind for each check of a file or by a judge."""


class Submission(Record):
    """`report.json` in a try's folder. It is written once the artifacts beside it are complete."""

    report: str
    left_behind: dict[str, str] = {}
    workspace: str = "/workspace"
    imported: ImportedScoring | None = None
    effort_sent: str | None = None


class Activity(OfArm):
    """An attempt in flight."""

    attempt: str
    number: int
    recheck: int = 0
    instance: str
    simulated: bool
    started: float
    doing: str
    until: float | None = None
    """When a wait will be over."""
    usage: dict[Role, Usage] = {}
    requests: Requests = Requests()
    reply_seconds: float = 0


class State(Record):
    """`state.json`: the runner's last word. Whether it is still alive is told by the lock."""

    status: Status = "stopped"
    message: str = ""
    stopped_by_user: bool = False
    needs_user: bool = False
    """The runner paused by itself, for the reason in `message`."""
    obeyed: int = 0
    """How many commands this runner has taken in."""
    in_flight: list[Activity] = []
    queued: dict[str, int] = {}
    """How many tries of each model are yet to start."""
    held: list[str] = []
    """The models that are on hold."""
    steady_since: float = 0
    """When the runner started, went on after a pause or changed its concurrency. Earlier rates say little."""
    left_undone: bool = False
    """The runner could not do what it was asked to, for the reason in `message`, though the run may be finished."""
    retries_left: list[str] = []
    """The attempts that a retry asked for and the runner did not get to."""
    journal_bytes: int = 0
    """The journal's size when the runner left. A smaller one has lost lines."""
