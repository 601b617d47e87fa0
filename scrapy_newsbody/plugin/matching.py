"""Decide by an item's ``url`` field whether the item is about the response that it came with."""

from contextlib import suppress
from urllib.parse import urljoin
from weakref import WeakKeyDictionary, WeakValueDictionary, finalize

from itemadapter import is_item
from scrapy import Request, signals
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.loader import ItemLoader

from scrapy_newsbody.exceptions import LimitExceeded
from scrapy_newsbody.jobs import jobs
from scrapy_newsbody.page.source import Source, header_text
from scrapy_newsbody.pagination.numbering import names_a_story
from scrapy_newsbody.plugin.items import ItemFields
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.settings import META_KEY
from scrapy_newsbody.urls import Address

MAX_KEPT_BYTES = 64 * 1024 * 1024
_DECLARED_URLS = """//link[translate(@rel, 'CANOIL', 'canoil') = 'canonical']/@href
    | //meta[@property = 'og:url' or @name = 'og:url' or @name = 'twitter:url']/@content"""


class PageMatcher:
    """Finds an item's own page. It keeps a page for as long as a request carries its item on."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._received: WeakValueDictionary[Address, Response] = WeakValueDictionary()
        self._copies: WeakValueDictionary[Address, Response] = WeakValueDictionary()
        self._kept: WeakKeyDictionary[Request, Response] = WeakKeyDictionary()
        self._kept_bytes = 0
        service.crawler.signals.connect(self._note_response, signals.response_received)
        service.crawler.signals.connect(self._keep_page, signals.request_scheduled)

    def page_of(self, url: str | None, response: Response) -> Response | None:
        """Return the page of an item with this *url*: *response*, an earlier one, or none."""
        if not url or url == response.url or response.request is None:
            return response
        request = response.request
        # The URL may be relative, or have lost its scheme.
        named = _addresses(response.url, url, f"//{url}")
        fetched = _addresses("", response.url, request.url, *request.meta.get("redirect_urls", ()))
        if set(named) & set(fetched):
            return response
        if (kept := self._kept.get(request)) and Address.of(kept.url) in named:
            return kept
        # "/story" looks like a cleaned form of "/story?comments=1", even where it led there.
        referer = header_text(request.headers, "Referer")
        came_from_there = carries_item(request) and set(named) & set(_addresses("", referer))
        if not came_from_there and self._is_other_form(named, fetched, response):
            return response
        return next(filter(None, map(self._received.get, named)), None)

    def _is_other_form(
        self, named: list[Address], fetched: list[Address], response: Response
    ) -> bool:
        """Return True if the item names the page by its canonical URL, or by other parameters."""
        stories = [address for address in fetched if names_a_story(address.path)]
        return (
            _is_any_short_for(named, fetched)
            or _is_any_short_for(stories, named)
            or _is_any_short_for(named, self._declared_by(response))
        )

    def _declared_by(self, response: Response) -> list[Address]:
        job = self._service.job(response)
        if job.declared_addresses is None:
            urls = []
            with suppress(LimitExceeded):
                root = Source.of(response).parse(job.options.max_page_size)[0]
                urls = root.xpath(_DECLARED_URLS)
            job.declared_addresses = _addresses(response.url, *(url.strip() for url in urls))
        return job.declared_addresses

    def _note_response(self, response: Response, request: Request) -> None:
        if request.callback is not NO_CALLBACK:
            self._received.update(dict.fromkeys(_addresses("", response.url), response))

    def _keep_page(self, request: Request) -> None:
        urls = (one if isinstance(one, str) else ItemFields(one).url for one in _carried(request))
        for address in _addresses("", *(url for url in urls if url and url.startswith("http"))):
            if page := self._copies.get(address) or self._copy(address):
                self._kept[request] = page
                return

    def _copy(self, address: Address) -> Response | None:
        """Keep a copy, since Scrapy stops downloading while too many of its responses are alive."""
        response = self._received.get(address)
        if not response or not response.request or self._kept_bytes > MAX_KEPT_BYTES:
            return None
        # The request itself may be a key of `_kept`, and would keep a chain of pages.
        page = self._copies[address] = response.replace(request=response.request.copy())
        jobs[page] = self._service.job(response)
        self._count_bytes(len(page.body))
        finalize(page, self._count_bytes, -len(page.body))
        return page

    def _count_bytes(self, change: int) -> None:
        self._kept_bytes += change


def carries_item(request: Request | None) -> bool:
    carried = _carried(request) if request else []
    return any(is_item(value) or isinstance(value, ItemLoader) for value in carried)


def _carried(request: Request) -> list[object]:
    """Return the values that the spider sent along with a request, without this package's own."""
    meta = (value for key, value in request.meta.items() if not str(key).startswith(META_KEY))
    return [*request.cb_kwargs.values(), *meta]


def _addresses(base: str, *urls: str) -> list[Address]:
    found = []
    for url in urls:
        with suppress(ValueError):
            found.append(Address.of(urljoin(base, url)))
    return found


def _is_any_short_for(cleaned: list[Address], whole: list[Address]) -> bool:
    return any(one.is_short_for(other) for one in cleaned for other in whole)
