"""Score the extractor on trials made from the modern news pages."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean

from tqdm import tqdm

from benchmarks.folds import add_corpus_arguments, model_for
from benchmarks.tables import print_table
from benchmarks.trials.cuts import required
from benchmarks.trials.pages import KINDS, trials_of
from benchmarks.trials.writer import Donors
from benchmarks.trust import MODERN, RUINED_F1
from corpus import score
from corpus.pages import is_held_out
from scrapy_newsbody import Options, extract


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trials", description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--sample", type=int, metavar="N", help="start from N pages, not all")
    parser.add_argument(
        "--only", action="append", choices=[*KINDS, "comments"], help="may be repeated"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="write the ruined pages here")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    kinds = [kind for kind in KINDS if kind.startswith(tuple(args.only or KINDS))]
    corpus = list(score.pages(args.corpus))
    donors = Donors(corpus)
    pages = [page for page in corpus if page.group in MODERN]
    pages = [page for page in pages if is_held_out(page) or not args.held_out]
    Random(args.seed).shuffle(pages)

    results = defaultdict(list)
    for page in tqdm(pages[: args.sample], unit="page", disable=None):
        options = Options(model=model_for(page, args.models))
        for kind, length, (markup, label) in trials_of(page, kinds, donors, args.seed):
            article = extract(markup, label["url"], options)
            body = article.body if article.is_article else ""
            f1 = score.f1(*score.body_match(label, body))
            results[kind, length].append((f1, not body))
            if args.save and f1 < RUINED_F1:
                save(args.save / f"{kind}-{length}-{label['id']}", markup, label, body)

    rows = []
    for kind, length in sorted(results, key=lambda key: KINDS.index(key[0])):
        f1s, dropped = zip(*results[kind, length], strict=True)
        ruined = mean(f1 < RUINED_F1 for f1 in f1s)
        figures = [f"{mean(f1s):.3f}", f"{ruined:.1%}", f"{mean(dropped):.1%}"]
        rows.append([kind, length, str(len(f1s)), *figures])
    print_table(["Trial", "Story", "Pages", "F1", "Ruined", "Dropped"], rows)


def save(stem: Path, markup: str, label: score.Record, body: str) -> None:
    """Write the page, and beside it what was wanted and what was found."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    # The byte order mark overrules the charset that the page declares.
    stem.with_suffix(".html").write_text(markup, encoding="utf-8-sig")
    outcome = {"url": label["url"], "wanted": required(label), "found": body.split("\n\n")}
    text = json.dumps(outcome, ensure_ascii=False, indent=1)
    stem.with_suffix(".json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
