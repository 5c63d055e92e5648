"""Wording and formats that the command line and the console share."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rich.filesize import decimal
from rich.text import Text

from bbcore.api.facades.basics import NOTHING as NOTHING
from bbcore.api.facades.basics import clean as clean
from bbcore.api.facades.basics import cost as cost
from bbcore.api.facades.basics import count as count
from bbcore.api.facades.basics import interval as interval
from bbcore.api.facades.basics import score as score
from bbcore.api.facades.basics import share as share
from bbcore.api.facades.runs import Arm, Entry, Role, TryRecord, Usage, is_baseline, known_tokens, total
from bbcore.api.facades.triage import CheckResult, JudgedPoint, check_falls_short, falls_short

STATUS_STYLES = {"running": "green", "paused": "yellow", "stopped": "yellow", "interrupted": "red", "unreadable": "red"}
ESTIMATE_BASES = {
    "assumed": "from assumed token counts",
    "other_models": "from your runs of other models",
    "same_models": "from your earlier runs",
}


def plain(text: object, style: str = "") -> Text:
    """Outside text for display. Being a `Text`, it is never read as markup."""
    return Text(clean(text), style=style)


def score_legend(tracks: Collection[str]) -> str:
    return (
        "score leaves out errors and skipped checks; err=0 counts both as 0.\n"
        "cover: share of planned attempts in the score. sim: share on simulated data."
    ) + "\nbest, first: the best known method and a first try, on the same instances." * ("challenge" in tracks)


def against_known(best_known: float | None, first_try: float | None) -> str:
    return "" if best_known is None else f"best known {score(best_known)}, first try {score(first_try)}"


def known_methods(methods: Mapping[str, str] | None) -> dict[str, str]:
    """Those that the task describes, by their headings."""
    return {name.replace("_", " ").capitalize(): words for name, words in (methods or {}).items() if words}


def moment(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))


def amount(number: float) -> str:
    """In five characters at most."""
    size, suffix = next((pair for pair in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if number >= 0.9995 * pair[0]), (1, ""))
    return f"{number / size:.3g}{suffix}" if suffix else f"{number:.0f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def tick(chosen: bool) -> str:
    return "[✓]" if chosen else "[ ]"


def arm_name(arm: Arm, among: Sequence[Arm]) -> str:
    """As short as tells it from a run's others: the provider and the settings come only where they differ."""
    name = arm.model.rpartition("/")[2]
    namesakes = {other.model for other in among if other.model.rpartition("/")[2] == name}
    parts = [arm.model if len(namesakes) > 1 or is_baseline(arm.model) else name]
    return " ".join(parts + [arm[part] for part in (1, 2, 3) if any(other[part] != among[0][part] for other in among)])


def tokens(number: int | None) -> str:
    return "unknown" if number is None else f"{number:,}"


def spending(usage: Mapping[Role, Usage]) -> str:
    roles: tuple[Role, ...] = ("target", "parser", "judge")
    by_role = " · ".join(f"{role} {tokens(known_tokens({role: usage.get(role, Usage())}))}" for role in roles)
    whole = total(usage)
    reasoning = f" ({whole.reasoning:,} reasoning)" if whole.reasoning else ""
    cached = f" · {share(whole.cached_share)} of input cached" if whole.cached or whole.cache_writes else ""
    return f"Tokens: {by_role}{reasoning}{cached} · cost {cost(whole.cost)}"


def data(record: TryRecord) -> str:
    return "simulated" if record.simulated else record.dataset


def outcome(record: TryRecord) -> Text:
    """The score with a mark, so that colour is never the only sign."""
    if record.score is None and record.outcome in ("scored", "failed"):
        return marked(None, "skip")
    if record.score is None:
        return Text(f"! {record.outcome or record.ending}", "magenta")
    # A table that cannot be read is a failure even where the best known method scores next to nothing.
    return marked_score(record.score, None if record.cause else record.best_known)


def marked_score(value: float, best_known: float | None) -> Text:
    return marked(value / 100 if falls_short(value, best_known) else 1, score(value))


