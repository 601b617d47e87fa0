"""What the attributes of a page's elements say."""

from dataclasses import dataclass

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.characters import Words
from scrapy_newsbody.page.values import LONGEST_VALUE


@dataclass(frozen=True)
class Markup:
    """What stage 2 read from the attributes of the nodes that hold text."""

    verdicts: Ints
    """For each node, why it was removed with all that is in it, or ``KEPT``."""
    removed: Mask
    """For each slot, whether it is in a removed node."""
    names: list[str]
    """The distinct names of nodes, such as ``"story wide #main"``. The first name is empty.

    A name is the class, followed by the id, ``itemprop`` and similar attributes, each after a "#".
    """
    name_words: Words
    name_ids: Ints
    """For each node, its index in `names`."""
    linked: Mask
    """For each slot, whether it is in anchor text."""
    links: Mask
    """For each node, whether it is a link that has text."""
    boxes: Mask
    """For each node, whether its ``style`` attribute displays it as a block."""
    revealed: Mask
    """For each node, whether it is hidden but may be story text, as behind "Read more"."""
    selected: Mask
    """For each node, whether ``content_selector`` matches it."""
    notation: dict[int, str]
    """The nodes that are superscripts, subscripts or struck out, with "sup", "sub" or "del"."""
    emails: dict[int, str]
    """The nodes that show a placeholder for an email address, with that address."""

    def name(self, node: int) -> str:
        """Return the start of a node's name, in lower case."""
        return self.names[int(self.name_ids[node])][:LONGEST_VALUE].lower()
