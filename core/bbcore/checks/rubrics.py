"""A rubric as a list of yes-or-no points, and the score that a judge's answers to them make."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Discriminator, Field, PositiveFloat, StringConstraints, Tag

from bbcore.base.userfiles import Settings
from bbcore.checks.verdict import JudgedPoint, Verdict, judged

MOST_POINTS = 12


class Point(Settings):
    id: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
    ask: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    weight: PositiveFloat = 1
    needs: list[str] = []
    """Earlier points. Unless all of them are earned, this one is not."""
    fault: bool = False
    """It asks about a fault, so a no meets it. What is absent has no passage to quote."""


class Answer(NamedTuple):
    yes: bool
    reason: str
    passage: str | None = None


def _can_be_scored(points: list[Point]) -> list[Point]:
    earlier: set[str] = set()
    for point in points:
        if point.id in earlier:
            raise ValueError(f"two points have the id {point.id}")
        for name in point.needs:
            if name not in earlier:
                raise ValueError(f"point {point.id} needs {name}, which must be the id of a point above it")
        if point.fault and not point.needs:
            raise ValueError(f"point {point.id} is a fault, which silence avoids: give it `needs`")
        earlier.add(point.id)
    return points


ProseOrPoints = Annotated[
    Annotated[str, Tag("prose")]
    | Annotated[
        list[Point], Field(min_length=1, max_length=MOST_POINTS), AfterValidator(_can_be_scored), Tag("points")
    ],
    Discriminator(lambda rubric: "points" if isinstance(rubric, list | dict) else "prose"),
]


def points_of(options: Mapping[str, Any]) -> list[Point]:
    """From a check's stored options, which may hold keys of a later release. A prose rubric has none."""
    rubric = options.get("rubric")
    return [Point.model_construct(**point) for point in rubric] if isinstance(rubric, list) else []


def score_points(points: Sequence[Point], answers: Mapping[str, Answer]) -> Verdict:
    total = sum(point.weight for point in points)
    results: dict[str, JudgedPoint] = {}
    for point in points:
        answer = answers[point.id]
        met = answer.yes != point.fault
        lacks = [name for name in point.needs if not results[name].earned]
        results[point.id] = JudgedPoint(
            id=point.id,
            ask=point.ask,
            share=point.weight / total,
            earned=met and not lacks,
            lacks=lacks if met else [],
            **answer._asdict(),
        )
    earned = [point.weight for point in points if results[point.id].earned]
    missed = [f"{one.id}: {one.reason}" for one in results.values() if not one.earned and not one.lacks]
    said = " ".join([f"{len(earned)} of {len(points)} points earned.", *missed])
    return judged(sum(earned) / total, said)._replace(points=tuple(results.values()))
