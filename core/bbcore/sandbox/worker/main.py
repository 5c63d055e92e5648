"""The worker's program: a fork server, with its settings as JSON on standard input, or one session in a container."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import types
from collections.abc import Iterator

FOLDER = os.path.dirname(os.path.abspath(__file__))
PYTHON_OPTIONS = ("-s", "-u", "-X", "utf8")
"""Not -I, which `multiprocessing` would pass on to a child, and the child would then ignore PYTHONPATH."""


@contextlib.contextmanager
def _own_package() -> Iterator[None]:
    """Lets these files import each other where bbcore is not installed, and leaves nothing for a cell to import."""
    if __package__:
        yield
        return
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(FOLDER)]
    for name, path in (("bbcore", []), ("bbcore.sandbox.worker", [FOLDER])):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = path
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "bbcore"]:
        del sys.modules[name]


with _own_package():
    from bbcore.sandbox.worker import forks, relay


def main() -> None:
    if sys.argv[1:]:  # inside a confining command
        setup = json.loads(sys.argv[2])
        inside = relay.Inside() if sys.argv[1] == "-" else None
        channel = inside.channel if inside else int(sys.argv[1])
        sys.path[:], sys.argv[1:] = setup["path"] or sys.path, []
        if inside and setup["machine"] != os.uname().machine:  # an emulated image has other system calls
            setup["filter"] = ""
        os._exit(forks.supervise_one(channel, setup | ({"preload": []} if setup["bare"] else {}), inside))
    forks.serve(json.load(sys.stdin))


if __name__ == "__main__":
    main()
    os._exit(0)  # unloading the libraries takes a second and serves nothing
