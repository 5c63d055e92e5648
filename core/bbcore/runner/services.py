"""What all the attempts of a run share."""

import asyncio
import gc
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from bbcore.config import load_dotenv
from bbcore.errors import UsageError
from bbcore.models.baselines import is_baseline
from bbcore.models.client import ModelClient
from bbcore.models.litellm_client import LiteLLMClient
from bbcore.paradigms.bench import Json, Paradigm
from bbcore.paradigms.registry import BRAINAGENT, load_paradigm
from bbcore.runner.brake import Brake
from bbcore.runner.throttle import Throttle
from bbcore.sandbox.cluster.link import Cluster
from bbcore.sandbox.cluster.remote import RemoteSandbox
from bbcore.sandbox.machine import Cores
from bbcore.sandbox.profiles import code_profile, tools_profile, trusted_profile
from bbcore.sandbox.server import ForkServer
from bbcore.sandbox.session import Sandbox
from bbcore.store.folder import RunFolder
from bbcore.store.formats import Arm
from bbcore.store.lines import LineWriter
from bbcore.store.pending import PendingRescore


class Services:
    def __init__(self, folder: RunFolder, pending: PendingRescore | None = None) -> None:
        """With `pending`, they serve that rescore, which needs no paradigm, target or cluster."""
        self.folder, self.pending = folder, pending
        self.planned = pending.planned if pending else folder
        manifest = self.manifest = self.planned.manifest
        self.journal = LineWriter(folder.journal_path, durable=True)
        self.feed = LineWriter(folder.events_path)
        self.trusted = ForkServer(trusted_profile(), manifest.sandbox)
        private = [folder.path, *map(Path, manifest.task_folders)]
        if manifest.official_root:
            private += [Path(manifest.official_root, name) for name in ("benchmarks", "data", "runs", ".env")]
        self._private = private
        cluster = folder.allowance().cluster
        self._cluster = Cluster(cluster, manifest.sandbox) if cluster and not pending else None
        self._code = ForkServer(code_profile(private, manifest.python), manifest.sandbox)
        self._tools = ForkServer(tools_profile(private), manifest.sandbox)
        self.toolbox: list[Json] = []
        """What the toolbox says of its tools, once a sandbox has asked it."""
        self.paradigms: dict[str, Paradigm] = {}
        self.clients: dict[str, ModelClient] = {}
        self.cores = Cores()
        self.brake = Brake(folder, manifest)
        self.throttles: dict[str, Throttle] = defaultdict(Throttle)
        self.held: dict[str, str] = {}
        """Models that cannot be used until the user mends something, each with the reason."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(self.trusted.close(), self._code.close(), self._tools.close())
        if self._cluster:
            await self._cluster.close()
        self.journal.close()
        self.feed.close()

    def connect(self) -> None:
        """Make the model clients and load the paradigms. The imports take seconds, so this is run in a thread."""
        load_dotenv(*self.manifest.dotenv_folders)
        arms = [] if self.pending else self.manifest.arms
        self.paradigms = {arm.paradigm: load_paradigm(arm.paradigm, self.manifest.agent_folders) for arm in arms}
        self.clients = {name: LiteLLMClient(settings) for name, settings in self.manifest.models.items()}
        if self.clients:
            gc.freeze()  # or each full collection would stall the run to walk through litellm

    def lift_holds(self) -> None:
        """The user has fixed something, perhaps a key in `.env`. The keys that work are never dropped."""
        try:
            load_dotenv(*self.manifest.dotenv_folders, keep_keys=True)
        except UsageError as error:
            self.held = dict.fromkeys(self.held, str(error))
        else:
            self.held.clear()

    async def preload(self) -> None:
        """Have the fork servers import their libraries ahead of the first cell."""
        servers = {self.server_for(arm) for arm in self.manifest.arms if not self._cluster}
        await asyncio.gather(*(server.preload() for server in servers), return_exceptions=True)

    def sandbox_for(
        self, arm: Arm, inputs: Mapping[str, Path], seed: int, waiting: Callable[[str], None]
    ) -> Sandbox | RemoteSandbox:
        """`waiting` is told again and again why a cluster has no place for it yet."""
        server, limits = self.server_for(arm), self.manifest.limits
        if self._cluster is None:
            return Sandbox(server, inputs=inputs, limits=limits, seed=seed, cores=self.cores)
        settings = {
            "profile": server.profile.name,
            "backend": server.backend,
            "private": list(map(str, self._private)),
            "python": self.manifest.python,
        }
        return RemoteSandbox(self._cluster, settings, inputs, limits, seed, waiting)

    def server_for(self, arm: Arm) -> ForkServer:
        return self.trusted if is_baseline(arm.model) else self._tools if arm.paradigm == BRAINAGENT else self._code
