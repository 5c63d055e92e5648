"""Real runner and command processes, forked from one that has imported bbtui and litellm.

That saves a test a second of CPU time for each command, and four for each runner.
"""

import atexit
import functools
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import traceback

from bbcore.runner import control

_IMPORTED_AHEAD = ("bbtui.cli.main", "bbcore.runner.scheduler", "openai.resources")


def spawn(folder, lock_descriptor, environment):
    """Stands in for `control._spawn`."""
    with folder.log_path.open("ab") as log, open(os.devnull) as nothing:
        descriptors = [nothing.fileno(), log.fileno(), log.fileno(), lock_descriptor]
        with _order([control.runner_module(folder), str(folder.path)], environment, os.getcwd(), descriptors) as news:
            return int(news.readline())


def run(arguments, cwd=None, input="", timeout=300):
    """Like `subprocess.run` of `python -m bbtui`, with its output captured as text."""
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        print(input, end="", file=given, flush=True)
        given.seek(0)
        descriptors = [given.fileno(), out.fileno(), err.fileno(), _parent().fileno()]
        with _order(["bbtui", *arguments], dict(os.environ), str(cwd or os.getcwd()), descriptors) as news:
            pid = int(news.readline())
            if not select.select([news], [], [], timeout)[0]:
                os.kill(pid, signal.SIGKILL)
                raise subprocess.TimeoutExpired(arguments, timeout)
            code = int(news.readline())
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, code, out.read(), err.read())


def _order(argv, environment, cwd, descriptors):
    """Gives a pipe on which the new process writes its pid, and later its exit code."""
    ours, theirs = os.pipe()
    socket.send_fds(_parent(), [json.dumps([argv, environment, cwd]).encode()], [theirs, *descriptors])
    os.close(theirs)
    return open(ours, "rb", buffering=0)


@functools.cache
def _parent():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__]
        process = subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, start_new_session=True)
    atexit.register(lambda: (ours.close(), process.kill(), process.wait()))
    return ours


def _serve():
    from bbcore.models.listing import listed_models
    from bbcore.models.litellm_setup import load_litellm

    load_litellm()
    listed_models()
    for name in _IMPORTED_AHEAD:
        importlib.import_module(name)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    channel = socket.socket(fileno=os.dup(0))
    while (received := socket.recv_fds(channel, 2**17, 5))[0]:
        if not os.fork():
            channel.close()
            _become(*json.loads(received[0]), *received[1])
        for descriptor in received[1]:
            os.close(descriptor)


def _become(argv, environment, cwd, news, stdin, stdout, stderr, lock_or_parent):
    global _parent
    code = 1
    try:
        os.setsid()
        os.write(news, b"%d\n" % os.getpid())
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, source in enumerate((stdin, stdout, stderr)):
            os.dup2(source, number)
        environment |= {name: value for name, value in os.environ.items() if name.startswith("LITELLM_")}
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(cwd)
        tempfile.tempdir, sys.argv = None, argv
        sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
        if argv[0] == "bbtui":
            _parent, control._spawn = functools.cache(lambda: socket.socket(fileno=lock_or_parent)), spawn
        runpy.run_module(argv[0], run_name="__main__")
        code = 0
    except SystemExit as end:
        code = end.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
            os.write(news, b"%d\n" % code)
        finally:
            os._exit(0)


if __name__ == "__main__":
    _serve()
