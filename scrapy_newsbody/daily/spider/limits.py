"""Count each site's requests and minutes against the spider's limits."""

import logging
import sys
from collections import Counter
from collections.abc import Callable
from time import monotonic

from scrapy_newsbody.daily.frontier import Frontier
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.sites import Site

logger = logging.getLogger("scrapy_newsbody")


class Limits:
    """A limit is named by its spider argument, such as ``"max_stories"``."""

    def __init__(self, frontier: Frontier, scope: Scope, count: Callable[[Stat], None]) -> None:
        self._frontier = frontier
        self._scope = scope
        self._count = count
        self._requests: Counter[tuple[str, str]] = Counter()
        self._first_requests: dict[str, float] = {}

    def count_request(self, site: Site, limit: str) -> None:
        self._requests[site.name, limit] += 1

    def room(self, site: Site, limit: str) -> int:
        """Return how many more requests the site may have."""
        most = int(self._scope.limits[limit]) if site.is_listed else sys.maxsize
        return max(min(most, sys.maxsize) - self._requests[site.name, limit], 0)

    def start_clock(self, site: Site) -> None:
        """A site's minutes count from its first download, since it may wait long for its turn."""
        self._first_requests.setdefault(site.name, monotonic())

    def is_out_of_time(self, site: Site) -> bool:
        now = monotonic()
        minutes = (now - self._first_requests.get(site.name, now)) / 60
        return site.is_listed and minutes > self._scope.limits["max_minutes"]

    def is_cut_short(self, site: Site) -> bool:
        return "cut_short" in self._frontier.site(site.name).problems

    def cut_short(self, site: Site, limit: str) -> None:
        """Report that the site had more to fetch when it reached *limit*."""
        if not self.is_cut_short(site):
            sentence = f"{site.name} was cut short at {limit}={self._scope.limits[limit]:g}"
            self._frontier.site(site.name).add_problem("cut_short", sentence, site.url)
            self._count(Stat.SITES_CUT_SHORT)
            logger.warning("%s. Pass a higher one with -a to get the rest now.", sentence)
