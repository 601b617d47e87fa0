"""The details of a story, each with where it came from."""

from functools import cached_property

from scrapy_newsbody.metadata.details.breadcrumbs import breadcrumbs
from scrapy_newsbody.metadata.details.canonical import find_canonical_url
from scrapy_newsbody.metadata.details.credit import find_credited_source
from scrapy_newsbody.metadata.details.description import find_description
from scrapy_newsbody.metadata.details.keywords import find_tags
from scrapy_newsbody.metadata.details.publication import find_site_name
from scrapy_newsbody.metadata.details.section import find_section
from scrapy_newsbody.metadata.details.topic import Topic
from scrapy_newsbody.metadata.fields import Metadata
from scrapy_newsbody.metadata.images.lead import find_lead_image
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import base_url
from scrapy_newsbody.stages.record import Extraction


class Details:
    def __init__(self, extraction: Extraction, metadata: Metadata) -> None:
        self._extraction = extraction
        self._title = metadata.title or ""
        self._declared = extraction.headline.declared
        self._lines = metadata.lines
        self._microdata = metadata.microdata

    def description(self) -> Sourced[str | None]:
        blocks = self._extraction.page.blocks
        return find_description(self._declared, self._lines, blocks, self._topic)

    def site_name(self) -> Sourced[str | None]:
        return find_site_name(self._declared, self._title)

    def section(self) -> Sourced[str | None]:
        trail = breadcrumbs(self._extraction, self._declared, self._base)
        return find_section(self._declared, self._microdata, trail, self._title)

    def tags(self) -> Sourced[list[str]]:
        return find_tags(self._declared, self._lines, self._topic)

    def credited_source(self) -> Sourced[str | None]:
        return find_credited_source(self._declared, self._lines, self._extraction.body)

    def canonical_url(self) -> Sourced[str | None]:
        return find_canonical_url(self._declared, self._base)

    def lead_image(self) -> Sourced[str | None]:
        return find_lead_image(self._extraction, self._declared, self._base)

    @cached_property
    def _topic(self) -> Topic:
        return Topic(self._extraction.body, self._title)

    @cached_property
    def _base(self) -> str:
        return base_url(self._extraction.headline.declared)
