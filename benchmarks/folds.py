"""Serve corpus pages to the extractor, each with a model that never saw its site."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from corpus.pages import fold_of, is_held_out
from corpus.score import Page
from scrapy_newsbody.extraction.refiners.learned import refiner as learned
from scrapy_newsbody.extraction.refiners.learned.model import Model


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", type=Path, help="a folder from `python -m training --folds`")
    parser.add_argument("--held-out", action="store_true", help=is_held_out.__doc__)


@contextmanager
def unseen(page: Page, models: Path | None) -> Iterator[None]:
    """Use, in place of the shipped model, the one of *models* that left out the page's site."""
    if models is None:
        yield
        return
    folds = _load(models)
    model = folds[fold_of(page.label["site"], len(folds))]
    with patch.object(learned, "shipped_model", lambda: model):
        yield


@cache
def _load(models: Path) -> list[Model]:
    return [Model.load(models / f"{fold}.npz") for fold in range(len(list(models.glob("*.npz"))))]
