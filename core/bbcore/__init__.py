"""The engine of bbtui. The names in `__all__` are its public API; everything else may change."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bbcore import debugger
    from bbcore.analysis.diff import diff
    from bbcore.analysis.findings import Findings
    from bbcore.analysis.paper_table import paper_table
    from bbcore.analysis.report import analyse
    from bbcore.api import cases, data, tasks, tools
    from bbcore.api.checks import check_setup, verify
    from bbcore.api.official import official_status, plan_official_setup, setup_official
    from bbcore.api.run import Run, dry_run, import_run, open_run, start_demo, start_run
    from bbcore.base.errors import UsageError
    from bbcore.models.choices import model_choices
    from bbcore.models.probe import try_model
    from bbcore.paradigms.custom import AgentBrief, AgentCell, AgentModel, AgentReply, AgentSandbox, AgentToolCall
    from bbcore.preflight.start import check_model
    from bbcore.runner.estimate import estimate_cost
    from bbcore.runner.spec import RunSpec, read_spec
    from bbcore.store.catalogue import list_runs
    from bbcore.store.housekeeping import remove_run, rename_run
    from bbcore.suite import kit
    from bbcore.toolbox import plugins

__all__ = [
    "AgentBrief",
    "AgentCell",
    "AgentModel",
    "AgentReply",
    "AgentSandbox",
    "AgentToolCall",
    "Findings",
    "Run",
    "RunSpec",
    "UsageError",
    "analyse",
    "cases",
    "check_model",
    "check_setup",
    "data",
    "debugger",
    "diff",
    "dry_run",
    "estimate_cost",
    "import_run",
    "kit",
    "list_runs",
    "model_choices",
    "official_status",
    "open_run",
    "paper_table",
    "plan_official_setup",
    "plugins",
    "read_spec",
    "remove_run",
    "rename_run",
    "setup_official",
    "start_demo",
    "start_run",
    "tasks",
    "tools",
    "try_model",
    "verify",
]

# Loaded on first use, since sandboxes import small parts of this package.
_PLACES = {
    **{name: f"paradigms.custom:{name}" for name in __all__ if name.startswith("Agent")},
    **{name: f"api.run:{name}" for name in ("Run", "dry_run", "import_run", "open_run", "start_demo", "start_run")},
    **{name: f"api.checks:{name}" for name in ("check_setup", "verify")},
    **{name: f"api.{name}" for name in ("cases", "data", "tasks", "tools")},
    **{name: f"api.official:{name}" for name in __all__ if "official" in name},
    "paper_table": "analysis.paper_table:paper_table",
    "read_spec": "runner.spec:read_spec",
    "Findings": "analysis.findings:Findings",
    "analyse": "analysis.report:analyse",
    "diff": "analysis.diff:diff",
    "RunSpec": "runner.spec:RunSpec",
    "UsageError": "base.errors:UsageError",
    "list_runs": "store.catalogue:list_runs",
    **{name: f"store.housekeeping:{name}" for name in ("remove_run", "rename_run")},
    "estimate_cost": "runner.estimate:estimate_cost",
    "model_choices": "models.choices:model_choices",
    "try_model": "models.probe:try_model",
    "check_model": "preflight.start:check_model",
    "debugger": "debugger",
    "kit": "suite.kit",
    "plugins": "toolbox.plugins",
}


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module 'bbcore' has no attribute {name!r}")
    return pkgutil.resolve_name(f"bbcore.{_PLACES[name]}")
