"""Read and write the fields of an item of any class that itemadapter knows."""

import copy
from contextlib import suppress
from functools import lru_cache
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Item

_MISSING = object()


class ItemFields:
    """The fields of an item. An object of any other class is treated as having no fields."""

    def __init__(self, item: Any) -> None:
        self.item = item
        self._adapter = ItemAdapter(item) if ItemAdapter.is_item(item) else None

    @property
    def url(self) -> str | None:
        """The ``url`` field. An item loader may have left it in a list."""
        value = self._get("url")
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if value is _MISSING or not value or isinstance(value, list | dict | int):
            return None
        return str(value).strip()  # A pydantic URL is no string.

    def is_missing(self, name: str) -> bool:
        return self._get(name) is _MISSING

    def is_empty(self, name: str) -> bool:
        value = self._get(name)
        if isinstance(value, str | list | tuple | set | dict):
            return not value
        if isinstance(value, int | float):
            return name in _fields_with_default_zero(self.item.__class__) and value == 0
        return value is _MISSING or value is None

    def is_vacant(self, name: str) -> bool:
        """Return True if the item may have the field, and it is empty."""
        if self._adapter is None or not self.is_empty(name):
            return False
        names = ItemAdapter.get_field_names_from_class(type(self.item))
        return names is None or name in names

    def write(self, name: str, value: object) -> bool:
        """Set a field to a copy of *value*, and return True if the item accepted it."""
        if self._adapter is not None:
            # Frozen classes, properties and validators each refuse with errors of their own.
            with suppress(Exception):
                self._adapter[name] = _exportable(value)
                return True
        return False

    def _get(self, name: str) -> object:
        # A look-up would fail on a dataclass's unset field, and add a key to a defaultdict.
        if self._adapter is None or name not in iter(self._adapter):
            return _MISSING
        return self._adapter[name]


def shallow_copy(item: Any) -> Any:
    """Return a copy, or the item itself if its class allows none."""
    with suppress(Exception):
        return item.copy() if isinstance(item, Item) else copy.copy(item)
    return item


@lru_cache
def _fields_with_default_zero(cls: type) -> frozenset[str]:
    """Find the fields that are declared like ``paywalled: bool = False``, and so count as empty."""
    with suppress(Exception):  # A class's type hints may not resolve.
        declared = ItemAdapter.get_json_schema(cls).get("properties", {})
        return frozenset(name for name in declared if declared[name].get("default") == 0)
    return frozenset()


def _exportable(value: object) -> object:
    """Copy a result, with "" for None: Scrapy's XML exporter would write the word "None"."""
    if isinstance(value, list):
        return [_exportable(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _exportable(entry) for key, entry in value.items()}
    return "" if value is None else value
