"""Guesses from a URL alone whether a page was meant to be an article."""

import re
from urllib.parse import parse_qs, unquote

from scrapy_newsbody.page.values import is_cjk

LISTING_WORD = re.compile(
    "(author|channel|collection|column|list|page|section|tag|topic)s?|categor(y|ies)|search"
)
PAGING_KEYS = frozenset(["page", "paged", "offset", "start", "q", "s", "tag", "cat", "category"])
LONGEST_READ = 2000
MIN_SLUG_WORDS = 3
MIN_UNSPACED_SLUG = 8  # letters, as of a Chinese headline

# `urlsplit` refuses a malformed host, which is of no account here.
_PATH_AND_QUERY = re.compile(r"(?:(?:\w++:)?//[^/?#]*+)?([^?#]*+)\??([^#]*+)")
_NAME = re.compile(r"([a-z]+)[-_]?[\d_-]*(?:\.[a-z]+)?")  # tag, list_3.html, page2
_STORY_NAME = re.compile(r"\d{5}|^(?:[^\W_]++[-_+]){3}\w")
_DATE_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}$")


def has_id_or_long_slug(url: str) -> bool:
    """Few listings have either."""
    segments, query = _parts(url)
    return any(map(_STORY_NAME.search, [*segments[-2:], *(ids[0] for ids in query.values())]))


def names_a_listing(url: str) -> bool:
    """Tell a URL that says that it is a front page, a tag, a search, an archive or a later page."""
    segments, query = _parts(url)
    names = [match[1] if (match := _NAME.fullmatch(segment)) else "" for segment in segments]
    if any(map(LISTING_WORD.fullmatch, names[-2:])) or PAGING_KEYS & query.keys():
        return True
    return not (segments or query) or bool(_DATE_ARCHIVE.search("/" + "/".join(segments)))


def is_listing_url(url: str) -> bool:
    """Tell those URLs and sections from stories, which have a number or a slug."""
    segments, query = _parts(url)
    in_path = any(map(str.isdigit, "".join(segments)))
    has_number = in_path or any(ids[0].isdigit() for ids in query.values())
    slug = segments[-1] if segments else ""
    is_story_name = "." in slug or len(re.split("[-_]", slug)) >= MIN_SLUG_WORDS
    is_story_name |= len(slug) >= MIN_UNSPACED_SLUG and is_cjk(slug)
    return names_a_listing(url) or not (has_number or is_story_name)


def _parts(url: str) -> tuple[list[str], dict[str, list[str]]]:
    """Return the segments of the path, less a last "index", and the query."""
    parts = _PATH_AND_QUERY.match(url[:LONGEST_READ].lower())
    assert parts  # every part is optional
    segments = [segment for segment in unquote(parts[1]).split("/") if segment]
    if segments and (name := _NAME.fullmatch(segments[-1])) and name[1] in ("index", "default"):
        segments.pop()
    return segments, parse_qs(parts[2])
