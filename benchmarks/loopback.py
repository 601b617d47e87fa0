"""A server of numbered pages and a crawl of them, each in a process of its own."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from scrapy_newsbody.plugin.stats import Stat

PIPELINE = {"ITEM_PIPELINES": {"scrapy_newsbody.NewsBodyPipeline": 300}}
SETTINGS = {
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "LOG_LEVEL": "ERROR",
    # Some saved pages refresh to their live site.
    "METAREFRESH_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class Served(NamedTuple):
    html: bytes
    charset: str | None = None

    @property
    def content_type(self) -> str:
        return f"text/html; charset={self.charset}" if self.charset else "text/html"


class PagesSpider(Spider):
    """Yields one item for each of the pages numbered below ``count``."""

    name = "pages"
    server: str
    count: int

    async def start(self) -> AsyncIterator[Request]:
        for number in range(self.count):
            # Keep the queue short, so that it is not what a memory figure shows.
            if self.crawler.engine.needs_backout():
                await self.crawler.signals.wait_for(signals.scheduler_empty)
            yield self.request(number)

    def request(self, number: int) -> Request:
        return Request(f"{self.server}/{number}", dont_filter=True)

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {"url": response.url}


@contextmanager
def serve(page: Callable[[int], Served]) -> Iterator[str]:
    """Serve ``page(n)`` at ``/n``, and give the server's URL. ``page`` must pickle."""
    context = get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(page, sender), daemon=True)
    process.start()
    sender.close()
    try:
        yield f"http://127.0.0.1:{receiver.recv()}"
    finally:
        process.terminate()
        process.join()


def crawl(spider: type[PagesSpider], settings: Mapping[str, Any], **args: Any) -> dict[str, Any]:
    """Run a crawl and give its stats. Raises if a page was lost, or its extraction failed."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        stats = process.submit(_crawl, spider, settings, args).result()
    items = stats.get("item_scraped_count", 0) + stats.get("item_dropped_count", 0)
    if items != args["count"]:
        raise RuntimeError(f"{items} items came from {args['count']} pages: {stats}")
    if stats.keys() & {Stat.FAILED, Stat.FIELDS_FAILED}:
        raise RuntimeError(f"extraction failed: {stats}")
    return stats


def _serve(page: Callable[[int], Served], port: Connection) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            served = page(int(self.path.rpartition("/")[2]))
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", served.content_type)
            self.send_header("Content-Length", str(len(served.html)))
            self.end_headers()
            self.wfile.write(served.html)

        def log_message(self, *args: object) -> None:
            """Keep the output for the results."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # A connection that finds the backlog full waits a second.

    with Server(("127.0.0.1", 0), Handler) as server:
        port.send(server.server_port)
        server.serve_forever()


def _crawl(
    spider: type[PagesSpider], settings: Mapping[str, Any], args: Mapping[str, Any]
) -> dict[str, Any]:
    process = AsyncCrawlerProcess({**SETTINGS, **settings})
    crawler = process.create_crawler(spider)
    process.crawl(crawler, **args)
    process.start()
    return crawler.stats.get_stats()
