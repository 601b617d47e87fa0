"""The command lines that the simulation runs."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.newsweb.site import Site

MOST_STORIES = 100
"""The limit for one visit, which is low so that a habit can reach it."""

SPIDER = """import scrapy_newsbody


class News(scrapy_newsbody.NewsSpider):
    name = "news"
"""
SCRAPY = [sys.executable, "-m", "scrapy"]
NO_DELAYS = ["-sAUTOTHROTTLE_ENABLED=0", "-sDOWNLOAD_DELAY=0"]
OPTIONS = [
    f"-amax_stories={MOST_STORIES}",
    "-sDOWNLOAD_TIMEOUT=5",
    "-sLOG_LEVEL=INFO",
    "-sREMOTE_CONTROL_ENABLED=0",
    "-sTELNETCONSOLE_ENABLED=0",
]

Command = Callable[[Path, str], list[str]]
"""Gives the command of the crawl with a name. It runs in the folder, reads ``sites.txt``, and
writes ``NAME.jsonl`` and ``NAME.report.json``."""


def spider_command(folder: Path, name: str) -> list[str]:
    """Crawl with a subclass of ``NewsSpider`` and the pipeline."""
    (folder / "spider.py").write_text(SPIDER)
    return [
        *SCRAPY,
        *f"runspider spider.py -asites=sites.txt -asince=2d -O {name}.jsonl".split(),
        '-sITEM_PIPELINES={"scrapy_newsbody.NewsBodyPipeline": 300}',
        "-sNEWSBODY_STORE=news.db",
        f"-sNEWSBODY_HEALTH_REPORT={name}.report.json",
        "-sROBOTSTXT_OBEY=1",
        *OPTIONS,
    ]


def newscrawl_command(folder: Path, name: str) -> list[str]:
    """Crawl with ``scrapy newscrawl``, without the delays of its AutoThrottle."""
    options = f"--store news.db --since 2d --report {name}.report.json -O {name}.jsonl".split()
    return [*SCRAPY, "newscrawl", "sites.txt", *options, *NO_DELAYS, *OPTIONS]


def write_site_list(folder: Path, sites: Sequence[Site]) -> None:
    (folder / "sites.txt").write_text("".join(f"{site.absolute(site.start)}\n" for site in sites))
