"""`bbtui run`."""

from pathlib import Path
from typing import Annotated

import typer

from bbcore.runner import control
from bbcore.runner.estimate import Estimate, estimate_cost
from bbcore.runner.plan import Plan, plan_run
from bbcore.runner.spec import RunSpec, read_spec
from bbtui.cli.flags import ApiBase, ApiKeyEnv, Budget, TokenBudget, validate_flags
from bbtui.cli.output import print_table, progress_bar, say
from bbtui.cli.progress import Detach, wait_for_run
from bbtui.formatting import text

Many = list[str] | None
TaskFolders = Annotated[list[Path] | None, typer.Option("--tasks", metavar="DIR", help="A folder of your own tasks.")]
Python = Annotated[str | None, typer.Option(metavar="PATH", help="Another environment for the model's code.")]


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
    subsets: Annotated[Many, typer.Option("--subset", help="Only this subset.")] = None,
    tasks: Annotated[Many, typer.Option("--task", help="Only this task.")] = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Only this dataset.")] = None,
    difficulties: Annotated[Many, typer.Option("--difficulty", help="Only easy, medium or hard tasks.")] = None,
    task_folders: TaskFolders = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="Run the authors' cases, or one case.")] = None,
    skip_incomplete: Annotated[
        bool, typer.Option("--skip-incomplete", help="Continue with the complete cases.")
    ] = False,
    limit: Annotated[int | None, typer.Option(help="At most this many instances, spread over the tasks.")] = None,
    per_task: Annotated[int | None, typer.Option(help="At most this many instances of each task.")] = None,
    repeats: Annotated[int | None, typer.Option(help="Attempts at each instance. Default: 1.")] = None,
    seed: Annotated[int | None, typer.Option(help="Chooses the instances' parameters. Default: 0.")] = None,
    name: Annotated[str | None, typer.Option(help="The run's name. Default: the date and time.")] = None,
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
    sandbox: Annotated[str | None, typer.Option(help="auto, landlock, bubblewrap or none.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the sandboxes on this Dask scheduler, or `local`.")
    ] = None,
    python: Python = None,
    detach: Detach = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check everything and print the plan only.")] = False,
) -> None:
    """Start a run, and wait for its end. -m, -p, --effort and the filters can be repeated."""
    # The options carry the names of the spec's keys.
    given = {key: value for key, value in context.params.items() if value not in (None, (), []) and value is not False}
    flags = validate_flags(RunSpec, {key: value for key, value in given.items() if key in RunSpec.model_fields})
    settings = read_spec(spec_file).model_dump(exclude_unset=True) if spec_file else {}
    if flags.api_base not in (None, settings.get("api_base")):
        settings.pop("api_key_env", None)  # the file's key is for the file's endpoint
    spec = RunSpec.model_validate(settings | flags.model_dump(exclude_unset=True))
    plan = plan_with_progress(spec, offline=dry_run)
    if dry_run:
        _print_plan(plan)
        _print_estimate(estimate_cost(spec, len(plan.instances)))
    else:
        wait_for_run(control.start(plan), detach)


def plan_with_progress(spec: RunSpec, *, offline: bool = False) -> Plan:
    with progress_bar("Preparing instances") as on_progress:
        plan = plan_run(spec, on_progress, offline=offline)
    for notice in plan.notices:
        say(f"Note: {notice}")
    return plan


def _print_plan(plan: Plan) -> None:
    manifest = plan.manifest
    rows = []
    for subset, count in manifest.instances_by_subset.items():
        instances = [instance for instance in plan.instances if instance.subset == subset]
        datasets = ", ".join(dict.fromkeys(instance.dataset for instance in instances))
        rows.append((subset, len({instance.task for instance in instances}), count, datasets))
    print_table(("subset", ">tasks", ">instances", "data"), rows)
    print(text.size_of_plan(len(plan.instances), manifest.arms, manifest.repeats))
    print(text.clean(f"Parser: {manifest.parser}. Judge: {manifest.judge or 'none'}. Sandbox: {manifest.sandbox}."))


def _print_estimate(estimate: Estimate) -> None:
    if estimate.tokens:
        cost = (
            f"no price is known for {', '.join(estimate.unpriced)}"
            if estimate.unpriced
            else f"${estimate.dollars:,.2f}"
        )
        print(text.clean(f"A rough guess: {estimate.tokens:,} tokens; {cost}."))
