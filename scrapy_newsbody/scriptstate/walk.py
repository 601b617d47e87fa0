"""Walk a page's state once, and on the way bring its dialects into one form."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.scriptstate.scripts import ENCODED_STARTS, decode
from scrapy_newsbody.scriptstate.values import (
    MOST_DEPTH,
    MOST_WALKED,
    Object,
    entries,
)

# Tables of objects stand near the references into them.
_MOST_LEVELS_TO_TABLE = 12
_ELEMENT_NAME = re.compile(r"[a-z][a-z0-9-]{0,30}")


class Place(NamedTuple):
    """A value, and the way by which it was reached."""

    value: Any
    key: str = ""
    """The nearest key above it."""
    parent: "Place | None" = None

    def ancestors(self, most: int = MOST_DEPTH) -> Iterator["Place"]:
        """Yield this place, and those around it from the nearest on."""
        place: Place | None = self
        for _ in range(most):
            if place is None:
                return
            yield place
            place = place.parent


def walk_strings(state: Object) -> Iterator[tuple[Place, str]]:
    """Yield each string with the place of its object or array, the outermost first."""
    places, seen = [Place(state)], {id(state)}
    room = MOST_WALKED
    for place in places:  # grows as it is read
        container = place.value
        if len(container) > room:
            continue
        room -= len(container)
        for key, value in entries(container):
            if isinstance(value, str) and value.startswith(ENCODED_STARTS):
                value = container[key] = decode(value)
            if isinstance(value, str):
                yield place, value
            elif value and isinstance(value, dict | list):
                normal = container[key] = _normalised(value, place)
                if id(value) not in seen and isinstance(normal, dict | list):
                    is_new = id(normal) not in seen
                    seen.add(id(normal))
                    if is_new:
                        places.append(
                            Place(normal, key if isinstance(key, str) else place.key, place)
                        )


def _normalised(value: Any, place: Place) -> Any:
    match value:
        case {"__ref": str(name)} | {"generated": _, "id": str(name)}:  # Apollo and Relay
            tables = (around.value for around in place.ancestors(_MOST_LEVELS_TO_TABLE))
            return next((t[name] for t in tables if isinstance(t, dict) and name in t), value)
        case [1 | 3, str(tag), list(markers), *_] if tag in IDS:  # a Mobiledoc section
            return {"tag": tag, "children": markers}
        case [0, list(), int(), str(text)]:  # and its text
            return text
        case [str(tag), dict(attributes), *children] if _ELEMENT_NAME.fullmatch(tag):  # JsonML
            return {**attributes, "tag": tag, "children": children}
        case [str(tag), *children] if tag in IDS and children:
            return {"tag": tag, "children": children}
    return value
