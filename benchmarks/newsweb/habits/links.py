"""Links to stories that do not look like it, and links that only look like it."""

from dataclasses import replace
from datetime import datetime
from html import escape
from random import Random
from urllib.parse import quote

from benchmarks.newsweb.habits.addresses import QueryIds
from benchmarks.newsweb.messages import Reply, Request, page, paragraphs
from benchmarks.newsweb.site import Site
from benchmarks.newsweb.stories import Story, english_story


class ColumnsOutsideSitemap(Site):
    """One story a day is only on the home page, at a URL with a word that listings have."""

    def unlisted_path(self, story: Story) -> str:
        return story.path.replace("/news/", "/columns/").rpartition("-")[0]

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        is_first = not self.stories_of(self.day)
        return replace(story, path=self.unlisted_path(story)) if is_first else story

    def listed(self) -> list[Story]:
        return super().listed()[1:]


class PageParameter(ColumnsOutsideSitemap):
    story_at = QueryIds.story_at

    def unlisted_path(self, story: Story) -> str:
        return f"/index.php?page=news&id={story.number}"


class StoryInMenu(Site):
    """One story a day is linked only from the menu, by one word."""

    def listed(self) -> list[Story]:
        return super().listed()[1:]

    def front(self) -> str:
        link = f'<a href="{self.link(self.stories_of(self.day)[0])}">Breaking</a>'
        return f"<nav>{link}</nav>{self.teasers(self.listed())}"


class UndatedStoriesInNav(Site):
    """There are no lists and no dates, and the headlines are inside a ``nav`` element."""

    sitemap, has_dateline = None, False

    def front(self) -> str:
        return f"<nav>{super().front()}</nav>"


class ProseInMenu(Site):
    """The menu leads to undated pages of prose, which are no stories."""

    pages = ("about-us", "how-we-handle-your-complaints", "advertise")

    def front(self) -> str:
        menu = "".join(f'<a href="/{name}">{name.split("-")[0]}</a> ' for name in self.pages)
        return f"<nav>{menu}</nav>{super().front()}"

    def other(self, request: Request) -> Reply:
        if (name := request.path.strip("/")) not in self.pages:
            return super().other(request)
        text = paragraphs(english_story(Random(name), 0, self.now).paragraphs)
        title = name.replace("-", " ").capitalize()
        return page(title, f"<article><h1>{title}</h1>{text}</article>")


class QueryInPageEncoding(Site):
    """The home page is in Latin-1, so a browser sends the queries of its links in Latin-1."""

    sitemap, has_canonical = None, False

    def link(self, story: Story) -> str:
        return f"{self.url(story)}?rubrique=société"

    def home(self) -> Reply:
        text = super().home().body.replace("utf-8", "iso-8859-1")
        return Reply(text.encode("latin-1"), content_type="text/html; charset=iso-8859-1")

    def story_at(self, request: Request) -> Story | None:
        is_right = request.query == f"rubrique={quote('société', encoding='latin-1')}"
        return super().story_at(request) if is_right else None


class OnclickTeasers(Site):
    """There are no lists, and the teasers open their stories by a script."""

    sitemap = None

    def front(self) -> str:
        return "".join(
            f'<div class="teaser" onclick="location.href=\'{escape(story.path)}\'">'
            f"<h2>{story.title}</h2></div>"
            for story in self.stories_of(self.day)
        )
