"""The tables of attempts in flight, of health and of scores: their columns, and what each row shows."""

import time
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from bbcore.api.facades.basics import short_subset
from bbcore.api.facades.health import ArmHealth
from bbcore.api.facades.runs import Activity, Arm, Manifest, marked, total
from bbtui.formatting import health_text, text
from bbtui.widgets.row_table import Column, RowTable

if TYPE_CHECKING:
    from bbcore.api.facades.findings import Row, RunningScores

_HEADINGS = {"foundational": "Found.", "neurocognitive": "Neuro.", "physiological": "Physio."}


class Scores(NamedTuple):
    row: "Row"
    reviewed: float | None
    """None unless an override changes it."""

    @property
    def arm(self) -> Arm:
        return Arm(self.row.model, self.row.paradigm, self.row.effort, self.row.prompt)


def in_flight_table(manifest: Manifest) -> RowTable[Activity]:
    columns = (
        Column("In flight", 20, grows=3),
        Column("Model", 18, grows=2),
        Column("Doing", 26, grows=1),
        Column("Tokens", 6, right=True),
        Column("Time", 5, right=True),
    )

    def cells(activity: Activity) -> tuple[object, ...]:
        now = time.time()
        doing = activity.doing + (f" in {max(0, activity.until - now):.0f} s" if activity.until else "")
        instance = ("(sim) " if activity.simulated else "") + activity.instance
        who = text.arm_name(activity.arm, manifest.arms)
        minutes, seconds = divmod(round(max(0, now - activity.started)), 60)
        return instance, who, doing, text.amount(total(activity.usage).tokens), f"{minutes}:{seconds:02}"

    return RowTable(columns, cells, empty="Nothing is in flight.", id="in-flight")


def health_table(manifest: Manifest) -> RowTable[ArmHealth]:
    each = manifest.planned // max(1, len(manifest.arms))
    widths = {"Done": len(str(each)), "Err": 5 * (each > 999), "429s": 5 * (each > 99), "Cost": 7, "Left": 5}
    columns = [Column(one, max(len(one), widths.get(one, 0)), right=True) for one in health_text.headings(manifest)]
    name = Column(f"Models, {each:,} each" if manifest.arms[1:] else "Model", 10, grows=1)

    def cells(row: ArmHealth) -> list[object]:
        room = table.scrollable_content_region.width - sum(column.width + 1 for column in columns) - 1
        return health_text.cells(row, manifest, room)

    table: RowTable[ArmHealth] = RowTable([name, *columns], cells, id="health")
    return table


def running_scores_table(manifest: Manifest) -> RowTable["RunningScores"]:
    """A row for each track, model, paradigm, effort and prompt."""
    subsets, graded = [*manifest.instances_by_subset, "overall"], bool(manifest.challenge_by_subset)
    columns = [
        Column("Scores so far", 13 if graded else 20, grows=1),
        *[Column("Track", 9)] * graded,
        *(
            Column(_HEADINGS.get(short_subset(subset), short_subset(subset).capitalize()), 7, right=True)
            for subset in subsets
        ),
        Column("Cover", 5, right=True),
    ]

    def cells(row: "RunningScores") -> tuple[object, ...]:
        scores = (text.score(row.by_subset.get(subset)) for subset in subsets)
        return text.arm_name(row.arm, manifest.arms), *[row.track] * graded, *scores, text.share(row.coverage)

    return RowTable(columns, cells, empty="None yet.", id="running-scores")


def scores_table(manifest: Manifest) -> RowTable[Scores]:
    graded = bool(manifest.challenge_by_subset)
    columns = (
        Column("Model", 18 if graded else 20, grows=2),
        *[Column("Track", 9)] * graded,
        Column("Subset", 7 if graded else 14),
        Column("Score", 5, right=True),
        *[Column("Best", 5, right=True), Column("First", 5, right=True, needs=95)] * graded,
        Column("Reviewed", 8, right=True),
        Column("95% CI", 7, right=True),
        Column("Cover", 5, right=True),
        Column("Err=0", 5, right=True, needs=95 * graded),
        Column("Sim", 4, right=True),
        Column("Tokens", 13, right=True, needs=115 + 20 * graded),
        Column("Cached", 6, right=True, needs=125 + 20 * graded),
        Column("Cost", 10, right=True, needs=115 + 20 * graded),
    )

    def cells(scores: Scores) -> tuple[Text, ...]:
        row, who = scores.row, text.arm_name(scores.arm, manifest.arms)
        who = marked(who, vars(row)) if row.subset == "overall" else who
        known = [text.score(row.best_known), text.score(row.first_try)] * graded
        means = text.score(row.score), *known, text.score(scores.reviewed), text.interval(row.ci)
        shares = text.share(row.coverage), text.score(row.paper_score), text.share(row.simulated)
        subset = short_subset(row.subset)
        values = (
            who,
            *[row.track] * graded,
            _HEADINGS.get(subset, subset).lower() if graded else subset,
            *means,
            *shares,
            text.tokens(row.tokens),
            text.share(row.cached_share),
            text.cost(row.cost),
        )
        return tuple(text.plain(value, "bold" if row.subset == "overall" else "") for value in values)

    return RowTable(columns, cells, empty="No score yet.", id="scores")
