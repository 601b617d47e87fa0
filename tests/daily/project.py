"""A Scrapy project in one module, with the one-line set-up."""

import logging
import os
import signal
import socket
import sys
from dataclasses import replace

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.downloadermiddlewares import cookies
from scrapy.exceptions import DropItem
from scrapy.exporters import JsonLinesItemExporter
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.spiders import SitemapSpider
from tldextract import TLDExtract

import scrapy_newsbody
from scrapy_newsbody.daily import clock, waiting
from scrapy_newsbody.daily.middlewares import boundary, pace
from scrapy_newsbody.plugin.futures import sleep

SPIDER_MODULES = [__name__]
ITEM_PIPELINES = {"scrapy_newsbody.NewsBodyPipeline": 300, f"{__name__}.Troubled": 400}
FEED_EXPORTERS = {"troubled": f"{__name__}.TroubledExporter"}
FEED_STORAGES = {"upload": f"{__name__}.FailingUpload"}
LOG_FORMAT = "%(levelname)s %(message)s"
LOG_LEVEL = "INFO"
FEED_MODE = "create"  # A new project has this.
DOWNLOAD_DELAY = 0
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

clock.offset = float(os.environ.get("CLOCK_OFFSET", 0))


def trouble(name):
    return name in os.environ.get("TROUBLE", "").split()


if trouble("suffixes"):  # The tests' environment otherwise keeps Scrapy from downloading them.
    cookies._split_domain = TLDExtract(cache_dir=None, suffix_list_urls=["http://list.test/"])
if trouble("scrapy"):
    DOWNLOADER = f"{__name__}.ChangedDownloader"
if trouble("hurry"):
    boundary.GRACE_SECONDS, pace.FIRST_BACK_OFF = 0.1, 0.3
if trouble("crowded"):
    waiting.MOST_BYTES = 0
if trouble("names"):
    _getaddrinfo = socket.getaddrinfo
    socket.getaddrinfo = lambda host, *args, **kwargs: _getaddrinfo("127.0.0.1", *args, **kwargs)
    socket.gethostbyname = lambda host: "127.0.0.1"


class News(scrapy_newsbody.NewsSpider):
    def wants(self, url):
        return "/sport/" not in url


class OwnStart(scrapy_newsbody.NewsSpider):
    name = "own_start"

    async def start(self):
        yield Request(self.start_feed)


class Careless(scrapy_newsbody.NewsSpider):
    """Its own code is asynchronous, and fails on the URLs that ask for it."""

    name = "careless"

    def wants(self, url):
        if "unwanted" in url:
            raise RuntimeError(url)
        return True

    async def parse_article(self, response):
        await sleep(0)
        if "raising" in response.url:
            raise RuntimeError(response.url)
        yield {"url": response.url}


class Unsure(scrapy_newsbody.Extractor):
    def extract(self, *args, **kwargs):
        return replace(super().extract(*args, **kwargs), confidence=0.1)


class Links(Spider):
    """Any spider: it knows nothing of the store."""

    name = "links"

    async def start(self):
        for url in self.url.split():
            yield Request(url)

    def parse(self, response):
        yield {"url": response.url}
        yield from response.follow_all(css="main a")


class Sitemap(SitemapSpider):
    name = "sitemap"

    def __init__(self, url):
        super().__init__(sitemap_urls=[url])

    def parse(self, response):
        yield {"url": response.url}


class Troubled:
    """Holds back and then refuses the items whose URLs ask for it."""

    async def process_item(self, item):
        if trouble("items"):
            logging.getLogger(__name__).info("Pipeline has %s", item["url"])
        for word, error in ("dropped", DropItem), ("raising", RuntimeError):
            if trouble("items") and word in item["url"]:
                await sleep(1)
                raise error(word)
        return item

    def close_spider(self):
        if trouble("close"):
            raise OSError("the last batch was not written")


class ChangedDownloader(Downloader):
    """It keeps a setting under a name that only its own methods can use."""

    def __getattribute__(self, name):
        is_own_call = sys._getframe(1).f_globals["__name__"].startswith("scrapy.")
        if name == "per_slot_settings" and not is_own_call:
            raise AttributeError(name)
        return super().__getattribute__(name)


class FaultyMiddleware:
    def process_request(self, request):
        if "faulty" in request.url:
            raise KeyError("a mistake of the user's")


class TroubledExporter(JsonLinesItemExporter):
    def export_item(self, item):
        if trouble("export") and "/2" in item["url"]:
            raise OSError("no space left")
        super().export_item(item)

    def finish_exporting(self):
        if trouble("kill"):
            os.kill(os.getpid(), signal.SIGKILL)
        if trouble("finish"):
            raise OSError("no space left")


class FailingUpload(FileFeedStorage):
    def __init__(self, uri, *, feed_options=None):
        super().__init__("upload.jsonl", feed_options=feed_options)

    def store(self, file):
        file.close()
        raise OSError("the upload failed")
