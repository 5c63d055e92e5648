"""Reading a run's folder. The home screen imports this before its first paint, so it stays light."""

from bbcore.analysis.caveats import legend, marked
from bbcore.base.endings import ENDINGS
from bbcore.models.baseline_names import BASELINES, is_baseline
from bbcore.models.client import Role, Usage, known_tokens, total
from bbcore.store.arms import Arm
from bbcore.store.attempts import Attempt, Attempts
from bbcore.store.columns import Mask
from bbcore.store.feed import Feed
from bbcore.store.folder import RunFolder, find_run
from bbcore.store.formats import Activity, Manifest, State, TryRecord, TryResult
from bbcore.store.journal import Journal
from bbcore.store.lines import size_of
from bbcore.store.notes import Entry, Notes
from bbcore.store.recovery import Progress
from bbcore.store.throughput import Pace, lately, pace_of

__all__ = [
    "BASELINES",
    "ENDINGS",
    "Activity",
    "Arm",
    "Attempt",
    "Attempts",
    "Entry",
    "Feed",
    "Journal",
    "Manifest",
    "Mask",
    "Notes",
    "Pace",
    "Progress",
    "Role",
    "RunFolder",
    "State",
    "TryRecord",
    "TryResult",
    "Usage",
    "find_run",
    "is_baseline",
    "known_tokens",
    "lately",
    "legend",
    "marked",
    "pace_of",
    "size_of",
    "total",
]
