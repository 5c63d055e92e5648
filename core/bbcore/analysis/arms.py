"""The results of an arm: one model, paradigm, effort and prompt of one run, on one track."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, get_args

import numpy as np

from bbcore.analysis.estimates import OVERALL, SCORES, Estimate, Sample, estimate
from bbcore.analysis.intervals import Array
from bbcore.analysis.stability import mpad
from bbcore.checks.verdict import Mark, Unit
from bbcore.models.baseline_names import is_baseline
from bbcore.official.standing import is_official, is_whole
from bbcore.store.arms import Arm
from bbcore.store.attempts import Attempt, Attempts
from bbcore.store.folder import RunFolder
from bbcore.store.formats import Manifest, TryRecord
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, TRACKS
from bbcore.triage.review import Review

UNITS: tuple[str, ...] = get_args(Unit)
KNOWN_METHODS = ("best_known", "first_try")
Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class ArmResults:
    manifest: Manifest
    arm: Arm
    track: str
    planned: dict[str, int]
    """Attempts, by subset."""
    attempts: Attempts
    folder: RunFolder | None = None
    reviewed: "ArmResults | None" = None
    """The same with the overrides and labels of triage in place, if it has any."""

    @property
    def run(self) -> str:
        return self.folder.name if self.folder else ""

    @property
    def baseline(self) -> bool:
        return is_baseline(self.arm.model)

    @property
    def names(self) -> Record:
        return {"run": self.run, **self.arm._asdict(), "track": self.track, "baseline": self.baseline, **self.caveats}

    @cached_property
    def caveats(self) -> Record:
        """What may have moved its scores in its favour, or keeps them from being the paper's."""
        return {
            "self_judged": self._is_served_by(self.manifest.judge),
            "self_parsed": self._is_served_by(self.manifest.parser),
            "retried": int(self.attempts.retried.sum()),
            "partial": is_official(self.manifest, self.attempts)
            and not is_whole(self.planned, self.manifest.repeats, len(self.attempts)),
        }

    def _is_served_by(self, helper: str | None) -> bool:
        return not self.baseline and self._bare_name(helper or "") == self.model_name

    @cached_property
    def model_name(self) -> str:
        return self._bare_name(self.arm.model)

    def _bare_name(self, name: str) -> str:
        """Another alias or another provider does not make it another model."""
        models, imported = self.manifest.models, self.manifest.imported_aliases
        return (models[name].model if name in models else imported.get(name, name)).rpartition("/")[2].casefold()

    def within(self, subsets: Sequence[str]) -> "ArmResults":
        return replace(
            self,
            planned={subset: count for subset, count in self.planned.items() if subset in subsets},
            attempts=self.attempts.where(self.attempts.column("subset").test(subsets.__contains__)),
            reviewed=self.reviewed and self.reviewed.within(subsets),
        )

    @cached_property
    def scored(self) -> Attempts:
        """Those that count in a score."""
        return self.attempts.where(~np.isnan(self.attempts.numbers("score")))

    @cached_property
    def counted(self) -> list[TryRecord]:
        """Their records, which take a while to build for a large run."""
        return [attempt.record for attempt in self.scored]

    @cached_property
    def scores(self) -> Sample:
        """A row for each counted attempt, in their order."""
        own = self.scored
        mass = own.numbers("weight") * own.numbers("max_points")
        return Sample.of_columns(own.columns("subset", "task"), own.column("instance"), mass, own.numbers("score"))

    def score(self, subset: str = OVERALL) -> Estimate:
        return estimate(self.scores.within(subset))

    def mpad(self, subset: str) -> Estimate:
        if subset not in self._mpads:
            self._mpads[subset] = mpad(self.scores.within(subset))
        return self._mpads[subset]

    @cached_property
    def _mpads(self) -> dict[str, Estimate]:
        """The leaderboard and the table of stability both have them."""
        return {}

    @cached_property
    def known_methods(self) -> dict[str, Sample]:
        """What each scores in place of `scores`, row for row. The guided track has none."""
        return {
            name: replace(self.scores, value=np.nan_to_num(self.scored.numbers(name)))
            for name in (KNOWN_METHODS if self.track == "challenge" else ())
        }

    @cached_property
    def by_difficulty(self) -> dict[tuple[float, str], Sample]:
        """By the level's weight and name."""
        levels = self.scored.columns("weight", "difficulty").map(lambda pair: self._level(*pair))
        return {level: self.scores.where(rows) for level, rows in levels.groups().items()}

    def difficulty_of(self, record: TryRecord) -> str:
        return self._level(record.weight, record.difficulty)[1]

    def _level(self, weight: float, name: str) -> tuple[float, str]:
        """An official case has only a weight. That of a table's case is also of its rows."""
        if self.manifest.official_root or self.manifest.imported_from:
            return weight, f"weight {weight:g}"
        return DIFFICULTY_WEIGHTS[name] if self.manifest.cases else weight, name

    @cached_property
    def by_unit(self) -> dict[str, Sample]:
        """For each attempt, its share of the points that a unit's checks were worth. Skipped checks are left out."""
        points_of = self.scored.marks(self.marks_of).map(_by_unit)
        rows = np.array(points_of.values).reshape(-1, 2, len(UNITS))[points_of.codes]
        weights, found = self.scored.numbers("weight"), {}
        for unit, (points, earned) in zip(UNITS, rows.T, strict=True):
            share = np.divide(100 * earned, points, out=np.zeros(len(points)), where=points > 0)
            found[unit] = replace(self.scores, weight=weights * points, value=share).where(points > 0)
        return found

    @property
    def units(self) -> list[str]:
        """Those with a score, if only from a review of skipped checks."""
        return [unit for unit in UNITS if (self.reviewed or self).by_unit[unit]]

    def units_of(self, record: TryRecord) -> Array:
        """The points of each of `UNITS`, and below them the points earned."""
        return _by_unit(self.marks_of(record))

    def marks_of(self, record: TryRecord) -> tuple[Mark, ...]:
        return self.folder.marks(record) if self.folder else record.checks

    @cached_property
    def effort_sent(self) -> str | None:
        """Where the model could not switch reasoning off."""
        return ", ".join(sorted(filter(None, self.scored.column("effort_sent").distinct().values))) or None


