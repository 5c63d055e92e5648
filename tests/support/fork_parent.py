"""A process that pays for slow imports once in a test session, and forks a child for each order that it gets.

This imports nothing of bbtui, so that the parent of a model's sandboxes holds no more than their fork server would.
"""

import contextlib
import fcntl
import gc
import json
import os
import resource
import select
import signal
import socket
import subprocess
import sys
import traceback
from pathlib import Path

FOLDER_VARIABLE = "FORK_PARENTS_FOLDER"
"""Names the folder of the parents' sockets. It holds the pipe `alive` too, and they end when its writer does."""
_FIRST_DESCRIPTOR = 100
_INHERITED_LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_CPU)


class Child:
    """As much of `subprocess.Popen` as is needed."""

    def __init__(self, connection):
        self._news = connection.makefile("rb", buffering=0)
        connection.close()  # the file keeps it open
        self.pid = int(self._news.readline())

    def send_signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def wait(self, timeout=None):
        """The exit code, or None if a signal or `os._exit` ended it."""
        with self._news:
            if not select.select([self._news], [], [], timeout)[0]:
                self.send_signal(signal.SIGKILL)
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            return int(line) if (line := self._news.readline()) else None

    def forget(self):
        self._news.close()


def start(address, command, environment):
    """Start the parent at this address, unless some process has. Orders queue up while it imports."""
    with open(f"{address}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if os.path.exists(address):
            return
        alive = os.open(Path(address).with_name("alive"), os.O_RDONLY | os.O_NONBLOCK)
        with socket.create_server(str(address), family=socket.AF_UNIX) as listener:
            # Through a shell that ends at once, so that it is no child of the test that needed it first.
            subprocess.run(
                ["/bin/sh", "-c", '"$@" &', "sh", *command, str(listener.fileno()), str(alive)],
                env=environment,
                cwd=Path(address).parent,
                stdout=subprocess.DEVNULL,
                stderr=lock,
                pass_fds=[listener.fileno(), alive],
                start_new_session=True,
                check=True,
            )
            fcntl.flock(lock, fcntl.LOCK_UN)
        os.close(alive)


def order(address, details, environment, cwd, descriptors, limits=None):
    """The first three descriptors become the child's standard streams.

    It gets this process's resource limits, as a true child would, but for those that `limits` gives.
    """
    limits = {kind: resource.getrlimit(kind) for kind in _INHERITED_LIMITS} | (limits or {})
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(address))
    socket.send_fds(connection, [b"!"], descriptors)
    connection.sendall(json.dumps([details, environment, cwd, list(limits.items())]).encode() + b"\n")
    return Child(connection)


def inherited():
    """In a parent: its listener and the pipe `alive`, moved clear of the low numbers."""
    return [_moved_up(int(number)) for number in sys.argv[-2:]]


def serve(listening, alive, become):
    """Each child calls `become(details, environment, *further_descriptors)`."""
    gc.freeze()  # or each child's first collection would copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=listening) as listener:
        while alive not in select.select([listening, alive], [], [])[0]:
            with listener.accept()[0] as connection:
                if not os.fork():
                    listener.close()
                    os.close(alive)
                    _run_child(_moved_up(connection.detach()), become)
    os._exit(0)


def _run_child(news, become):
    code = 1
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with socket.socket(fileno=os.dup(news)) as connection, connection.makefile("rb") as lines:
            descriptors = list(map(_moved_up, socket.recv_fds(connection, 1, 4)[1]))
            details, environment, cwd, limits = json.loads(lines.readline())
        os.write(news, b"%d\n" % os.getpid())
        for number, source in enumerate(descriptors[:3]):
            os.dup2(source, number)
            os.close(source)
        os.chdir(cwd)
        for kind, pair in limits:
            resource.setrlimit(kind, pair)
        become(details, environment, *descriptors[3:])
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


def _moved_up(descriptor):
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _FIRST_DESCRIPTOR)
    os.close(descriptor)
    return moved
