"""`journal-summary.bin`: the start of a journal as columns, which load far faster than its lines are parsed.

It is used only if its own checksum, the journal's bytes and the fields of a record are all what they were when it was
written. It holds a checksum, a line of JSON, and then the arrays and the lists in JSON that the line describes.
"""

import json
import re
import shutil
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from bbcore.base.files import digest, replacing
from bbcore.base.lazy_numpy import np
from bbcore.store.columns import Column
from bbcore.store.formats import TryRecord
from bbcore.store.lines import Position, checksum_of
from bbcore.store.tries import AMOUNTS, FIELDS, ROLES, Tries

NAME = "journal-summary.bin"
_VERSION = 1
"""Raise it if the layout changes, or if a validator of `TryRecord` gives other values."""
_PLAIN = {str, int, float, bool, type(None)}
_CHECKSUM_BYTES = 4
_ALIGNMENT = 8


class Summary(NamedTuple):
    tries: Tries
    end: Position
    """How much of the journal it stands for."""
    unreadable: list[int]


def read_summary(journal: Path) -> Summary | None:
    """None if there is none that can be believed."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        data = journal.with_name(NAME).read_bytes()
        if data[:_CHECKSUM_BYTES] != zlib.crc32(memoryview(data)[_CHECKSUM_BYTES:]).to_bytes(_CHECKSUM_BYTES):
            return None
        start = data.index(b"\n", _CHECKSUM_BYTES) + 1
        header = json.loads(data[_CHECKSUM_BYTES:start])
        if header["layout"] != _layout():
            return None
        if checksum_of(journal, (end := Position(*header["end"])).offset) == end.checksum:
            return Summary(_decoded(header, data, start), end, header["unreadable"])
    return None


def write_summary(journal: Path, summary: Summary) -> None:
    """A folder that cannot be written goes without, and so does one whose disk has little room left for the run."""
    with suppress(OSError):
        if shutil.disk_usage(journal.parent).free < 4 * summary.end.offset:
            return
        with replacing(journal.with_name(NAME)) as partial, partial.open("wb") as file:
            data = _encoded(summary)
            file.writelines([zlib.crc32(data).to_bytes(_CHECKSUM_BYTES), data])


@cache
def _layout() -> str:
    """The schema has every field, type, default and validator of a record, and some addresses in memory."""
    return digest(_VERSION, re.sub(r"0x[0-9a-f]+|:\d{6,}", "", repr(TryRecord.__pydantic_core_schema__)))


def _encoded(summary: Summary) -> bytes:
    parts, columns = [summary.tries.usage.astype("<f8").tobytes()], []
    for column in map(summary.tries.columns.__getitem__, FIELDS):
        values = to_json(column.values, inf_nan_mode="constants")
        parts += [_padded(column.codes.tobytes()), _padded(values)]
        columns.append((column.codes.dtype.str, *map(len, parts[-2:]), set(map(type, column.values)) <= _PLAIN))
    header = {"layout": _layout(), "end": summary.end, "unreadable": summary.unreadable, "rows": len(summary.tries)}
    line = _padded(json.dumps(header | {"columns": columns}).encode(), _CHECKSUM_BYTES + 1)
    return b"".join([line, b"\n", *parts])


def _padded(data: bytes, beside: int = 0) -> bytes:
    """numpy is slow on an array that starts at an odd place."""
    return data + b" " * (-(len(data) + beside) % _ALIGNMENT)


def _decoded(header: dict[str, Any], data: bytes, start: int) -> Tries:
    rows, columns = header["rows"], {}
    usage = np.frombuffer(data, "<f8", len(ROLES) * len(AMOUNTS) * rows, start)
    start += usage.nbytes
    for name, (kind, code_bytes, value_bytes, is_plain) in zip(FIELDS, header["columns"], strict=True):
        text = data[start + code_bytes : start + code_bytes + value_bytes]
        values = from_json(text, cache_strings=False) if is_plain else _adapter(name).validate_json(text)
        columns[name] = Column(values, np.frombuffer(data, kind, rows, start))
        start += code_bytes + value_bytes
    return Tries(columns, usage.reshape(len(ROLES), len(AMOUNTS), rows))


def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(list[TryRecord.model_fields[name].rebuild_annotation()])  # type: ignore[misc,arg-type]
