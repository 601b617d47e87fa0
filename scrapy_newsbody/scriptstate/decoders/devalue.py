"""Read state that is flattened into one array, whose members refer to each other by index.

Nuxt 3 and SvelteKit write it with the library devalue, and React Router with turbo-stream.
"""

import json
import re
from contextlib import suppress
from typing import Any

from scrapy_newsbody.scriptstate.values import MOST_WALKED

_SETTLED_PROMISE = re.compile(r"^P(\d{1,8}):(.*)", re.MULTILINE)
_INDEXED_KEY = re.compile(r"_([0-9]{1,8})")


def is_flattened(value: Any) -> bool:
    match value:
        case [["Reactive" | "ShallowReactive", int()] | ["null", str(), 1, *_], _, *_]:
            return True
        case [dict(root), _, *_] if root:
            indexes = list(root.values())
            return all(type(index) is int for index in indexes) and (1 in indexes or "_1" in root)
    return False


def read_turbo_stream(stream: str) -> list[Any]:
    """Return the root of a turbo-stream, in a list that is empty if the stream is broken.

    Its first line is a flattened array. Each later line appends the value of a promise to that.
    """
    first, _, rest = stream.partition("\n")
    with suppress(ValueError, RecursionError):
        if not is_flattened(members := json.loads(first)):
            return []
        promises = {}
        for promise, text in _SETTLED_PROMISE.findall(rest):
            with suppress(ValueError):  # The stream may have been cut off.
                value = json.loads(text)
                promises[int(promise)] = len(members) if isinstance(value, list) else value
                members += value if isinstance(value, list) else []
        for index, member in enumerate(members):
            match member:
                case ["P", int(promise)]:
                    members[index] = ["Promise", promises.get(promise)]
        return [unflatten(members)]
    return []


def unflatten(members: list[Any]) -> Any:
    """Return the root. Members are linked in place, so that cycles and depth cost nothing."""
    wrappers = {}
    members = members[:MOST_WALKED]
    for index, value in enumerate(members):
        if isinstance(value, list) and value and isinstance(value[0], str):
            members[index], wrappers[index] = _unwrapped(value)

    def member(index: Any) -> Any:
        return members[index] if type(index) is int and 0 <= index < len(members) else None

    def name(key: str) -> str:
        """In turbo-stream a key is an index too, such as ``_12``."""
        found = member(int(digits[1])) if (digits := _INDEXED_KEY.fullmatch(key)) else None
        return found if isinstance(found, str) else key

    containers = [value for value in members if isinstance(value, dict | list)]
    for index, wrapped in reversed(wrappers.items()):  # A value comes after its wrapper.
        if wrapped is not None:
            members[index] = member(wrapped)
    for container in containers:
        if isinstance(container, list):
            container[:] = map(member, container)
        else:
            linked = {name(key): member(index) for key, index in container.items()}
            container.clear()
            container.update(linked)
    return members[0]


def _unwrapped(typed: list[Any]) -> tuple[Any, int | None]:
    """Read a member that starts with its type. Return its value, or else the index of that."""
    match typed:
        case ["null", *pairs]:  # This is an object without a prototype.
            return dict(zip(map(str, pairs[::2]), pairs[1::2], strict=False)), None
        case ["Map" | "M", *pairs]:
            keys = (f"_{index}" for index in pairs[::2])
            return dict(zip(keys, pairs[1::2], strict=False)), None
        case ["Set" | "S", *items]:
            return items, None
        case ["D", int(value)] | ["N", dict(value)] | [_, str(value)]:  # Dates and URLs are here.
            return value, None
        case [_, int(wrapped)]:  # This is a wrapper, such as a Vue Ref.
            return None, wrapped
    return None, None
