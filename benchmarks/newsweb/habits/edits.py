"""Stories that are edited and must come out again, and changes that are no edit."""

from dataclasses import replace
from datetime import datetime
from random import Random

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request
from benchmarks.newsweb.site import BAD_DAY, MOST_DAYS, Site
from benchmarks.newsweb.stories import NOUNS, VERBS, Story, english_story, headline, news_path

CORRECTION = "An earlier version of this story gave the wrong figure, and named the wrong street."


class Rebuilt(Site):
    """Each day's build gives every listed story a new lastmod, though none has changed."""

    days_listed = 3

    def is_rebuilt(self) -> bool:
        return True

    def begin(self, day: int) -> None:
        super().begin(day)
        if self.is_rebuilt():
            for story in self.listed():
                story.changed = self.now


class Ticker(Rebuilt):
    """Every body has a line of market news, whose words and figures change daily."""

    def article(self, story: Story) -> str:
        random = Random(self.day)
        ticker = (
            f"On the markets, traders {random.choice(VERBS)} {random.choice(NOUNS)} shares today,"
            f" and the index stood at {random.randint(4000, 5000)} points in the afternoon."
        )
        texts = [*story.paragraphs[:2], ticker, *story.paragraphs[2:]]
        return super().article(replace(story, paragraphs=texts))


class CorrectionBesideTicker(Ticker):
    """On day 3 one story is corrected, while the ticker changes in all of them."""

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == 3:
            story = self.stories_of(2)[0]
            story.paragraphs[1] += f" {CORRECTION}"
            self.edit(story)


class AllCorrectedAtOnce(Site):
    """On day 3 a figure is corrected in each story of day 2. That is no ticker."""

    days_listed = 2

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        story.paragraphs[2] += " The work will cost 40 million."
        return story

    def begin(self, day: int) -> None:
        super().begin(day)
        for story in self.stories_of(2) if day == 3 else ():
            story.paragraphs[2] = story.paragraphs[2].replace("40 million", "14 million")
            self.edit(story)


class CorrectionAfterRebuild(Rebuilt):
    """One day's build touches every lastmod. The next day brings a real correction."""

    days_listed, day_of_correction = 4, 3

    def is_rebuilt(self) -> bool:
        return self.day == BAD_DAY

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == self.day_of_correction:
            story = self.stories_of(1)[0]
            story.paragraphs[1] += f" {CORRECTION}"
            self.edit(story)


class CorrectionAmongRebuilds(CorrectionAfterRebuild):
    """Every build touches every lastmod, so the correction may come late. It must still come."""

    days_listed, day_of_correction, needs_days, stories_a_day = MOST_DAYS, 6, 14, 1

    def is_rebuilt(self) -> bool:
        return True


class CorrectedHeadline(Site):
    """A story gets a new headline and a new lastmod, and keeps its body and its URL."""

    days_listed = 2

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY:
            story = self.stories_of(1)[0]
            story.title = story.title.replace("dispute", "inquiry")
            self.edit(story)


class DevelopingStory(Site):
    """One story gains a paragraph on each of three days, so it has four versions."""

    days_listed = 4

    def begin(self, day: int) -> None:
        super().begin(day)
        if 1 < day <= self.days_listed:
            story = self.stories_of(1)[0]
            story.paragraphs.insert(1, self.write(self.now).paragraphs[1])
            self.edit(story)


class CorrectionUnderNewSlug(Rss):
    """A story moves to a new URL and gains a correction, so it is no mere copy."""

    days_listed, has_stable_ids = 2, False

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY:
            story = self.stories_of(1)[0]
            story.path = news_path(headline(self.random), story.number)
            story.paragraphs.insert(
                -1, f"{CORRECTION} We apologise to our readers for both errors."
            )
            self.edit(story)


class NewSlugSameFeedId(CorrectionUnderNewSlug):
    """The feed's ID shows that it is the same story, so it must keep its ``story_id``."""

    has_stable_ids = True

    def feed_item(self, story: Story) -> str:
        return f'{super().feed_item(story)}<guid isPermaLink="false">post-{story.number}</guid>'


class ReusedFeedIds(Rss):
    """An item's ID is its place in the feed, so each day's stories have the same IDs."""

    def feed_item(self, story: Story) -> str:
        place = self.listed().index(story)
        return f'{super().feed_item(story)}<guid isPermaLink="false">item-{place}</guid>'


class OneFeedIdForAll(Rss):
    def feed_item(self, story: Story) -> str:
        return f'{super().feed_item(story)}<guid isPermaLink="false">the-post</guid>'


class EditedUnderNewQuery(Site):
    """An edit is announced only by a new query in the story's link."""

    days_listed = 2

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY:
            story = self.stories_of(1)[0]
            story.paragraphs.insert(1, self.write(self.now).paragraphs[1])
            story.versions += 1

    def link(self, story: Story) -> str:
        return f"{self.url(story)}?revision={story.versions}"


class WireStories(Site):
    """Each day's first story is from an agency, and every site with this habit has it."""

    def write(self, when: datetime) -> Story:
        if not self.day or self.stories_of(self.day):
            return super().write(when)
        return replace(english_story(Random(f"wire {self.day}"), self.day, when), is_wire=True)


class CreditedWireStories(WireStories):
    """It puts the agency's name before the same stories."""

    def story_page(self, story: Story, request: Request) -> Reply:
        texts = ["(Agency) " * story.is_wire + story.paragraphs[0], *story.paragraphs[1:]]
        return super().story_page(replace(story, paragraphs=texts), request)
