"""Keep a spider of the user's own from asking again for the stories of earlier runs."""

from functools import cached_property, partial

from scrapy import Request, signals
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.decision import Fetch
from scrapy_newsbody.daily.events import Fetched, Listed, Wanted, is_redated
from scrapy_newsbody.daily.links import links_of
from scrapy_newsbody.daily.lists import read_list
from scrapy_newsbody.daily.redirects import first_url, is_lasting
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.store.database import Database, StoreError
from scrapy_newsbody.daily.story import Reason, State
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.domains import domain_of, is_within
from scrapy_newsbody.urls import Address, is_listing_url


class Skipper:
    """Reads every sitemap and feed that a spider downloads, to learn which stories have changed.

    It leaves the requests of `NewsSpider` alone. Scrapy does not wait for the handlers of these
    signals, so they alone read the store on the reactor. They look rows up by key, on a connection
    of their own, which waits for no writer.
    """

    def __init__(self, run: Run) -> None:
        self._run, self._service = run, run.service
        run.service.crawler.signals.connect(self._note_list, signals.response_received)
        run.service.crawler.signals.connect(self._filter, signals.request_scheduled)

    @cached_property
    def _database(self) -> Database:
        database = Database.open(self._service.config.store, must_exist=True)
        self._service.crawler.signals.connect(database.close, signals.engine_stopped)
        return database

    def _note_list(self, response: Response, request: Request) -> None:
        if keys.SITE in request.meta or not (story_list := read_list(response, clock.now())):
            return
        by_host: dict[str, list[str]] = {}
        for entry in story_list.stories:
            by_host.setdefault(Address.exact(entry.url).host, []).append(entry.url)
        visits = {host: self._load(host, urls) for host, urls in by_host.items()}
        for entry in story_list.stories:
            visit = visits[Address.exact(entry.url).host]
            before = visit.row(entry.url)
            row = visit.apply(before.address, Listed(entry, is_in_list=True))
            if (
                row.state == State.DELIVERED
                and is_redated(before, entry)
                and not visit.was_tried(row)
            ):
                visit.apply(row.address, Wanted(row.site, reason=Reason.REDATED))
                self._service.count(Stat.STORE_CHANGED)
            elif not row.fetched:  # It is saved only if the spider asks for its story.
                visit.unsaved.discard(row.address)

    def _filter(self, request: Request) -> None:
        is_start = "is_start_request" in request.meta
        if keys.SITE in request.meta or request.dont_filter or request.method != "GET" or is_start:
            return
        try:
            urls = [first_url(request), request.url]
            visit = self._load(Address.exact(urls[0]).host, urls)
        except ValueError:  # The URL is malformed, and its download will say so.
            return
        asked, target = (visit.rows.get(address_of(url)) for url in urls)
        if not target or target.state != State.DELIVERED or visit.was_tried(target):
            return
        # A known URL is asked for only when it has changed, and then so has its target.
        if asked is not target and asked and asked.version:
            return
        visit.keep(target, self._service.config.store_days)
        if asked is not target and is_lasting(request, is_in_list=bool(asked and asked.is_in_list)):
            known = Fetched(target.story_id or "", target.version, target.digest or 0)
            visit.apply(visit.row(urls[0]).address, known)
        self._service.count(Stat.STORE_SKIPPED)
        raise IgnoreRequest(f"An earlier run fetched {request.url}")

    def _load(self, host: str, urls: list[str]) -> Visit:
        run, store = self._run, self._run.store
        try:
            read = partial(self._database.transact, writes=False)
            if host not in run.visits:
                run.open(host, read(partial(store.state_of, site=host)), is_leased=False)
            visit = run.visits[host]
            if wanted := visit.unloaded(urls):
                for row in read(partial(store.stories, addresses=wanted)):
                    visit.rows.setdefault(row.address, row)
        except StoreError as error:
            run.fail(error)
            raise IgnoreRequest("The store failed") from None
        return visit


def may_be_section(fetch: Fetch) -> bool:
    """Return True for a front that passed for an article. To skip it would lose its stories."""
    response, row = fetch.response, fetch.asked
    # A list that dates the page will say when to fetch it again.
    if row.changed or not isinstance(response, HtmlResponse):
        return False
    is_named_so = is_listing_url(response.url) and not row.title
    if not is_named_so and not fetch.is_unsure:
        return False
    links = (link for link in links_of(response) if is_within(link.url, [domain_of(response.url)]))
    return (is_named_so and response.url.endswith("/")) or any(link.may_be_story for link in links)
