"""Honour ``Crawl-delay``, ``Retry-After`` and a site's ``delay``, across all runs on a store."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import call_later

from scrapy_newsbody import internals
from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.failures import Refused
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.page.source import header_text
from scrapy_newsbody.plugin.futures import result_of, sleep
from scrapy_newsbody.urls import host_of

LONGEST_BACK_OFF = 60
"""A host that asks for a longer pause is left for a later run."""
LONGEST_DELAY = 300
"""A host with a longer ``Crawl-delay`` gets no further request in this run."""
MOST_BACK_OFFS_IN_A_ROW = 5
FIRST_BACK_OFF = 2
"""Seconds to wait after a 429 with no ``Retry-After``. It doubles each time."""
SLOW_DELAY = 0.5


@dataclass
class _Host:
    ready_at: float = 0
    delay: float = 0
    back_offs_in_a_row: int = 0
    has_backed_off: bool = False
    is_closed: bool = False
    is_known: bool = False
    """Whether the store has been asked if another run was told to wait."""

    @property
    def wait(self) -> float:
        return 0 if self.is_closed else self.ready_at - clock.now()


class Pace(SpiderComponent):
    """Makes a request wait for its host's turn. `FairQueue` keeps most from coming so early."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)

    def set_delay(self, url: str, seconds: float) -> None:
        host = self._hosts[host_of(url)]
        host.delay = max(host.delay, seconds)
        host.is_closed |= seconds > LONGEST_DELAY
        self._pause(host, seconds)

    def most_downloads(self, name: str, concurrency: int, delay: float) -> int:
        """Return how many requests a host may have in the downloader now."""
        host = self._hosts.get(name) or _Host()
        if host.wait > 0:
            return concurrency if self.spider.dispatcher.run.is_over else 0
        # A request that waits out Scrapy's own delay could not be held back after a 429.
        return 1 if host.delay or host.has_backed_off or delay >= SLOW_DELAY else concurrency

    async def process_request(self, request: Request) -> None:
        if (visit := self.visit_of(request)) is None:
            return
        name = host_of(request.url)
        host, store = self._hosts[name], visit.store
        if name.removeprefix("www.") == visit.name.partition(":")[0] or visit.scope.is_on_site(
            request.url
        ):
            host.delay = max([host.delay, *(rule.delay for rule in visit.scope.rules.values())])
        while host.wait > 0:
            await self._sleep(visit, request, host.wait)
        self._pause(host, host.delay)
        # Another site on this host may be on another machine, so the store hands out the turns.
        if (host.delay or not host.is_known) and not host.is_closed:
            host.is_known, longest = True, max(LONGEST_BACK_OFF, 10 * host.delay)
            ask = store.write if host.delay else store.read
            wait = await result_of(ask(store.leases.reserve, name, host.delay, longest))
            host.is_closed |= wait > longest
            self._pause(host, wait + host.delay)
            if 0 < wait <= longest:
                await self._sleep(visit, request, wait)
        if host.is_closed:
            raise Refused(Reason.RATE_LIMITED, request.url)
        visit.counts["requests"] += 1

    def process_response(self, request: Request, response: Response) -> Response:
        if (visit := self.visit_of(request)) is None or "cached" in response.flags:
            return response
        name = host_of(request.url)
        host = self._hosts[name]
        seconds = _retry_after(response) if response.status in (429, 503) else None
        if seconds is None and response.status == 429:
            seconds = FIRST_BACK_OFF * 2**host.back_offs_in_a_row
        if seconds is None:
            host.back_offs_in_a_row = 0
        else:
            # The answers to requests that were already on their way belong to the same back-off.
            host.back_offs_in_a_row += host.wait <= 0 or bool(host.delay)
            host.has_backed_off = True
            host.is_closed |= seconds > LONGEST_BACK_OFF
            host.is_closed |= host.back_offs_in_a_row >= MOST_BACK_OFFS_IN_A_ROW
            self.spider.dispatcher.run.watch(
                visit.store.write(visit.store.leases.pause, name, seconds)
            )
        self._pause(host, seconds or host.delay)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A closed https port is not retried, since http is tried next. An error status is."""
        if request.meta.get(keys.PROBE) and "redirect_urls" not in request.meta:
            request.meta["dont_retry"] = True

    async def _sleep(self, visit: Visit, request: Request, seconds: float) -> None:
        if seconds > self.spider.dispatcher.run.seconds_left:
            visit.is_out_of_time = True
            raise Refused(Reason.LIMIT, request.url)
        await sleep(seconds)

    def _pause(self, host: _Host, seconds: float) -> None:
        if seconds > 0 and not host.is_closed:
            host.ready_at = max(host.ready_at, clock.now() + seconds)
            call_later(host.wait + 0.01, internals.wake_engine, self.crawler)


def _retry_after(response: Response) -> float | None:
    """Return the seconds of the header, which gives either a number or a date."""
    value, now = (header_text(response.headers, name) for name in ("Retry-After", "Date"))
    with suppress(ValueError):
        return min(max(0.0, float(value)), clock.DAY)
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(value):
            # The server's own clock is used where it gives one, since that may be wrong.
            sent = parsedate_tz(now)
            return min(
                max(0, mktime_tz(until) - (mktime_tz(sent) if sent else clock.now())), clock.DAY
            )
    return None
