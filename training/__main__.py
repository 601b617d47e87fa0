"""Train the learned refiner on a corpus folder, and write its model file."""

import argparse
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from corpus import score
from corpus.pages import fold_of, sites_set_aside
from scrapy_newsbody.refiners.learned.model import MODEL_PATH, save_model
from training.examples import Example, examples_of
from training.fit import STEPS, fit


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--output", type=Path, help="default: the package's own model")
    parser.add_argument("--seed", type=int, default=0, help="for the first weights and the batches")
    parser.add_argument("--data-seed", type=int, default=0, help="for variants and invented pages")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument(
        "--folds", type=int, help="write this many models into --output, each without some sites"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="FILE",
        help="keep the examples in this pickle file. Delete it to have them made again",
    )
    parser.add_argument("--processes", type=int, help="default: one for each core")
    args = parser.parse_args()
    if args.folds and not args.output:
        parser.error("--folds needs --output, a folder")
    if not any(score.pages(args.corpus)):
        parser.error(f"{args.corpus} has no labelled pages")
    return args


def load_examples(args: argparse.Namespace) -> list[Example]:
    if args.cache and args.cache.exists():
        print(f"Using the examples in {args.cache}")
        cached: list[Example] = pickle.loads(args.cache.read_bytes())
        return cached
    pages = list(score.pages(args.corpus, corrected=True))
    set_aside = sites_set_aside(pages)
    pages = [page for page in pages if page.label["site"] not in set_aside]
    with ProcessPoolExecutor(args.processes) as pool:
        by_page = pool.map(partial(examples_of, seed=args.data_seed), pages, chunksize=8)
        examples = [example for found in by_page for example in found]
    if not examples:
        raise SystemExit(f"No page of {args.corpus} holds the body that its label has.")
    if args.cache:
        args.cache.write_bytes(pickle.dumps(examples))
    return examples


def train(examples: list[Example], path: Path, seed: int, steps: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save_model(path, fit(examples, seed, steps))
    print(f"Wrote {path}, from {len({example.site for example in examples})} sites")


def main() -> None:
    args = parse_arguments()
    examples = load_examples(args)
    if not args.folds:
        train(examples, args.output or MODEL_PATH, args.seed, args.steps)
        return
    folds = range(args.folds)
    others = ([e for e in examples if fold_of(e.site, args.folds) != fold] for fold in folds)
    paths = (args.output / f"{fold}.npz" for fold in folds)
    with ProcessPoolExecutor(args.processes) as pool:
        list(pool.map(partial(train, seed=args.seed, steps=args.steps), others, paths))


if __name__ == "__main__":
    main()
