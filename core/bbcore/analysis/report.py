"""The paper's analyses over one run or several."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from bbcore.analysis.analyses import ANALYSES, leaderboard
from bbcore.analysis.arms import ArmResults, Record, by_track, load, narrowed
from bbcore.analysis.comparability import comparability_warnings
from bbcore.analysis.findings import Findings
from bbcore.analysis.gate import require_limits, score_gate
from bbcore.analysis.report_data import Part
from bbcore.analysis.report_tables import ReportTables
from bbcore.base.errors import UsageError, require_known
from bbcore.base.wording import count
from bbcore.official.standing import standing_of
from bbcore.store.attempts import Attempts
from bbcore.store.folder import RunFolder, find_run
from bbcore.store.formats import Manifest
from bbcore.store.pending import PendingRescore
from bbcore.suite.vocabulary import SUBSETS, TRACKS, subset_id


def analyse(
    *runs: str | Path,
    subsets: Sequence[str] = (),
    tracks: Sequence[str] = (),
    attempts: str | None = None,
    with_restricted: bool = False,
    fail_under: float | None = None,
    min_coverage: float | None = None,
) -> Findings:
    """Every analysis of the runs with these names, or in these folders. `subsets` and `tracks` narrow all of them.

    The HTML page also shows the attempts that pass the filter `attempts`. Their figures from data that may not be
    passed on need `with_restricted`. With `fail_under`, the findings' `gate` says whether every model reaches it.
    """
    require_limits("--fail-under", fail_under, min_coverage)
    folders, arms = load_runs(runs)
    chosen = subset_ids(subsets, folders), track_ids(tracks)
    findings = report_of(folders, arms, *chosen)
    if fail_under is not None:
        findings.gate = score_gate(narrowed(arms, *chosen), [one.name for one in folders], fail_under, min_coverage)
    if attempts is not None:
        from bbcore.analysis.attempt_sheets import sheets_of  # it loads the sandbox

        findings.sheets, warnings = sheets_of(narrowed(arms, *chosen), attempts, with_restricted=with_restricted)
        findings.warnings += warnings
    return findings


def load_runs(runs: Sequence[str | Path]) -> tuple[list[RunFolder], list[ArmResults]]:
    if not runs:
        raise UsageError("Name at least one run.")
    folders = distinct(map(find_run, runs))
    return folders, [one for folder in folders for one in load(folder)]


def report_of(
    folders: Sequence[RunFolder],
    all_arms: Sequence[ArmResults],
    subsets: Sequence[str] = (),
    tracks: Sequence[str] = (),
) -> Findings:
    arms = narrowed(all_arms, subsets, tracks)
    parts = {track: _part(own) for track, own in (by_track(arms) or {(tracks or TRACKS)[0]: []}).items()}
    return Findings(
        ", ".join(folder.name for folder in folders) + narrowed_to(subsets, tracks),
        [describe(folder, arms) for folder in folders],
        [*warnings_about(folders, arms, tracks), *_failures_in_no_unit(arms)],
        parts,
    )


def _failures_in_no_unit(arms: Sequence[ArmResults]) -> Iterator[str]:
    """The authors' file lists no checks for a failed attempt."""
    for one in (one for one in arms if one.manifest.imported_from):
        failed = one.scored.where(one.scored.having("outcome", "failed"))
        if unlisted := sum(not one.marks_of(attempt.record) for attempt in failed):
            yield (
                f"{one.run}: scores by unit leave out {count(unlisted, 'failed attempt')}, for which its file has "
                "no checks. Import it with --official DIR."
            )


def _part(arms: Sequence[ArmResults]) -> Part:
    tables, analyses = ReportTables(arms), {name: partial(analysis, arms) for name, analysis in ANALYSES.items()}
    return Part(analyses | {"leaderboard": partial(leaderboard, arms, tables.ranking)}, tables.table)


def subset_ids(names: Sequence[str], folders: Iterable[RunFolder]) -> list[str]:
    present = {subset for folder in folders for subset in folder.manifest.instances_by_subset}
    return [subset_id(name, present) for name in ([names] if isinstance(names, str) else names)]


def track_ids(names: Sequence[str]) -> list[str]:
    chosen = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    require_known("track", chosen, TRACKS)
    return chosen


def narrowed_to(subsets: Sequence[str], tracks: Sequence[str] = ()) -> str:
    names = [*(f"{track} track" for track in tracks), *(SUBSETS.get(subset, subset) for subset in subsets)]
    return f" ({', '.join(names)})" if names else ""


def distinct(folders: Iterable[RunFolder]) -> list[RunFolder]:
    """Each run once. Two of one name, from different places, go by their paths."""
    found = list({folder.path: folder for folder in folders}.values())
    names = Counter(folder.name for folder in found)
    for folder in found:
        folder.name = str(folder.path) if names[folder.name] > 1 else folder.name
    return found


def describe(folder: RunFolder, arms: Sequence[ArmResults]) -> Record:
    """`arms` are those that are reported on, of any run."""
    manifest, own = folder.manifest, [one for one in arms if one.folder is folder]
    return {
        "run": folder.name,
        "status": folder.as_last_read()[0].status,
        "suite": _suite_of(manifest),
        "instances": sum(manifest.instances_by_subset.values()),
        **manifest.model_dump(include={"created", "repeats", "seed", "parser", "judge"}),
        "official": standing_of(manifest, Attempts.joined([one.attempts for one in own]), len(own)),
    }


def _suite_of(manifest: Manifest) -> str:
    origins = {"imported": manifest.imported_from, "official": manifest.official_root, "table": manifest.cases}
    return next((suite for suite, origin in origins.items() if origin), "bbtui")


def _table_is_newer(manifest: Manifest) -> bool:
    if not manifest.cases or manifest.debug or manifest.from_bundle or not os.path.isfile(manifest.cases):
        return False
    return os.path.getmtime(manifest.cases) > max([manifest.created, *(one.time for one in manifest.rescores)])


def warnings_about(
    folders: Sequence[RunFolder], arms: Sequence[ArmResults], tracks: Sequence[str] = ()
) -> Iterator[str]:
    scored = [folder for folder in folders if any(one.folder is folder for one in arms)]
    for folder in folders:
        state, problem = folder.as_last_read()
        if problem:
            yield f"{folder.name}: {problem}"
        if PendingRescore(folder).exists():
            yield f"{folder.name} has an unfinished rescore, so these are its earlier scores."
        if _table_is_newer(folder.manifest):
            yield f"{folder.name}: its table was saved after these scores. To apply it: bbtui rescore {folder.name}"
        elif folder.manifest.behind_its_table and not (folder.manifest.debug or folder.manifest.from_bundle):
            yield f"{folder.name}: its table has other answers. To apply them: bbtui rescore {folder.name}"
        if folder.manifest.debug:
            yield f"{folder.name} is a debug run, which counts in no score."
        elif tracks and folder.manifest.instances_by_track.keys().isdisjoint(tracks):
            yield f"{folder.name} has no task of the {' or '.join(tracks)} track."
        elif folder not in scored:
            yield f"{folder.name} has none of these subsets."
        elif state.status != "finished":
            yield f"{folder.name} is {state.status}, so its scores are of the attempts that have ended."
    for model, sent in {one.arm.model: one.effort_sent for one in arms if one.effort_sent}.items():
        yield f"{model} could not switch reasoning off, so its `off` ran at: {sent}."
    yield from comparability_warnings(scored, by_track(arms))
