"""Corpus pages as a crawl would get them, and the division of their sites into folds."""

from collections.abc import Iterable
from zlib import crc32

from scrapy.http import HtmlResponse

from corpus.score import Page

NEWEST_SETS = ("broad-news", "asian-news", "hard-news", "other-pages")


def response_of(page: Page) -> HtmlResponse:
    charset = page.label.get("encoding")
    headers = {"Content-Type": f"text/html; charset={charset}" if charset else "text/html"}
    url = page.label["url"] if "://" in page.label["url"] else "http://unknown.example/"
    return HtmlResponse(url, body=page.html(), headers=headers)


def fold_of(site: str, folds: int) -> int:
    return crc32(site.encode()) % folds


def sites_set_aside(pages: Iterable[Page]) -> set[str]:
    """Return the third of the newest sets' sites that no model is trained on.

    Their errors are never read, so they show what a change does on new sites. A site that is also
    in an older set is not among them.
    """
    newest, older = set[str](), set[str]()
    for page in pages:
        (newest if page.group in NEWEST_SETS else older).add(page.label["site"])
    return {site for site in newest - older if fold_of(site, 3) == 0}


def is_held_out(page: Page) -> bool:
    """Use only the half of the sites on which no rule for metadata or site memory was tuned."""
    return fold_of(page.label["site"], 2) == 1


def is_unseen(page: Page) -> bool:
    """Score metadata on the quarter of the sites whose errors were never read."""
    return fold_of(page.label["site"], 4) == 3
