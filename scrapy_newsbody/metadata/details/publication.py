"""The name of the publication."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.site import LONGEST_NAME, title_parts
from scrapy_newsbody.text import letters

# A longer piece of the headline is no name that the story happens to mention.
LONGEST_NAME_IN_HEADLINE = 25
SHORTEST_LABEL = 4

# An address, an account, an unfilled template, or a part of some site.
_NO_NAME = re.compile(r"://|^@|[{}]|^\W*$|^(?:blog|home(?:page)?|news)$|[频頻]道$", re.IGNORECASE)


def find_site_name(declared: Declarations, title: str) -> Sourced[str | None]:
    headline = letters(title)
    for name, source in _candidates(declared):
        key = letters(name)
        is_in_headline = len(key) > LONGEST_NAME_IN_HEADLINE and key in headline
        is_headline = bool(headline and headline in key) or is_in_headline
        if len(name) <= LONGEST_NAME and not is_headline and not _NO_NAME.search(name):
            return Sourced(name.partition("——")[0].strip(" -–—|"), source)
    return Sourced(None, None)


def _candidates(declared: Declarations) -> Iterator[tuple[str, str]]:
    for name in declared.site_names:
        yield title_parts(name)[0], "declared name"  # a motto may follow it
    parts = title_parts(declared.title)
    if len(parts) > 1:
        yield from ((part, "<title>") for part in reversed(parts) if declared.site.is_named(part))
        if declared.site.could_be_named(parts[-1]) or _echoes_host(parts[-1], declared):
            yield parts[-1], "<title>"


def _echoes_host(name: str, declared: Declarations) -> bool:
    """Tell whether *name* is as "DER SPIEGEL" to spiegel.de, or "Sports Illustrated" to si.com."""
    initials = letters("".join(word[0] for word in name.split()))
    label = letters((declared.url.hostname or "").rpartition(".")[0].rpartition(".")[2])
    return label == initials or (len(label) >= SHORTEST_LABEL and label in letters(name))
