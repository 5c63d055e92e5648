"""Starting a runner, and sending it commands through the run's folder."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Literal

from bbcore.base import claims, locations, userfiles
from bbcore.base.errors import UsageError, require_known
from bbcore.models.config import environment_without_dotenv, load_dotenv
from bbcore.models.registry import require_key
from bbcore.paradigms.registry import load_paradigm
from bbcore.runner import notifying, own_data
from bbcore.runner.agents import installations
from bbcore.runner.budget import require_prices
from bbcore.runner.commands import Line
from bbcore.runner.plan import Plan, require_host_limits
from bbcore.sandbox.backends import for_our_code, obstacle
from bbcore.sandbox.cluster.link import require_cluster
from bbcore.sandbox.images import why_not_at_hand
from bbcore.store import lock, recovery
from bbcore.store.folder import RunFolder, create_run
from bbcore.store.formats import Allowance, Manifest, State
from bbcore.store.lines import LineReader, LineWriter, size_of
from bbcore.store.pending import PendingRescore

Command = Literal["pause", "resume", "stop", "stop_now", "retry", "cancel", "adjust", "rescore"]
_ANSWER_SECONDS = 30


def start(plan: Plan) -> RunFolder:
    folder = create_run(plan.name, plan.manifest, plan.instances)
    launch(folder, [])
    return folder


def send(folder: RunFolder, command: Command, **details: object) -> None:
    if not folder.is_live():
        raise UsageError(f"Run {folder.name!r} is not running; it is {folder.state().status}.")
    _append(folder, [{"command": command, **details}])


def commands_sent(folder: RunFolder) -> int:
    return sum(1 for _ in LineReader(folder.commands_path).new_objects())


def await_answer(folder: RunFolder) -> None:
    """Until the runner has taken in every command so far, so that a script's next one sees the new state."""
    if folder.manifest.debug:  # which counts no commands
        return
    sent, deadline = commands_sent(folder), time.monotonic() + _ANSWER_SECONDS
    while folder.is_live() and folder.state().obeyed < sent and time.monotonic() < deadline:
        time.sleep(0.05)


def cancel(folder: RunFolder, attempt: str) -> None:
    """Cut off an attempt in flight. It ends as an error, which a retry takes."""
    flying = [activity.attempt for activity in folder.journal().in_flight(folder.state())]
    send(folder, "cancel", attempts=[_whole_id(attempt, flying, "in flight")] if folder.is_live() else [])


def adjust(folder: RunFolder, **changes: object) -> None:
    """Change keys of the run's `Allowance`, whether it is live or not."""
    before = folder.allowance()
    allowance = userfiles.validate(Allowance, before.model_dump() | changes, "")
    if "datasets" in changes:
        require_known("dataset", allowance.datasets, dict.fromkeys(one.dataset for one in folder.instances()))
        allowance = allowance.model_copy(update={"datasets": sorted({*before.datasets, *allowance.datasets})})
    if allowance.budget:
        require_prices(folder.manifest.models)
    if "cluster" in changes:
        require_idle(folder)
        if allowance.cluster:
            require_cluster(allowance.cluster)
    folder.save_allowance(allowance)
    if folder.is_live():
        _append(folder, [{"command": "adjust"}])


def go_on(folder: RunFolder, *, retry: bool = False, failed: bool = False, attempts: Sequence[str] = ()) -> None:
    """Make the attempts that are left. Starts a runner if need be.

    With `retry`, also make again the named `attempts`, or else those that ended in an error or, with `failed`, failed.
    """
    while True:
        folder = RunFolder(folder.path)  # a rescore may have changed its manifest since it was opened
        progress = _repaired(folder)
        named = [_whole_id(attempt, progress.journal.attempts, "that has ended") for attempt in attempts]
        outcomes = [*(["error"] if retry and not named else []), *(["failed"] if failed else [])]
        named += progress.state.retries_left
        commands: list[Line] = [{"command": "retry", "attempts": named, "outcomes": outcomes}] * bool(named or outcomes)
        commands.append({"command": "resume"})
        done = _hand_over(folder, commands) if folder.is_live() else _start(folder, progress, commands)
        if done:
            return


