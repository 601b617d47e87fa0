"""Lists that stop, break, move or are missing, and quiet sites that only look like that."""

from dataclasses import replace
from datetime import datetime

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, page, xml
from benchmarks.newsweb.site import BAD_DAY, FROM_BAD_DAY, Site, days_from
from benchmarks.newsweb.stories import Story


class FrozenSitemap(Site):
    """Only the home page shows that the site goes on. By the last day that is certain."""

    broken_on, causes, may_be_flagged_on = (4,), ("list_stopped",), FROM_BAD_DAY

    def listed(self) -> list[Story]:
        return self.stories_of(1)


class FrozenFeed(FrozenSitemap, Rss):
    pass


class EmptiedSitemap(FrozenSitemap):
    causes = ("list_stopped", "list_broken")

    def listed(self) -> list[Story]:
        return self.stories_of(1) if self.day == 1 else []


class ErrorPageFeed(Rss):
    """For two days the feed is an HTML error page, with a 200."""

    broken_on, causes = (2, 3), ("list_broken",)

    def feed_file(self) -> Reply:
        if self.day in self.broken_on:
            return page("Error", "<h1>Error establishing a database connection</h1>")
        return super().feed_file()


class TruncatedSitemap(Site):
    """On the bad day the file ends inside its last entry. The other entries are only there."""

    broken_on, causes = (BAD_DAY,), ("list_broken",)

    def front(self) -> str:
        return self.teasers(self.stories[-1:])

    def sitemap_file(self) -> Reply:
        reply = super().sitemap_file()
        if self.day != BAD_DAY:
            return reply
        return replace(reply, body=reply.body[: reply.body.rindex("<loc>") + 30])


class FalseNotModified(Site):
    """The sitemap's ETag never changes, so each conditional request gets a 304."""

    may_be_flagged_on = FROM_BAD_DAY

    def sitemap_file(self) -> Reply:
        return replace(super().sitemap_file(), headers={"ETag": '"1"'})


class MovedSitemap(Site):
    """From the bad day robots.txt names another sitemap, and the old one is a 404."""

    home_has_links, may_be_flagged_on = False, (BAD_DAY,)

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY:
            self.sitemap = "/sitemaps/latest.xml"


class MovedFeed(Rss):
    """From the bad day the home page names another feed. The old one stays, frozen."""

    home_has_links, may_be_flagged_on = False, FROM_BAD_DAY

    def begin(self, day: int) -> None:
        if day == BAD_DAY:
            self.old_feed, self.feed = self.feed_file(), "/rss/latest.xml"
        super().begin(day)

    def other(self, request: Request) -> Reply:
        return self.old_feed if request.path == Rss.feed else super().other(request)


class PartialFeed(Rss):
    """The feed and the sitemap each have a story that is nowhere else."""

    sitemap, home_has_links = Site.sitemap, False

    def sitemap_file(self) -> Reply:
        return xml("urlset", map(self.sitemap_entry, self.stories_of(self.day)[:-1]))

    def listed(self) -> list[Story]:
        return super().listed()[1:]


class FrontOnly(Site):
    """No lists. One story a day is only in a section, and each section has pages of old ones."""

    sitemap, archive_size = None, 120
    sections = ("world", "local", "sport", "culture")

    def front(self) -> str:
        menu = "".join(f'<a href="/{name}/">{name}</a> ' for name in self.sections)
        return f"<nav>{menu}</nav>{self.teasers(self.listed()[1:])}"

    def section_page(self, section: int, number: int) -> list[Story]:
        is_todays = number == 1 and section == self.day % len(self.sections)
        old = self.stories_of(0)[section :: len(self.sections)]
        return self.listed()[:1] * is_todays + old[(number - 1) * 5 : number * 5]

    def other(self, request: Request) -> Reply:
        name, _, digits = request.path.strip("/").partition("/page/")
        if name not in self.sections:
            return super().other(request)
        number = int(digits or 1)
        teasers = self.teasers(self.section_page(self.sections.index(name), number))
        return page(name, f'<h1>{name}</h1>{teasers}<a href="/{name}/page/{number + 1}">Older</a>')


class SecondPage(FrontOnly):
    """No lists. A day's stories fill the section's first page and run on to its second."""

    archive_size, stories_a_day, sections = 20, 6, ("local",)

    def front(self) -> str:
        return f'<nav><a href="/local/">local</a></nav>{self.teasers(self.stories[-2:])}'

    def section_page(self, section: int, number: int) -> list[Story]:
        newest_first = [story for story in reversed(self.stories) if story.day] + self.stories_of(0)
        return newest_first[(number - 1) * 4 : number * 4]


class Quiet(Site):
    """No news after day 1, which is no problem for the first few days."""

    days_listed, may_be_flagged_on = 4, days_from(5)

    def publish(self, when: datetime) -> None:
        if self.day <= 1:
            super().publish(when)

    def front(self) -> str:
        return self.teasers(self.stories_of(1))


class QuietEmptySitemap(Quiet):
    """A news sitemap is rightly empty when there has been no news."""

    days_listed = 1


class Dormant(Rss):
    """Its last story is weeks old, which is no problem either."""

    stories_a_day = 0

    def listed(self) -> list[Story]:
        return self.stories

    def front(self) -> str:
        return self.teasers(self.stories)
