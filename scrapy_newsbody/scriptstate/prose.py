"""Weigh the parts of a state by the prose in them, and so find the content of each object."""

import re
from collections.abc import Callable
from typing import Any

from scrapy_newsbody.page import names
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.values import (
    MOST_DEPTH,
    MOST_WALKED,
    Object,
    type_names,
    words_of,
)

SHORTEST_PROSE = 25
# The members of an object are often one text in several forms. These count for less.
PLAIN_TEXT_WEIGHT = 0.7
UNKNOWN_KEY_WEIGHT = 0.5
# Text with no sentence in it is mostly titles and keywords.
FRAGMENT_WEIGHT = 0.25

CONTENT_WORDS = name_set(
    """content contents children child text html body value data props model blocks items nodes
    elements components paragraph paragraphs rendered fields attributes properties rows cells"""
)
_FURNITURE_WORDS = (names.CLUTTER - names.CAPTION) | name_set(
    """recommendations recirc teasers promos newsletters nav navigation menu menus translations
    biography paywall css styles class srcset sizes breadcrumbs sidebar interstitial taxonomy
    keywords playlist playlists"""
)
_NEVER_CONTENT = name_set("script style noscript svg button meta form select head aside")
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
# Thai and its neighbours have no full stop.
_SENTENCE_END = re.compile(
    r"[.!?](?<=\D\D.)(?:[\s\"”“’»]|$)|[。！？؟۔।።\u0e00-\u109f\u1780-\u17ff]"
)


def is_furniture(name: str) -> bool:
    """Tell a key or a type that names what is never part of a story."""
    return not _FURNITURE_WORDS.isdisjoint(words_of(name))


def weight_of_form(value: Any) -> float:
    """Of two copies of a text, that with markup has its paragraphs, links and pictures."""
    return PLAIN_TEXT_WEIGHT if isinstance(value, str) and "</" not in value else 1


class Prose:
    """The measures of one state. Its values are known by their ids, and each is measured once."""

    def __init__(self, is_other_story: Callable[[Object], bool]) -> None:
        self._is_other_story = is_other_story
        self._sizes: dict[int, float] = {}
        self._contents: dict[int, str | None] = {}
        self._excluded: dict[int, bool] = {}
        self._room = MOST_WALKED

    def size(self, value: Any, depth: int = 0) -> float:
        """A list has the prose of all its items, and an object that of its content alone."""
        if isinstance(value, str):
            if len(value) < SHORTEST_PROSE // 2:
                return 0
        elif not isinstance(value, dict | list) or depth > MOST_DEPTH:
            return 0
        if id(value) not in self._sizes:
            self._sizes[id(value)] = 0  # for a value that holds itself
            self._sizes[id(value)] = self._measure(value, depth + 1)
        return self._sizes[id(value)]

    def _measure(self, value: str | Object | list[Any], depth: int) -> float:
        if isinstance(value, str):
            return _prose_size(value)
        if len(value) > self._room:
            return 0
        self._room -= len(value)
        if isinstance(value, list):
            return sum([self.size(item, depth) for item in value])
        key = self.content_key(value, depth)
        size = 0 if key is None else self.size(value[key], depth)
        return 0 if size and self.is_excluded(value) else size

    def content_key(self, node: Object, depth: int = 0) -> str | None:
        """Return the key of the member with the most prose, or else one that names content."""
        if id(node) in self._contents:
            return self._contents[id(node)]
        best, best_weight = None, 0.0
        for key, value in node.items():
            if not value or not isinstance(value, str | dict | list) or is_furniture(key):
                continue
            weight = self.size(value, depth) * weight_of_form(value)
            words = words_of(key)
            if words.isdisjoint(CONTENT_WORDS):
                weight *= UNKNOWN_KEY_WEIGHT
            elif words <= CONTENT_WORDS:
                weight += 1 if isinstance(value, dict) else SHORTEST_PROSE
            if weight > best_weight:
                best, best_weight = key, weight
        self._contents[id(node)] = best
        return best

    def is_excluded(self, node: Object) -> bool:
        """Tell furniture and other stories."""
        if id(node) not in self._excluded:
            is_named = any(
                name in _NEVER_CONTENT or is_furniture(name) for name in type_names(node)
            )
            self._excluded[id(node)] = is_named or self._is_other_story(node)
        return self._excluded[id(node)]


def _prose_size(text: str) -> float:
    """Count bytes, since an ideograph says more than a letter. Code and URLs count for nothing."""
    if "<" in text:
        text = _MARKUP.sub(" ", text).strip()
    size = len(text.encode(errors="replace"))
    is_unspaced = size > 1.5 * len(text)
    is_words = is_unspaced or text.count(" ") > len(text) / 20
    if size < SHORTEST_PROSE or not is_words or sum(map(text.count, "{=")) > 2 + len(text) / 100:
        return 0
    return size if _SENTENCE_END.search(text) else size * FRAGMENT_WEIGHT