def _repaired(folder: RunFolder) -> recovery.Progress:
    if not (progress := folder.progress()).needs_repair:
        return progress
    state = folder.state()
    with suppress(UsageError), holding_the_lock(folder):  # a runner that was quicker has had it repaired
        recovery.repair(folder, state)
    return folder.progress()


def _hand_over(folder: RunFolder, commands: list[Line]) -> bool:
    """False if the runner left before it read them."""
    load_dotenv(*folder.manifest.dotenv_folders)  # the runner reads it again, and a typo is best named here
    folder.require_readable_allowance()
    _append(folder, commands)
    sent = commands_sent(folder)
    await_answer(folder)
    return bool(folder.manifest.debug) or folder.is_live() or folder.state().obeyed >= sent


def _start(folder: RunFolder, progress: recovery.Progress, commands: list[Line]) -> bool:
    """False if another runner was quicker."""
    manifest, journal, pending = folder.manifest, progress.journal, PendingRescore(folder)
    records = [attempt.record for attempt in journal.attempts.values()]
    named, outcomes = commands[0].get("attempts"), commands[0].get("outcomes", ())
    again = named or any(one.outcome in outcomes for one in records) or ("error" in outcomes and journal.lost_retries)
    has_attempts = (again or len(records) < manifest.planned) and not (manifest.imported_from and pending.exists())
    # A runner died while it made a rescore count, or one of the first release died in the middle of it.
    is_mixed = any(one.outcome != "error" and manifest.is_stale(one.task, one.scoring) for one in records)
    is_mixed &= not manifest.imported_from  # an attempt without its case is never rescored
    if not (has_attempts or is_mixed or pending.exists()):
        if (state := folder.state()).status != "finished" or state.message:
            folder.save_state(State(status="finished", journal_bytes=journal.offset))
        return True
    if has_attempts:
        _require_ready(folder)
    if is_mixed or pending.exists():
        require_rescorable(folder, pending.planned.manifest if pending.exists() else manifest)

    def prepare() -> None:
        if is_mixed and not pending.exists():
            pending.begin(manifest, folder.instances())

    return launch(folder, commands if has_attempts else [], prepare)


def start_rescoring(folder: RunFolder, prepare: Callable[[], None], *, accept: bool = False) -> None:
    _repaired(folder)
    if not launch(folder, [{"command": "rescore", "accept": accept}], prepare):
        raise _still_running(folder)


@contextmanager
def holding_the_lock(folder: RunFolder) -> Iterator[None]:
    if (descriptor := lock.acquire(folder.lock_path)) is None:
        raise _still_running(folder)
    try:
        yield
    finally:
        os.close(descriptor)


def require_idle(folder: RunFolder) -> None:
    if folder.is_live():
        raise _still_running(folder)


def _still_running(folder: RunFolder) -> UsageError:
    return UsageError(f"Run {folder.name!r} is still running. Wait for its end, or: bbtui stop {folder.name}")


def require_rescorable(folder: RunFolder, manifest: Manifest) -> None:
    """`manifest` has the parser and the judge of the rescore."""
    _require_usable(folder, manifest, [name for name in (manifest.parser, manifest.judge) if name in manifest.models])


def _require_usable(folder: RunFolder, manifest: Manifest, models: Collection[str]) -> None:
    """What every runner needs, which is to call these models."""
    require_own(folder)
    require_known_settings(manifest)
    if why := obstacle(for_our_code(manifest.sandbox)):
        raise UsageError(f"Run {folder.name!r} was confined and cannot go on here: {why}.")
    require_host_limits(manifest.limits)
    folder.require_readable_allowance()
    instances = folder.instances()
    if models:
        own_data.require_named(folder, (one.dataset for one in instances))
    load_dotenv(*manifest.dotenv_folders)
    for name in models:
        require_key(name, manifest.models[name])


