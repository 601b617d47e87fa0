"""The sites that a user lists, and their rows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Self

from scrapy_newsbody.sitefile.domains import domain_of
from scrapy_newsbody.urls import Address, absolute

SiteLines = str | PathLike[str] | Iterable[str]
"""A file's path, or its lines."""

# A label may have any letter or mark of any script, but no punctuation of ASCII.
_LABEL = r"[\w\-\u0300-\u1fff\u200c\u200d]+"
_BARE = re.compile(
    rf"(?:localhost|{_LABEL}(?:[.。]{_LABEL})+\.?|\[[\da-fA-F:]+\])(?::\d+)?(?:[/?#].*)?"
)
# Most URLs are so plain that they need none of the slow checks. The group is the site's name.
_PLAIN_URL = re.compile(
    r"https?://(?:www\.)?+((?:[a-z\d-]{1,63}\.){1,3}[a-z]{2,24})(?:/[\w/.?=&%-]{0,999})?", re.ASCII
)


@dataclass(eq=False)
class Start:
    """One row of the file: a home page, a section, a sitemap or a feed."""

    url: str
    is_scheme_guessed: bool = False
    """True for a row without a scheme, which is tried with https and then with http."""
    rule: Mapping[str, object] = field(default_factory=dict, repr=False)
    """The checked cells for `SiteRule.updated`. Empty cells are left out."""
    options: Mapping[str, object] = field(default_factory=dict)
    """The checked cells for `override`. Empty cells are left out."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The cell of every other column, by its field in the items, such as ``site_country``."""
    fault: str | None = None
    """A sentence that says why the row must not be crawled."""

    @classmethod
    def parse(cls, line: str) -> Self | None:
        """Return None unless *line* is one http(s) URL, or one that lacks only its scheme."""
        is_bare = bool(_BARE.fullmatch(line))
        typed = f"https://{line}" if is_bare else line
        url = typed if _PLAIN_URL.fullmatch(typed) else absolute(typed, "")
        return cls(url, is_bare) if url and len(line.split()) == 1 else None


@dataclass
class Site:
    """All the rows that name one host."""

    name: str
    """The host and any port, without ``www.``. The store knows the site by this."""
    starts: list[Start] = field(default_factory=list)
    is_listed: bool = True
    """False for the ``url`` argument, whose links are always followed, and without limits."""

    @property
    def url(self) -> str:
        return self.starts[0].url

    @property
    def domain(self) -> str:
        return domain_of(self.url)


def site_name(url: str) -> str:
    """Return the `Site.name` of the site that *url* would be a row of."""
    plain = _PLAIN_URL.fullmatch(url)
    return plain[1] if plain else Address.exact(url).host
