"""Writing one arm's results on one track in the authors' format."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePosixPath
from statistics import fmean
from typing import Any

from bbcore.base.errors import UsageError
from bbcore.base.files import file_digest
from bbcore.checks.official import METRIC_UNITS
from bbcore.checks.verdict import SKIPPED, CheckResult
from bbcore.models.client import Usage
from bbcore.official.metrics import WHOLE_REPORT
from bbcore.official.result_file import KEPT_AS_THEY_ARE
from bbcore.scoring.artifacts import Artifacts
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder, TryFolder
from bbcore.store.formats import Manifest, TryRecord
from bbcore.store.journal import Attempt
from bbcore.suite.instance import Instance
from bbcore.suite.vocabulary import LEGACY_NAMES

Json = dict[str, Any]
_METRIC_TYPES = {unit: name for name, unit in reversed(METRIC_UNITS.items())}
_EXTRAS = {"task", "dataset", "difficulty", "simulated", "ending", "cause", "detail", "track", *KEPT_AS_THEY_ARE}
_TERMINATIONS = {
    "no_action": "missing_action",
    "repeated_failure": "repeated_failure",
    "turn_limit": "max_iterations_exceeded",
    "time_limit": "case_timeout",
    "sandbox_fault": "kernel_error",
    "rate_limit": "api_rate_limit",
    "outage": "api_server_error",
}


def export_results(folder: RunFolder, arm: Arm, repeat: int, track: str) -> Json:
    manifest = folder.manifest
    planned = manifest.instances_by_track[track]
    if manifest.debug:
        raise UsageError(f"{folder.name} is a debug attempt, which counts in no score. For its code, use: bbtui script")
    instances = {} if manifest.imported_from else {instance.id: instance for instance in folder.instances()}
    attempts = [
        one
        for one in folder.journal().attempts.values()
        if (one.record.arm, one.record.repeat, one.record.track) == (arm, repeat, track)
    ]
    attempts.sort(key=lambda one: one.record.instance)
    entries = [_entry(one, folder, instances.get(one.record.instance)) for one in attempts]
    finished = max((one.record.started + one.record.seconds for one in attempts), default=manifest.created)
    models = {"target": arm.model, "parser": manifest.parser, "semantic": manifest.judge, "vlm": manifest.judge}
    aliases = manifest.imported_aliases | {name: settings.model for name, settings in manifest.models.items()}
    return {
        "experiment": {
            "subset": entries[0]["bench_subset"] if entries else None,
            "subset_root": manifest.official_root,
            "started_at": _iso(manifest.created),
            "finished_at": _iso(finished),
            "models": {role: _model(role, name, manifest) for role, name in models.items()},
            "max_workers": manifest.concurrency,
            "evaluation_mode": arm.paradigm,
            "rerun": False,
            "effort": arm.effort,
            "prompt": arm.prompt,
            "track": track,
            "planned_by_subset": planned,
            "aliases": {name: aliases[name] for name in models.values() if name in aliases},
        },
        "instances": entries,
        "summary": _summary(entries, sum(planned.values()), finished - manifest.created),
    }


def _iso(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat()


def _model(role: str, name: str | None, manifest: Manifest) -> Json:
    model: Json = {"role": role, "model": name, "endpoint_mode": "api"}
    if settings := manifest.models.get(name or ""):
        protocol = "anthropic" if settings.model.startswith("anthropic/") else "openai"
        model |= {"base_url": settings.api_base, "api_protocol": protocol}
        model["request_timeout_sec"] = settings.request_timeout
    return model


def _entry(attempt: Attempt, folder: RunFolder, instance: Instance | None) -> Json:
    record = attempt.record
    kept = folder.try_folder(record.attempt, record.number)
    result, submission = kept.result(), kept.submission()
    checks = result.checks if result and record.outcome == "scored" else []
    unmet = result.checks if result and record.outcome == "failed" else []
    case = instance.parameters if instance and instance.parser_prompt is not None else {}
    case_id = str(case.get("case_id") or record.instance)
    tokens = {role: attempt.usage.get(role, Usage()).tokens for role in ("target", "parser", "judge")}
    termination = "success" if submission else _TERMINATIONS.get(record.ending)
    return {
        "instance_id": record.instance,
        "recording_id": PurePosixPath(case_id).stem,
        "case_id": case_id,
        "bench_subset": case.get("bench_subset") or LEGACY_NAMES.get(record.subset, record.subset),
        "difficulty": record.weight,
        "source_json": case.get("source_json"),
        "total_score": record.paper_score * record.max_points / 100,
        "max_score": record.max_points,
        "vrr": float(submission is not None),
        "metric_details": {check.id: _detail(check) for check in checks},
        "agent_output": submission.report if submission else "",
        "parser_output": {check.field: check.parsed for check in checks if check.field},
        "artifact_manifest": _artifacts(checks, kept),
        "sandbox": {"codeact_termination": termination} if record.paradigm == "codeact" else None,
        "token_usage": {
            "target": tokens["target"],
            "parser": tokens["parser"],
            "semantic": tokens["judge"],
            "vlm": 0,
            "total": sum(tokens.values()),
        },
        "timing_sec": {"total": record.seconds},
        "started_at": _iso(record.started),
        "finished_at": _iso(record.started + record.seconds),
        "errors": _errors(record),
        "bbtui": record.model_dump(include=_EXTRAS)
        | {"retried": attempt.retried, "unmet": {check.id: _detail(check) for check in unmet}},
    }


def _detail(check: CheckResult) -> Json:
    detail = {
        "raw_score": check.score or 0.0,
        "weighted_score": (check.score or 0.0) * check.weight,
        "metric_type": check.mode if check.mode in METRIC_UNITS else _METRIC_TYPES[check.unit],
        "target_key": check.field or WHOLE_REPORT,
        "weight": check.weight,
        "reason": check.reason,
    }
    detail |= check.model_dump(mode="json", include={"measure", "scale"}) if check.scale else {}
    return detail | ({"skipped": True, "error": SKIPPED.reason} if check.score is None else {})


def _artifacts(checks: Sequence[CheckResult], kept: TryFolder) -> list[Json]:
    of_files = (check for check in checks if check.unit == "artifact" or check.scale)
    found = [(check, Artifacts(kept.path, {}).find(check.parsed)) for check in of_files]
    return [
        {
            "metric_id": check.id,
            "reported_path": check.parsed,
            "file_name": path.name,
            "size_bytes": path.stat().st_size,
            "sha256": file_digest(path),
            "score_completed": True,
            "retained": True,
        }
        for check, path in found
        if not isinstance(path, str)
    ]


def _errors(record: TryRecord) -> list[str]:
    if record.outcome == "scored":
        return []
    lead = {"parser_fault": "parser_error", "judge_fault": "api_infrastructure_error: scoring"}.get(record.ending)
    lead = lead or ("agent_error" if record.outcome == "failed" else "api_infrastructure_error: target")
    return [record.detail if record.detail.startswith(lead) else f"{lead}: {record.detail}"]


def _summary(entries: Sequence[Json], planned: int, wall_clock: float) -> Json:
    earned, possible = (sum(e["difficulty"] * e[key] for e in entries) for key in ("total_score", "max_score"))
    aggregate = 100 * earned / possible if possible else 0.0
    tokens: Counter[str] = Counter()
    by_type: dict[str, list[Json]] = defaultdict(list)
    for entry in entries:
        tokens.update(entry["token_usage"])
        for detail in entry["metric_details"].values():
            by_type[detail["metric_type"]].append(detail)
    seconds = [entry["timing_sec"]["total"] for entry in entries] or [0.0]
    return {
        "instance_count": len(entries),
        "successful_instance_count": sum(entry["vrr"] > 0 for entry in entries),
        "total_score": aggregate,
        "mean_score": aggregate,
        "difficulty_weighted_score_sum": earned,
        "difficulty_weighted_max_score_sum": possible,
        "vrr_mean": fmean([entry["vrr"] for entry in entries] or [0]),
        "failure_summary": Counter(error.partition(":")[0] for entry in entries for error in entry["errors"]),
        "token_usage": tokens,
        "timing_sec": {"total": sum(seconds), "wall_clock_total": wall_clock, "mean_per_instance": fmean(seconds)},
        "metric_type_summary": {name: _type_summary(details) for name, details in by_type.items()},
        "result_file": None,
        "planned_instance_count": planned,
        "completed_instance_count": len(entries),
    }


def _type_summary(details: Sequence[Json]) -> Json:
    sums = {key: sum(detail[key] for detail in details) for key in ("raw_score", "weighted_score")}
    means = {f"{key}_mean": value / len(details) for key, value in sums.items()}
    return {"count": len(details), **{f"{key}_sum": value for key, value in sums.items()}, **means}
