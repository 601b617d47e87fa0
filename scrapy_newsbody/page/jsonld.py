"""A page's JSON-LD, read as a graph of entities."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from scrapy_newsbody.page.schema import SchemaKind, kind_of
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import LONGEST_VALUE, MOST_VALUES, plain

MOST_OBJECTS = 10_000
"""How many objects are searched for the one that an ``@id`` refers to."""

_JSON_START = re.compile(r'(?:(?<!CDATA)\[\s*+)?\{\s*+"')  # it may follow a comment, or "<![CDATA["
_TYPE = re.compile(r'"@type"\s*+:[\s\[]*+"([^"]{1,60})"')
_DECODER = json.JSONDecoder(strict=False)


class Entity(NamedTuple):
    """Something that the JSON-LD is about. `Graph` reads its properties."""

    properties: dict[str, Any]
    types: str
    """Its type names, with spaces between them."""
    kind: SchemaKind
    script: Element


class Graph:
    def __init__(self, scripts: Iterable[Element]) -> None:
        self.parsed = {script: data for script in scripts if (data := _parse(script.text or ""))}
        """The data of each script that is well formed."""

    @cached_property
    def entities(self) -> list[Entity]:
        """What the scripts are about, and not the teasers, comments or sources nested in that."""
        return list(islice(self._entities(), MOST_VALUES))

    def values(self, properties: dict[str, Any], key: str) -> list[Any]:
        """Return a property's values, with lists, value objects, references and roles resolved."""
        found = []
        pending = [properties.get(key)]
        for _ in range(2 * MOST_VALUES):  # references may run in a circle
            if not pending:
                break
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value[:MOST_VALUES])
            elif not isinstance(value, dict):
                found.append(value)
            elif wrapper := next((k for k in ("@value", "@list", "@set") if k in value), None):
                pending.append(value[wrapper])
            elif key in value and _types(value).endswith("Role"):
                pending.append(value[key])
            else:
                found.append(self._referent(value))
        return [value for value in found if value is not None]

    def strings(self, properties: dict[str, Any], key: str) -> list[str]:
        """Return a property's values as plain text. An object, such as a person, gives its name."""
        values = self.values(properties, key)
        texts = (self._name(value) if isinstance(value, dict) else plain(value) for value in values)
        return list(filter(None, texts))

    def _name(self, properties: dict[str, Any]) -> str:
        def first(key: str) -> str:
            return next(filter(None, map(plain, self.values(properties, key))), "")

        return first("name") or f"{first('givenName')} {first('familyName')}".strip()

    def _entities(self) -> Iterator[Entity]:
        for script, data in self.parsed.items():
            pending = [data]
            for value in pending:  # grows as it is read
                if isinstance(value, list):
                    pending += value
                elif isinstance(value, dict):
                    pending += [value[key] for key in ("@graph", "mainEntity") if key in value]
                    if types := _types(value):
                        yield Entity(value, types, kind_of(types), script)

    def _referent(self, value: dict[str, Any]) -> dict[str, Any]:
        reference = value.get("@id")
        is_reference = isinstance(reference, str) and value.keys() <= {"@id", "@type", "url"}
        return self._by_id.get(value["@id"], value) if is_reference else value

    @cached_property
    def _by_id(self) -> dict[str, dict[str, Any]]:
        """Objects with one ``@id`` describe one thing, so their properties are merged."""
        merged: dict[str, dict[str, Any]] = {}
        pending = list(self.parsed.values())
        for value in islice(pending, MOST_OBJECTS):  # grows as it is read
            if isinstance(value, dict):
                if isinstance(identifier := value.get("@id"), str):
                    merged.setdefault(identifier, {}).update(value)
                value = value.values()
            pending += [inner for inner in value if isinstance(inner, dict | list)]
        return merged


def mentioned_kinds(script: Element) -> set[SchemaKind]:
    """Return the kinds of all the objects in a script, which is much quicker than parsing it."""
    return set(map(kind_of, _TYPE.findall(script.text or "")))


def _parse(text: str) -> Any:
    start = _JSON_START.search(text, 0, 200)
    try:
        return start and _DECODER.raw_decode(text, start.start())[0]
    except (ValueError, RecursionError):
        return None


def _types(properties: dict[str, Any]) -> str:
    types = properties.get("@type")
    if isinstance(types, list):
        types = " ".join(name for name in types if isinstance(name, str))
    return types[:LONGEST_VALUE] if isinstance(types, str) else ""
