"""What removing or renaming a run would do, for the question that comes first."""

from bbcore.store.formats import REMOVED
from bbcore.store.housekeeping import plan_removal, plan_renaming

__all__ = ["REMOVED", "plan_removal", "plan_renaming"]
