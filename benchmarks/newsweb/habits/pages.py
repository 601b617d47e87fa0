"""Real stories whose pages are unusual, and must not be taken for something else."""

from dataclasses import replace
from datetime import datetime
from random import Random

from benchmarks.newsweb.messages import Reply, Request, entry, page, redirect
from benchmarks.newsweb.site import Site
from benchmarks.newsweb.stories import Story, english_story, short_chinese_story


class RewrittenHeadlines(Site):
    """No date, no canonical URL, and a new headline. Only the text matches the list's title."""

    has_canonical, has_dateline = False, False

    def story_page(self, story: Story, request: Request) -> Reply:
        title = f"Why {story.number % 89 + 10} neighbours say they have had enough"
        return super().story_page(replace(story, title=title), request)


class ViewCounter(Site):
    """A counter and a clock stand around the body, and each lastmod follows them."""

    days_listed = 2

    def sitemap_entry(self, story: Story) -> str:
        return super().sitemap_entry(replace(story, changed=self.now))

    def article(self, story: Story) -> str:
        views = f'<div class="views">{self.day * 1000 + self.requests} views</div>'
        clock = f'<div class="stamp">Page generated at {self.now:%H:%M:%S}</div>'
        return super().article(story).replace("</h1>", f"</h1>{views}") + clock


class ShortChinese(Site):
    """Three short paragraphs at a numeric URL, with no canonical URL."""

    language, has_canonical = "zh-CN", False

    def write(self, when: datetime) -> Story:
        return short_chinese_story(self.random, self.day, when)

    def dateline(self, story: Story) -> str:
        return f'<div class="info">{story.published:%Y年%m月%d日} 来源：本报</div>'


class ShortChineseWithoutLists(ShortChinese):
    sitemap = None


class PlainSitemap(ShortChinese):
    """Nothing names a story: the sitemap has no titles, and the URLs have no words."""

    home_has_links, has_canonical = False, True

    def sitemap_entry(self, story: Story) -> str:
        return entry("url", self.link(story), story.changed)


class FloodWarnings(PlainSitemap):
    """The stories are short and undated, and differ only in a river, a town and a level."""

    language, has_canonical, stories_a_day = "en", False, 5

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        river, town = ("".join(self.random.choices("bdgklmnprstv", k=7)).title() for _ in range(2))
        story.mark, story.title = town, f"Flood warning for the River {river} at {town}"
        story.paragraphs = [
            f"A flood warning is in force for the River {river}, which is expected to reach"
            f" {self.random.randint(200, 500)} centimetres tonight after heavy rain in the hills.",
            "People who live near the water should move their valuables upstairs, turn off gas and"
            " electricity, and stay away from footpaths and bridges until the level has fallen.",
            f"Our officers are checking the defences, and will issue the next report from {town}.",
        ]
        return story

    def dateline(self, story: Story) -> str:
        return ""


class StoryAboutInterstitials(Site):
    """Its stories use the words of holding pages and bot checks."""

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        story.title = f"Access denied: {story.title.lower()}"
        story.paragraphs[1] += (
            " Visitors to its website were told that it was down for maintenance, and were asked"
            " to accept cookies and verify that they are human."
        )
        return story


class PlainTextType(Site):
    story_type = "text/plain"

    def story_page(self, story: Story, request: Request) -> Reply:
        return replace(super().story_page(story, request), content_type=self.story_type)


class BinaryType(PlainTextType):
    story_type = "application/octet-stream"


class JsonType(PlainTextType):
    story_type = "application/json"


class MissingType(PlainTextType):
    story_type = ""


class SlowRefresh(Site):
    """A story's page leaves for the home page after 90 seconds."""

    def head(self, story: Story) -> str:
        return super().head(story) + '<meta http-equiv="refresh" content="90; url=/">'


class NegotiatedLanguage(ShortChinese):
    """A visitor who asks for English gets a summary in place of the story."""

    def story_page(self, story: Story, request: Request) -> Reply:
        if request.headers.get("Accept-Language", "").startswith("en"):
            summary = english_story(Random(story.number), story.day, story.published)
            return page(summary.title, self.article(summary))
        return super().story_page(story, request)


class CookieBounce(Site):
    """A visitor without a cookie is sent to fetch one, and then back to the same URL."""

    def story_page(self, story: Story, request: Request) -> Reply:
        if "session=1" in request.headers.get("Cookie", ""):
            return super().story_page(story, request)
        return redirect(f"/session/{request.target.encode().hex()}")

    def other(self, request: Request) -> Reply:
        if not request.path.startswith("/session/"):
            return super().other(request)
        reply = redirect(bytes.fromhex(request.path.removeprefix("/session/")).decode())
        reply.headers["Set-Cookie"] = "session=1; Path=/"
        return reply


class SplitStories(Site):
    """Each story has two pages."""

    def story_page(self, story: Story, request: Request) -> Reply:
        if request.query == "page=2":
            texts, pager = story.paragraphs[3:], f'<a href="{story.path}">1</a> <span>2</span>'
        else:
            link = f'<a href="{story.path}?page=2">'
            texts, pager = story.paragraphs[:3], f"<span>1</span> {link}2</a> {link}Next page</a>"
        article = self.article(replace(story, paragraphs=texts))
        return page(story.title, f'{article}<div class="pages">{pager}</div>', self.head(story))

    def story_in(self, body: str) -> Story | None:
        story = super().story_in(body)
        return story if story and story.paragraphs[0] in body else None
