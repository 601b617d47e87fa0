"""A story that may be split over several pages, and the rules for adding a page to it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from scrapy.http import Response

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.identity import Match
from scrapy_newsbody.pagination.continuation import COMPARED_FIELDS, PageFacts, match_further_page
from scrapy_newsbody.urls import Address

if TYPE_CHECKING:
    from scrapy_newsbody.metadata.images.choice import Image
    from scrapy_newsbody.render.links import BodyLink

SHORTEST_REPEAT = 40
"""A line of fewer UTF-8 bytes, such as a speaker's name, may rightly be on every page."""
LEAST_NEW_SHARE = 0.05
"""A page with less new text than this is an earlier page again, under another URL."""


@dataclass
class Story:
    """The articles of a story's pages, which together have every result of an `Article`.

    A result that is not defined here, such as ``title``, is that of the first page.
    """

    pages: list[Article]
    urls: list[str]
    next_page: str | None = None
    """The URL of the first page that was not joined, or None if the story is whole."""
    failure: str | None = None
    """Why `next_page` could not be fetched or read. It is None if that was not tried."""
    rejection: str | None = None
    """Which page the pager led to and why it is no part of the story, which is whole without it."""
    is_later_page: bool = False
    """Whether this is page 2 or later of a story, which the spider reached by itself."""
    first_page: str | None = None
    """For a later page, the URL of the first page, if it has a link to that."""
    lost_fields: set[str] = field(default_factory=set)
    """The results that failed on some page, and must not be asked for again."""
    responses: list[Response] = field(default_factory=list)
    """The responses of the further pages that were joined. The first page's is not among them."""

    @classmethod
    def starting_with(cls, url: str, outcome: Outcome) -> Self:
        """Return a story of one page, which was fetched from *url* and extracted as *outcome*."""
        pager = outcome.pager
        return cls(
            pages=[outcome.unwrap()],
            urls=[url],
            next_page=pager.next_page,
            is_later_page=pager.is_later_page,
            first_page=pager.first_url,
            lost_fields=outcome.lost_fields,
        )

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(name)
        return getattr(self.pages[0], name)

    @property
    def body(self) -> str:
        return self._joined("body", "\n\n") or ""

    @property
    def markdown(self) -> str | None:
        return self._joined("markdown", "\n\n")

    @property
    def html(self) -> str | None:
        return self._joined("html", "\n")

    @property
    def cluster_size(self) -> int:
        return sum(page.cluster_size for page in self._parts)

    @property
    def is_article(self) -> bool:
        return any(page.is_article for page in self.pages)

    @property
    def drop_reason(self) -> str | None:
        return None if self.is_article else self.pages[0].drop_reason

    @property
    def confidence(self) -> float | None:
        known = (page.confidence for page in self.pages if page.confidence is not None)
        return min(known, default=None)

    @property
    def paywalled(self) -> bool | None:
        return any(page.paywalled for page in self.pages) or self.pages[0].paywalled

    @property
    def images(self) -> list["Image"]:
        by_url: dict[str, Image] = {}
        for page in self.pages:
            by_url |= {image["url"]: image for image in page.images if image["url"] not in by_url}
        return list(by_url.values())

    @property
    def embeds(self) -> list[str]:
        return list(dict.fromkeys(url for page in self.pages for url in page.embeds))

    @property
    def links(self) -> list["BodyLink"]:
        links = (link for page in self.pages for link in page.links)
        return list({(link["url"], link["text"]): link for link in links}.values())

    @cached_property
    def fingerprint(self) -> str | None:
        from scrapy_newsbody.copies.fingerprint import fingerprint

        return fingerprint(self.body) if len(self.pages) > 1 else self.pages[0].fingerprint

    @property
    def _parts(self) -> list[Article]:
        """The pages, without any that the next page repeats in full before it goes on."""
        pairs = pairwise(self.pages)
        return [*(page for page, after in pairs if page.body not in after.body), self.pages[-1]]

    def _joined(self, result: str, separator: str) -> str | None:
        texts = [getattr(page, result) for page in self._parts]
        return None if None in texts else separator.join(filter(None, texts))


