"""From a spec to a plan. All bad input is found here, before anything is written."""

import importlib.metadata
import itertools
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bbcore.base import locations
from bbcore.base.errors import UsageError
from bbcore.base.files import user_path, valid_text
from bbcore.base.limits import Limits
from bbcore.base.prompt_variants import DEFAULT
from bbcore.checks.official import METRIC_UNITS
from bbcore.models.authors_variables import with_authors_models
from bbcore.models.baseline_names import BASELINES, is_baseline
from bbcore.models.config import OFF, Config, ModelSettings, load_config, load_dotenv
from bbcore.models.efforts import must_reason
from bbcore.models.probe import require_efforts_taken
from bbcore.models.registry import require_endpoint, resolve_model
from bbcore.official.protocol import with_their_wording
from bbcore.official.tree import IncompleteCases, project_root
from bbcore.paradigms.registry import current_versions, load_paradigm, needs_of
from bbcore.recordings.datasets.cards import load_cards
from bbcore.runner import notifying, own_data
from bbcore.runner.agents import command_agents, installations
from bbcore.runner.budget import require_prices
from bbcore.runner.inputs import split_by_empty_files, with_checksums
from bbcore.runner.like import Like
from bbcore.runner.official_selection import select_cases
from bbcore.runner.prompts import check_prompts
from bbcore.runner.restoring import restored
from bbcore.runner.selection import select_instances, select_recordings, select_tasks
from bbcore.runner.spec import NO_JUDGE, RunSpec
from bbcore.runner.table_selection import check_table_spec, is_behind, table_instances
from bbcore.sandbox import host_limits
from bbcore.sandbox.backends import CONTAINERS, for_our_code, obstacle, why_no_mounts, why_unconfined
from bbcore.sandbox.choice import Choice, backend_for, with_image
from bbcore.sandbox.cluster.link import require_cluster
from bbcore.sandbox.interpreters import ANALYSIS_PACKAGES, examine_python, own_versions
from bbcore.scoring.parser import RULES
from bbcore.store.arms import Arm
from bbcore.store.folder import composed, require_free_name
from bbcore.store.formats import Manifest
from bbcore.store.settings import each_stored, stored
from bbcore.suite.builder import Progress
from bbcore.suite.instance import Instance
from bbcore.suite.vocabulary import DEMO_TASKS, SUBSETS

MOST_ATTEMPTS = 2_000_000
_NO_MATCH = "Nothing passes all the filters. Drop one of --track, --subset, --task, --dataset and --difficulty."


class ParserNeeded(UsageError):
    """The run has several real models, and no parser is named or configured."""


@dataclass(frozen=True)
class Plan:
    name: str
    manifest: Manifest
    instances: list[Instance]
    notices: list[str]


def configuration(official: Path | None = None) -> tuple[Config, str | None]:
    """`bbtui.yaml` with the models of the authors' variables, and the target that those name. Loads `.env`."""
    load_dotenv(*([project_root(official)] if official else []))
    return with_authors_models(load_config())


