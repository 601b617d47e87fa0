"""Score bodies from script state, and count the pages that state and paywalls change."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import mean

from tqdm import tqdm

from benchmarks.folds import add_corpus_arguments, model_for
from benchmarks.tables import print_table
from benchmarks.trials import cuts
from benchmarks.trust import MODERN, RUINED_F1
from corpus import score
from corpus.pages import NEWEST_SETS, is_held_out, response_of, sites_set_aside
from scrapy_newsbody import Options, extract

TEASER_PARAGRAPHS = 2
OUTCOMES = ("Pages", "Body from a script", "needs_browser", "Paywalled")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.script_state", description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--set-aside", action="store_true", help="use only the sites set aside")
    args = parser.parse_args()
    pages = [page for page in score.pages(args.corpus) if is_held_out(page) or not args.held_out]
    if args.set_aside:
        sites = sites_set_aside(score.pages(args.corpus))
        pages = [page for page in pages if page.label["site"] in sites]

    f1s = defaultdict(list)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for page in tqdm(pages, unit="page", disable=None):
        options = Options(model=model_for(page, args.models))
        outcomes[page.group].update(outcomes_of(page, options))
        is_news = page.group in (*MODERN, *NEWEST_SETS) and "body" in page.label
        for name, markup in trials_of(page) if is_news else ():
            article = extract(markup, page.label["url"], options)
            body = article.body if article.is_article else ""
            f1s[name].append(score.f1(*score.body_match(page.label, body)))

    rows = [
        [name, str(len(scores)), f"{mean(scores):.3f}", str(sum(f1 < RUINED_F1 for f1 in scores))]
        for name, scores in f1s.items()
    ]
    print_table(["Shown", "Pages", "F1", "Ruined"], rows)
    rows = [[group, *(str(found[name]) for name in OUTCOMES)] for group, found in outcomes.items()]
    print_table(["Set, unchanged", *OUTCOMES], rows)


def trials_of(page: score.Page) -> Iterator[tuple[str, str]]:
    """Yield the page's shell, if it has one, and the same with its story's opening left in."""
    for markup, _ in cuts.shell(page):
        yield "No body", markup
        if parsed := cuts.parsed(page):
            root, body = parsed
            for block in body[TEASER_PARAGRAPHS:]:
                block.drop_tree()
            yield "Two paragraphs", cuts.without_article_body(cuts.written(root))


def outcomes_of(page: score.Page, options: Options) -> list[str]:
    article = extract(response_of(page), options=options)
    assert article.origin
    extraction = article.origin.extraction
    found = (
        True,
        extraction.body is not extraction.page,
        article.drop_reason == "needs_browser",
        extraction.paywalled,
    )
    return [name for name, is_so in zip(OUTCOMES, found, strict=True) if is_so]


if __name__ == "__main__":
    main()