@lru_cache(8192)
def _by_unit(marks: tuple[Mark, ...]) -> Array:
    points = np.zeros((2, len(UNITS)))
    for _, unit, weight, score in marks:
        if score is not None:
            points[:, UNITS.index(unit)] += weight, weight * score
    return points


def arms_in(
    manifest: Manifest, attempts: Iterable[Attempt], folder: RunFolder | None = None, *, forks: bool = False
) -> list[ArmResults]:
    """Track by track, so that no mean is over both. Baselines come last in each. A debug run has none,
    unless it is a fork and `forks`.
    """
    ended = Attempts.of(attempts)
    by_arm = ended.columns("track", *Arm._fields).groups()
    is_left_out = manifest.debug and not (forks and manifest.debug.run)
    planned_arms = [] if is_left_out else sorted(manifest.arms, key=lambda arm: is_baseline(arm.model))
    found = []
    for track, instances in manifest.instances_by_track.items():
        planned = {subset: count * manifest.repeats for subset, count in instances.items()}
        for arm in planned_arms:
            own = ended.take(by_arm.get((track, *arm), np.zeros(0, np.intp)))
            found.append(ArmResults(manifest, arm, track, planned, own, folder))
    return found


def by_track(arms: Sequence[ArmResults]) -> dict[str, list[ArmResults]]:
    """An analysis takes the arms of one track."""
    return {track: own for track in TRACKS if (own := [one for one in arms if one.track == track])}


def load(folder: RunFolder, *, forks: bool = False) -> list[ArmResults]:
    review = Review(folder)
    found = arms_in(folder.manifest, folder.journal().attempts.values(), folder, forks=forks)
    return [_with_review(one, review) for one in found] if review.labels or review.overrides else found


def _with_review(one: ArmResults, review: Review) -> ArmResults:
    """A label takes the place of the cause."""
    attempts = review.reviewed(one.attempts)
    labelled = {place: attempts[place].record for place in np.flatnonzero(attempts.among(review.labels)).tolist()}
    attempts = attempts.with_records(
        {
            place: record.model_copy(update={"cause": label})
            for place, record in labelled.items()
            if (label := review.label_of_try(record))
        }
    )
    return one if attempts is one.attempts else replace(one, reviewed=replace(one, attempts=attempts))


def narrowed(arms: Sequence[ArmResults], subsets: Sequence[str], tracks: Sequence[str] = ()) -> Sequence[ArmResults]:
    """Those of these tracks that have any of these subsets, with nothing else. An empty filter keeps everything."""
    arms = [one for one in arms if not tracks or one.track in tracks]
    return [one.within(subsets) for one in arms if one.planned.keys() & subsets] if subsets else arms


def counterpart(of: ArmResults, among: Iterable[ArmResults], **changes: str) -> ArmResults | None:
    """The arm that differs by these changes alone: of the same run, or else of the first that has one."""
    found = [other for other in among if other.arm == of.arm._replace(**changes)]
    return min(found, key=lambda other: other.folder is not of.folder, default=None)


def allowing_for_baselines(found: Estimate, *arms: ArmResults) -> Estimate:
    """A baseline that is at an end of the scale is there by design, and would be on any other task."""
    by_design = found.ci and found.value in SCORES and all(one.baseline for one in arms)
    return found._replace(ci=[found.value or 0.0] * 2) if by_design else found


def measured(name: str, measure: Callable[..., Estimate], *arms: ArmResults) -> Record:
    """A figure under this name, with its interval, and the reviewed figure where there is a review."""
    value, ci, tasks = allowing_for_baselines(measure(*arms), *arms)
    reviewed = measure(*(one.reviewed or one for one in arms)) if any(one.reviewed for one in arms) else [None] * 2
    return {name: value, "ci": ci, f"reviewed_{name}": reviewed[0], "reviewed_ci": reviewed[1], "tasks": tasks}
