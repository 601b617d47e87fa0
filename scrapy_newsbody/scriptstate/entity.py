"""What the state says about the story: its title, dates and authors, and whether it is free."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.page.values import MOST_VALUES, plain
from scrapy_newsbody.scriptstate.identity import Identity, titles_of
from scrapy_newsbody.scriptstate.story import Candidate
from scrapy_newsbody.scriptstate.values import Object, find_string

_WRAPPERS = name_set("meta metadata attributes fields dates credits info content_restrictions")
_TEXT_KEYS = ("basic", "rendered", "text", "name", "displayName", "fullName", "full_name")
_LIST_KEYS = ("by", "nodes", "edges", "node", "items", "data", "attributes", "fields", "author")
_MOST_LEVELS = 5
_NEAR_LEVELS = 3
_MOST_MEMBERS = 300

# Keys are compared by their letters alone, and the earlier one wins.
_KEYS = {
    "description": "standfirst dek subheadlines subtitle description summary excerpt abstract",
    "datePublished": """datepublished firstpublishdate firstpublishedat firstpublished publishedat
        publisheddate publishdate publicationdate publishedtime publishtime published pubdate
        pubtime newstime postdate displaydate date createdat""",
    "dateModified": "datemodified lastupdateddate updatedat modifiedat lastmodified modified",
    "author": "authors author by bylines publishedbylines byline authorname",
    "articleSection": "articlesection section category",
    "keywords": "keywords tags",
}
_IMAGE_KEYS = ("leadimage", "featuredimage", "coverimage", "mainimage", "promoitems", "image")
_PICTURE_URL = re.compile(r"https?://\S+\.(?:jpe?g|png|webp|avif)\b\S*$", re.IGNORECASE)
_LISTS = ("author", "keywords")
_PAID_FLAG = re.compile(
    "(?:is|has)?(?:paywall(?:ed)?|premium|paid|locked|subscribers?only)(?:content|article)?"
)
_PAID_TIERS = name_set("premium paid locked subscriber subscribers subscription only_paid")
_TIER_KEYS = name_set("audience access accesslevel contentcode contenttier")
_TIME_KEY = re.compile("date|time|publi|created|posted|issued")
_CHANGE = re.compile("update|modif|expir|cache|server")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Seconds since 1970, for the years 2001 to 2096.
_EARLIEST, _LATEST = 10**9, 4 * 10**9


class StoryRecord:
    """The members of the objects that describe a story: those around its body, and its anchors."""

    def __init__(self, candidate: Candidate, identity: Identity) -> None:
        def has_headline(node: Any) -> bool:
            return isinstance(node, dict) and any(map(identity.is_headline, titles_of(node)))

        around = [place.value for place in candidate.body.ancestors()]
        anchors = [place.value for place in candidate.anchors if isinstance(place.value, dict)]
        anchor_ids = set(map(id, anchors))
        holders = [node for node in around if id(node) in anchor_ids or has_headline(node)]
        key = candidate.body.key.lower()
        is_named = "body" in key or key.startswith("content")
        self.holds_body = is_named and any(map(has_headline, around[:_NEAR_LEVELS]))
        """Whether the body is named as one, and stands right beside the page's headline."""
        self._members: Object = {}
        for node in *holders[:1], *filter(has_headline, [*holders, *anchors]):
            wrapped = [node[key] for key in sorted(_WRAPPERS) if isinstance(node.get(key), dict)]
            for one in node, *wrapped:
                for key, value in islice(one.items(), _MOST_MEMBERS):
                    if value is not None:
                        self._members.setdefault(key.lower().replace("_", ""), value)

    @property
    def is_paid(self) -> bool:
        for key, value in self._members.items():
            if value is True and _PAID_FLAG.fullmatch(key):
                return True
            if key in _TIER_KEYS and plain(value).lower() in _PAID_TIERS:
                return True
        return str(self._members.get("isaccessibleforfree")).lower() == "false"

    @property
    def is_dated(self) -> bool:
        """Whether it has any time but that of a change, which the page of a section has too."""
        keys = (key for key in self._members if _TIME_KEY.search(key) and not _CHANGE.search(key))
        return any(_date(self._members[key]) for key in keys)

    def entity(self) -> Object:
        """Return the metadata under the keys of a JSON-LD article."""
        entity: Object = {}
        if headline := self._headline():
            entity["headline"] = headline
        pictures = {"url": [self._members.get(key) for key in _IMAGE_KEYS]}
        if image := find_string(pictures, name_set("url"), _PICTURE_URL):
            entity["image"] = image
        for name, keys in _KEYS.items():
            values = (self._members.get(key) for key in keys.split())
            if name.startswith("date"):
                found: Any = next(filter(None, map(_date, values)), None)
            else:
                texts = next(filter(None, (list(_texts(value)) for value in values)), [])
                found = texts if name in _LISTS else next(iter(texts), None)
            if found:
                entity[name] = found
        return entity

    def _headline(self) -> str:
        values = (self._members.get(key) for key in ("headline", "headlines", "title", "heading"))
        return next((text for value in values for text in _texts(value)), "")


def _texts(value: Any) -> Iterator[str]:
    """Yield a string, or the names or texts of some objects."""
    values = [value]
    for _ in range(_MOST_LEVELS):
        inner: list[Any] = []
        for one in values[:MOST_VALUES]:
            if isinstance(one, list):
                inner += one[:MOST_VALUES]
            elif isinstance(one, dict):
                inner += [one[key] for key in (*_TEXT_KEYS, *_LIST_KEYS) if one.get(key)][:1]
            elif (text := plain(one)) and "<" not in text:
                yield text
        values = inner


def _date(value: Any) -> str | None:
    if isinstance(value, dict):  # a date with its time zone, say
        value = next(iter(value.values()), None)
    if isinstance(value, str) and value.isdecimal() and len(value) <= len(str(_LATEST * 1000)):
        value = int(value)
    if isinstance(value, int):
        seconds = value // 1000 if value > _LATEST else value
        is_time = _EARLIEST <= seconds <= _LATEST
        return datetime.fromtimestamp(seconds, UTC).isoformat() if is_time else None
    return text if _YEAR.search(text := plain(value)) else None
