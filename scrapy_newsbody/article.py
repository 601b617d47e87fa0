"""The result of an extraction: an article, and the page from which its other fields are read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scrapy_newsbody.metadata.authors.removal import without_byline
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.method import run_stages
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.stages.record import Extraction

# The modules behind the lazy fields are imported on first use, so that a program which wants only
# the body starts quickly.
if TYPE_CHECKING:
    from scrapy_newsbody.metadata.fields import Metadata
    from scrapy_newsbody.metadata.images.choice import Image
    from scrapy_newsbody.render.links import BodyLink
    from scrapy_newsbody.render.tree import Node

FIELDS = (
    "body",
    "xpath",
    "cluster_size",
    "is_article",
    "confidence",
    "drop_reason",
    "paywalled",
    "title",
    "published",
    "modified",
    "authors",
    "language",
    "description",
    "site_name",
    "section",
    "tags",
    "credited_source",
    "canonical_url",
    "lead_image",
    "images",
    "embeds",
    "links",
    "next_page",
    "fingerprint",
    "markdown",
    "html",
)
"""The results that ``NEWSBODY_FIELDS`` can select."""


def extractions_of(sources: Sequence[Source], options: Options) -> list[Extraction]:
    """Run the method on a batch of pages, and take any byline out of each body."""
    return [without_byline(extraction, options) for extraction in run_stages(sources, options)]


@dataclass
class Origin:
    """The page that an article came from, with all that has been computed from it so far.

    Only the source and the options are pickled. The copy parses the page again if it needs to.
    """

    source: Source
    options: Options

    @cached_property
    def extraction(self) -> Extraction:
        return extractions_of([self.source], self.options)[0]

    @cached_property
    def metadata(self) -> "Metadata":
        from scrapy_newsbody.metadata.fields import Metadata

        return Metadata(self.extraction, self.options)

    @cached_property
    def outline(self) -> "Node":
        from scrapy_newsbody.render.outline import outline

        return outline(self.extraction, self.options)

    def found(self, name: str) -> Sourced[Any]:
        """Return a metadata field with the place on the page that gave it.

        For a result that is not chosen among sources, such as ``images``, both are None.
        """
        from scrapy_newsbody.metadata.fields import READERS

        return self.metadata.found(name) if name in READERS else Sourced(None, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.source, self.options)


@dataclass(frozen=True)
class Article:
    """The article in a page. Its metadata and other formats are computed when first asked for.

    `extract` returns one::

        article = extract(response)
        if article.is_article:
            print(article.title, article.published, article.body)

    A custom extractor may build one from the first four arguments below, or change the built-in
    result with :func:`dataclasses.replace`::

        Article("The ferry is back.", "/html/body/p", cluster_size=15, is_article=True)

    :param body: The article's text.
    :param xpath: An XPath for the node that holds the text.
    :param cluster_size: The amount of text.
    :param is_article: Whether the page has an article at all.
    """

    body: str
    """Plain text, with a blank line between paragraphs. It is given even for a dropped page."""

    xpath: str
    """An XPath that selects the smallest node that holds the whole body."""

    cluster_size: int
    """The body's characters outside links, weighted by script. A listing or a notice has 0."""

    is_article: bool
    """Whether `cluster_size` reaches ``min_cluster_size``."""

    selector_missed: bool = False
    """Whether ``content_selector`` matched no text, so that the body was found automatically."""

    origin: Origin | None = field(default=None, repr=False, compare=False)
    """The page from which the other fields are read. Without it they are None or empty."""

    confidence: float | None = None
    """How likely the body is to be right, from 0 to 1."""

    drop_reason: str | None = None
    """Why `is_article` is false: "too_short", "listing", "notice" or "needs_browser"."""

    @cached_property
    def paywalled(self) -> bool | None:
        """Whether the page declares or shows a paywall."""
        return self.origin.extraction.paywalled if self.origin else None

    @cached_property
    def title(self) -> str | None:
        """The headline, without the site's name."""
        return self.origin.metadata.found("title").value if self.origin else None

    @cached_property
    def published(self) -> str | None:
        """The day of publication in ISO 8601, with the time and offset if the page gives them."""
        return self.origin.metadata.found("published").value if self.origin else None

    @cached_property
    def modified(self) -> str | None:
        """When the article was last changed, in the form of `published`."""
        return self.origin.metadata.found("modified").value if self.origin else None

    @cached_property
    def authors(self) -> list[str]:
        """The authors' names, without labels such as "By" and without editors."""
        return self.origin.metadata.found("authors").value if self.origin else []

    @cached_property
    def language(self) -> str | None:
        """The body's language as an ISO 639 code, such as ``"en"`` or ``"zh"``."""
        return self.origin.metadata.found("language").value if self.origin else None

    @cached_property
    def description(self) -> str | None:
        """The standfirst or summary."""
        return self.origin.metadata.found("description").value if self.origin else None

    @cached_property
    def site_name(self) -> str | None:
        """The name of the publication."""
        return self.origin.metadata.found("site_name").value if self.origin else None

    @cached_property
    def section(self) -> str | None:
        """The section that the story is filed under."""
        return self.origin.metadata.found("section").value if self.origin else None

    @cached_property
    def tags(self) -> list[str]:
        """The story's keywords."""
        return self.origin.metadata.found("tags").value if self.origin else []

    @cached_property
    def credited_source(self) -> str | None:
        """The agency or outlet that the story is credited to."""
        return self.origin.metadata.found("credited_source").value if self.origin else None

    @cached_property
    def canonical_url(self) -> str | None:
        """The address that the page gives as the story's own."""
        return self.origin.metadata.found("canonical_url").value if self.origin else None

    @cached_property
    def lead_image(self) -> str | None:
        """The URL of the one picture that stands for the story."""
        return self.origin.metadata.found("lead_image").value if self.origin else None

    @cached_property
    def images(self) -> list["Image"]:
        """The article's own images, with their captions."""
        from scrapy_newsbody.metadata.images.choice import find_images

        return find_images(self.origin.extraction) if self.origin else []

    @cached_property
    def embeds(self) -> list[str]:
        """The URLs of the story's videos and social posts."""
        from scrapy_newsbody.metadata.embeds import find_embeds

        return find_embeds(self.origin.extraction) if self.origin else []

    @cached_property
    def links(self) -> list["BodyLink"]:
        """The links in the body, each with its ``url`` and ``text``."""
        from scrapy_newsbody.render.links import find_links

        return find_links(self.origin.extraction) if self.origin else []

    @cached_property
    def next_page(self) -> str | None:
        """The URL of this story's next page."""
        from scrapy_newsbody.pagination.pager import find_pager

        return find_pager(self.origin.extraction).next_page if self.origin else None

    @cached_property
    def fingerprint(self) -> str | None:
        """A hex string by which near copies of the body can be found."""
        from scrapy_newsbody.copies.fingerprint import fingerprint

        return fingerprint(self.body)

    @cached_property
    def running_text(self) -> str:
        """What site memory learns from: the lines before ``exclude_lines``, without subheadings."""
        from scrapy_newsbody.render.text import render_running_text

        return render_running_text(self.origin.extraction.body) if self.origin else self.body

    @cached_property
    def markdown(self) -> str | None:
        """The body as Markdown."""
        from scrapy_newsbody.render.markdown import render_markdown

        return render_markdown(self.origin.outline) if self.origin else None

    @cached_property
    def html(self) -> str | None:
        """The body as HTML that is safe to embed."""
        from scrapy_newsbody.render.html import render_html

        return render_html(self.origin.outline) if self.origin else None
