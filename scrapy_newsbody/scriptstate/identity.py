"""Tell this page's story from the others in the same state, by its headline and its URL."""

import re
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from scrapy_newsbody.page.values import LONGEST_VALUE, plain
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.values import Object, words_of
from scrapy_newsbody.text import CJK, letters

# In bytes of UTF-8. A shorter title is a section's name, and a shorter slug is a small number.
SHORTEST_HEADLINE = 12
SHORTEST_SLUG = 5
# A title adds the site's name to the headline, which is still at least this share of it.
HEADLINE_SHARE = 0.4
COMPARED_START = 20
MOST_VARIANTS = 10
FEWEST_TERMS = 3
HEADLINE_ALONE_WEIGHT = 0.8
LEAST_RELEVANCE = 0.3
"""Text with a smaller share of the page's terms is about something else."""
SURE_RELEVANCE = 0.55
LONGEST_COMPARED = 200_000

_UNSPACED = f"{CJK}\u0e00-\u0e7f"  # and Thai
# The start of a longer word, which its inflections share, or a pair of ideographs or syllables.
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}|\b[^\W{_UNSPACED}]{{4,6}}))")
_TITLE_WORDS = frozenset({"title", "headline", "headlines", "heading", "hed"})
_LINK_WORDS = frozenset({"url", "uri", "href", "link", "permalink", "canonical", "slug", "path"})
_PATH = re.compile(r"(?:(?:\w+:)?//[^/?#]*)?([^?#]*)")
_PAGE_ENDING = re.compile(r"(?:/index|/amp)?(?:\.[a-z]{3,5})?/*$")


class Identity:
    """What a page is known by."""

    def __init__(self, shown: ShownPage) -> None:
        declared, block = shown.declared, shown.headline.block
        self.titles = [declared.social_title, declared.title]
        self.heading = "" if block is None else plain(shown.blocks.text(block))
        urls = [shown.url, *declared.meta(["og:url"]), *declared.links("canonical")]
        slugs = {_slug(url) for url in urls if url}
        self.slugs = {slug for slug in slugs if len(slug) >= SHORTEST_SLUG}
        self.description = plain(declared.description)
        self._declared = declared

    def names(self, text: str) -> bool:
        """Tell whether *text* is the page's headline, URL or slug."""
        if not SHORTEST_SLUG <= len(text) <= LONGEST_VALUE:
            return False
        if " " not in text and "#" not in text and self._is_here(text):
            return True
        # Most strings are ruled out by their start, which is far quicker than by their letters.
        return (text[:3] in self._all_titles or "&" in text[:3]) and self.is_headline(text)

    def opens(self, text: str) -> bool:
        """Tell a text that starts as the page's description does, and goes on."""
        start = self.description[:COMPARED_START]
        is_longer = len(start) == COMPARED_START and len(text) > 2 * len(self.description)
        return is_longer and start in text[:LONGEST_VALUE]

    def is_headline(self, text: str) -> bool:
        return any(_is_in_title(text, title) for title in self._keys)

    def is_other_story(self, node: Object) -> bool:
        """Tell an object with a title and a link, neither of which is the page's."""
        links = strings_under(node, _LINK_WORDS)
        if not links or not (titles := titles_of(node)):
            return False
        if any(slug in unquote(link).lower() for link in links for slug in self.slugs):
            return False
        # The heading of a listing may be its first teaser's. Only what is declared is sure.
        own = self._keys[:2] if self.slugs else self._keys
        return not any(_is_in_title(title, key) for title in titles for key in own)

    def is_contradicted(self, node: Object) -> bool:
        """Tell an object with a headline that is neither the page's title nor its heading."""
        titles = titles_of(node)
        return bool(self.heading and titles) and not any(map(self.is_headline, titles))

    def _is_here(self, url: str) -> bool:
        url = (unquote(url) if "%" in url else url).lower()
        return any(slug in url and _slug(url) == slug for slug in self.slugs)

    @cached_property
    def _all_titles(self) -> str:
        return " ".join([*self.titles, self.heading])

    @cached_property
    def _keys(self) -> list[str]:
        return [letters(title) for title in (*self.titles, self.heading)]


def titles_of(node: Object) -> list[str]:
    return strings_under(node, _TITLE_WORDS)


def strings_under(node: Object, words: frozenset[str]) -> list[str]:
    """Return the short strings whose key has one of *words*, as in ``{"title": {"text": …}}``."""
    found: list[Any] = []
    for key, value in node.items():
        if value and not words.isdisjoint(words_of(key)):
            is_wrapper = isinstance(value, dict) and len(value) <= MOST_VARIANTS
            found += value.values() if is_wrapper else [value]
    return [text for text in found if isinstance(text, str) and 0 < len(text) <= LONGEST_VALUE]


def _is_in_title(text: str, title: str) -> bool:
    """Either may have the site's name before or after it."""
    shorter, longer = sorted([letters(plain(text)), title], key=len)
    return (
        len(shorter.encode()) >= SHORTEST_HEADLINE
        and len(shorter) >= HEADLINE_SHARE * len(longer)
        and shorter in longer
    )


def _slug(url: str) -> str:
    """Return the last part of a URL's path."""
    path = _PATH.match(url[:LONGEST_VALUE])
    assert path  # every part is optional
    return _PAGE_ENDING.sub("", unquote(path[1]).lower(), count=1).rpartition("/")[2]
