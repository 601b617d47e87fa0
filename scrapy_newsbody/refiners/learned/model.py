"""The trained model, and its file, which holds NumPy arrays and no pickle."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from scrapy_newsbody.page import tags
from scrapy_newsbody.refiners.learned.features import Features, join_pages
from scrapy_newsbody.refiners.learned.measures import CURRENT, FeatureSet, Measures
from scrapy_newsbody.refiners.learned.network import Network, Scores
from scrapy_newsbody.refiners.learned.retired import RETIRED
from scrapy_newsbody.refiners.learned.vocabulary import Vocabulary

MODEL_PATH = Path(__file__).with_name("model.npz")
FORMAT_VERSION = 3

# The arrays in which a file names its features, in the order of a `FeatureSet`.
_FEATURE_LISTS = ("page_feature_list", "block_feature_list", "container_feature_list")

Arrays = Mapping[str, NDArray[Any]]


class Model:
    """A network with its weights and vocabularies, made from the *arrays* of a model file."""

    def __init__(self, arrays: Arrays, features: FeatureSet = CURRENT) -> None:
        self._names = Vocabulary(arrays["name_hashes"])
        self._words = Vocabulary(arrays["word_hashes"])
        weights = {name: array for name, array in arrays.items() if array.dtype.kind == "f"}
        weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.wording = weights.pop("wording", None)
        """The weight of each hashed n-gram. Files before version 3 have none."""
        self._network = Network(weights)
        self.features = features
        """What the network reads. `describe` must be given these."""

    def look_up(self, page: Features) -> Features:
        """Return the page with each word's hash replaced by its row in the embeddings."""
        return replace(
            page,
            name_words=self._names.rows(page.name_words),
            words=self._words.rows(page.words),
            last_words=self._words.rows(page.last_words),
        )

    def score(self, page: Features) -> Scores:
        return self._network.score(self.look_up(page))

    def score_together(self, pages: Sequence[Features]) -> list[Scores]:
        """Score several pages in one pass. The results are those of `score`, but for rounding."""
        joined = self.look_up(join_pages(pages))
        first, regions, body, article = self._network.score(joined)
        ranges = enumerate(zip(joined.block_ranges, joined.container_ranges, strict=True))
        return [
            Scores(first[blocks], regions[containers], body[blocks], article[page : page + 1])
            for page, (blocks, containers) in ranges
        ]


def save_model(path: Path, arrays: Arrays) -> None:
    """Write a model file, which also names the features and tags that the model was trained on."""
    contents: dict[str, Any] = {"format_version": FORMAT_VERSION, "tag_list": tags.NAMES}
    contents.update(zip(_FEATURE_LISTS, (one.names for one in CURRENT), strict=True), **arrays)
    with path.open("wb") as file:  # Given a name, NumPy would add ".npz" to it.
        np.savez_compressed(file, **contents)


@cache
def load_model(path: str | Path | None) -> Model:
    """Load the model file at *path*, or the shipped one if that is None.

    Raises :exc:`ValueError` if the file is damaged, or needs what this release does not have.
    """
    path = path or MODEL_PATH
    try:
        with Path(path).open("rb") as file:
            arrays: Arrays = dict(NpzFile(file, allow_pickle=False))
        if unknown := _unknown_parts(arrays):
            raise ValueError(f"this release has no {', '.join(unknown)}. Upgrade, or retrain it")
        arrays = _from_version_1(arrays) if arrays["format_version"] == 1 else arrays
        return Model(arrays, _features_of(arrays))
    except KeyError as error:
        raise ValueError(f"cannot read the model {path}: it has no array {error}") from None
    except (OSError, ValueError, BadZipFile, zlib.error) as error:
        raise ValueError(f"cannot read the model {path}: {error}") from None


def _unknown_parts(arrays: Arrays) -> list[str]:
    """Name what a model file needs and this release lacks."""
    if (version := arrays["format_version"].tolist()) not in (1, 2, FORMAT_VERSION):
        return [f"format version {version}"]
    if arrays["tag_list"].tolist() != tags.NAMES:
        return ["such list of tags"]
    return [
        f"feature {name!r}"
        for key, known in zip(_FEATURE_LISTS, _features_of(arrays), strict=True)
        for name in arrays[key].tolist()
        if name not in known.names
    ]


def _features_of(arrays: Arrays) -> FeatureSet:
    lists = (arrays[key].tolist() for key in _FEATURE_LISTS)
    return FeatureSet(*map(Measures.select, CURRENT, lists, RETIRED))


def _from_version_1(arrays: Arrays) -> Arrays:
    """Give weights of zero to the inputs that version 2 added, so that they have no effect.

    They are the last inputs of their layers: two embeddings of a block's last words, and the
    probabilities of its two neighbours.
    """
    empty = np.zeros((len(arrays["words"]), 1), np.float16)
    widened = {name: np.pad(arrays[name], ((0, 2), (0, 0))) for name in ("block", "context")}
    return {**arrays, **widened, "endings": empty, "closings": empty}
