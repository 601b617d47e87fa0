"""Sitemap indexes that do not say which child has the news."""

from datetime import datetime

from benchmarks.newsweb.messages import Reply, Request, entry, xml
from benchmarks.newsweb.site import DAYS, EVERY_DAY, Site
from benchmarks.newsweb.stories import Story


class UndatedIndex(Site):
    """An index of 150 sitemaps with no dates. The last has the news."""

    sitemap, home_has_links, days_listed = "/sitemap.xml", False, DAYS
    archive_size = news_child = 150

    def children(self) -> range:
        return range(1, self.archive_size + 1)

    def child(self, number: int) -> list[Story]:
        distance = abs(self.news_child - number)
        return [self.stories[distance]] if distance else self.listed()

    def child_date(self, number: int) -> datetime | None:
        return None

    def sitemap_file(self) -> Reply:
        entries = (
            entry("sitemap", f"{self.root}/post-sitemap{number}.xml", self.child_date(number))
            for number in self.children()
        )
        return xml("sitemapindex", entries)

    def other(self, request: Request) -> Reply:
        digits = request.path.removeprefix("/post-sitemap").removesuffix(".xml")
        if not (digits.isdigit() and int(digits) in self.children()):
            return super().other(request)
        stories = self.child(int(digits))
        return xml("urlset", (entry("url", self.link(s), s.changed) for s in stories))


class NewsInFirstChild(UndatedIndex):
    archive_size, news_child = 120, 1


class NewsInMiddleChild(UndatedIndex):
    archive_size, news_child = 24, 11


class StaleIndex(UndatedIndex):
    """The index has not been rewritten for weeks, though its last child has."""

    archive_size = news_child = 8
    may_be_flagged_on = EVERY_DAY

    def child_date(self, number: int) -> datetime:
        return self.stories[self.news_child - number].changed


class RestampedIndex(UndatedIndex):
    """Every child's lastmod is today."""

    archive_size = news_child = 30

    def child_date(self, number: int) -> datetime:
        return self.now


class MisleadingChildName(Site):
    """The news is in a sitemap whose name looks like a past year, and whose lastmod is today."""

    home_has_links, sitemap, children = False, "/sitemap.xml", ("2018", "2019", "2020", "2021")

    def child(self, name: str) -> list[Story]:
        return self.listed() if name == "2019" else [self.stories[self.children.index(name)]]

    def child_date(self, name: str) -> datetime | None:
        return max(story.changed for story in self.child(name))

    def sitemap_file(self) -> Reply:
        entries = (
            entry("sitemap", f"{self.root}/sitemap-{name}.xml", self.child_date(name))
            for name in self.children
        )
        return xml("sitemapindex", entries)

    def other(self, request: Request) -> Reply:
        name = request.path.removeprefix("/sitemap-").removesuffix(".xml")
        if name not in self.children:
            return super().other(request)
        return xml("urlset", map(self.sitemap_entry, self.child(name)))


class MisleadingNameWithoutDates(MisleadingChildName):
    """Only the name says anything of the sitemap's age. It may be read late, but must be read."""

    days_listed, may_be_flagged_on = DAYS, (1,)

    def child_date(self, name: str) -> None:
        return None


class SplitNewsSitemap(MisleadingChildName):
    """The day's news is split over five sitemaps, and the index has no dates."""

    stories_a_day, children = 5, tuple(f"news-{number}" for number in range(1, 6))

    def child(self, name: str) -> list[Story]:
        return self.listed()[self.children.index(name) :: len(self.children)]

    def child_date(self, name: str) -> None:
        return None


class RollingIndex(UndatedIndex):
    """The last child is full after the first story of day 3, and a new child begins."""

    archive_size = news_child = 12
    child_size = 7

    def children(self) -> range:
        is_full = len(self.listed()) > self.child_size
        return range(1, self.news_child + 1 + is_full)

    def child(self, number: int) -> list[Story]:
        if number > self.news_child:
            return self.listed()[self.child_size :]
        return super().child(number)[: self.child_size]
