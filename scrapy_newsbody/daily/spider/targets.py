"""The start pages and lists that a visit has yet to read, and their order."""

import re
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy_newsbody.urls import Address

_NEWS = re.compile("news(?!letter)", re.IGNORECASE)


class Rank(IntEnum):
    """Lists are read in this order."""

    START = 0
    LATER_PAGE = 1
    """The next page of a feed from which stories may have fallen off."""
    NEWS = 2
    """A feed, or a sitemap that is named as one for news."""
    GENERAL = 3
    REMEMBERED = 4
    """A list that lately had stories, whether or not the site still names it."""
    UNLIKELY = 5
    """A sitemap of an index that is unlikely to have news."""
    GUESS = 6


class Target(NamedTuple):
    """A start page or a list that is still to be read."""

    url: str
    rank: Rank
    start: str
    """The URL in the file of sites that led to it."""
    is_own: bool = False
    """Whether the user named it or its index, so that all its stories are wanted."""
    is_root: bool = True
    """False for a sitemap of an index, and for a later page of a feed."""
    is_shell: bool = False
    """Whether it is a start page that is asked for again, to be rendered."""

    @property
    def is_home(self) -> bool:
        address = Address.of(self.url)
        return self.rank == Rank.START and not (address.path or address.query)


def rank_of(sitemap: str) -> Rank:
    parts = urlsplit(sitemap)
    return Rank.NEWS if _NEWS.search(parts.path + parts.query) else Rank.GENERAL
