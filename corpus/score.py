"""Read the labelled pages and score an extractor's output on them.

A prediction is one JSON object a line: {"id": ..., "body": ...}, with "title",
"published" and "authors" where the extractor gives them. A page that was dropped has an empty body
or no line. docs/corpus.md defines the measures.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from corpus.annotations import correct
from corpus.folder import LABELS, page_path, read_labels

SHINGLE = 4
CLEAN_F1 = 0.9
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana, Han: a character is a token
MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c)[0] == "M")
TOKEN = re.compile(f"[{UNSPACED}]|(?:[^\\W{UNSPACED}]|[{MARKS}])+")

Record = Mapping[str, Any]


@dataclass(frozen=True)
class Page:
    group: str
    label: Record
    path: Path

    def html(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())


def pages(corpus: Path, corrected: bool = False) -> Iterator[Page]:
    """Yield the pages with their sources' labels, or with our corrections if *corrected*."""
    for labels in sorted(corpus.glob(f"*/{LABELS}")):
        folder = labels.parent
        for label in read_labels(folder):
            path = page_path(folder, label["id"])
            yield Page(folder.name, correct(label, path) if corrected else label, path)


def tokens(text: str) -> list[str]:
    return TOKEN.findall(unicodedata.normalize("NFKC", text).replace("\xad", "").casefold())


def shingles(paragraphs: Iterable[str]) -> Counter[tuple[str, ...]]:
    words = tokens("\n".join(paragraphs))
    starts = range(max(len(words) - SHINGLE + 1, 1) if words else 0)
    return Counter(tuple(words[i : i + SHINGLE]) for i in starts)


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def body_match(label: Record, body: str) -> tuple[float, float]:
    """Return the precision and recall of one body. Optional paragraphs count neither way."""
    optional = set(label.get("optional", ()))
    full = shingles(label["body"])
    core = shingles(p for i, p in enumerate(label["body"]) if i not in optional)
    found, required = shingles([body]), core & full
    right, wrong = (found & required).total(), (found - (core | full)).total()
    return right / max(right + wrong, 1), right / max(required.total(), 1)


def is_exact(label: Record, body: str) -> bool:
    """Tell whether a body has no stray line and lacks no paragraph, ignoring punctuation."""

    def all_in(lines: Iterable[str], text: str) -> bool:
        whole = "".join(tokens(text))
        return all("".join(tokens(line)) in whole for line in lines)

    required = [p for i, p in enumerate(label["body"]) if i not in label.get("optional", ())]
    return all_in(body.splitlines(), "\n".join(label["body"])) and all_in(required, body)


def snippet_counts(label: Record, body: str) -> Counter[str]:
    text = " ".join(body.split())
    counts: Counter[str] = Counter()
    for side in ("with", "without"):
        counts[side] = len(label[side])
        counts[f"found {side}"] = sum(" ".join(s.split()) in text for s in label[side])
    return counts


COMPARED_BY: dict[str, Callable[[Any], object]] = {
    "title": tokens,
    "published": lambda value: value[:10],
    "authors": lambda names: sorted(tokens(name) for name in names),
}


def score_group(labels: list[Record], predictions: Mapping[str, Record]) -> dict[str, float]:
    pairs = [(label, predictions.get(label["id"], {})) for label in labels]
    bodies = [(label, found.get("body") or "") for label, found in pairs]
    result = {"pages": len(pairs), "dropped": mean(not body for _, body in bodies)}
    if "body" in labels[0]:
        matches = [body_match(label, body) for label, body in bodies]
        result["precision"] = mean(p for p, _ in matches)
        result["recall"] = mean(r for _, r in matches)
        result["f1"] = mean(f1(*match) for match in matches)
        result["clean"] = mean(f1(*match) >= CLEAN_F1 for match in matches)
        result["exact"] = mean(is_exact(label, body) for label, body in bodies)
    elif "with" in labels[0]:
        n = sum((snippet_counts(label, body) for label, body in bodies), Counter())
        result["precision"] = n["found with"] / max(n["found with"] + n["found without"], 1)
        result["recall"] = n["found with"] / n["with"]
        result["f1"] = f1(result["precision"], result["recall"])
    for field, key in COMPARED_BY.items():
        hits = [
            key(found.get(field) or "") == key(label[field])
            for label, found in pairs
            if label.get(field)
        ]
        if hits:
            result[field] = mean(hits)
    return result


def score(predictions: Mapping[str, Record], among: Iterable[Page]) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for page in among:
        groups[page.group].append(page.label)
    return {group: score_group(labels, predictions) for group, labels in groups.items()}


def table(results: Mapping[str, Mapping[str, float]]) -> str:
    columns = ("f1", "precision", "recall", "clean", "exact", "dropped", *COMPARED_BY)
    rows = [f"{'':14}{'pages':>6}" + "".join(f"{c:>10}" for c in columns)]
    for group, result in results.items():
        cells = (f"{result[c]:10.3f}" if c in result else f"{'-':>10}" for c in columns)
        rows.append(f"{group:14}{result['pages']:6}" + "".join(cells))
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.score", description=__doc__)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--corrected", action="store_true", help="use the corrected labels")
    args = parser.parse_args()
    with args.predictions.open(encoding="utf-8") as lines:
        by_id = {row["id"]: row for row in map(json.loads, lines)}
    print(table(score(by_id, pages(args.corpus, args.corrected))))


if __name__ == "__main__":
    main()
