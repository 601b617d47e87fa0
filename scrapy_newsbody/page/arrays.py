"""Array types, and the few array operations that every stage uses."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def running_total(values: NDArray[Any]) -> NDArray[Any]:
    """Return ``totals``, such that ``totals[j] - totals[i]`` is the sum of ``values[i:j]``."""
    wide = np.float64 if values.dtype.kind == "f" else np.int64
    totals = np.zeros((len(values) + 1, *values.shape[1:]), wide)
    # NumPy takes a slower path if it must convert the values itself, or if it works in place.
    np.add.accumulate(values.astype(wide, copy=False), out=totals[1:])
    return totals


def range_totals(values: NDArray[Any], starts: Ints, stops: Ints) -> NDArray[Any]:
    """Return the sum of ``values[start:stop]`` for each range."""
    totals = running_total(values)
    sums: NDArray[Any] = totals.take(stops, 0)
    sums -= totals.take(starts, 0)
    return sums


def ranks(mask: Mask) -> Ints:
    """Number the true entries from 0, and give each entry the number of the last one so far."""
    counts: Ints = np.add.accumulate(mask.astype(np.intp))
    counts -= 1
    return counts


def changes(values: NDArray[Any]) -> Mask:
    """Mark the first of each run of equal values."""
    first = np.empty(len(values), bool)
    first[:1] = True
    first[1:] = values[1:] != values[:-1]
    return first


def spanned(mask: Mask) -> Mask:
    """Mark every entry from the first true one to the last true one."""
    return np.logical_or.accumulate(mask) & np.logical_or.accumulate(mask[::-1])[::-1]


def numbered(keys: NDArray[Any]) -> Ints:
    """Number the distinct keys from 0, and return each entry's number."""
    order = keys.argsort()
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = ranks(changes(keys[order]))
    return numbers


def group_sizes(groups: Ints) -> Ints:
    """Give each entry the number of entries in its group."""
    return np.bincount(groups)[groups]


def sums_by(groups: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """Return the sum of the values in each group, for at least *count* groups."""
    return cast(Floats, np.bincount(groups, values, count))


def group_total(groups: Ints, values: NDArray[Any]) -> Floats:
    """Give each entry the sum of the values in its group."""
    return sums_by(groups, values)[groups]
