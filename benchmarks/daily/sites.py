"""Invented news sites of every kind that the spider meets, which publish day by day."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from random import Random
from time import sleep
from typing import NamedTuple

KINDS = (
    "news_sitemap",
    "sitemap_index",
    "undated_sitemap",
    "rss",
    "atom_with_redirects",
    "feed_address",
    "dead_feed",
    "links",
    "links_with_copies",
    "links_with_pages",
    "wire",
    "slow",
    "broken",
    "endless",
)
# The kinds whose lists say when a story has changed.
DATED_KINDS = ("news_sitemap", "sitemap_index", "atom_with_redirects")
STORIES_A_DAY = 3
ARCHIVE_DAY = -200
SLOW_SECONDS = 0.3
DAY_ZERO = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=3)

WORDS = """the council harbour bridge school budget river market station museum village engineers
    residents officials approved delayed repaired opened questioned funded visited new old northern
    public second after before during near with under winter plan report road ferry library"""


class Reply(NamedTuple):
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    location: str = ""


class Story(NamedTuple):
    name: str
    """Its first word is this too, so that an item tells which story it holds."""
    day: int
    changed_on: int | None = None

    def version(self, today: int) -> int:
        return 2 if self.changed_on and today >= self.changed_on else 1

    def paragraphs(self, today: int) -> list[str]:
        lines = paragraphs(self.name, 3 + 3 * self.version(today))
        return [f"{self.name} {lines[0]}", *lines[1:]]

    @property
    def published(self) -> datetime:
        return DAY_ZERO + timedelta(days=self.day)

    def modified(self, today: int) -> str:
        day = self.changed_on if self.changed_on and today >= self.changed_on else self.day
        return (DAY_ZERO + timedelta(days=day)).isoformat()


def paragraphs(seed: str, count: int) -> list[str]:
    random, words = Random(seed), WORDS.split()

    def sentence() -> str:
        return ", ".join(" ".join(random.choices(words, k=7)) for _ in range(2)).capitalize() + "."

    return [f"{sentence()} {sentence()}" for _ in range(count)]


@dataclass
class Site:
    number: int

    @property
    def kind(self) -> str:
        return KINDS[self.number % len(KINDS)]

    @property
    def host(self) -> str:
        return f"site{self.number}.test"

    @property
    def line(self) -> str:
        """The site, as its line in the spider's file."""
        if self.kind == "feed_address":
            return f"http://{self.host}/rss.xml"
        return self.host if self.number % 3 else f"http://{self.host}/  # {self.kind}"

    def stories(self, today: int) -> list[Story]:
        """A wire site reprints the stories of the site before it, and has none of its own."""
        if self.kind == "wire":
            return Site(self.number - KINDS.index("wire") + KINDS.index("rss")).stories(today)
        if self.kind == "broken" and today == 1:
            return []
        stories = [Story(f"s{self.number}archive", ARCHIVE_DAY)]
        for day in range(1, today + 1):
            for n in range(STORIES_A_DAY):
                changed_on = day + 1 if n == 0 and self.kind in DATED_KINDS else None
                stories.append(Story(f"s{self.number}d{day}n{n}", day, changed_on))
        return stories

    def reply(self, path: str, today: int) -> Reply:
        if self.kind == "slow":
            sleep(SLOW_SECONDS)
        if self.kind == "broken" and today == 1:
            return Reply(status=500)
        stories = self.stories(today)
        if story := self.story_at(path, today):
            return self._story_page(story, path, today)
        if path == "/robots.txt":
            has_sitemap = "sitemap" in self.kind
            return Reply(
                f"Sitemap: http://{self.host}/sitemap.xml" * has_sitemap, 200, "text/plain"
            )
        if path in ("/", "/world/") or (self.kind == "endless" and path.startswith("/page/")):
            return self._front(path, stories)
        if path.startswith("/sitemap"):
            return self._sitemap(path, stories, today)
        return self._feed(stories, today) if path == "/rss.xml" else Reply(status=404)

    def story_at(self, path: str, today: int) -> Story | None:
        """Return the story that a path gives, in whatever form."""
        name = path.rpartition("/")[2].partition("-")[0]
        return next((story for story in self.stories(today) if story.name == name), None)

    def _story_page(self, story: Story, path: str, today: int) -> Reply:
        own = _path(story)
        if path.startswith("/go/"):
            return Reply(status=302, location=f"{own}?utm_source=feed")
        lines, after = story.paragraphs(today), ""
        if self.kind == "wire":
            lines.append("Reporting by the Harbour wire service.")
        elif self.kind == "links_with_copies":
            after = _links([f"/amp{own}", f"/print{own}"])
        elif self.kind == "links_with_pages":
            second = own.replace(".html", "_2.html")
            lines = lines[3:] if path == second else lines[:3]
            pager = f'<span>1</span> <a href="{second}">2</a> <a href="{second}">Next page</a>'
            pager = f'<a href="{own}">1</a> <span>2</span>' if path == second else pager
            after = f'<div class="pages">{pager}</div>'
        head = f'<meta property="article:published_time" content="{story.published.isoformat()}">'
        text = "".join(f"<p>{line}</p>" for line in lines)
        title = f"Harbour news from {self.host}"
        return _page(title, head, f"<article><h1>{title}</h1><div>{text}</div></article>{after}")

    def _front(self, path: str, stories: list[Story]) -> Reply:
        feed = '<link rel="alternate" type="application/rss+xml" href="/rss.xml">'
        has_feed = self.kind in ("rss", "atom_with_redirects", "dead_feed", "wire", "slow")
        # The front has half of the stories, and the section the rest.
        paths = [_path(story) for story in stories[path != "/" :: 2]]
        if self.kind == "endless":
            paths += [f"/page/{path.strip('/').rpartition('/')[2]}{n}" for n in range(10, 60)]
        return _page("Front", feed * has_feed, _links(paths))

    def _sitemap(self, path: str, stories: list[Story], today: int) -> Reply:
        if self.kind == "sitemap_index" and path == "/sitemap.xml":
            latest = {story.day: story.modified(today) for story in reversed(stories)}
            rows = (
                f"<sitemap><loc>/sitemap/{day}.xml.gz</loc><lastmod>{date}</lastmod></sitemap>"
                for day, date in latest.items()
            )
            return _xml(f"<sitemapindex>{''.join(rows)}</sitemapindex>")
        if self.kind == "sitemap_index":
            stories = [story for story in stories if path == f"/sitemap/{story.day}.xml.gz"]
        xml = f"<urlset xmlns:news='news'>{''.join(self._urls(stories, today))}</urlset>"
        return _xml(gzip.compress(xml.encode()) if path.endswith(".gz") else xml)

    def _urls(self, stories: list[Story], today: int) -> Iterator[str]:
        for story in stories:
            date = f"<news:publication_date>{story.published.isoformat()}</news:publication_date>"
            dates = f"<lastmod>{story.modified(today)}</lastmod>" * (self.kind in DATED_KINDS)
            dates += f"<news:news>{date}</news:news>" * (self.kind == "news_sitemap")
            yield f"<url><loc>http://{self.host}{_path(story)}</loc>{dates}</url>"

    def _feed(self, stories: list[Story], today: int) -> Reply:
        if self.kind == "atom_with_redirects":
            entries = (
                f'<entry><link href="/go{_path(story)}"/>'
                f"<updated>{story.modified(today)}</updated></entry>"
                for story in stories
            )
            return _xml(f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>')
        items = (
            f"<item><title>Q&nbsp;&&nbsp;A</title><link>http://{self.host}{_path(story)}</link>"
            f"<pubDate>{format_datetime(story.published)}</pubDate></item>"
            for story in (stories[:1] if self.kind == "dead_feed" else stories)
        )
        return _xml(f"<rss><channel>{''.join(items)}</channel></rss>")


def _path(story: Story) -> str:
    return f"/news/{story.name}-harbour-report.html"


def _links(paths: list[str]) -> str:
    return "<ul>" + "".join(f'<li><a href="{path}">Read</a></li>' for path in paths) + "</ul>"


def _page(title: str, head: str, body: str) -> Reply:
    menu = f"<nav>{_links(['/', '/world/', 'http://elsewhere.test/'])}</nav>"
    return Reply(f"<html><head><title>{title}</title>{head}</head><body>{menu}{body}</body></html>")


def _xml(body: str | bytes) -> Reply:
    return Reply(body, content_type="application/xml")
