"""Helpers for the objects, arrays and strings of a state, which may be shared or circular."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from scrapy_newsbody.page.names import name_words

Record: TypeAlias = dict[str, Any]
Container: TypeAlias = Record | list[Any]

MOST_WALKED = 300_000
"""No pass over a page's state reads more values than this."""
MOST_DEPTH = 200
LONGEST_REPEATED = 100
"""A longer string is written only once, however often the state refers to it."""

_LONGEST_NAME = 80
_MOST_SEARCHED = 100
_LONGEST_FOUND = 5000
_ANYTHING = re.compile("")
_TYPE_KEY = re.compile(
    r"_*(?:type|typename|tag|tag_?name|kind|component|is|name|key|style|format|cls|schema|element"
    r"|list_?item|(?:block|component)_?name|\w{0,12}(?:node|block|element|list|component)_?type)",
    re.IGNORECASE,
)
# A digit before a letter marks a random key, such as "3ad5f", whose letters are not words.
_TYPE_NAME = re.compile(r"(?!.*\d[a-z])[\w:/.-]{1,60}")


def entries(container: Container) -> Iterable[tuple[Any, Any]]:
    return container.items() if isinstance(container, dict) else enumerate(container)


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def words_of(name: str) -> frozenset[str]:
    """Split a key or the name of a type, so that ``relatedStories`` has "related" and "stories"."""
    return _words_of(name[:_LONGEST_NAME])


@lru_cache(maxsize=4096)
def _words_of(name: str) -> frozenset[str]:
    return frozenset(name_words(name))


def type_words(node: Record) -> frozenset[str]:
    return frozenset[str]().union(*map(words_of, type_names(node)))


def type_names(node: Record) -> list[str]:
    """Return what a node says that it is, such as "paragraph" or "h2"."""
    names = [
        value
        for key, value in node.items()
        if isinstance(value, str) and _is_type_key(key) and _TYPE_NAME.fullmatch(value[:61])
    ]
    # Beside a type, a key is only an ID.
    return [name for name in names if name not in (node.get("key"), node.get("_key"))] or names


@lru_cache(maxsize=4096)
def _is_type_key(key: str) -> bool:
    return _TYPE_KEY.fullmatch(key) is not None


def find_string(node: Any, words: frozenset[str], pattern: re.Pattern[str] = _ANYTHING) -> str:
    """Return the nearest string in *node* that matches *pattern*, or else an empty one.

    The string must stand, at any depth, under a key that has one of *words*.
    """
    pending = [(node, False)]
    for value, is_wanted in islice(pending, _MOST_SEARCHED):  # The list grows as it is read.
        if isinstance(value, str):
            if is_wanted and len(value) <= _LONGEST_FOUND and pattern.match(value):
                return value
        elif isinstance(value, dict | list) and len(pending) < _MOST_SEARCHED:
            for key, member in islice(entries(value), _MOST_SEARCHED):
                if member and not (isinstance(key, str) and _is_type_key(key) and is_wanted):
                    is_named = isinstance(key, str) and not words.isdisjoint(words_of(key))
                    pending.append((member, is_wanted or is_named))
    return ""
