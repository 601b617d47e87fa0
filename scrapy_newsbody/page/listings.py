"""Guesses from a URL alone that a page was never meant to be an article."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

LISTING_WORD = re.compile(
    "(author|channel|collection|column|list|page|section|tag|topic)s?|categor(y|ies)|search"
)
PAGING_KEYS = frozenset(["page", "paged", "offset", "start", "q", "s", "tag", "cat", "category"])
MIN_SLUG_WORDS = 3

_NAME = re.compile(r"([a-z]+)[-_]?[\d_-]*(?:\.[a-z]+)?")  # tag, list_3.html, page2
_DATE_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}$")


def is_listing_url(url: str) -> bool:
    """Tell fronts, sections, tags and archives from stories, which have a number or a slug."""
    parts = urlsplit(url.lower())
    segments = [segment for segment in unquote(parts.path).split("/") if segment]
    names = [match[1] if (match := _NAME.fullmatch(segment)) else "" for segment in segments]
    if names[-1:] in (["index"], ["default"]):
        segments.pop()
    path = "/" + "/".join(segments)
    query = parse_qs(parts.query)
    if any(map(LISTING_WORD.fullmatch, names[-2:])) or PAGING_KEYS & query.keys():
        return True
    if _DATE_ARCHIVE.search(path):
        return True
    has_number = any(map(str.isdigit, path)) or any(ids[0].isdigit() for ids in query.values())
    slug = path.rpartition("/")[2]
    is_story_name = "." in slug or len(re.split("[-_]", slug)) >= MIN_SLUG_WORDS
    return not (has_number or is_story_name)
