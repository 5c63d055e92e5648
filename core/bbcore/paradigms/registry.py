"""From a paradigm's name to what it needs and to its code: ours, or a user's own agent."""

import functools
import importlib.metadata
import pkgutil
import shutil
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bbcore.base.agent_settings import AgentSettings
from bbcore.base.errors import UsageError, unknown
from bbcore.base.files import shorten
from bbcore.models.client import Usage
from bbcore.models.config import load_config
from bbcore.paradigms.brainagent.supervisor import brainagent
from bbcore.paradigms.codeact.loop import codeact
from bbcore.paradigms.command.settings import presets
from bbcore.paradigms.custom import run_agent
from bbcore.paradigms.environment import Paradigm
from bbcore.suite.brief import Prompts

CODEACT = "codeact"
ENTRY_POINTS = "bbtui.agents"
# Assumed, not measured.
_SIX_TURNS, _FIFTEEN_TURNS_WITH_TOOLS = Usage(20_000, 2_500), Usage(35_000, 3_000)
_BY_HAND = "from bbcore.toolbox.by_hand import handle, tool"


@dataclass(frozen=True)
class Needs:
    """All that the rest of bbtui may know of a paradigm. The defaults are those of a user's own agent."""

    title: str
    profile: Literal["code", "tools"] = "code"
    """The kind of sandbox that it works in."""
    prelude: str = ""
    """Python that gives a person its means, in the debugger and in an exported script."""
    takes_baselines: bool = False
    typical_usage: Usage = _SIX_TURNS
    version: int = 1
    """The one that new runs get. Raise it with a change to the prompts or the tools, and keep the earlier ones."""


_OURS: dict[str, tuple[Callable[..., Awaitable[str]], Needs]] = {
    CODEACT: (codeact, Needs("CodeAct", takes_baselines=True, version=2)),
    "brainagent": (
        brainagent,
        Needs("BrainAgent", "tools", _BY_HAND, typical_usage=_FIFTEEN_TURNS_WITH_TOOLS, version=2),
    ),
}

BUILT_IN = tuple(_OURS)


def needs_of(name: str) -> Needs:
    return _OURS[name][1] if name in _OURS else Needs(name)


def current_versions(names: Iterable[str]) -> dict[str, int]:
    """Of ours. A user's own agent has none."""
    return {name: needs_of(name).version for name in names if name in _OURS}


def paradigm_titles() -> dict[str, str]:
    """Of the presets, only those whose program is on PATH."""
    at_hand = (name for name, preset in presets().items() if shutil.which(preset.command[0]))
    return {name: needs_of(name).title for name in (*_OURS, *_installed(), *_configured(), *at_hand)}


def is_python_paradigm(name: str) -> bool:
    return name in _OURS or ":" in name or name in _installed()


def _installed() -> dict[str, str]:
    return {entry.name: entry.value for entry in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def _configured() -> list[str]:
    try:
        return list(load_config().agents)
    except UsageError:  # planning a run says what is wrong with the file
        return []


def command_paradigm(settings: AgentSettings) -> Paradigm:
    from bbcore.paradigms.command.agent import run_command  # aiohttp is slow to import

    return functools.partial(run_command, settings)


def load_paradigm(
    name: str, folders: Sequence[str] = (), prompts: Prompts | None = None, version: int | None = None
) -> Paradigm:
    """`package.module:function` is looked for among the installed packages, and then in `folders`.

    `prompts` take the place of CodeAct's own. `version` is the latest by default.
    """
    if name in _OURS:
        paradigm, needs = _OURS[name]
        if version is not None and not 1 <= version <= needs.version:
            raise UsageError(f"This run has version {version} of {needs.title}, which this bbtui lacks. Upgrade bbtui.")
        wording = {"wording": prompts} if name == CODEACT else {}
        return functools.partial(paradigm, version=version or needs.version, **wording)
    installed = _installed()
    if name not in installed and ":" not in name:
        known = list(dict.fromkeys([*_OURS, *installed, *_configured(), *presets()]))
        raise unknown("paradigm", name, known, f"Choose from {', '.join(known)}, or give package.module:function.")
    sys.path += [folder for folder in folders if folder not in sys.path]
    try:
        agent = pkgutil.resolve_name(installed.get(name, name))
    except (Exception, SystemExit) as error:
        cause = shorten(f"{type(error).__name__}: {error}", 200)
        raise UsageError(f"-p {name}: {cause}. Give package.module:function, installed or in this folder.") from error
    if not callable(agent):
        raise UsageError(f"-p {name}: this is no function. Give one that takes (brief, model, sandbox).")
    return functools.partial(run_agent, agent)
