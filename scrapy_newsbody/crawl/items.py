"""Writing to an item of any class without ever harming it."""

from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter

_MISSING = object()


class ItemFields:
    """An item's fields. An object that itemadapter does not know has none."""

    def __init__(self, item: Any) -> None:
        self._adapter = ItemAdapter(item) if ItemAdapter.is_item(item) else None

    def is_missing(self, name: str) -> bool:
        return self._get(name) is _MISSING

    def is_empty(self, name: str) -> bool:
        value = self._get(name)
        return value is _MISSING or value is None or (isinstance(value, str) and not value)

    def is_vacant(self, name: str) -> bool:
        """Tell whether a field is declared and empty."""
        if self._adapter is None or not self.is_empty(name):
            return False
        names = ItemAdapter.get_field_names_from_class(type(self._adapter.item))
        return names is None or name in names

    def write(self, name: str, value: object) -> bool:
        """Set a field to a copy of *value*, and tell whether the item took it."""
        if self._adapter is not None:
            # Frozen classes, properties and validators each refuse with errors of their own.
            with suppress(Exception):
                self._adapter[name] = _exportable(value)
                return True
        return False

    def _get(self, name: str) -> object:
        # Iteration, unlike a look-up, skips a dataclass's unset fields and leaves a defaultdict be.
        if self._adapter is None or name not in iter(self._adapter):
            return _MISSING
        return self._adapter[name]


def _exportable(value: object) -> object:
    """Copy a result, with "" for None: Scrapy's XML exporter would write the word "None"."""
    if isinstance(value, list):
        return [_exportable(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _exportable(entry) for key, entry in value.items()}
    return "" if value is None else value
