"""Settings, planning a run, and controlling its runner."""

from bbcore import userfiles
from bbcore.config import EFFORTS, OFF, save_parser
from bbcore.models.choices import ModelChoice
from bbcore.official.tree import IncompleteCases
from bbcore.paradigms.registry import CODEACT, paradigm_titles
from bbcore.runner import control, rescoring
from bbcore.runner.plan import ParserNeeded, arms_of, configuration, plan_run
from bbcore.runner.selection import estimate_instances
from bbcore.userfiles import SettingsT

__all__ = [
    "CODEACT",
    "EFFORTS",
    "OFF",
    "IncompleteCases",
    "ModelChoice",
    "ParserNeeded",
    "SettingsT",
    "arms_of",
    "configuration",
    "control",
    "estimate_instances",
    "paradigm_titles",
    "plan_run",
    "rescoring",
    "save_parser",
    "userfiles",
]
