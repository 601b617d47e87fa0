"""Sites whose requests all succeed, but whose stories the user is not getting in full."""

import gzip
from functools import cache

from benchmarks.newsweb.commands import MOST_STORIES
from benchmarks.newsweb.habits.healthy import BriefsAndFeatures, LatestStories
from benchmarks.newsweb.messages import Reply, xml
from benchmarks.newsweb.site import BAD_DAY, EVERY_DAY, Site, days_from

LARGEST_SITEMAP = 50 * 1024 * 1024


class GoesSilent(LatestStories):
    """It has four stories a day for eight days, and then none. The alarm has three days."""

    stories_a_day, needs_days = 4, 11
    broken_on, causes, may_be_flagged_on = days_from(11), ("yield_collapsed",), days_from(9)

    def count_today(self) -> int:
        return 0 if self.day in self.may_be_flagged_on else self.stories_a_day


class BusySiteGoesSilentEarly(GoesSilent):
    stories_a_day, shown, needs_days = 12, 20, 6
    broken_on, may_be_flagged_on = days_from(6), days_from(4)


class ShrunkenBodies(BriefsAndFeatures):
    """From day 6 each page has only the story's first and last paragraphs."""

    needs_days = 8
    broken_on, causes, may_be_flagged_on = days_from(7, 14), ("short_bodies",), days_from(6)

    def is_brief(self) -> bool:
        return self.day in self.may_be_flagged_on


class NeverAnyStory(Site):
    """It has no lists, and its home page is filled in by a script."""

    sitemap, home_has_links, last_reachable_day = None, False, 0
    broken_on, causes = EVERY_DAY, ("nothing_found", "dropped")


class OnlyEmptyLists(NeverAnyStory):
    sitemap, feed, causes = Site.sitemap, "/feed", ("nothing_found",)

    def count_today(self) -> int:
        return 0


class OversizedSitemap(Site):
    """Its only list is over the protocol's limit of 50 MiB once it is decompressed."""

    sitemap, home_has_links, last_reachable_day, is_daily_only = "/news.xml.gz", False, 0, True
    broken_on, causes = EVERY_DAY, ("list_broken", "cut_short")

    def sitemap_file(self) -> Reply:
        return Reply(_oversized_sitemap(), content_type="application/gzip")

    def note_shown(self, reply: Reply) -> None:
        """The sitemap has no story, and would take long to search."""


class MoreStoriesThanTheLimit(Site):
    """The bad day has more stories than one visit may fetch. The others must come next time."""

    broken_on, causes, is_daily_only = (BAD_DAY,), ("cut_short",), True

    def count_today(self) -> int:
        return MOST_STORIES + 10 if self.day == BAD_DAY else self.stories_a_day


@cache
def _oversized_sitemap() -> bytes:
    return gzip.compress(xml("urlset", [" " * (LARGEST_SITEMAP + 1)]).content, compresslevel=1)
