"""`--like RUN`: the settings and the instances that a new run takes from an earlier one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bbcore.base.endings import Ended
from bbcore.base.errors import UsageError, require_known
from bbcore.models.baseline_names import is_baseline
from bbcore.models.config import Config, ModelSettings
from bbcore.models.registry import is_known_model, resolve_model
from bbcore.official.tree import project_root, read_tree
from bbcore.paradigms.registry import current_versions, needs_of
from bbcore.runner import own_data
from bbcore.runner.inputs import require_intact
from bbcore.runner.spec import NO_JUDGE, RunSpec
from bbcore.store.folder import RunFolder, find_run
from bbcore.suite.instance import Instance
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, TRACKS, subset_id
from bbcore.triage import filters
from bbcore.triage.review import Review


class Like:
    """`asked` is a spec with `like`, and `spec` the same with the earlier run's settings in its gaps."""

    def __init__(self, asked: RunSpec) -> None:
        self.folder = find_run(asked.like or "")
        self._asked, self._manifest = asked, self.folder.manifest
        if self._manifest.imported_from:
            raise UsageError(
                f"Run {self.folder.name!r} was imported from a result file, which has no settings to repeat. "
                "Start a run with: bbtui run --official DIR"
            )
        if unknown := self._manifest.unknown_settings:
            raise UsageError(f"Run {self.folder.name!r} has settings of a newer bbtui ({', '.join(unknown)}). Upgrade.")
        settings = _settings_of(self.folder)
        if asked.models and all(map(is_baseline, asked.models)):
            del settings["efforts"], settings["prompts"]
        self.spec = RunSpec(**settings | asked.model_dump(exclude_unset=True))
        if "paradigms" not in asked.model_fields_set:
            require_no_foreign_code(self.folder, self.spec.paradigms)
        if self.spec.seed != self._manifest.seed:
            raise UsageError("Another seed draws other instances than the run has. Drop --seed, or --like.")
        if self.spec.official and not self._manifest.official_root:
            raise UsageError(f"Run {self.folder.name!r} has no official cases. Drop --official, or --like.")
        if self.spec.cases and not self._manifest.cases:
            raise UsageError(f"Run {self.folder.name!r} is not of a table. Drop --cases, or --like.")

    def config(self, own: Config) -> Config:
        """The run's aliases, agents and limits, over those of `bbtui.yaml`. A bundle's aliases give way to those."""
        theirs = self._manifest.models
        models = theirs | own.models if self._manifest.from_bundle else own.models | theirs
        kept = {"models": models, "agents": own.agents | self._manifest.agents}
        return own.model_copy(update=kept | {"limits": self._manifest.limits})

    def model(self, name: str, own: Config, notices: list[str]) -> ModelSettings:
        """`--api-base` serves the models that are named beside it, or all where none is."""
        asked, config = self._asked, self.config(own)
        named = {*asked.models, asked.parser, asked.judge} - {None}
        if name in own.models and own.models[name] != config.models[name]:
            notices.append(f"{name} has its settings as in {self.folder.name}, and not as in bbtui.yaml.")
        if (was := self._manifest.models.get(name)) and was.model != config.models[name].model:
            notices.append(f"{name} is {config.models[name].model} in bbtui.yaml, and was {was.model} in the bundle.")
        if asked.api_base and (name in named or not named):
            return resolve_model(name, config, asked.api_base, asked.api_key_env)
        targets = [config.models[arm.model] for arm in self._manifest.arms if arm.model in self._manifest.models]
        endpoints = {(one.api_base, one.api_key_env) for one in targets}
        if len(endpoints) == 1 and targets[0].api_base and not is_known_model(name, config):
            notices.append(f"{name} is asked at {targets[0].api_base}, as the models of {self.folder.name} were.")
            return resolve_model(name, config, *endpoints.pop())
        return resolve_model(name, config)

    def paradigm_versions(self, notices: list[str]) -> dict[str, int]:
        versions = current_versions(self.spec.paradigms)
        for name in versions.keys() & {arm.paradigm for arm in self._manifest.arms}:
            if (kept := self._manifest.version_of(name)) > versions[name]:
                raise UsageError(f"Run {self.folder.name!r} has version {kept} of {name}. Upgrade bbtui.")
            if kept < versions[name]:
                notices.append(f"{needs_of(name).title} keeps version {kept}, as in {self.folder.name}.")
            versions[name] = kept
        return versions

    def instances(self) -> list[Instance]:
        """Those that pass the filters, in the run's order. Their files may not be here."""
        spec, kept = self.spec, self.folder.instances()
        see = f"`bbtui show {self.folder.name}` lists those of the run."
        require_known("track", spec.tracks, TRACKS)
        require_known("difficulty", spec.difficulties, DIFFICULTY_WEIGHTS)
        for key, names in (("id", spec.instances), ("task", spec.tasks), ("dataset", spec.datasets)):
            require_known("instance" if key == "id" else key, names, {getattr(one, key) for one in kept}, see)
        wanted = {
            "id": spec.instances,
            "task": spec.tasks,
            "dataset": spec.datasets,
            "track": spec.tracks,
            "subset": [subset_id(name, self._manifest.instances_by_subset) for name in spec.subsets],
            "difficulty": spec.difficulties,
        }
        kept = [one for one in kept if all(getattr(one, key) in names for key, names in wanted.items() if names)]
        if spec.where:
            attempts = filters.arrange(self.folder.journal().attempts.values(), spec.where, None, Review(self.folder))
            passing = {attempt.record.instance for attempt in attempts}
            kept = [one for one in kept if one.id in passing]
        if not kept:
            raise UsageError(f"No instance of run {self.folder.name!r} passes all the filters.")
        return leading(kept, spec.per_task, spec.limit)

    def cases(self, *, offline: bool) -> list[Instance]:
        """Official ones, with their data where `--official` has it now. Unless `offline`, its checksums are tested."""
        cases, place = self.instances(), self.spec.official
        assert place
        if not place.exists():
            lack = "A bundle has no cases" if self._manifest.from_bundle else f"The official cases are not at {place}"
            raise UsageError(f"{lack}. Give their folder with --official.")
        if project_root(place) != Path(self._manifest.official_root or ""):
            here = {case.id: case for case in read_tree(place, self.spec.seed)[0]}
            cases = [_moved(case, here.get(case.id), place) for case in cases]
        inputs = [file for case in cases for file in case.brief.inputs]
        try:
            require_intact([file for file in inputs if not (offline and file.path.is_file())], self._manifest)
        except Ended as ended:
            raise UsageError(f"{ended} `bbtui official status {place}` says what is lacking.") from ended
        return cases

    def unnamed_datasets(self, instances: Sequence[Instance], *, calls_a_model: bool) -> list[str]:
        if calls_a_model:
            own_data.require_named(self.folder, {one.dataset for one in instances} - set(self.spec.datasets))
            return []
        return [name for name in own_data.unnamed_datasets(self.folder) if name not in self.spec.datasets]


