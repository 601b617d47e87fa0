"""The trained classifier, and its file: NumPy arrays, with no pickle."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.extraction.refiners.learned.features import Features
from scrapy_newsbody.extraction.refiners.learned.network import Network
from scrapy_newsbody.page.arrays import Floats, Ints

MODEL_PATH = Path(__file__).with_name("model.npz")
_BUCKET_MASK = 2**19 - 1


class Vocabulary:
    """Finds the embedding rows of hashed words. Row 0 is for unknown ones."""

    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        self._hashes = np.append(np.uint32(0), hashes)
        self._rows = np.zeros(_BUCKET_MASK + 1, np.int16)
        # Of two words in one bucket, the earlier and commoner keeps it.
        buckets, first = np.unique(hashes & _BUCKET_MASK, return_index=True)
        self._rows[buckets] = first + 1

    def rows(self, hashes: NDArray[np.uint32]) -> Ints:
        rows: Ints = self._rows.take(hashes & _BUCKET_MASK).astype(np.intp)
        rows *= self._hashes[rows] == hashes
        return rows


class Model:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._names = Vocabulary(arrays["name_hashes"])
        self._words = Vocabulary(arrays["word_hashes"])
        weights = {name: array for name, array in arrays.items() if array.dtype.kind == "f"}
        self._network = Network({name: array.astype(np.float32) for name, array in weights.items()})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(dict(arrays))

    def look_up(self, page: Features) -> Features:
        """Replace the page's word hashes by their rows."""
        names, words = self._names.rows(page.name_words), self._words.rows(page.words)
        return replace(page, name_words=names, words=words)

    def predict(self, page: Features) -> tuple[Floats, float]:
        """Return each block's chance of being body, and the page's of being an article."""
        _, scores, article = self._network.score(self.look_up(page))
        return self._network.sigmoid(scores[:, 0]), float(self._network.sigmoid(article[0, 0]))


@cache
def load_model(path: str | Path | None) -> Model:
    return Model.load(Path(path or MODEL_PATH))
