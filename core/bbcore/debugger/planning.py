"""The folder of a new debug attempt. All bad input is found here, before anything is written."""

import contextlib
import json
import shutil
import time
from typing import Any

from pydantic import ValidationError

from bbcore.base import locations
from bbcore.base.claims import files_in_use
from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import write_atomically
from bbcore.debugger.child_process import in_child_process
from bbcore.debugger.protocol import parent_result_path, recording_path
from bbcore.debugger.recorded import Recorded
from bbcore.models.baseline_names import is_baseline
from bbcore.models.config import OFF, ModelSettings
from bbcore.models.registry import require_endpoint, resolve_model
from bbcore.paradigms.registry import needs_of
from bbcore.runner import own_data
from bbcore.runner.agents import installations
from bbcore.runner.budget import require_prices
from bbcore.runner.control import require_known_settings
from bbcore.runner.inputs import with_checksums
from bbcore.runner.like import require_no_foreign_code
from bbcore.runner.plan import choose_sandbox, configuration, free_name, plan_run, require_host_limits
from bbcore.runner.selection import select_instances
from bbcore.runner.spec import RunSpec
from bbcore.sandbox.backends import why_no_mounts
from bbcore.scoring.parser import RULES
from bbcore.store.folder import RunFolder, create_run, require_free_name, run_names
from bbcore.store.formats import DebugOrigin, Manifest
from bbcore.store.lines import LineReader
from bbcore.store.settings import each_stored
from bbcore.suite.instance import Instance
from bbcore.suite.task import load_tasks

DEFAULT_MODEL = "baseline/reference"


@files_in_use()
def plan_new(instance: str, settings: dict[str, Any]) -> tuple[str, list[str]]:
    """Gives the new run's path, and the notices. `settings` are a `RunSpec`'s."""
    spec = RunSpec.model_validate(settings)
    if spec.name is not None:
        require_free_name(spec.name)
    if spec.budget or spec.token_budget:
        raise UsageError("A debug attempt has no budget. It stops before each step instead.")
    if not spec.models and (default := configuration(spec.official)[1]):
        spec = spec.model_copy(update={"models": [default]})
    found, suite = _find_instance(instance, spec)
    spec = spec.model_copy(
        update={**suite, "tasks": [found.id if suite["official"] or suite["cases"] else found.task], "limit": 1}
    )
    if not spec.models:
        if spec.official or not all(needs_of(name).takes_baselines for name in spec.paradigms):
            raise UsageError("Choose a model with -m. The baselines solve only our own tasks, under CodeAct.")
        spec = spec.model_copy(update={"models": [DEFAULT_MODEL]})
    plan = plan_run(spec, offline=True)
    if plan.manifest.planned > 1:
        raise UsageError("A debug attempt has one model, one paradigm, one effort and no repeats.")
    # An instance that came from a run has not passed the choice of recordings.
    is_unnamed = not (suite["official"] or suite["cases"] or found.dataset in spec.datasets or found.task == instance)
    unnamed = own_data.private_among([found.dataset]) if is_unnamed else plan.manifest.unnamed_datasets
    if unnamed and plan.manifest.models:
        raise UsageError(
            f"{found.id} is on your own recordings. To let a model see them, add --dataset {found.dataset}"
        )
    # One from a run is worded as this attempt's protocol has it, not that run's.
    (found,) = with_checksums([found.with_query(plan.instances[0].brief.query)])
    return str(
        _create(spec.name, plan.manifest, found, debug=DebugOrigin(), unnamed_datasets=unnamed).path
    ), plan.notices


def _find_instance(name: str, spec: RunSpec) -> tuple[Instance, dict[str, Any]]:
    """The instance of this id, or a task's first, with the settings that say where its suite is."""
    suite = {"official": spec.official, "task_folders": spec.task_folders, "cases": spec.cases}
    if spec.official or spec.cases:
        return select_instances(spec.model_copy(update={"tasks": [name], "limit": 1}))[0], suite
    tasks = [task.id for task in load_tasks(spec.task_folders)]
    if name in tasks:
        if first := select_instances(spec.model_copy(update={"tasks": [name], "limit": 1})):
            return first[0], suite
        raise UsageError(f"Task {name!r} fits none of the chosen data. Drop --dataset, or see: bbtui tasks list")
    if in_a_run := _find_in_runs(name):
        return in_a_run
    if (task := name.rpartition("-")[0]) not in tasks:
        raise unknown("instance or task", name, tasks, "`bbtui tasks list` and `bbtui show RUN` list them.")
    instances = {instance.id: instance for instance in select_instances(spec.model_copy(update={"tasks": [task]}))}
    if name not in instances:
        raise unknown("instance", name, instances, "Fetch its dataset, or give its --seed.")
    return instances[name], suite


def _find_in_runs(name: str) -> tuple[Instance, dict[str, Any]] | None:
    """A run may have had another seed, or a suite of its own."""
    quoted = json.dumps(name, ensure_ascii=False).encode(errors="replace")
    for path in (locations.runs() / run for run in run_names()):
        with contextlib.suppress(UsageError, ValidationError, OSError):
            for line in LineReader(path / "instances.jsonl").new_lines():
                if quoted in line and (instance := Instance.model_validate_json(line)).id == name:
                    manifest = RunFolder(path).manifest
                    if not (manifest.imported_from or manifest.from_bundle):
                        places = {"official": manifest.official_root, "task_folders": manifest.task_folders}
                        places["cases"] = manifest.cases
                        return instance, RunSpec(**places).model_dump(include=set(places))
    return None