def require_no_foreign_code(folder: RunFolder, paradigms: Sequence[str]) -> None:
    """An agent in Python runs outside any sandbox."""
    for name in (name for name in paradigms if ":" in name and folder.manifest.from_bundle):
        raise UsageError(
            f"Run {folder.name!r} came in a bundle, and its paradigm {name} would run that function here. "
            f"If you trust it, name it yourself: bbtui run --like {folder.name} -p PARADIGM"
        )


def completed(spec: RunSpec) -> RunSpec:
    """With what `like` leaves to the earlier run filled in."""
    return Like(spec).spec if spec.like else spec


def _settings_of(folder: RunFolder) -> dict[str, object]:
    manifest = folder.manifest
    return {
        "models": list(dict.fromkeys(arm.model for arm in manifest.arms)),
        "paradigms": list(dict.fromkeys(arm.paradigm for arm in manifest.arms)),
        "efforts": _of_real_models(folder, "effort"),
        "prompts": {name: manifest.prompts[name] for name in _of_real_models(folder, "prompt")},
        "repeats": manifest.repeats,
        "seed": manifest.seed,
        "task_folders": manifest.task_folders,
        "official": manifest.official_root,
        "cases": manifest.cases,
        "protocol": "official" if manifest.protocol else "bbtui",
        "python": manifest.python,
        # A run of baselines alone has the rule-based parser for want of a choice, and a real model needs a real one.
        **({"parser": manifest.parser, "judge": manifest.judge or NO_JUDGE} if manifest.models else {}),
    }


def _of_real_models(folder: RunFolder, dimension: str) -> list[str]:
    """A baseline has the default, whatever was asked for."""
    arms = [arm for arm in folder.manifest.arms if arm.model in folder.manifest.models] or folder.manifest.arms
    return list(dict.fromkeys(getattr(arm, dimension) for arm in arms))


def leading(instances: Sequence[Instance], per_task: int | None, limit: int | None) -> list[Instance]:
    """The first of each task, and then of all. Twins are never parted, so a pair may go one over."""
    kept, taken, pairs = list[Instance](), Counter[str](), set[tuple[str, int]]()
    for one in instances:
        has_room = taken[one.task] < (per_task or len(instances)) and len(kept) < (limit or len(instances))
        if has_room or (one.twin and (one.task, one.seed) in pairs):
            kept.append(one)
            taken[one.task] += 1
            pairs.add((one.task, one.seed))
    return kept


def _moved(case: Instance, here: Instance | None, place: Path) -> Instance:
    if here is None or [file.name for file in here.brief.inputs] != [file.name for file in case.brief.inputs]:
        raise UsageError(f"{place} does not have the case {case.id} as the run had it.")
    pairs = zip(case.brief.inputs, here.brief.inputs, strict=True)
    inputs = [old.model_copy(update={"location": new.location}) for old, new in pairs]
    brief = case.brief.model_copy(update={"inputs": inputs})
    return case.model_copy(update={"brief": brief, "parameters": here.parameters})
