"""An OpenAI-compatible server on loopback whose replies a test writes."""

import contextlib
import json
import re
import threading
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
FAULTS = ("stand_in", "past_limit", "overclaim")
"""The points of our rubrics that a no meets."""


@dataclass
class Raw:
    """A reply as it goes on the wire."""

    status: int
    body: str | bytes
    headers: dict = field(default_factory=dict)

    def send(self, handler):
        with contextlib.suppress(ConnectionError):
            handler.send_response(self.status)
            for name, value in ({"Content-Type": "application/json"} | self.headers).items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(self.body.encode() if isinstance(self.body, str) else self.body)


def failure(status, message="it went wrong", **headers):
    return Raw(
        status, json.dumps({"error": {"message": message}}), {k.replace("_", "-"): v for k, v in headers.items()}
    )


def completion(content, finish="stop", usage=USAGE, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return Raw(
        200, json.dumps({"id": "1", "object": "chat.completion", "created": 1, "choices": [choice], "usage": usage})
    )


def calling(request, *calls):
    """A reply with these (name, arguments) calls, in whichever protocol the request speaks."""
    texts = [(name, arguments if isinstance(arguments, str) else json.dumps(arguments)) for name, arguments in calls]
    if "tools" not in request:
        return "\n".join(f'<tool_call>{{"name": "{name}", "arguments": {text}}}</tool_call>' for name, text in texts)
    functions = [{"name": name, "arguments": text} for name, text in texts]
    native = [{"id": f"id{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return completion(None, "tool_calls", tool_calls=native)


def last_answer(request):
    """What the last tool call gave, in either protocol."""
    content = request["messages"][-1]["content"]
    return content if "tools" in request else content.rpartition("<tool_result>")[2].partition("</tool_result>")[0]


def anthropic_message(text):
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
    usage = {"input_tokens": 100, "output_tokens": 10}
    return Raw(200, json.dumps(message | {"content": [{"type": "text", "text": text}], "usage": usage}))


def report_the_output_of(cell):
    """A script that runs one cell, and reports whatever that prints."""
    return lambda request: cell if len(request["messages"]) == 2 else f"<solution>{request['messages'][-1]['content']}"


def echo(request):
    """A parser for reports that hold their JSON."""
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def in_order(*replies):
    """A script that gives these replies one after another, and then the last one for ever."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def by_turn(*replies):
    """A script that gives every conversation these replies."""
    return lambda request: replies[min(len(request["messages"]) // 2 - 1, len(replies) - 1)]


def copying_parser(request):
    """Copies `field = value` lines, as a good parser would."""
    system, report = (message["content"] for message in request["messages"][:2])
    lines = {name: re.search(rf"{name} = (.+)", report) for name in re.findall(r"(?m)^- (\w+) \(", system)}
    return json.dumps({name: line and {"passage": line[0], "value": line[1]} for name, line in lines.items()})


def judging(*denied):
    """A judge that says no to these points and yes to the others, and gives a prose rubric full marks."""

    def reply(request):
        content = request["messages"][0]["content"]
        prompt = content if isinstance(content, str) else content[0]["text"]
        questions = prompt.partition("\nQuestions:\n")[2].partition("\n\nRules:")[0]
        if not (names := re.findall(r"(?m)^- (\w+): ", questions)):
            return '{"reason": "It is sound.", "score": 1}'
        passage = (
            request["messages"][1]["content"].split("\n", 1)[1].strip().split("\n")[0] if prompt is content else None
        )
        answers = {name: "no" if name in denied else "yes" for name in names}
        return json.dumps(
            {name: {"reason": "So it is.", "passage": passage, "answer": answers[name]} for name in names}
        )

    return reply


class ScriptedServer:
    """`scripts` maps a model's name to a function from the request to its reply."""

    def __init__(self):
        self.scripts = {"parser": copying_parser, "judge": judging(*FAULTS)}
        self.requests = []
        self.faults = []
        """The traceback of each script that raised."""
        self.gate = threading.Event()
        """While it is clear, the model `target` does not answer."""
        self.gate.set()
        self.closing = threading.Event()
        """A script that is to hang waits for this."""
        scripted = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                scripted.requests.append(
                    request | {"authorization": self.headers["Authorization"] or self.headers["x-api-key"]}
                )
                if request["model"] == "target":
                    scripted.gate.wait(120)
                try:
                    reply = scripted.scripts[request["model"]](request)
                except Exception:
                    scripted.faults.append(traceback.format_exc())
                    reply = failure(400, "The script failed")
                if not isinstance(reply, Raw):
                    reply = anthropic_message(reply) if self.path.endswith("/messages") else completion(reply)
                reply.send(self)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def sent_to(self, model):
        return [request for request in self.requests if request["model"] == model]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.gate.set()
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()
