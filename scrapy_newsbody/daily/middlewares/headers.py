"""Send a site its own cookies and headers, and a list its validators."""

from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.urls import Address, domains_of


class SiteHeaders(SpiderComponent):
    """Adds the headers just before the download, and takes them off just after it.

    So no redirect carries them to another URL, and no queue, cache or log ever holds them.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._before: WeakKeyDictionary[Request, Headers] = WeakKeyDictionary()

    def process_request(self, request: Request) -> None:
        if (visit := self.visit_of(request)) is None:
            return
        headers = private_headers(visit.scope, request.meta.get(keys.START), request.url)
        if "Cookie" in headers and (from_jar := request.headers.get("Cookie")):
            headers["Cookie"] += f"; {from_jar.decode(errors='replace')}"
        url, validators = request.meta.get(keys.VALIDATORS) or (None, {})
        if headers := headers | (validators if url == request.url else {}):
            self._before[request] = request.headers.copy()
            request.headers.update(headers)

    def process_response(self, request: Request, response: Response) -> Response:
        self._restore(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._restore(request)

    def _restore(self, request: Request) -> None:
        if request in self._before:
            request.headers = self._before.pop(request)


def private_headers(scope: Scope, start: str | None, url: str) -> dict[str, str]:
    """Return a row's cookies and headers if *url* is on its host or a subdomain, and as secure."""
    row, rule = scope.start(start), scope.rule(start)
    if not rule.cookies and not rule.headers:
        return {}
    is_downgrade = urlsplit(url).scheme < urlsplit(row.url).scheme and not row.is_scheme_guessed
    if is_downgrade or scope.site.name not in domains_of(Address.exact(url).host):
        return {}
    return {**rule.headers, **({"Cookie": rule.cookies} if rule.cookies else {})}
