"""Three models that need no key. They are scripts, but go through the real paradigm, sandbox, parser and checks."""

from bbcore.models.client import Reply, Request
from bbcore.scoring.guessing import loses_on_a_value
from bbcore.suite.instance import Instance

_NOTHING = "I have no results to report."


class BaselineClient:
    """Runs its script's cells, one a turn, and reports what the last one printed."""

    takes_tools = False

    def __init__(self, model: str, instance: Instance) -> None:
        key = instance.key
        # On some instances a trap happens to give the right answer.
        traps = [trap for trap in key.traps if loses_on_a_value(instance, trap)] or key.traps
        trap = traps[instance.seed % len(traps)] if traps else None
        script = {"baseline/reference": key.solution, "baseline/careless": trap}.get(model)
        self._cells = list(script.cells) if script else []

    async def complete(self, request: Request) -> Reply:
        if self._cells:
            return Reply(f"<execute>\n{self._cells.pop(0)}\n</execute>")
        _, heading, findings = request.messages[-1]["content"].rpartition("\nFindings\n")
        return Reply(f"<solution>\n{heading + findings if heading else _NOTHING}\n</solution>")
