"""Walk the decoded state once, and on the way make it one tree of plain records."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scrapy_newsbody.scriptstate.decoders.dialects import as_node
from scrapy_newsbody.scriptstate.decoders.scripts import HOLDS_JSON, decode
from scrapy_newsbody.scriptstate.values import (
    LONGEST_REPEATED,
    MOST_DEPTH,
    MOST_WALKED,
    Container,
    Record,
    entries,
)

# Apollo and Relay keep their table of records a few levels above the references into it.
_MOST_LEVELS_TO_TABLE = 12


class Place(NamedTuple):
    """A value, and the path by which it was reached."""

    value: Any
    key: str = ""
    """The nearest key above the value. The items of a list have the key of that list."""
    parent: "Place | None" = None

    def ancestors(self, most: int = MOST_DEPTH) -> Iterator["Place"]:
        """Yield this place, and then those around it from the nearest on."""
        place: Place | None = self
        for _ in range(most):
            if place is None:
                return
            yield place
            place = place.parent


def walk_strings(state: Record) -> Iterator[tuple[Place, str]]:
    """Yield each string with the place of its object or array, the outermost first.

    The walk changes *state*: it decodes JSON in strings, follows references and rewrites dialects.
    """
    places, seen = [Place(state)], {id(state)}
    # Each original is kept beside its replacement, so that no other value can take its id.
    replaced: dict[int, tuple[Any, Any]] = {}
    room = MOST_WALKED
    for place in places:  # The list grows as it is read.
        container = place.value
        if len(container) > room:
            continue
        room -= len(container)
        for key, value in entries(container):
            if isinstance(value, str):
                if not HOLDS_JSON.match(value):
                    yield place, value
                    continue
            elif not value or not isinstance(value, dict | list):
                continue
            if id(value) not in replaced and room > 0:
                replaced[id(value)] = value, (plain := _plain(value, place))
                room -= 0 if plain is value or id(plain) in seen else _breadth(plain)
            _, value = replaced.get(id(value), (None, value))
            container[key] = value
            if isinstance(value, str):
                yield place, value
            elif isinstance(value, dict | list) and id(value) not in seen:
                seen.add(id(value))
                places.append(Place(value, key if isinstance(key, str) else place.key, place))


def _breadth(value: Any) -> int:
    """Estimate what it cost to make *value*, which may be built from shared parts."""
    if not isinstance(value, dict):
        return len(value) if isinstance(value, list) else 0
    content = value.get("content") or value.get("children")
    if isinstance(content, str):
        return len(content) // LONGEST_REPEATED
    return len(value) + (len(content) if isinstance(content, list) else 0)


def _plain(value: str | Container, place: Place) -> Any:
    match decode(value) if isinstance(value, str) else value:
        case str(text):
            return text
        case {"__ref": str(name)} | {"generated": _, "id": str(name)} as reference:
            tables = (around.value for around in place.ancestors(_MOST_LEVELS_TO_TABLE))
            return next((t[name] for t in tables if isinstance(t, dict) and name in t), reference)
        case {"__refs": list(names)}:
            return [{"__ref": name} for name in names]
        case container:
            return as_node(container)
