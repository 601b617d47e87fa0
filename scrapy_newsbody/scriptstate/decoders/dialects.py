"""Bring the arrays in which some editors and frameworks write nodes into the form of objects."""

import json
import re
from typing import Any

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.values import LONGEST_REPEATED, Container, Record

_ELEMENT_NAME = re.compile(r"[a-z][a-z0-9-]{0,30}")
# Without attributes, only these tags tell JsonML from a row of words such as ["time", "place"].
_PLAIN_TAGS = name_set(
    """div p br span b i u em strong sub sup h1 h2 h3 h4 h5 h6 ul ol li blockquote pre figure
    figcaption thead tbody tr td th"""
)


def as_node(value: Container) -> Container:
    """Return JsonML, Mobiledoc or Quill as nodes that have a tag, and anything else as it is."""
    match value:
        case [str(tag), dict(attributes), *children] if _ELEMENT_NAME.fullmatch(tag):
            return {**attributes, "tag": tag, "children": children}
        case [str(tag), *children] if tag in _PLAIN_TAGS:
            return {"tag": tag, "children": children}
        case ["table" | "section" | "article" as tag, [str(), *_], *_]:
            return {"tag": tag, "children": value[1:]}
        case {"ops": [{"insert": _}, *_] as operations}:
            inserts = (one.get("insert") for one in operations if isinstance(one, dict))
            # A long text is taken once, however often the state refers to it.
            texts = {
                id(text) if len(text) > LONGEST_REPEATED else ~number: text
                for number, text in enumerate(inserts)
                if isinstance(text, str)
            }
            return {"content": "".join(texts.values())}
    return _from_mobiledoc(value)


def _from_mobiledoc(value: Container) -> Container:
    """Rewrite one level of a document. The walk comes to the levels below in their turn."""
    match value:
        case {"sections": [[int(), *_], *_] as sections, "cards": list(cards)}:
            return {"content": [_card(section, cards) or section for section in sections]}
        case [1 | 3, str(tag), list(children), *_] if tag in _PLAIN_TAGS:
            return {"tag": tag, "children": children}
        case [[0 | 1, list(), int(), str() | int()], *_] as markers:
            return {"tag": "span", "children": list(map(_marker_text, markers))}
    return value


def _marker_text(marker: Any) -> str:
    match marker:
        case [0, _, _, str(text)]:
            return text
    return " "  # Any other marker is an atom, which is nearly always a line break.


def _card(section: Any, cards: list[Any]) -> Record | None:
    match section:
        case [10, int(index)] if 0 <= index < len(cards):
            match cards[index]:
                case [str(name), dict(payload)]:
                    return {"type": name, "data": payload}
    return None


def unwrap_astro(props: Record) -> Record:
    """Return the props of an Astro island, which writes each value as ``[type, value]``."""
    return {key: _astro_value(value) for key, value in props.items()}


def _astro_value(typed: Any) -> Any:
    match typed:
        case [0, dict(members)]:
            return unwrap_astro(members)
        case [1 | 4 | 5, list(items)]:  # These are an array, a Map and a Set.
            return list(map(_astro_value, items))
        case [1 | 4 | 5 as kind, str(items)]:  # Before Astro 3, the items were JSON in a string.
            return _astro_value([kind, json.loads(items)])
        case [int(), value]:
            return value
        case [int()]:
            return None
    return typed
