"""A copy of a labelled page that can be edited block by block."""

from collections import defaultdict
from random import Random
from string import ascii_letters, digits

import numpy as np
from lxml import etree, html

from scrapy_newsbody.page.arrays import Floats, Ints
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.stages.clusters.pruning import Clusters

GENERATED_NAMES = ["{}", "css-{}", "sc-{}", "jsx-{}", "svelte-{}", "styles_root__{}", "tw-{} flex"]


class Variant:
    """Edits *roots*, which is a second parse of the page that *clusters* were made from.

    Blocks keep the numbers that they have in *clusters*, whatever is added or removed.
    """

    def __init__(
        self, clusters: Clusters, targets: Floats, roots: list[Element], random: Random
    ) -> None:
        self.roots, self.random = roots, random
        self.blocks, self.headline = clusters.blocks, clusters.headline.block
        self.document = document = clusters.blocks.document
        copies = dict(zip(_all(document.roots), _all(roots), strict=True))
        self.elements = [copies.get(element, roots[0]) for element in document.elements]
        """For each node of `document`, its element in *roots*."""
        self.body = (targets > 0.5).nonzero()[0]
        """The blocks of the body that have not been erased."""
        self.labels: dict[Element, float] = {}
        """The targets of elements that are new or changed. They hold for all the text in them."""
        self.line_labels: dict[str, float] = {}
        """The targets of new lines that have no element of their own, by their text."""

    def add(self, markup: str, place: Element, *, after: bool) -> Element:
        """Put *markup* that is no part of the body before or after an element."""
        element = html.fragment_fromstring(markup, create_parent="div")
        element = element[0] if len(element) == 1 and not element.text else element
        self.labels[element] = 0
        if self.maybe(0.35):
            self.restyle(element)
        if place.tag in ("html", "body"):
            place.insert(len(place) if after else 0, element)
        else:
            (place.addnext if after else place.addprevious)(element)
        return element

    def restyle(self, box: Element) -> None:
        """Give each element a class that means nothing, as styling tools do.

        Otherwise such names would only be seen on bodies, and would come to stand for one.
        """
        random, form = self.random, self.random.choice(GENERATED_NAMES)
        on_page = [name.partition(" #")[0] for name in self.blocks.markup.names]
        is_borrowed = self.maybe(0.15)

        def name() -> str:
            letters = "".join(random.choices(ascii_letters + digits, k=random.randint(5, 8)))
            return random.choice(on_page) if is_borrowed else form.format(letters)

        names = defaultdict[tuple[str, str | None], str](name)
        for element in box.iter(etree.Element):
            element.set("class", names[element.tag, element.get("class")])

    def erase(self, block: int) -> None:
        blocks, document = self.blocks, self.document
        self.body = self.body[self.body != block]
        if (wrapper := self.wrapper(block)) is not None:
            remove(wrapper)
            return
        start, stop = blocks.starts[block], blocks.stops[block]
        for node in ((start <= document.opens) & (document.opens < stop)).nonzero()[0]:
            self.elements[node].text = None
        for node in ((start <= document.closes) & (document.closes < stop)).nonzero()[0]:
            self.elements[node].tail = None

    def wrapper(self, block: int) -> Element | None:
        """Return the outermost element that holds all of a block and no other, if there is one."""
        firsts, stops = self.blocks.of_nodes
        alone = (firsts == block) & (stops == block + 1)
        alone &= self.document.closes >= self.blocks.stops[block]
        return self.elements[alone.argmax()] if alone.any() else None

    def path_to(self, blocks: Ints) -> list[Element]:
        """Return the elements around some blocks, from the innermost outwards."""
        first, last = self.blocks.starts[blocks.min()], self.blocks.stops[blocks.max()] - 1
        return [self.elements[n] for n in self.document.around(first, last).nonzero()[0][::-1]]

    def owner(self, block: int) -> Element:
        return self.elements[self.blocks.owners[block]]

    def paragraphs(self) -> list[Element]:
        """Return the body's ``p`` elements."""
        owners = dict.fromkeys(map(self.owner, self.body))
        return [owner for owner in owners if owner.tag == "p" and owner.find(".//p") is None]

    def thin(self) -> None:
        """Remove some of the page's other parts, so that no site is recognised by its menus."""
        blocks, document = self.blocks, self.document
        needed = self.body if len(self.body) else blocks.plain_sizes.argsort()[-10:]
        runs = blocks.runs[np.isin(blocks.of_run, np.append(needed, self.headline or 0))]
        holds = document.totals(document.runs.slots[runs]) > 0
        share = self.random.uniform(0, 1.1)
        for node in (~holds & holds[document.parents] & (document.sizes > 0)).nonzero()[0]:
            if self.maybe(share):
                remove(self.elements[node])

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance


def remove(element: Element) -> None:
    element.clear(keep_tail=True)
    element.tag = "wbr"  # This shows nothing, and keeps the tail where it is.


def _all(roots: list[Element]) -> list[Element]:
    return [element for root in roots for element in root.iter()]
