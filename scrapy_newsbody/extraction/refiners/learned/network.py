"""The learned refiner's classifier: a small neural network over a page's blocks and nodes.

It first scores each block by itself and its ancestors. Then it sees where on the page the likely
text lies, judges every container in that light, and scores again.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from scrapy_newsbody.extraction.refiners.learned.features import Features
from scrapy_newsbody.page.arrays import range_totals

Array: TypeAlias = Any  # NumPy's in a crawl, PyTorch's in training

TINY = 1e-4


class Network:
    """`score` is written in the few operations below it, which training overrides."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def score(self, page: Features) -> tuple[Array, Array, Array]:
        """Return log odds: each block's first and final ones, and the page's of being an article.

        The words in *page* must have been replaced by their rows in the embeddings.
        """
        names = self.bag("names", page.name_words, page.name_starts, page.name_stops)
        nodes = self.layer(
            "node", 32, page.nodes, self.rows(names, page.named), self.embed("tags", page.tags)
        )
        blocks = self.layer(
            "block",
            48,
            page.blocks,
            self.bag("words", page.words, page.word_starts, page.word_stops),
            self.embed("openings", self.rows(page.words, page.word_starts)),
            self.rows(nodes, page.lineage),
            self._inherit(page, self.layer("ancestor", 12, nodes)),
        )
        first = self.linear("first", 1, blocks)
        blocks = blocks + self._context(page, nodes, blocks, self.sigmoid(first))
        final = self.linear("final", 1, blocks)
        return first, final, self._article(page, blocks, final)

    def _context(self, page: Features, nodes: Array, blocks: Array, chances: Array) -> Array:
        mass = self.join(chances * page.shares[:, None], page.shares[:, None], chances)
        # Signs such as a heading over comments tell against all that lies beyond them.
        signs = self.sigmoid(self.linear("signs", 2, blocks) - 4)
        passed = self.totals(signs, page.span_starts[:, 1], page.span_stops[:, 1])
        verdicts = self.layer("container", 12, nodes, self._by_node(page, mass))
        context = self.layer(
            "context",
            64,
            blocks,
            self._by_block(page, mass),
            passed / (1 + passed),
            self.rows(self.linear("message", 12, blocks), page.neighbours),
            self._inherit(page, verdicts),
        )
        return self.layer("revision", 48, context)

    def _inherit(self, page: Features, nodes: Array) -> Array:
        """Give each block the sum of its ancestors' rows."""
        totals = self.inherited(nodes, page.opens, page.closes)
        return self.log(1 + self.rows(totals, page.opens[page.lineage[:, 0]]))

    def _by_node(self, page: Features, mass: Array) -> Array:
        """For each node: its share of the likely text, and how much of its own text is likely."""
        held = self.totals(mass, page.node_starts, page.node_stops)
        likely = held[:, :1]
        count = (page.node_stops - page.node_starts)[:, None]
        share = likely / (self.rows(likely, page.roots) + TINY)
        return self.join(share, likely / (held[:, 1:2] + TINY**2), held[:, 2:] / count)

    def _by_block(self, page: Features, mass: Array) -> Array:
        """The same two measures, for each span and group around each block."""
        spans = self.totals(mass[:, :2], page.span_starts, page.span_stops)
        likely = self.join(spans[..., 0], self.group_totals(mass[:, 0], page.groups))
        text = self.join(spans[..., 1], self.group_totals(mass[:, 1], page.groups))
        return self.join(likely / (likely[:, :1] + TINY), likely / (text + TINY**2), mass[:, 2:])

    def _article(self, page: Features, blocks: Array, scores: Array) -> Array:
        likely = self.sigmoid(self.settled(scores)) * page.shares[:, None]
        signs = self.join(page.blocks, self.layer("sign", 8, blocks))
        total = self.pool(page, page.shares[:, None] * 0 + 1, likely)
        means = self.pool(page, likely, signs) / (total + TINY)
        summary = self.join(page.page, total, means, self.pool(page, page.shares[:, None], signs))
        return self.linear("article", 1, self.join(summary, self.layer("page", 32, summary)))

    def layer(self, name: str, width: int, *inputs: Array) -> Array:
        outputs = self.linear(name, width, self.join(*inputs) if inputs[1:] else inputs[0])
        return np.maximum(outputs, 0, out=outputs)

    def linear(self, name: str, width: int, inputs: Array) -> Array:
        outputs = inputs @ self.weights[name]
        outputs += self.weights[f"{name}_bias"]
        return outputs

    def embed(self, name: str, rows: Array) -> Array:
        return self.rows(self.weights[name], rows)

    def bag(self, name: str, rows: Array, starts: Array, stops: Array) -> Array:
        """Pool the embeddings of each range of words."""
        return (
            self.totals(self.embed(name, rows), starts, stops)
            / (stops - starts + 1)[:, None] ** 0.5
        )

    def rows(self, table: Array, index: Array) -> Array:
        """Pick rows. Several for each entry are laid side by side."""
        picked = table.take(index, 0)
        return picked.reshape(len(index), -1) if index.ndim > 1 else picked

    def join(self, *tables: Array) -> Array:
        return np.concatenate(tables, axis=1, dtype=np.float32)

    def totals(self, values: Array, starts: Array, stops: Array) -> Array:
        return range_totals(values, starts, stops)

    def pool(self, page: Features, weights: Array, table: Array) -> Array:
        """Sum the weighted rows of a page's blocks."""
        return weights.T @ table

    def settled(self, values: Array) -> Array:
        """Mark values that training must not change for the sake of what is made of them."""
        return values

    def group_totals(self, values: Array, groups: Array) -> Array:
        return np.bincount(groups.ravel(), values.repeat(groups.shape[1]))[groups]

    def inherited(self, values: Array, opens: Array, closes: Array) -> Array:
        steps = np.empty((2 * len(values), values.shape[1]), np.float32)
        steps[opens], steps[closes] = values, -values
        return steps.cumsum(0)

    def log(self, values: Array) -> Array:
        return np.log(values)

    def sigmoid(self, values: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(0.5 * values)
