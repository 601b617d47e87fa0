"""Read a page's JSON-LD as a graph of entities."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from scrapy_newsbody.page.schema import SchemaKind, kind_of
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import LONGEST_VALUE, MOST_VALUES, plain
from scrapy_newsbody.urls import LONGEST_URL

MOST_OBJECTS = 10_000
"""At most this many objects are searched for the one that an ``@id`` refers to."""

# The first value may follow a comment or "<![CDATA[".
_JSON_START = re.compile(r'(?:(?<!CDATA)\[\s*+)?\{\s*+"')
_BETWEEN_VALUES = re.compile(r"(?:[\s,;]|//[^\n]*+|/\*[^*]*+\*/)*+")
_PREFIXED_KEY = re.compile(r'"(?:schema:|https?:\\?/\\?/schema\.org\\?/)(\w++"\s*+:)')
# The group matches what must stay: an escaped backslash, or both halves of a surrogate pair.
_HALF_A_PAIR = re.compile(r"(\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w))|\\u[dD][89a-fA-F]\w\w")
# Templates leave a comma before a closing bracket, and escape an apostrophe. The group must stay.
_TEMPLATE_SLIP = re.compile(r"""(\\\\)|\\(?=')|(?<=["\]}\del]),(?=\s*+[\]}])""")
_REFERENCE_KEYS = frozenset({"@id", "@type", "url"})
# The value of these properties may be an ``@id`` alone, with no object around it.
_AGENT_KEYS = ("author", "creator", "publisher")
_ID_STARTS = ("#", "/", "_:", "http")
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
    """All the JSON-LD *scripts* of a page. An object in one may refer to an object in another."""

    def __init__(self, scripts: Iterable[Element]) -> None:
        self.parsed = {script: data for script in scripts if (data := _parse(script.text or ""))}
        """The data of each script that can be read, as a list of its top-level values."""
        self._names: dict[int, str] = {}

    @cached_property
    def entities(self) -> list[Entity]:
        """The top-level entities, without the teasers, comments and sources nested in them."""
        return list(islice(self._entities(), MOST_VALUES))

    def values(self, properties: dict[str, Any], key: str) -> list[Any]:
        """Return a property's values, with lists, value objects, references and roles resolved.

        An object that is referred to several times is returned once.
        """
        found: dict[int, Any] = {}
        pending = [properties.get(key)]
        for _ in range(2 * MOST_VALUES):  # References may run in a circle.
            if not pending:
                break
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value[:MOST_VALUES])
            elif isinstance(value, str) and key in _AGENT_KEYS and value.startswith(_ID_STARTS):
                referent = self._referent({"@id": value})
                found[id(value)] = referent if "name" in referent else value
            elif not isinstance(value, dict):
                found[id(value)] = value
            elif wrapper := next((k for k in ("@value", "@list", "@set") if k in value), None):
                pending.append(value[wrapper])
            elif key in value and _types(value).endswith("Role"):
                pending.append(value[key])
            else:
                referent = self._referent(value)
                found[id(referent)] = referent
        return [value for value in found.values() if value is not None]

    def strings(self, properties: dict[str, Any], key: str) -> list[str]:
        """Return a property's values as plain text. An object, such as a person, gives its name."""
        values = self.values(properties, key)
        texts = (self._name(value) if isinstance(value, dict) else plain(value) for value in values)
        return list(filter(None, texts))

    def _name(self, properties: dict[str, Any]) -> str:
        def first(key: str) -> str:
            return next(filter(None, map(plain, self.values(properties, key))), "")

        # Many entities may refer to one object, whose name is then read once.
        if id(properties) not in self._names:
            name = first("name") or f"{first('givenName')} {first('familyName')}".strip()
            self._names[id(properties)] = name
        return self._names[id(properties)]

    def _entities(self) -> Iterator[Entity]:
        for script, data in self.parsed.items():
            pending = list(data)
            for value in pending:  # The list grows as it is read.
                if isinstance(value, list):
                    pending += value
                elif isinstance(value, dict):
                    pending += [value[key] for key in ("@graph", "mainEntity") if key in value]
                    if types := _types(value):
                        yield Entity(value, types, kind_of(types), script)

    def _referent(self, value: dict[str, Any]) -> dict[str, Any]:
        """Return the object that *value* refers to, or *value* if it is not a reference."""
        reference = value.get("@id")
        if not isinstance(reference, str) or not value.keys() <= _REFERENCE_KEYS:
            return value
        referent = self._by_id.get(reference, value)
        if referent.keys() <= _REFERENCE_KEYS:
            # One of the two may be relative, as "#ada" is to "https://coast.example/#ada".
            for other in self._ids_by_ending.get(_ending(reference), ())[:MOST_VALUES]:
                if other.endswith(reference.lstrip(".")) or reference.endswith(other.lstrip(".")):
                    return self._by_id[other]
        return referent

    @cached_property
    def _ids_by_ending(self) -> dict[str, list[str]]:
        """The ``@id`` of each object that is more than a reference, by its last part."""
        ids = defaultdict(list)
        for identifier, properties in self._by_id.items():
            if not properties.keys() <= _REFERENCE_KEYS:
                ids[_ending(identifier)].append(identifier)
        return ids

    @cached_property
    def _by_id(self) -> dict[str, dict[str, Any]]:
        """Objects with one ``@id`` describe one thing, so their properties are merged."""
        merged: dict[str, dict[str, Any]] = {}
        pending: list[Any] = list(self.parsed.values())
        for value in islice(pending, MOST_OBJECTS):  # The list grows as it is read.
            if isinstance(value, dict):
                if isinstance(identifier := value.get("@id"), str):
                    merged.setdefault(identifier, {}).update(value)
                value = value.values()
            pending += [inner for inner in value if isinstance(inner, dict | list)]
        return merged


def url_of(value: Any, keys: tuple[str, ...] = ("@id", "url")) -> str:
    """Return the URL in a JSON-LD value: a string, or an object that has one of *keys*."""
    if isinstance(value, dict):
        value = next(filter(None, map(value.get, keys)), None)
    return plain(value, LONGEST_URL)


def mentioned_kinds(text: str) -> set[SchemaKind]:
    """Return the kinds of all the objects in a script, which is much quicker than parsing it."""
    return set(map(kind_of, set(_TYPE.findall(text))))


def _parse(text: str) -> list[Any]:
    """Return the JSON values in a script, up to the first one that is malformed."""
    if '"schema:' in text or '/headline"' in text:
        text = _PREFIXED_KEY.sub(r'"\1', text)
    if "\\ud" in text or "\\uD" in text:
        text = _HALF_A_PAIR.sub(r"\1", text)
    return _values(text) or _values(_TEMPLATE_SLIP.sub(r"\1", text))


def _values(text: str) -> list[Any]:
    values = []
    start = _JSON_START.search(text, 0, 200)
    with suppress(ValueError, RecursionError):
        while start:
            value, end = _DECODER.raw_decode(text, start.start())
            values.append(value)
            gap = _BETWEEN_VALUES.match(text, end)
            start = gap and _JSON_START.match(text, gap.end())
    return values


def _ending(identifier: str) -> str:
    return identifier.rstrip("/").replace("#", "/").rpartition("/")[2]


def _types(properties: dict[str, Any]) -> str:
    types = properties.get("@type")
    if isinstance(types, list):
        types = " ".join(name for name in types if isinstance(name, str))
    return types[:LONGEST_VALUE] if isinstance(types, str) else ""
