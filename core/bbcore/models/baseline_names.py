"""The names of the three models that need no key. The runner builds their clients."""

PREFIX = "baseline/"
BASELINES = {
    "baseline/reference": "runs the task's solution",
    "baseline/careless": "falls into one of the task's traps",
    "baseline/silent": "reports nothing useful",
}


def is_baseline(model: str) -> bool:
    return model in BASELINES
