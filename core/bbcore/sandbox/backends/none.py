"""No confinement. A session keeps its limits and its clean environment."""

from bbcore.sandbox.backends.base import Backend


class Unconfined(Backend):
    confines = False

    def obstacle(self) -> str | None:
        return None
