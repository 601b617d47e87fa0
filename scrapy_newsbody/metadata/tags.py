"""Read the story's tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.section import is_category
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.values import MOST_VALUES, plain, text_of
from scrapy_newsbody.text import letters

LONGEST_LIST = 2000
# This is in bytes of UTF-8, because a Chinese character says more than a letter.
LONGEST_TAG = 80
# Keywords for search engines are often the same on all a site's pages. They count only if this
# share of their words is in the story. The share is higher if they also advertise the site.
LEAST_OVERLAP = 0.3
LEAST_OVERLAP_OF_ADVERT = 0.6

_SEPARATOR = re.compile(r"[,;|，；、،]")
_SPACED_HAN = re.compile(r"[\u3400-\u9fff] [\u3400-\u9fff]")
_SENTENCE = re.compile(r"(?:[。…]|(?: [^\s,]+){5}\.)$")
_LABEL = re.compile(r"^(?:#|(?:tag|topic|category): ?)", re.IGNORECASE)
_INTERNAL = re.compile(r"\w:\S|^@|/.*/")  # It matches tags such as "access:free".
_NEWS = re.compile(r"\bnews\b|nachrichten|noticias|новости|新[闻聞]|ニュース", re.IGNORECASE)


def read_tags(page: Evidence) -> Iterator[Sourced[list[str]]]:
    for values, source in _candidates(page):
        tags: dict[str, str] = {}
        for tag in islice(_split(values, page.title.value), MOST_VALUES):
            if is_category(tag, page) and not _INTERNAL.search(tag):
                tags.setdefault(letters(tag), tag)
        yield Sourced(list(tags.values()), source)


def _candidates(page: Evidence) -> Iterator[tuple[Iterable[str], str]]:
    declared = page.declared
    yield declared.meta(["article:tag"], LONGEST_LIST), "meta tag"
    yield (plain(value, LONGEST_LIST) for value in declared.linked_values("keywords")), "JSON-LD"
    yield _tag_links(page.lines), "tag links"
    yield declared.meta(["news_keywords"], LONGEST_LIST), "meta tag"
    lists = list(declared.meta(["keywords"], LONGEST_LIST))
    keywords = list(islice(_split(lists, page.title.value), MOST_VALUES))
    is_advert = any(_NEWS.search(word) or declared.site.is_named(word) for word in keywords)
    least = LEAST_OVERLAP_OF_ADVERT if is_advert else LEAST_OVERLAP
    if sum(map(page.story.overlap, keywords)) >= least * len(keywords):
        yield lists, "meta tag"


def _split(values: Iterable[str], title: str) -> Iterator[str]:
    """Yield the tags in each list, but not the headline or a sentence that a site put there."""
    for value in values:
        if _SEPARATOR.search(title) or _SPACED_HAN.search(title):
            value = value.replace(title, "")
        parts = _SEPARATOR.split(value)
        if len(parts) == 1 and _SPACED_HAN.search(value):
            parts = value.split()
        if not _SENTENCE.search(value):
            tags = (_LABEL.sub("", part.strip(' "[]')) for part in parts)
            yield from (tag for tag in tags if tag and len(tag.encode()) <= LONGEST_TAG)


def _tag_links(lines: Lines) -> Iterator[str]:
    for line in *lines.opening, *lines.closing:
        for _, element in line.elements():
            if element.tag == "a" and element.get("rel", "").lower() == "tag" and not line.is_aside:
                yield text_of(element)
