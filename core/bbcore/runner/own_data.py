"""A user's own recordings reach a model's provider only where the user has named their dataset."""

from collections.abc import Iterable

from bbcore.base.errors import UsageError
from bbcore.models.baseline_names import is_baseline
from bbcore.recordings.datasets.cards import load_cards, shipped_cards
from bbcore.recordings.datasets.local_copy import Recording
from bbcore.runner.spec import NO_JUDGE, RunSpec
from bbcore.scoring.parser import RULES
from bbcore.store.folder import RunFolder


def calls_a_model(spec: RunSpec) -> bool:
    """A parser or a judge reads even a baseline's results and figures."""
    return not all(map(is_baseline, spec.models)) or bool({spec.parser, spec.judge} - {None, RULES, NO_JUDGE})


def without_private(recordings: list[Recording]) -> list[Recording]:
    """A copy of one of our open recordings stays."""
    known = _open_files() if any(one.tier == "own" for one in recordings) else set()
    return [one for one in recordings if one.tier != "own" or known.issuperset(one.files.values())]


def private_among(datasets: Iterable[str]) -> list[str]:
    """Those that hold recordings of the user's own. One that has been removed since is taken to."""
    cards, known = load_cards(), _open_files()
    return [
        name
        for name in dict.fromkeys(datasets)
        if not (card := cards.get(name)) or (card.tier == "own" and any(f.sha256 not in known for f in card.files()))
    ]


def unnamed_datasets(folder: RunFolder) -> list[str]:
    """The user's own datasets that joined this run by themselves, and have not been named since."""
    manifest = folder.manifest
    unnamed = manifest.unnamed_datasets
    if unnamed is None:
        is_ours = not (manifest.official_root or manifest.imported_from or manifest.spec.get("datasets"))
        unnamed = private_among(one.dataset for one in folder.instances()) if is_ours else []
    return [name for name in unnamed if name not in folder.allowance().datasets]


def require_named(folder: RunFolder, datasets: Iterable[str]) -> None:
    """Before a real model gets instances of these datasets from this run."""
    if unnamed := sorted(set(unnamed_datasets(folder)).intersection(datasets)):
        flags = " ".join(f"--dataset {name}" for name in unnamed)
        raise UsageError(
            f"Run {folder.name!r} holds your own recordings ({', '.join(unnamed)}), which a model's provider would "
            f"see. To allow that: bbtui adjust {folder.name} {flags}"
        )


def _open_files() -> set[str]:
    return {file.sha256 for card in shipped_cards().values() for file in card.files()}
