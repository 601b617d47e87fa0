"""Settings that suit a crawl of many sites. Whatever a project sets itself comes first."""

from scrapy.settings import BaseSettings

from scrapy_newsbody.daily.spider.limits import SiteLimits
from scrapy_newsbody.daily.spider.lists import LARGEST_SITEMAP

LIMITS_PRIORITY = 60  # before robots.txt is fetched for a host
DEFAULTS = {
    "NEWSBODY_FIELDS": ["title", "published", "body", "xpath", "duplicate_of"],
    "CONCURRENT_REQUESTS": 100,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy_newsbody.daily.spider.queue.FairQueue",
    # Nearest pages first: fresh stories are a click or two from the front, and archives never end.
    "DEPTH_LIMIT": 3,
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "DOWNLOAD_TIMEOUT": 30,
    "DOWNLOAD_MAXSIZE": LARGEST_SITEMAP,
}


def apply_defaults(settings: BaseSettings) -> None:
    settings.setdict(DEFAULTS, priority="default")
    settings.setdefault_in_component_priority_dict(
        "DOWNLOADER_MIDDLEWARES", SiteLimits, LIMITS_PRIORITY
    )
