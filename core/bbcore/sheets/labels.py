"""The labels that answer one question: what kind they are, and where their spellings disagree."""

import re
from collections.abc import Sequence
from itertools import permutations

from bbcore.recordings.stages import stage_named
from bbcore.sheets.answers import LABEL_MODES, YES_OR_NO, Answer, is_channel
from bbcore.sheets.remarks import Review, quoted
from bbcore.values import as_label

MOST_INFERRED_CHOICES = 12
_WITH_INITIALS = YES_OR_NO | {"Y": "yes", "N": "no"}
_SURELY_A_STAGE = re.compile(r"N[1-4]|REM|NREM ?\d|SWS|WAKE|STAGE.*")


def keys_of(answer: Answer) -> list[str]:
    return [as_label(text) for text in answer.texts]


def names_in(answers: Sequence[Answer]) -> set[str]:
    return {text for one in answers for text in (*one.texts, *one.choices) if as_label(text) != "NONE"}


def kind_of(answers: Sequence[Answer]) -> str:
    """R, S1 and deep are stages only where sleep is asked about."""
    names, question = names_in(answers), answers[0].row["question"] if answers else ""
    are_stages = names and all(map(stage_named, names))
    if are_stages and (
        re.search("(?i)stag|sleep", question) or any(_SURELY_A_STAGE.fullmatch(n.upper()) for n in names)
    ):
        # Stages 3 and 4 are one stage to the scorer, and two to an expert who names the fourth.
        return "text" if any(name.endswith("4") for name in names) else "stages"
    return "channels" if names and all(map(is_channel, names)) else "text"


def mode_given(answers: Sequence[Answer], among: Sequence[str]) -> str:
    """The one that the rows name, for those of the question that name none."""
    given = {one.mode for one in answers}.intersection(among)
    return min(given) if len(given) == 1 else ""


def spell_yes_and_no_alike(labels: Sequence[Answer]) -> None:
    """Or the parser would pick between Y and yes. Alone, N may be normal and Y an axis."""
    free = [one for one in labels if one.kind == "label" and not one.choices]
    meanings = {key: meaning for one in free if (meaning := _WITH_INITIALS.get(key := keys_of(one)[0]))}
    if len(set(meanings.values())) < len(meanings):
        for one in free:
            one.texts = [meanings.get(keys_of(one)[0], one.texts[0])]


def warn_of_slips(labels: Sequence[Answer], review: Review) -> None:
    """Among the labels that answer one question."""
    free = [one for one in labels if not one.choices]
    if free and len(free) < len(labels):
        message = "There are none, so the model is shown none. Other rows with this question have them."
        review.warnings.add([one.row.number for one in free], "choices", message)
    spellings = {keys_of(one)[0]: one for one in free if one.kind == "label"}
    if len(spellings) <= MOST_INFERRED_CHOICES and kind_of(labels) == "text":
        for short, long in (pair for pair in permutations(spellings, 2) if _may_be_short_for(*pair)):
            both = spellings[short], spellings[long]
            message = " and ".join(quoted(one.texts[0]) for one in both) + " count as different labels."
            review.warnings.add([one.row.number for one in both], "answer", message)
    lists = [one for one in labels if one.texts[1:]]
    repeating = [one for one in lists if len(set(keys_of(one))) < len(one.texts)]
    if 0 < len(repeating) < len(lists) and kind_of(labels) != "stages" and not mode_given(labels, LABEL_MODES):
        message = "It repeats a member, so each list for this question is compared place by place. Give a mode."
        review.warnings.add([one.row.number for one in repeating], "answer", message)


def _may_be_short_for(short: str, long: str) -> bool:
    """As L is for left, and N2 for stage 2 or for "N2?"."""
    is_same_stage = stage_named(short) and stage_named(short) == stage_named(long) and "4" not in short + long
    is_initial = short.isalpha() and long.isalpha() and short == long[0]
    return len(short) < len(long) and bool(is_initial or is_same_stage or long == f"{short}?")
