"""The sleep stages and their spellings. The readers and the scorer share this one table."""

import functools
import re

STAGES = ("W", "N1", "N2", "N3", "REM")
UNSCORED = "?"

# Rechtschaffen and Kales's stages 3 and 4 together are N3. Light sleep and NREM alone span several stages.
_SPELLINGS = {
    "W": ("W", "WAKE", "AWAKE", "WK", "WAKEFULNESS", "STAGE0"),
    "N1": ("N1", "S1", "NREM1", "NONREM1", "STAGE1", "STAGEI"),
    "N2": ("N2", "S2", "NREM2", "NONREM2", "STAGE2", "STAGEII"),
    "N3": (
        *("N3", "S3", "NREM3", "NONREM3", "STAGE3", "STAGEIII"),
        *("N4", "S4", "NREM4", "NONREM4", "STAGE4", "STAGEIV"),
        *("SWS", "SLOWWAVE", "DEEP"),
    ),
    "REM": ("R", "REM", "RAPIDEYEMOVEMENT"),
    UNSCORED: ("?", "UNSCORED", "UNS", "UNKNOWN", "MOVEMENT", "MOVEMENTTIME", "MT", "M", "ART", "ARTIFACT", "ARTEFACT"),
}
_BY_SPELLING = {spelling: stage for stage, spellings in _SPELLINGS.items() for spelling in spellings}


def stage_named(text: str) -> str | None:
    """The stage that a word stands for. A bare number stands for none, since datasets number the stages differently."""
    stage = stage_or_unscored(text)
    return None if stage == UNSCORED else stage


@functools.lru_cache(1024)
def stage_or_unscored(text: str) -> str | None:
    """Also `?`, for the words that mark an epoch as not scored."""
    word = re.sub(r"[\s_-]", "", text.upper()).removeprefix("SLEEP").removesuffix("SLEEP")
    return _BY_SPELLING.get(word) or _BY_SPELLING.get(word.removeprefix("STAGE"))
