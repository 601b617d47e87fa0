"""Healthy sites whose yield or pages vary. None of them may raise an alarm."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from random import Random

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, page
from benchmarks.newsweb.site import BAD_DAY, Site, days_from
from benchmarks.newsweb.stories import NOUNS, Story

SATURDAY, SUNDAY = 5, 6


class LatestStories(Rss):
    """The feed and the home page have the latest stories, however old those are."""

    shown = 10

    def listed(self) -> list[Story]:
        return self.stories[-self.shown :]

    def front(self) -> str:
        return self.teasers(self.listed())


class TopicPages(LatestStories):
    """It has news on every other day, and topic pages whose links look like headlines."""

    def count_today(self) -> int:
        return self.day % 2 * 2

    def front(self) -> str:
        links = (
            f'<h3><a href="/all-about-the-{noun}-dispute">All about the {noun} dispute</a></h3>'
            for noun in NOUNS[self.day % 4 :: 4]
        )
        return super().front() + "".join(links)

    def other(self, request: Request) -> Reply:
        if request.path.startswith("/all-about-"):
            return page("Topic", f"<h1>All about it</h1>{self.teasers(self.stories[-12:])}")
        return super().other(request)


class HalfVideos(Rss):
    """Every other entry of the feed is a video, whose page has the same line under its player."""

    stories_a_day = 6

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        return story if len(self.stories) % 2 else replace(story, paragraphs=[])

    def article(self, story: Story) -> str:
        player = '<video src="/clip.mp4"></video><p>Your browser cannot play this video.</p>'
        if story.paragraphs:
            return super().article(story)
        return f"<article><h1>{story.title}</h1>{self.dateline(story)}{player}</article>"

    def wanted(self) -> Counter[str]:
        return super().wanted() - Counter(s.mark for s in self.stories if not s.paragraphs)


class WeekendsOff(LatestStories):
    stories_a_day, shown, needs_days, days_off = 12, 20, 8, (SATURDAY, SUNDAY)

    def count_today(self) -> int:
        return 0 if self.now.weekday() in self.days_off else self.stories_a_day


class SundaysOff(WeekendsOff):
    days_off = (SUNDAY,)


class WeeklyPaper(WeekendsOff):
    """All of a week's stories come on Thursday. Until the second one, it looks silent."""

    may_be_flagged_on = days_from(7, 10)
    needs_days, days_off = 15, (0, 1, 2, 4, SATURDAY, SUNDAY)


class RandomDaily(LatestStories):
    """Its stories come at random times, as a Poisson process."""

    mean_a_day, needs_days = 1.0, 8

    def count_today(self) -> int:
        random, count, elapsed = Random(f"{self.host} count {self.day}"), 0, 0.0
        while (elapsed := elapsed + random.expovariate(self.mean_a_day)) < 1:
            count += 1
        return count


class RandomWeekly(RandomDaily):
    mean_a_day = 1 / 7


class RandomFiveADay(RandomDaily):
    mean_a_day, shown = 5, 20


class RandomThirtyADay(RandomDaily):
    mean_a_day, shown = 30, 60


class BriefsAndFeatures(Site):
    """Half its stories, at random, are a tenth as long as the others."""

    stories_a_day = 4

    def is_brief(self) -> bool:
        return self.random.random() < 0.5

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        if self.is_brief():
            return replace(story, paragraphs=story.paragraphs[::4])
        for _ in range(4):
            story.paragraphs[1:1] = super().write(when).paragraphs[1:4]
        return story


class OneStoryFailsForEver(Site):
    """One story stays in the sitemap for ten days, and always gives a server error."""

    days_listed = 10

    def story_page(self, story: Story, request: Request) -> Reply:
        if story in self.stories_of(BAD_DAY)[:1]:
            return Reply("<h1>Error</h1>", 500)
        return super().story_page(story, request)

    def wanted(self) -> Counter[str]:
        return super().wanted() - Counter(story.mark for story in self.stories_of(BAD_DAY)[:1])
