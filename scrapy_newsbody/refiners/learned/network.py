"""The learned refiner's classifier: a small neural network over a page's blocks and containers.

It reads each block in its place, chooses one container as the story's region, and then judges
each block beside the rest of that region.
"""

from typing import NamedTuple

from scrapy_newsbody.refiners.learned.features import Features
from scrapy_newsbody.refiners.learned.operations import Array, Operations

TINY = 1e-4
SUMMARY_WIDTH = 8


class Scores(NamedTuple):
    first: Array
    """For each block, the probability that it is body, before the region is chosen."""
    regions: Array
    """For each container, the probability that it is the story's region."""
    body: Array
    """For each block, the probability that it is in the region and is body."""
    article: Array
    """The probability that the page is an article."""


class Network(Operations):
    def score(self, page: Features) -> Scores:
        """The words in *page* must have been replaced by their rows in the embeddings."""
        blocks, containers = self._read(page)
        first = self.sigmoid(self.linear("first", 1, blocks))
        regions = self._choose_region(page, containers, first)
        in_region = self._inherit(page, regions)
        blocks = blocks + self._context(page, blocks, first, in_region)
        body = in_region * self.sigmoid(self.linear("final", 1, blocks))
        return Scores(first, regions, body, self._article(page, blocks, body))

    def _read(self, page: Features) -> tuple[Array, Array]:
        """Describe each block and each container, by itself and by its place in the tree."""
        names = self.bag(self.embed("names", page.name_words), page.name_starts, page.name_stops)
        nodes = self.rows(names, page.name_ids) + self.embed("tags", page.node_tags)
        chains = self.bag(nodes, page.chain_starts, page.chain_stops)
        blocks = self.layer(
            "block",
            48,
            page.blocks,
            self.bag(self.embed("words", page.words), page.word_starts, page.word_stops),
            self.embed("openings", self.rows(page.words, page.word_starts)),
            self.embed("owners", page.tags),
            self.rows(chains, page.block_chains),
        )
        starts, stops = page.container_starts[:, 0], page.container_stops[:, 0]
        summaries = blocks[:, :SUMMARY_WIDTH]
        containers = self.layer(
            "container",
            32,
            page.containers,
            self.rows(chains, page.container_chains),
            self.rows(summaries, starts),
            self.totals(summaries, starts, stops) / (stops - starts)[:, None],
        )
        ancestors = self._inherit(page, self.layer("ancestor", 12, containers))
        placed = self.layer(
            "placed", 48, blocks, self.rows(containers, page.lineage[:, 0]), self.log(1 + ancestors)
        )
        return placed, containers

    def _choose_region(self, page: Features, containers: Array, first: Array) -> Array:
        """A region holds much of the likely text, little else, and none lies before it."""
        amounts = self.join(first * page.weights, page.weights)
        totals = self.totals(amounts, page.container_starts, page.container_stops)
        likely, text, passed = totals[:, 0, :1], totals[:, 0, 1:], totals[:, 1]
        evidence = self.join(
            likely / (self.rows(likely, page.roots) + TINY),
            likely / (self.rows(likely, page.parents) + TINY),
            likely / (text + TINY),
            likely / (likely + 1),
            passed / (passed + 1),
        )
        candidates = self.layer("candidate", 24, containers, evidence)
        return self.softmax(page, self.linear("region", 1, candidates))

    def _context(self, page: Features, blocks: Array, first: Array, in_region: Array) -> Array:
        """Tell each block how much of the region's likely text its spans and clusters have."""
        amounts = self.join(first * in_region * page.weights, page.weights)
        spans = self.totals(amounts, page.span_starts, page.span_stops)
        likely = self.join(spans[..., 0], self.group_totals(amounts[:, 0], page.groups))
        text = self.join(spans[..., 1], self.group_totals(amounts[:, 1], page.groups))
        whole = likely[:, :1]
        # Signs such as a heading over comments tell against all that lies beyond them.
        signs = self.sigmoid(self.linear("signs", 2, blocks) - 4)
        passed = self.totals(signs, page.span_starts[:, 1], page.span_stops[:, 1])
        context = self.layer(
            "context",
            64,
            blocks,
            in_region,
            whole / (whole + 4),
            likely / (whole + TINY),
            likely / (text + TINY),
            passed / (1 + passed),
            self.rows(blocks[:, : 2 * SUMMARY_WIDTH], page.neighbours),
        )
        return self.layer("revision", 48, context)

    def _article(self, page: Features, blocks: Array, body: Array) -> Array:
        """Judge the page by what its body is like, and what all its text is like."""
        signs = self.join(page.blocks, self.layer("sign", 12, blocks))
        likely = self.detach(body) * page.weights
        size, total = self.pool(page, likely), self.pool(page, page.weights)
        summary = self.join(
            page.page,
            size / (size + 1),
            size / total,
            self.pool(page, likely * signs) / (size + TINY),
            self.pool(page, page.weights * signs) / total,
        )
        hidden = self.layer("page", 32, summary)
        return self.sigmoid(self.linear("article", 1, self.join(summary, hidden)))

    def _inherit(self, page: Features, containers: Array) -> Array:
        """Give each block the sum of the rows of the containers around it."""
        return self.rows(self.inherited(containers, page.opens, page.closes), page.lineage[:, 0])
