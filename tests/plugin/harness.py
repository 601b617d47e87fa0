"""A loopback server, and crawls of it in processes of their own."""

import json
import os
import time
from collections import deque
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from scrapy.settings import default_settings

from tests.forks import Fork
from tests.models import FIXED_MODEL

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # Only a hang takes this long, however loaded the machine.

PROJECT = "tests.plugin.project"
PIPELINE = {"ITEM_PIPELINES": {"scrapy_newsbody.NewsBodyPipeline": 300}}
MIDDLEWARE = {"DOWNLOADER_MIDDLEWARES": {"scrapy_newsbody.NewsBodyMiddleware": 540}}
ADDON = {"ADDONS": {"scrapy_newsbody.Addon": 500}}
TROUBLED = {"NEWSBODY_EXTRACTOR": f"{PROJECT}.TroubledExtractor"}
ASYNCIO = pytest.param({}, id="asyncio")
TWISTED = pytest.param(
    {"TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor"}, id="twisted"
)
NO_REACTOR = pytest.param(
    {"TWISTED_REACTOR_ENABLED": False},
    id="no-reactor",
    marks=pytest.mark.skipif(
        not hasattr(default_settings, "TWISTED_REACTOR_ENABLED"),
        reason="this Scrapy cannot run without a reactor",
    ),
)
SETTINGS = {
    "CONCURRENT_REQUESTS": 64,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
    "DOWNLOAD_DELAY": 0,
    "FEEDS": {"items.jl": {"format": "jsonlines"}},
    "FEED_MODE": "append",
    "LOG_FORMAT": "%(levelname)s %(name)s: %(message)s",
    "LOG_LEVEL": "INFO",
    "NEWSBODY_MODEL": str(FIXED_MODEL),
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        # As a proxy, the server is asked for whole URLs.
        url = self.path if urlsplit(self.path).netloc else self.server.url + self.path
        self.server.requests.append((url, self.headers))
        status, headers, content = self.server.pages.get(url, (404, {}, b""))
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.requests = deque(maxlen=1000)

    def add(self, path, content="", status=200, headers=None, *, host=None, **step):
        """Serve a page and return the step of a plan that fetches it.

        A page of another *host* is fetched with this server as the proxy, so no name is resolved.
        """
        url = (f"http://{host}" if host else self.url) + path
        content = content.encode() if isinstance(content, str) else content
        self.pages[url] = status, headers or {}, content
        if host:
            step["meta"] = {"proxy": self.url, **step.get("meta", {})}
        return {"url": url, **step}


class Crawl:
    """A running crawl. `finish` waits for it; the other members read what it left."""

    def __init__(self, folder, plan, settings):
        self.folder = folder
        job = {"plan": plan, "settings": SETTINGS | settings}
        (folder / "job.json").write_text(json.dumps(job))
        env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "no_proxy": "127.0.0.1"}
        self.process = Fork(["tests.plugin.runner"], cwd=folder, env=env, log=folder / "log")

    def finish(self):
        assert self.process.wait(PATIENCE) == 0, self.log
        return self

    def read(self, name):
        path = self.folder / name
        return path.read_text(encoding="utf-8") if path.exists() else ""

    @property
    def log(self):
        return self.read("log")

    def logged(self, level):
        lines = (line.partition(": ") for line in self.log.splitlines())
        return [text for source, _, text in lines if source.startswith(f"{level} scrapy_newsbody")]

    @cached_property
    def items(self):
        return [json.loads(line) for line in self.read("items.jl").split("\n") if line]

    @cached_property
    def named(self):
        return {item["name"]: item for item in self.items}

    @cached_property
    def stats(self):
        return json.loads(self.read("stats.json"))

    @property
    def ours(self):
        """The plugin's stats, without their prefix."""
        names = (name for name in self.stats if name.startswith("newsbody/"))
        return {name.removeprefix("newsbody/"): self.stats[name] for name in names}

    @property
    def calls(self):
        """The process and URL of each call of TroubledExtractor."""
        return [(int(line.split()[0]), line.split()[1]) for line in self.read("calls").splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
