"""Imports a profile's libraries as its fork server would. Each child then runs the real `worker.main`."""

import importlib.util
import io
import json
import os
import sys
from pathlib import Path


def _load(path):
    """Without a place in `sys.path` or `sys.modules`, where a cell would find it."""
    spec = importlib.util.spec_from_file_location(Path(path).stem, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def _serve():
    fork_parent = _load(Path(__file__).with_name("fork_parent.py"))
    listener, alive = fork_parent.inherited()
    worker_file, import_paths, modules, warm_up = json.loads(sys.argv[1])
    worker = _load(worker_file)
    sys.path[:] = worker.forks.paths.library_folders(import_paths)
    # Numba keeps the number of this descriptor. Closed in a child, it is the one that the worker opens next.
    cache = worker.forks.prepare({"scratch": os.getcwd(), "shares_imports": True}).cache
    worker.forks.preload_for_forks(modules, warm_up)

    def become(settings, environment, channel):
        os.environ.clear()
        os.environ.update(environment)
        os.close(cache)
        sys.argv, sys.stdin = [worker_file], io.StringIO(json.dumps(settings | {"socket": channel, "preload": []}))
        worker.main()

    fork_parent.serve(listener, alive, become)


if __name__ == "__main__":
    _serve()
