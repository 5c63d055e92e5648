"""Tool calls that solve the suite's tasks from their instructions alone.

A script yields (specialist, tool, arguments), is sent each result, and returns the fields. It only copies values.
It is named after its task, and takes only those parameters that the instruction states.
"""

import importlib
import pkgutil

RECORDING, HYPNOGRAM = "input/recording.edf", "input/hypnogram.edf"
SESSIONS = ("input/recording_A.edf", "input/recording_B.edf")


def column(result, name):
    return [row[result["columns"].index(name)] for row in result["rows"]]


def cell(result, name):
    return column(result, name)[0]


def edges(band):
    return f"{band['name']}:{band['low']}-{band['high']}"


def call(specialist, tool, source=None, **arguments):
    """One call. `source` is the earlier result to work on."""
    return specialist, tool, {"source": source["handle"], **arguments} if source else arguments


def scripts():
    """Every function of this package's modules, by name. Those of helpers begin with an underscore."""
    modules = [importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")]
    return {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }
