"""Decide whether a record in script state belongs to this page's story or to another one."""

from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import unquote

from scrapy_newsbody.page.identity import (
    SHORTEST_HEADLINE,
    Match,
    compare_any,
    compare_headlines,
    compare_urls,
)
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.page.values import LONGEST_VALUE, plain
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.values import Record, words_of
from scrapy_newsbody.text import letters
from scrapy_newsbody.urls import Address

SHORTEST_SLUG = 5
"""A shorter slug is a small number, which any record may have by chance."""
COMPARED_START = 20
MOST_VARIANTS = 10
MOST_MEMBERS = 300

_TITLE_WORDS = name_set("title headline headlines heading hed")
_LINK_WORDS = name_set("url uri href link permalink canonical slug path")
_STATUS_KEYS = ("status", "_status", "state", "post_status")
_UNPUBLISHED = ("draft", "DRAFT", "Draft", "auto-draft", "unpublished", "inherit")


class Proof:
    """Compares the records of a state with the headline and the URLs of one page."""

    def __init__(self, shown: ShownPage) -> None:
        declared = shown.declared
        self._topic = shown.topic
        self._declared_titles = {declared.social_title, declared.title} - {""}
        self.titles = self._declared_titles | {self._topic.heading} - {""}
        self._all_titles = " ".join(self.titles)
        urls = filter(None, [shown.url, *declared.meta(["og:url"]), *declared.links("canonical")])
        self.slugs = {slug: url for url in urls if len(slug := _slug(url)) >= SHORTEST_SLUG}
        """Maps the last part of each of the page's URLs to that URL."""
        # A state repeats its titles and links many times.
        self._compare_headlines = cache(compare_headlines)
        self._compare_urls = cache(compare_urls)

    def names_page(self, text: str) -> bool:
        """Return True if *text* is the page's headline, URL or slug."""
        if not SHORTEST_SLUG <= len(text) <= LONGEST_VALUE:
            return False
        if " " not in text and "#" not in text and self._is_link_here(text, is_exact=True):
            return True
        # Most strings are ruled out by their start, which is far quicker than a comparison.
        return (text[:3] in self._all_titles or "&" in text[:3]) and self._is_in(text, self.titles)

    def starts_like_description(self, text: str) -> bool:
        """Return True if *text* starts as the page's description does, and goes on."""
        description = self._topic.description
        is_longer = COMPARED_START <= len(description) < len(text) / 2
        return is_longer and description[:COMPARED_START] in text[:LONGEST_VALUE]

    def has_headline(self, record: Any) -> bool:
        return any(self._is_in(title, self.titles) for title in titles_of(record))

    def has_url(self, record: Any) -> bool:
        return any(map(self._is_link_here, _strings_under(record, _LINK_WORDS)))

    def is_this_story(self, record: Any) -> bool:
        """Return True if *record* has the page's headline, or its URL beside a rewritten one."""
        return self.has_headline(record) or (bool(titles_of(record)) and self.has_url(record))

    def is_surely_this_story(self, record: Record) -> bool:
        """Rule out a follow-up with a longer headline, and a column that repeats its headline."""
        if self.slugs and _strings_under(record, _LINK_WORDS):
            return self.has_url(record)
        headlines = {letters(title) for title in (self._topic.headline, *self.titles)}
        return any(letters(plain(title)) in headlines for title in titles_of(record))

    def is_other_story(self, record: Record) -> bool:
        """Return True for a draft, or if neither the title nor the link of *record* is ours."""
        titles = titles_of(record)
        if titles and _is_draft(record):
            return True
        if not titles or not _strings_under(record, _LINK_WORDS) or self.has_url(record):
            return False
        # The heading of a listing may be that of its first teaser, so only declared titles count.
        own = self._declared_titles if self.slugs else self.titles
        return not any(self._is_in(title, own) for title in titles)

    def has_other_headline(self, record: Any) -> bool:
        """Return True if *record* has a headline that is not the page's, even if it has no link."""
        titles = [title for title in titles_of(record) if _is_long(title)]
        return bool(titles) and not self.is_this_story(record)

    def _is_in(self, text: str, titles: set[str]) -> bool:
        match = _is_long(text) and compare_any(self._compare_headlines, [plain(text)], titles)
        return match is Match.SAME

    def _is_link_here(self, link: str, *, is_exact: bool = False) -> bool:
        """Return True if *link* leads to this page. Unless *is_exact*, the same ID is enough."""
        spelled = (unquote(link) if "%" in link else link).lower()
        if not any(map(spelled.__contains__, self.slugs)):  # Nearly every link ends here.
            return False
        return any(
            self._compare_urls(link, url) is not Match.DIFFERENT
            and (not is_exact or _slug(link) == slug)
            for slug, url in self.slugs.items()
            if slug in spelled
        )


def titles_of(record: Any) -> list[str]:
    return _strings_under(record, _TITLE_WORDS)


def _strings_under(record: Any, words: frozenset[str]) -> list[str]:
    """Return the short strings whose key has one of *words*, even in ``{"title": {"text": …}}``."""
    if not isinstance(record, dict) or len(record) > MOST_MEMBERS:
        return []
    found: list[Any] = []
    for key, value in record.items():
        if value and not words.isdisjoint(words_of(key)):
            is_wrapper = isinstance(value, dict) and len(value) <= MOST_VARIANTS
            found += value.values() if is_wrapper else [value]
    return [text for text in found if isinstance(text, str) and 0 < len(text) <= LONGEST_VALUE]


def _is_draft(record: Record) -> bool:
    is_flagged = record.get("draft") is True or record.get("isDraft") is True
    return is_flagged or any(record.get(key) in _UNPUBLISHED for key in _STATUS_KEYS)


def _is_long(title: str) -> bool:
    """Return False for a title that is short enough to be the name of a section."""
    return len(title.encode(errors="replace")) >= SHORTEST_HEADLINE


def _slug(url: str) -> str:
    with suppress(ValueError):
        return Address.of(url).path.rpartition("/")[2]
    return ""
