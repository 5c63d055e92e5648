"""The public API, which `bbcore` exports, and the `facades` through which `bbtui` reaches the rest of the engine.

Results are plain data, with the keys of the commands' `--json`.
"""
