"""The command line with every command loaded, as completion needs it."""

from bbtui.cli.commands import COMMANDS, app_with

app = app_with(COMMANDS)
