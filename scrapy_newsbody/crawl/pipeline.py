"""The item pipeline."""

import logging
from collections import Counter
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response

from scrapy_newsbody.crawl.items import ItemFields
from scrapy_newsbody.crawl.outcome import Outcome
from scrapy_newsbody.crawl.pairing import Pairing
from scrapy_newsbody.crawl.reading import Reading
from scrapy_newsbody.crawl.service import Service
from scrapy_newsbody.crawl.stats import Stat

BODY_FORMATS = ("body", "markdown", "html")
LIST_RESULTS = ("authors", "images")


class NotAnArticle(DropItem):
    """The item's page has less text than ``NEWSBODY_MIN_CLUSTER_SIZE``."""


class NewsBodyPipeline:
    """Fills each item from the response that its callback ran on, or drops it as no article."""

    def __init__(self, crawler: Crawler) -> None:
        self._service = Service.of(crawler)
        self._service.has_pipeline = True
        self._fields = self._service.config.fields
        formats = (self._fields[result] for result in BODY_FORMATS if result in self._fields)
        self._body_field = next(formats, None)
        self._counts: Counter[Stat] = Counter()
        self._warned_classes: set[str] = set()
        crawler.signals.connect(self._release_response, signals.item_dropped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self) -> None:
        self._pairing = Pairing(self._service.crawler.engine.scraper)

    def close_spider(self) -> None:
        passed = self._counts.copy()
        filled, dropped = passed.pop(Stat.FILLED, 0), passed.pop(Stat.DROPPED, 0)
        reasons = ", ".join(f"{stat.rpartition('/')[2]}: {n}" for stat, n in passed.most_common())
        self._service.log(
            logging.INFO,
            "Items: %d given a body, %d dropped as no article, %d passed on%s",
            filled,
            dropped,
            passed.total(),
            reasons and f" ({reasons})",
        )

    async def process_item(self, item: Any) -> Any:
        fields = ItemFields(item)
        provenance = self._pairing.current()
        if provenance.errback:
            fate = Stat.PASSED_ERRBACK
        elif provenance.response is None:
            fate = Stat.PASSED_NO_RESPONSE
        else:
            fate = await self._process(fields, provenance.response)
        self._count(fate)
        if fate is Stat.PASSED_NO_BODY_FIELD:
            self._warn_of_class(type(item))
        # A CSV feed takes its columns from the first item.
        for result, name in self._fields.items():
            if fields.is_missing(name):
                fields.write(name, [] if result in LIST_RESULTS else "")
        return item

    async def _process(self, fields: ItemFields, response: Response) -> Stat:
        reading = self._service.reading(response, response.request)
        if obstacle := reading.obstacle(response):
            return obstacle
        has_body = self._body_field is not None and not fields.is_empty(self._body_field)
        fate = Stat.PASSED_NO_BODY_FIELD
        if any(map(fields.is_vacant, self._fields.values())):
            outcome = await self._service.extract(response, reading)
            self._drop_if_no_article(fields, response.url, reading, outcome)
            fate = self._fill(fields, response.url, outcome)
        self._service.record(response.url, reading, dropped=False)
        return Stat.PASSED_HAS_BODY if has_body else fate

    def _drop_if_no_article(
        self, fields: ItemFields, url: str, reading: Reading, outcome: Outcome
    ) -> None:
        article, least, name = outcome.article, reading.options.min_cluster_size, self._body_field
        if article is None or article.is_article or not least:
            return
        # Only a write tells whether a field is writable.
        if name and fields.is_vacant(name) and fields.write(name, ""):
            self._count(Stat.DROPPED)
            self._service.record(url, reading, dropped=True)
            message = f"No article in {url} (cluster size {article.cluster_size} < {least})"
            self._service.log(logging.INFO, "%s", message)
            raise NotAnArticle(message, log_level="DEBUG")  # Scrapy's line has the whole item.

    def _release_response(self, exception: BaseException) -> None:
        # The traceback ties the response into a reference cycle, and Scrapy 2.20 stops
        # downloading while too many responses are alive.
        if isinstance(exception, NotAnArticle):
            exception.__traceback__ = None

    def _fill(self, fields: ItemFields, url: str, outcome: Outcome) -> Stat:
        if outcome.article is None:
            return Stat.PASSED_LIMIT_EXCEEDED if outcome.over_limit else Stat.PASSED_FAILED
        fate = Stat.PASSED_NO_BODY_FIELD
        for result, name in self._fields.items():
            if fields.is_vacant(name):
                value = self._value(url, outcome, result)
                written = value is not None and fields.write(name, value)
                if name == self._body_field and (written or value is None):
                    fate = Stat.FILLED if written else Stat.PASSED_FAILED
        return fate

    def _value(self, url: str, outcome: Outcome, result: str) -> object:
        if result in outcome.lost_fields:
            return None
        try:
            return getattr(outcome.article, result)
        except Exception:
            outcome.lost_fields.add(result)
            self._service.count(Stat.FIELDS_FAILED)
            message = "Could not compute %s of %s"
            self._service.log(logging.ERROR, message, result, url, exc_info=True)
            return None

    def _count(self, fate: Stat) -> None:
        self._counts[fate] += 1
        self._service.count(fate)

    def _warn_of_class(self, cls: type) -> None:
        name = f"{cls.__module__}.{cls.__qualname__}"
        if self._body_field and name not in self._warned_classes:
            self._warned_classes.add(name)
            self._service.log(
                logging.WARNING,
                "%s has no writable %r field, so its items get no body and are never dropped."
                " Declare the field in a class that is not frozen, name another field in"
                " NEWSBODY_FIELDS, or set meta['newsbody'] = False on the request.",
                name,
                self._body_field,
            )
