"""The few operations in which the network is written, on NumPy. Training overrides them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from scrapy_newsbody.page.arrays import range_totals
from scrapy_newsbody.refiners.learned.containers import inherited
from scrapy_newsbody.refiners.learned.features import Features

Array: TypeAlias = Any  # NumPy's in a crawl, PyTorch's in training

# OpenBLAS starts threads for a larger product, which gain nothing here and double the CPU time.
MOST_MULTIPLICATIONS = 2**18
MOST_JOINED_ROWS = 4096  # joined whole, a huge page's inputs would double its memory
BAG_SIZE = 4


class Operations:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def layer(self, name: str, width: int, *inputs: Array) -> Array:
        outputs = np.empty((len(inputs[0]), width), np.float32)
        for start in range(0, len(outputs), MOST_JOINED_ROWS):
            part = slice(start, start + MOST_JOINED_ROWS)
            joined = self.join(*[table[part] for table in inputs])
            np.maximum(self.linear(name, width, joined), 0, out=outputs[part])
        return outputs

    def linear(self, name: str, width: int, inputs: Array) -> Array:
        weights = self.weights[name]
        outputs = np.empty((len(inputs), width), np.float32)
        step = MOST_MULTIPLICATIONS // weights.size
        for start in range(0, len(inputs), step):
            np.matmul(inputs[start : start + step], weights, out=outputs[start : start + step])
        outputs += self.weights[f"{name}_bias"]
        return outputs

    def embed(self, name: str, rows: Array) -> Array:
        return self.rows(self.weights[name], rows)

    def bag(self, table: Array, starts: Array, stops: Array) -> Array:
        """Pool each range of rows: a few add up, and any number stay bounded."""
        totals = self.totals(table, starts, stops)
        totals /= 1 + (stops - starts)[:, None] / BAG_SIZE
        return totals

    def rows(self, table: Array, index: Array) -> Array:
        """Pick rows. Several for each entry are laid side by side."""
        picked = table.take(index, 0)
        return picked.reshape(len(index), -1) if index.ndim > 1 else picked

    def join(self, *tables: Array) -> Array:
        return np.concatenate(tables, axis=1, dtype=np.float32)

    def totals(self, values: Array, starts: Array, stops: Array) -> Array:
        return range_totals(values, starts, stops).astype(np.float32)

    def pool(self, page: Features, table: Array) -> Array:
        """Sum the rows of a page's blocks."""
        return table.sum(axis=0, keepdims=True)

    def softmax(self, page: Features, scores: Array) -> Array:
        """Turn the scores of a page's containers into probabilities that sum to 1."""
        powers = np.exp(scores - scores.max())
        return powers / powers.sum()

    def detach(self, values: Array) -> Array:
        """Mark values that training must not change for the sake of what is made of them."""
        return values

    def group_totals(self, values: Array, groups: Array) -> Array:
        return np.bincount(groups.ravel(), values.repeat(groups.shape[1]))[groups]

    def inherited(self, values: Array, opens: Array, closes: Array) -> Array:
        return inherited(values, opens, closes)

    def log(self, values: Array) -> Array:
        return np.log(values)

    def sigmoid(self, values: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(0.5 * values)
