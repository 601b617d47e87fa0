"""Look up many hashed words at once."""

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.arrays import Ints

_BUCKET_MASK = 2**19 - 1


class Vocabulary:
    """Gives each of some hashed words a row, as in an embedding. Unknown words get row 0."""

    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        self._hashes = np.append(np.uint32(0), hashes)
        self._rows = np.zeros(_BUCKET_MASK + 1, np.int16)
        # If two words fall into one bucket, the earlier one keeps it. It is the more common one.
        buckets, first = np.unique(hashes & _BUCKET_MASK, return_index=True)
        self._rows[buckets] = first + 1

    def rows(self, hashes: NDArray[np.uint32]) -> Ints:
        rows: Ints = self._rows.take(hashes & _BUCKET_MASK).astype(np.intp)
        rows *= self._hashes[rows] == hashes
        return rows
