"""Honour ``Crawl-delay`` and ``Retry-After``, each for its own host alone."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from time import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import call_later

from scrapy_newsbody import internals
from scrapy_newsbody.daily.failures import Refused
from scrapy_newsbody.daily.frontier import SITE_KEY
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.store.records import DAY, Reason
from scrapy_newsbody.page.source import header_text
from scrapy_newsbody.plugin.futures import sleep
from scrapy_newsbody.urls import host_of

LONGEST_REST = 60
"""A host that asks for a longer rest is left for a later run."""
LONGEST_DELAY = 300
"""A host with a longer ``Crawl-delay`` gets no further request in this run."""
MOST_RESTS_IN_A_ROW = 5
FIRST_REST = 2
"""A 429 that names no time gets a rest of this many seconds, which doubles each time."""
SLOW_DELAY = 0.5


@dataclass
class _Host:
    ready_at: float = 0
    delay: float = 0
    rests_in_a_row: int = 0
    has_rested: bool = False
    is_closed: bool = False

    @property
    def wait(self) -> float:
        return 0 if self.is_closed else self.ready_at - time()


class Pace(SpiderComponent):
    """Makes a request wait for its host's turn. `FairQueue` keeps most from coming so early."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)

    def set_delay(self, url: str, seconds: float) -> None:
        host = self._hosts[host_of(url)]
        host.delay, host.is_closed = seconds, host.is_closed or seconds > LONGEST_DELAY
        self._pause(host, seconds)

    def most_downloads(self, name: str, concurrency: int, delay: float) -> int:
        """Return how many requests a host may have in the downloader now."""
        host = self._hosts.get(name) or _Host()
        if host.wait > 0:
            return 0
        # A request that waits out Scrapy's own delay could not be held back after a 429.
        return 1 if host.delay or host.has_rested or delay >= SLOW_DELAY else concurrency

    async def process_request(self, request: Request) -> None:
        if SITE_KEY not in request.meta:
            return
        name, run = host_of(request.url), self.spider.frontier.site(request.meta[SITE_KEY])
        host = self._hosts[name]
        if (rest := run.record.rests.get(name, 0) - time()) > max(host.wait, 0):
            self._rest(host, rest)
        while host.wait > 0:
            await sleep(host.wait)
        if host.is_closed:
            raise Refused(Reason.RATE_LIMITED, request.url)
        self._pause(host, host.delay)
        run.requests += 1

    def process_response(self, request: Request, response: Response) -> Response:
        if SITE_KEY not in request.meta or "cached" in response.flags:
            return response
        name = host_of(request.url)
        host = self._hosts[name]
        rest = _retry_after(response) if response.status in (429, 503) else None
        if rest is None and response.status == 429:
            rest = FIRST_REST * 2**host.rests_in_a_row
        if rest is None:
            host.rests_in_a_row = 0
            self._pause(host, host.delay)
        else:
            # The answers to requests that were already on their way belong to the same rest.
            host.rests_in_a_row += host.wait <= 0 or bool(host.delay)
            self._rest(host, rest)
            self.spider.frontier.site(request.meta[SITE_KEY]).record.rests[name] = time() + rest
        return response

    def _rest(self, host: _Host, seconds: float) -> None:
        host.has_rested = True
        host.is_closed |= seconds > LONGEST_REST or host.rests_in_a_row >= MOST_RESTS_IN_A_ROW
        self._pause(host, seconds)

    def _pause(self, host: _Host, seconds: float) -> None:
        if seconds > 0 and not host.is_closed:
            host.ready_at = max(host.ready_at, time() + seconds)
            call_later(host.wait + 0.01, internals.wake_engine, self.crawler)


def _retry_after(response: Response) -> float | None:
    """Return the seconds of the header, which gives either a number or a date."""
    value, now = (header_text(response.headers, name) for name in ("Retry-After", "Date"))
    with suppress(ValueError):
        return min(max(0.0, float(value)), DAY)
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(value):
            # The server's own clock is used where it gives one, since that may be wrong.
            sent = parsedate_tz(now)
            return min(max(0, mktime_tz(until) - (mktime_tz(sent) if sent else time())), DAY)
    return None