class StoryBuilder:
    """Adds further pages to a story, wherever they come from: the network or an archive.

    :param story: A story that has only its first page. It is changed in place.
    :param options: The options that the first page was extracted with.

    For example::

        builder = StoryBuilder(story, options)
        while url := builder.next_url:
            response = saved_pages[url]
            builder.add(response, attempt(extractor, response, builder.options))
    """

    def __init__(self, story: Story, options: Options) -> None:
        self._story = story
        self._options = options
        self._seen_urls = set(story.urls)

    @property
    def next_url(self) -> str | None:
        """The URL of the page to add now, or None if there is no more to do."""
        story = self._story
        is_full = len(story.pages) >= self._options.max_pages
        return None if is_full or story.failure or story.is_later_page else story.next_page

    @property
    def options(self) -> Options:
        """The options for the next page. They leave out a repeated standfirst or disclaimer."""
        lines = self._story.body.split("\n")
        repeats = {line for line in lines if len(line.encode(errors="replace")) >= SHORTEST_REPEAT}
        return replace(self._options, exclude_lines=repeats.union(self._options.exclude_lines))

    def add(self, response: Response, outcome: Outcome) -> None:
        """Join the page that `next_url` led to, or else `fail` or `end` with the reason."""
        story, page = self._story, outcome.article
        if page is None:
            self.fail(outcome.error)
        # The last page may be too short to count as an article by itself.
        elif not (page.is_article or (story.is_article and page.cluster_size)):
            self.fail(f"it has no article ({page.drop_reason or 'too_short'})")
        elif self._repeats_earlier_page(page):
            if page.paywalled and not story.paywalled:  # It shows the teaser in place of its text.
                self.fail("it is behind a paywall")
            else:
                self.end("it repeats an earlier page")
        elif (match := self._match(response.url, page, outcome)) is Match.SAME:
            self._join(response, page, outcome)
        elif match is Match.DIFFERENT and page.is_article:
            self.end("it is another story")
        else:
            self.fail("nothing shows that it continues the story")

    def fail(self, reason: str) -> None:
        """Stop because the next page could not be fetched or read. The story is incomplete."""
        self._story.failure = reason

    def end(self, reason: str) -> None:
        """Stop because the next page is no part of the story. The story is whole."""
        self._story.rejection = f"{self._story.next_page}: {reason}"
        self._story.next_page = None

    def _repeats_earlier_page(self, page: Article) -> bool:
        known = set(self._story.body.split("\n"))
        new_size = sum(len(line) for line in page.body.split("\n") if line not in known)
        return new_size <= LEAST_NEW_SHARE * len(page.body)

    def _match(self, url: str, page: Article, outcome: Outcome) -> Match:
        story = self._story
        first = _facts(story.urls[0], story.pages[0], story.lost_fields)
        further = _facts(url, page, outcome.lost_fields)
        return match_further_page(first, further, outcome.pager, len(story.pages) + 1)

    def _join(self, response: Response, page: Article, outcome: Outcome) -> None:
        story, next_url = self._story, outcome.pager.next_url
        self._seen_urls |= {story.next_page or response.url, response.url}
        is_loop = next_url and Address.of(next_url) in map(Address.of, self._seen_urls)
        story.next_page = None if is_loop else next_url
        story.pages.append(page)
        story.urls.append(response.url)
        story.lost_fields |= outcome.lost_fields
        # Scrapy stops downloading while too many of the responses that it made are alive.
        story.responses.append(response.copy())


def _facts(url: str, page: Article, lost_fields: set[str]) -> PageFacts:
    title, published, canonical_url = (
        None if name in lost_fields else getattr(page, name) for name in COMPARED_FIELDS
    )
    return PageFacts(url, canonical_url, title, published, page.cluster_size)
