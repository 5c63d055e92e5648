"""Wording of a run's health that the command line and the console share."""

import time

from rich.text import Text

from bbcore.api.facades.health import ArmHealth, Health
from bbcore.api.facades.runs import Manifest
from bbtui.formatting import text

_DAY = 86_400
_SETTING_CHARS = 5


def headings(manifest: Manifest) -> list[str]:
    """Of the cells after the name."""
    scores = ["Guided", "Chall."] if len(manifest.instances_by_track) > 1 else ["Score"]
    return ["Done", *scores, "Err", "Retry", "429s", "Reply", "Cache", "Cost", "Left"]


def cells(row: ArmHealth, manifest: Manifest, room: int | None = None) -> list[object]:
    """`room` is for the name."""
    name = text.arm_name(row.arm, manifest.arms)
    return [
        name if room is None else fitted_name(name, room),
        row.done,
        *map(text.score, row.scores.values()),
        *map(_trouble, (row.errors, row.retries, row.rate_limits)),
        text.NOTHING if row.latency is None else f"{row.latency:.{int(row.latency < 99.95)}f}s",
        text.share(row.cached_share),
        text.cost(row.cost) if (row.cost or 0) < 999.995 else f"${row.cost:,.0f}",
        _short_time(row.seconds_left),
    ]


def fitted_name(name: str, room: int) -> str:
    """Rows may differ only in the end of the model's name or in its settings, so the middle gives way."""
    if len(name) <= room:
        return name
    model, *settings = name.split(" ")
    rest = "".join(f" {word[:_SETTING_CHARS]}" for word in settings)
    kept = max(_SETTING_CHARS, room - len(rest) - 1)
    return (model if len(model) <= kept + 1 else f"{model[: kept // 2]}…{model[kept // 2 - kept :]}") + rest


def _trouble(number: int | None) -> Text:
    return Text(text.NOTHING if number is None else text.amount(number), "bold yellow" if number else "")


def _short_time(seconds: float | None) -> str:
    """In five characters at most."""
    if not seconds:
        return text.NOTHING if seconds is None else "done"
    size, unit = next((pair for pair in ((_DAY, "d"), (3600, "h"), (60, "m")) if seconds >= 1.5 * pair[0]), (1, "s"))
    return f"{max(1, seconds) / size:.{int(size > 1 and seconds / size < 9.95)}f}{unit}"


def end(health: Health) -> str:
    if not (health.seconds_left and health.ends_at):
        return ""
    then = time.localtime(health.ends_at)
    day = "" if then[:3] == time.localtime()[:3] else "%a " if health.seconds_left < 6 * _DAY else "%d %b "
    return f"{text.duration(health.seconds_left)} left, until {time.strftime(f'{day}%H:%M', then)}"


def projected_cost(health: Health) -> str:
    is_to_come = health.projected_cost and any(row.projected_cost != row.cost for row in health.rows)
    return f"about {text.cost(health.projected_cost)} in all" if is_to_come else ""
