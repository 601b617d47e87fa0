"""The spiders, items and components that the crawls run."""

import ctypes
import gc
import os
import random
import time
import weakref
from dataclasses import dataclass, field
from pathlib import Path

import attrs
import pydantic
import scrapy
from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from scrapy_newsbody import Article, Extractor, NewsBodyPipeline, Options, extract


class ScrapyItem(scrapy.Item):
    name = scrapy.Field()
    body = scrapy.Field()
    body_xpath = scrapy.Field()


@dataclass
class DataItem:
    name: str
    body: str | None = None
    body_xpath: str = field(init=False)


@attrs.define
class AttrsItem:
    name: str
    body: str = ""
    body_xpath: str = ""


class PydanticItem(pydantic.BaseModel, validate_assignment=True):
    name: str
    body: str | None = None
    body_xpath: str | None = None


@dataclass
class DefaultsItem:
    name: str
    body: str = ""
    authors: list[str] = field(default_factory=list)
    is_article: bool = False
    cluster_size: int | None = None


class BodilessItem(scrapy.Item):
    name = scrapy.Field()
    body_xpath = scrapy.Field()


@dataclass(frozen=True)
class FrozenDataItem:
    name: str
    body: str = ""


@attrs.frozen
class FrozenAttrsItem:
    name: str
    body: str = ""


class FrozenPydanticItem(pydantic.BaseModel, frozen=True):
    name: str
    body: str = ""


WRITABLE = ["dict", "ScrapyItem", "DataItem", "AttrsItem", "PydanticItem"]
UNWRITABLE = ["BodilessItem", "FrozenDataItem", "FrozenAttrsItem", "FrozenPydanticItem"]


class PlanSpider(scrapy.Spider):
    """Follows a plan: a dict of names to a ``url``, and optionally ``meta`` and ``own`` values.

    Each page gives an item with that name for each of its ``classes``.
    """

    name = "plan"

    def __init__(self, plan):
        self.plan = plan
        self.responses = weakref.WeakSet()
        self.shared = {}

    async def start(self):
        if self.settings.getbool("TEST_WITHOUT_GC"):
            gc.disable()
        for name, step in self.plan.items():
            if "url" not in step:
                yield {"name": name}
                continue
            yield scrapy.Request(
                step["url"],
                getattr(self, step.get("callback", "parse")),
                errback=self.failed,
                meta=step.get("meta"),
                headers=step.get("headers"),
                cb_kwargs={"name": name},
                dont_filter=True,
            )

    def parse(self, response, name):
        self.responses.add(response)
        step = self.plan[name]
        for cls in step.get("classes", ["dict"]):
            yield globals().get(cls, dict)(name=name, **step.get("own", {}))

    def reuse(self, response, name):
        self.shared.update(name=name, url=response.url)
        yield self.shared

    def build(self, response, name):
        """Start an item, and carry it through the step's ``then`` URLs."""
        step = self.plan[name]
        item = {"name": name, "url": response.url} | step.get("own", {})
        return self.carry(response, item, step["then"])

    def carry(self, response, item, urls):
        self.responses.add(response)
        if not urls:
            return item
        arguments = {"item": item, "urls": urls[1:]}
        return response.follow(urls[0], self.carry, cb_kwargs=arguments, dont_filter=True)

    def read(self, response, name):
        try:
            article = extract(response)
        except Exception as error:
            yield {"name": name, "error": type(error).__name__}
        else:
            yield {"name": name, "seen": article.body, "shared": article is extract(response)}

    async def read_after_item(self, response, name):
        yield {"name": name}
        await pause(0.01)
        yield {"name": f"{name} later", "seen": extract(response).body}

    def read_again(self, response, name):
        yield {"name": name, "is_article": extract(response, options=STRICT).is_article}

    def follow(self, response, name):
        for link in response.css("main a"):
            yield response.follow(link, self.read, cb_kwargs={"name": link.attrib["href"]})

    def failed(self, failure):
        yield failure.request.cb_kwargs

    def closed(self, reason):
        if gc.isenabled():
            gc.collect()
        self.crawler.stats.set_value("test/live_responses", len(self.responses))


STRICT = Options(min_cluster_size=100_000)


async def pause(seconds):
    done = Deferred()
    call_later(seconds, done.callback, None)
    await maybe_deferred_to_future(done)


class ShufflingPipeline:
    """Makes items overtake each other, and leaves a timer with a copy of each one's context."""

    async def process_item(self, item):
        call_later(3600, int)
        await pause(random.randrange(20) / 1000)
        return item


class RefusingSpiderMiddleware:
    def process_spider_input(self, response):
        if response.meta.get("refuse"):
            raise ValueError("refused")


class ReencodingMiddleware:
    """As a browser's download handler does, it leaves the header as the server sent it."""

    def process_response(self, request, response):
        if encoding := request.meta.get("encode_as"):
            return response.replace(body=response.text.encode(encoding), encoding=encoding)
        return response


class HoldingSpiderMiddleware:
    """Yields each item with the response after its own."""

    held = ()

    async def process_spider_output(self, response, result):
        items, self.held = self.held, [item async for item in result]
        for item in items:
            yield item


class CustomPipeline(NewsBodyPipeline):
    pass


class HookRemover:
    """Stands for a Scrapy without the method that pairing needs."""

    def open_spider(self):
        del scrapy.core.scraper.Scraper.start_itemproc_async


class ShoutingExtractor:
    """No subclass: it only has the method."""

    def extract(self, page, url=None, options=None):
        found = extract(page, url, options)
        return Article(found.body.upper(), "/html", found.cluster_size, found.is_article)


class BrokenTitle(Article):
    @property
    def title(self):
        raise RuntimeError("no title today")


class FatalTitle(Article):
    @property
    def title(self):
        os._exit(3)


class TroubledExtractor(Extractor):
    """Logs each call to ``calls``, then does what the last part of the URL says."""

    def extract(self, page, url=None, options=None):
        action = url.rpartition("/")[2]
        calls = Path("calls")
        is_first = not calls.exists() or f" {url}\n" not in calls.read_text()
        with calls.open("a") as log:
            log.write(f"{os.getpid()} {url}\n")
        if action == "die" or (action == "die-once" and is_first):
            os._exit(3)
        if action == "hang" or (action == "hang-once" and is_first):
            time.sleep(600)
        if action == "hang-with-gil":
            ctypes.PyDLL(None).sleep(600)
        if action == "raise":
            raise RuntimeError("no luck")
        while action == "wait" and not Path("go").exists():
            time.sleep(0.02)
        article = super().extract(page, url, options)
        if cls := {"broken-title": BrokenTitle, "fatal-title": FatalTitle}.get(action):
            return cls(**vars(article))
        return None if action == "none" else article


class UnpicklableExtractor(Extractor):
    @classmethod
    def from_crawler(cls, crawler):
        extractor = cls()
        extractor.setting = lambda name: crawler.settings[name]
        return extractor


class UnloadableExtractor(Extractor):
    """Like a class in a file that only the crawl's process can import."""

    def __reduce__(self):
        return __import__, ("no_such_module",)
