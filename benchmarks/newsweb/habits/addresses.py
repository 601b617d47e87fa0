"""One story at many URLs, many stories at one path, and sites that change their address."""

from dataclasses import replace
from datetime import datetime
from html import escape

from benchmarks.newsweb.habits.formats import Rss
from benchmarks.newsweb.messages import Reply, Request, redirect, xml
from benchmarks.newsweb.site import BAD_DAY, DAYS, FROM_BAD_DAY, Site
from benchmarks.newsweb.stories import (
    Story,
    english_story,
    headline,
    news_path,
    short_chinese_story,
)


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


class IdInRef(QueryIds):
    """The parameter that names the story has a name that is often used for tracking."""

    script = "/story.php?ref="


class IdInSource(QueryIds):
    script, has_canonical = "/read?source=", False


class IdInRefAfterSlug(QueryIds):
    """The path looks like one story's slug, but is that of all the stories."""

    script = "/news/latest-reports-from-the-town-council?ref="


class RotatingTrackers(Site):
    """The links have tracking parameters that change daily, and there is no canonical URL."""

    days_listed, has_canonical = 3, False

    def link(self, story: Story) -> str:
        return f"{self.url(story)}?ref=day{self.day}&at_medium=m{self.day}&ns_campaign={self.day}"


class LateTranslations(Site):
    """Each story has a second edition at ``?lang=zh``. On day 1 that is still the English text."""

    def publish(self, when: datetime) -> None:
        story = english_story(self.random, self.day, when)
        self.stories.append(story)
        if self.day > 1:
            translation = short_chinese_story(self.random, self.day, when)
            self.stories.append(replace(translation, path=f"{story.path}?lang=zh"))

    def sitemap_file(self) -> Reply:
        stories = self.listed()
        if self.day == 1:
            stories += [replace(story, path=f"{story.path}?lang=zh") for story in stories]
        return xml("urlset", map(self.sitemap_entry, stories))

    def story_at(self, request: Request) -> Story | None:
        by_path = {story.path: story for story in self.stories}
        return by_path.get(request.target) or by_path.get(request.path)


class CanonicalToFirstOfSeries(Site):
    """A day's later stories were made from its first one, and have kept its canonical URL."""

    def head(self, story: Story) -> str:
        return super().head(self.stories_of(story.day)[0])


class AnySlug(Site):
    """The server reads only a URL's ID, and each story links to others by their slugs alone."""

    sitemap, has_canonical = None, False

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        return replace(story, path=f"/story/{story.number}/{story.path.split('/')[-1][:-7]}")

    def story_at(self, request: Request) -> Story | None:
        return next((s for s in self.stories if f"/story/{s.number}/" in request.path), None)

    def article(self, story: Story) -> str:
        links = (f'<li><a href="{s.path.split("/")[-1]}">{s.title}</a></li>' for s in self.listed())
        return f"{super().article(story)}<aside><h3>More news</h3><ul>{''.join(links)}</ul></aside>"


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
