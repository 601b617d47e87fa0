"""The result of an extraction."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.extraction.source import Source
from scrapy_newsbody.extraction.stages import run_stages
from scrapy_newsbody.options import Options

FIELDS = (
    "body",
    "xpath",
    "cluster_size",
    "is_article",
    "title",
    "published",
    "modified",
    "authors",
    "language",
    "images",
    "markdown",
    "html",
)
"""The results that ``NEWSBODY_FIELDS`` can select."""


@dataclass
class Origin:
    """The page that an article came from. A pickled one has no tree, and parses again."""

    source: Source
    options: Options

    @cached_property
    def extraction(self) -> Extraction:
        return run_stages(self.source, self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.source, self.options)


@dataclass(frozen=True)
class Article:
    """A page's article. Its metadata and other formats are computed when first asked for."""

    body: str
    """Plain text, with a blank line between paragraphs. Given even where `is_article` is false."""

    xpath: str
    """Selects the smallest node that holds the whole body."""

    cluster_size: int
    """The winning cluster's text, in characters weighted by script."""

    is_article: bool
    """Whether `cluster_size` reaches ``min_cluster_size``."""

    selector_missed: bool = False
    """Whether ``content_selector`` matched no text, so that the body was found automatically."""

    origin: Origin | None = field(default=None, repr=False, compare=False)
    """Where the other fields come from. Without it they are unknown."""

    @cached_property
    def title(self) -> str | None:
        return None

    @cached_property
    def published(self) -> str | None:
        return None

    @cached_property
    def modified(self) -> str | None:
        return None

    @cached_property
    def authors(self) -> list[str]:
        return []

    @cached_property
    def language(self) -> str | None:
        return None

    @cached_property
    def images(self) -> list[dict[str, Any]]:
        return []

    @cached_property
    def markdown(self) -> str | None:
        return None

    @cached_property
    def html(self) -> str | None:
        return None
