"""Standoff annotations: labels that point into their pages. docs/corpus.md gives the format."""

import gzip
import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from corpus.folder import hash_of, id_of, write_rows
from corpus.positions import flat_text, locate, spell

HEADER = {"version": 1}
SUFFIX = ".jsonl.gz"
SETS = Path(__file__).with_name("sets")
CORRECTIONS = Path(__file__).with_name("corrections.jsonl")
STRING_LISTS = ("body", "authors", "with", "without")

Label = dict[str, Any]
Annotation = dict[str, Any]


def read(path: Path) -> list[Annotation]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    header, *annotations = map(json.loads, content.splitlines())
    if header != HEADER:
        raise ValueError(f"{path} starts with {header}, and this code reads {HEADER}")
    return annotations


def read_sets(folder: Path) -> dict[str, list[Annotation]]:
    return {
        path.name.removesuffix(SUFFIX): read(path) for path in sorted(folder.glob(f"*{SUFFIX}"))
    }


def write_set(folder: Path, name: str, annotations: Iterable[Annotation]) -> None:
    write_rows(folder / f"{name}{SUFFIX}", [HEADER, *annotations])


def to_annotation(label: Mapping[str, Any], page: bytes, codec: str) -> Annotation:
    text = flat_text(page, codec)
    annotation = {"sha256": hash_of(page), "codec": codec, **label}
    del annotation["id"]
    return _convert_strings(annotation, lambda string: locate(string, text))


def to_label(annotation: Annotation, page: bytes) -> Label:
    label = {"id": id_of(annotation["sha256"]), **annotation}
    del label["sha256"]
    text = flat_text(page, label.pop("codec"))
    return _convert_strings(label, lambda pieces: spell(pieces, text))


def correct(label: Label, path: Path) -> Label:
    """Return *label*, with the corrected body if there is one for its page at *path*."""
    if correction := _corrections().get(label["id"]):
        return label | to_label(correction, gzip.decompress(path.read_bytes()))
    return label


@cache
def _corrections() -> dict[str, Annotation]:
    return {id_of(correction["sha256"]): correction for correction in read(CORRECTIONS)}


def _convert_strings(row: dict[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    converted = {key: list(map(convert, row[key])) for key in STRING_LISTS if key in row}
    if "title" in row:
        converted["title"] = convert(row["title"])
    return row | converted
