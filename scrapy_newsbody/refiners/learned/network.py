"""The learned refiner's classifier: a small neural network over a page's blocks and containers.

It gives each block a first score, and chooses one container as the story's region. Then it scores
each block again, in comparison with the rest of that region.
"""

from typing import NamedTuple

from scrapy_newsbody.refiners.learned.features import Features
from scrapy_newsbody.refiners.learned.operations import Array, Operations, Picked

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
        chains = self._read_chains(page)
        blocks = self.layer(
            "block",
            48,
            page.blocks,
            self.bag(self.embed("words", page.words), page.word_starts, page.word_stops),
            self.embed("openings", self.rows(page.words, page.word_starts)),
            self.embed("owners", page.tags),
            Picked(chains, page.block_chains),
            self.embed_mean("endings", page.last_words),
            self.embed("closings", page.last_words[:, -1]),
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
            "placed", 48, blocks, Picked(containers, page.lineage[:, 0]), self.log(1 + ancestors)
        )
        return placed, containers

    def _read_chains(self, page: Features) -> Array:
        """Describe each chain by the tags and names of its nodes."""
        names = self.bag(self.embed("names", page.name_words), page.name_starts, page.name_stops)
        nodes = self.rows(names, page.name_ids) + self.embed("tags", page.node_tags)
        return self.bag(nodes, page.chain_starts, page.chain_stops)

    def _choose_region(self, page: Features, containers: Array, first: Array) -> Array:
        """Prefer a container with much likely text, little other text, and none just before it."""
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
        """Describe each block by its neighbours, and the likely text in its spans and groups."""
        likelihoods = first * in_region
        amounts = self.join(likelihoods * page.weights, page.weights)
        spans = self.totals(amounts, page.span_starts, page.span_stops)
        likely = self.join(spans[..., 0], self.group_totals(amounts[:, 0], page.groups))
        text = self.join(spans[..., 1], self.group_totals(amounts[:, 1], page.groups))
        whole = likely[:, :1]
        # Some blocks end a story, as a heading over comments does. Count those between the
        # headline and each block.
        signs = self.sigmoid(self.linear("signs", 2, blocks) - 4)
        passed = self.totals(signs, page.span_starts[:, 1], page.span_stops[:, 1])
        return self.layers(
            {"context": 64, "revision": 48},
            blocks,
            in_region,
            whole / (whole + 4),
            likely / (whole + TINY),
            likely / (text + TINY),
            passed / (1 + passed),
            Picked(self.join(blocks[:, : 2 * SUMMARY_WIDTH]), page.neighbours),
            self.rows(likelihoods, page.neighbours),
        )

    def _article(self, page: Features, blocks: Array, body: Array) -> Array:
        """Decide between article and listing, from the averages of the body and the whole page."""
        signs = self.join(page.blocks, self.layer("sign", 12, blocks))
        likely = self.detach(body) * page.weights
        size, total = self.pool(page, likely), self.pool(page, page.weights)
        summary = self.join(
            page.page,
            size / (size + 1),
            size / total,
            self.pool(page, signs, likely) / (size + TINY),
            self.pool(page, signs, page.weights) / total,
        )
        hidden = self.layer("page", 32, summary)
        return self.sigmoid(self.linear("article", 1, self.join(summary, hidden)))

    def _inherit(self, page: Features, containers: Array) -> Array:
        """Give each block the sum of the rows of the containers around it."""
        return self.rows(self.inherited(containers, page.opens, page.closes), page.lineage[:, 0])
