"""What a page says that it is about, and how much of that a text is about."""

from functools import cached_property

from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.identity import FEWEST_TERMS
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.stages.clusters.headline import Headline
from scrapy_newsbody.text import TermIndex, terms

LEAST_RELEVANCE = 0.3
"""A text that has a smaller share of the page's terms is about something else."""
SURE_RELEVANCE = 0.55
HEADLINE_ALONE_WEIGHT = 0.8
LONGEST_COMPARED = 200_000


class Topic:
    """The words of a page's headline and description."""

    def __init__(self, blocks: Blocks, headline: Headline) -> None:
        self._declared = headline.declared
        self.heading = "" if headline.block is None else plain(blocks.text(headline.block))
        """The headline as the page shows it, if it shows one."""
        self.description = plain(self._declared.description)

    @property
    def headline(self) -> str:
        """The headline that the page shows, or else the one that it declares."""
        return self.heading or self._declared_headline

    def relevance(self, text: str) -> float | None:
        """Return the share of the topic's terms that *text* has, or None if there is no topic."""
        vocabulary = TermIndex(text[:LONGEST_COMPARED])
        shares = (weight * vocabulary.share_of(topic) for topic, weight in self._readings)
        return max(shares, default=None)

    @cached_property
    def _declared_headline(self) -> str:
        declared = self._declared
        return declared.social_title or declared.site.remove_from(declared.title, expected=True)

    @cached_property
    def _readings(self) -> list[tuple[set[str], float]]:
        """The terms of each text that may be the topic, with that text's weight.

        There are several, because the heading of a shell may belong to a sidebar, and its
        description to the whole site.
        """
        readings = []
        for headline in {self.heading, self._declared_headline} - {""} or {""}:
            readings.append((terms(f"{headline} {self.description}"), 1.0))
            readings.append((terms(headline), HEADLINE_ALONE_WEIGHT))
        return [(topic, weight) for topic, weight in readings if len(topic) >= FEWEST_TERMS]
