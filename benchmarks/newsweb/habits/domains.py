"""Links to other hosts. Some of them lead to the site's own stories, and some do not.

Sibling hosts are under ``example.com``, since ``example`` alone is no public suffix.
"""

from collections import Counter

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, page, redirect
from benchmarks.newsweb.site import BAD_DAY, EVERY_DAY, Site
from benchmarks.newsweb.stories import Story


class BlogOnPlatform(Rss):
    """The home page recommends the posts of another blog on the same platform."""

    own_host, other_hosts = "ours.{name}.example.com", ("theirs.{name}.example.com",)

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)
        self.stranger = type("Stranger", (Site,), {"own_host": self.hosts[1]})()

    def begin(self, day: int) -> None:
        super().begin(day)
        self.stranger.clock_offset = self.clock_offset
        self.stranger.begin(day)

    def front(self) -> str:
        return super().front() + self.stranger.front()

    def respond(self, request: Request) -> Reply:
        if request.host == self.stranger.host:
            return self.stranger.respond(request)
        return super().respond(request)


class HijackedForADay(BlogOnPlatform):
    """On the bad day the site redirects to a stranger's, whose stories may come out that day."""

    own_host, other_hosts = "{name}.example", ("{name}-stranger.example",)
    days_listed, may_be_flagged_on = 2, (BAD_DAY,)

    def front(self) -> str:
        return self.teasers(self.stories_of(self.day))

    def respond(self, request: Request) -> Reply:
        if self.day == BAD_DAY and request.host == self.host:
            return redirect(self.stranger.root + request.target, 301)
        return super().respond(request)

    def tolerates(self, body: str) -> bool:
        return self.day == BAD_DAY


class StoriesOnSiblingHost(Site):
    """There are no lists, and all the home page's stories are on a sibling subdomain."""

    own_host, other_hosts = "home.{name}.example.com", ("city.{name}.example.com",)
    sitemap = None

    def url(self, story: Story) -> str:
        return f"http://{self.hosts[1]}{story.path}"


class SiblingHostInFeed(StoriesOnSiblingHost):
    """The feed names the sibling subdomain, but lacks one of the stories there."""

    feed = "/feed"

    def url(self, story: Story) -> str:
        place = self.stories_of(story.day).index(story)
        return f"http://{self.hosts[place != 1]}{story.path}"

    def listed(self) -> list[Story]:
        return super().listed()[:2]


class SportOnSubdomain(Site):
    """One story a day is on the site's sport subdomain, and no list names it."""

    own_host, other_hosts = "www.{name}.example", ("sport.{name}.example",)

    def url(self, story: Story) -> str:
        is_sport = story in self.stories_of(story.day)[1:2]
        return f"http://{self.hosts[is_sport]}{story.path}"

    def listed(self) -> list[Story]:
        return [story for story in super().listed() if self.url(story).startswith(self.root)]


class ListedFeedOnFeedHost(Rss):
    """The user lists a feed whose stories are all on another domain."""

    start, other_hosts = "/feed", ("{name}-paper.example",)

    def url(self, story: Story) -> str:
        return f"http://{self.hosts[1]}{story.path}"


class StoriesOnOtherDomain(Site):
    """The home page's stories are on another domain. The report must say so."""

    sitemap, other_hosts, is_daily_only = None, ("{name}-renamed.example",), True
    broken_on, causes, last_reachable_day = EVERY_DAY, ("moved",), 0

    def url(self, story: Story) -> str:
        return f"http://{self.hosts[1]}{story.path}"

    def tolerates(self, body: str) -> bool:
        return self.story_in(body) is not None


class SectionWithOwnFeed(Site):
    """The user lists a section, whose feed has a story that its page lacks.

    No story's URL names its section, and the sitemap has the stories of other sections too.
    """

    start, stories_a_day = "/section/travel", 4

    def travel(self, day: int) -> list[Story]:
        return self.stories_of(day)[::2]

    def wanted(self) -> Counter[str]:
        return Counter(s.mark for day in range(1, self.day + 1) for s in self.travel(day))

    def other(self, request: Request) -> Reply:
        if request.path == "/feeds/travel.xml":
            return self.rss(self.travel(self.day))
        if request.path != self.start:
            return super().other(request)
        head = f'<link rel="alternate" type="{self.feed_type}" href="/feeds/travel.xml">'
        return page("Travel", f"<h1>Travel</h1>{self.teasers(self.travel(self.day)[:1])}", head)
