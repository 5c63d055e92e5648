"""`bbtui debug`, `fork`, `step`, `variant`, `prompts` and `script`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bbcore import RunSpec, UsageError, debugger
from bbcore.api.facades.basics import require_known
from bbcore.api.facades.planning import userfiles
from bbcore.transcript.events import Asked, Cell, Finished, Output, Replied, Started, ToolCalled, TypedPython
from bbtui.cli import console
from bbtui.cli.flags import ApiBase, ApiKeyEnv, Protocol, validate_flags
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, RunName, print_json, print_table, say, say_notices
from bbtui.cli.results import print_checks
from bbtui.cli.run import Cases, Image, Many, Python, TaskFolders
from bbtui.formatting import debug_text, text

Attempt = Annotated[str, typer.Argument(metavar="[ATTEMPT]", help="An attempt's id, or its start.")]
Effort = Annotated[str | None, typer.Option("--effort", help="The model's reasoning effort.")]
Name = Annotated[str | None, typer.Option(help="The new run's name. Default: debug-TASK.")]
Sandbox = Annotated[str, typer.Option(help="auto, landlock, bubblewrap, podman, docker, apptainer or none.")]
Detach = Annotated[bool, typer.Option("--detach", help="Open no console, and print the name for `bbtui step`.")]
_WITH_TEXT, _WITHOUT_TEXT = (
    ("edit", "python", "hint", "system", "instruction", "check"),
    ("run", "skip", "go", "pause", "end"),
)
ACTIONS = (*_WITHOUT_TEXT, *_WITH_TEXT)


def debug(
    context: typer.Context,
    instance: Annotated[str, typer.Argument(help="An instance's id, or a task for its first instance.")],
    models: Annotated[str | None, typer.Option("-m", "--model", help="Default: baseline/reference.")] = None,
    paradigms: Annotated[
        str | None, typer.Option("-p", "--paradigm", help="codeact (default), brainagent or MODULE:FUNCTION.")
    ] = None,
    efforts: Effort = None,
    datasets: Annotated[Many, typer.Option("--dataset", help="Take the task's instance from this dataset.")] = None,
    task_folders: TaskFolders = None,
    cases: Cases = None,
    official: Annotated[Path | None, typer.Option(metavar="DIR", help="The authors' cases.")] = None,
    protocol: Protocol = None,
    seed: Annotated[int | None, typer.Option(help="Chooses the instance's parameters. Default: 0.")] = None,
    parser: Annotated[str | None, typer.Option(help="The model that reads the report, or `rules`.")] = None,
    judge: Annotated[str | None, typer.Option(help="The model that judges, or `none`. Default: the parser.")] = None,
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    cell_timeout: Annotated[float | None, typer.Option(help="Seconds that a cell may run. Default: 150.")] = None,
    sandbox: Sandbox = "auto",
    python: Python = None,
    image: Image = None,
    name: Name = None,
    detach: Detach = False,
) -> None:
    """Step through a new attempt at one instance. It is saved as a run of its own, and counts in no score."""
    given = {key: value for key, value in context.params.items() if key in RunSpec.model_fields}
    spec = validate_flags(RunSpec, {key: value for key, value in given.items() if value not in (None, (), [])})
    _require_terminal(detach)
    say("Preparing the attempt.")
    _open(debugger.start(instance, spec), detach)


def fork(
    run: RunName,
    attempt: Attempt = "",
    turn: Annotated[int | None, typer.Option(help="The first turn that the model writes again.")] = None,
    model: Annotated[str | None, typer.Option("-m", "--model", help="Continue with this model.")] = None,
    effort: Effort = None,
    repeats: Annotated[int, typer.Option(help="Attempts in all. The others go on from your last change.")] = 1,
    budget: Annotated[float | None, typer.Option(help="End once the fork has cost this many dollars.")] = None,
    token_budget: Annotated[int | None, typer.Option(help="End once the fork has taken this many tokens.")] = None,
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    sandbox: Sandbox = "auto",
    name: Name = None,
    detach: Detach = False,
) -> None:
    """Step through a recorded attempt with no model call, or continue from one of its turns."""
    _require_terminal(detach)
    session = debugger.fork(
        run,
        attempt,
        turn=turn,
        model=model,
        effort=effort,
        api_base=api_base,
        api_key_env=api_key_env,
        name=name,
        sandbox=sandbox,
        repeats=repeats,
        budget=budget,
        token_budget=token_budget,
    )
    _open(session, detach)


def _require_terminal(detach: bool) -> None:
    if not (detach or console.has_terminal()):
        raise UsageError("The debugger needs a terminal. In a script, add --detach and then use: bbtui step")


def _open(session: debugger.Session, detach: bool) -> None:
    say_notices(session.notices)
    if not detach:
        console.open_console(session.folder)
    say(f"Step through it with: bbtui step {session.name} run")
    print(session.name)


def step(
    run: RunName,
    action: Annotated[
        str | None, typer.Argument(help=f"{', '.join(_WITHOUT_TEXT)}, or with a text {', '.join(_WITH_TEXT)}.")
    ] = None,
    given: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="Or - for standard input.")] = None,
    file: Annotated[Path | None, typer.Option(help="A file with the text.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give a debug attempt one order, and print what followed and where it stops next. With none, only the stop."""
    require_known("action", [action] if action else [], ACTIONS)
    if (given is not None) + (file is not None) != (action in _WITH_TEXT):
        raise UsageError(f"{', '.join(_WITH_TEXT)} take one text or --file, and the other actions take none.")
    session = debugger.attach(run)
    given = userfiles.read_text(file) if file else sys.stdin.read() if given == "-" else given
    if action not in ("pause", "end"):
        session.wait()
    seen = len(session.events())
    if action:
        getattr(session, action)(*([] if given is None else [given]))
    stop = session.wait()
    shown, events = session.show(), session.events()[seen:]
    if as_json:
        print_json(shown | {"events": [event.as_json() for event in events]})
    else:
        for event in events:
            if not isinstance(event, Started | Asked | Replied | Cell | ToolCalled | TypedPython | Finished):
                error = event.error if isinstance(event, Output) else ""
                print(text.clean(f"── {event.kind}\n{event.text or error}").rstrip())
        if stop:
            print(text.clean(f"── {debug_text.where(stop)}\n{stop.text}").rstrip())
        elif shown["result"]:
            print_checks(shown["result"] | {"reviewed_score": None})
            _print_beside_parent(session)
        if not stop and shown["status"] != "finished":
            say(session.folder.state().message)
    outcomes = {one.get("outcome") for one in (shown["result"] or {}, *shown["repeats"])}
    is_whole = outcomes <= {"scored", "failed"} and len(shown["repeats"] or [1]) == session.folder.manifest.repeats
    if not (stop or action == "end" or is_whole):
        raise typer.Exit(EXIT_LEFT_OVER)


