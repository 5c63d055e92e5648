"""Real runners, commands, probes and fork servers, forked from parents that have done their imports.

That saves a test a second of CPU time for each command, five for each runner or probe, and three for each fork server.
"""

import contextlib
import importlib
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import fork_parent
from bbcore.base.files import digest
from bbcore.models import probe
from bbcore.runner import control
from bbcore.sandbox import server, worker

_IMPORTED_AHEAD = (
    "bbtui.cli.main",
    "bbcore.runner.scheduler",
    "openai.resources",
    "litellm.proxy.openai_files_endpoints.common_utils",  # litellm imports it at its first call
)
_FIRST_ENVIRONMENT = dict(os.environ)
new_server, new_probe = server._spawn, probe._spawn


@contextlib.contextmanager
def session():
    """Parents serve this process and those that it starts, and end with it, even if it is killed."""
    with tempfile.TemporaryDirectory(prefix="parents-") as folder:
        os.mkfifo(alive := Path(folder, "alive"))
        with open(alive, "r+b", buffering=0):
            os.environ[fork_parent.FOLDER_VARIABLE] = _FIRST_ENVIRONMENT[fork_parent.FOLDER_VARIABLE] = folder
            yield


def forked_runner(folder, lock_descriptor, environment):
    """Stands in for `control._spawn`."""
    with folder.log_path.open("ab") as log, open(os.devnull) as nothing:
        descriptors = [nothing.fileno(), log.fileno(), log.fileno(), lock_descriptor]
        child = _order([control.runner_module(folder), str(folder.path)], environment, os.getcwd(), descriptors)
    child.forget()
    return child.pid


def forked_server(python, settings, log):
    """Stands in for `server._spawn`."""
    if python != sys.executable or not settings["shares_imports"] or sys.platform != "linux":
        return new_server(python, settings, log)
    imports = json.dumps([worker.__file__, settings["import_paths"], settings["preload"]])
    address = _address(digest(imports))
    command = [python, *worker.PYTHON_OPTIONS, str(Path(__file__).with_name("sandbox_parent.py")), imports]
    own_home = server._clean_environment(address.parent) | {"MPLCONFIGDIR": str(address.with_name("matplotlib"))}
    fork_parent.start(address, command, own_home)
    environment = server._clean_environment(Path(settings["scratch"]))
    with open(os.devnull) as nothing:
        descriptors = [nothing.fileno(), log.fileno(), log.fileno(), settings["socket"]]
        return fork_parent.order(address, settings, environment, settings["scratch"], descriptors)


def forked_probe(lines):
    """Stands in for `probe._spawn`. A probe that succeeds ends by `os._exit`, which leaves no code."""
    return _run([probe.__name__], input=lines)


def run(arguments, **options):
    """Like `subprocess.run` of `python -m bbtui`, with its output captured as text."""
    done = _run(["bbtui", *arguments], **options)
    assert done.returncode is not None, f"a signal ended the command: {done.stderr}"
    return done


def _run(argv, cwd=None, input="", timeout=300):
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        print(input, end="", file=given, flush=True)
        given.seek(0)
        descriptors = [given.fileno(), out.fileno(), err.fileno()]
        code = _order(argv, dict(os.environ), str(cwd or os.getcwd()), descriptors).wait(timeout)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(argv, code, out.read(), err.read())


def _address(name):
    return Path(_FIRST_ENVIRONMENT[fork_parent.FOLDER_VARIABLE], name)


def _order(argv, environment, cwd, descriptors):
    fork_parent.start(address := _address("bbtui"), [sys.executable, __file__], dict(os.environ))
    details = {"argv": argv, "forks_servers": server._spawn is forked_server}
    return fork_parent.order(address, details, environment, cwd, descriptors)


def _serve():
    from bbcore.models.listing import listed_models
    from bbcore.models.litellm_setup import load_litellm
    from bbcore.suite.task import load_tasks

    listener, alive = fork_parent.inherited()
    del sys.path[0]  # this folder, which a command does not have
    load_litellm()
    listed_models()
    load_tasks()
    for name in _IMPORTED_AHEAD:
        importlib.import_module(name)
    fork_parent.serve(listener, alive, _become)


def _become(details, environment, *lock):
    environment |= {name: value for name, value in os.environ.items() if name.startswith("LITELLM_")}
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir, sys.argv = None, details["argv"]
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    control._spawn, server._spawn = forked_runner, forked_server if details["forks_servers"] else new_server
    probe._spawn = forked_probe
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
