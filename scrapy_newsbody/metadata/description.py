"""Read the story's standfirst or summary."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.text import letters

LONGEST_DESCRIPTION = 1000
# These two are in bytes of UTF-8, because a Chinese character says more than a letter.
SHORTEST_DESCRIPTION = 20
LEAST_ADDED_TO_HEADLINE = 50
# A description that shares fewer words with the story may describe the whole site.
LEAST_OVERLAP = 0.4
FEWEST_WORDS = 6
STANDFIRST_LINES = 4

_META_NAMES = ("og:description", "description", "twitter:description", "dc.description")
_STANDFIRST_NAME = re.compile(
    r"stand-?first|sub-?(?:title|head)|summary|vorspann|bajada|entradilla|sommario"
    r"|(?<![a-z])(?:dek|deck|chapo|chapeau|perex|ingress)(?![a-z])"
)
_TAG = re.compile(r"</?[a-z][^<>]*+>")
_ELLIPSIS = re.compile(r"(?:…|\.\.\.)\]?$")
_KEYWORDS = re.compile(r"(?:[^,]{1,15},){3,}[^,.。]{0,15}")
_WORD = re.compile(r"\w+(?:\.\w+)*")


def read_description(page: Evidence) -> Iterator[Sourced[str]]:
    """Yield the whole descriptions, and then those that end in an ellipsis."""
    truncated = []
    for text, source in _candidates(page):
        text = " ".join(_TAG.sub(" ", text).split())
        if _is_summary(text, page.title.value) and _is_about_story(text, page):
            if _ELLIPSIS.search(text):
                truncated.append(Sourced(text, source))
            else:
                yield Sourced(text, source)
    yield from truncated


def _candidates(page: Evidence) -> Iterator[tuple[str, str]]:
    declared, blocks = page.declared, page.extraction.page.blocks
    for text in declared.meta(_META_NAMES, LONGEST_DESCRIPTION):
        yield text, "meta tag"
    for value in declared.linked_values("description"):
        yield plain(value, LONGEST_DESCRIPTION), "JSON-LD"
    for line in page.lines.opening[: STANDFIRST_LINES + 1]:
        if _STANDFIRST_NAME.search(line.own_names) and not line.is_link and not line.is_aside:
            yield plain(blocks.text(line.block), LONGEST_DESCRIPTION), "standfirst"


def _is_summary(text: str, title: str) -> bool:
    """Return False for a list of keywords, and for the headline with little added to it."""
    words, headline = letters(text), letters(title)
    if headline and headline in words:
        return len(words.replace(headline, "").encode()) >= LEAST_ADDED_TO_HEADLINE
    is_long_enough = len(words.encode()) >= SHORTEST_DESCRIPTION
    return is_long_enough and words not in headline and not _KEYWORDS.fullmatch(text)


def _is_about_story(text: str, page: Evidence) -> bool:
    """Return False for a description of the whole site.

    A witty standfirst may share no word with its story. It is accepted if the page says that it is
    an article, and the text is a sentence that does not name the site.
    """
    if page.story.overlap(text) >= LEAST_OVERLAP:
        return True
    declared, claims = page.declared, page.declared.claims
    names_site = any(name in text for name in declared.site_names)
    names_site = names_site or any(map(declared.site.is_named, _WORD.findall(text)))
    is_sentence = len(text.split()) >= FEWEST_WORDS or not text[-1].isalnum()
    return (claims.og_article or claims.linked_article) and is_sentence and not names_site
