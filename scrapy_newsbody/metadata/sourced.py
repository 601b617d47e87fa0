"""A candidate for a field's value, and the rule that chooses among candidates."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Sourced(NamedTuple, Generic[T]):
    """A value, together with the part of the page that it came from."""

    value: T
    source: str | None
    """A few words for the report, such as "JSON-LD" or "byline". It is None if nothing is found."""
    is_doubtful: bool = False
    """Whether the value is a best guess, such as a date whose day and month could be swapped."""


def choose(candidates: Iterable[Sourced[T]], default: T) -> Sourced[T]:
    """Return the first candidate that has a value, or else *default* with no source.

    Readers yield their candidates lazily and the most trusted first, so the later sources are
    read only on pages that lack the earlier ones.
    """
    return next((found for found in candidates if found.value), Sourced(default, None))
