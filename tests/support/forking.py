"""Real runners, commands, probes and fork servers, forked from parents that have done their imports.

That saves a test a second of CPU time for each command, five for each runner or probe, and three for each fork server.
"""

import contextlib
import importlib
import json
import os
import pkgutil
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import fork_parent
from bbcore.base.files import digest
from bbcore.base.garbage import collection_paused
from bbcore.debugger import child_process
from bbcore.models import probe
from bbcore.runner import control
from bbcore.sandbox import server, syscalls
from bbcore.sandbox.worker import main as worker
from bbcore.sandbox.worker import memory

_CALLED_AHEAD = (
    "bbcore.models.litellm_setup:load_litellm",
    "bbcore.models.listing:listed_models",
    "bbcore.suite.task:load_tasks",
    "bbcore.suite.build_cache:engine_digest",
    "bbcore.recordings.datasets.cards:shipped_cards",
    "bbcore.official.datasets:official_datasets",
    "bbcore.paradigms.command.settings:presets",
    "bbcore.sandbox.interpreters:library_versions",
    "litellm.llms.custom_httpx.http_handler:get_ssl_configuration",  # reads the certificates
)
"""Each keeps its result, which no test can change."""
_IMPORTED_AHEAD = (
    "bbcore.analysis.analyses",
    "bbcore.analysis.report",
    "bbcore.api.facades.findings",
    "bbcore.analysis.formats.page",
    "bbcore.recordings.datasets.adding",
    "bbcore.recordings.datasets.inspection",
    "bbcore.paradigms.command.agent",
    "bbtui.cli.main",
    "bbcore.runner.scheduler",
    "bbcore.runner.rescore_scheduler",
    "bbcore.debugger.stepping",
    "rich._emoji_codes",
    "openai.resources",
    "litellm.proxy.openai_files_endpoints.common_utils",  # litellm imports this and the next ones at its first call
    "litellm.llms.github_copilot.per_user_auth",
    "litellm.llms.github_copilot.app_auth",
    "litellm._service_logger",
    "litellm.llms.openai_like.dynamic_config",
    "litellm.llms.openai.chat.gpt_audio_transformation",
    "litellm.llms.litellm_proxy.chat.transformation",
    "litellm.litellm_core_utils.logging_callback_manager",
    "litellm.caching.llm_caching_handler",
    "litellm.litellm_core_utils.default_encoding",
)
_BUILT_AHEAD = (
    "litellm.types.router:GenericLiteLLMParams",
    "litellm.types.router:LiteLLM_Params",
    "litellm.types.utils:Message",
    "litellm.types.utils:Choices",
    "litellm.types.utils:ModelResponse",
    "openai.types.chat:ChatCompletion",
)
"""Pydantic models whose validators are otherwise made at each runner's first call."""
SET_VARIABLE = "FORK_PARENTS_SET"
"""For each of its values, fork servers have parents of their own."""
_LIBRARY_BYTES = 192 * 2**20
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


def bare_environment():
    """Where the `bare_python` fixture lies."""
    return _address("bare")


def install(set_attribute):
    set_attribute(control, "_spawn", forked_runner)
    set_attribute(probe, "_spawn", forked_probe)
    set_attribute(child_process, "_spawn", forked_child)
    set_attribute(server, "_spawn", forked_server)


def forked_runner(folder, lock_descriptor, environment):
    """Stands in for `control._spawn`."""
    with folder.log_path.open("ab") as log, open(os.devnull) as nothing:
        descriptors = [nothing.fileno(), log.fileno(), log.fileno(), lock_descriptor]
        child = _order([control.runner_module(folder), str(folder.path)], environment, os.getcwd(), descriptors)
    child.forget()
    return child.pid


