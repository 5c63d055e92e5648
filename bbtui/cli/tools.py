"""`bbtui tools`. `bbcore.tools` is loaded on first use, since it brings in SciPy and pandas."""

import json
from typing import Annotated, Any

import typer

import bbcore
from bbcore import UsageError
from bbtui.cli.output import AsJson, print_json, print_table, say
from bbtui.formatting import text

app = typer.Typer(help="The analysis tools of BrainAgent, by hand.")

_THEN = "then"
_ROW_KEYS = ("columns", "rows")


@app.command("list")
def list_tools(
    names: Annotated[list[str] | None, typer.Argument(metavar="[TOOL]...", help="Show these in full.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tools, or show the arguments of some."""
    for problem in bbcore.tools.problems():
        say(problem)
    chosen = bbcore.tools.list(*names or ())
    if as_json:
        print_json(chosen)
    elif names:
        for tool in chosen:
            _print_tool(tool)
    else:
        rows = [(tool["name"], _specialists(tool), tool["description"].partition("\n")[0]) for tool in chosen]
        print_table(("tool", "specialists", "summary"), rows)


@app.command("call")
def call_tools(
    words: Annotated[list[str], typer.Argument(metavar="TOOL [KEY=VALUE | JSON]... [then TOOL ...]")],
    as_json: AsJson = False,
    every: Annotated[bool, typer.Option("--all", help="Print every call's result, not only the last.")] = False,
) -> None:
    """Call a tool, or several joined by `then`.

    A file's path can stand in for a handle. A call that names no source gets the latest result that suits it, and
    the results are r1, r2 and so on. For example:

    bbtui tools call spectrum source=rest.edf channels=O1,O2 then band_power bands=alpha:8-13
    """
    calls = [(name, _arguments(rest)) for name, *rest in _split(words)]
    bbcore.tools.list(*(name for name, _ in calls))  # an unknown name stops the line before any call writes a file
    results = [bbcore.tools.call(*call) for call in calls][0 if every else -1 :]
    if as_json:
        print_json(results if every else results[0])
        return
    for result in results:
        _print_result(result)


def _split(words: list[str]) -> list[list[str]]:
    calls: list[list[str]] = [[]]
    for word in words:
        if word == _THEN:
            calls.append([])
        else:
            calls[-1].append(word)
    if not all(calls):
        raise UsageError(f"`{_THEN}` must stand between two calls.")
    return calls


def _arguments(words: list[str]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for word in words:
        if word.lstrip().startswith("{"):
            try:
                given = json.loads(word)
            except ValueError as error:
                raise UsageError(f"{word} is not JSON: {error}.") from error
        elif "=" in word:
            given = dict([word.split("=", 1)])
        else:
            raise UsageError(f"Write {word!r} as key=value, or put `{_THEN}` before it if it is a tool.")
        if repeated := arguments.keys() & given.keys():
            raise UsageError(f"{repeated.pop()} is given twice. Write a list as key=a,b.")
        arguments |= given
    return arguments


def _specialists(tool: dict[str, Any]) -> str:
    return "all" if len(tool["specialists"]) == 4 else ", ".join(tool["specialists"])


def _print_tool(tool: dict[str, Any]) -> None:
    print(text.clean(f"{tool['name']} ({_specialists(tool)})\n{tool['description']}\n"))
    schema, rows = tool["parameters"], []
    for name, argument in schema["properties"].items():
        entry = argument.get("items", argument)
        takes = argument.get("description") or " | ".join(map(str, entry.get("enum", [entry["type"]])))
        default = "required" if name in schema["required"] else argument.get("default", "")
        rows.append((name, f"list of {takes}" if "items" in argument else takes, default))
    print_table(("argument", "takes", "default"), rows)


def _print_result(result: dict[str, Any]) -> None:
    for key, value in result.items():
        if key not in _ROW_KEYS:
            print(text.clean(f"{key}: {_worded(value)}"))
    if "rows" in result and "columns" in result:
        print_table(
            [text.clean(name) or " " for name in result["columns"]], ([*map(_worded, row)] for row in result["rows"])
        )


def _worded(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_worded(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_worded, value))
    return text.NOTHING if value is None else str(value)
