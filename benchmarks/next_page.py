"""How often `next_page` is right on real pagers, and how often a single page is given one.

usage: python -m benchmarks.next_page CORPUS_DIR [--errors]

Some pages that are labelled as single do have a next page, so that count is an upper bound.
"""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

from w3lib.url import canonicalize_url

from benchmarks.tables import print_table
from corpus.pages import is_held_out, response_of
from corpus.score import Page, pages
from scrapy_newsbody import LimitExceeded, extract

# The usual split leaves only three real pagers to tune on.
ALSO_TUNED_ON = ("24", "alfahir")


def is_unseen(page: Page) -> bool:
    return is_held_out(page) and page.label["site"] not in ALSO_TUNED_ON


def kind_of(page: Page) -> str:
    if "next_page" in page.label:
        return "has a next page" if page.label["next_page"] else "is a last page"
    return "is a single-page article" if page.label["article"] else "is a listing"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--errors", action="store_true", help="list those of the tuning sites")
    args = parser.parse_args()
    results = defaultdict(list)
    for page in pages(args.corpus):
        try:
            found = extract(response_of(page)).next_page or ""
        except LimitExceeded:
            found = ""
        is_right = canonicalize_url(found) == canonicalize_url(page.label.get("next_page", ""))
        results[kind_of(page), "held out" if is_unseen(page) else "tuning"].append(is_right)
        if args.errors and not is_right and not is_unseen(page):
            print(page.group, page.label["id"], page.label["url"], "->", found)
    rows = [[*key, str(len(hits)), str(sum(hits))] for key, hits in sorted(results.items())]
    print_table(["The page", "Sites", "Pages", "Right"], rows)


if __name__ == "__main__":
    main()
