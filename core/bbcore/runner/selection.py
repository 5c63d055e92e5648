"""The instances that a spec selects."""

from collections import Counter

from bbcore.base.errors import UsageError, require_known
from bbcore.recordings.datasets.cards import load_cards
from bbcore.recordings.datasets.local_copy import Recording, recordings_at_hand
from bbcore.runner.like import Like, leading
from bbcore.runner.official_selection import select_cases
from bbcore.runner.own_data import calls_a_model, without_private
from bbcore.runner.spec import RunSpec
from bbcore.runner.table_selection import chosen_cases, table_instances
from bbcore.sandbox.backends import best_backend
from bbcore.suite.builder import Builder, Progress, estimate
from bbcore.suite.candidates import Candidate
from bbcore.suite.instance import Instance
from bbcore.suite.task import Task, load_tasks
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, TRACKS, subset_id


def select_tasks(spec: RunSpec) -> list[Task]:
    tasks = load_tasks(spec.task_folders)
    subsets = [subset_id(name) for name in spec.subsets]
    require_known("task", spec.tasks, [task.id for task in tasks], "`bbtui tasks list` lists them.")
    require_known("difficulty", spec.difficulties, DIFFICULTY_WEIGHTS)
    require_known("track", spec.tracks, TRACKS)
    return [
        task
        for task in tasks
        if (not spec.tracks or task.spec.track in spec.tracks)
        and (not subsets or task.subset in subsets)
        and (not spec.tasks or task.id in spec.tasks)
        and (not spec.difficulties or task.spec.difficulty in spec.difficulties)
    ]


def select_recordings(spec: RunSpec) -> list[Recording]:
    cards = load_cards()
    require_known("dataset", spec.datasets, cards)
    recordings: dict[str, Recording] = {}
    for name, card in cards.items():
        if not spec.datasets or name in spec.datasets:
            at_hand = recordings_at_hand(name, card, spec.seed)
            if spec.datasets and not at_hand:
                raise UsageError(f"--dataset {name}: it is not here yet. Get it with: bbtui data fetch {name}")
            if not spec.datasets and calls_a_model(spec):
                at_hand = without_private(at_hand)
            for recording in at_hand:  # a file that was both fetched and added counts once
                recordings.setdefault(recording.content, recording)
    return list(recordings.values())


def select_instances(spec: RunSpec, on_progress: Progress | None = None, *, cached: bool = True) -> list[Instance]:
    """Builds those that are not in the cache."""
    if spec.official:
        return select_cases(spec, spec.official)[0]
    if spec.cases:
        return table_instances(spec, [], on_progress)
    if spec.instances:
        return _named_instances(spec, on_progress)
    return build_selection(spec, on_progress, cached=cached)[0]


def _named_instances(spec: RunSpec, on_progress: Progress | None = None) -> list[Instance]:
    see = "Fetch its dataset, give its --seed, or take it from a run with --like RUN."
    tasks = {task.id for task in select_tasks(spec)} & {name.rpartition("-")[0] for name in spec.instances}
    wider = spec.model_copy(update={"tasks": sorted(tasks), "limit": None, "per_task": None})
    found = build_selection(wider, on_progress)[0] if tasks else []
    if unknown := set(spec.instances) - {one.id for one in found}:
        raise UsageError(f"No instance that passes the filters has the id {min(unknown)!r}. {see}")
    return leading([one for one in found if one.id in spec.instances], spec.per_task, spec.limit)


def build_selection(
    spec: RunSpec, on_progress: Progress | None = None, *, cached: bool = True
) -> tuple[list[Instance], dict[str, Counter[str]]]:
    """The instances of our suite, and each task's reasons for passing over a recording."""
    builder = Builder("none" if spec.sandbox == "none" else best_backend(), on_progress, cached)
    instances = builder.build(select_tasks(spec), select_recordings(spec), spec.seed, spec.limit, spec.per_task)
    return instances, builder.skipped


def estimate_instances(spec: RunSpec) -> tuple[int, bool]:
    """The most instances that the spec can select, and whether that is exact. It builds nothing, so it is quick."""
    if spec.like:
        return len(Like(spec).instances()), True
    if spec.cases:
        return len(chosen_cases(spec)[0]), True
    if spec.instances:
        return len(set(spec.instances)), False
    if spec.official:
        return len(select_cases(spec, spec.official)[0]), True
    possible = possible_instances(spec)
    return len(possible), all(possible.values())


def possible_instances(spec: RunSpec) -> dict[Candidate, bool]:
    return estimate(select_tasks(spec), select_recordings(spec), spec.seed, spec.limit, spec.per_task)


def why_tasks_do_not_apply(dataset: str, on_progress: Progress | None = None) -> dict[str, str | None]:
    """For each task, None if it has an instance on this dataset, and otherwise the reason."""
    instances, skipped = build_selection(RunSpec(datasets=[dataset], per_task=1), on_progress)
    applying = {one.task for one in instances}

    def reason(task: Task) -> str:
        tried = [reason for reason, _ in skipped[task.id].most_common(2)]
        return "; ".join(tried) or f"it needs {task.spec.needs.in_words}"

    return {task.id: None if task.id in applying else reason(task) for task in load_tasks()}