def require_own(folder: RunFolder) -> None:
    if folder.manifest.from_bundle:
        raise UsageError(
            f"Run {folder.name!r} came in a bundle, so its results stay as they are. "
            f"Repeat it with: bbtui run --like {folder.name}"
        )


def require_known_settings(manifest: Manifest) -> None:
    if unknown := manifest.unknown_settings:
        raise UsageError(f"This run sets {', '.join(unknown)}, which a newer bbtui added. Upgrade to go on with it.")


def _whole_id(start: str, among: Collection[str], which: str) -> str:
    found = [start] if start in among else [attempt for attempt in among if start and attempt.startswith(start)]
    if len(found) != 1:
        problem = "Several attempts' ids begin with" if found else f"No attempt {which} has the id"
        raise UsageError(f"{problem} {start!r}. `bbtui show RUN` lists them.")
    return found[0]


def _require_ready(folder: RunFolder) -> None:
    require_own(folder)
    if folder.manifest.debug:
        raise UsageError(f"Run {folder.name!r} is a debug attempt that has ended. Go on with: bbtui fork {folder.name}")
    if folder.manifest.imported_from:
        raise UsageError(
            f"Run {folder.name!r} was imported, so it cannot go on. Start one with: bbtui run --official DIR"
        )
    commands = installations(folder.manifest, folder.allowance().cluster, folder.path)
    for paradigm in {arm.paradigm for arm in folder.manifest.arms}.difference(commands):
        load_paradigm(paradigm, folder.manifest.agent_folders, version=folder.manifest.version_of(paradigm))
    _require_usable(folder, folder.manifest, folder.manifest.models)
    backend, image = folder.manifest.sandbox, folder.manifest.image
    if image and (why := obstacle(backend) or why_not_at_hand(backend, image)):
        raise UsageError(f"Run {folder.name!r} cannot go on here: {why}.")
    if cluster := folder.allowance().cluster:
        require_cluster(cluster)


def _append(folder: RunFolder, commands: list[Line]) -> None:
    with closing(LineWriter(folder.commands_path)) as lines:
        for command in commands:
            lines.append(json.dumps(command))


def launch(folder: RunFolder, commands: list[Line], prepare: Callable[[], None] = lambda: None) -> bool:
    """Start a runner in a session of its own. False if there is one already. `prepare` runs under the lock."""
    notifier = None if folder.manifest.debug else notifying.notifier()
    # The lock is taken here and handed over, so the run is live from the moment that this returns.
    descriptor = lock.acquire(folder.lock_path)
    if descriptor is None:
        return False
    try:
        # Not empty, so that the file has a block in which a command still fits once the disk is full.
        folder.commands_path.write_bytes(b"\n")
        _append(folder, commands)
        prepare()
        claims.register(folder.path)  # it may be a copy, or have new answer keys
        folder.save_state(State(status="running", message="Starting."))
        places = {"BBTUI_HOME": str(locations.home()), "BBTUI_DATA": str(locations.data())}
        journal_bytes = size_of(folder.journal_path)
        runner = _spawn(folder, descriptor, environment_without_dotenv() | places)
        os.write(descriptor, str(runner).encode())
    finally:
        os.close(descriptor)
    if notifier:
        notifier.watch(folder, runner, journal_bytes)
    return True


def runner_module(folder: RunFolder) -> str:
    return "bbcore.debugger.process" if folder.manifest.debug else "bbcore.runner.process"


def _spawn(folder: RunFolder, lock_descriptor: int, environment: dict[str, str]) -> int:
    with folder.log_path.open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", runner_module(folder), str(folder.path)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            pass_fds=[lock_descriptor],
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid
