"""Settings, planning a run, and controlling its runner."""

from bbcore.base import userfiles
from bbcore.base.claims import files_in_use
from bbcore.base.notify_settings import VARIABLE as NOTIFY_VARIABLE
from bbcore.base.prompt_variants import read_variants
from bbcore.base.userfiles import SettingsT
from bbcore.models.choices import ModelChoice
from bbcore.models.config import EFFORTS, OFF, save_parser
from bbcore.official.tree import IncompleteCases
from bbcore.paradigms.registry import BUILT_IN, CODEACT, paradigm_titles
from bbcore.preflight.results import USES, Preflight, require_uses
from bbcore.runner import control, rescoring
from bbcore.runner.like import completed
from bbcore.runner.plan import ParserNeeded, arms_of, configuration, plan_run
from bbcore.runner.selection import estimate_instances
from bbcore.sandbox.backends import BACKENDS

__all__ = [
    "BACKENDS",
    "BUILT_IN",
    "CODEACT",
    "EFFORTS",
    "NOTIFY_VARIABLE",
    "OFF",
    "USES",
    "IncompleteCases",
    "ModelChoice",
    "ParserNeeded",
    "Preflight",
    "SettingsT",
    "arms_of",
    "completed",
    "configuration",
    "control",
    "estimate_instances",
    "files_in_use",
    "paradigm_titles",
    "plan_run",
    "read_variants",
    "require_uses",
    "rescoring",
    "save_parser",
    "userfiles",
]
