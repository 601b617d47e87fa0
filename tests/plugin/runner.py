"""The program that a test's crawl runs, in a folder that holds its ``job.json``."""

import json
import os
from pathlib import Path

from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcess

from tests.plugin.project import PlanSpider

if __name__ == "__main__":
    job = json.loads(Path("job.json").read_text())
    if job["settings"].get("TEST_CLOSE_STDERR"):
        os.close(2)
        os.open(os.devnull, os.O_WRONLY)  # No other file gets the number, and no child this one.
    has_asyncio = "TWISTED_REACTOR" not in job["settings"]
    process = (AsyncCrawlerProcess if has_asyncio else CrawlerProcess)(job["settings"])
    crawler = process.create_crawler(PlanSpider)
    process.crawl(crawler, job["plan"])
    process.start()
    Path("stats.json").write_text(json.dumps(crawler.stats.get_stats(), default=str))
