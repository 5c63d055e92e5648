"""Listing an attempt's files, and saving copies of them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bbcore.base.errors import UsageError
from bbcore.store.folder import RunFolder
from bbcore.triage.api import with_id
from bbcore.triage.previews import Previewer
from bbcore.triage.try_files import File, files_of


def attempt_files(folder: RunFolder, attempt: str, output: Path | None) -> list[dict[str, Any]]:
    found, *others = with_id(folder.journal().attempts.values(), attempt, folder.name)
    if others:
        raise UsageError(f"Several attempts' ids begin with {attempt!r}. `bbtui show {folder.name}` lists them.")
    kept = folder.try_folder(found.record.attempt, found.record.number)
    files = files_of(kept, kept.submission(), folder.instance(found.record.instance))
    if output:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own loop is already running
            files = thread.submit(asyncio.run, _saved(files, found.record.attempt, output)).result()
    return [
        {
            "role": file.role,
            "name": file.name,
            "path": None if file.absent or file.drawn_for else str(file.path),
            "absent": file.absent or ("drawn only when it is saved or previewed" if file.drawn_for else None),
        }
        for file in files
    ]


async def _saved(files: list[File], attempt: str, output: Path) -> list[File]:
    previewer = Previewer()

    async def saved(file: File) -> File:
        if file.absent or file.role == "input":
            return file
        try:
            await previewer.path_of(file)
        except UsageError as error:  # a figure that cannot be drawn stops no other file
            return file._replace(absent=str(error))
        return file._replace(path=await previewer.save(file, attempt, output), drawn_for=None)

    try:
        return [await saved(file) for file in files]
    finally:
        await previewer.close()
