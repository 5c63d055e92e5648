"""The authors' result file, as far as it is read. Keys that are not named here are ignored."""

from datetime import datetime
from typing import Any

from pydantic import Field, field_validator

from bbcore.base.endings import ENDINGS
from bbcore.base.records import ForeignRecord
from bbcore.checks.verdict import Measure, Scale
from bbcore.models.faults import is_about_context
from bbcore.suite.twins import Twin
from bbcore.suite.vocabulary import Difficulty, Track

KEPT_AS_THEY_ARE = {"ceiling", "best_known", "first_try", "twin", "usability", "trap", "effort_sent", "retried"}
"""The fields of a record that an export and an import only copy."""
_TERMINATIONS = {
    "missing_action": "no_action",
    "repeated_failure": "repeated_failure",
    "max_iterations_exceeded": "turn_limit",
    "case_timeout": "time_limit",
    "kernel_error": "sandbox_fault",
    "invalid_message_sequence": "bad_request",
    "api_request_error": "bad_request",
    "api_rate_limit": "rate_limit",
}


class Detail(ForeignRecord):
    raw_score: float
    weight: float = 0
    metric_type: str = ""
    target_key: str | None = None
    error: str | None = None
    skipped: bool = False
    reason: str | None = None
    measure: Measure | None = None
    scale: Scale | None = None

    @field_validator("scale")
    @classmethod
    def _has_two_ends(cls, scale: Scale | None) -> Scale | None:
        if scale and scale.trivial == scale.full:
            raise ValueError("trivial and full must differ")
        return scale


class _Extras(ForeignRecord):
    """What `bbtui export` adds, since the authors' format has no place for it."""

    task: str | None = None
    dataset: str | None = None
    difficulty: Difficulty | None = None
    simulated: bool = False
    ending: str | None = None
    cause: str | None = None
    detail: str | None = None
    ceiling: float = Field(default=100, gt=0, le=100)
    best_known: float | None = Field(default=None, ge=0, le=100)
    first_try: float | None = Field(default=None, ge=0, le=100)
    twin: Twin | None = None
    usability: str | None = None
    trap: str | None = None
    effort_sent: str | None = None
    retried: bool = False
    unmet: dict[str, Detail] = {}
    """The checks of a failed attempt, for which their format has no `metric_details`."""


class _Artifact(ForeignRecord):
    metric_id: str = ""


class Entry(ForeignRecord):
    instance_id: str
    bench_subset: str = ""
    source_json: str | None = None
    difficulty: float | None = Field(default=None, ge=0)
    total_score: float
    max_score: float = Field(ge=0)
    metric_details: dict[str, Detail] = {}
    agent_output: Any = None
    parser_output: dict[str, Any] | None = None
    artifact_manifest: list[_Artifact] | None = None
    sandbox: dict[str, Any] | None = None
    token_usage: dict[str, int | None] = {}
    timing_sec: dict[str, float | None] = {}
    started_at: datetime | None = None
    errors: list[str] = []
    bbtui: _Extras = _Extras()


class ModelEntry(ForeignRecord):
    model: str | None = None


class _Experiment(ForeignRecord):
    started_at: datetime | None = None
    models: dict[str, ModelEntry] = {}
    evaluation_mode: str = "codeact"
    effort: str = "off"
    prompt: str = "default"
    track: Track = "guided"
    planned_by_subset: dict[str, int] = {}
    aliases: dict[str, str] = {}


class _Summary(ForeignRecord):
    planned_instance_count: int = 0


class Results(ForeignRecord):
    experiment: _Experiment
    instances: list[Entry] = Field(min_length=1)
    summary: _Summary = _Summary()


def ending_of(entry: Entry, paradigm: str) -> str:
    if entry.bbtui.ending in ENDINGS and ENDINGS[entry.bbtui.ending].outcome:
        return entry.bbtui.ending
    termination = str((entry.sandbox or {}).get("codeact_termination"))
    for error in entry.errors:
        kind, phase, *_ = (part.strip() for part in f"{error}:".split(":"))
        if kind == "parser_error" or (kind, phase) == ("api_infrastructure_error", "parser"):
            return "parser_fault"
        if (kind, phase) == ("api_infrastructure_error", "scoring"):
            return "judge_fault"
        if kind == "agent_error" and is_about_context(error):
            return "context_overflow"
        if kind == "api_infrastructure_error" or (kind == "agent_error" and termination.startswith("api_")):
            return _TERMINATIONS.get(termination, "outage") if termination.startswith("api_") else "outage"
        if kind == "agent_error":
            # CodeAct names each way in which a model can fail, so what is left is the harness's doing.
            return _TERMINATIONS.get(termination, "sandbox_fault" if paradigm == "codeact" else "no_report")
    return "reported"
