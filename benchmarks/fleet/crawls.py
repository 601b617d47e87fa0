"""The crawl's command, and the plain sites, that these benchmarks share."""

from collections.abc import Iterable
from pathlib import Path

from benchmarks.newsweb.commands import NO_DELAYS, SCRAPY
from benchmarks.newsweb.forks import fork, wait
from benchmarks.newsweb.proxy import environment
from benchmarks.newsweb.site import Site


def command(store: str, feed: str, *options: str) -> list[str]:
    required = ["sites.txt", "--store", store, "--since", "2d", "-O", feed]
    return [*SCRAPY, "newscrawl", *required, *NO_DELAYS, *options]


def sites_with_news(names: Iterable[str], stories: int) -> list[Site]:
    """Return sites that have each just published so many *stories*."""
    sites = [Site(name) for name in names]
    for site in sites:
        site.stories_a_day = stories
        site.begin(1)
    return sites


def crawl(commands: list[list[str]], folder: Path, proxy: str, offset: float = 0) -> None:
    """Run the *commands* at once, in forked processes. Raises unless all goes well."""
    log = folder / "crawl.log"
    statuses = wait([fork(one, folder, environment(proxy), log, offset) for one in commands])
    if any(status != 0 for status in statuses):
        raise RuntimeError(f"The crawls ended with {statuses}:\n{log.read_text('utf-8')}")


def check_items(feeds: Iterable[Path], expected: int) -> None:
    items = sum(len(feed.read_bytes().splitlines()) for feed in feeds)
    if items != expected:
        raise RuntimeError(f"{items} items came out, where {expected} were expected")
