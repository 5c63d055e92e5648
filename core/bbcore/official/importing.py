"""Turning one of the authors' result files into a run."""

import math
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bbcore.base import userfiles
from bbcore.base.endings import ENDINGS
from bbcore.base.errors import UsageError
from bbcore.base.files import shorten
from bbcore.base.limits import Limits
from bbcore.checks.official import unit_of
from bbcore.checks.verdict import NO_REPORT, SKIPPED, UNCHECKED, CheckResult, Verdict
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Role, Usage
from bbcore.official.case import difficulty_of, task_id
from bbcore.official.metrics import WHOLE_REPORT
from bbcore.official.result_file import KEPT_AS_THEY_ARE, Detail, Entry, ModelEntry, Results, ending_of
from bbcore.official.tree import project_root, read_tree
from bbcore.scoring.causes import Cause, find_cause
from bbcore.scoring.checking import totals, unscored_checks
from bbcore.store.arms import Arm, attempt_id
from bbcore.store.folder import RunFolder, composed, new_run_folder, require_free_name, write_run
from bbcore.store.formats import ImportedScoring, Manifest, State, Submission, TryRecord, TryResult
from bbcore.store.settings import stored
from bbcore.suite.instance import AnswerKey, Check, Instance
from bbcore.suite.vocabulary import SUBSETS, own_subset_id, subset_id
from bbcore.transcript.events import Cell, Event, Note, Output, Reported, Started, Traceback
from bbcore.transcript.provenance import Trail

_CASE_FOLDER = re.compile(r"-(case\d+)-case\d+_\d+$")


def import_results(path: Path, name: str, official: Path | None = None) -> tuple[RunFolder, list[str]]:
    """The new run, and notices for the user. With `official`, the cases' briefs and references are joined in."""
    require_free_name(name)
    results = userfiles.validate(Results, userfiles.read_json(path, userfiles.DATA_MB, None), path)
    for instance_id, count in Counter(entry.instance_id for entry in results.instances).most_common(1):
        if count > 1:
            raise UsageError(f"{path}: {instance_id} is there {count} times. Keep one result for each instance.")
    cases = {instance.id: instance for instance in read_tree(official)[0]} if official else {}
    # A case's place settles its subset, so one that lies elsewhere now is not the same.
    subsets = {entry.instance_id: _subset(entry, path) for entry in results.instances}
    cases = {name: case for name, case in cases.items() if subsets.get(name) == case.subset}
    manifest = _manifest(results, path)
    if official and cases:
        manifest = manifest.model_copy(
            update={"official_root": str(project_root(official)), "imported_cases": len(cases)}
        )
    with new_run_folder(name, manifest) as folder:
        if cases:
            write_run(folder.path, manifest, cases.values())
        records = [_save(entry, cases.get(entry.instance_id), folder, path) for entry in results.instances]
        folder.journal_path.write_text("".join(record.model_dump_json() + "\n" for record in records), "utf-8")
        left = manifest.planned - len(records)
        message = f"Imported. {left} planned instances were not in the file." if left else ""
        folder.save_state(State(status="stopped" if left else "finished", message=message))
    unjoined = [entry.instance_id for entry in results.instances if official and entry.instance_id not in cases]
    notices = [f"{len(unjoined)} instances, such as {unjoined[0]}, have no case in {official}."] if unjoined else []
    return RunFolder(folder.path.with_name(composed(name))), notices


def _manifest(results: Results, path: Path) -> Manifest:
    experiment = results.experiment
    target, parser, judge = (
        experiment.models.get(role, ModelEntry()).model for role in ("target", "parser", "semantic")
    )
    counts = Counter(_subset(entry, path) for entry in results.instances) | Counter(experiment.planned_by_subset)
    counts[_subset(results.instances[-1], path)] += max(0, results.summary.planned_instance_count - counts.total())
    by_subset = {subset: counts[subset] for subset in (*SUBSETS, *sorted(counts)) if counts[subset]}
    return Manifest(
        created=(experiment.started_at or datetime.now(UTC)).timestamp(),
        spec={},
        imported_from=str(path.resolve()),
        imported_aliases=experiment.aliases,
        arms=[Arm(target or "agent", experiment.evaluation_mode, experiment.effort, experiment.prompt)],
        repeats=1,
        seed=0,
        instances_by_subset=by_subset,
        challenge_by_subset=by_subset if experiment.track == "challenge" else {},
        models={},
        parser=parser or "unknown",
        judge=judge,
        limits=stored(Limits()),
        concurrency=1,
        sandbox="none",
        versions={},
    )


