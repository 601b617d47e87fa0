"""Download the further pages of a story."""

from collections.abc import Awaitable, Callable
from urllib.parse import urldefrag, urljoin

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.response import response_status_message

from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.options import Options
from scrapy_newsbody.plugin.responses import is_html
from scrapy_newsbody.plugin.story import Story, StoryBuilder
from scrapy_newsbody.urls import host_of, is_same_host

MAX_REDIRECTS = 5

# These describe one download, and are not copied to the next request. With Playwright's keys,
# each further page would leave a browser tab open.
_OWN_META = """redirect_urls redirect_reasons redirect_times redirect_ttl retry_times
    download_latency cached_response cache_timestamp is_start_request
    playwright_page playwright_include_page""".split()
_OWN_HEADERS = "Content-Type Content-Length If-Modified-Since If-None-Match".split()


class PageFailed(Exception):  # noqa: N818 (named like ExtractionFailed)
    """A further page could not be downloaded. The message says why."""


class Joiner:
    """Downloads a story's further pages, and hands them to a `StoryBuilder`.

    The requests go through the downloader middlewares, but not through the scheduler. An item
    that waits for a page therefore never waits for other items.

    :param engine: The engine of the running crawl.
    :param extract: Extracts a response with the given options.
    """

    def __init__(
        self, engine: ExecutionEngine, extract: Callable[[Response, Options], Awaitable[Outcome]]
    ) -> None:
        self._engine = engine
        self._extract = extract

    async def join(self, story: Story, response: Response, options: Options) -> None:
        """Add the further pages to *story*, whose only page so far is *response*."""
        builder = StoryBuilder(story, options)
        while url := builder.next_url:
            try:
                first = response.request or Request(response.url)
                await self._add_page(builder, _request_like(first, url, story.urls[-1]))
            except PageFailed as error:
                builder.fail(str(error))
            except Exception as error:  # A download handler or a middleware may raise anything.
                builder.fail(f"{type(error).__name__}: {error}")

    async def _add_page(self, builder: StoryBuilder, request: Request) -> None:
        """Add one page. Its response is released on return, which lets Scrapy download more."""
        response = await self._download(request)
        builder.add(response, await self._extract(response, builder.options))

    async def _download(self, request: Request) -> Response:
        """Download a page. Redirects are followed here, since Scrapy follows them to any host."""
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._engine.download_async(request)
            location = response.headers.get("Location") if 300 <= response.status < 400 else None
            url = urljoin(response.url, location.decode(errors="replace") if location else "")
            if not is_same_host(url, request.url):
                raise PageFailed(f"it redirects to another host, {url!r}")
            if not location:
                break
            request = _request_like(request, url, request.url)
        if not 200 <= response.status < 300:
            raise PageFailed(f"the server answered {response_status_message(response.status)}")
        if not is_html(response):
            raise PageFailed("it is not HTML")
        return response


def _request_like(first: Request, url: str, referer: str) -> Request:
    """Copy a request for *url*. Its class, headers and meta choose a proxy, session or browser."""
    if referer.startswith("https:"):  # The copied credentials must not be sent unencrypted.
        url = "https:" + url.partition(":")[2]
    meta = {key: value for key, value in first.meta.items() if key not in _OWN_META}
    request = first.replace(
        url=urldefrag(url).url,
        method="GET",
        body=b"",
        cookies=None,  # The first request has put them in the cookie jar.
        meta=meta | {"dont_redirect": True},
        callback=NO_CALLBACK,
        errback=None,
        cb_kwargs=None,
    )
    for name in _OWN_HEADERS:
        request.headers.pop(name, None)
    if host_of(url) != host_of(first.url):  # The two may differ by "www.".
        request.headers.pop("Authorization", None)
        request.headers.pop("Cookie", None)
    if "Referer" in request.headers:
        request.headers["Referer"] = referer
    return request
