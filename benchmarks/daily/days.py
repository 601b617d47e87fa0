"""Three daily crawls of invented sites with one store. The second is killed, and then run again.

A loopback proxy serves every site, so no name is resolved.
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.daily.sites import DAY_ZERO, Reply, Site, Story
from benchmarks.tables import print_table

EXAMPLE = Path(__file__).parents[2] / "example_project"
SETTINGS = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False, "NEWSBODY_DROP_DUPLICATES": True}
TIMEOUT = 1200
MAX_LINKS = 100  # The endless sites take this many requests each day.


class Day(NamedTuple):
    requests: int
    due: int
    """New stories, and those that have changed."""
    delivered: int
    lost: int
    repeated: int
    """Items of a story that had come before, in the same version, or that was too old."""
    needless_fetches: int
    """Requests for a story that an earlier day had fetched, and that has not changed."""
    off_site: int


class Web(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, site_count: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.sites = {site.host: site for site in map(Site, range(site_count))}
        self.today = 0
        self.visits: list[tuple[str, str]] = []

    def handle_error(self, *args: object) -> None:
        """A killed crawl hangs up."""


class _Handler(BaseHTTPRequestHandler):
    """It refuses CONNECT, as a site without https refuses the connection."""

    server: Web

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        self.server.visits.append((url.netloc, url.path))
        site = self.server.sites.get(url.netloc)
        reply = site.reply(url.path, self.server.today) if site else Reply(status=404)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(body)))
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: object) -> None:
        """Keep the output for the results."""


class Simulation:
    def __init__(self, web: Web, folder: Path, workers: int) -> None:
        self._web = web
        self._folder = folder
        self._feed = folder / "today.jsonl"
        self._workers = workers
        self._delivered: set[tuple[str, int]] = set()
        self._fetched: set[tuple[str, str, int]] = set()
        (folder / "sites.txt").write_text("\n".join(site.line for site in web.sites.values()))

    def kill(self, today: int) -> int:
        """Kill a crawl once a third of the day's stories are in its feed, and count them."""
        self._feed.unlink()
        crawl, lines = self._start(today), 0
        while lines < len(self._due(today)) / 3:
            if crawl.poll() is not None:
                raise RuntimeError("the crawl ended before it could be killed")
            sleep(0.01)
            lines = self._feed.read_bytes().count(b"\n") if self._feed.exists() else 0
        crawl.kill()
        crawl.wait()
        return lines

    def run(self, today: int) -> Day:
        """The feed is overwritten, so whatever a killed crawl had written counts for nothing."""
        if self._start(today).wait(TIMEOUT):
            raise RuntimeError((self._folder / "log").read_text())
        items = [json.loads(line) for line in self._feed.read_text().splitlines()]
        due = self._due(today)
        # A story counts only if it is whole.
        bodies = {"\n\n".join(story.paragraphs(today)): story for story in due}
        found = Counter(bodies.get(item["body"].partition("\n\nReporting by")[0]) for item in items)
        arrived = set(filter(None, found))
        self._delivered |= {(story.name, story.version(today)) for story in arrived}
        visits = list(self._web.visits)
        fetched = [
            (host, path, story.version(today))
            for host, path in visits
            if host in self._web.sites and (story := self._web.sites[host].story_at(path, today))
        ]
        needless = sum(fetch in self._fetched for fetch in fetched)
        self._fetched.update(fetched)
        off_site = sum(host not in self._web.sites for host, _ in visits)
        lost, repeated = len(due - arrived), len(items) - len(arrived)
        return Day(len(visits), len(due), len(items), lost, repeated, needless, off_site)

    def _due(self, today: int) -> set[Story]:
        stories = (story for site in self._web.sites.values() for story in site.stories(today))
        recent = (story for story in stories if story.day >= today - 1)
        return {s for s in recent if (s.name, s.version(today)) not in self._delivered}

    def _start(self, today: int) -> subprocess.Popen[bytes]:
        self._web.today, self._web.visits = today, []
        since = (DAY_ZERO + timedelta(days=today - 1)).date()
        arguments = {"sites": self._folder / "sites.txt", "since": since, "max_links": MAX_LINKS}
        store = {"NEWSBODY_STORE": self._folder / "news.db", "NEWSBODY_WORKERS": self._workers}
        command = [sys.executable, "-m", "scrapy", "crawl", "news", "-O", str(self._feed)]
        command += [f"-a{name}={value}" for name, value in arguments.items()]
        command += [f"-s{name}={value}" for name, value in (SETTINGS | store).items()]
        proxy = f"http://127.0.0.1:{self._web.server_port}"
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        env |= {"http_proxy": proxy, "https_proxy": proxy}
        with (self._folder / "log").open("w") as log:
            return subprocess.Popen(command, cwd=EXAMPLE, env=env, stdout=log, stderr=log)


def simulate(site_count: int, folder: Path, workers: int = 0) -> tuple[list[Day], int]:
    """Return the three days, and how many items the killed crawl had written."""
    with Web(site_count) as web:
        Thread(target=web.serve_forever, daemon=True).start()
        try:
            simulation = Simulation(web, folder, workers)
            first = simulation.run(1)
            written = simulation.kill(2)
            return [first, simulation.run(2), simulation.run(3)], written
        finally:
            web.shutdown()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=200)
    parser.add_argument("--workers", type=int, default=0)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        days, written = simulate(args.sites, Path(folder), args.workers)
    header = ["Day", *(name.replace("_", " ").capitalize() for name in Day._fields)]
    print_table(header, (map(str, (number, *day)) for number, day in enumerate(days, 1)))
    print(f"Day 2 was first killed with {written} items written.")


if __name__ == "__main__":
    main()
