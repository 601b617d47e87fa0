"""What the user asked for: which sites, which stories, and from when."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from scrapy_newsbody.daily.store.records import Reason
from scrapy_newsbody.selection import Keywords, Period
from scrapy_newsbody.sitefile.domains import is_within
from scrapy_newsbody.sitefile.sites import Site
from scrapy_newsbody.urls import Address, host_of


@dataclass
class Scope:
    """The arguments of `NewsSpider`, once they are read and checked."""

    sites: dict[str, Site]
    domains: set[str]
    """The domains that stories may be on. It grows when a site has moved."""
    given_domains: list[str]
    period: Period
    keywords: Keywords
    limits: Mapping[str, float]
    redo: str | None
    """The name of the site whose stories are to be delivered again."""
    wants: Callable[[str], bool]
    admits: Callable[[str], bool] = field(default=lambda url: True)
    """Applies the sites' ``allow`` and ``deny``."""

    def is_on_site(self, url: str) -> bool:
        return is_within(url, self.domains)

    def names_host(self, url: str) -> bool:
        """Return True if the user listed the host of *url*, which may then be a private one."""
        is_listed = host_of(url).removeprefix("www.") in self._listed_hosts
        return (
            is_listed or is_within(url, self.given_domains) or Address.exact(url).host in self.sites
        )

    @cached_property
    def _listed_hosts(self) -> set[str]:
        return {host_of(site.url).removeprefix("www.") for site in self.sites.values()}

    def may_follow_move(self, site: Site) -> bool:
        """Return False if the user has named the domains to stay on for this site."""
        return site.domain in self.domains and (site.is_listed or not self.given_domains)

    def filter_by_url(self, url: str) -> Reason | None:
        if not self.is_on_site(url):
            return Reason.OFF_SITE
        return None if self.wants(url) and self.admits(url) else Reason.DENIED

    def filter_by_date(self, published: str | None, listed: float) -> Reason | None:
        """Apply ``since`` and ``until`` to a story that was first listed at the time *listed*."""
        if self.period.as_of(listed).is_before(published):
            return Reason.TOO_OLD
        return Reason.TOO_NEW if self.period.is_after(published) else None
