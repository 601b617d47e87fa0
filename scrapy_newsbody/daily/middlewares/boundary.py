"""Keep the spider's requests where they may go, and within each site's time."""

import socket
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object

from scrapy_newsbody.daily import keys
from scrapy_newsbody.daily.failures import Refused
from scrapy_newsbody.daily.middlewares.base import SpiderComponent
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.plugin.futures import result_of
from scrapy_newsbody.plugin.pipeline import Pipeline
from scrapy_newsbody.sitefile.domains import is_within
from scrapy_newsbody.urls import Address, host_of

LOCAL_DOMAINS = frozenset({"localhost", "local", "localdomain", "internal", "lan", "home.arpa"})
RESOLVER_THREADS = 10
GRACE_SECONDS = 5
"""A download may last this long past the time limit of the run."""


class Boundary(SpiderComponent):
    """Refuses a request that a site has steered to another domain, port or network.

    A list may be on any public host, and a story's link may redirect through one before it
    reaches the site. Only a host that the user listed may be private, or have a port of its own.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        # This is the first component to see the final settings, with those of the add-ons.
        pipelines = build_component_list(crawler.settings.getwithbase("ITEM_PIPELINES"))
        if not any(Pipeline in getattr(load_object(path), "__mro__", ()) for path in pipelines):
            raise ValueError(
                "NewsSpider needs the pipeline, which fills its items. Add this to the settings:"
                ' ITEM_PIPELINES = {"scrapy_newsbody.NewsBodyPipeline": 300}'
            )

    async def process_request(self, request: Request) -> None:
        meta, url = request.meta, request.url
        if keys.SITE not in meta:
            return
        run = self.spider.dispatcher.run
        if keys.TICKET in meta and meta[keys.TICKET][0] != run.id:
            self.spider.add_site(meta[keys.SITE], meta[keys.START])
        visit = await run.visit(meta[keys.SITE])
        scope, earlier_urls = visit.scope, meta.get("redirect_urls", ())
        # Redirects inherit this. One that leads back, as after setting a cookie, is no duplicate.
        request.dont_filter = True
        if url in earlier_urls:
            meta["dont_cache"] = True  # The HTTP cache would give the redirect again.
        if not _is_open_to(url, scope):
            raise Refused(Reason.FORBIDDEN_ADDRESS, url)
        if (seconds := max(run.seconds_left, 0) + GRACE_SECONDS) < self._timeout:
            meta["download_timeout"] = seconds
        # A story's further pages have no callback, and no story is to be cut.
        if request.callback is NO_CALLBACK:
            return
        if run.seconds_left <= 0 or run.error:
            visit.is_out_of_time = True
            raise Refused(Reason.LIMIT, url)
        if keys.LIST in meta:
            return
        listing = meta.get(keys.STORY)
        is_on_its_way = listing and not any(map(scope.is_on_site, earlier_urls))
        if not (scope.is_on_site(url) or is_on_its_way or (listing and listing["is_anywhere"])):
            raise Refused(Reason.OFF_SITE, url)
        if not visit.has_time():
            raise Refused(Reason.LIMIT, url)


class PublicAddresses(SpiderComponent):
    """Refuses a host whose name leads to a private address, unless a proxy resolves the names."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._threads = ThreadPoolExecutor(RESOLVER_THREADS)
        self._lookups: dict[str, Future[bool]] = {}
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def process_request(self, request: Request) -> None:
        if self._is_guarded(request):
            if (host := host_of(request.url)) not in self._lookups:
                self._lookups[host] = self._threads.submit(_resolves_to_private, host)
            if await result_of(self._lookups[host]):
                raise Refused(Reason.FORBIDDEN_ADDRESS, request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        """A name may give another address the second time that it is looked up."""
        if response.ip_address and self._is_guarded(request) and _is_private(response.ip_address):
            raise Refused(Reason.FORBIDDEN_ADDRESS, request.url)
        return response

    def _is_guarded(self, request: Request) -> bool:
        visit = self.visit_of(request)
        return bool(
            visit and not request.meta.get("proxy") and not visit.scope.names_host(request.url)
        )

    def _close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _is_open_to(url: str, scope: Scope) -> bool:
    """Judge a URL by its port, and by its host as far as that needs no lookup."""
    if Address.exact(url).host in scope.arguments.sites:
        return True
    is_named, port, own_port = scope.names_host(url), _port(url), _port(scope.site.url)
    if port != own_port and (port or (is_named and _is_local(url))):
        return False
    if port and not is_named and not scope.is_on_site(url):
        return False
    return is_named or not _is_local(url)


def _port(url: str) -> int | None:
    port = urlsplit(url).port
    return None if port in (80, 443) else port


def _is_local(url: str) -> bool:
    host = host_of(url)
    with suppress(ValueError):
        return _is_private(ip_address(host.partition("%")[0]))
    with suppress(OSError, ValueError):  # Resolvers also read forms such as 0x7f.1.
        return _is_private(IPv4Address(socket.inet_aton(host)))
    return "." not in host or is_within(url, LOCAL_DOMAINS)


def _resolves_to_private(host: str) -> bool:
    with suppress(OSError, UnicodeError):  # The download fails too, and reports it.
        addresses = (str(info[4][0]).partition("%")[0] for info in socket.getaddrinfo(host, None))
        return any(_is_private(ip_address(address)) for address in addresses)
    return False


def _is_private(address: IPv4Address | IPv6Address) -> bool:
    address = getattr(address, "ipv4_mapped", None) or address
    return not address.is_global or address.is_multicast