def plan_run(spec: RunSpec, on_progress: Progress | None = None, *, offline: bool = False) -> Plan:
    """Unless `offline`, official data is read for its checksums, and each effort is tried with one tiny call."""
    if spec.where and not spec.like:
        raise UsageError("--where filters the attempts of an earlier run. Name it with --like RUN.")
    like = Like(spec) if spec.like else None
    spec = like.spec if like else spec
    own_config, default_model = configuration(spec.official)
    config = like.config(own_config) if like else own_config
    if default_model and not spec.models:
        spec = spec.model_copy(update={"models": [default_model]})
    # The quick checks come first: importing litellm and building instances each take seconds.
    if spec.name is not None:
        require_free_name(spec.name)
    require_endpoint(spec.api_base, spec.api_key_env)
    notifying.notifier()
    require_host_limits(limits := _limits(spec, config))
    own_agents = any(":" in name for name in spec.paradigms)
    agent_folders = list(dict.fromkeys(map(str, (Path.cwd(), locations.home())))) if own_agents else []
    agents = command_agents(spec.paradigms, config)
    for paradigm in (name for name in spec.paradigms if name not in agents):
        load_paradigm(paradigm, agent_folders)
    notices: list[str] = []
    cases, kept = None, None
    table = user_path(spec.cases).absolute() if spec.cases else None
    if table:
        check_table_spec(spec)
    if spec.official:
        _check_official(spec)
        cases = like.cases(offline=offline) if like else _official_cases(spec, spec.official, notices)
    elif spec.protocol == "official":
        raise UsageError("--protocol official is for the authors' cases. Add --official DIR.")
    elif like:
        kept = restored(like.instances(), spec.seed, spec.task_folders, spec.sandbox, on_progress, table)
    elif table:
        kept = table_instances(spec, notices, on_progress)
    else:
        _check_suite_filters(spec)
    arms = arms_of(spec)
    needs = [needs_of(paradigm) for paradigm in spec.paradigms]
    if any(map(is_baseline, spec.models)) and not all(one.takes_baselines for one in needs):
        if not any(one.takes_baselines for one in needs):
            raise UsageError("The baselines run under CodeAct only. Add -p codeact, or leave them out.")
        notices.append("The baselines run under CodeAct only.")
    for one in (one for one in needs if spec.python and one.profile == "tools"):
        notices.append(f"{one.title}'s tools run in bbtui's own environment, whatever --python says.")
    if not arms:
        raise UsageError("Choose a model and a paradigm, for example: -m baseline/reference -p codeact")
    real = [model for model in dict.fromkeys(spec.models) if not is_baseline(model)]
    if table and "baseline/reference" in spec.models:
        notices.append("On a table, baseline/reference analyses nothing: it states the table's answers.")
    check_prompts(spec.prompts, spec.models, spec.paradigms, notices)
    is_foreign = bool(real or (like and like.folder.manifest.from_bundle))  # a baseline runs the bundle's solutions
    backend, image, in_image = choose_sandbox(spec, is_foreign, notices, with_mounts=spec.protocol == "official")
    if spec.cluster:
        require_cluster(spec.cluster, reach=not offline)
    python, sandbox_versions = examine_python(spec.python) if spec.python else (None, {})
    if image and python and spec.protocol != "official":
        raise UsageError(f"Under {backend} the model's code runs in the image's Python. Leave out --python.")
    sandbox_versions = in_image or sandbox_versions
    if sandbox_versions and (absent := [name for name in ANALYSIS_PACKAGES if name not in sandbox_versions]):
        notices.append(
            f"{image.name if image else python} lacks {', '.join(absent)}, so the model is not offered them."
        )
    protocol = like.folder.manifest.protocol if like and spec.protocol == "official" else None
    if cases and spec.official and spec.protocol == "official":
        if why := why_no_mounts(backend, python):
            notices.append(f"The code gets input/ in place of /input and /workspace: {why}.")
        if not protocol or protocol.mounted == bool(why):
            cases, protocol = with_their_wording(cases, project_root(spec.official), python, mounted=not why)
    elif cases and like:
        cases = [case.with_query(None) for case in cases]
    parser, judge = parser_and_judge(spec, config, real, notices)
    names = [name for name in dict.fromkeys([*real, parser, judge]) if name is not None and name != RULES]
    models = (
        {name: like.model(name, own_config, notices) for name in names}
        if like
        else _models(spec, config, names, notices)
    )
    if spec.budget:
        require_prices(models)
    _check_efforts(spec, {name: models[name] for name in real}, offline, notices)
    instances = kept or (
        (cases if offline else with_checksums(cases, on_progress)) if cases else select_instances(spec, on_progress)
    )
    if not instances:
        raise UsageError("No chosen task fits the chosen data. Drop --dataset, or see: bbtui tasks list")
    unnamed = [] if cases or table or spec.datasets else own_data.private_among(load_cards())
    if like:
        unnamed = like.unnamed_datasets(instances, calls_a_model=bool(models))
    elif unnamed and models:
        notices.append(
            f"Your own recordings ({', '.join(unnamed)}) are left out. To use them, name them with --dataset."
        )
    if like and like.folder.manifest.image != image:
        notices.append(f"The code's image is not that of {like.folder.name}, so its packages may differ. See --image.")
    if spec.where:
        notices.append("Instances that were chosen by their scores drift towards the mean when they are run again.")
    if behind := bool(like and table and is_behind(instances, table, spec.seed)):
        notices.append("The answers are the earlier run's, and the table has others now. A rescore applies those.")
    versions = like.paradigm_versions(notices) if like else current_versions(arm.paradigm for arm in arms)
    manifest = Manifest(
        created=time.time(),
        spec=spec.model_dump(mode="json", exclude_defaults=True),
        tags=list(dict.fromkeys(map(valid_text, spec.tags))),
        note=valid_text(spec.note or ""),
        like=like.folder.name if like else None,
        arms=arms,
        repeats=spec.repeats,
        seed=spec.seed,
        instances_by_subset=_by_subset(instances),
        challenge_by_subset=_by_subset([one for one in instances if one.track == "challenge"]),
        models=each_stored(models),
        parser=parser,
        judge=judge,
        limits=stored(limits),
        prompts=each_stored({name: one for name, one in spec.prompts.items() if name != DEFAULT}),
        concurrency=spec.concurrency or config.concurrency,
        budget=spec.budget,
        token_budget=spec.token_budget,
        sandbox=backend,
        image=image,
        cluster=spec.cluster,
        task_folders=[str(folder.resolve()) for folder in spec.task_folders],
        official_root=str(project_root(spec.official)) if spec.official else None,
        cases=str(table) if table else None,
        behind_its_table=behind,
        protocol=protocol,
        python=None if image else python,
        agent_folders=agent_folders,
        agents=each_stored(agents),
        versions=_versions(),
        sandbox_versions=sandbox_versions,
        paradigm_versions=versions,
        unnamed_datasets=[] if models else unnamed,
    )
    installations(manifest, spec.cluster)
    if manifest.planned > MOST_ATTEMPTS:
        raise UsageError(f"That is {manifest.planned:,} attempts, and the limit is {MOST_ATTEMPTS:,}. Split the run.")
    return Plan(composed(spec.name or free_name(time.strftime("%Y%m%d-%H%M%S"))), manifest, instances, notices)


