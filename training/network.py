"""The package's network, on PyTorch's tensors so that it has gradients."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scrapy_newsbody.page import tags
from scrapy_newsbody.refiners.learned.features import Features
from scrapy_newsbody.refiners.learned.network import Network
from scrapy_newsbody.refiners.learned.operations import BAG_SIZE, Picked

EMBEDDING_WIDTHS = {"names": 12, "words": 8, "tags": 12, "owners": 8}
EMBEDDING_WIDTHS |= {"openings": 6, "endings": 4, "closings": 4}
DROPOUT = 0.1
DROPOUT_LAYERS = ("block", "container", "context", "page")
LEAST_HIDDEN_WIDTH = 12


class TrainableNetwork(Network):
    """Creates each weight when it is first used.

    *cues* has an array for each embedding, with the number of each row's group in `training.cues`.
    """

    def __init__(self, cues: Mapping[str, np.ndarray]) -> None:
        self.weights: dict[str, Tensor] = {}
        self.hidden: list[str] = []
        self._dropout = torch.ones(0)
        self._cues = {name: torch.from_numpy(entries) for name, entries in cues.items()}
        self._cues["tags"] = self._cues["owners"] = torch.zeros(len(tags.NAMES), dtype=torch.long)
        for name, entries in self._cues.items():
            width = EMBEDDING_WIDTHS[name]
            self.weights[name] = torch.zeros(len(entries), width, requires_grad=True)
            self.weights[f"{name}_cues"] = (0.1 * torch.randn(32, width)).requires_grad_()

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the weights as a crawl uses them."""
        weights = {name: w for name, w in self.weights.items() if not name.endswith("_cues")}
        weights |= {name: self._embeddings(name) for name in self._cues}
        return {name: w.detach().numpy().astype(np.float16) for name, w in weights.items()}

    def _embeddings(self, name: str) -> Tensor:
        return self.weights[name] + self.weights[f"{name}_cues"][self._cues[name]]

    def layers(self, widths: Mapping[str, int], *inputs: Tensor | Picked) -> Tensor:
        values = self.join(*[self.part_of(table, slice(None)) for table in inputs])
        for name, width in widths.items():
            values = self.linear(name, width, values).relu_()
            values = self._with_dropout(values) if name in DROPOUT_LAYERS else values
        return values

    def _with_dropout(self, outputs: Tensor) -> Tensor:
        """Cut the mask from a store of random numbers, which is faster than drawing new ones."""
        if len(self._dropout) < 2 * outputs.numel():
            self._dropout = functional.dropout(torch.ones(8 * outputs.numel()), DROPOUT)
        start = int(torch.randint(len(self._dropout) // 2, ()))
        return outputs * self._dropout[start : start + outputs.numel()].view_as(outputs)

    def linear(self, name: str, width: int, inputs: Tensor) -> Tensor:
        if name not in self.weights:
            fan_in = inputs.shape[1]
            self.weights[name] = (torch.randn(fan_in, width) / fan_in**0.5).requires_grad_()
            self.weights[f"{name}_bias"] = torch.zeros(width, requires_grad=True)
            self.hidden += [name] if width >= LEAST_HIDDEN_WIDTH else []
        return torch.addmm(self.weights[f"{name}_bias"], inputs, self.weights[name])

    def embed(self, name: str, rows: Tensor) -> Tensor:
        return self.rows(self._embeddings(name), rows)

    def bag(self, table: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
        """The ranges follow each other with no gaps, which allows a faster sum."""
        lengths = stops - starts
        totals = torch.zeros(len(starts), table.shape[1])
        totals = totals.index_add(0, torch.repeat_interleave(lengths), table)
        return totals / (1 + lengths[:, None] / BAG_SIZE)

    def rows(self, table: Tensor, index: Tensor) -> Tensor:
        picked = table.index_select(0, index.reshape(-1))
        return picked.reshape(len(index), -1) if index.ndim > 1 else picked

    def join(self, *tables: Tensor) -> Tensor:
        return torch.cat(tables, dim=1)

    def totals(self, values: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
        totals = functional.pad(values.double().cumsum(0), (0, 0, 1, 0))
        sums = self.rows(totals, stops.reshape(-1)) - self.rows(totals, starts.reshape(-1))
        return sums.float().reshape(*starts.shape, -1)

    def pool(self, page: Features, table: Tensor, weights: Tensor | None = None) -> Tensor:
        table = table if weights is None else weights * table
        pages = page.span_starts[:, 0].unique_consecutive(return_inverse=True)[1]
        return torch.zeros(len(page.page), table.shape[1]).index_add(0, pages, table)

    def softmax(self, page: Features, scores: Tensor) -> Tensor:
        sizes = page.roots.unique_consecutive(return_counts=True)[1].tolist()
        return torch.cat([part.softmax(0) for part in scores.split(sizes)])

    def detach(self, values: Tensor) -> Tensor:
        return values.detach()

    def group_totals(self, values: Tensor, groups: Tensor) -> Tensor:
        spread = values.repeat_interleave(groups.shape[1])
        return self.rows(torch.zeros(groups.numel()).index_add(0, groups.ravel(), spread), groups)

    def inherited(self, values: Tensor, opens: Tensor, closes: Tensor) -> Tensor:
        steps = torch.cat([values, -values])
        steps = torch.zeros_like(steps).index_copy(0, torch.cat([opens, closes]), steps)
        return self.rows(steps.cumsum(0), opens)

    def log(self, values: Tensor) -> Tensor:
        return torch.log(values)

    def sigmoid(self, values: Tensor) -> Tensor:
        return torch.sigmoid(values)
