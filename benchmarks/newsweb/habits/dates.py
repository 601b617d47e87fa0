"""Dates that are doubtful or false, and changes that are real."""

from datetime import datetime, timedelta

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, entry, xml
from benchmarks.newsweb.site import BAD_DAY, EVERY_DAY, Site
from benchmarks.newsweb.stories import Story


class OddFeedDates(Rss):
    def feed_date(self, story: Story) -> str:
        return f"{story.published:%d-%m-%Y %H:%M}"


class SlashedFeedDates(Rss):
    """The feed's dates are the only ones, and feedparser reads them as 1 January."""

    home_has_links, has_dateline, story_age = False, False, timedelta(hours=30)

    def feed_date(self, story: Story) -> str:
        return f"{story.published:%Y/%m/%d %H:%M:%S}"


class LocalTime(Site):
    """Dates are in Hawaii's time, with no offset. Read as UTC, they are older than ``since``."""

    home_has_links, story_age = False, timedelta(hours=40)

    def sitemap_date(self, when: datetime) -> str:
        return f"{when - timedelta(hours=10):%Y-%m-%dT%H:%M:%S}"

    def dateline(self, story: Story) -> str:
        date = self.sitemap_date(story.published)
        return f'<time datetime="{date}">{date}</time>'


class FutureDates(Site):
    """The sitemap's dates are a year ahead, and the pages have none."""

    home_has_links, has_dateline = False, False

    def sitemap_date(self, when: datetime) -> str:
        return (when + timedelta(days=365)).isoformat()


class EpochDates(Rss):
    """Every date in the feed is in 1970, and the pages have none."""

    home_has_links, has_dateline = False, False

    def feed_date(self, story: Story) -> str:
        return "Thu, 01 Jan 1970 00:00:00 +0000"


class EpochDateline(Site):
    """The page's date is in 1970, and the sitemap's is exact."""

    def dateline(self, story: Story) -> str:
        return '<time datetime="1970-01-01T00:00:00Z">1 January 1970</time>'


class SwappedSitemapDates(Site):
    """The sitemap has the day before the month. The home page and the stories are right."""

    story_age, may_be_flagged_on = timedelta(hours=30), EVERY_DAY

    def sitemap_date(self, when: datetime) -> str:
        return f"{when:%Y-%d-%m}"


class SwappedDateline(Site):
    """The page's date can be read either way round, and the sitemap's is exact."""

    def dateline(self, story: Story) -> str:
        return f'<span class="date">{story.published:%m/%d/%Y}</span>'


class Restamped(Site):
    """Every lastmod is today, those of the archive too."""

    sitemap, archive_size, may_be_flagged_on = "/sitemap.xml", 60, EVERY_DAY

    def sitemap_file(self) -> Reply:
        return xml("urlset", (entry("url", self.link(story), self.now) for story in self.stories))


class Corrected(Site):
    """On day 3 a story of day 2 is corrected, and must come out again."""

    days_listed = 2

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY + 1:
            story = self.stories_of(BAD_DAY)[0]
            self.edit(story)
            story.paragraphs[0] += " An earlier version of this story gave the wrong figure."


class LastmodIsNoDate(Site):
    """The only date is a lastmod, which is more than a day after the story was published."""

    home_has_links, has_dateline, story_age = False, False, timedelta(hours=30)

    def sitemap_entry(self, story: Story) -> str:
        return entry("url", self.link(story), story.published + self.story_age)
