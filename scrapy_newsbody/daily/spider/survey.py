"""The search for one site's stories."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

SURVEY_KEY = "newsbody_survey"

_NEWS = re.compile("news(?!letter)", re.IGNORECASE)


class Lead(NamedTuple):
    """A sitemap or feed that is still to be read."""

    url: str
    is_general: bool = False
    """Whether it is a sitemap that robots.txt led to, and that is not named as one for news."""

    @classmethod
    def of_sitemap(cls, url: str, *, is_general: bool = True) -> "Lead":
        parts = urlsplit(url)
        return cls(url, is_general and not _NEWS.search(parts.path + parts.query))


class Survey:
    """A site's lists are read one by one, and this goes along in each request's ``meta``.

    So the last request knows whether any list had stories, in whichever process or run it is made.
    It is no dataclass, since the pipeline would take that for an item under construction.
    """

    def __init__(self) -> None:
        self.sitemaps: list[str] = []
        """Those that robots.txt names."""
        self.links: list[str] = []
        """The home page's links, to follow if no list has stories."""
        self.leads: list[Lead] = []
        self.visited: list[Lead] = []
        self.has_stories = False
        self.has_news_sitemap = False
        self.elsewhere: str | None = None
        """A URL that the site leads to, outside the domains to stay on."""

    def add(self, leads: Iterable[Lead], *, most: int) -> None:
        """Queue new leads, those for news first. One more than *most* shows that some are left."""
        known = {lead.url for lead in self.visited}
        queue = {lead.url: lead for lead in [*self.leads, *leads] if lead.url not in known}
        self.leads = sorted(queue.values(), key=lambda lead: lead.is_general)[: most + 1]

    def drop_general_sitemaps(self) -> None:
        self.leads = [lead for lead in self.leads if not lead.is_general]

    def take(self) -> Lead:
        self.visited.append(self.leads.pop(0))
        return self.visited[-1]
