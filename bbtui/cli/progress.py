"""Waiting for a run's end on the command line."""

import math
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer

from bbcore import Run, UsageError
from bbcore.api.facades.basics import DEFAULT_PROMPT
from bbcore.api.facades.health import HealthMeter
from bbcore.api.facades.official import standing_of
from bbcore.api.facades.planning import control
from bbcore.api.facades.runs import Feed, Journal, RunFolder
from bbcore.transcript.events import Waited
from bbtui.cli.output import EXIT_LEFT_OVER, EXIT_STOPPED, progress_bar, say
from bbtui.cli.report import print_report
from bbtui.cli.standing_text import print_standing
from bbtui.formatting import text

Detach = Annotated[bool, typer.Option("--detach", help="Return at once and leave the run going.")]
_POLL_SECONDS = 0.1
_BUDGET_SECONDS = 5
_CLOCK_ROUNDING = 0.001
_DOUBTS_SHOWN = 5


def wait_for_run(folder: RunFolder, detach: bool, since: float = math.inf) -> None:
    """A retry from `since` on that gives no score counts as left over, though the earlier score stands."""
    if detach:
        say(f"The run continues in the background. Watch it with: bbtui watch {folder.name}")
        print(folder.name)
        return
    with _ctrl_c_presses() as presses:
        _print_until_the_end(folder, presses)
    progress = RunFolder(folder.path).progress()
    journal, state = progress.journal, progress.state
    print_report(Run(folder).report())
    print_standing(folder.name, standing_of(RunFolder(folder.path).manifest, journal.attempts.values()))
    if folder.manifest.cases:
        _say_doubts(RunFolder(folder.path))
    say(f"Run {folder.name} is {state.status}. {text.spending(journal.usage)}")
    if state.message:
        say(state.message)
    if state.status == "interrupted":
        say(f"Its log is {folder.log_path}")
    if journal.errors:
        kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(record.ending for record in journal.errors).items())
        say(f"{text.count(len(journal.errors), 'error')} ({kinds}). Try them again with: bbtui retry {folder.name}")
    lost = [record for record in journal.lost_retries.values() if record.started >= since - _CLOCK_ROUNDING]
    if lost:
        say(
            f"{text.count(len(lost), 'attempt')} got no new score ({lost[0].ending}), so the earlier one stands. "
            f"Try again with: bbtui retry {folder.name}"
        )
    if presses or state.stopped_by_user:
        raise typer.Exit(EXIT_STOPPED)
    if journal.errors or lost or state.left_undone or state.status != "finished":
        raise typer.Exit(EXIT_LEFT_OVER)


def _say_doubts(folder: RunFolder) -> None:
    from bbcore.api.facades.findings import doubted_answers

    doubts = list(doubted_answers(folder))
    for doubt in doubts[:_DOUBTS_SHOWN]:
        say(f"Check the answer: {doubt}")
    if len(doubts) > _DOUBTS_SHOWN:
        say(f"`bbtui tasks audit {folder.name}` lists {len(doubts) - _DOUBTS_SHOWN} more.")


def _print_until_the_end(folder: RunFolder, presses: list[int]) -> None:
    journal, feed = folder.journal(), Feed(folder.events_path, from_now=True)
    planned, live, answered = folder.manifest.planned, True, 0
    say(f"Run {folder.name}: {text.count(planned, 'attempt')}, {len(journal.attempts):,} ended.")
    meter, budget_due = HealthMeter(folder), time.monotonic() + _BUDGET_SECONDS
    with progress_bar(folder.name) as show_progress:
        while live:
            time.sleep(_POLL_SECONDS)
            while answered < len(presses):
                _stop(folder, now=answered > 0)
                answered += 1
            live = folder.is_live() and not _waits_for_the_user(folder)
            for event in feed.new_events():
                if event.type is Waited:
                    say(f"{event.instance}  {event.model}  {event.text}")
            for record in (one for one in journal.refresh() if one.ending != "pending"):
                why = record.detail if record.outcome != "scored" else record.cause or ""
                effort = f"off→{record.effort_sent}" if record.effort_sent else record.effort
                who = f"{record.model} {record.paradigm} {effort}".removesuffix(" off")
                who += f" {record.prompt}" if record.prompt != DEFAULT_PROMPT else ""
                say(f"{text.outcome(record).plain:8} {record.instance}  {who}  {text.data(record)}  {why}")
            show_progress(len(journal.attempts), planned)
            if live and time.monotonic() > budget_due:
                budget_due = (
                    math.inf if _warns_of_budget(folder, meter, journal) else time.monotonic() + _BUDGET_SECONDS
                )


def _warns_of_budget(folder: RunFolder, meter: HealthMeter, journal: Journal) -> bool:
    allowance = folder.allowance()
    if not (allowance.budget or allowance.token_budget):
        return False
    if (health := meter.read(journal, folder.state(), time.time())).over_budget:
        say(f"Warning: {health.warnings[0]}")
    return health.over_budget


def _waits_for_the_user(folder: RunFolder) -> bool:
    """A script must not hang on a run that its budget has paused. The runner stays, with the attempts in flight."""
    state = folder.state()
    return state.needs_user and state.obeyed >= control.commands_sent(folder)


@contextmanager
def _ctrl_c_presses() -> Iterator[list[int]]:
    """The handler only counts, since a second press can arrive while it is still running."""
    presses: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, before)


def _stop(folder: RunFolder, *, now: bool) -> None:
    with suppress(UsageError):  # it has just ended by itself
        control.send(folder, "stop_now" if now else "stop")
    say("Stopping now." if now else "Stopping once the attempts in flight end. Ctrl-C again stops at once.")
