"""The address of the picture that an ``img`` shows once its scripts have run."""

import re
from collections.abc import Iterator

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.urls import resolve

# Such as data-src, data-original, data-lazy-src, data-actualsrc and zoomfile.
_LAZY = re.compile(
    r"(?:data-|_)?(?:[a-z-]{0,20}src|original|lazy(?:-?load)?|echo|url|(?:zoom)?file)(?:-url)?"
)
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+(?:([0-9]{1,5}(?:\.[0-9]+)?)[wx])?[^,]*+)")
_PLACEHOLDER = re.compile(
    r"(?:placeholder|lazy-?load|\b(?:blank|spacer|pixel|loading|lazy|transparent|empty|gr[ae]y|1x1)"
    r"[0-9_-]{0,9}\.(?:gif|png|svg))[^/]{0,40}$"
)


def image_url(image: Element, base: str) -> str | None:
    urls = (resolve(url, base) for url in _candidates(image))
    return next((url for url in urls if url and not _PLACEHOLDER.search(url.lower())), None)


def _candidates(image: Element) -> Iterator[str | None]:
    """Yield the addresses that may be the picture's, best first."""
    yield from _largest(image)
    for name in image.attrib:
        if name != "src" and _LAZY.fullmatch(name) and _is_address(value := image.get(name, "")):
            yield value
    if (source := image.get("src")) and not source.startswith("#"):
        yield source
    # The parser takes `source` for a container, so the image may be in it or after it.
    before = next(image.itersiblings(preceding=True), image.getparent())
    if before is not None and before.tag == "source":
        yield from _largest(before)


def _is_address(value: str) -> bool:
    """Tell an address from a flag, such as ``data-lazy="true"``, or from a template."""
    return ("/" in value or "." in value) and "{" not in value


def _largest(element: Element) -> Iterator[str]:
    for name in "data-srcset", "data-lazy-srcset", "srcset":
        if candidates := _CANDIDATE.findall(element.get(name, "")):
            yield max(candidates, key=lambda candidate: float(candidate[1] or 1))[0].rstrip(",")
