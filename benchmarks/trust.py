"""How often a story is ruined, dropped or not exact, and whether `confidence` shows it."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import mean
from typing import Any

import numpy as np

from benchmarks.tables import print_table
from corpus import score

MODERN = ("world-news", "english-news", "selector-news", "chinese-modern")
FRESH = ("wide-news", "site-runs")
BROAD = ("broad-news", "asian-news", "hard-news")
RUINED_F1 = 0.5
SIZES = (1, 50, 100, 200, 400, 800)
CONFIDENCES = (0.5, 0.8, 0.9, 0.95, 0.98)

Predictions = Mapping[str, Mapping[str, Any]]


def body_of(predictions: Predictions, page: score.Page) -> str:
    return predictions.get(page.label["id"], {}).get("body") or ""


def f1_scores(predictions: Predictions, pages: Iterable[score.Page]) -> np.ndarray:
    matches = (score.body_match(page.label, body_of(predictions, page)) for page in pages)
    return np.array([score.f1(*match) for match in matches])


def roc_area(is_positive: np.ndarray, values: np.ndarray) -> float:
    """Return the chance that a positive has a higher value than a negative."""
    differences = values[is_positive, None] - values[~is_positive]
    return float((np.sign(differences).mean() + 1) / 2)


def print_modern(
    by_extractor: Mapping[str, Predictions], labellings: Mapping[str, Sequence[score.Page]]
) -> None:
    rows, labelled = [], []
    for name, predictions in by_extractor.items():
        for labels, pages in labellings.items():
            if not (labelled := [page for page in pages if page.group in MODERN]):
                return
            f1s, groups = f1_scores(predictions, labelled), np.array([p.group for p in labelled])
            counts = [str((f1s < least).sum()) for least in (score.CLEAN_F1, RUINED_F1)]
            rows.append(
                [name, labels, *counts, *(f"{f1s[groups == g].mean():.3f}" for g in MODERN)]
            )
    print_table([f"{len(labelled)} modern pages", "Labels", "Not clean", "Ruined", *MODERN], rows)


def exact_share(predictions: Predictions, pages: Sequence[score.Page]) -> str:
    if not pages:
        return "-"
    return f"{mean(score.is_exact(page.label, body_of(predictions, page)) for page in pages):.1%}"


def print_broad(by_extractor: Mapping[str, Predictions], pages: Sequence[score.Page]) -> None:
    if not (broad := [page for page in pages if page.group in BROAD]):
        return
    chinese = [page for page in broad if page.label["language"] == "zh"]
    rows = (
        [
            name,
            exact_share(predictions, broad),
            exact_share(predictions, chinese),
            str((f1_scores(predictions, broad) < RUINED_F1).sum()),
        ]
        for name, predictions in by_extractor.items()
    )
    heading = [f"{len(broad)} broad pages", "Exact", f"Exact, of {len(chinese)} Chinese", "Ruined"]
    print_table(heading, rows)


def print_exact(
    by_extractor: Mapping[str, Predictions], labellings: Mapping[str, Sequence[score.Page]]
) -> None:
    """Print the share of bodies that have no stray line and lack no paragraph."""
    columns = {
        f"{len(chosen)} {news} pages, {labels} labels": chosen
        for news, groups in (("fresh", FRESH), ("modern", MODERN))
        for labels, pages in labellings.items()
        if (chosen := [page for page in pages if page.group in groups])
    }
    rows = (
        [name, *(exact_share(predictions, pages) for pages in columns.values())]
        for name, predictions in by_extractor.items()
    )
    if columns:
        print_table(["Exact", *columns], rows)


def print_drops(predictions: Predictions, pages: Sequence[score.Page]) -> None:
    sizes: dict[str, list[int]] = {}
    for page in pages:
        kind = "articles" if page.label["article"] else page.group
        sizes.setdefault(kind, []).append(predictions[page.label["id"]]["size"])
    rows = (
        [f"{len(found)} {kind}", *(f"{mean(n < least for n in found):.2%}" for least in SIZES)]
        for kind, found in sizes.items()
    )
    print_table(["Dropped at min_cluster_size", *map(str, SIZES)], rows)


def print_confidence(predictions: Predictions, pages: Sequence[score.Page]) -> None:
    labelled = [page for page in pages if "body" in page.label]
    for name, chosen in ("modern", [p for p in labelled if p.group in MODERN]), ("all", labelled):
        f1s = f1_scores(predictions, chosen)
        is_clean, is_ruined = f1s >= score.CLEAN_F1, f1s < RUINED_F1
        if is_clean.all() or not is_clean.any():
            continue
        values = np.array([predictions[page.label["id"]]["confidence"] or 0 for page in chosen])
        rows = (
            [f"{mask.sum()} {kind}", *(str((values[mask] < c).sum()) for c in CONFIDENCES)]
            for kind, mask in (("clean", is_clean), ("not clean", ~is_clean), ("ruined", is_ruined))
        )
        heading = f"{name}: ROC area {roc_area(is_clean, values):.3f}; confidence below"
        print_table([heading, *map(str, CONFIDENCES)], rows)
