"""The files of one set in a corpus folder."""

import gzip
import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

LABELS = "labels.jsonl.gz"
ID_LENGTH = 12


def hash_of(page: bytes) -> str:
    return sha256(page).hexdigest()


def id_of(page_hash: str) -> str:
    return page_hash[:ID_LENGTH]


def page_path(folder: Path, page_id: str) -> Path:
    return folder / f"{page_id}.html.gz"


def read_labels(folder: Path) -> list[dict[str, Any]]:
    with gzip.open(folder / LABELS) as lines:
        return [json.loads(line) for line in lines]


def write_page(folder: Path, page: bytes) -> str:
    """Store *page*, and return its id."""
    page_id = id_of(hash_of(page))
    _write(page_path(folder, page_id), page)
    return page_id


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    _write(path, "".join(lines).encode())


def _write(path: Path, content: bytes) -> None:
    """Write the whole file or none of it, so that an interrupted run can be resumed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(gzip.compress(content, compresslevel=6, mtime=0))
    unfinished.replace(path)
