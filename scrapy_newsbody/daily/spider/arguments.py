"""Read and check the spider's arguments."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf
from typing import TYPE_CHECKING, Any

from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.plugin.settings import suggestion
from scrapy_newsbody.selection import Keywords, Period
from scrapy_newsbody.sitefile.reading import read_sites
from scrapy_newsbody.sitefile.sites import Site, Start, domains_to_stay_on
from scrapy_newsbody.urls import Address, host_of

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider

LIMITS = ("max_lists", "max_stories", "max_links", "max_minutes")
ARGUMENTS = ("url", "sites", "domains", "since", "until", "keywords", "redo", *LIMITS)


def read_scope(spider: "NewsSpider", warn: Callable[[str], None]) -> Scope:
    """Raise ValueError for a bad argument. A bad line of the sites only goes to *warn*."""
    sites = read_sites(spider.url, spider.sites or spider.start_urls, warn)
    typed = spider.domains.replace(",", " ").split() or getattr(spider, "allowed_domains", [])
    given = [host_of(f"//{domain}") for domain in typed]
    return Scope(
        sites=sites,
        domains=domains_to_stay_on(sites.values(), given),
        given_domains=given,
        period=Period.parse(spider.since, spider.until),
        keywords=Keywords.parse(spider.keywords),
        limits={limit: _positive(limit, getattr(spider, limit)) for limit in LIMITS},
        redo=_site_to_redo(spider.redo, sites) if spider.redo else None,
        wants=spider.wants,
    )


def warn_of_typos(spider: "NewsSpider", arguments: Iterable[str]) -> None:
    """A subclass may take any argument, so one that is nearly ours gets only a warning."""
    for name in arguments:
        if not hasattr(type(spider), name) and get_close_matches(name, ARGUMENTS, cutoff=0.75):
            spider.logger.warning("%s is not an argument. %s", name, suggestion(name, ARGUMENTS))


def _site_to_redo(host: str, sites: dict[str, Site]) -> str:
    start = Start.parse(host.strip())
    name = Address.exact(start.url).host if start else host
    # The report names a site without its port.
    names = [known for known in sites if name in (known, known.rpartition(":")[0])]
    if not names:
        raise ValueError(
            f"redo must name a site to crawl, not {host!r}. {suggestion(name, list(sites)[:20])}"
        )
    return name if name in sites else names[0]


def _positive(name: str, value: Any) -> float:
    try:
        if 0 < (number := float(value)) < inf:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} must be a positive number, not {value!r}")
