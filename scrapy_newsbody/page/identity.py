"""Decide whether a second source is the same story as a page.

A second source is anything that can replace, extend or remove the story that a page shows: a
record in JSON-LD or script state, a further page, an earlier copy, or the entry of a feed.
Each function compares one sign, such as headlines or URLs. Its callers weigh the signs.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from datetime import date
from enum import Enum

from scrapy_newsbody.text import TermIndex, letters, terms
from scrapy_newsbody.urls import LONGEST_URL, Address, has_id_or_long_slug

LONGEST_COMPARED = 500
"""Only this many characters of a headline are read."""
SHORTEST_HEADLINE = 12
"""A text of fewer UTF-8 bytes may be the name of a section, which many headlines contain."""
HEADLINE_SHARE = 0.4
"""A title adds the site's name to the headline, which is still at least this share of it."""
FEWEST_TERMS = 3
"""With fewer terms, the overlap of two texts is a matter of chance."""
SAME_HEADLINE_OVERLAP = 0.9
SAME_SLUG_OVERLAP = 0.5
UNRELATED_OVERLAP = 0.2

_NUMBER = re.compile(r"\d+")
_ID = re.compile(r"(?<!\d)(?!(?:19|20)\d\d[01]\d(?:[0-3]\d)?(?!\d))\d{5,}")  # It skips 20250601.
_NOT_IN_A_SLUG = re.compile(r"\w*\d\w*|_")
_ACCENT = re.compile("[\u0300-\u036f]")


class Match(Enum):
    """The result of a comparison. Only `SAME` is proof that a source may be used."""

    SAME = "same"
    DIFFERENT = "different"
    UNKNOWN = "unknown"


def compare_any(
    compare: Callable[[str, str], Match], ours: Collection[str], its: Collection[str]
) -> Match:
    """Compare two lists of headlines or URLs. Empty entries are ignored.

    The result is SAME if any pair is the same, and DIFFERENT only if every pair is different.

    >>> compare_any(compare_headlines, ["Harbour bridge closes | Post"], ["Harbour bridge closes"])
    <Match.SAME: 'same'>
    """
    results = {compare(one, other) for one in ours if one for other in its if other}
    if Match.SAME in results:
        return Match.SAME
    return Match.DIFFERENT if results == {Match.DIFFERENT} else Match.UNKNOWN


def compare_headlines(first: str, second: str) -> Match:
    """Compare two headlines, either of which may have a site's name or a page number added.

    They are the same if one has all that the other says, and different if they have almost no
    words in common. A rewritten headline is unknown, and so is one with another name or number
    in it, such as "Flood warning for Northby" beside "Flood warning for Southwick".
    """
    texts = first[:LONGEST_COMPARED], second[:LONGEST_COMPARED]
    (short_key, short), (long_key, long) = sorted(
        ((letters(text), text) for text in texts), key=lambda pair: (len(pair[0]), pair[0])
    )
    if not short_key:
        return Match.UNKNOWN
    may_be_same = set(_NUMBER.findall(short)) <= set(_NUMBER.findall(long))
    if may_be_same and short_key == long_key:
        return Match.SAME
    may_be_same &= len(short_key.encode()) >= SHORTEST_HEADLINE
    may_be_same &= len(short_key) >= HEADLINE_SHARE * len(long_key)
    if may_be_same and short_key in long_key:
        return Match.SAME
    overlap = TermIndex(long).overlap(short)
    if may_be_same and overlap >= SAME_HEADLINE_OVERLAP and len(terms(short)) >= FEWEST_TERMS:
        return Match.SAME
    is_unrelated = overlap < UNRELATED_OVERLAP and len(terms(long)) >= FEWEST_TERMS
    return Match.DIFFERENT if is_unrelated else Match.UNKNOWN


def compare_urls(first: str, second: str) -> Match:
    """Compare two URLs without their hosts, since one story is often served from several.

    A front page's URL and a bare fragment say nothing. Two URLs that share only an ID or a slug
    are unknown, because a story may be moved or renamed.
    """
    one, other = _address(first), _address(second)
    if one is None or other is None:
        return Match.UNKNOWN
    short, long = sorted([one.path, other.path], key=len)
    if short == long or (long.endswith(short) and has_id_or_long_slug(short)):
        # If the path is empty, the query is all that names the story.
        is_nested = one.query <= other.query or other.query <= one.query
        if one.query == other.query or (short and is_nested):
            return Match.SAME
        has_other_value = dict(one.query - other.query).keys() & dict(other.query - one.query)
        return Match.DIFFERENT if has_other_value else Match.UNKNOWN
    has_same_id = set(_ID.findall(str(one))) & set(_ID.findall(str(other)))
    has_same_slug = short.rpartition("/")[2] == long.rpartition("/")[2]
    return Match.UNKNOWN if has_same_id or has_same_slug or not short else Match.DIFFERENT


def compare_dates(first: str | None, second: str | None) -> Match:
    """Compare the days of two ISO 8601 dates. Time zones can put one moment on adjacent days."""
    try:
        days = date.fromisoformat((first or "")[:10]) - date.fromisoformat((second or "")[:10])
    except ValueError:
        return Match.UNKNOWN
    return {0: Match.SAME, 1: Match.UNKNOWN}.get(abs(days.days), Match.DIFFERENT)


def compare_slug(headline: str, url: str) -> Match:
    """Tell whether the words in the path of *url* are those of *headline*.

    The result is unknown for a URL without a slug, and for a slug in ASCII beside a headline in
    another script. DIFFERENT is a weak sign, since some sites write their slugs in English.
    """
    address = _address(url)
    segments = _NOT_IN_A_SLUG.sub(" ", address.path if address else "").split("/")
    slug = _without_accents(max(segments, key=lambda segment: len(terms(segment))))
    headline = _without_accents(headline[:LONGEST_COMPARED])
    if len(terms(slug)) < FEWEST_TERMS or not letters(headline):
        return Match.UNKNOWN
    overlap = TermIndex(headline).overlap(slug)
    if overlap >= SAME_SLUG_OVERLAP:
        return Match.SAME
    is_unrelated = overlap < UNRELATED_OVERLAP and _is_latin(slug) == _is_latin(headline)
    return Match.DIFFERENT if is_unrelated else Match.UNKNOWN


def _address(url: str) -> Address | None:
    """Return the path and the query of *url*, or None if it has neither."""
    try:
        _, path, query = Address.of(url[:LONGEST_URL].strip())
    except ValueError:
        return None
    return Address("", path and "/" + path.lstrip("/"), query) if path or query else None


def _without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _is_latin(text: str) -> bool:
    key = letters(text)
    return 2 * sum(map(str.isascii, key)) > len(key)
