"""The runner's process. `control` starts it with the run's lock in hand."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from bbcore.base.errors import UsageError
from bbcore.runner.commands import Commands
from bbcore.runner.rescore_scheduler import RescoreScheduler
from bbcore.runner.scheduler import Scheduler
from bbcore.runner.services import Services
from bbcore.sandbox.host_limits import raise_soft_limits
from bbcore.store.folder import RunFolder
from bbcore.store.formats import State
from bbcore.store.journal import summarise
from bbcore.store.lines import size_of
from bbcore.store.pending import PendingRescore


async def serve(folder: RunFolder) -> None:
    raise_soft_limits()
    commands = Commands(folder)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, commands.put_back, [{"command": "stop_now"}])
    try:
        last_word = await _work(folder, commands)
    except UsageError as error:  # something that the run needs has gone since the command checked it
        ended = len(folder.journal().attempts) == folder.manifest.planned
        last_word = State(status="finished" if ended else "stopped", message=str(error), left_undone=True)
    facts = {"obeyed": commands.taken, "journal_bytes": size_of(folder.journal_path)}
    folder.save_state(last_word.model_copy(update=facts))
    summarise(folder.journal_path)
    # Leave at once: watchers wait for the lock, and litellm's background tasks would only delay that.
    os._exit(0)


async def _work(folder: RunFolder, commands: Commands) -> State:
    """A pending rescore comes first, so that new attempts get the parser and the keys that the others have."""
    pending, rescored = PendingRescore(folder), State()
    if pending.exists():
        async with Services(folder, pending) as services:
            rescored = await RescoreScheduler(services, commands, pending).run()
        if not commands.waiting:
            return rescored
    async with Services(folder) as services:
        state = await Scheduler(services, commands, services.backlog()).run()
    if not rescored.left_undone:
        return state
    return state.model_copy(update={"message": f"{rescored.message} {state.message}".strip(), "left_undone": True})


if __name__ == "__main__":
    asyncio.run(serve(RunFolder(Path(sys.argv[1]))))