def _subset(entry: Entry, path: Path) -> str:
    """As in the authors' harness, the case file's place goes before what it says."""
    by_place = [part for part in re.split(r"[/\\]", entry.source_json or "") if part in SUBSETS]
    try:
        named = own_subset_id if entry.bbtui.task else subset_id  # our own export may be of a table
        return by_place[-1] if by_place else named(entry.bench_subset)
    except UsageError as error:
        raise UsageError(f"{path}: {entry.instance_id}: {error}") from error


def _save(entry: Entry, case: Instance | None, folder: RunFolder, path: Path) -> TryRecord:
    arm, subset = folder.manifest.arms[0], _subset(entry, path)
    ending = ending_of(entry, arm.paradigm)
    checks = _checks(entry, case, ending)
    outcome, possible = ENDINGS[ending].outcome, entry.max_score or 100
    paper_score = 100 * entry.total_score / possible
    skipped = sum(check.verdict == "skipped" for check in checks)
    score = None if outcome == "error" else totals(checks).score if skipped else round(paper_score, 9)
    lost = next((f"{check.id}: {check.reason}" for check in checks if check.score not in (1, None)), "")
    cause = "unfinished" if outcome == "failed" else "unexplained" if outcome == "scored" and lost else None
    (track,) = folder.manifest.instances_by_track
    if outcome == "scored" and track == "challenge":  # under 100 is no failure there
        cause, lost = None, ""
    events = _transcript(entry, case)
    if case and cause == "unexplained" and (found := _cause(case, checks, str(entry.agent_output or ""), events)):
        cause, lost = found.name, found.evidence
    case_folder = _CASE_FOLDER.search(entry.instance_id)
    record = TryRecord(
        attempt=attempt_id(entry.instance_id, arm, 1),
        number=1,
        instance=entry.instance_id,
        task=entry.bbtui.task or (task_id(subset, case_folder[1]) if case_folder else entry.instance_id),
        subset=subset,
        track=track,
        **entry.bbtui.model_dump(include=KEPT_AS_THEY_ARE),
        dataset=case.dataset if case else entry.bbtui.dataset or "official",
        simulated=case.simulated if case else entry.bbtui.simulated,
        difficulty=entry.bbtui.difficulty or difficulty_of(entry.difficulty or 1),
        weight=entry.difficulty or 1,
        max_points=possible,
        **arm._asdict(),
        repeat=1,
        ending=ending,
        outcome=outcome,
        score=score,
        paper_score=round(paper_score, 9),
        skipped=skipped,
        cause=entry.bbtui.cause or cause,
        detail=shorten(entry.bbtui.detail or "; ".join(entry.errors) or lost, 400),
        checks=tuple(check.mark for check in checks),
        usage=_usage(entry, has_spent=outcome != "error" and not is_baseline(arm.model)),
        started=entry.started_at.timestamp() if entry.started_at else folder.manifest.created,
        seconds=entry.timing_sec.get("total") or 0,
    )
    kept = folder.try_folder(record.attempt, 1)
    kept.save(TryResult(record=record, checks=checks), durable=False)
    scoring = _scoring(entry, ending) if case and ending in ("reported", "parser_fault", "judge_fault") else None
    if entry.agent_output or scoring:
        kept.save(Submission(report=str(entry.agent_output or ""), imported=scoring), durable=False)
    events = [event.model_copy(update={"time": record.started}) for event in events]
    kept.transcript_path.write_text("".join(event.as_line() + "\n" for event in events))
    return record


def _cause(case: Instance, checks: list[CheckResult], report: str, events: list[Event]) -> Cause | None:
    """From the checks that the case file still has."""
    known = {check.id: check for check in case.key.checks}
    results = [result for result in checks if result.id in known]
    key = AnswerKey(checks=[known[result.id] for result in results])
    return find_cause(key, results, Trail(report, lambda: events, is_whole=False))


