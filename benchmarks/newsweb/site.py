"""A well-kept news site, with a method for each thing that a habit may change."""

import gzip
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from random import Random
from time import monotonic
from urllib.parse import urlsplit

from benchmarks.newsweb.messages import Reply, Request, entry, page, paragraphs, xml
from benchmarks.newsweb.stories import Story, english_story

DAYS = 4
BAD_DAY = 2
MOST_DAYS = 1000


def days_from(first: int, last: int = MOST_DAYS) -> tuple[int, ...]:
    return tuple(range(first, last + 1))


EVERY_DAY = days_from(1)
FROM_BAD_DAY = days_from(BAD_DAY)


class Site:
    """A site whose robots.txt names a news sitemap. Each subclass has one habit.

    *name* gives the host, ``NAME.example``, and is the class's name by default. For example::

        class Teapot(Site):
            broken_on, causes = (2,), ("blocked",)

            def respond(self, request):
                return Reply(status=418) if self.day == 2 else super().respond(request)
    """

    # In these six, "{name}" stands for the site's name.
    own_host = "{name}.example"
    start = "/"
    """The site's line in the file of sites."""
    sitemap: str | None = "/news.xml"
    feed: str | None = None
    other_hosts: tuple[str, ...] = ()
    forbidden_hosts: tuple[str, ...] = ()
    """A request to one of these is a fault. "{port}" stands for the proxy's own port."""

    feed_type = "application/rss+xml"
    robots = "Disallow: /search"
    language = "en"
    archive_size = 5
    stories_a_day = 3
    story_age = timedelta()
    """How old a story is when it is first listed."""
    days_listed = 1
    """By default the lists move on each day, as a busy site's do."""
    home_has_links = True
    has_canonical = True
    has_dateline = True

    broken_on: tuple[int, ...] = ()
    """The days on which the health report must name a problem."""
    causes: tuple[str, ...] = ()
    """On those days, the report's ``problems`` must have one of these keys."""
    may_be_flagged_on: tuple[int, ...] = ()
    last_reachable_day = MOST_DAYS
    has_stable_ids = True
    """False if nothing tells the crawl that a story's new URL belongs to the old one."""

    needs_days = 0
    """If this is set, the habit takes part only in runs of so many days on a moved clock."""
    is_daily_only = False
    """If this is set, the habit is left out when the crawl runs more than once a day."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or type(self).__name__.lower()
        self.host = self.own_host.format(name=self.name)
        self.hosts = [self.host, *(host.format(name=self.name) for host in self.other_hosts)]
        self.root = f"http://{self.host}"
        self.proxy_port = 0
        self.random = Random(self.host)
        self.clock_offset = timedelta()
        self.runs_with_news = 1
        """A day's stories are spread over so many of its runs. The first run always has one."""
        self._planned: list[int] = []
        self.day, self.now = 0, self.time()
        self.requests = self.impolite = self.trespasses = 0
        self.first_shown: dict[str, float] = {}
        """When a reply since the last kill first held a link to each story, by the story's mark."""
        self.stories: list[Story] = []
        for age in range(40, 40 + self.archive_size):
            self.publish(self.now - timedelta(days=age))

    # What the site publishes, and what the crawl must deliver.

    def time(self) -> datetime:
        return (datetime.now(UTC) + self.clock_offset).replace(microsecond=0)

    def begin(self, day: int) -> None:
        """Start a day, and publish what its first run will find."""
        self.day, self.now = day, self.time()
        self.requests = 0
        random = Random(f"{self.host} {day}")
        self._planned = [
            random.randrange(self.runs_with_news) if number else 0
            for number in range(self.count_today())
        ]
        self.advance(0)

    def advance(self, run: int) -> None:
        """Publish the stories that are new in the day's run with this number."""
        self.now = self.time()
        for _ in range(self._planned.count(run)):
            self.publish(self.now - self.story_age)

    def count_today(self) -> int:
        return self.stories_a_day

    def edit(self, story: Story) -> None:
        """Give a story that has been changed a new date. It must then come out once more."""
        story.changed = self.time()
        story.versions += 1

    def publish(self, when: datetime) -> None:
        self.stories.append(self.write(when))

    def write(self, when: datetime) -> Story:
        return english_story(self.random, self.day, when)

    def stories_of(self, day: int) -> list[Story]:
        return [story for story in self.stories if story.day == day]

    def listed(self) -> list[Story]:
        """Return the stories that the sitemap or feed has today."""
        return [s for s in self.stories if s.day > max(self.day - self.days_listed, 0)]

    def wanted(self) -> Counter[str]:
        """Return how often each story's mark must have come out by the end."""
        reachable = (s for s in self.stories if 0 < s.day <= self.last_reachable_day)
        return Counter({story.mark: story.versions for story in reachable})

    def story_in(self, body: str) -> Story | None:
        """Return the story that an item's body holds to its end."""
        return next((story for story in self.stories if story.mark in body), None)

    def tolerates(self, body: str) -> bool:
        """Return True if an item that holds no whole story is no fault."""
        return False

    def note_shown(self, reply: Reply) -> None:
        """Record the new stories to which a reply links."""
        content = reply.content
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
        for story in self.stories:
            if story.day and b"%d" % story.number in content:
                self.first_shown.setdefault(story.mark, monotonic())

    # Addresses.

    def absolute(self, url: str) -> str:
        return self.root + url if url.startswith("/") else url.format(name=self.name)

    def forbidden(self) -> list[str]:
        return [host.format(name=self.name, port=self.proxy_port) for host in self.forbidden_hosts]

    def url(self, story: Story) -> str:
        return self.root + story.path

    def link(self, story: Story) -> str:
        """Return the URL by which pages and lists point to a story."""
        return self.url(story)

    def story_at(self, request: Request) -> Story | None:
        return next((story for story in self.stories if story.path == request.path), None)

    def respond(self, request: Request) -> Reply:
        if request.path == "/robots.txt":
            return self.robots_file()
        if story := self.story_at(request):
            return self.story_page(story, request)
        if request.path == "/":
            return self.home()
        if self.sitemap and request.path == urlsplit(self.sitemap).path:
            return self.sitemap_file()
        if self.feed and request.path == urlsplit(self.feed).path:
            return self.feed_file()
        return self.other(request)

    def other(self, request: Request) -> Reply:
        return Reply("<h1>Not found</h1>", 404)

    # Lists.

    def robots_file(self) -> Reply:
        named = f"Sitemap: {self.absolute(self.sitemap)}\n" if self.sitemap else ""
        return Reply(f"User-agent: *\n{self.robots}\n{named}", content_type="text/plain")

    def home(self) -> Reply:
        head = ""
        if self.feed:
            url = self.absolute(self.feed)
            head = f'<link rel="alternate" type="{self.feed_type}" href="{url}">'
        main = self.front() if self.home_has_links else '<div id="app"></div>'
        return page("Front page", main, head, self.language)

    def front(self) -> str:
        return self.teasers(self.stories_of(self.day))

    def teasers(self, stories: Iterable[Story]) -> str:
        links = (f'<a href="{escape(self.link(story))}">{story.title}</a>' for story in stories)
        return "".join(f'<div class="teaser"><h2>{link}</h2></div>' for link in links)

    def sitemap_date(self, when: datetime) -> str:
        return when.isoformat()

    def sitemap_entry(self, story: Story) -> str:
        date = self.sitemap_date(story.published)
        news = (
            f"<news:news><news:publication_date>{date}</news:publication_date>"
            f"<news:title>{story.title}</news:title></news:news>"
        )
        return entry("url", self.link(story), self.sitemap_date(story.changed), news)

    def sitemap_file(self) -> Reply:
        return xml("urlset", map(self.sitemap_entry, self.listed()))

    def feed_link(self, story: Story) -> str:
        return self.link(story)

    def feed_date(self, story: Story) -> str:
        return format_datetime(story.published)

    def feed_item(self, story: Story) -> str:
        return (
            f"<title>{story.title}</title><link>{escape(self.feed_link(story))}</link>"
            f"<pubDate>{self.feed_date(story)}</pubDate>"
        )

    def feed_file(self) -> Reply:
        return self.rss(self.listed())

    def rss(self, stories: Iterable[Story], head: str = "") -> Reply:
        items = "".join(f"<item>{self.feed_item(story)}</item>" for story in stories)
        channel = f"<channel><title>The Post</title>{head}{items}</channel>"
        body = f'<?xml version="1.0"?><rss version="2.0">{channel}</rss>'
        return Reply(body, content_type=self.feed_type)

    # A story's page.

    def head(self, story: Story) -> str:
        return f'<link rel="canonical" href="{escape(self.url(story))}">' * self.has_canonical

    def dateline(self, story: Story) -> str:
        when = story.published
        return f'<time datetime="{when.isoformat()}">{when:%d %B %Y}</time>' * self.has_dateline

    def article(self, story: Story) -> str:
        text = paragraphs(story.paragraphs)
        return f"<article><h1>{story.title}</h1>{self.dateline(story)}{text}</article>"

    def story_page(self, story: Story, request: Request) -> Reply:
        return page(story.title, self.article(story), self.head(story), self.language)
