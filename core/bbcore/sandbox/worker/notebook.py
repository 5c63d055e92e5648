"""Running cells as a Jupyter kernel does. IPython is imported only for a cell that needs it, as it is slow."""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib
import linecache
import os
import re
import signal
import subprocess
import sys
import tempfile
import traceback
from types import CodeType, FrameType, ModuleType
from typing import Any

NO_NETWORK = "There is no network, so no package can be installed. Use those that are here."
_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|micromamba|apt|apt-get)\s+(-\S+\s+)*install\b")
_BARE_MAGIC = re.compile(r"(ls|pwd|cd|cat|pip|env|who|whos)( .*)?")
_CO_COROUTINE = 0x80
_PANDAS_CONSOLE = "pandas.io.formats.console"


class Interpreter:
    """Runs cells in one namespace."""

    def __init__(self) -> None:
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = self._main.__dict__
        vars(builtins).update(display=self._display, get_ipython=self._get_ipython)
        self._names: set[str] = set()
        self._shell: Any = None
        self._loop: Any = None
        self._pid = os.getpid()
        self._cells = 0
        self._running = False
        signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._running:
            raise KeyboardInterrupt

    def run(self, code: str) -> dict[str, Any]:
        self._cells += 1
        if "" not in sys.path:  # as in Jupyter, a cell can import a module that an earlier one wrote
            sys.path.append("")
        try:
            try:
                self._running = True
                self._execute(re.sub(r"(?m)^%matplotlib\b.*$", "", code))
            finally:
                self._running = False
        except BaseException as error:
            if os.getpid() != self._pid:
                self._end_fork(error)
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename not in self._names:
                frames = frames.tb_next
            return {"traceback": "".join(traceback.format_exception(type(error), error, frames))[-100_000:]}
        finally:
            _flush()
        if os.getpid() != self._pid:
            self._end_fork(SystemExit())
        return {}

    def call(self, function: str, arguments: dict[str, Any]) -> dict[str, Any]:
        module, name = function.split(":")
        try:
            try:
                self._running = True
                return {"value": getattr(importlib.import_module(module), name)(**arguments)}
            finally:
                self._running = False
        except (Exception, KeyboardInterrupt):
            return {"traceback": traceback.format_exc()}

    def _end_fork(self, error: BaseException) -> None:
        """A process that the cell forked has reached the cell's end. Only the session may answer the runner."""
        _flush()
        code = error.code if isinstance(error, SystemExit) else 1
        os._exit(code & 0xFF if isinstance(code, int) else int(code is not None))

    def _execute(self, code: str) -> None:
        name = self._name(code)
        tree = self._parse(code, name)
        last = tree.body[-1] if tree.body else None
        shown = last.value if isinstance(last, ast.Expr) and not code.rstrip().endswith(";") else None
        if shown is not None:
            tree.body.pop()
        self._evaluate(compile(tree, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True))
        if shown is not None:
            expression = ast.Expression(shown)
            value = self._evaluate(compile(expression, name, "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True))
            if value is not None:
                self.namespace["_"] = value
                print(repr(value))

    def _name(self, code: str) -> str:
        name = f"<cell {self._cells}>"
        if re.search(r"\bcache\s*=\s*True", code):  # Numba caches only a function whose source is in a file
            name = os.path.join(tempfile.gettempdir(), f"cell_{self._cells}.py")
            with open(name, "w", encoding="utf-8", errors="replace") as file:
                file.write(code)
        self._names.add(name)
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        return name

    def _parse(self, code: str, name: str) -> ast.Module:
        bare = _BARE_MAGIC.fullmatch(code.strip())
        if bare and bare[1] not in self.namespace and "=" not in code and self._ipython():
            code = f"%{code.strip()}"
        try:
            return ast.parse(code, name)
        except SyntaxError:
            if self._ipython() is None:
                raise
        code = str(self._shell.transform_cell(code))
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        return ast.parse(code, name)

    def _evaluate(self, code: CodeType) -> Any:
        value = eval(code, self.namespace)
        if not code.co_flags & _CO_COROUTINE:
            return value
        self._loop = self._loop or importlib.import_module("asyncio").new_event_loop()
        return self._loop.run_until_complete(value)

    def _display(self, *values: object, **_: object) -> None:
        for value in values:
            print(repr(value))

    def _get_ipython(self) -> Any:
        """To print a table, pandas asks only whether this is a notebook's kernel, and that is not worth the import."""
        return self._shell if sys._getframe(1).f_globals.get("__name__") == _PANDAS_CONSOLE else self._ipython()

    def _ipython(self) -> Any:
        """IPython's shell, which shares the cells' variables, or None where it is not installed."""
        if self._shell is None:
            with contextlib.suppress(ImportError):
                self._shell = _new_shell(self._main)
        return self._shell


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):  # the cell may have closed or replaced it
            stream.flush()


def _new_shell(main: ModuleType) -> Any:
    base: Any = importlib.import_module("IPython.core.interactiveshell").InteractiveShell

    class Shell(base):  # type: ignore[misc]
        def system(self, command: str) -> None:
            """IPython's own needs a terminal."""
            if _INSTALLS.search(command):
                print(NO_NETWORK)
                return
            _flush()
            shell = "/bin/bash" if os.path.exists("/bin/bash") else None
            self.user_ns["_exit_code"] = subprocess.call(self.var_expand(command, 1), shell=True, executable=shell)

        def enable_gui(self, gui: object = None) -> None:
            """Matplotlib asks for this, and there is no screen."""

        def init_virtualenv(self) -> None:
            """The import path is settled."""

    config = importlib.import_module("traitlets.config").Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor" if sys.modules["IPython"].version_info[0] >= 9 else "NoColor"
    kept: dict[str, Any] = {name: main.__dict__[name] for name in ("_", "In", "Out") if name in main.__dict__}
    shell = Shell.instance(config=config, user_module=main, user_ns=main.__dict__)
    main.__dict__.update(kept, exit=sys.exit, quit=sys.exit)
    pip = f"{sys.executable} -m pip"
    shell.register_magic_function(lambda line: shell.system(f"{pip} {line}"), magic_name="pip")
    for name in ("conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda _: print(NO_NETWORK), magic_name=name)
    return shell
