"""The top of the run screen: progress, time left, what each role has spent and how fast, and the warnings."""

import time

from rich.text import Text
from textual.widgets import Static

from bbcore.api.facades.runs import Pace, Role, State, Usage, pace_of, total
from bbtui.formatting import health_text, text
from bbtui.state.run_view import RunView
from bbtui.widgets.text_view import wrapped

_ROLES: tuple[Role, ...] = ("target", "parser", "judge")
_MOST_WARNINGS = 3


class RunHeader(Static):
    def __init__(self, view: RunView) -> None:
        super().__init__("Reading the journal…\n", classes="line")
        self._view, self._shown, self._message = view, Text(), ""

    def show(self, state: State, message: str) -> None:
        view, width = self._view, self.app.size.width - 2
        pace = pace_of(view.recent, view.journal.in_flight(state), time.time()) if state.status == "running" else None
        lines = [self._progress(width), *_fitted(self._spending(state, pace), width)]
        lines += [text.plain(message, "yellow")] if message else []
        lines += _warning_lines(view.health.warnings if view.health else [])
        header = Text("\n").join(lines)
        if header != self._shown:
            # A new layout draws the whole screen again, which is traffic over SSH.
            height = len(list(wrapped(header.plain, max(1, width))))
            self.update(header, layout=height != self.size.height or message != self._message)
            self._shown, self._message = header, message

    def _progress(self, width: int) -> Text:
        view = self._view
        ended, planned = len(view.attempts), view.folder.manifest.planned
        facts = [
            f"{ended:,}/{planned:,}",
            text.count(view.failures, "failure"),
            text.count(view.outcomes["error"], "error"),
        ]
        if view.health and (end := health_text.end(view.health)):
            facts.append(end)
        counts = " · ".join(facts)
        room = max(5, width - len(counts) - 2)
        done = min(room, room * ended // max(1, planned))
        return Text.assemble(("━" * done, "green"), ("┄" * (room - done), "dim"), "  ", counts)

    def _spending(self, state: State, pace: Pace | None) -> list[str]:
        usage, allowance = self._view.journal.usage_so_far(state), self._view.folder.allowance()
        whole, parts = total(usage), []
        for role in _ROLES:
            spent, lately = usage.get(role, Usage()), pace.usage.get(role) if pace else None
            amount = "unknown" if spent.is_unknown else text.amount(spent.tokens)
            part = f"{role} {amount}" + (f" {text.cost(spent.cost)}" if spent.cost else "")
            parts.append(part + (f" ({text.amount(pace.a_minute(lately.tokens))}/min)" if pace and lately else ""))
        parts[0] = f"Tokens: {parts[0]}"
        parts += [f"{text.amount(whole.reasoning)} reasoning"] if whole.reasoning else []
        parts += [f"{text.share(whole.cached_share)} of input cached"] if whole.cached or whole.cache_writes else []
        parts += [f"{text.amount(whole.tokens)} of {text.amount(limit)}"] if (limit := allowance.token_budget) else []
        cost = f"cost {text.cost(whole.cost)}" + (f" of {text.cost(allowance.budget)}" if allowance.budget else "")
        dollars = total(pace.usage).cost if pace else None
        parts.append(cost + (f" ({text.cost(pace.a_minute(dollars))}/min)" if pace and dollars else ""))
        projected = health_text.projected_cost(self._view.health) if self._view.health else ""
        return [*parts, projected] if projected else parts


def _warning_lines(warnings: list[str]) -> list[Text]:
    if len(warnings) > _MOST_WARNINGS:
        rest = f"{len(warnings) - _MOST_WARNINGS + 1} more warnings, which `bbtui show` lists."
        warnings = [*warnings[: _MOST_WARNINGS - 1], rest]
    return [text.plain(f"! {one}", "bold yellow") for one in warnings]


def _fitted(parts: list[str], width: int) -> list[Text]:
    """On as few lines as hold them, with no part broken."""
    lines = [parts[0]]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 3 <= width:
            lines[-1] += f" · {part}"
        else:
            lines.append(part)
    return [Text(line) for line in lines]
