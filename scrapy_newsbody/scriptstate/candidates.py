"""Find the values in a state that may be the body of this page's story.

An *anchor* is a record that has the page's headline, URL or opening. A candidate counts for more
the more prose it has, and the fewer levels one must climb from an anchor to reach it.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from heapq import nlargest
from itertools import islice, takewhile
from typing import Any, NamedTuple

from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.scriptstate.proof import Proof, titles_of
from scrapy_newsbody.scriptstate.prose import (
    CONTENT_WORDS,
    UNKNOWN_KEY_WEIGHT,
    Prose,
    is_boilerplate_key,
    is_version_key,
    prose_size,
    weight_of_form,
)
from scrapy_newsbody.scriptstate.tree import Place, walk_strings
from scrapy_newsbody.scriptstate.values import MOST_DEPTH, Record, entries, type_words, words_of

SMALLEST_BODY = PROSE_SIZE
FEWEST_PARAGRAPHS = 3
MOST_ANCHORS = 100
MOST_OPENINGS = 5
MOST_SEARCHED = 50_000
MOST_JUDGED = 100
MOST_CANDIDATES = 6
CLIMB_WEIGHT = 0.75
"""The weight of a candidate is multiplied by this for each level that was climbed."""
MOST_WEIGHED_LEVELS = 4
SURE_WEIGHT = 1500
"""No summary weighs this much, so the climb can stop at such a candidate."""
SHOWN_COPY_WEIGHT = 0.7
"""It also stops at a candidate that weighs this share of a story that is shown in full."""
MOST_LEVELS_TO_RECORD = 6

_LIVE_WORDS = name_set("live liveblog ticker entries updates")
_BODY_NAMES = _LIVE_WORDS | name_set(
    "body content contents text html blocks paragraphs sections chapters steps slides"
)
_BODY_WORDS = CONTENT_WORDS | name_set("story article modules sections entries posts")
_PATH_WORDS = _BODY_WORDS | _BODY_NAMES | name_set("json raw document root main detail edges node")
_PARTS_OF_BODIES = name_set("list ul ol table quote blockquote")
_COMPOUND_NAME = re.compile("body|content")  # These stand in keys such as "articlebody".
_DATE_WORDS = name_set("date published publish time")
_READER_WORDS = name_set("user username nickname nick commenter likes votes upvotes replies")


class Claim(IntEnum):
    """How strongly a source says that a text is the body of this page's story."""

    NONE = 0
    WEAK = 1
    """Its key is a word for content, such as "children", and it stands near an anchor."""
    LIKELY = 2
    """It is named as the body of a record that has the page's headline."""
    SURE = 3
    """Besides, that record has the page's URL, or exactly its headline and no other URL."""
    CERTAIN = 4
    """That record has both the headline and the URL, which no translation or related story has."""


class BodyCandidate(NamedTuple):
    weight: float
    place: Place
    claim: Claim


def find_anchors(state: Record, proof: Proof) -> list[Place]:
    """Return the places in *state* that have the page's headline, URL or opening."""
    named: dict[int, Place] = {}
    opened: list[Place] = []
    for place, text in walk_strings(state):
        if len(named) < MOST_ANCHORS and proof.names_page(text):
            named[id(place)] = place
        elif len(opened) < MOST_OPENINGS and proof.starts_like_description(text):
            opened.append(place)  # A script may have the body alone, with no headline beside it.
    anchors = [place for place in named.values() if _may_be_own(place, proof)]
    anchors += [one for one in opened if all(_may_be_own(p, proof) for p in one.ancestors())]
    return [
        anchor
        for anchor in anchors
        if not any(is_version_key(place.key) for place in anchor.ancestors(MOST_LEVELS_TO_RECORD))
    ]


def find_candidates(
    anchors: list[Place], proof: Proof, prose: Prose, shown_size: int
) -> list[BodyCandidate]:
    """Return the heaviest candidates near *anchors*, and the one with the strongest claim.

    *shown_size* is the size of the story that the page seems to show in full, or else 0.
    """
    enough = min(SURE_WEIGHT, SHOWN_COPY_WEIGHT * shown_size or SURE_WEIGHT)
    found: list[tuple[float, Place]] = []
    seen: set[int] = set()
    scopes = anchors
    for climbed in range(MOST_DEPTH):
        nearness = CLIMB_WEIGHT ** min(climbed, MOST_WEIGHED_LEVELS)
        for scope in scopes:
            for body in _bodies(scope, prose, seen):
                weight = nearness * prose.size(body.value) * weight_of_form(body.value)
                if _BODY_WORDS.isdisjoint(words_of(body.key)):
                    weight *= UNKNOWN_KEY_WEIGHT
                found.append((weight, body))
        if not scopes or (climbed and any(weight >= enough for weight, _ in found)):
            break
        parents = {id(scope.parent): scope.parent for scope in scopes if scope.parent}
        scopes = [parent for parent in parents.values() if _may_be_own(parent, proof)]

    around_anchors = {id(place.value) for anchor in anchors for place in anchor.ancestors()}
    candidates = []
    for weight, body in nlargest(MOST_JUDGED, found, key=lambda pair: pair[0]):
        claim = _claim(body, proof)
        if claim > Claim.WEAK or not _belongs_elsewhere(body, around_anchors, proof, prose):
            candidates.append(BodyCandidate(weight, body, claim))
    strongest = nlargest(1, candidates, key=lambda candidate: candidate.claim)
    heaviest = candidates[:MOST_CANDIDATES]
    return list({id(candidate): candidate for candidate in heaviest + strongest}.values())


