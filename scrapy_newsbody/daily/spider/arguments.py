"""Read and check the spider's arguments."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf
from typing import TYPE_CHECKING, Any

from scrapy_newsbody.daily.scope import Arguments
from scrapy_newsbody.plugin.settings import suggestion
from scrapy_newsbody.plugin.sites.rules import parse_duration, parse_every, parse_flag
from scrapy_newsbody.selection import Keywords, Period
from scrapy_newsbody.sitefile.reading import read_sites
from scrapy_newsbody.sitefile.sites import Site, Start
from scrapy_newsbody.urls import Address, host_of

if TYPE_CHECKING:
    from scrapy_newsbody.daily.spider.news import NewsSpider

LIMITS = ("max_lists", "max_stories", "max_links", "max_minutes")
FILTERS = ("since", "until", "keywords", "exclude_keywords")
ARGUMENTS = (
    "url",
    "sites",
    "domains",
    *FILTERS,
    "redo",
    "every",
    "time_limit",
    "recheck",
    "browser",
    *LIMITS,
)


def read_arguments(spider: "NewsSpider", warn: Callable[[str], None]) -> Arguments:
    """Raise ValueError for a bad argument. A bad row of the sites only goes to *warn*."""
    sites = read_sites(spider.url, spider.sites or spider.start_urls, warn)
    typed = spider.domains.replace(",", " ").split() or getattr(spider, "allowed_domains", [])
    has_own_wants = not getattr(spider.wants, "__module__", "").startswith("scrapy_newsbody.")
    return Arguments(
        sites=sites,
        domains=[host_of(f"//{domain}") for domain in typed],
        period=Period.parse(spider.since, spider.until),
        keywords=Keywords.parse(spider.keywords),
        exclude_keywords=Keywords.parse(spider.exclude_keywords),
        limits={limit: _positive(limit, getattr(spider, limit)) for limit in LIMITS},
        redo=_site_to_redo(spider.redo, sites) if spider.redo else None,
        every=parse_every(spider.every),
        time_limit=parse_duration("time_limit", spider.time_limit) if spider.time_limit else None,
        recheck=parse_duration("recheck", spider.recheck) if spider.recheck else None,
        wants=spider.wants if has_own_wants else None,
        browser=parse_flag("browser", spider.browser or False),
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
