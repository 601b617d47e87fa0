"""Let an item wait for other pages of the crawl, without ever holding the crawl up."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import call_later

from scrapy_newsbody import internals
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.futures import result_of, shared_future

LONGEST_WAIT = 60
POLL_SECONDS = 0.05
# Scrapy stops downloading while 5 MB of responses are being processed.
MOST_BYTES = 1_500_000
MOST_ITEMS = 200


@dataclass
class _Waiter:
    is_ready: Callable[[], bool]
    visit: Visit
    request: Request | None
    size: int
    since: float
    done: Future[None]


class WaitingRoom:
    """An item leaves once its condition holds, or once nothing more can come of waiting."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._waiters: list[_Waiter] = []

    def is_full(self, response: Response) -> bool:
        size = sum(waiter.size for waiter in self._waiters) + len(response.body)
        return size > MOST_BYTES or len(self._waiters) >= MOST_ITEMS

    async def wait(self, visit: Visit, response: Response, is_ready: Callable[[], bool]) -> None:
        """Wait until *is_ready* returns True. Return at once if too much is waiting already."""
        if self.is_full(response) or is_ready():
            return
        if not self._waiters:
            call_later(POLL_SECONDS, self._poll)
        done, size = shared_future(), len(response.body)
        self._waiters.append(_Waiter(is_ready, visit, response.request, size, clock.now(), done))
        await result_of(done)

    def _poll(self) -> None:
        requests = {waiter.request for waiter in self._waiters}
        is_over = internals.is_stopping(self._crawler)
        is_over = is_over or not internals.has_other_work(self._crawler, requests)
        waiting = Counter(waiter.visit for waiter in self._waiters)
        waiters, self._waiters = self._waiters, []
        leaving: list[_Waiter] = []
        for waiter in waiters:
            visit = waiter.visit
            is_stalled = visit.is_leased and len(visit.in_flight) <= waiting[visit]
            is_late = clock.age(waiter.since) > LONGEST_WAIT
            is_done = is_over or is_stalled or is_late or waiter.is_ready()
            (leaving if is_done else self._waiters).append(waiter)
        if self._waiters:
            call_later(POLL_SECONDS, self._poll)
        for waiter in leaving:
            waiter.done.set_result(None)
