"""The trained classifier, and its file: NumPy arrays, with no pickle."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.refiners.learned import measures
from scrapy_newsbody.refiners.learned.features import Features
from scrapy_newsbody.refiners.learned.network import Network, Scores

MODEL_PATH = Path(__file__).with_name("model.npz")
FORMAT_VERSION = 1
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

    def look_up(self, page: Features) -> Features:
        """Replace the page's word hashes by their rows."""
        names, words = self._names.rows(page.name_words), self._words.rows(page.words)
        return replace(page, name_words=names, words=words)

    def score(self, page: Features) -> Scores:
        return self._network.score(self.look_up(page))


def save_model(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    contents: dict[str, Any] = {**arrays, **_signature()}
    with path.open("wb") as file:  # Given a name, NumPy would add ".npz" to it.
        np.savez_compressed(file, **contents)


@cache
def load_model(path: str | Path | None) -> Model:
    """Load a model file, or the shipped one. Raise :exc:`ValueError` if it is of no use."""
    path = path or MODEL_PATH
    try:
        with Path(path).open("rb") as file:
            arrays = dict(NpzFile(file, allow_pickle=False))
    except (OSError, ValueError, BadZipFile, zlib.error) as error:
        raise ValueError(f"cannot read the model {path}: {error}") from None
    for name, expected in _signature().items():
        if name not in arrays or arrays[name].tolist() != expected:
            raise ValueError(
                f"the model {path} was made for another {name.replace('_', ' ')} than this"
                " release has: retrain it"
            )
    return Model(arrays)


def _signature() -> dict[str, object]:
    """What a model file must agree on with the code."""
    return {
        "format_version": FORMAT_VERSION,
        "tag_list": tags.NAMES,
        "page_feature_list": measures.PAGE.names,
        "block_feature_list": measures.BLOCK.names,
        "container_feature_list": measures.CONTAINER.names,
    }
