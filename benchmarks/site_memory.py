"""Score bodies with and without site memory, taking the corpus's pages in their listed order."""

from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import get_args

from benchmarks.folds import add_corpus_arguments, model_for
from corpus.pages import is_held_out, response_of
from corpus.score import Page, body_match, f1, pages
from scrapy_newsbody import Article, Options, extract
from scrapy_newsbody.options import RefinerName
from scrapy_newsbody.plugin.sites.memory import SiteMemory

Match = tuple[float, float]


def match(page: Page, article: Article) -> Match:
    return body_match(page.label, article.body if article.is_article else "")


def crawl(
    corpus: Iterable[Page], options: Options, models: Path | None
) -> dict[str, list[tuple[Match, Match]]]:
    """Return each page's precision and recall without and with memory, by set."""
    memory = SiteMemory()
    results: dict[str, list[tuple[Match, Match]]] = {}
    for page in corpus:
        url, response = page.label["url"], response_of(page)
        options = replace(options, model=model_for(page, models))
        plain = extract(response, options=options)
        article = extract(response, options=replace(options, exclude_lines=memory.lines(url)))
        if article.is_article:
            memory.learn(url, article.running_text)
        results.setdefault(page.group, []).append((match(page, plain), match(page, article)))
    return results


def row(name: str, results: list[tuple[Match, Match]]) -> str:
    changed = sum(before != after for before, after in results)
    sides = list(zip(*results, strict=True))
    scores = [mean(f1(*one) for one in side) for side in sides]
    recalls = [mean(recall for _, recall in side) for side in sides]
    cells = "".join(f"{off:11.4f}{on:9.4f}{on - off:+9.4f}" for off, on in (scores, recalls))
    return f"{name:14}{len(results):6}{changed:9}{cells}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--refiner", default=Options().refiner, choices=get_args(RefinerName))
    args = parser.parse_args()
    labelled = (page for page in pages(args.corpus) if "body" in page.label)
    chosen = filter(is_held_out, labelled) if args.held_out else labelled
    results = crawl(chosen, Options(refiner=args.refiner), args.models)
    if not results:
        parser.error(f"no labelled pages in {args.corpus}")
    results["all"] = [result for group in results.values() for result in group]
    measures = "".join(f"{name + ' off':>11}{'on':>9}{'change':>9}" for name in ("F1", "recall"))
    print(f"{'':14}{'pages':>6}{'changed':>9}{measures}")
    for name, group in results.items():
        print(row(name, group))


if __name__ == "__main__":
    main()
