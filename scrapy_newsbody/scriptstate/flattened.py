"""State that is flattened into one array, whose members refer to each other by index.

Nuxt 3 and SvelteKit write it with devalue, and React Router with turbo-stream.
"""

from typing import Any

from scrapy_newsbody.scriptstate.values import MOST_WALKED


def is_flattened(value: Any) -> bool:
    match value:
        case [["Reactive" | "ShallowReactive", int()], _, *_]:
            return True
        case [dict(root), _, *_] if root:
            indexes = list(root.values())
            return all(type(index) is int for index in indexes) and (1 in indexes or "_1" in root)
    return False


def unflatten(members: list[Any]) -> Any:
    """Return the root. Members are linked in place, so cycles and depth cost nothing."""
    members = members[:MOST_WALKED]
    for index in reversed(range(len(members))):  # what is wrapped comes after its wrapper
        match members[index]:
            case ["Date", str(date)]:
                members[index] = date
            case [str(), int(wrapped)] if 0 <= wrapped < len(members):  # such as a Vue Ref
                members[index] = members[wrapped]

    def member(index: Any) -> Any:
        return members[index] if type(index) is int and 0 <= index < len(members) else None

    def name(key: str) -> str:
        """In turbo-stream, keys are indexes too: ``_12``."""
        is_index = key.startswith("_") and key[1:].isdecimal() and len(key) < 9
        found = member(int(key[1:])) if is_index else None
        return found if isinstance(found, str) else key

    for container in {id(value): value for value in members}.values():
        if isinstance(container, list):
            container[:] = map(member, container)
        elif isinstance(container, dict):
            linked = {name(key): member(index) for key, index in container.items()}
            container.clear()
            container.update(linked)
    return members[0]
