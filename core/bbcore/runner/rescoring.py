"""Scoring a run's kept reports again: with another parser or judge, or the answer keys of fixed tasks."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bbcore.base import userfiles
from bbcore.base.claims import files_in_use
from bbcore.base.errors import UsageError, require_known
from bbcore.base.files import user_path
from bbcore.models.config import Config, ModelSettings
from bbcore.models.registry import require_endpoint, resolve_model
from bbcore.official.tree import read_tree
from bbcore.runner import control
from bbcore.runner.budget import require_prices
from bbcore.runner.inputs import with_checksums
from bbcore.runner.own_data import private_among
from bbcore.runner.plan import configuration, parser_and_judge
from bbcore.runner.selection import select_instances
from bbcore.runner.spec import NO_JUDGE, RunSpec
from bbcore.runner.table_selection import is_behind, with_todays_answers
from bbcore.scoring.parser import RULES
from bbcore.store.folder import RunFolder
from bbcore.store.formats import Manifest, Rescore, State, TryRecord
from bbcore.store.journal import read_records
from bbcore.store.lines import LineReader
from bbcore.store.pending import PendingRescore
from bbcore.store.settings import each_stored
from bbcore.suite.builder import Progress
from bbcore.suite.instance import Instance

SETTINGS = ("parser", "judge", "api_base", "api_key_env", "tasks", "task_folders", "official", "cases")
_ANSWERED = ("id", "brief", "seed", "recordings", "people")


@files_in_use()
def rescore(
    folder: RunFolder, asked: RunSpec, keep_keys: bool = False, on_progress: Progress | None = None
) -> list[str]:
    """Start a runner that calls no target. Of `asked`, only the `SETTINGS` count. Gives notices."""
    folder = RunFolder(folder.path)  # its manifest may have changed since it was opened
    manifest, notices = folder.manifest, list[str]()
    if manifest.debug:
        raise UsageError(f"Run {folder.name!r} is a debug attempt, so it cannot be rescored.")
    if manifest.imported_from and not manifest.imported_cases:
        raise UsageError(f"Run {folder.name!r} was imported without its cases. Import it again with --official DIR.")
    control.require_own(folder)
    control.require_idle(folder)
    require_endpoint(asked.api_base, asked.api_key_env)
    instances = folder.instances()
    require_known("task", asked.tasks, dict.fromkeys(one.task for one in instances))
    changed = _with_helpers(manifest, asked, notices)
    if asked.tasks and (changed.parser, changed.judge) != (manifest.parser, manifest.judge):
        raise UsageError("One parser and one judge serve a whole run. Leave out --task, or --parser and --judge.")
    control.require_rescorable(folder, changed)
    if folder.allowance().budget:
        require_prices(changed.models)
    if asked.cases and not manifest.cases:
        raise UsageError(f"Run {folder.name!r} is not of a table. Drop --cases.")
    tasks = asked.tasks
    if manifest.cases and not keep_keys:
        table = user_path(asked.cases or manifest.cases).absolute()
        chosen = [one for one in instances if not tasks or one.task in tasks]
        corrected = with_todays_answers(chosen, table, manifest.seed, notices, on_progress)
        instances = [corrected.get(one.id, one) for one in instances]
        if corrected and changed == manifest:  # parsing the other reports again would cost tokens, and could move them
            tasks = sorted({one.task for one in corrected.values()})
        behind = bool(asked.tasks) and is_behind(instances, table, manifest.seed)
        changed = changed.model_copy(update={"cases": str(table), "behind_its_table": behind})
    elif manifest.cases:
        behind = is_behind(instances, Path(manifest.cases), manifest.seed)
        changed = changed.model_copy(update={"behind_its_table": behind})
    elif not keep_keys:
        instances = _with_todays_keys(instances, manifest, asked, on_progress, notices)
    notices += [_what_an_import_keeps(changed)] if manifest.imported_from else []
    step = Rescore(time=time.time(), earlier_parser=manifest.parser, earlier_judge=manifest.judge, tasks=tasks)
    changed = changed.model_copy(update={"rescores": [*manifest.rescores, step]})
    pending = PendingRescore(folder)

    def prepare() -> None:
        if pending.is_like(changed, instances):
            notices.append("This goes on with the same rescore, which was left unfinished.")
            return
        notices.extend(["An unfinished rescore with other settings is dropped."] * pending.exists())
        pending.begin(changed, instances)

    control.start_rescoring(folder, prepare)
    return notices


def _what_an_import_keeps(manifest: Manifest) -> str:
    kept = {
        "the scores of files, which are gone": True,
        "those of attempts that have no case": manifest.imported_cases < manifest.planned,
        "the parsed fields, unless you give --parser": not manifest.can_parse,
        "the judge's verdicts, unless you give --judge": manifest.judge not in manifest.models,
    }
    return f"An imported run keeps {'; '.join(what for what, stays in kept.items() if stays)}."


def moved(folder: RunFolder) -> list[tuple[TryRecord, TryRecord]]:
    """Each attempt whose score the latest rescore has changed, before and after."""
    latest, before = len(folder.manifest.rescores), dict[tuple[str, int], TryRecord]()
    for record in read_records(LineReader(folder.journal_path)):
        if record.outcome and record.scoring < latest:
            before[record.attempt, record.number] = record
    now = (attempt.record for attempt in folder.journal().attempts.values())
    pairs = ((before.get((new.attempt, new.number)), new) for new in now if new.scoring == latest)
    return [(old, new) for old, new in pairs if old and old.score != new.score]


def accept(folder: RunFolder) -> None:
    """Make an unfinished rescore count. A report on which it failed becomes an error, which a retry takes."""
    control.require_rescorable(folder, _unfinished(folder).planned.manifest)
    control.start_rescoring(folder, lambda: None, accept=True)


def discard(folder: RunFolder) -> None:
    with control.holding_the_lock(folder):
        _unfinished(folder).discard()
        journal = folder.journal()
        status = "finished" if len(journal.attempts) == folder.manifest.planned else "stopped"
        folder.save_state(State(status=status, journal_bytes=journal.offset))


def _unfinished(folder: RunFolder) -> PendingRescore:
    if not (pending := PendingRescore(folder)).exists():
        raise UsageError(f"Run {folder.name!r} has no unfinished rescore.")
    return pending


def _with_helpers(manifest: Manifest, asked: RunSpec, notices: list[str]) -> Manifest:
    config, _ = configuration(Path(manifest.official_root) if manifest.official_root else None)
    wanted = RunSpec(parser=asked.parser or manifest.parser, judge=asked.judge or manifest.judge or NO_JUDGE)
    targets = [arm.model for arm in manifest.arms if arm.model in manifest.models]
    parser, judge = parser_and_judge(wanted, Config(), targets, notices)
    helpers: dict[str, ModelSettings] = {}
    for name in filter(None, (parser if parser != RULES else None, judge)):
        named = name in (asked.parser, asked.judge)
        if manifest.imported_from and not named and name not in manifest.models:
            continue
        if name in manifest.models and not (named and (asked.api_base or name in config.models)):
            helpers[name] = manifest.models[name]
        else:
            helpers[name] = resolve_model(name, config, *((asked.api_base, asked.api_key_env) if named else ()))
        if name in targets and helpers[name] != manifest.models[name]:
            raise UsageError(
                f"{name!r} is a target of this run, with other settings. Give these an alias of their own."
            )
    models = {name: manifest.stored_models[name] for name in targets} | each_stored(helpers)
    return manifest.model_copy(update={"parser": parser, "judge": judge, "stored_models": models})


def _with_todays_keys(
    instances: list[Instance], manifest: Manifest, asked: RunSpec, on_progress: Progress | None, notices: list[str]
) -> list[Instance]:
    """An instance keeps its id and its brief, since those are what the model answered."""
    chosen = [one for one in instances if not asked.tasks or one.task in asked.tasks]
    try:
        if manifest.imported_from:  # it needs the cases alone, and none of their data
            fresh, _ = read_tree(asked.official or Path(manifest.official_root or ""))
        else:
            fresh = select_instances(_selection_of(chosen, manifest, asked), on_progress)
    except UsageError as error:
        raise UsageError(f"{error} To check against the answer keys that the run has, pass --keep-keys.") from error
    if manifest.official_root:
        with_data = {one.id for one in chosen if any(file.sha256 for file in one.brief.inputs)}
        fresh = [one for one in fresh if one.id not in with_data] + with_checksums(
            [one for one in fresh if one.id in with_data], on_progress
        )
    by_id = {one.id: one for one in fresh}
    # A raised version gives a new id to the same question.
    by_brief = {(one.task, one.brief.model_dump_json()): one for one in fresh}
    changed, lost = {}, Counter[str]()
    for old in chosen:
        new = by_id.get(old.id) or by_brief.get((old.task, old.brief.model_dump_json()))
        if new is None or _data_of(new) != _data_of(old):
            lost[old.task] += 1
        elif (renewed := new.model_copy(update={key: getattr(old, key) for key in _ANSWERED})) != old:
            changed[old.id] = renewed
    if changed:
        tasks = ", ".join(dict.fromkeys(one.task for one in changed.values()))
        notices.append(f"The answer key has changed for {len(changed):,} of the instances, in: {tasks}.")
    if lost:
        notices.append(
            f"The old answer key stays for {lost.total():,} of the instances, "
            f"whose question their task no longer asks: {', '.join(lost)}."
        )
    return [changed.get(one.id, one) for one in instances]


def _data_of(instance: Instance) -> list[tuple[str, str]]:
    """An id can outlast a change of data. Where an official case's files lie does not count."""
    return [(file.name, file.sha256) for file in instance.brief.inputs]


def _selection_of(instances: Sequence[Instance], manifest: Manifest, asked: RunSpec) -> RunSpec:
    """A spec that builds these instances again, and few others."""
    tasks = Counter(one.task for one in instances)
    values: dict[str, object] = {"seed": manifest.seed, "tasks": list(tasks)}
    if manifest.official_root:
        values |= {"official": asked.official or manifest.official_root, "skip_incomplete": True}
    else:
        datasets = sorted({one.dataset for one in instances})
        # Named here, a dataset brings the recordings of the user's own that the run left out, and those take turns too.
        has_more = not (manifest.spec.get("datasets") or manifest.unnamed_datasets) and private_among(datasets)
        was_picked = manifest.like or manifest.spec.get("instances")  # so they need not be a task's first
        values |= {
            "task_folders": asked.task_folders or manifest.task_folders,
            "datasets": datasets,
            "per_task": None if has_more or was_picked else max(tasks.values()),
            "sandbox": manifest.sandbox,
        }
    return userfiles.validate(RunSpec, values, "The run")
