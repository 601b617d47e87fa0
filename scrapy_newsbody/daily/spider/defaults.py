"""Settings that suit a crawl of many sites. Whatever a project sets itself comes first."""

from pathlib import Path

from scrapy.settings import BaseSettings

from scrapy_newsbody.daily.feedmodes import choose_feed_modes
from scrapy_newsbody.daily.lists import LARGEST_SITEMAP

_MIDDLEWARES = "scrapy_newsbody.daily.middlewares"
DEFAULTS = {
    "NEWSBODY_FIELDS": ["title", "published", "body", "xpath", "duplicate_of", "fetched", "change"],
    "CONCURRENT_REQUESTS": 100,
    "SCHEDULER_PRIORITY_QUEUE": f"{_MIDDLEWARES}.queue.FairQueue",
    # The nearest pages come first, since fresh stories are a click or two from the front.
    "DEPTH_LIMIT": 3,
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "DOWNLOAD_TIMEOUT": 30,
    "DOWNLOAD_MAXSIZE": LARGEST_SITEMAP,
}
COMPONENTS: dict[str, dict[str, object]] = {
    "DOWNLOADER_MIDDLEWARES": {
        # These two come before Scrapy's middlewares for other domains and for robots.txt.
        f"{_MIDDLEWARES}.boundary.Boundary": 40,
        f"{_MIDDLEWARES}.robots.Robots": 45,
        # Responses reach this after decompression, and before the search for a meta refresh.
        f"{_MIDDLEWARES}.sniffing.HtmlSniffer": 585,
        # These two come after the proxy and the cache, so they see only what is really sent.
        f"{_MIDDLEWARES}.boundary.PublicAddresses": 940,
        f"{_MIDDLEWARES}.pace.Pace": 950,
    },
    "FEED_EXPORTERS": {"csv": "scrapy_newsbody.CsvExporter"},
}


def apply_defaults(settings: BaseSettings) -> None:
    settings.setdict(DEFAULTS, priority="default")
    for name, ours in COMPONENTS.items():
        settings.set(name, ours | settings.getdict(name), settings.getpriority(name) or 0)
    choose_feed_modes(settings)


def refuse_old_job(settings: BaseSettings) -> None:
    """Raise ValueError for a paused job whose requests hold classes of version 0.2."""
    if not settings["JOBDIR"]:
        return
    for path in Path(settings["JOBDIR"], "requests.queue").rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                if b"scrapy_newsbody.crawl." in file.read(1 << 20):
                    raise ValueError(
                        f"The job in {settings['JOBDIR']} was paused under scrapy-newsbody 0.2."
                        " Finish it with that version first, or name a new JOBDIR."
                    )
