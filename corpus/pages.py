"""Corpus pages as a crawl would get them, and the division of their sites into folds."""

from zlib import crc32

from scrapy.http import HtmlResponse

from corpus.score import Page


def response_of(page: Page) -> HtmlResponse:
    charset = page.label.get("encoding")
    headers = {"Content-Type": f"text/html; charset={charset}" if charset else "text/html"}
    url = page.label["url"] if "://" in page.label["url"] else "http://unknown.example/"
    return HtmlResponse(url, body=page.html(), headers=headers)


def fold_of(site: str, folds: int) -> int:
    return crc32(site.encode()) % folds


def is_held_out(page: Page) -> bool:
    """Use only the half of the sites on which no rule for metadata or site memory was tuned."""
    return fold_of(page.label["site"], 2) == 1


def is_unseen(page: Page) -> bool:
    """Score metadata on the quarter of the sites whose errors were never read."""
    return fold_of(page.label["site"], 4) == 3
