"""Playing tool scripts: in this process, or as a scripted model for BrainAgent, which is a generator of replies."""

import contextlib
import json

from bbcore.toolbox import session
from bbcore.toolbox.registry import catalogue
from marking import lay_out, mark
from scripted import calling, last_answer
from tool_scripts import scripts


def play_and_check(instance, workspace):
    """Arguments and results pass through JSON, and a result is cut as it is for a model."""
    lay_out(instance, workspace)
    session.reset()
    script, result = scripts()[instance.task](instance.parameters), None
    with contextlib.chdir(workspace):
        while True:
            try:
                specialist, tool, arguments = script.send(result)
            except StopIteration as end:
                return mark(instance, end.value, workspace)
            assert specialist in catalogue().tools[tool].specialists, f"the {specialist} specialist has no {tool}"
            answer = session.call(tool, json.loads(json.dumps(arguments)))
            assert answer["ok"], f"{tool}({arguments}): {answer['error']}"
            result = json.loads(json.dumps(answer["result"]))


def model_of(play):
    """`play()` yields a call, a list of calls or text, and is sent the next request."""
    state = {}

    def script(request):
        if "moves" not in state:
            state["moves"] = play()
            move = next(state["moves"])
        else:
            move = state["moves"].send(request)
        return move if isinstance(move, str) else calling(request, *(move if isinstance(move, list) else [move]))

    return script


def solve_with_tools(instance):
    """Plays a task's tool script, with one delegation for each change of specialist."""
    script, at_work = scripts()[instance.task](instance.parameters), None
    yield "plan", {"steps": ["Do what the request says."]}
    try:
        specialist, tool, arguments = next(script)
        while True:
            if specialist != at_work:
                if at_work:
                    yield "finish", {"findings": "My part is done."}
                yield "delegate", {"specialist": (at_work := specialist), "task": "Go on."}
            result = json.loads(last_answer((yield tool, arguments)))
            assert "error" not in result, result
            specialist, tool, arguments = script.send(result)
    except StopIteration as end:
        answer = end.value
    yield "finish", {"findings": "Done."}
    lines = [f"{field} = {', '.join(map(str, v)) or 'none' if type(v) is list else v}" for field, v in answer.items()]
    yield "report", {"text": "\n".join(lines)}


def solving(instances):
    models = {instance.brief.instruction: model_of(lambda i=instance: solve_with_tools(i)) for instance in instances}
    return lambda request: next(m for text, m in models.items() if text in request["messages"][1]["content"])(request)