def _scoring(entry: Entry, ending: str) -> ImportedScoring:
    """After a fault of the parser no verdict stands, and after one of the judge not that on which it failed."""
    if ending == "parser_fault":
        return ImportedScoring(parsed=None, verdicts={})
    verdicts = {
        name: (detail.raw_score, *_verdict(name, detail, entry)[1:3])
        for name, detail in entry.metric_details.items()
        if unit_of(detail.metric_type) in ("semantic", "artifact")
        and not (detail.skipped or (detail.error and ending == "judge_fault"))
    }
    return ImportedScoring(parsed=entry.parser_output or {}, verdicts=verdicts)


def _verdict(name: str, detail: Detail, entry: Entry) -> Verdict:
    """Their file lists each artifact that was there."""
    files = entry.artifact_manifest
    is_absent = (
        unit_of(detail.metric_type) == "artifact" and files is not None and name not in (f.metric_id for f in files)
    )
    if is_absent and not detail.raw_score:
        return Verdict(0.0, detail.reason or detail.error or "The authors' harness found no such file", "no_file")
    return Verdict(detail.raw_score, detail.reason or detail.error or "As the authors' harness scored it")


def _checks(entry: Entry, case: Instance | None, ending: str) -> list[CheckResult]:
    known = {check.id: check for check in case.key.checks} if case else {}
    if not (details := entry.metric_details or entry.bbtui.unmet):
        return unscored_checks(list(known.values()), ending, has_judge=True)
    counted = ENDINGS[ending].outcome != "error"
    return [_check(name, detail, entry, known.get(name), counted) for name, detail in details.items()]


def _check(name: str, detail: Detail, entry: Entry, known: Check | None, counted: bool) -> CheckResult:
    unit = unit_of(detail.metric_type)
    whole = unit == "semantic" and detail.target_key == WHOLE_REPORT
    parsed = entry.agent_output if whole else (entry.parser_output or {}).get(detail.target_key or "")
    theirs = _verdict(name, detail, entry) if entry.metric_details else NO_REPORT
    reason = theirs.reason
    if known and known.compares_a_value and entry.metric_details:
        ours = known.compare(parsed)
        agrees = math.isclose(ours.score or 0, detail.raw_score, abs_tol=1e-6)
        reason = ours.reason if agrees else f"{reason}; this case file would give {ours.score:.3g}: {ours.reason}"
    verdict = SKIPPED if detail.skipped else theirs._replace(reason=reason) if counted else UNCHECKED
    return CheckResult(
        id=name,
        unit=unit,
        mode=detail.metric_type,
        weight=detail.weight,
        field=None if whole else detail.target_key,
        parsed=parsed,
        passage=None,
        reference=known.reference if known else None,
        options=known.options if known else {},
        score=verdict.score,
        reason=verdict.reason,
        verdict=verdict.kind,
        measure=detail.measure,
        scale=detail.scale,
    )


def _usage(entry: Entry, *, has_spent: bool) -> dict[Role, Usage]:
    """The file has only totals, so they are all kept as input. It gives 0 for a target that failed or did not say."""
    spent = {name: count or 0 for name, count in entry.token_usage.items()}
    in_trace = sum(count for step in _trace(entry) if isinstance(count := step.get("total_tokens"), int))
    by_role: dict[Role, int] = {
        "target": spent.get("target") or in_trace,
        "parser": spent.get("parser", 0),
        "judge": spent.get("semantic", 0) + spent.get("vlm", 0),
    }
    return {
        role: Usage(input=tokens, cost=None)
        for role, tokens in by_role.items()
        if tokens or (role == "target" and has_spent)
    }


def _trace(entry: Entry) -> list[dict[str, Any]]:
    trace = (entry.sandbox or {}).get("codeact_trace")
    return [step for step in trace if isinstance(step, dict)] if isinstance(trace, list) else []


def _transcript(entry: Entry, case: Instance | None) -> list[Event]:
    brief = case.brief.instruction if case else "The result file holds no instruction. Import it with --official."
    inputs = [file.name for file in case.brief.inputs] if case else []
    events: list[Event] = [Started(text=brief, inputs=inputs)]
    for step in _trace(entry):
        heading = f"Turn {step.get('iteration')}: {step.get('action')}, {step.get('status')}."
        if preview := step.get("observation_preview"):
            status = "ok" if step.get("status") == "success" else "error"
            events += [Cell(text=f"# {heading} The file keeps no code."), Output(text=str(preview), status=status)]
        else:
            events.append(Note(text=heading))
    events += [Reported(text=str(entry.agent_output))] if entry.agent_output else []
    return events + [Traceback(text=error) for error in entry.errors]