def _by_subset(instances: list[Instance]) -> dict[str, int]:
    counts = Counter(instance.subset for instance in instances)
    return {subset: counts[subset] for subset in (*SUBSETS, *sorted(counts)) if counts[subset]}


def require_host_limits(limits: Limits) -> None:
    if why := host_limits.shortfall(limits):
        raise UsageError(f"{why}.")


def arms_of(spec: RunSpec) -> list[Arm]:
    settings = list(itertools.product(spec.efforts or [OFF], spec.prompts or [DEFAULT]))
    arms = (
        Arm(model, paradigm, *((OFF, DEFAULT) if is_baseline(model) else setting))
        for model, paradigm, setting in itertools.product(spec.models, spec.paradigms, settings)
    )
    return [arm for arm in dict.fromkeys(arms) if needs_of(arm.paradigm).takes_baselines or not is_baseline(arm.model)]


def free_name(stem: str) -> str:
    names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(name for name in names if not (locations.runs() / name).exists())


def demo_spec(name: str | None = None) -> RunSpec:
    name = name or free_name("demo")
    return RunSpec(name=name, models=list(BASELINES), tasks=list(DEMO_TASKS), per_task=3, parser=RULES, judge=NO_JUDGE)


def _check_suite_filters(spec: RunSpec) -> None:
    if not select_tasks(spec):
        raise UsageError(_NO_MATCH)
    select_recordings(spec)


def _check_official(spec: RunSpec) -> None:
    if spec.task_folders:
        raise UsageError("--official and --tasks are two suites, whose scores must not be mixed. Give one of them.")
    if scripted := [model for model in spec.models if is_baseline(model) and model != "baseline/silent"]:
        raise UsageError(f"Official cases have no solution or trap for {scripted[0]} to run. Choose another model.")


def _official_cases(spec: RunSpec, place: Path, notices: list[str]) -> list[Instance]:
    cases, problems = select_cases(spec, place)
    cases, empty = split_by_empty_files(cases)
    if empty and not (spec.skip_incomplete and cases):
        raise IncompleteCases(empty, len(cases))
    problems += empty
    if not cases:
        raise UsageError(_NO_MATCH)
    notices += [*problems, "The run goes on without the incomplete cases."] if problems else []
    if unknown := {check.mode for case in cases for check in case.key.checks}.difference(METRIC_UNITS):
        notices.append(f"Metrics of an unknown type score 0, as with the authors: {', '.join(sorted(unknown))}.")
    return cases