def _may_be_own(place: Place, proof: Proof) -> bool:
    return not (isinstance(place.value, dict) and proof.is_other_story(place.value))


def _claim(body: Place, proof: Proof) -> Claim:
    """Climb from *body* to the record of this story, through keys that all name content."""
    is_named = False
    for place in body.ancestors(MOST_LEVELS_TO_RECORD):
        if place is not body and proof.is_this_story(place.value):
            if not is_named:
                break
            if proof.has_url(place.value) and proof.has_headline(place.value):
                return Claim.CERTAIN
            return Claim.SURE if proof.is_surely_this_story(place.value) else Claim.LIKELY
        words = words_of(place.key) | set(_COMPOUND_NAME.findall(place.key))
        if words.isdisjoint(_PATH_WORDS) or "next" in words:
            break
        if proof.has_other_headline(place.value) or _is_readers_post(place.value):
            break
        is_named |= not words.isdisjoint(_BODY_NAMES)
    return Claim.NONE if _BODY_WORDS.isdisjoint(words_of(body.key)) else Claim.WEAK


def _belongs_elsewhere(body: Place, around_anchors: set[int], proof: Proof, prose: Prose) -> bool:
    """Return True if *body* is in another story or a reader's post, or is a list of those."""
    path = list(takewhile(lambda place: id(place.value) not in around_anchors, body.ancestors()))
    words = {word for place in path for word in words_of(place.key)}
    if words & _LIVE_WORDS or not path:
        return False  # Each entry of a live blog has a headline and an author of its own.
    records = [place.value for place in path]
    if isinstance(body.value, list):
        records.append(prose.heaviest(body.value)[0])
    # Within this story's record, a title and an ID may be those of a section. A date is not.
    is_within = any(proof.is_this_story(place.value) for place in path[-1].ancestors(2))
    telling = _DATE_WORDS if is_within else _DATE_WORDS | {"id"}
    return "next" in words or any(
        _is_readers_post(record) or (proof.has_other_headline(record) and _has_key(record, telling))
        for record in records
        if id(record) not in around_anchors
    )


def _is_readers_post(record: Any) -> bool:
    if not isinstance(record, dict) or titles_of(record):
        return False
    texts = (value for value in record.values() if isinstance(value, str))
    return _has_key(record, _READER_WORDS) and any(map(prose_size, texts))


def _has_key(record: Record, words: frozenset[str]) -> bool:
    return any(words_of(key) & words for key in record)


def _bodies(scope: Place, prose: Prose, seen: set[int]) -> Iterator[Place]:
    """Yield the strings and lists in *scope* that have prose, except those already *seen*."""
    places = [scope]
    for place in places:  # The list grows as it is read.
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
                if _may_hold_body(member) and not is_boilerplate_key(name):
                    places.append(Place(member, name, place))


def _may_hold_body(value: Any) -> bool:
    if isinstance(value, str):  # Sizes are in bytes, and a character may have three.
        return len(value) >= SMALLEST_BODY // (1 if value.isascii() else 3)
    return bool(value) and isinstance(value, dict | list)


def _is_body(items: list[Any], prose: Prose) -> bool:
    """Return True for a list of paragraphs, and False if the whole body is one of its items."""
    if (size := prose.size(items)) < SMALLEST_BODY:
        return False
    largest = max(items, key=prose.size)
    if prose.size(largest) < size / 2:
        return True
    shape, paragraphs = _shape(largest, prose)
    others = (item for item in items if item is not largest and prose.size(item))
    return paragraphs < FEWEST_PARAGRAPHS or any(_shape(item, prose)[0] == shape for item in others)


def _shape(value: Any, prose: Prose) -> tuple[list[str], int]:
    """Return the keys that lead to a value's prose, and the most paragraphs in one list there."""
    keys, paragraphs = [], 1
    for _ in range(MOST_DEPTH):
        if isinstance(value, list) and value:
            value, count = prose.heaviest(value)
            paragraphs = max(paragraphs, count)
        elif isinstance(value, dict) and (key := prose.content_key(value)):
            if paragraphs == 1 and type_words(value) & _PARTS_OF_BODIES:
                break
            keys.append(key)
            value = value[key]
        else:
            break
    if isinstance(value, str):
        paragraphs = max(paragraphs, value.count("</p>", 0, MOST_SEARCHED // 5))
    return keys, paragraphs
