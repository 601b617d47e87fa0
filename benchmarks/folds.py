"""Score each corpus page with a model that never saw its site."""

import argparse
from functools import cache
from pathlib import Path

from corpus.pages import fold_of, is_held_out
from corpus.score import Page


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", type=Path, help="a folder from `python -m training --folds`")
    parser.add_argument("--held-out", action="store_true", help=is_held_out.__doc__)


def model_for(page: Page, models: Path | None) -> Path | None:
    """Return the one of *models* that left out the page's site, as the option ``model``."""
    if models is None:
        return None
    return models / f"{fold_of(page.label['site'], _count(models))}.npz"


@cache
def _count(models: Path) -> int:
    return len(list(models.glob("*.npz")))
