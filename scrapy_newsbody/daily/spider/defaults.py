"""Settings that suit a crawl of many sites. Whatever a project sets itself comes first."""

from scrapy.settings import BaseSettings

from scrapy_newsbody.daily.feedmodes import choose_feed_modes
from scrapy_newsbody.daily.lists import LARGEST_SITEMAP

_MIDDLEWARES = "scrapy_newsbody.daily.middlewares"
DEFAULTS = {
    "NEWSBODY_FIELDS": [
        *("title", "published", "body", "xpath", "duplicate_of", "fetched", "change"),
        *("site", "story_id", "version"),
    ],
    "CONCURRENT_REQUESTS": 100,
    "SCHEDULER_PRIORITY_QUEUE": f"{_MIDDLEWARES}.queue.FairQueue",
    "DEPTH_LIMIT": 3,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "DOWNLOAD_TIMEOUT": 30,
    "DOWNLOAD_MAXSIZE": LARGEST_SITEMAP,
    # Scrapy also asks for English, and would get a site's English edition in place of its own.
    "DEFAULT_REQUEST_HEADERS": {
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
    },
}
COMPONENTS: dict[str, dict[str, object]] = {
    "DOWNLOADER_MIDDLEWARES": {
        f"{_MIDDLEWARES}.boundary.Boundary": 40,
        f"{_MIDDLEWARES}.robots.Robots": 45,
        "scrapy_newsbody.daily.browser.middleware.Browser": 570,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        f"{_MIDDLEWARES}.refresh.Refresh": 580,
        # Responses reach this after decompression, and before the search for a meta refresh.
        f"{_MIDDLEWARES}.sniffing.HtmlSniffer": 585,
        # These come after the proxy and the cache, so they see only what is really sent.
        f"{_MIDDLEWARES}.boundary.PublicAddresses": 940,
        f"{_MIDDLEWARES}.pace.Pace": 950,
        f"{_MIDDLEWARES}.headers.SiteHeaders": 960,
    },
    "FEED_EXPORTERS": {"csv": "scrapy_newsbody.CsvExporter"},
}


def apply_defaults(settings: BaseSettings) -> None:
    settings.setdict(DEFAULTS, priority="default")
    for name, ours in COMPONENTS.items():
        settings.set(name, ours | settings.getdict(name), settings.getpriority(name) or 0)
    choose_feed_modes(settings)
