"""The analyses and their tables. This loads numpy and SciPy, so import it where it is first needed."""

from bbcore.analysis.analyses import ANALYSES
from bbcore.analysis.arms import ArmResults
from bbcore.analysis.audit import AUDITS, audit_of, doubted_answers
from bbcore.analysis.diff import DIFF_ANALYSES, compare
from bbcore.analysis.formats.documents import provenance
from bbcore.analysis.formats.saving import formats_for
from bbcore.analysis.report import load_runs, narrowed_to, report_of
from bbcore.analysis.report_tables import in_order
from bbcore.analysis.scores import Row, RunningScores, running_scores, score_rows
from bbcore.analysis.tables import Cell, Line, Selection, Table, axis_ends

__all__ = [
    "ANALYSES",
    "AUDITS",
    "DIFF_ANALYSES",
    "ArmResults",
    "Cell",
    "Line",
    "Row",
    "RunningScores",
    "Selection",
    "Table",
    "audit_of",
    "axis_ends",
    "compare",
    "doubted_answers",
    "formats_for",
    "in_order",
    "load_runs",
    "narrowed_to",
    "provenance",
    "report_of",
    "running_scores",
    "score_rows",
]
