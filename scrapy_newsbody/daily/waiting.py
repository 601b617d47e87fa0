"""Let an item wait for other pages of the crawl, without ever holding the crawl up."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import call_later

from scrapy_newsbody import internals
from scrapy_newsbody.plugin.futures import result_of, shared_future

LONGEST_WAIT = 60
POLL_SECONDS = 0.05
# Scrapy stops downloading while 5 MB of responses are being processed.
MOST_BYTES = 1_500_000
MOST_ITEMS = 200


@dataclass
class _Waiter:
    is_ready: Callable[[], bool]
    request: Request | None
    size: int
    deadline: float
    done: Future[None]


class WaitingRoom:
    """An item leaves once its condition holds, or once nothing more can come of waiting."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._waiters: list[_Waiter] = []

    def is_full(self, response: Response) -> bool:
        size = sum(waiter.size for waiter in self._waiters) + len(response.body)
        return size > MOST_BYTES or len(self._waiters) >= MOST_ITEMS

    async def wait(self, response: Response, is_ready: Callable[[], bool]) -> None:
        """Wait until *is_ready* returns True. Return at once if too much is waiting already."""
        if self.is_full(response) or is_ready():
            return
        if not self._waiters:
            call_later(POLL_SECONDS, self._poll)
        done = shared_future()
        self._waiters.append(
            _Waiter(
                is_ready, response.request, len(response.body), monotonic() + LONGEST_WAIT, done
            )
        )
        await result_of(done)

    def _poll(self) -> None:
        requests = {waiter.request for waiter in self._waiters}
        is_over = internals.is_stopping(self._crawler)
        is_over = is_over or not internals.has_other_work(self._crawler, requests)
        waiters, self._waiters = self._waiters, []
        leaving: list[_Waiter] = []
        for waiter in waiters:
            is_done = is_over or waiter.deadline < monotonic() or waiter.is_ready()
            (leaving if is_done else self._waiters).append(waiter)
        if self._waiters:
            call_later(POLL_SECONDS, self._poll)
        for waiter in leaving:
            waiter.done.set_result(None)
