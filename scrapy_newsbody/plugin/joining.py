"""Fetching and joining the further pages of a story."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import urldefrag, urljoin

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.response import response_status_message

from scrapy_newsbody.article import Article
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.options import Options
from scrapy_newsbody.plugin.responses import is_html
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.urls import Address, is_same_host

MAX_REDIRECTS = 5
SHORTEST_REPEAT = 40
"""In UTF-8 bytes. A shorter line, such as a speaker's name, may rightly be on every page."""
LEAST_NEW_SHARE = 0.05
"""A page with less new text than this is an earlier one again, with another page number."""

# What belongs to one download. A browser's page would never be closed.
_OWN_META = """redirect_urls redirect_reasons redirect_times redirect_ttl retry_times
    download_latency cached_response cache_timestamp is_start_request
    playwright_page playwright_include_page""".split()
_OWN_HEADERS = "Content-Type Content-Length If-Modified-Since If-None-Match".split()


class PageFailed(Exception):  # noqa: N818 (named like ExtractionFailed)
    """A further page cannot be joined. The message says why."""


class Joiner:
    """Downloads past the scheduler, so an item that waits for a page waits for no other item."""

    def __init__(
        self, engine: ExecutionEngine, extract: Callable[[Response, Options], Awaitable[Outcome]]
    ) -> None:
        self._engine = engine
        self._extract = extract

    async def join(self, story: Story, response: Response, options: Options) -> None:
        """Add the further pages to a *story* that has only its first, from *response*."""
        if story.is_later_page or not story.next_page:
            return
        request = response.request or Request(response.url)
        seen = {Address.of(response.url)}
        while (url := story.next_page) and len(story.pages) < options.max_pages:
            try:
                await self._add_page(story, _request_like(request, url, story.urls[-1]), options)
            except Exception as error:  # Download handlers and middlewares raise what they like.
                is_ours = isinstance(error, PageFailed)
                story.failure = str(error) if is_ours else f"{type(error).__name__}: {error}"
                break
            seen |= {Address.of(url), Address.of(story.urls[-1])}
            if story.next_page and Address.of(story.next_page) in seen:
                story.next_page = None

    async def _add_page(self, story: Story, request: Request, options: Options) -> None:
        response = await self._download(request)
        # Each page may repeat the standfirst, or a disclaimer.
        known = set(story.body.split("\n"))
        repeats = {line for line in known if len(line.encode(errors="replace")) >= SHORTEST_REPEAT}
        options = replace(options, exclude_lines=repeats.union(options.exclude_lines))
        outcome = await self._extract(response, options)
        if (page := outcome.article) is None:
            raise PageFailed(outcome.error)
        _check_text(story, page, known)
        was_moved = Address.of(response.url) != Address.of(request.url)
        if was_moved and not (outcome.pager.is_later_page or _is_titled_alike(story, page)):
            raise PageFailed(f"it redirects to another story, {response.url}")
        story.next_page = outcome.pager.next_url
        story.pages.append(page)
        story.urls.append(response.url)
        story.lost_fields |= outcome.lost_fields

    async def _download(self, request: Request) -> Response:
        """Follow redirects here, since Scrapy would follow them to any host."""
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
    """Keep the request's class, headers and meta, which choose a proxy, a session or a browser."""
    if referer.startswith("https:"):  # Its credentials must not be sent in the clear.
        url = "https:" + url.partition(":")[2]
    meta = {key: value for key, value in first.meta.items() if key not in _OWN_META}
    request = first.replace(
        url=urldefrag(url).url,
        method="GET",
        body=b"",
        cookies=None,  # The first request put them in the jar.
        meta=meta | {"dont_redirect": True},
        callback=NO_CALLBACK,
        errback=None,
        cb_kwargs=None,
    )
    for name in _OWN_HEADERS:
        request.headers.pop(name, None)
    if "Referer" in request.headers:
        request.headers["Referer"] = referer
    return request


def _check_text(story: Story, page: Article, known_lines: set[str]) -> None:
    is_short_ending = story.is_article and page.cluster_size > 0
    if not page.is_article and not is_short_ending:
        raise PageFailed(f"it has no article ({page.drop_reason or 'too_short'})")
    new_size = sum(len(line) for line in page.body.split("\n") if line not in known_lines)
    if new_size <= LEAST_NEW_SHARE * len(page.body):
        raise PageFailed("it repeats an earlier page")


def _is_titled_alike(story: Story, page: Article) -> bool:
    title = story.pages[0].title
    return title is not None and title in (page.title or "")
