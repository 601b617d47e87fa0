"""Find the likeliest bodies of this page's story in its state.

The objects that have the page's headline, URL or opening are *anchors*. A body is the likelier the
more prose it has, and the fewer levels one must climb from an anchor to reach it.
"""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from typing import Any, NamedTuple

from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.scriptstate.identity import Identity
from scrapy_newsbody.scriptstate.prose import (
    CONTENT_WORDS,
    UNKNOWN_KEY_WEIGHT,
    Prose,
    is_furniture,
    weight_of_form,
)
from scrapy_newsbody.scriptstate.values import (
    MOST_DEPTH,
    Object,
    entries,
    type_words,
    words_of,
)
from scrapy_newsbody.scriptstate.walk import Place, walk_strings

SMALLEST_BODY = 150
FEWEST_PARAGRAPHS = 3
MOST_ANCHORS = 100
MOST_OPENINGS = 5
MOST_SEARCHED = 50_000
MOST_CANDIDATES = 6
CLIMB_WEIGHT = 0.75
"""What a body's prose counts for, with each level climbed."""
MOST_WEIGHED_LEVELS = 4
SURE_WEIGHT = 1500
"""No summary weighs this much, so the climb can stop."""

_BODY_WORDS = CONTENT_WORDS | {"story", "article", "modules", "sections", "entries", "posts"}
_PARTS_OF_BODIES = frozenset({"list", "ul", "ol", "table", "quote", "blockquote"})


class Candidate(NamedTuple):
    weight: float
    body: Place
    anchors: list[Place]


def find_candidates(state: Object, identity: Identity, prose: Prose) -> list[Candidate]:
    """Return the likeliest bodies first."""

    def is_own(place: Place) -> bool:
        return not (isinstance(place.value, dict) and identity.is_other_story(place.value))

    named: dict[int, Place] = {}
    opened: list[Place] = []
    for place, text in walk_strings(state):
        if len(named) < MOST_ANCHORS and identity.names(text):
            named[id(place)] = place
        elif len(opened) < MOST_OPENINGS and identity.opens(text):
            opened.append(place)
    # A script may have the body alone, with no headline beside it.
    anchors = list(filter(is_own, named.values()))
    anchors += [place for place in opened if all(map(is_own, place.ancestors()))]
    candidates: list[Candidate] = []
    seen: set[int] = set()
    scopes = anchors
    for climbed in range(MOST_DEPTH):
        nearness = CLIMB_WEIGHT ** min(climbed, MOST_WEIGHED_LEVELS)
        for scope in scopes:
            for body in _bodies(scope, prose, seen):
                weight = nearness * prose.size(body.value) * weight_of_form(body.value)
                if _BODY_WORDS.isdisjoint(words_of(body.key)):
                    weight *= UNKNOWN_KEY_WEIGHT
                candidates.append(Candidate(weight, body, anchors))
        if climbed and any(candidate.weight >= SURE_WEIGHT for candidate in candidates):
            break
        parents = {id(scope.parent): scope.parent for scope in scopes if scope.parent}
        scopes = list(filter(is_own, parents.values()))
    return nlargest(MOST_CANDIDATES, candidates, key=lambda candidate: candidate.weight)


def _bodies(scope: Place, prose: Prose, seen: set[int]) -> Iterator[Place]:
    """Yield the strings and lists in *scope* that have prose, but for those already *seen*."""
    places = [scope]
    for place in places:  # grows as it is read
        value = place.value
        is_excluded = place is not scope and isinstance(value, dict) and prose.is_excluded(value)
        if is_excluded or id(value) in seen or len(seen) > MOST_SEARCHED:
            continue
        seen.add(id(value))
        if isinstance(value, str):
            if prose.size(value) >= SMALLEST_BODY:
                yield place
        else:
            if isinstance(value, list) and _is_body(value, prose):
                yield place
            for key, member in islice(entries(value), max(MOST_SEARCHED - len(places), 0)):
                name = key if isinstance(key, str) else place.key
                if _may_hold_body(member) and not is_furniture(name):
                    places.append(Place(member, name, place))


def _may_hold_body(value: Any) -> bool:
    if isinstance(value, str):  # a character may have three bytes
        return len(value) >= SMALLEST_BODY // 3
    return bool(value) and isinstance(value, dict | list)


def _is_body(items: list[Any], prose: Prose) -> bool:
    """Tell a list of a body's parts from a layout, of which the whole body is one item."""
    if (size := prose.size(items)) < SMALLEST_BODY:
        return False
    largest = max(items, key=prose.size)
    if prose.size(largest) < size / 2:
        return True
    shape, paragraphs = _shape(largest, prose)
    others = (item for item in items if item is not largest and prose.size(item))
    return paragraphs < FEWEST_PARAGRAPHS or any(_shape(item, prose)[0] == shape for item in others)


def _shape(value: Any, prose: Prose) -> tuple[list[str], int]:
    """Return the keys that lead to a value's prose, and the most paragraphs side by side there."""
    keys, paragraphs = [], 1
    for _ in range(MOST_DEPTH):
        if isinstance(value, list) and value:
            sizes = map(prose.size, value)
            paragraphs = max(paragraphs, sum(size >= PROSE_SIZE for size in sizes))
            value = max(value, key=prose.size)
        elif isinstance(value, dict) and (key := prose.content_key(value)):
            if paragraphs == 1 and type_words(value) & _PARTS_OF_BODIES:
                break
            keys.append(key)
            value = value[key]
        else:
            break
    if isinstance(value, str):
        paragraphs = max(paragraphs, value.count("</p>"))
    return keys, paragraphs