def _check_efforts(spec: RunSpec, targets: dict[str, ModelSettings], offline: bool, notices: list[str]) -> None:
    efforts = list(dict.fromkeys(spec.efforts)) or [OFF]
    if efforts != [OFF] and any(map(is_baseline, spec.models)):
        if not targets:
            raise UsageError("The baselines do not reason. Leave out --effort, or add a real model.")
        notices.append("The baselines do not reason, so they run once, with the effort off.")
    require_efforts_taken(targets, efforts, call=not offline)
    for name, settings in targets.items():
        if OFF in efforts and must_reason(settings):
            notices.append(f"{name} cannot switch reasoning off. It gets its least effort, which each attempt records.")


def choose_sandbox(spec: RunSpec, has_real_model: bool, notices: list[str], *, with_mounts: bool = False) -> Choice:
    backend = backend_for(spec.sandbox, spec.image, must_confine=has_real_model, with_mounts=with_mounts)
    why = why_unconfined() if (spec.sandbox, backend, has_real_model) == ("auto", "none", True) else obstacle(backend)
    if why:
        raise UsageError(f"Model code cannot be confined here: {why}. Pass --sandbox none to run it unconfined.")
    if backend == "none" and has_real_model:
        notices.append("There is no sandbox: the model's code can read the references and anything else that you can.")
    for one in (one for one in map(needs_of, spec.paradigms) if backend in CONTAINERS and one.profile == "tools"):
        if for_our_code(backend) == "none":
            raise UsageError(
                f"{one.title}'s tools do not run in an image, and cannot be confined here: {why_unconfined()}. "
                "Run it apart, with --sandbox none."
            )
        notices.append(f"{one.title}'s tools run under {for_our_code(backend)}, not in the image.")
    return with_image(backend, spec.image)


def parser_and_judge(spec: RunSpec, config: Config, real: list[str], notices: list[str]) -> tuple[str, str | None]:
    # Baselines alone spend no tokens unless the spec itself asks for it.
    configured = config if real else Config()
    parser = spec.parser or configured.parser
    if parser is None:
        if len(set(real)) > 1:
            raise ParserNeeded(
                "A run of several models needs a parser, which also judges, so that none scores its rivals by chance. "
                "Give --parser MODEL, or set `parser` in bbtui.yaml."
            )
        parser = real[0] if real else RULES
        if real:
            notices.append(f"{parser} also parses the reports. Choose another parser with --parser.")
    elif parser == RULES and real:
        notices.append("The rule-based parser reads only `field: value` lines, so it will miss free-form results.")
    judge = spec.judge or configured.judge or (NO_JUDGE if parser == RULES else parser)
    for flag, name in (("--parser", parser), ("--judge", judge)):
        if is_baseline(name) or (flag, name) in (("--parser", NO_JUDGE), ("--judge", RULES)):
            raise UsageError(f"{flag} {name}: give a real model, or {RULES if flag == '--parser' else NO_JUDGE}.")
    if judge == NO_JUDGE and real:
        notices.append("There is no judge, so semantic checks and figures' content are skipped.")
    return parser, None if judge == NO_JUDGE else judge


def _models(spec: RunSpec, config: Config, names: list[str], notices: list[str]) -> dict[str, ModelSettings]:
    in_spec, models = (*spec.models, spec.parser, spec.judge), {}
    for name in names:
        models[name] = resolve_model(name, config, *((spec.api_base, spec.api_key_env) if name in in_spec else ()))
        if name in config.models and (variable := config.models[name].api_key_env) and not models[name].api_key_env:
            notices.append(f"{variable} is the key for another host, so --api-base gets none. See --api-key-env.")
    return models


def _limits(spec: RunSpec, config: Config) -> Limits:
    asked = spec.limits.model_dump(exclude_unset=True)
    return config.limits.model_copy(update=asked | ({"cell_timeout": spec.cell_timeout} if spec.cell_timeout else {}))


def _versions() -> dict[str, str]:
    return own_versions() | {name: importlib.metadata.version(name) for name in ("brainbench-tui", "litellm")}
