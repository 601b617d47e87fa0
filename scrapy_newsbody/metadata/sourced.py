"""A field's value, with where on the page it came from."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Sourced(NamedTuple, Generic[T]):
    value: T
    source: str | None
    """A few words for the report, such as "JSON-LD" or "byline". None where there is no value."""
