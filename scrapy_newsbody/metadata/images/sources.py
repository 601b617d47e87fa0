"""Find the URL of the picture that an ``img`` shows once the page's scripts have run."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.urls import resolve

MOST_SOURCES = 30

# Lazy loaders use names such as data-src, data-original, data-actualsrc and zoomfile.
_LAZY = re.compile(
    r"(?:data-|_)?(?:[a-z-]{0,20}src|original|lazy(?:-?load)?|echo|url|(?:zoom)?file)(?:-url)?"
)
_SRCSET_ENTRY = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+(?:([0-9]{1,5}(?:\.[0-9]+)?)([wx]))?[^,]*+)")
_LEAST_WIDTH = re.compile(r"min-width ?: ?([0-9]{1,5})")
_NOT_FOR_LARGE_SCREENS = re.compile(r"max-width|portrait|dark|print")
_PLACEHOLDER = re.compile(
    r"(?:place-?holder|lazy[-_]?load|\bno[-_]?(?:image|img|photo|pic)(?![a-z])"
    r"|\b(?:blank|spacer|pixel|loading|loader|lazy|transparent|empty|gr[ae]y|1x1"
    r"|dummy|clear)[0-9_-]{0,9}\.(?:gif|png|svg)|/(?:blank|loading|dummy)\.(?:jpe?g|webp))[^/]{0,40}$"
)


class SrcsetEntry(NamedTuple):
    """An entry of a ``srcset``. The entry with the greatest `rank` is the best."""

    url: str
    rank: tuple[bool, float, bool]
    """Whether it is for large screens, its width if known, and whether most programs read it."""


def image_url(image: Element, base: str) -> str | None:
    urls = (resolve(url, base) for url in _addresses(image))
    return next((url for url in urls if url and not _PLACEHOLDER.search(url.lower())), None)


def _addresses(image: Element) -> Iterator[str]:
    """Yield the addresses that may be the picture's, best first."""
    candidates = [one for element in (*_sources(image), image) for one in _srcset(element)]
    candidates.sort(key=lambda candidate: candidate.rank, reverse=True)
    yield from (candidate.url for candidate in candidates if candidate.rank[0])
    for name, value in image.items():
        if name != "src" and _LAZY.fullmatch(name) and _is_address(value):
            yield value
    if (source := image.get("src")) and not source.startswith("#"):
        yield source
    yield from (candidate.url for candidate in candidates)


def _sources(image: Element) -> list[Element]:
    """Return the ``source`` elements of the image's ``picture``. Only its first image has any."""
    # The parser takes `source` for a container, so each may hold the next, and the image.
    holders = takewhile(lambda up: up.tag in ("source", "picture"), image.iterancestors())
    *_, picture = image, *islice(holders, MOST_SOURCES)
    inside = islice(picture.iter(), MOST_SOURCES + 1)
    before = list(takewhile(lambda element: element is not image, inside))
    if len(before) > MOST_SOURCES or any(element.tag == "img" for element in before):
        return []
    return [element for element in before if element.tag == "source"]


def _srcset(element: Element) -> Iterator[SrcsetEntry]:
    media = element.get("media", "").lower()
    is_large = not _NOT_FOR_LARGE_SCREENS.search(media)
    screen = int(match[1]) if (match := _LEAST_WIDTH.search(media)) else 1
    is_common = element.get("type") not in ("image/avif", "image/jxl")
    for name in "data-srcset", "data-lazy-srcset", "srcset":
        if entries := _SRCSET_ENTRY.findall(element.get(name, "")):
            for url, number, unit in entries:
                width = float(number or 1) * (1 if unit == "w" else screen)
                yield SrcsetEntry(url.rstrip(","), (is_large, width, is_common))
            return


def _is_address(value: str) -> bool:
    """Return False for a flag, such as ``data-lazy="true"``, and for a template."""
    return ("/" in value or "." in value) and "{" not in value
