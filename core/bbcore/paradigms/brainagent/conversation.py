"""One agent's own context, spoken in native tool calls or in a text protocol."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bbcore.base.files import strict_json
from bbcore.models.client import BAD_CALL, Message, NoNativeTools, Request, ToolCall
from bbcore.models.reasoning import text_around, without_thoughts
from bbcore.paradigms.environment import Environment, Json

_TOOL_LIST = "Your tools, each with the JSON Schema of its arguments:"
# Said after the list, and again in a reminder: a small model otherwise answers a list of schemas with a schema.
_HOW_TO_CALL = """\
To call a tool, write this with its name and your arguments, and then stop. Its result comes in the next message.
<tool_call>{"name": "NAME", "arguments": {"ARGUMENT": "VALUE"}}</tool_call>"""
_TAGGED = re.compile(r'<tool_call>((?>"(?:[^"\\\n]|\\.)*+"|.)*?)(</tool_call>|(?=<tool_call>)|\Z)', re.DOTALL)
_BARE = re.compile(r'(?:^|(?<=: ))\[?(\{\s*"(?:name|tool)"\s*:.*\})', re.DOTALL | re.MULTILINE)
_INVENTED_RESULT = re.compile(r"<tool_(?:result|response)|\Z")
_UNREADABLE_CALL = (
    "Your tool call could not be read. Its arguments must be one JSON object that fits the tool's schema."
)
_MAX_CALLS = 12


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: Json
    fault: str = ""
    """Why it could not be read, in words that tell the model what to do."""
    unread: str = ""
    original: ToolCall | None = None
    """As the provider gave it, if it can go back unchanged."""

    @property
    def for_provider(self) -> Message:
        arguments = self.original.arguments if self.original else json.dumps(self.arguments)
        function = {"name": _legal(self.name), "arguments": arguments}
        return {"id": self.id, "type": "function", "function": function}

    @property
    def as_written(self) -> str:
        return self.unread or json.dumps({"name": self.name, "arguments": self.arguments})

    def rewritten(self, text: str) -> "Call":
        """As if the model had written this."""
        return self if text == self.as_written else _read(ToolCall(self.id, "", text), self.id, "")


@dataclass
class Turn:
    text: str
    calls: list[Call]
    answers: list[str] = field(default_factory=list)
    """One for each call."""
    reminder: str = ""
    thoughts: Message = field(default_factory=dict)
    call_thoughts: list[Message] = field(default_factory=list)
    """The same for each native call."""


@dataclass
class Conversation:
    """Turns are kept in neither protocol, so that a model which turns out to lack native calls can go on in text."""

    environment: Environment
    system: str
    opening: str
    tools: Sequence[Json]
    turns: list[Turn] = field(default_factory=list)
    native: bool = True

    async def next_turn(self) -> Turn:
        limits = self.environment.limits
        schemas = [{key: tool[key] for key in ("name", "description", "parameters")} for tool in self.tools]
        if self.native:
            request = Request(self._native_messages(), limits.temperature, limits.turn_tokens, tools=schemas)
        else:
            request = Request(self._text_messages(schemas), limits.temperature, limits.turn_tokens)
        try:
            reply = await self.environment.ask(request)
        except NoNativeTools:
            self.native = False
            return await self.next_turn()
        # Some servers pass a native call through as text, so text is searched in both protocols.
        text, calls = (reply.text, list(reply.tool_calls)) if reply.tool_calls else _calls_in(reply.text)
        hint = " Your reply was cut off at the token limit; be briefer." if reply.cut_short else ""
        read = [_read(call, f"call_{len(self.turns):02}_{n}", hint) for n, call in enumerate(calls[:_MAX_CALLS])]
        reminder = _UNREADABLE_CALL if reply.finish_reason == BAD_CALL and not read else ""
        self.turns.append(Turn(text.strip(), read, [], reminder, reply.thoughts, [call.thoughts for call in calls]))
        return self.turns[-1]

    def _native_messages(self) -> list[Message]:
        messages: list[Message] = [
            {"role": "system", "content": self.system},
            {"role": "user", "content": self.opening},
        ]
        for turn in self.turns:
            calls = [call.for_provider | keys for call, keys in zip(turn.calls, turn.call_thoughts, strict=False)]
            said: Message = {"role": "assistant", "content": turn.text or (None if calls else "(no reply)")}
            messages.append(said | turn.thoughts | ({"tool_calls": calls} if calls else {}))
            for call, answer in zip(turn.calls, turn.answers, strict=True):
                messages.append({"role": "tool", "tool_call_id": call.id, "content": answer})
            if turn.reminder and calls:
                messages[-1]["content"] += f"\n\n{turn.reminder}"  # some providers reject a user message here
            elif turn.reminder:
                messages.append({"role": "user", "content": turn.reminder})
        return messages

    def _text_messages(self, schemas: Sequence[Json]) -> list[Message]:
        listing = (
            f"{s['name']}: {s['description']}\n{json.dumps(s['parameters'], separators=(',', ':'))}" for s in schemas
        )
        system = "\n\n".join([self.system, _TOOL_LIST, *listing, _HOW_TO_CALL])
        messages: list[Message] = [{"role": "system", "content": system}, {"role": "user", "content": self.opening}]
        for turn in self.turns:
            calls = [f"<tool_call>{call.as_written}</tool_call>" for call in turn.calls]
            answers = [f"<tool_result>{answer}</tool_result>" for answer in turn.answers]
            messages.append({"role": "assistant", "content": "\n".join([turn.text, *calls]).strip() or "(no reply)"})
            messages.append(
                {"role": "user", "content": "\n".join([*answers, turn.reminder, "" if calls else _HOW_TO_CALL]).strip()}
            )
        return messages


def _legal(name: str) -> str:
    """A provider rejects the whole conversation if an earlier call has an illegal name."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name)[:64] or "unnamed"


