"""The story's standfirst or summary."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.details.topic import Topic
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.text import letters

LONGEST_DESCRIPTION = 1000
# In bytes of UTF-8, which is fair to Chinese.
SHORTEST_DESCRIPTION = 20
LEAST_ADDED_TO_HEADLINE = 50
# A description with fewer of the story's words may be the site's own.
LEAST_OVERLAP = 0.4
FEWEST_WORDS = 6
STANDFIRST_LINES = 4

_META_NAMES = ("og:description", "description", "twitter:description", "dc.description")
_STANDFIRST_NAME = re.compile(
    r"stand-?first|sub-?(?:title|head)|summary|vorspann|bajada|entradilla|sommario"
    r"|(?<![a-z])(?:dek|deck|chapo|chapeau|perex|ingress)(?![a-z])"
)
_TAG = re.compile(r"</?[a-z][^<>]*+>")
_CUT_MARK = re.compile(r"(?:…|\.\.\.)\]?$")
_KEYWORDS = re.compile(r"(?:[^,]{1,15},){3,}[^,.。]{0,15}")
_WORD = re.compile(r"\w+(?:\.\w+)*")


def find_description(
    declared: Declarations, lines: Lines, blocks: Blocks, topic: Topic
) -> Sourced[str | None]:
    cut = Sourced[str | None](None, None)
    for text, source in _candidates(declared, lines, blocks):
        text = " ".join(_TAG.sub(" ", text).split())
        if _is_summary(text, topic.title) and _is_about_story(text, declared, topic):
            if not _CUT_MARK.search(text):
                return Sourced(text, source)
            cut = cut if cut.value else Sourced(text, source)
    return cut


def _candidates(declared: Declarations, lines: Lines, blocks: Blocks) -> Iterator[tuple[str, str]]:
    for text in declared.meta(_META_NAMES, LONGEST_DESCRIPTION):
        yield text, "meta tag"
    for value in declared.linked_values("description"):
        yield plain(value, LONGEST_DESCRIPTION), "JSON-LD"
    for line in lines.opening[: STANDFIRST_LINES + 1]:
        if _STANDFIRST_NAME.search(line.own_names) and not line.is_link and not line.is_aside:
            yield plain(blocks.text(line.block), LONGEST_DESCRIPTION), "standfirst"


def _is_summary(text: str, title: str) -> bool:
    """Many sites give keywords instead, or the headline again, perhaps with their name."""
    words, headline = letters(text), letters(title)
    if headline and headline in words:
        return len(words.replace(headline, "").encode()) >= LEAST_ADDED_TO_HEADLINE
    is_long_enough = len(words.encode()) >= SHORTEST_DESCRIPTION
    return is_long_enough and words not in headline and not _KEYWORDS.fullmatch(text)


def _is_about_story(text: str, declared: Declarations, topic: Topic) -> bool:
    """A witty standfirst may share no word with its story, but then it does not name the site."""
    if topic.overlap(text) >= LEAST_OVERLAP:
        return True
    claims = declared.claims
    names_site = any(name in text for name in declared.site_names)
    names_site = names_site or any(map(declared.site.is_named, _WORD.findall(text)))
    is_sentence = len(text.split()) >= FEWEST_WORDS or not text[-1].isalnum()
    return (claims.og_article or claims.linked_article) and is_sentence and not names_site
