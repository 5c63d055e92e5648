"""The environment that the runner hands a paradigm. It keeps the attempt's clock."""

import base64
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any

from bbcore.base.endings import Ended
from bbcore.base.limits import Limits
from bbcore.base.prompt_variants import PromptVariant
from bbcore.models.client import Reply, Request, Usage
from bbcore.paradigms.environment import Json, StepKind
from bbcore.runner.calls import Caller
from bbcore.sandbox.programs import ProgramSandbox
from bbcore.sandbox.session import CellResult, JobFailed, Sandbox
from bbcore.sandbox.worker import jobs
from bbcore.transcript.events import Cell, CellFailed, Event, Output

# Importing antropy compiles its functions, which takes many seconds, and YASA imports it.
_SLOW_IMPORTS = {"antropy": re.compile(r"\b(antropy|SleepStaging)\b"), "yasa": re.compile(r"\byasa\b")}
_REMARK = re.compile(r'^[ \t]*(#.*|"""[^"\n]*""")$', re.MULTILINE)
_HOW = {"interrupted": "overran and was interrupted", "killed": "overran and was killed", "crashed": "crashed Python"}
_TOOLBOX = "bbcore.toolbox.session"
_SUMMARISE = "bbcore.toolbox.inputs:summarise"
_READ_FILE = f"{jobs.NAME}:read_file"
_HOUSEKEEPING_SECONDS = 120


def slow_imports_in(code: str) -> list[str]:
    """A line that is only a comment or a docstring imports nothing."""
    code = _REMARK.sub("", code)
    return [module for module, sign in _SLOW_IMPORTS.items() if sign.search(code)]


class AttemptEnvironment:
    """Replies, cells and tools count as time. Waits for a provider, a core, an import or a pause do not."""

    def __init__(
        self, limits: Limits, target: Caller, sandbox: Sandbox, tools: list[Json], versions: dict[str, str]
    ) -> None:
        """`tools` is shared by a run's attempts, and filled by the first that asks its sandbox."""
        self.limits, self.versions = limits, versions
        self._target, self._sandbox = target, sandbox
        self._recorder, self._tools = target.recorder, tools
        self._seconds = 0.0
        self.prompt = PromptVariant()

    @property
    def agent(self) -> str | None:
        return self._recorder.agent

    @agent.setter
    def agent(self, name: str | None) -> None:
        self._recorder.agent = name

    def system_prompt(self, own: str, *, is_specialist: bool = False) -> str:
        return self.prompt.system_prompt(own, is_specialist=is_specialist)

    def note(self, event: Event) -> None:
        self._recorder.add(event)

    def spend(self, seconds: float) -> None:
        self._seconds += seconds
        self._time_left()

    async def ask(self, request: Request) -> Reply:
        self._time_left()
        reply = await self._target.ask(request)
        self._time_left()
        return reply

    def charge(self, usage: Usage) -> None:
        self._recorder.own_usage(usage)
        self._target.pause.charge_agent(self._recorder.activity.paradigm, self._target.model, usage)

    def program_sandbox(self) -> ProgramSandbox:
        assert isinstance(self._sandbox, ProgramSandbox)
        return self._sandbox

    @asynccontextmanager
    async def on_a_core(self, doing: str) -> AsyncIterator[None]:
        self._recorder.doing("waiting for a core")
        async with self._sandbox.reserve_core():
            self._recorder.doing(doing)
            yield

    async def review(self, kind: StepKind, text: str) -> str | None:
        return text

    async def run_cell(self, code: str) -> CellResult:
        timeout, recorder = self._step_timeout(), self._recorder
        recorder.doing("waiting for a core")
        async with self._sandbox.reserve_core():
            recorder.doing("running a cell")
            recorder.add(Cell(text=code))
            await self._sandbox.preload(slow_imports_in(code))
            stream = recorder.output_streamer()
            result = await self._sandbox.run(code, timeout, stream)
        stream("")
        self._seconds += result.seconds
        recorder.add(Output(text=result.output, status=result.status, seconds=result.seconds, error=result.error))
        for figure in recorder.figures.keep(result):
            recorder.add(figure)
        if "No space left on device" in result.output and await self._sandbox.disk_is_full():
            raise Ended("disk_full", "the one with the workspace")
        if result.status != "ok":
            how = f"The cell {_HOW[result.status]}" if result.status in _HOW else result.error
            recorder.announce(CellFailed(text=how))
        return result

    async def read_file(self, path: str, most: int) -> bytes | None:
        try:
            encoded = await self._sandbox.call(_READ_FILE, self._step_timeout(), path=str(path), most=most)
            return base64.b64decode(encoded)
        except (JobFailed, TypeError, ValueError):
            return None

    async def toolbox(self, version: int) -> list[Json]:
        if not self._tools:
            self._tools[:] = await self._housekeeping("describe", version=version)
        return self._tools

    async def summarise_inputs(self, paths: list[str]) -> Json:
        self._recorder.doing("waiting for a core")
        async with self._sandbox.reserve_core():
            self._recorder.doing("reading the inputs")
            try:
                summary: Json = await self._sandbox.call(_SUMMARISE, _HOUSEKEEPING_SECONDS, paths=paths)
            except JobFailed:  # the model can still load the files, and is then told what is wrong
                return {}
        return summary

    async def inventory(self) -> list[str]:
        lines: list[str] = await self._housekeeping("inventory")
        return lines

    async def call_tool(self, name: str, arguments: Json, version: int) -> Json:
        timeout = self._step_timeout()
        modules = next(tool["preload"] for tool in await self.toolbox(version) if tool["name"] == name)
        self._recorder.doing("waiting for a core")
        async with self._sandbox.reserve_core():
            self._recorder.doing(f"running {name}")
            await self._sandbox.preload(modules)
            try:
                answer: Json = await self._sandbox.call(
                    f"{_TOOLBOX}:call", timeout, name=name, arguments=arguments, version=version
                )
            except JobFailed as error:
                lost = "" if self._sandbox.is_running else " Every handle is gone, so load the data again."
                answer = {"ok": False, "error": f"The call failed: {error}. Try fewer channels or less time.{lost}"}
                answer["handles_lost"] = bool(lost)
            self._seconds += self._sandbox.seconds
        return answer

    async def _housekeeping(self, function: str, **arguments: object) -> Any:
        try:
            async with self._sandbox.reserve_core() if not self._sandbox.is_running else nullcontext():
                return await self._sandbox.call(f"{_TOOLBOX}:{function}", _HOUSEKEEPING_SECONDS, **arguments)
        except JobFailed as error:
            raise Ended("sandbox_fault", f"the toolbox failed: {error}") from error

    def _step_timeout(self) -> float:
        return min(self.limits.cell_timeout, self._time_left())

    def _time_left(self) -> float:
        left = self.limits.attempt_timeout - self._target.seconds - self._seconds
        if left <= 0:
            raise Ended("time_limit", f"{self.limits.attempt_timeout:g} s")
        return left