def _print_beside_parent(session: debugger.Session) -> None:
    if (parent := session.parent) and (own := session.tries[-1].result()):
        before = {check.id: debug_text.check_in_short(check) for check in parent.checks}
        rows = [(check.id, before.get(check.id, ""), debug_text.check_in_short(check)) for check in own.checks]
        print()
        print_table(
            ("check", "parent", "fork"), [*rows, ("all", text.outcome(parent.record), text.outcome(own.record))]
        )
    if repeats := session.repeats:
        print(debug_text.of_repeats(repeats, session.folder.manifest.repeats))


def variant(
    run: RunName,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="NAME.yaml. Default: edited.yaml.")] = None,
) -> None:
    """Save a debug attempt's edits to the system prompt and the instruction as a prompt for a run."""
    path = debugger.save_variant(run, path=output)
    say(debug_text.how_to_try(path, debugger.attach(run).folder.manifest))


def prompts(
    run: RunName,
    attempt: Attempt = "",
    turn: Annotated[int | None, typer.Option(help="Only the target's prompt for this turn.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print every prompt that an attempt sent, in full."""
    found = debugger.prompts(run, attempt)
    chosen = [prompt for prompt in found if turn in (None, prompt["turn"])]
    if turn is not None and not chosen:
        turns = {prompt["turn"] for prompt in found} - {None}
        raise UsageError(f"--turn {turn}: the attempt has {text.count(len(turns), 'turn')}.")
    if as_json:
        print_json(chosen)
        return
    for prompt in chosen:
        print(text.clean(debug_text.prompt_in_full(prompt)))


def script(
    run: RunName,
    attempt: Attempt = "",
    output: Annotated[Path | None, typer.Option("-o", "--output", help="NAME.py or NAME.ipynb.")] = None,
) -> None:
    """Export an attempt as a script or a notebook that runs by itself."""
    path = debugger.export(run, attempt, output)
    say(f"Wrote {path}, with its inputs in {path.stem}_files. It runs a model's code unconfined, so read it first.")
