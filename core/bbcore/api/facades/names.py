"""Names for the shell's completion. They come from listing folders, since loading what they name takes seconds."""

from pathlib import Path

from bbcore.base import locations
from bbcore.models.baseline_names import BASELINES


def runs() -> list[str]:
    return sorted(path.parent.name for path in locations.runs().glob("[!.]*/run.json"))


def tasks() -> list[str]:
    return sorted(path.stem for path in locations.shipped("tasks").rglob("[!.]*.yaml"))


def datasets() -> list[str]:
    folders = locations.shipped("datasets"), locations.data() / "datasets"
    return sorted({path.stem for folder in folders for path in folder.glob("[!.]*.yaml")})


def models() -> list[str]:
    """The aliases and the baselines."""
    import yaml

    try:
        aliases = list(yaml.safe_load((locations.home() / "bbtui.yaml").read_bytes())["models"])
    except (OSError, yaml.YAMLError, KeyError, TypeError, RecursionError):
        aliases = []
    return [*map(str, aliases), *BASELINES]


def outline_path() -> Path:
    return locations.data() / "completion.json"
