"""The operations that the network is built from, in NumPy. Training has them in PyTorch."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from scrapy_newsbody.page.arrays import range_totals
from scrapy_newsbody.refiners.learned.containers import inherited
from scrapy_newsbody.refiners.learned.features import Features

Array: TypeAlias = Any  # A NumPy array in a crawl, and a PyTorch tensor in training.

# OpenBLAS starts threads for a larger product, which gain nothing here and double the CPU time.
MOST_MULTIPLICATIONS = 2**18
MOST_JOINED_ROWS = 4096  # Joining all the inputs of a huge page at once would double its memory.
BAG_SIZE = 4


class Picked(NamedTuple):
    """Rows of a table, as the input of a layer. They are only copied a part at a time."""

    table: Array
    picks: Array


class Operations:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def layers(self, widths: Mapping[str, int], *inputs: Array | Picked) -> Array:
        """Lay the *inputs* side by side, and pass them through the named layers in turn."""
        outputs = []
        for start in range(0, len(inputs[0]), MOST_JOINED_ROWS):
            part = slice(start, start + MOST_JOINED_ROWS)
            values = self.join(*[self.part_of(table, part) for table in inputs])
            for name, width in widths.items():
                values = self.linear(name, width, values)
                np.maximum(values, 0, out=values)
            outputs.append(values)
        return np.concatenate(outputs) if len(outputs) > 1 else values

    def layer(self, name: str, width: int, *inputs: Array | Picked) -> Array:
        return self.layers({name: width}, *inputs)

    def part_of(self, table: Array | Picked, part: slice) -> Array:
        return self.rows(table.table, table.picks[part]) if type(table) is Picked else table[part]

    def linear(self, name: str, width: int, inputs: Array) -> Array:
        weights = self.weights[name]
        step = MOST_MULTIPLICATIONS // weights.size
        if len(inputs) <= step:
            outputs = inputs.dot(weights)
        else:
            outputs = np.empty((len(inputs), width), np.float32)
            for start in range(0, len(inputs), step):
                inputs[start : start + step].dot(weights, outputs[start : start + step])
        outputs += self.weights[f"{name}_bias"]
        return outputs

    def embed(self, name: str, rows: Array) -> Array:
        return self.rows(self.weights[name], rows)

    def embed_mean(self, name: str, rows: Array) -> Array:
        """Return the mean embedding of each row of indexes."""
        count = rows.shape[1]
        return self.embed(name, rows.T.reshape(-1)).reshape(count, len(rows), -1).sum(0) / count

    def bag(self, table: Array, starts: Array, stops: Array) -> Array:
        """Pool each range of rows. The result is near the sum of a few, and the mean of many."""
        totals = self.totals(table, starts, stops)
        totals /= 1 + (stops - starts)[:, None] / BAG_SIZE
        return totals

    def rows(self, table: Array, index: Array) -> Array:
        """Pick rows. If *index* has several columns, their rows are laid side by side."""
        picked = table.take(index, 0)
        return picked.reshape(len(index), -1) if index.ndim > 1 else picked

    def join(self, *tables: Array) -> Array:
        return np.concatenate(tables, axis=1, dtype=np.float32)

    def totals(self, values: Array, starts: Array, stops: Array) -> Array:
        return range_totals(values, starts, stops).astype(np.float32)

    def pool(self, page: Features, table: Array, weights: Array | None = None) -> Array:
        """Sum the rows of each page's blocks, each times its weight if there are *weights*."""
        if weights is None:
            return np.add.reduceat(table, [part.start for part in page.block_ranges])
        sums = [np.einsum("bw,bc->wc", weights[part], table[part]) for part in page.block_ranges]
        return np.concatenate(sums)

    def softmax(self, page: Features, scores: Array) -> Array:
        """Turn the scores of each page's containers into probabilities that sum to 1."""
        powers = [np.exp(scores[part] - scores[part].max()) for part in page.container_ranges]
        return np.concatenate([part / part.sum() for part in powers])

    def detach(self, values: Array) -> Array:
        """Stop gradients from flowing back through *values*. This only matters in training."""
        return values

    def group_totals(self, values: Array, groups: Array) -> Array:
        return np.bincount(groups.ravel(), values.repeat(groups.shape[1]))[groups]

    def inherited(self, values: Array, opens: Array, closes: Array) -> Array:
        # In single precision, the rounding errors of one page would carry over into the next.
        return inherited(values.astype(np.float64), opens, closes).astype(np.float32)

    def log(self, values: Array) -> Array:
        return np.log(values)

    def sigmoid(self, values: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(0.5 * values)
