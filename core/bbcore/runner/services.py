"""What all the attempts of a run share."""

import asyncio
import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from bbcore.base.errors import UsageError
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import ModelClient, Role
from bbcore.models.config import load_dotenv
from bbcore.models.litellm_client import LiteLLMClient
from bbcore.paradigms.environment import Json, Paradigm
from bbcore.paradigms.registry import command_paradigm, load_paradigm, needs_of
from bbcore.runner.agents import installations
from bbcore.runner.backlog import Backlog
from bbcore.runner.calls import Caller
from bbcore.runner.pause import Pause
from bbcore.runner.recorder import Recorder
from bbcore.runner.throttle import Throttle
from bbcore.sandbox.installations import Installation
from bbcore.sandbox.interpreters import own_versions
from bbcore.sandbox.launchers import Launchers
from bbcore.sandbox.profiles import ProfileName
from bbcore.sandbox.programs import ProgramSandbox
from bbcore.sandbox.session import Sandbox
from bbcore.sandbox.worker.memory import reserve_arenas
from bbcore.store.arms import Arm
from bbcore.store.folder import RunFolder
from bbcore.store.lines import LineWriter
from bbcore.store.pending import PendingRescore

_LITELLM_BYTES, _LONG_RUN = 128 * 2**20, 100
"""In huge pages, litellm takes a tenth less time for a call. That repays their cost after so many attempts."""
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Services:
    def __init__(self, folder: RunFolder, pending: PendingRescore | None = None) -> None:
        """With `pending`, they serve that rescore, which needs no paradigm, target or cluster."""
        self.folder, self.pending = folder, pending
        self.planned = pending.planned if pending else folder
        manifest = self.manifest = self.planned.manifest
        self.limits = manifest.limits
        self.journal = LineWriter(folder.journal_path, durable=True)
        self.feed = LineWriter(folder.events_path)
        private = [folder.path, *manifest.private_folders]
        cluster = None if pending else folder.allowance().cluster
        self.launchers = Launchers(
            manifest.sandbox, private=private, python=manifest.python, image=manifest.image, cluster=cluster
        )
        self.versions = manifest.sandbox_versions if manifest.python or manifest.image else own_versions()
        """Of Python and the packages that the model's code gets. Our own may have changed since the run began."""
        self.toolbox: list[Json] = []
        """What the toolbox says of its tools, once a sandbox has asked it."""
        self.paradigms: dict[str, Paradigm] = {}
        self._installations: dict[str, Installation] = {}
        self.clients: dict[str, ModelClient] = {}
        self.pause = Pause(folder, manifest)
        self.throttles: dict[str, Throttle] = defaultdict(Throttle)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.launchers.close()
        self.journal.close()
        self.feed.close()

    def connect(self) -> None:
        """Make the model clients and load the paradigms. The imports take seconds, so this is run in a thread."""
        if self.manifest.models and self.manifest.planned >= _LONG_RUN and "litellm" not in sys.modules:
            reserve_arenas(_LITELLM_BYTES)
        load_dotenv(*self.manifest.dotenv_folders)
        arms = [] if self.pending else self.manifest.arms
        folders, protocol = self.manifest.agent_folders, self.manifest.protocol
        prompts = protocol.prompts if protocol else None
        if arms:
            self._installations = installations(self.manifest, self.folder.allowance().cluster, self.folder.path)
        agents, version_of = self.manifest.agents, self.manifest.version_of
        self.paradigms = {
            name: command_paradigm(agents[name])
            if name in agents
            else load_paradigm(name, folders, prompts, version_of(name))
            for name in {arm.paradigm for arm in arms}
        }
        self.clients = {name: LiteLLMClient(settings) for name, settings in self.manifest.models.items()}
        if self.clients:
            gc.freeze()  # or each full collection would stall the run to walk through litellm
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    def backlog(self) -> Backlog:
        return Backlog(self.folder, self.planned, self.journal, self.pause.spending)

    def caller(self, role: Role, model: str, client: ModelClient, recorder: Recorder) -> Caller:
        return Caller(role, model, client, recorder, self.pause, self.throttles[model], self.limits.reasoning_tokens)

    def lift_holds(self) -> None:
        """The user has fixed something, perhaps a key in `.env`. The keys that work are never dropped."""
        try:
            load_dotenv(*self.manifest.dotenv_folders, keep_keys=True)
        except UsageError as error:
            self.pause.held = dict.fromkeys(self.pause.held, str(error))
        else:
            self.pause.held.clear()

    async def preload(self) -> None:
        """Have the fork servers import their libraries ahead of the first cell."""
        arms = (arm for arm in self.manifest.arms if arm.paradigm not in self.manifest.stored_agents)
        launchers = map(self.launchers.for_attempts, set(map(self.profile_for, arms)))
        await asyncio.gather(*(launcher.preload() for launcher in launchers), return_exceptions=True)

    def sandbox_for(self, arm: Arm, inputs: Mapping[str, Path], seed: int, waiting: Callable[[str], None]) -> Sandbox:
        """`waiting` is told again and again why a cluster has no place for it yet."""
        if installation := self._installations.get(arm.paradigm):
            return ProgramSandbox(self.launchers.local("code"), installation, inputs, self.limits, seed)
        launcher = self.launchers.for_attempts(self.profile_for(arm))
        return launcher.sandbox(inputs=inputs, limits=self.limits, seed=seed, waiting=waiting)

    def profile_for(self, arm: Arm) -> ProfileName:
        return "trusted" if is_baseline(arm.model) else needs_of(arm.paradigm).profile
