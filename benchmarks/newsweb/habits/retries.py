"""Stories that fail for nearly as long as the crawl keeps trying, and then work."""

from benchmarks.newsweb.habits.failures import Outage
from benchmarks.newsweb.messages import Reply, Request
from benchmarks.newsweb.site import BAD_DAY, Site, days_from
from benchmarks.newsweb.stories import Story


class OneStoryFailsForSixDays(Outage):
    broken_on, needs_days, status = (), 10, 500
    last_bad_day = 7

    def fails(self, story: Story) -> bool:
        return self.day <= self.last_bad_day and story in self.stories_of(BAD_DAY)[:1]


class NotFoundOnTwoRuns(OneStoryFailsForSixDays):
    """At shorter intervals, two days of 404 rightly count as final."""

    status, last_bad_day, needs_days, is_daily_only = 404, 3, 0, True


class RepublishedAfterNotFound(Site):
    """A story answers 404 for five days. Then it is back, and is listed with a new lastmod."""

    days_listed, needs_days, day_of_return = 10, 9, 7

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == self.day_of_return:
            self.stories_of(BAD_DAY)[0].changed = self.now

    def story_page(self, story: Story, request: Request) -> Reply:
        if self.day < self.day_of_return and story in self.stories_of(BAD_DAY)[:1]:
            return self.other(request)
        return super().story_page(story, request)


class AllNotFoundForDays(Outage):
    """A bad release makes every story a 404 for four days."""

    broken_on, may_be_flagged_on, status, needs_days = (), days_from(2, 5), 404, 8

    def fails(self, story: Story) -> bool:
        return self.day in self.may_be_flagged_on


class UnreachableWithPendingStories(Outage):
    """The bad day's stories fail, and then nothing answers for nine days. They must still come."""

    broken_on, needs_days, silent_days = days_from(2, 11), 14, days_from(3, 11)

    def count_today(self) -> int:
        return 0 if self.day in self.silent_days else self.stories_a_day

    def respond(self, request: Request) -> Reply:
        return Reply(sent_share=0) if self.day in self.silent_days else super().respond(request)
