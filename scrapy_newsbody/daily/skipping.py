"""Keep any spider from asking again for the stories of earlier runs."""

import time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from scrapy_newsbody.daily.frontier import SITE_KEY, Frontier
from scrapy_newsbody.daily.lists import read_list
from scrapy_newsbody.daily.redirects import is_lasting
from scrapy_newsbody.daily.store.records import Cause, State
from scrapy_newsbody.plugin.stats import Stat


def is_always_fetched(request: Request) -> bool:
    return request.dont_filter or request.method != "GET" or "is_start_request" in request.meta


class Skipper:
    """Reads every sitemap and feed that a spider downloads, to learn which stories have changed.

    It leaves the requests of `NewsSpider` alone, which asks the frontier itself.
    """

    def __init__(self, crawler: Crawler, frontier: Frontier) -> None:
        self._crawler = crawler
        self._frontier = frontier
        crawler.signals.connect(self._note_list, signals.response_received)
        crawler.signals.connect(self._filter, signals.request_scheduled)

    def _note_list(self, response: Response, request: Request) -> None:
        if SITE_KEY in request.meta or not (story_list := read_list(response, time.time())):
            return
        started = self._frontier.started
        with self._frontier.store.batch():
            for entry in story_list.stories:
                record = self._frontier.story(entry.url)
                if self._frontier.merge_entry(record, entry) and record.state == State.DELIVERED:
                    record.state, record.tries, record.failing_since = State.PENDING, 0, 0
                    record.cause = Cause.CHANGED
                    self._crawler.stats.inc_value(Stat.STORE_CHANGED.value)
                # Any other row is saved only if the spider asks for its story.
                record.is_changed &= record.state == State.DELIVERED or record.fetched >= started
                self._frontier.store.put_story(record)

    def _filter(self, request: Request) -> None:
        if SITE_KEY in request.meta or is_always_fetched(request):
            return
        try:
            asked, target = self._frontier.story_of(request), self._frontier.story(request.url)
        except ValueError:  # The URL is malformed, and its download will say so.
            return
        is_known = target.state == State.DELIVERED and target.fetched < self._frontier.started
        # A known URL is asked for only when it has changed, and then so has its target.
        if not is_known or (asked.address != target.address and asked.digest is not None):
            return
        self._frontier.touch(target)
        self._frontier.store.put_story(target)
        if asked.address != target.address and is_lasting(request, is_in_list=asked.is_in_list):
            self._frontier.count_try(asked)
            asked.digest = target.digest
            self._frontier.settle(asked, State.DELIVERED)
        self._crawler.stats.inc_value(Stat.STORE_SKIPPED.value)
        raise IgnoreRequest(f"An earlier run fetched {request.url}")
