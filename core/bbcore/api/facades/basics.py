"""Errors, wording, files and the suite's vocabulary. Everything imports this, so it stays light."""

from bbcore.base import locations
from bbcore.base.errors import require_known
from bbcore.base.files import shorten, user_path, valid_text
from bbcore.base.garbage import lasting_objects
from bbcore.base.lazy_numpy import np
from bbcore.base.prompt_variants import DEFAULT as DEFAULT_PROMPT
from bbcore.base.wording import NOTHING, clean, cost, count, interval, listed, one_line, score, share
from bbcore.suite.vocabulary import DIFFICULTY_WEIGHTS, SUBSETS, TRACKS, short_subset, subset_id

__all__ = [
    "DEFAULT_PROMPT",
    "DIFFICULTY_WEIGHTS",
    "NOTHING",
    "SUBSETS",
    "TRACKS",
    "clean",
    "cost",
    "count",
    "interval",
    "lasting_objects",
    "listed",
    "locations",
    "np",
    "one_line",
    "require_known",
    "score",
    "share",
    "short_subset",
    "shorten",
    "subset_id",
    "user_path",
    "valid_text",
]
