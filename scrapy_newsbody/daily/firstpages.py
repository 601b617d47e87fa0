"""Lets a story's later page wait for the first, whose item may come to hold its text."""

from contextlib import suppress
from time import monotonic
from weakref import WeakValueDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import call_later

from scrapy_newsbody.plugin.futures import result_of, shared_future
from scrapy_newsbody.urls import Address

# The wait must end by itself, since waiting items can stop Scrapy from downloading.
LONGEST_WAIT = 20
POLL_SECONDS = 0.05


class FirstPages:
    """Knows which pages are on their way. A request that failed is gone once it is freed."""

    def __init__(self, crawler: Crawler) -> None:
        self._requests: WeakValueDictionary[Address, Request] = WeakValueDictionary()
        crawler.signals.connect(self._note_request, signals.request_scheduled)
        # A disk queue hands the downloader another object.
        crawler.signals.connect(self._note_request, signals.request_reached_downloader)
        crawler.signals.connect(self._note_filtered, signals.request_dropped)

    def note_arrival(self, url: str) -> None:
        self._requests.pop(Address.of(url), None)

    async def wait_for(self, url: str) -> None:
        address, deadline = Address.of(url), monotonic() + LONGEST_WAIT
        await sleep(POLL_SECONDS)  # The later page's own callback may be about to ask for it.
        while address in self._requests and monotonic() < deadline:
            await sleep(POLL_SECONDS)

    def _note_request(self, request: Request) -> None:
        with suppress(ValueError):
            self._requests.setdefault(Address.of(request.url), request)

    def _note_filtered(self, request: Request) -> None:
        with suppress(ValueError):
            if self._requests.get(Address.of(request.url)) is request:
                self.note_arrival(request.url)


async def sleep(seconds: float) -> None:
    done = shared_future()
    call_later(seconds, done.set_result, None)
    await result_of(done)
