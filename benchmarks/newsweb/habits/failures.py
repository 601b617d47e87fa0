"""Requests that fail openly: by their status, or on the wire."""

from collections import Counter
from dataclasses import replace

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.habits.pages import SplitStories
from benchmarks.newsweb.messages import Reply, Request
from benchmarks.newsweb.site import BAD_DAY, EVERY_DAY, FROM_BAD_DAY, Site
from benchmarks.newsweb.stories import Story


class Outage(Rss):
    """On the bad day every story fails. By the next day the feed has moved on."""

    broken_on, causes, status = (BAD_DAY,), ("down",), 503

    def fails(self, story: Story) -> bool:
        return self.day == BAD_DAY

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return Reply("<h1>Error</h1>", self.status)

    def story_page(self, story: Story, request: Request) -> Reply:
        good = super().story_page(story, request)
        return self.bad_page(story, good) if self.fails(story) else good


class ServerErrors(Outage):
    status = 500


class LongOutage(Outage):
    broken_on, status = (2, 3), 522

    def fails(self, story: Story) -> bool:
        return self.day in self.broken_on


class ForbiddenStories(Outage):
    causes, status = ("blocked",), 403


class TooManyRequests(Outage):
    """It sends no Retry-After."""

    causes, status = ("rate_limited",), 429


class LateStories(Outage):
    """The feed is ahead of the web servers, which do not have the stories yet."""

    broken_on, may_be_flagged_on, status = (), (BAD_DAY,), 404


class GoneByMistake(LateStories):
    status = 410


class Withdrawn(Outage):
    """One listed story is gone for good, which is no problem."""

    broken_on, status = (), 410

    def fails(self, story: Story) -> bool:
        return story in self.stories_of(BAD_DAY)[:1]

    def wanted(self) -> Counter[str]:
        return super().wanted() - Counter(s.mark for s in self.stories if self.fails(s))


class DroppedConnections(Outage):
    def bad_page(self, story: Story, good: Reply) -> Reply:
        return Reply(sent_share=0)


class Timeouts(Outage):
    is_daily_only = True  # Each run of the bad day would wait for the timeouts.

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return Reply(sent_share=0, delay=6)


class CutTransfers(Outage):
    """The connection closes in the middle of the story."""

    causes = ("down", "cut_short")

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return replace(good, sent_share=0.75)


class CutChunks(CutTransfers):
    """The reply is chunked, and ends after a chunk in the middle of the story."""

    def bad_page(self, story: Story, good: Reply) -> Reply:
        chunk = good.content[: len(good.content) * 3 // 4]
        body = b"%x\r\n%s\r\n" % (len(chunk), chunk)
        return Reply(body, headers={"Transfer-Encoding": "chunked"}, has_length=False)


class FurtherPageFails(SplitStories):
    """The second pages of day 2's stories fail. A first page may come out in the meantime."""

    may_be_flagged_on = (2,)
    first_pages: tuple[str, ...] = ()

    def story_page(self, story: Story, request: Request) -> Reply:
        if request.query and story.day == BAD_DAY and self.day in self.may_be_flagged_on:
            return Reply("<h1>Error</h1>", 500)
        return super().story_page(story, request)

    def tolerates(self, body: str) -> bool:
        # The same first page a second time is a repeat of an unchanged body.
        if body in self.first_pages:
            return False
        self.first_pages += (body,)
        return any(story.paragraphs[0] in body for story in self.stories_of(BAD_DAY))


class FurtherPageFailsTwice(FurtherPageFails):
    may_be_flagged_on = (2, 3)


class DownForADay(Site):
    broken_on, causes, days_listed = (BAD_DAY,), ("down",), 2

    def respond(self, request: Request) -> Reply:
        return Reply(sent_share=0) if self.day in self.broken_on else super().respond(request)


class DownOnFirstDay(DownForADay):
    broken_on = (1,)


class Down(DownForADay):
    broken_on, last_reachable_day = EVERY_DAY, 0


class Blocked(Site):
    broken_on, causes, last_reachable_day = FROM_BAD_DAY, ("blocked",), 1

    def respond(self, request: Request) -> Reply:
        if self.day in self.broken_on:
            return Reply("<h1>Forbidden</h1>", 403)
        return super().respond(request)
