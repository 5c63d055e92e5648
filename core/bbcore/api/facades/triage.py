"""Filters, groups, labels and previews, and the checks of an attempt as they are shown."""

from bbcore.api.known_methods import stored_methods
from bbcore.checks.lists import Events
from bbcore.checks.registry import view_of
from bbcore.checks.rubrics import points_of
from bbcore.checks.verdict import JUDGE_SAYS, CheckResult, JudgedPoint, Overlay
from bbcore.checks.views import Alignment, Band, Grade, Judgement, Members, Pair, Timeline
from bbcore.runner.sharing import without_keys
from bbcore.sandbox.output import gap_marker
from bbcore.store.scans import UNCLEAR, ScanResult
from bbcore.suite.instance import Instance
from bbcore.triage import exporting, filters
from bbcore.triage.api import with_id
from bbcore.triage.entries import LABELS, label_entry, note_entry, override_entry, read_score
from bbcore.triage.facts import (
    FLAGS,
    NUMBERS,
    TEXTS,
    VOCABULARIES,
    cause_of,
    check_falls_short,
    failures,
    falls_short,
    is_failure,
    unlabelled_failures,
)
from bbcore.triage.groups import FAILING_BELOW, Group, group_attempts, groups_with
from bbcore.triage.previews import Previewer
from bbcore.triage.review import Review
from bbcore.triage.search.contents import Sought, first_match
from bbcore.triage.search.index import Index
from bbcore.triage.suggestions import Agreement, accepting, agreement
from bbcore.triage.try_files import File, artifact_of, figure_beside, files_of, reference_of
from bbcore.values import as_label, as_number, show

__all__ = [
    "FAILING_BELOW",
    "FLAGS",
    "JUDGE_SAYS",
    "LABELS",
    "NUMBERS",
    "TEXTS",
    "UNCLEAR",
    "VOCABULARIES",
    "Agreement",
    "Alignment",
    "Band",
    "CheckResult",
    "Events",
    "File",
    "Grade",
    "Group",
    "Index",
    "Instance",
    "JudgedPoint",
    "Judgement",
    "Members",
    "Overlay",
    "Pair",
    "Previewer",
    "Review",
    "ScanResult",
    "Sought",
    "Timeline",
    "accepting",
    "agreement",
    "artifact_of",
    "as_label",
    "as_number",
    "cause_of",
    "check_falls_short",
    "exporting",
    "failures",
    "falls_short",
    "figure_beside",
    "files_of",
    "filters",
    "first_match",
    "gap_marker",
    "group_attempts",
    "groups_with",
    "is_failure",
    "label_entry",
    "note_entry",
    "override_entry",
    "points_of",
    "read_score",
    "reference_of",
    "show",
    "stored_methods",
    "unlabelled_failures",
    "view_of",
    "with_id",
    "without_keys",
]
