"""Read the data that the app router of Next.js streams, which is React's "flight" format.

It is a series of rows, ``id:JSON`` or ``id:T<length>,text``, which refer to each other by ID.
"""

import json
import re
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from scrapy_newsbody.scriptstate.decoders.escapes import join_surrogates
from scrapy_newsbody.scriptstate.values import MOST_WALKED, entries, is_number

MOST_ROWS = 20_000
MOST_STEPS = 20

_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|([^\n]*)\n?)|[^\n]*\n?")
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]+)((?::[^:]+)*)")


def read_flight(stream: str) -> list[Any]:
    """Return the rows with their references resolved. A React element gets a key ``tag``."""
    # A chunk of the stream may end in the middle of an emoji.
    texts, rows = _split(join_surrogates(stream).encode())
    containers: list[Any] = [rows]
    references = []
    for container in islice(containers, MOST_WALKED):  # The list grows as it is read.
        for key, value in entries(container):
            match value:
                case ["$", tag, _, dict(props), *_]:
                    container[key] = props
                    props["tag"] = tag if isinstance(tag, str) and tag[:1] != "$" else None
                    if props["tag"] and isinstance(props.get("children"), list):
                        props["children"] = _with_text_joined(props["children"])
                    containers.append(props)
                case dict() | list():
                    containers.append(value)
                case str() if value.startswith("$"):
                    references.append((container, key, value))
    for container, key, reference in references:
        container[key] = _resolve(reference, texts, rows)
    # A row that another row holds belongs only there, because it may be another story's text.
    held = {id(container[key]) for container, key, _ in references if container is not rows}
    return [row for row in (*rows.values(), *texts.values()) if id(row) not in held]


def _split(stream: bytes) -> tuple[dict[str, str], dict[str, Any]]:
    """Return the rows of text and the rows of JSON, by their IDs."""
    texts, rows = {}, {}
    position = 0
    for _ in range(MOST_ROWS):
        if position >= len(stream) or not (row := _ROW.match(stream, position)):
            break
        name, length_in_bytes, data = row.groups()
        position = row.end()
        if length_in_bytes:
            position += int(length_in_bytes, 16)
            texts[name.decode()] = stream[row.end() : position].decode(errors="replace")
        elif data:
            with suppress(ValueError, RecursionError):  # The rows of imports are not JSON.
                rows[name.decode()] = json.loads(data)
    return texts, rows


def _with_text_joined(children: list[Any]) -> list[Any]:
    """Join the strings and numbers that stand side by side, as React does."""

    def is_text(child: Any) -> bool:
        return is_number(child) or (isinstance(child, str) and not _is_special(child))

    if children[:1] == ["$"]:  # The only child is an element.
        return children
    joined: list[Any] = []
    for are_texts, run in groupby(children, is_text):
        if are_texts:
            text = "".join(str(child).removeprefix("$") for child in run)
            joined.append(f"${text}" if text.startswith("$") else text)
        else:
            joined += run
    return joined


def _is_special(text: str) -> bool:
    """Return True for a special value, which starts with one dollar sign. Text has two."""
    return text.startswith("$") and not text.startswith("$$")


def _resolve(text: str, texts: dict[str, str], rows: dict[str, Any]) -> Any:
    if not _is_special(text):
        return text[1:]
    if text.startswith(("$D", "$n")):  # These are a date and a large integer.
        return text[2:]
    if not (reference := _REFERENCE.fullmatch(text)):
        return None
    if reference[1] in texts:
        return texts[reference[1]]
    value = rows.get(reference[1])
    for step in reference[2].split(":")[1:MOST_STEPS]:
        if isinstance(value, dict):  # An element has already been replaced by its props.
            value = value if step == "props" and "tag" in value else value.get(step)
        elif isinstance(value, list) and step.isdecimal() and len(step) < 9:
            value = value[int(step)] if int(step) < len(value) else None
    return value
