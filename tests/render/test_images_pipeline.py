"""The example in docs/formats.md, in a real crawl."""

import re
from io import BytesIO

import pytest

from tests.plugin.harness import ROOT
from tests.projects import read_feed, run, scrapy
from tests.sites import Site

TEXT = "<p>The council said that repairs to the sea wall would take longer than planned.</p>"
SPIDER = """
import scrapy

class News(scrapy.Spider):
    name = "news"
    allowed_domains = ["127.0.0.1"]
    start_urls = [{url!r}]

    def parse(self, response):
        yield {{"url": response.url}}
"""


def test_the_documented_pipeline_stores_the_images(tmp_path):
    pillow = pytest.importorskip("PIL.Image", reason="Pillow is not installed")
    photo = BytesIO()
    pillow.new("RGB", (300, 200)).save(photo, "JPEG")
    manual = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    (tmp_path / "project.py").write_text(re.search(r"(?s)(# settings\.py.*?)```", manual)[1])
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = project\n")
    with Site() as site:
        offsite = f"http://localhost:{site.server_port}/wall.jpg"
        figure = f'<figure><img src="{offsite}"><figcaption>At dawn</figcaption></figure>'
        site.serve("/story", f"<article>{TEXT}{figure}{TEXT.replace('sea', 'town')}", "text/html")
        site.serve("/wall.jpg", photo.getvalue(), "image/jpeg")
        (tmp_path / "news.py").write_text(SPIDER.format(url=f"{site.url}/story"))
        run(*scrapy("runspider", "news.py", "-o", "feed.jsonl"), cwd=tmp_path)
    [item] = read_feed(tmp_path / "feed.jsonl")
    assert item["photos"] == [{"url": offsite, "alt": "", "caption": "At dawn"}]
    assert (tmp_path / "images" / item["images"][0]["path"]).read_bytes() == photo.getvalue()
