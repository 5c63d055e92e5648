"""A task's Python file, read as text. It only ever runs in a sandbox."""

import ast
import pprint
import threading
from collections.abc import Mapping
from pathlib import Path

from bbcore.base import userfiles
from bbcore.base.errors import UsageError

TRAP_PREFIX = "trap_"
_ONE_PARSE = threading.Lock()  # in Python 3.11, two threads in ast.parse can raise SystemError


class TaskSource:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = userfiles.read_text(path)
        try:
            self._statements = _parse(self.text)
        except SyntaxError as error:
            raise UsageError(f"{path}, line {error.lineno}: {error.msg}.") from error
        except (RecursionError, MemoryError) as error:
            raise UsageError(f"{path}: it is nested too deep for Python.") from error
        self._functions = _functions_in(self._statements)
        if "solve" not in self._functions or not self.traps:
            raise UsageError(f"{path} must define solve(p) and at least one {TRAP_PREFIX}NAME(p).")

    @property
    def method(self) -> str:
        """The docstring of its solution."""
        return ast.get_docstring(self._functions["solve"]) or ""

    @property
    def traps(self) -> dict[str, str]:
        """Each trap's name, with its docstring."""
        return {
            name.removeprefix(TRAP_PREFIX): ast.get_docstring(node) or ""
            for name, node in self._functions.items()
            if name.startswith(TRAP_PREFIX)
        }

    def cells(self, function: str, parameters: Mapping[str, object]) -> list[str]:
        """Two cells: the code that `function` needs, and a call that prints its answer."""
        unused = set(self._functions)
        reached = [self._functions[function], *(n for n in self._statements if not isinstance(n, ast.FunctionDef))]
        unused.remove(function)
        for statement in reached:
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and node.id in unused:
                    unused.remove(node.id)
                    reached.append(self._functions[node.id])
        lines = self.text.split("\n")
        dropped = {number for name in unused for number in _line_numbers(self._functions[name], lines)}
        definitions = "\n".join(line for number, line in enumerate(lines, 1) if number not in dropped)
        arguments = pprint.pformat(dict(parameters), width=100, sort_dicts=False)
        call = f"from bbcore import kit\n\np = {arguments}\nkit.print_answer({function}(p))"
        return [definitions.strip(), call]


def method_in(cell: str) -> str:
    """The same as `TaskSource.method`, from the first of a solution's stored cells."""
    try:
        solve = _functions_in(_parse(cell)).get("solve")
    except (SyntaxError, ValueError):  # a run from a newer Python, or a damaged one
        return ""
    return (solve and ast.get_docstring(solve)) or ""


def _parse(code: str) -> list[ast.stmt]:
    with _ONE_PARSE:
        return ast.parse(code).body


def _functions_in(statements: list[ast.stmt]) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}


def _line_numbers(function: ast.FunctionDef, lines: list[str]) -> range:
    """The function's lines, with its decorators and the blank lines after it."""
    last = function.end_lineno or function.lineno
    while last < len(lines) and not lines[last].strip():
        last += 1
    return range(min([function.lineno, *(node.lineno for node in function.decorator_list)]), last + 1)
