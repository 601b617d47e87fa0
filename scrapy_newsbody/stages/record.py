"""The record of an extraction, from which every result is read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.xpath import common_ancestor
from scrapy_newsbody.stages.clusters.headline import Headline
from scrapy_newsbody.stages.clusters.pruning import Clusters
from scrapy_newsbody.stages.verdicts import DropReason, Verdict


@dataclass(frozen=True)
class Content:
    """The blocks of a document, with the verdict on each."""

    blocks: Blocks
    verdicts: Ints

    @cached_property
    def is_kept(self) -> Mask:
        is_kept: Mask = self.verdicts == Verdict.KEPT.value
        return is_kept

    @cached_property
    def kept(self) -> Ints:
        return self.is_kept.nonzero()[0]

    @property
    def size(self) -> int:
        """The number of kept characters outside links, weighted by script."""
        return round(float(self.blocks.plain_sizes[self.kept].sum()))

    @property
    def element(self) -> Element:
        """The smallest element that holds the kept blocks."""
        document = self.blocks.document
        if document.is_streamed and len(self.kept):
            holders = self.blocks.first_holders[self.kept]
            return common_ancestor(document.elements[node] for node in holders.tolist())
        return document.elements[self.node]

    @cached_property
    def node(self) -> int:
        """The smallest node that holds the kept blocks."""
        if not len(self.kept):
            return 1
        first, last = self.blocks.starts[self.kept[0]], self.blocks.stops[self.kept[-1]] - 1
        document = self.blocks.document
        if node := int(document.around(first, last).nonzero()[0][-1]):
            return node
        # The body runs on past a stray </html>, so take the node of its larger part.
        sizes = self.blocks.totals(self.blocks.sizes * self.is_kept)[1:]
        return 1 + int((sizes == sizes.max()).nonzero()[0][-1])


@dataclass(frozen=True)
class Extraction:
    """What the method found on one page. Bodies, metadata and explanations are read from it."""

    url: str | None
    page: Content
    """The page's own blocks, with the verdict on each."""
    headline: Headline
    clusters: Clusters
    body: Content
    """The same as `page`, unless the body came from a script and has a document of its own."""
    element: Element
    """The element of the page that holds the body."""
    size: int
    """The size of the body outside links. It is 0 for a listing, a notice or a shell."""
    confidence: float | None
    drop_reason: DropReason
    """Why the page is not an article. It applies only if `size` is below the threshold."""
    selector_missed: bool
    """Whether ``content_selector`` was given, and matched no text."""
    paywalled: bool = False
    """Whether the page declares or shows a paywall."""
    state_entity: dict[str, Any] = field(default_factory=dict)
    """The metadata of a story from script state, under the keys of a JSON-LD article."""

    @property
    def declared(self) -> Declarations:
        return self.headline.declared

    @cached_property
    def around_story(self) -> set[Element]:
        """The page's elements that hold the headline or the middle line of the body."""
        blocks, kept = self.page.blocks, self.page.kept
        lines = [self.headline.block, kept[len(kept) // 2] if len(kept) else None]
        owners = (blocks.document.elements[blocks.owners[n]] for n in lines if n is not None)
        return {element for owner in owners for element in (owner, *owner.iterancestors())}
