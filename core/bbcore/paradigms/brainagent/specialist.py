"""A specialist: one step, a fresh context, and only its own tools."""

from collections.abc import Sequence

from bbcore.base.errors import UsageError
from bbcore.paradigms.brainagent import actions, prompts
from bbcore.paradigms.brainagent.agent import Agent, Done, as_text
from bbcore.paradigms.brainagent.conversation import Call
from bbcore.paradigms.brainagent.notes import look_up
from bbcore.paradigms.environment import Environment, Json
from bbcore.transcript.events import ToolError, ToolResult


class Specialist(Agent):
    closing_call = "finish"

    def __init__(self, environment: Environment, name: str, assignment: str, toolbox: Sequence[Json]) -> None:
        self._owners = {t["name"]: t["specialists"] for t in toolbox if t["name"] not in actions.SPECIALISTS}
        own = [tool for tool in toolbox if name in self._owners.get(tool["name"], ())]
        turns = environment.limits.specialist_turns
        tools = [*own, *actions.as_tools(actions.SPECIALISTS)]
        super().__init__(environment, prompts.specialist(name, turns), assignment, tools, turns)
        self.evidence: list[Json] = []
        """Each call that worked, with its result."""
        self.last_error = ""

    def takes_text_as_last_word(self) -> bool:
        return bool(self.evidence)

    async def answer(self, call: Call) -> str:
        if call.name in self._owners and not call.fault:
            return await self._use_tool(call)
        action = actions.read_action(call, actions.SPECIALISTS, self.tool_names)
        if isinstance(action, actions.LookUp):
            return self.note_answer(call, look_up(action.topic))
        assert isinstance(action, actions.Finish)
        raise Done(action.findings)

    async def _use_tool(self, call: Call) -> str:
        if call.name not in self.tool_names:
            owners = " or ".join(self._owners[call.name])
            raise UsageError(
                f"{call.name} is a tool of the {owners} specialist. Call finish, and say that it is needed."
            )
        self.note_call(call)
        answer = await self.environment.call_tool(call.name, call.arguments)
        if not answer["ok"]:
            self.last_error = f"{call.name}: {answer['error']}"
            self.environment.note(ToolError(text=answer["error"], handles_lost=answer.get("handles_lost", False)))
            return as_text({"error": answer["error"]})
        self.evidence.append({"tool": call.name, "arguments": call.arguments, "result": answer["result"]})
        self.environment.note(ToolResult(text=as_text(answer["result"])))
        return as_text(answer["result"])
