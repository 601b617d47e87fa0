"""One story at many URLs, many stories at one path, and sites that change their address."""

from dataclasses import replace
from datetime import datetime
from html import escape

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, redirect
from benchmarks.newsweb.site import BAD_DAY, DAYS, FROM_BAD_DAY, Site
from benchmarks.newsweb.stories import Story, headline, news_path


class Tracking(Rss):
    """The feed keeps its stories, under a parameter that changes daily."""

    days_listed = DAYS

    def feed_link(self, story: Story) -> str:
        return f"{self.url(story)}?edition=morning-{self.day}"


class SessionIds(Site):
    """Every link has the day's session ID, which the canonical URL drops."""

    days_listed = 2

    def link(self, story: Story) -> str:
        return f"{self.url(story)}?visit={self.day * 7919:08x}"


class SessionIdsWithoutCanonical(SessionIds):
    has_canonical = False


class SessionIdsInPath(Site):
    days_listed, has_canonical = 2, False

    def link(self, story: Story) -> str:
        return f"{self.url(story)};jsessionid={self.day * 7919:032X}"

    def story_at(self, request: Request) -> Story | None:
        return super().story_at(replace(request, path=request.path.partition(";")[0]))


class QueryIds(Site):
    """Only a query parameter tells one story from another."""

    script = "/index.php?option=news&id="

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        return replace(story, path=f"{self.script}{story.number}")

    def story_at(self, request: Request) -> Story | None:
        def parts(target: str) -> set[str]:
            return set(target.replace("?", "&").split("&"))

        return next((s for s in self.stories if parts(s.path) <= parts(request.target)), None)


class QueryIdsOnFront(QueryIds):
    """The stories have the home page's path, as in a new WordPress site."""

    script = "/?p="


class CanonicalDropsId(QueryIds):
    """The canonical URL drops the very parameter that names the story."""

    def head(self, story: Story) -> str:
        return f'<link rel="canonical" href="{self.root}/index.php">'


class FrontCanonical(Site):
    def head(self, story: Story) -> str:
        return f'<link rel="canonical" href="{self.root}/">'


class ChangedSlug(Site):
    """Yesterday's stories get new headlines and slugs, and their old URLs redirect."""

    days_listed = 2

    def begin(self, day: int) -> None:
        for story in self.listed():
            story.title = headline(self.random)
            story.path = news_path(story.title, story.number)
        super().begin(day)

    def other(self, request: Request) -> Reply:
        for story in self.stories:
            if request.path.endswith(f"-{story.number}"):
                return redirect(story.path, 301)
        return super().other(request)


class WwwVariants(Site):
    """Both hosts serve everything. The links use each on alternate days, with no canonical URL."""

    other_hosts, days_listed, has_canonical = ("www.{name}.example",), 2, False

    def link(self, story: Story) -> str:
        return f"http://{self.hosts[self.day % 2]}{story.path}"


class HttpsCanonical(Site):
    """The canonical URLs say https and www, which the site does not serve."""

    days_listed = 2

    def head(self, story: Story) -> str:
        return f'<link rel="canonical" href="https://www.{self.host}{story.path}">'


class Subdomain(Site):
    other_hosts = ("city.{name}.example",)

    def url(self, story: Story) -> str:
        return f"http://city.{self.host}{story.path}"


class AmpCopies(Site):
    """Each story has an AMP copy, to which the home page links."""

    def head(self, story: Story) -> str:
        amp = f'<link rel="amphtml" href="{escape(self.url(story))}/amp">'
        return super().head(story) + amp

    def teasers(self, stories: list[Story]) -> str:
        return super().teasers(replace(story, path=f"{story.path}/amp") for story in stories)

    def story_at(self, request: Request) -> Story | None:
        return super().story_at(replace(request, path=request.path.removesuffix("/amp")))


class Moved(Site):
    """From the bad day, all of it is on another domain."""

    other_hosts, may_be_flagged_on = ("{name}-anew.example",), FROM_BAD_DAY

    def begin(self, day: int) -> None:
        super().begin(day)
        if day == BAD_DAY:
            self.root = f"http://{self.hosts[1]}"

    def respond(self, request: Request) -> Reply:
        if self.day >= BAD_DAY and request.host == self.host:
            return redirect(self.root + request.target, 301)
        return super().respond(request)


class MovedAndReported(Moved):
    """The day of the move must be reported, so that the user can update the list of sites."""

    broken_on, causes = (BAD_DAY,), ("moved",)
