"""The data that Next.js's app router streams: React's "flight" format.

It is a series of rows, ``id:JSON`` or ``id:T<length>,text``, which refer to each other by id.
"""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from scrapy_newsbody.scriptstate.values import MOST_WALKED, entries

MOST_ROWS = 20_000

_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|([^\n]*)\n?)|[^\n]*\n?")
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]+)((?::[^:]+)*)")


def read_flight(stream: str) -> list[Any]:
    """Return the rows, linked, with each React element as an object that has a ``tag``."""
    rows = _split(stream.encode(errors="replace"))
    containers: list[Any] = [rows]
    references = []
    for container in islice(containers, MOST_WALKED):  # grows as it is read
        for key, value in entries(container):
            match value:
                case ["$", tag, _, dict(props), *_]:
                    container[key] = props
                    props["tag"] = tag if isinstance(tag, str) and tag[:1] != "$" else None
                    containers.append(props)
                case dict() | list():
                    containers.append(value)
                case str() if value.startswith("$") and container is not rows:
                    references.append((container, key, value))
    for container, key, reference in references:
        container[key] = _resolve(reference, rows)
    # A row that another holds belongs there: it may be the text of another story.
    held = {id(container[key]) for container, key, _ in references}
    return [row for row in rows.values() if id(row) not in held]


def _split(stream: bytes) -> dict[str, Any]:
    rows: dict[str, Any] = {}
    position = 0
    for _ in range(MOST_ROWS):
        if position >= len(stream) or not (row := _ROW.match(stream, position)):
            break
        name, length, data = row.groups()
        position = row.end()
        if length:  # in bytes
            position += int(length, 16)
            rows[name.decode()] = stream[row.end() : position].decode(errors="replace")
        elif data:
            with suppress(ValueError, RecursionError):  # rows of imports and hints are no JSON
                rows[name.decode()] = json.loads(data)
    return rows


def _resolve(text: str, rows: dict[str, Any]) -> Any:
    if text.startswith("$$"):  # text that starts with a dollar sign
        return text[1:]
    if text.startswith("$D"):  # a date
        return text[2:]
    if not (reference := _REFERENCE.fullmatch(text)):
        return None
    value = rows.get(reference[1])
    for step in reference[2].split(":")[1:]:
        if isinstance(value, dict):  # an element has been replaced by its props
            value = value if step == "props" and "tag" in value else value.get(step)
        elif isinstance(value, list) and step.isdecimal() and len(step) < 9:
            value = value[int(step)] if int(step) < len(value) else None
    return value