def _calls_in(text: str) -> tuple[str, list[ToolCall]]:
    """The text before the first call, and the calls. Their names are read later, with their arguments."""
    text = without_thoughts(text)
    found = [match for match in _TAGGED.finditer(text) if _is_a_call(match)] or list(_BARE.finditer(text))
    if not found:
        return text, []
    # Beyond its first calls, a model only invents their results.
    invented = next(_INVENTED_RESULT.finditer(text, found[0].start())).start()
    calls = [ToolCall("", "", match[1]) for match in found if match.start() < invented]
    return text[: found[0].start()].removesuffix("```json\n"), calls


def _is_a_call(match: re.Match[str]) -> bool:
    """As opposed to a sentence about the tag."""
    before, after = text_around(match)
    is_object = match[1].lstrip().removeprefix("```json").lstrip("`\n ").startswith("{")
    in_sentence = re.search(r"\w,? [`'\"]?$", before) and re.match(r"[`'\",]* ?[a-z]", after)
    is_quoted = before.endswith(" `") and after.startswith("`")
    return not (in_sentence or is_quoted) and (is_object or bool(match[2] and not re.search(r"\w", before)))


def _read(call: ToolCall, spare_id: str, hint: str) -> Call:
    name, identity = call.name, call.id or spare_id
    try:
        arguments = _object(call.arguments)
        if not name:
            name = str(arguments.get("name") or arguments.get("tool") or "")
            rest = {key: value for key, value in arguments.items() if key not in ("name", "tool")}
            inner = arguments.get("arguments", arguments.get("parameters", rest))
            arguments = _object(inner if isinstance(inner, str) else json.dumps(inner or {}))
    except (ValueError, RecursionError) as error:
        form = "The arguments must be one JSON object" if name else 'Write {"name": "NAME", "arguments": {...}}'
        fault = f"The call could not be read ({error}). {form}, with straight double quotes.{hint}"
        return Call(identity, name, {}, fault, call.arguments)
    return Call(identity, name, arguments, original=call if call.name and _is_strict(call.arguments) else None)


def _is_strict(arguments: str) -> bool:
    try:
        json.dumps(json.loads(arguments), allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        return False
    return True


def _object(text: str) -> Json:
    text = text.strip().removeprefix("```json").strip("`\n ") or "{}"
    value, _ = json.JSONDecoder(strict=False).raw_decode(text)
    if not isinstance(value, dict):
        raise ValueError("it is no object")
    read: Json = strict_json(value)
    return read
