"""The news spider on a queue that many processes share: ``scrapy runspider redis_spider.py``."""

from newscrawler.spiders.news import NewsSpider
from scrapy_redis.spiders import RedisSpider


class RedisNewsSpider(NewsSpider, RedisSpider):
    """Waits for more requests when the queue is empty, since another process may yet fill it."""

    custom_settings = {  # noqa: RUF012
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        # Otherwise the first process to stop deletes the queue.
        "SCHEDULER_PERSIST": True,
    }
