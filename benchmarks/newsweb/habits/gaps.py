"""Stories that the feed does not have when the crawl reads it."""

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, page, xml
from benchmarks.newsweb.site import BAD_DAY, Site
from benchmarks.newsweb.stories import Story

PAGE_SIZE = 5


class ShortFeed(Rss):
    """The feed has the last five stories, and the bad day has twelve. ``?paged=2`` has more."""

    home_has_links, may_be_flagged_on = False, (BAD_DAY,)

    def count_today(self) -> int:
        return 12 if self.day == BAD_DAY else self.stories_a_day

    def newest(self, number: int) -> list[Story]:
        """Return the stories of one page, counted from 1."""
        return self.stories[::-1][(number - 1) * PAGE_SIZE : number * PAGE_SIZE]

    def feed_page(self, query: str) -> Reply:
        digits = query.removeprefix("paged=")
        return self.rss(self.newest(int(digits) if digits.isdigit() else 1))

    def respond(self, request: Request) -> Reply:
        if request.path == self.feed:
            return self.feed_page(request.query)
        return super().respond(request)


class ShortFeedWithNextLink(ShortFeed):
    """Each page of the feed names the next one."""

    def feed_page(self, query: str) -> Reply:
        number = int(query.removeprefix("cursor=")) if query.startswith("cursor=") else 1
        url = f"{self.root}{self.feed}?cursor={number + 1}"
        link = f'<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="next" href="{url}"/>'
        return self.rss(self.newest(number), link if self.newest(number + 1) else "")


class ShortFeedWithOlderPosts(ShortFeed):
    """The feed has one page. The other stories are behind the home page's "Older posts"."""

    home_has_links = True

    def feed_page(self, query: str) -> Reply:
        return self.rss(self.newest(1))

    def posts(self, number: int) -> str:
        older = f'<a href="/page/{number + 1}/">Older posts</a>'
        return self.teasers(self.newest(number)) + older * bool(self.newest(number + 1))

    def front(self) -> str:
        return self.posts(1)

    def other(self, request: Request) -> Reply:
        digits = request.path.removeprefix("/page/").strip("/")
        return (
            page("Older", self.posts(int(digits))) if digits.isdigit() else super().other(request)
        )


class ShortFeedWithPinnedStory(ShortFeed):
    """A known story is pinned to the top of the feed, so the feed always overlaps the last one."""

    def newest(self, number: int) -> list[Story]:
        pinned = self.stories_of(1)[:1]
        return pinned * (number == 1) + [s for s in super().newest(number) if s not in pinned]


class SectionOutsideSitemap(Site):
    """The sitemap is alive, but one story a day is only in a section."""

    first_day_of_section = 1

    def in_section(self) -> list[Story]:
        return self.stories_of(self.day)[:1] if self.day >= self.first_day_of_section else []

    def listed(self) -> list[Story]:
        return [story for story in super().listed() if story not in self.in_section()]

    def front(self) -> str:
        return f'<nav><a href="/culture/">Culture</a></nav>{self.teasers(self.listed())}'

    def other(self, request: Request) -> Reply:
        if request.path != "/culture/":
            return super().other(request)
        return page(
            "Culture", f"<h1>Culture</h1>{self.teasers(self.in_section() + self.stories[:4])}"
        )


class SectionWakesUp(SectionOutsideSitemap):
    """The section has nothing of its own for nine days."""

    first_day_of_section, needs_days = 10, 12


class RefusedForDays(Site):
    """It refuses the crawl for longer than ``since``. The stories of those days must still come."""

    broken_on, causes, days_listed, needs_days = (2, 3, 4, 5), ("blocked",), 6, 7

    def respond(self, request: Request) -> Reply:
        if self.day in self.broken_on:
            return Reply("<h1>Forbidden</h1>", 403)
        return super().respond(request)


class SitemapDownForDays(Site):
    """The home page answers, but the only list fails for longer than ``since``."""

    broken_on, causes, days_listed, needs_days = (2, 3, 4, 5), ("list_broken", "down"), 6, 7
    home_has_links = False

    def sitemap_file(self) -> Reply:
        return (
            Reply("<h1>Error</h1>", 500) if self.day in self.broken_on else super().sitemap_file()
        )


class SecondSitemapAppears(Site):
    """From day 3 robots.txt names one more sitemap, which has a story a day of its own."""

    home_has_links, days_listed = False, 2

    def extra(self) -> list[Story]:
        days = range(max(self.day - 1, 3), self.day + 1)
        return [story for day in days for story in self.stories_of(day)[:1]]

    def listed(self) -> list[Story]:
        return [story for story in super().listed() if story not in self.extra()]

    def robots_file(self) -> Reply:
        reply = super().robots_file()
        reply.body += f"Sitemap: {self.root}/regions.xml\n" * (self.day >= 3)
        return reply

    def other(self, request: Request) -> Reply:
        if request.path == "/regions.xml":
            return xml("urlset", map(self.sitemap_entry, self.extra()))
        return super().other(request)
