"""numpy, imported on its first use. The console's first paint and most commands need none of it."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["np"]

if TYPE_CHECKING:
    import numpy as np
else:

    class _Numpy:
        def __getattr__(self, name: str) -> object:
            setattr(self, name, value := getattr(importlib.import_module("numpy"), name))
            return value

    np = _Numpy()
