"""Weigh the parts of a state by the prose in them, and so find the content of each record."""

import re
from collections.abc import Callable
from typing import Any

from scrapy_newsbody.page import names
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.values import MOST_DEPTH, MOST_WALKED, Record, type_names, words_of
from scrapy_newsbody.text import UNSPACED_ALPHABETS

SHORTEST_PROSE = 25
# The members of a record are often one text in several forms, of which these count for less.
PLAIN_TEXT_WEIGHT = 0.7
UNKNOWN_KEY_WEIGHT = 0.5
FRAGMENT_WEIGHT = 0.25
"""Text that has no sentence in it is mostly titles and keywords, so it counts for less."""

CONTENT_WORDS = name_set(
    """content contents children child text html body value data props model blocks items nodes
    elements components paragraph paragraphs rendered fields attributes properties rows cells"""
)
_BOILERPLATE_WORDS = (names.CLUTTER - names.CAPTION) | name_set(
    """recommendations recirc teasers promos newsletters nav navigation menu menus biography
    paywall css styles class srcset sizes breadcrumbs sidebar interstitial taxonomy keywords
    playlist playlists discussion replies chat"""
)
_VERSION_WORDS = name_set(
    """draft drafts unpublished autosave revision revisions versions previous prev translations
    localizations"""
)
_NEVER_CONTENT = name_set("script style noscript svg button meta form select head aside")
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!\[CDATA\[|<[^<>]*>", re.DOTALL)
# Thai and its neighbours have no full stop, so any of their letters counts as one.
_SENTENCE_END = re.compile(rf"[.!?](?<=\D\D.)(?:[\s\"”“’»]|$)|[。！？؟۔।።{UNSPACED_ALPHABETS}]")


def is_boilerplate_key(key: str) -> bool:
    """Return True for a key such as "comments", whose value is never part of the story."""
    return is_version_key(key) or not _BOILERPLATE_WORDS.isdisjoint(words_of(key))


def is_version_key(key: str) -> bool:
    """Return True for a key such as "draft", which holds another version of the story."""
    words = words_of(key)
    return not _VERSION_WORDS.isdisjoint(words) and "js" not in words  # Draft.js is an editor.


def weight_of_form(value: Any) -> float:
    """Prefer a text with markup to its plain copy, which lacks paragraphs, links and pictures."""
    return PLAIN_TEXT_WEIGHT if isinstance(value, str) and "</" not in value else 1


class Prose:
    """Measures the prose in the values of one state, each of them only once."""

    def __init__(self, is_other_story: Callable[[Record], bool]) -> None:
        self._is_other_story = is_other_story
        self._sizes: dict[int, float] = {}
        self._contents: dict[int, str | None] = {}
        self._excluded: dict[int, bool] = {}
        self._heaviest: dict[int, tuple[Any, int]] = {}
        self._room = MOST_WALKED

    def size(self, value: Any, depth: int = 0) -> float:
        """Return the amount of prose in all items of a list, or in the content of a record."""
        if isinstance(value, str):
            if len(value) < SHORTEST_PROSE // 2:
                return 0
        elif not isinstance(value, dict | list) or depth > MOST_DEPTH:
            return 0
        if id(value) not in self._sizes:
            self._sizes[id(value)] = 0  # The value may contain itself.
            self._sizes[id(value)] = self._measure(value, depth + 1)
        return self._sizes[id(value)]

    def _measure(self, value: str | Record | list[Any], depth: int) -> float:
        if isinstance(value, str):
            return prose_size(value)
        if len(value) > self._room:
            return 0
        self._room -= len(value)
        if isinstance(value, list):
            return sum([self.size(item, depth) for item in value])
        key = self.content_key(value, depth)
        size = 0 if key is None else self.size(value[key], depth)
        return 0 if size and self.is_excluded(value) else size

    def content_key(self, node: Record, depth: int = 0) -> str | None:
        """Return the key of the member with the most prose, or else a key such as "text"."""
        if id(node) in self._contents:
            return self._contents[id(node)]
        best, best_weight = None, 0.0
        for key, value in node.items():
            if not value or not isinstance(value, str | dict | list) or is_boilerplate_key(key):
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

    def heaviest(self, items: list[Any]) -> tuple[Any, int]:
        """Return the item with the most prose, and the number of items that are paragraphs."""
        if id(items) not in self._heaviest:
            paragraphs = sum(self.size(item) >= PROSE_SIZE for item in items)
            self._heaviest[id(items)] = max(items, key=self.size), paragraphs
        return self._heaviest[id(items)]

    def is_excluded(self, node: Record) -> bool:
        """Return True for navigation, advertisements and other stories."""
        if id(node) not in self._excluded:
            self._excluded[id(node)] = is_boilerplate(node) or self._is_other_story(node)
        return self._excluded[id(node)]


def is_boilerplate(node: Record) -> bool:
    """Return True if the type of *node* says that it is no part of a story."""
    return any(
        name in _NEVER_CONTENT or not _BOILERPLATE_WORDS.isdisjoint(words_of(name))
        for name in type_names(node)
    )


def without_markup(html: str) -> str:
    return _MARKUP.sub(" ", html).strip() if "<" in html else html


def prose_size(text: str) -> float:
    """Count bytes, since an ideograph says more than a letter. Code and URLs count for nothing."""
    text = without_markup(text)
    size = len(text.encode(errors="replace"))
    is_unspaced = size > 1.5 * len(text)
    is_words = is_unspaced or text.count(" ") > len(text) / 20
    is_code = text.count("{") + text.count(" =") > 2 + len(text) / 100
    if size < SHORTEST_PROSE or not is_words or is_code:
        return 0
    return size if _SENTENCE_END.search(text) else size * FRAGMENT_WEIGHT