@files_in_use()
def plan_fork(recorded: Recorded, turn: int | None, spec: RunSpec) -> tuple[RunFolder, list[str]]:
    """Of `spec`, the model, effort, endpoint, sandbox, name, repeats and budgets count.

    The rest is as in the recorded run.
    """
    source, job, notices = recorded.folder.manifest, recorded.job, list[str]()
    model = spec.models[0] if spec.models else job.arm.model
    effort = OFF if is_baseline(model) else spec.efforts[0] if spec.efforts else job.arm.effort
    if turn is not None and not 1 <= turn <= len(recorded.turns) + 1:
        raise UsageError(f"Turn {turn}: this attempt can be forked at turns 1 to {len(recorded.turns) + 1}.")
    if is_baseline(model) and not needs_of(job.arm.paradigm).takes_baselines:
        raise UsageError("The baselines run under CodeAct only. Choose another model.")
    if spec.name is not None:
        require_free_name(spec.name)
    require_endpoint(spec.api_base, spec.api_key_env)
    require_known_settings(source)
    require_no_foreign_code(recorded.folder, [job.arm.paradigm])
    require_host_limits(source.limits)
    # A run that was made unconfined, perhaps by someone else, gives no leave to run its code so here.
    is_real = bool(source.from_bundle) or not (is_baseline(model) and is_baseline(job.arm.model))
    asked: dict[str, object] = {"paradigms": [job.arm.paradigm]}
    if source.image and spec.sandbox in ("auto", source.sandbox):
        asked |= {"sandbox": source.sandbox, "image": source.image.name}
    backend, image, in_image = choose_sandbox(
        spec.model_copy(update=asked), is_real, notices, with_mounts=source.mounted
    )
    if image != source.image:
        notices.append("The code's image is not the recorded attempt's, so its packages may differ.")
    if source.mounted and (why := why_no_mounts(backend, source.python)):
        raise UsageError(f"This attempt's code had /input and /workspace, and {why}. Use --sandbox bubblewrap.")
    models, parser = dict(source.models), source.parser
    if not is_baseline(model) and (model not in models or spec.api_base):
        endpoint = spec.model_dump(include={"api_base", "api_key_env"})
        settings = in_child_process(settings_of, model=model, official=source.official_root, **endpoint)
        models[model] = ModelSettings.model_validate(settings)
    if parser == RULES and is_baseline(job.arm.model) and not is_baseline(model):
        parser = model
        notices.append(f"{model} also parses the report, since the rule-based parser reads only a baseline's.")
    models = {name: settings for name, settings in models.items() if name in (model, parser, source.judge)}
    if spec.budget:
        require_prices(models)
    if models:
        own_data.require_named(recorded.folder, [job.instance.dataset])
    origin = DebugOrigin(
        run=recorded.folder.name,
        attempt=job.attempt,
        repeat=job.repeat,
        turn=turn or (None if (model, effort) == (job.arm.model, job.arm.effort) else 1),
    )
    folder = _create(
        spec.name,
        source,
        recorded.instance_with_files(spec.sandbox),
        debug=origin,
        spec=spec.model_dump(mode="json", exclude_defaults=True),
        arms=[job.arm._replace(model=model, effort=effort)],
        stored_models=each_stored(models),
        unnamed_datasets=own_data.unnamed_datasets(recorded.folder),
        parser=parser,
        sandbox=backend,
        image=image,
        sandbox_versions=in_image if image or source.image else source.sandbox_versions,
        rescores=[],
        repeats=spec.repeats,
        budget=spec.budget,
        token_budget=spec.token_budget,
    )
    if recorded.events:
        shutil.copyfile(recorded.tries[0].transcript_path, recording_path(folder))
    if recorded.tries and (result := recorded.tries[-1].result()):
        write_atomically(parent_result_path(folder), result.model_dump_json())
    return folder, notices


def settings_of(model: str, api_base: str | None, api_key_env: str | None, official: str | None) -> dict[str, Any]:
    config, _ = configuration(RunSpec(official=official).official)
    return resolve_model(model, config, api_base, api_key_env).model_dump(mode="json")


def _create(name: str | None, like: Manifest, instance: Instance, **changes: object) -> RunFolder:
    one = {"created": time.time(), "repeats": 1, "instances_by_subset": {instance.subset: 1}}
    one["challenge_by_subset"] = {instance.subset: 1} if instance.track == "challenge" else {}
    # A fork has none of these of the run that it came from.
    one |= {"budget": None, "token_budget": None, "cluster": None, "rescores": []}
    one |= {"tags": [], "note": "", "like": None, "from_bundle": None}
    stem = "".join(letter if letter.isalnum() else "_" for letter in instance.task[:60])
    installations(manifest := like.model_copy(update=one | changes), None)
    return create_run(name or free_name(f"debug-{stem}"), manifest, [instance])