def marked(earned: float | None, text: str) -> Text:
    if earned is None:
        return Text(f"{NOTHING} {text}", "dim")
    mark, style = ("✓", "green") if earned >= 1 else ("~", "yellow") if earned > 0 else ("✗", "red")
    return Text(f"{mark} {text}", style)


def size_of_plan(instances: int, arms: Sequence[Arm], repeats: int) -> str:
    models, paradigms, efforts, prompts = (len(set(part)) for part in zip(*arms, strict=True))
    factors = [count(instances, "instance"), count(models, "model"), count(paradigms, "paradigm")]
    factors += [count(efforts, "effort")] if efforts > 1 else []
    factors += [count(prompts, "prompt")] if prompts > 1 else []
    if len(arms) < models * paradigms * efforts * prompts:  # baselines run with one setting only
        factors[1:] = [f"{len(arms)} pairs of model and {'paradigm' if efforts == prompts == 1 else 'setting'}"]
    factors += [count(repeats, "repeat")] if repeats > 1 else []
    return f"{count(instances * len(arms) * repeats, 'attempt')}: {' × '.join(factors)}"


def earned(check: CheckResult) -> float | None:
    """For `marked`. A graded check near the best known is marked as a full one."""
    return check.score if check.score is None or check_falls_short(check) else 1


def points(check: CheckResult) -> Text:
    if check.score is None:
        return marked(None, "skipped")
    return marked(earned(check), f"{round(check.score * check.weight, 1):g}/{check.weight:g}")


def measure(check: CheckResult) -> str:
    """A graded check's, which says more than the name of its file."""
    return f"{check.measure.value:.3g} {check.measure.name}" if check.scale and check.measure else ""


def cause(record: TryRecord) -> str:
    """Why points were lost, or what the error was."""
    return (record.cause or "") if record.outcome == "scored" else record.ending


def entry(one: Entry) -> str:
    """A label, a note or an override, with who made it and when."""
    if one.kind == "override":
        what = f"override of {one.check} {'taken back' if one.score is None else f'to {one.score:g}'}"
    else:
        what = f"note on {one.check}" if one.check else one.kind
        what += f", as {one.suggested_by} suggested" if one.suggested_by else ""
    return f"{moment(one.time)} {one.author}, {what}: {one.text or 'none'}"


def entry_in_history(one: Entry, attempt: str, shown_try: int) -> str:
    if one.tries[attempt] == shown_try:
        return entry(one)
    return f"{entry(one)} (on try {one.tries[attempt]}{', so it does not count here' * (one.kind == 'override')})"


def run_cells(run: Mapping[str, Any]) -> tuple[object, ...]:
    """A run's row in a list: name, status, ended, errors, tokens, size, start and models."""
    status = Text(run["status"], STATUS_STYLES.get(run["status"], ""))
    size = "" if run["bytes"] is None else decimal(run["bytes"])
    if run["status"] == "unreadable":
        return run["run"], status, "", "", "", size, "", run["message"]
    counts = f"{run['ended']}/{run['planned']}", run["errors"], f"{run['tokens']:,}"
    models = "debug: " * run["debug"] + ", ".join(run["models"])
    about = " ".join([models, *(f"#{tag}" for tag in run["tags"]), *(["·", *run["note"].split()] * bool(run["note"]))])
    return run["run"], status, *counts, size, moment(run["created"]), about


def point_mark(point: JudgedPoint) -> str:
    return f"{'✓' if point.earned else '✗'} {point.share:.0%}"


def point_answer(point: JudgedPoint) -> str:
    lacking = f", but it counts only with {' and '.join(point.lacks)}" if point.lacks else ""
    return f"{'Yes' if point.yes else 'No'}{lacking}. {point.reason}"


def work_counts(turns: int | None, failed_cells: int | None, exceptions: Sequence[str]) -> str:
    if failed_cells is None:
        return "It has no transcript."
    parts = [*([] if turns is None else [count(turns, "turn")]), count(failed_cells, "failed cell")]
    return ", ".join(parts) + (f": {', '.join(exceptions)}" if exceptions else "")
