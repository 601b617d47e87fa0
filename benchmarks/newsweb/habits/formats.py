"""Sound lists, in each format and place that sites use."""

import gzip
import json
from dataclasses import replace
from html import escape

from benchmarks.newsweb.messages import Reply, Request, redirect
from benchmarks.newsweb.site import EVERY_DAY, Site
from benchmarks.newsweb.stories import Story


class NewsSitemap(Site):
    """Nothing is wrong with it."""


class Rss(Site):
    sitemap, feed = None, "/feed"


class Atom(Rss):
    """Each entry links to its comments before it links to its story."""

    feed_type, home_has_links = "application/atom+xml", False

    def feed_file(self) -> Reply:
        entries = "".join(
            f"<entry><id>urn:post:{story.number}</id><title>{story.title}</title>"
            f'<link rel="replies" href="{self.root}/comments/{story.number}"/>'
            f'<link href="{escape(self.link(story))}"/>'
            f"<updated>{story.changed.isoformat()}</updated></entry>"
            for story in self.listed()
        )
        body = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>The Post</title>{entries}</feed>'
        return Reply(body, content_type=self.feed_type)


class JsonFeed(Rss):
    feed_type, home_has_links = "application/feed+json", False

    def feed_file(self) -> Reply:
        items = [
            {"id": s.path, "url": self.link(s), "date_published": s.published.isoformat()}
            for s in self.listed()
        ]
        feed = {"version": "https://jsonfeed.org/version/1.1", "title": "The Post", "items": items}
        return Reply(json.dumps(feed), content_type=self.feed_type)


class GbkFeed(Rss):
    """The feed declares GB2312, and has a character that only GBK has."""

    home_has_links = False

    def feed_file(self) -> Reply:
        text = super().feed_file().body.replace("The Post", "镕城日报")
        return Reply(text.replace("?>", ' encoding="gb2312"?>').encode("gbk"), 200, "text/xml")


class FeedAsHtml(Rss):
    """A script prints blank lines before the feed, and leaves the type at its default."""

    home_has_links = False

    def feed_file(self) -> Reply:
        return Reply(f"\ufeff\n\n{super().feed_file().body}")


class UnescapedFeed(Rss):
    """The feed is not well-formed: it has an HTML entity and a bare ampersand."""

    home_has_links, may_be_flagged_on = False, EVERY_DAY

    def feed_file(self) -> Reply:
        reply = super().feed_file()
        return replace(
            reply, body=reply.body.replace("<item>", "<item><category>Q&nbsp;& A</category>")
        )


class FeedService(Rss):
    """The feed is on another domain, and its links redirect to the stories."""

    feed, other_hosts = (
        "http://feeds.{name}-service.example/post",
        ("feeds.{name}-service.example",),
    )

    def feed_link(self, story: Story) -> str:
        return f"http://{self.hosts[1]}/r{story.path}"

    def other(self, request: Request) -> Reply:
        if request.path.startswith("/r/"):
            return redirect(self.root + request.path.removeprefix("/r"), 301)
        return super().other(request)


class ScriptRedirects(FeedService):
    """The feed's links lead to a click counter, which redirects by a script."""

    home_has_links = False

    def other(self, request: Request) -> Reply:
        reply = super().other(request)
        if not (url := reply.headers.get("Location")):
            return reply
        refresh = f'<noscript><meta http-equiv="refresh" content="0; url={url}"></noscript>'
        return Reply(
            f'<html><head><script>location.replace("{url}")</script>{refresh}</head></html>'
        )


class GeoRss(Rss):
    """One item has a valid element on which feedparser raises an exception."""

    home_has_links = False

    def feed_item(self, story: Story) -> str:
        place = (
            '<georss:where xmlns:georss="http://www.georss.org/georss">'
            '<gml:Point xmlns:gml="http://www.opengis.net/gml"'
            ' srsName="http://www.opengis.net/def/crs/EPSG/0/4326">'
            "<gml:pos>45.2 -71.9</gml:pos></gml:Point></georss:where>"
        )
        return super().feed_item(story) + place * (story is self.listed()[0])


class PermalinksOnly(Rss):
    """An item's link is empty, and its guid is the story's URL."""

    home_has_links = False

    def feed_link(self, story: Story) -> str:
        return ""

    def feed_item(self, story: Story) -> str:
        return f'{super().feed_item(story)}<guid isPermaLink="true">{self.url(story)}</guid>'


class GzipMembers(Site):
    """The sitemap is several gzip members, one after another."""

    sitemap, home_has_links = "/news.xml.gz", False

    def sitemap_file(self) -> Reply:
        parts = super().sitemap_file().content.replace(b"<url>", b"\n<url>").splitlines()
        return Reply(b"".join(map(gzip.compress, parts)), content_type="application/gzip")


class TextSitemap(Site):
    sitemap, home_has_links = "/sitemap.txt", False

    def sitemap_file(self) -> Reply:
        lines = "".join(f"{self.link(story)}\r\n" for story in self.listed())
        return Reply(lines, content_type="text/plain")


class SitemapElsewhere(Site):
    sitemap, other_hosts = (
        "http://static.{name}-cdn.example/post.xml",
        ("static.{name}-cdn.example",),
    )
    home_has_links = False
