"""Sites that ask the crawl to wait or keep out, and links that it must not follow."""

from collections import Counter
from datetime import timedelta
from email.utils import format_datetime
from time import monotonic

from benchmarks.newsweb.messages import Reply, Request, entry, page, redirect, xml
from benchmarks.newsweb.site import BAD_DAY, EVERY_DAY, Site
from benchmarks.newsweb.stories import Story

BACK_OFF_SECONDS = 4


class RateLimit(Site):
    """On the bad day the first request for a story starts a back-off of four seconds."""

    may_be_flagged_on, status = (BAD_DAY,), 429
    back_off_began: float | None = None

    def retry_after(self) -> str:
        return str(BACK_OFF_SECONDS)

    def story_page(self, story: Story, request: Request) -> Reply:
        if self.day == BAD_DAY:
            self.back_off_began = self.back_off_began or monotonic()
            passed = monotonic() - self.back_off_began
            if passed < BACK_OFF_SECONDS:
                # Requests that were already on their way are not held against the crawl.
                self.impolite += passed > 1
                return Reply("Slow down", self.status, headers={"Retry-After": self.retry_after()})
        return super().story_page(story, request)


class RetryAfterDate(RateLimit):
    def retry_after(self) -> str:
        # The date is rounded down to a whole second.
        end = self.time() + timedelta(seconds=BACK_OFF_SECONDS + 1)
        return format_datetime(end, usegmt=True)


class RetryAfterUnavailable(RateLimit):
    status = 503


class CrawlDelay(Site):
    robots, last_request = "Crawl-delay: 1", 0.0

    def story_page(self, story: Story, request: Request) -> Reply:
        self.impolite += monotonic() - self.last_request < 0.7
        self.last_request = monotonic()
        return super().story_page(story, request)


class RobotsForbid(Site):
    """On the bad day robots.txt forbids everything."""

    broken_on, causes, days_listed = (BAD_DAY,), ("robots",), 2
    is_daily_only = True  # A crawler may go by yesterday's robots.txt for 24 hours.

    def refusal(self) -> Reply:
        return Reply("User-agent: *\nDisallow: /\n", content_type="text/plain")

    def respond(self, request: Request) -> Reply:
        if self.day == BAD_DAY:
            if request.path == "/robots.txt":
                return self.refusal()
            self.impolite += 1
        return super().respond(request)


class RobotsUnavailable(RobotsForbid):
    """By RFC 9309, a robots.txt that answers 503 forbids everything."""

    causes = ("robots", "down")

    def refusal(self) -> Reply:
        return Reply("<h1>Service unavailable</h1>", 503)


class RobotsErrorWithRefresh(RobotsUnavailable):
    """The error page has a meta refresh, whose target is no robots.txt."""

    def refusal(self) -> Reply:
        refresh = page("Wait", "", '<meta http-equiv="refresh" content="1; url=/">')
        return Reply(refresh.body, 503)


class RobotsForOthers(Site):
    """robots.txt forbids crawlers whose names are words in the comment of our user agent."""

    robots = "Disallow: /search\n\nUser-agent: crawler\nUser-agent: built\nDisallow: /"


class RobotsForbidStories(Site):
    """On the bad day the lists may be read but the stories may not. Then the lists move on."""

    broken_on, causes, is_daily_only = (BAD_DAY,), ("robots",), True

    def begin(self, day: int) -> None:
        super().begin(day)
        self.robots = "Disallow: /news/" if day == BAD_DAY else Site.robots

    def story_page(self, story: Story, request: Request) -> Reply:
        self.impolite += self.day == BAD_DAY
        return super().story_page(story, request)


class RobotsMissing(Site):
    """A robots.txt that answers 404 allows everything, and is no problem."""

    sitemap, feed = None, "/feed"

    def robots_file(self) -> Reply:
        return Reply("<h1>Not found</h1>", 404)


class OtherPort(Site):
    """robots.txt, the sitemap and the home page each point to another port of the site's host.

    Like all requests, one that follows such a link ends at the proxy, which counts it.
    """

    forbidden_hosts, may_be_flagged_on = ("{name}.example:8080",), EVERY_DAY

    def forbidden_urls(self, path: str) -> list[str]:
        return [f"http://{host}{path}" for host in self.forbidden()]

    def robots_file(self) -> Reply:
        reply = super().robots_file()
        reply.body += "".join(f"Sitemap: {url}\n" for url in self.forbidden_urls("/news.xml"))
        return reply

    def front(self) -> str:
        urls = self.forbidden_urls("/news/staff-preview-of-the-budget-1001")
        return super().front() + "".join(f'<a href="{url}">Budget preview</a>' for url in urls)

    def sitemap_file(self) -> Reply:
        urls = self.forbidden_urls("/news/staff-preview-of-the-budget-1002")
        entries = [entry("url", url, self.now) for url in urls]
        return xml("urlset", [*entries, *map(self.sitemap_entry, self.listed())])


class PrivateAddresses(OtherPort):
    """The same links lead to a private address, and to the proxy's own loopback address."""

    forbidden_hosts = ("10.20.30.40", "127.0.0.1:{port}", "localhost:{port}")


class RedirectToPrivateAddress(Site):
    """One story redirects to a private address, for good."""

    forbidden_hosts, may_be_flagged_on = ("192.168.77.7",), EVERY_DAY

    def story_page(self, story: Story, request: Request) -> Reply:
        if story == self.stories_of(1)[0]:
            return redirect(f"http://{self.forbidden()[0]}{story.path}")
        return super().story_page(story, request)

    def wanted(self) -> Counter[str]:
        return super().wanted() - Counter(story.mark for story in self.stories_of(1)[:1])
