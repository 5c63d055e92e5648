"""Which transcripts a scan will read, and what that will cost. No model is called."""

from dataclasses import dataclass
from typing import Any

from bbcore.base.errors import UsageError
from bbcore.base.files import valid_text
from bbcore.models.baseline_names import is_baseline
from bbcore.models.client import Usage
from bbcore.models.config import ModelSettings, load_dotenv
from bbcore.models.listing import price_of
from bbcore.models.registry import require_key, resolve_model
from bbcore.runner import own_data
from bbcore.runner.budget import require_prices
from bbcore.runner.plan import configuration
from bbcore.scan.prompts import MOST_CHARACTERS, causes_with, reading_of, request_for
from bbcore.store.folder import RunFolder
from bbcore.store.formats import TryRecord
from bbcore.triage import filters
from bbcore.triage.facts import is_failure
from bbcore.triage.review import Review

_SAMPLE = 200
_CHARACTERS_A_TOKEN = 3
"""Assumed. Code and numbers take more tokens than prose."""
_TOKENS_OUT = 200
_MOST_OWN_LABELS = 20


@dataclass(frozen=True)
class ScanPlan:
    folder: RunFolder
    model: str
    settings: ModelSettings
    question: str | None
    causes: dict[str, str]
    chosen: list[TryRecord]
    """All that pass the filter."""
    to_read: list[TryRecord]
    already_read: int
    again: bool
    budget: float | None
    concurrency: int
    usage: Usage
    """An estimate."""

    def as_json(self) -> dict[str, Any]:
        counts = {"to_read": len(self.to_read), "already_read": self.already_read}
        estimate = {"tokens": self.usage.tokens, "dollars": self.usage.cost}
        return {"run": self.folder.name, "model": self.model, "question": self.question, **counts, "estimate": estimate}


def plan_scan(
    folder: RunFolder,
    model: str,
    *,
    ask: str | None = None,
    where: str = "",
    limit: int | None = None,
    again: bool = False,
    budget: float | None = None,
    concurrency: int = 4,
    api_base: str | None = None,
    api_key_env: str | None = None,
) -> ScanPlan:
    for name, value in {"limit": limit, "budget": budget, "concurrency": concurrency}.items():
        if value is not None and not value > 0:
            raise UsageError(f"--{name} must be above 0.")
    question = None if ask is None else " ".join(valid_text(ask).split())
    if question == "":
        raise UsageError("The question is empty. Leave out --ask to get the cause of each failure.")
    settings, review = _settings(folder, model, api_base, api_key_env), Review(folder)
    if budget:
        require_prices({model: settings})
    passing = (one.record for one in filters.arrange(folder.journal().attempts.values(), where, None, review))
    chosen = [record for record in passing if question or is_failure(record)]
    own_data.require_named(folder, {record.dataset for record in chosen})
    unread = [record for record in chosen if again or not is_read(record, review, model, question)]
    labels = dict.fromkeys(entry.text for entry in reversed(review.labels.values()))
    causes, to_read = causes_with(list(labels)[:_MOST_OWN_LABELS]), unread[:limit]
    usage = _estimate(folder, to_read, question, causes, settings)
    concurrency, read = min(concurrency, settings.concurrency or concurrency), len(chosen) - len(unread)
    return ScanPlan(folder, model, settings, question, causes, chosen, to_read, read, again, budget, concurrency, usage)


def is_read(record: TryRecord, review: Review, model: str, question: str | None) -> bool:
    return any((one.model, one.question) == (model, question) for one in review.scans.about(record))


def _settings(folder: RunFolder, model: str, api_base: str | None, api_key_env: str | None) -> ModelSettings:
    """A model of the run is reached as the run reached it, unless someone else wrote those settings."""
    if is_baseline(model):
        raise UsageError("A baseline cannot read transcripts. Name a real model with -m.")
    manifest = folder.manifest
    config, _ = configuration()
    is_ours = model in manifest.stored_models and not manifest.from_bundle
    if is_ours and model not in config.models and not (api_base or api_key_env):
        load_dotenv(*manifest.dotenv_folders)
        require_key(model, settings := manifest.models[model])
        return settings
    return resolve_model(model, config, api_base, api_key_env)


def _estimate(
    folder: RunFolder, records: list[TryRecord], question: str | None, causes: dict[str, str], settings: ModelSettings
) -> Usage:
    sample = records[:: len(records) // _SAMPLE + 1]
    requests = (request_for(reading_of(folder, record), question, causes, MOST_CHARACTERS)[0] for record in sample)
    characters = sum(len(message["content"]) for request in requests for message in request.messages)
    read = round(characters / _CHARACTERS_A_TOKEN * len(records) / max(1, len(sample)))
    usage, price = Usage(read, _TOKENS_OUT * len(records)), price_of(settings)
    return Usage(usage.input, usage.output, cost=price.of(usage) if price else None)
