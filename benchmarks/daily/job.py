"""The CPU time of a whole daily crawl, beside `SitemapSpider` with trafilatura. Needs Linux.

Both crawl one loopback site of the corpus's modern pages from its sitemap, each in a process of
its own, start-up included. Only ours keeps a store and looks for copies. Both give each story's
title, date and body.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from benchmarks.loopback import Served
from benchmarks.processes import measure
from benchmarks.tables import print_table
from benchmarks.warc import PAGES, modern_pages

HOST = "127.0.0.1"
SCRAPY = [sys.executable, "-m", "scrapy"]
PEER = Path(__file__).with_name("sitemap_trafilatura.py")
SETTINGS = {
    "AUTOTHROTTLE_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "LOG_LEVEL": "ERROR",
    "METAREFRESH_ENABLED": False,  # Some saved pages refresh to their live site.
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


def site_of(pages: Sequence[Served], server: str) -> dict[str, tuple[str, bytes]]:
    """Return the content type and the body at each path."""
    today = datetime.now(UTC).date()
    stories = {
        f"/news/{100_000 + number}.html": (page.content_type, page.html)
        for number, page in enumerate(pages)
    }
    entries = (f"<url><loc>{server}{at}</loc><lastmod>{today}</lastmod></url>" for at in stories)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    sitemap = f'<urlset xmlns="{namespace}">{"".join(entries)}</urlset>'
    return {"/sitemap.xml": ("application/xml", sitemap.encode()), **stories}


@contextmanager
def serve_site(pages: Sequence[Served]) -> Iterator[str]:
    """Serve *pages* as one site, and give the URL of its sitemap."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            content_type, body = site.get(self.path, ("text/plain", b""))
            self.send_response(HTTPStatus.OK if body else HTTPStatus.NOT_FOUND)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args: object) -> None:
            """Keep the output for the results."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # A connection that finds the backlog full waits a second.

    with Server((HOST, 0), Handler) as server:
        url = f"http://{HOST}:{server.server_port}"
        site = site_of(pages, url)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{url}/sitemap.xml"
        finally:
            server.shutdown()


def _options(feed: Path) -> list[str]:
    return ["-O", str(feed), *(f"--set={name}={value}" for name, value in SETTINGS.items())]


def daily_command(sitemap: str, folder: Path, *options: str) -> list[str]:
    """Return a first day's crawl, whose store and ``items.jsonl`` are written in *folder*."""
    sites = folder / "sites.txt"
    sites.write_text(sitemap)
    store = ["--store", str(folder / "news.db")]
    return [*SCRAPY, "newscrawl", str(sites), *store, *_options(folder / "items.jsonl"), *options]


def peer_command(sitemap: str, folder: Path) -> list[str]:
    options = _options(folder / "items.jsonl")
    return [*SCRAPY, "runspider", str(PEER), "-a", f"sitemap={sitemap}", *options]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=PAGES, help="default: %(default)s")
    args = parser.parse_args()
    chosen = modern_pages(args.corpus, args.pages)
    if not (pages := [Served(page.html(), page.label.get("encoding")) for page in chosen]):
        parser.error(f"{args.corpus} has no modern pages")

    commands = {"SitemapSpider, trafilatura": peer_command, "newscrawl": daily_command}
    results = {}
    with serve_site(pages) as sitemap:
        for name, command in commands.items():
            with TemporaryDirectory() as folder:
                run = measure(command(sitemap, Path(folder)))
                results[name] = run, Path(folder, "items.jsonl").read_bytes().count(b"\n")

    peer, _ = results["SitemapSpider, trafilatura"]
    rows = (
        [
            name,
            f"{items:,}",
            f"{1000 * run.cpu_seconds / len(pages):.2f}",
            f"{peer.cpu_seconds / run.cpu_seconds:.1f}",
            f"{run.megabytes:.0f}",
        ]
        for name, (run, items) in results.items()
    )
    print_table([f"{len(pages):,} pages", "items", "CPU ms a page", "times as fast", "MB"], rows)


if __name__ == "__main__":
    main()