def forked_server(python, settings, log):
    """Stands in for `server._spawn`."""
    is_usual = python == sys.executable or Path(python).is_relative_to(bare_environment())
    if not is_usual or not settings["shares_imports"] or sys.platform != "linux":
        return new_server(python, settings, log)
    imports = json.dumps([worker.__file__, settings["import_paths"], settings["preload"], settings["warm_up"]])
    address = _address(digest(python, imports, os.environ.get(SET_VARIABLE)))
    command = [python, *worker.PYTHON_OPTIONS, str(Path(__file__).with_name("sandbox_parent.py")), imports]
    own_home = server._clean_environment(address.parent) | {"MPLCONFIGDIR": str(address.with_name("matplotlib"))}
    fork_parent.start(address, command, own_home)
    environment = server._clean_environment(Path(settings["scratch"]))
    with open(os.devnull) as nothing:
        descriptors = [nothing.fileno(), log.fileno(), log.fileno(), settings["socket"]]
        return fork_parent.order(address, settings, environment, settings["scratch"], descriptors)


def forked_probe(module, lines):
    """Stands in for `probe._spawn`. A probe that succeeds ends by `os._exit`, which leaves no code."""
    return _run([module], input=lines)


def forked_child(code, request, environment):
    """Stands in for `child_process._spawn`."""
    return _finished(_run(["-c", code], input=request, environment=environment))


@contextlib.contextmanager
def started(*arguments):
    """A command that is under way, and the lines of its standard error."""
    reading, writing = os.pipe()
    with open(reading) as errors:
        with open(os.devnull, "r+") as nothing, open(writing, "w"):
            descriptors = [nothing.fileno(), nothing.fileno(), writing]
            child = _order(["bbtui", *arguments], dict(os.environ), os.getcwd(), descriptors)
        try:
            yield child, errors
        finally:
            child.forget()


def run(arguments, **options):
    """Like `subprocess.run` of `python -m bbtui`, with its output captured as text."""
    return _finished(_run(["bbtui", *arguments], **options))


def _finished(done):
    assert done.returncode is not None, f"a signal ended the command: {done.stderr}"
    return done


def _run(argv, cwd=None, input="", timeout=300, environment=os.environ, limits=None):
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        print(input, end="", file=given, flush=True)
        given.seek(0)
        descriptors = [given.fileno(), out.fileno(), err.fileno()]
        code = _order(argv, dict(environment), str(cwd or os.getcwd()), descriptors, limits).wait(timeout)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(argv, code, out.read(), err.read())


def _address(name):
    return Path(_FIRST_ENVIRONMENT[fork_parent.FOLDER_VARIABLE], name)


def _order(argv, environment, cwd, descriptors, limits=None):
    fork_parent.start(address := _address("bbtui"), [sys.executable, __file__], dict(os.environ))
    details = {"argv": argv, "forks_servers": server._spawn is forked_server}
    return fork_parent.order(address, details, environment, cwd, descriptors, limits)


def _serve():
    listener, alive = fork_parent.inherited()
    del sys.path[0]  # this folder, which a command does not have
    with collection_paused(), memory.shared_with_forks():
        memory.reserve_arenas(_LIBRARY_BYTES)
        for name in _CALLED_AHEAD:
            pkgutil.resolve_name(name)()
        for name in _IMPORTED_AHEAD:
            importlib.import_module(name)
        for name in _BUILT_AHEAD:
            pkgutil.resolve_name(name).model_rebuild()
        pkgutil.resolve_name("litellm.utils:get_model_cost_key")("unlisted")  # indexes the price list
        if not syscalls.seccomp_obstacle():
            syscalls.compiled_filter()
            importlib.import_module("landlock")
    fork_parent.serve(listener, alive, _become)


def _become(details, environment, *lock):
    environment |= {name: value for name, value in os.environ.items() if name.startswith("LITELLM_")}
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir, sys.argv = None, details["argv"]
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    install(setattr)
    if not details["forks_servers"]:
        server._spawn = new_server
    if sys.argv[0] == "-c":
        exec(sys.argv.pop(), {"__name__": "__main__"})
    else:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
