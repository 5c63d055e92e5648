"""`bbtui run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import bbcore
from bbcore import RunSpec
from bbcore.api.facades.planning import read_variants
from bbcore.api.facades.runs import Arm, RunFolder
from bbtui.cli.flags import (
    ApiBase,
    ApiKeyEnv,
    Budget,
    Notify,
    Protocol,
    TokenBudget,
    use_notify,
    validate_flags,
)
from bbtui.cli.output import Tracks, print_table, progress_bar, say_notices
from bbtui.cli.progress import Detach, wait_for_run
from bbtui.formatting import text

Many = list[str] | None
TaskFolders = Annotated[list[Path] | None, typer.Option("--tasks", metavar="DIR", help="A folder of your own tasks.")]
Cases = Annotated[Path | None, typer.Option(metavar="TABLE", help="Your own questions and answers, as CSV or XLSX.")]
Python = Annotated[str | None, typer.Option(metavar="PATH", help="Another environment for the model's code.")]
Image = Annotated[str | None, typer.Option(help="The container image. Default: the one from `bbtui sandbox build`.")]


def run(
    context: typer.Context,
    spec_file: Annotated[
        Path | None, typer.Argument(metavar="[SPEC.yaml]", help="Settings; flags win over it.")
    ] = None,
    models: Annotated[Many, typer.Option("-m", "--model", help="A litellm id, an alias or a baseline.")] = None,
    paradigms: Annotated[
        Many, typer.Option("-p", "--paradigm", help="codeact (default), brainagent or MODULE:FUNCTION.")
    ] = None,
    efforts: Annotated[
        Many, typer.Option("--effort", help="Reasoning: off (default), low, medium, high or xhigh.")
    ] = None,
    prompts: Annotated[
        Many,
        typer.Option(
            "--prompt", metavar="FILE", help="Text to add to the system prompt, a YAML variant, or `default`."
        ),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Take this run's instances and settings; a flag replaces its part."),
    ] = None,
    where: Annotated[
        str | None, typer.Option(metavar="FILTER", help="With --like: only instances with such an attempt.")
    ] = None,
    instances: Annotated[Many, typer.Option("--instance", metavar="ID", help="Only this instance.")] = None,
    tracks: Tracks = None,
    subsets: Annotated[Many, typer.Option("--subset", help="Only this subset.")] = None,
    tasks: Annotated[Many, typer.Option("--task", help="Only this task.")] = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Only this dataset.")] = None,
    difficulties: Annotated[Many, typer.Option("--difficulty", help="Only easy, medium or hard tasks.")] = None,
    task_folders: TaskFolders = None,
    cases: Cases = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="Run the authors' cases, or one case.")] = None,
    skip_incomplete: Annotated[
        bool, typer.Option("--skip-incomplete", help="Continue with the complete cases.")
    ] = False,
    protocol: Protocol = None,
    limit: Annotated[int | None, typer.Option(help="At most this many instances, spread over the tasks.")] = None,
    per_task: Annotated[int | None, typer.Option(help="At most this many instances of each task.")] = None,
    repeats: Annotated[int | None, typer.Option(help="Attempts at each instance. Default: 1.")] = None,
    seed: Annotated[int | None, typer.Option(help="Chooses the instances' parameters. Default: 0.")] = None,
    name: Annotated[str | None, typer.Option(help="The run's name. Default: the date and time.")] = None,
    tags: Annotated[Many, typer.Option("--tag", help="A word to find the run by.")] = None,
    note: Annotated[str | None, typer.Option(help="What the run is for.")] = None,
    parser: Annotated[
        str | None, typer.Option(help="The model that reads reports, or `rules`. Several models need one.")
    ] = None,
    judge: Annotated[str | None, typer.Option(help="The model that judges, or `none`. Default: the parser.")] = None,
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    concurrency: Annotated[int | None, typer.Option(help="Attempts in flight at once. Default: 8.")] = None,
    budget: Budget = None,
    token_budget: TokenBudget = None,
    cell_timeout: Annotated[float | None, typer.Option(help="Seconds that a cell may run. Default: 150.")] = None,
    sandbox: Annotated[
        str | None, typer.Option(help="auto, landlock, bubblewrap, podman, docker, apptainer or none.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the sandboxes on this Dask scheduler, or `local`.")
    ] = None,
    python: Python = None,
    image: Image = None,
    notify: Notify = None,
    detach: Detach = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check everything and print the plan only.")] = False,
) -> None:
    """Start a run, and wait for its end. -m, -p, --effort, --prompt and the filters can be repeated."""
    # The options carry the names of the spec's keys.
    given = {key: value for key, value in context.params.items() if value not in (None, (), []) and value is not False}
    given |= {"prompts": read_variants(prompts)} if prompts else {}
    flags = validate_flags(RunSpec, {key: value for key, value in given.items() if key in RunSpec.model_fields})
    spec = bbcore.read_spec(spec_file, **flags.model_dump(exclude_unset=True)) if spec_file else flags
    use_notify(notify)
    if dry_run:
        with progress_bar("Preparing instances") as on_progress:
            plan = bbcore.dry_run(spec, on_progress)
        say_notices(plan["notices"])
        _print_plan(plan)
        _print_estimate(**plan["estimate"])
        return
    with progress_bar("Preparing instances") as on_progress:
        started = bbcore.start_run(spec, on_progress)
    say_notices(started.notices)
    wait_for_run(RunFolder(started.path), detach)


def _print_plan(plan: dict[str, Any]) -> None:
    rows = [(one["subset"], one["tasks"], one["instances"], ", ".join(one["datasets"])) for one in plan["subsets"]]
    print_table(("subset", ">tasks", ">instances", "data"), rows)
    for one in plan["tracks"]:
        sizes = text.count(one["tasks"], "task"), text.count(one["instances"], "instance")
        print(f"{one['track'].capitalize()} track: {', '.join(sizes)}.")
    print(text.size_of_plan(plan["instances"], [Arm(**arm) for arm in plan["arms"]], plan["repeats"]))
    print(text.clean(f"Parser: {plan['parser']}. Judge: {plan['judge'] or 'none'}. Sandbox: {plan['sandbox']}."))


def _print_estimate(dollars: float, tokens: int, unpriced: list[str], basis: str) -> None:
    if tokens:
        cost = f"no price is known for {', '.join(unpriced)}" if unpriced else f"${dollars:,.2f}"
        print(text.clean(f"A rough guess, {text.ESTIMATE_BASES[basis]}: {tokens:,} tokens; {cost}."))
