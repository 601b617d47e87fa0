"""Score and time this extractor beside its peers, on the same pages in one run."""

import argparse
import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time

from benchmarks.extractors import EXTRACTORS, Prediction
from benchmarks.folds import add_corpus_arguments, model_for
from benchmarks.tables import print_table
from benchmarks.trust import print_broad, print_confidence, print_drops, print_exact, print_modern
from corpus import score
from corpus.annotations import correct
from corpus.pages import is_held_out, is_unseen, response_of, sites_set_aside

WARM_UP_PAGES = 40

Predictions = Mapping[str, Prediction]


def run(
    names: Sequence[str], pages: Sequence[score.Page], models: Path | None
) -> tuple[dict[str, Predictions], Counter[str]]:
    """Return each extractor's predictions by page, and its CPU seconds."""
    predictions, seconds = defaultdict(dict), Counter()
    # Extractors take turns, so that a slow spell of the machine falls on all of them.
    for page in pages:
        response, model = response_of(page), model_for(page, models)
        for name in names:
            is_ours = name.startswith("newsbody")
            extractor = partial(EXTRACTORS[name], model=model) if is_ours else EXTRACTORS[name]
            began = process_time()
            try:
                predictions[name][page.label["id"]] = extractor(response)
            except Exception:
                if is_ours:
                    raise  # A peer that fails scores nothing; we must not fail.
            seconds[name] += process_time() - began
    return predictions, seconds


def print_bodies(results: Mapping[str, Mapping[str, Mapping[str, float]]]) -> None:
    def cell(result: Mapping[str, float]) -> str:
        return f"{result['f1']:.3f}" if "f1" in result else f"{result['dropped']:.0%} dropped"

    rows = ([name, *map(cell, sets.values())] for name, sets in results.items() if "+" not in name)
    if any("+" not in name for name in results):
        print_table(["F1", *next(iter(results.values()))], rows)


def print_metadata(results: Mapping[str, Mapping[str, Mapping[str, float]]]) -> None:
    results = {name: sets for name, sets in results.items() if "+" in name}
    rows = (
        [f"{field}, {group}", *(f"{sets[group][field]:.3f}" for sets in results.values())]
        for field in score.COMPARED_BY
        for group, result in next(iter(results.values()), {}).items()
        if field in result
    )
    print_table(["Right", *results], rows)


def print_speed(seconds: Mapping[str, float], pages: int) -> None:
    def row(name: str) -> list[str]:
        peer = seconds.get("trafilatura + metadata" if "+" in name else "trafilatura")
        ratio = f"{peer / seconds[name]:.1f}" if peer else "-"
        return [name, f"{1000 * seconds[name] / pages:.2f}", ratio]

    print_table(["Speed", "CPU ms a page", "times trafilatura's"], map(row, seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=EXTRACTORS, default=list(EXTRACTORS))
    parser.add_argument("--unseen", action="store_true", help=is_unseen.__doc__)
    parser.add_argument("--set-aside", action="store_true", help="use only the sites set aside")
    parser.add_argument("--every", type=int, default=1, help="take only every nth page")
    args = parser.parse_args()
    pages = list(score.pages(args.corpus))
    if args.set_aside:
        sites = sites_set_aside(pages)
        pages = [page for page in pages if page.label["site"] in sites]
    pages = [page for page in pages if is_held_out(page) or not args.held_out][:: args.every]
    if not pages:
        parser.error(f"{args.corpus} has no */labels.jsonl.gz")
    logging.disable()
    # A first run on a few pages pays for imports and for loading models.
    run(args.only, pages[:: 1 + len(pages) // WARM_UP_PAGES], args.models)
    predictions, seconds = run(args.only, pages, args.models)

    if not args.models and not args.set_aside:
        print("The shipped model may have been trained on these pages: see --models.\n")
    results = {name: score.score(found, pages) for name, found in predictions.items()}
    print_bodies({name: sets for name, sets in results.items() if name != "bare parse"})
    bodies = {name: found for name, found in predictions.items() if "+" not in name}
    bodies.pop("bare parse", None)
    corrected = [replace(page, label=correct(dict(page.label), page.path)) for page in pages]
    labellings = {"original": pages, "corrected": corrected}
    print_exact(bodies, labellings)
    print_modern(bodies, labellings)
    print_broad(bodies, pages)
    if args.unseen:
        pages_of_metadata = [page for page in pages if is_unseen(page)]
        results = {n: score.score(found, pages_of_metadata) for n, found in predictions.items()}
    print_metadata(results)
    if "newsbody" in predictions:
        print_drops(predictions["newsbody"], pages)
        print_confidence(predictions["newsbody"], pages)
    print_speed(seconds, len(pages))


if __name__ == "__main__":
    main()
