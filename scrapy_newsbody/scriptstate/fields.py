"""Read what the state says about the story: its title, dates, authors, and whether it is free."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.page.values import MOST_VALUES, plain
from scrapy_newsbody.scriptstate.proof import Proof
from scrapy_newsbody.scriptstate.tree import Place
from scrapy_newsbody.scriptstate.values import Record

T = TypeVar("T")

_WRAPPERS = "access attributes content_restrictions credits dates fields flags info meta metadata"
_TEXT_KEYS = ("basic", "rendered", "text", "name", "displayName", "fullName", "full_name")
_LIST_KEYS = ("by", "nodes", "edges", "node", "items", "data", "attributes", "fields", "author")
_MOST_LEVELS = 5
_NEAR_LEVELS = 3
_MOST_MEMBERS = 300

# For each field, the first of these keys that the story has is used.
_HEADLINE_KEYS = "headline headlines title heading"
_PUBLISHED_KEYS = """datepublished firstpublishdate firstpublishedat firstpublished publishedat
    publisheddate publishdate publicationdate publishedtime publishtime published pubdate pubtime
    newstime postdate displaydate date createdat"""
_MODIFIED_KEYS = "datemodified lastupdateddate updatedat modifiedat lastmodified modified"
_AUTHOR_KEYS = "authors author by bylines publishedbylines byline authorname"
_PAID_FLAG = re.compile(
    "(?:is|has)?(?:paywall(?:ed)?|premium|paid|locked|subscribers?only)(?:content|article)?"
)
_PAID_TIERS = name_set("premium paid locked subscriber subscribers subscription only_paid")
_TIER_KEYS = name_set(
    "audience access accesslevel accesstype contentcode contenttier tier paywall visibility"
)
_FREE_FLAGS = name_set("isaccessibleforfree isfree")
_TIME_KEY = re.compile("date|time|publi|created|posted|issued")
_CHANGE = re.compile("update|modif|expir|cache|server")
_YEAR = re.compile(r"(?:19|20)\d\d")
# These are the seconds since 1970 for the years 2001 to 2096.
_EARLIEST, _LATEST = 10**9, 4 * 10**9


def is_paid(record: Record) -> bool:
    """Return True if a story's *record* has a flag such as ``isPremium``, or a paid tier."""
    for key, value in _members(record):
        word = str(value).lower() if isinstance(value, str | int) else ""
        if (
            (word in ("true", "1") and _PAID_FLAG.fullmatch(key))
            or (word == "false" and key in _FREE_FLAGS)
            or (word in _PAID_TIERS and key in _TIER_KEYS)
        ):
            return True
    return False


def _members(record: Record) -> Iterator[tuple[str, Any]]:
    """Yield the members of a *record* and of the wrappers in it, with keys of letters alone."""
    wrapped = [record[key] for key in _WRAPPERS.split() if isinstance(record.get(key), dict)]
    for one in record, *wrapped:
        for key, value in islice(one.items(), _MOST_MEMBERS):
            if value is not None:
                yield key.lower().replace("_", ""), value


class StoryFields:
    """The members of the records that describe a story, which are near its body or its anchors."""

    def __init__(self, body: Place, anchors: list[Place], proof: Proof) -> None:
        around = [place.value for place in body.ancestors()]
        anchored = {id(one.value): one.value for one in anchors if isinstance(one.value, dict)}
        holders = [node for node in around if id(node) in anchored or proof.has_headline(node)]
        key = body.key.lower()
        is_named = "body" in key or key.startswith("content")
        self.holds_body = is_named and any(map(proof.has_headline, around[:_NEAR_LEVELS]))
        """Whether the body is named as one, and stands right beside the page's headline."""
        self._members: Record = {}
        for record in *holders[:1], *filter(proof.has_headline, [*holders, *anchored.values()]):
            self._members = dict(reversed(list(_members(record)))) | self._members

    @property
    def is_dated(self) -> bool:
        """Whether it has a date. That of a change does not count, since a section has one too."""
        keys = (key for key in self._members if _TIME_KEY.search(key) and not _CHANGE.search(key))
        return any(_date(self._members[key]) for key in keys)

    def entity(self) -> Record:
        """Return the metadata under the keys of a JSON-LD article."""
        return {
            "headline": next(iter(self._first(_HEADLINE_KEYS, _texts) or []), None),
            "datePublished": self._first(_PUBLISHED_KEYS, _date),
            "dateModified": self._first(_MODIFIED_KEYS, _date),
            "author": self._first(_AUTHOR_KEYS, _texts) or [],
        }

    def _first(self, keys: str, read: Callable[[Any], T]) -> T | None:
        """Return the first value that *read* finds under any of *keys*."""
        return next(filter(None, (read(self._members.get(key)) for key in keys.split())), None)


def _texts(value: Any) -> list[str]:
    """Return *value* if it is a string, or else the names or texts of the records in it."""
    texts, values = [], [value]
    for _ in range(_MOST_LEVELS):
        inner: list[Any] = []
        for one in values[:MOST_VALUES]:
            if isinstance(one, list):
                inner += one[:MOST_VALUES]
            elif isinstance(one, dict):
                inner += [one[key] for key in (*_TEXT_KEYS, *_LIST_KEYS) if one.get(key)][:1]
            elif (text := plain(one)) and "<" not in text:
                texts.append(text)
        values = inner
    return texts


def _date(value: Any) -> str | None:
    if isinstance(value, dict):  # A date may be wrapped together with its time zone.
        value = next(iter(value.values()), None)
    if isinstance(value, str) and value.isdecimal() and len(value) <= len(str(_LATEST * 1000)):
        value = int(value)
    if isinstance(value, int):
        seconds = value // 1000 if value > _LATEST else value
        is_time = _EARLIEST <= seconds <= _LATEST
        return datetime.fromtimestamp(seconds, UTC).isoformat() if is_time else None
    return text if _YEAR.search(text := plain(value)) else None
