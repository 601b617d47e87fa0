"""A newspaper on the test's proxy, whose stories have headlines, dates and a feed."""

from datetime import UTC, datetime, timedelta
from html import escape

from tests.daily.pages import FEED_LINK, lines, put
from tests.plugin import pages

HEADLINE = "A headline of five words"


def at(hours=0):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat("T", "seconds")


class Paper:
    """`listed` holds the feed's entries, the newest first. Call `publish` after changing it."""

    def __init__(self, web, name):
        self.web, self.host = web, f"{name}.test"
        self.home, self.feed = f"http://{self.host}/", f"http://{self.host}/rss"
        self.listed, self.titles = {}, {}

    def write(self, path, text=None, *, title=None, hours=-1, head="", after=""):
        """Serve a story that no list or page names yet. *hours* says when it is published."""
        url = path if "://" in str(path) else f"{self.home}{path}"
        text = text or lines(url)
        self.titles[url] = title = title or " ".join(lines(url)[0].split()[:6]).replace(",", " and")
        if hours is not None:
            head += f'<meta property="article:published_time" content="{at(hours)}">'
        html = pages.page(text, title=title, head=head, after=after)
        return put(self.web, url, html.replace(pages.MENU, ""))

    def add(self, path, text=None, *, guid="", hours=-1, **parts):
        """Serve a story, and put it at the top of the feed with a date later than any before."""
        url = self.write(path, text, hours=hours, **parts)
        self.list(url, guid=guid, hours=hours or 0)
        return url

    def list(self, url, *, guid="", hours=-1):
        self.listed.pop(url, None)
        self.listed = {url: (guid, at(hours))} | self.listed
        self.publish()

    def publish(self, url=None, head=""):
        items = "".join(
            f"<item><title>{self.titles.get(link, '')}</title><link>{escape(link)}</link>"
            f"<guid isPermaLink='false'>{guid}</guid><pubDate>{date}</pubDate></item>"
            for link, (guid, date) in self.listed.items()
        )
        return put(self.web, url or self.feed, f"<rss><channel>{head}{items}</channel></rss>")

    def page(self, path, stories=(), *, menu=(), has_feed=False, after=""):
        """Serve a home page or a section with teasers for the *stories*."""
        head = FEED_LINK.format(self.feed) if has_feed else ""
        links = "".join(f'<a href="{url}">More</a>' for url in menu)
        teasers = "".join(
            f'<h2><a href="{escape(url)}">{self.titles.get(url, HEADLINE)}</a></h2>'
            for url in stories
        )
        html = f"<html><head>{head}</head><body><nav>{links}</nav><main>{teasers}</main>{after}"
        return put(self.web, f"{self.home}{path}", f"{html}</body></html>")
