"""The one picture that stands for the story."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from scrapy_newsbody.metadata.images import furniture
from scrapy_newsbody.metadata.images.choice import find_images
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.names import name_words
from scrapy_newsbody.page.site import Site
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import LONGEST_URL, absolute

# A site's own image has a name such as "courier_social_v2", and no date or ID in its address.
MOST_WORDS = 4

_META_NAMES = ("og:image", "og:image:url", "twitter:image", "twitter:image:src")
_SHARING_NAMES = name_set(
    "og opengraph social sociallogo share sharing facebook fb twitter standard"
)
_DATE_OR_ID = re.compile(r"(?<![0-9x])[0-9]{3,}+(?!x[0-9])")
_DESIGN_FOLDER = re.compile(r"/(?:themes?|icons?|logos?|avatars?)/")
_STAND_IN = re.compile(
    r"(?:[a-z]+[-_]){0,2}(?:default|fallback|placeholder|blank|(?:fav)?icon)(?![a-z])",
    re.IGNORECASE,
)


def find_lead_image(
    extraction: Extraction, declared: Declarations, base: str
) -> Sourced[str | None]:
    """Return the picture that the page offers for sharing, unless that is the site's own."""
    logos = {absolute(url, base) for url in _logos(declared)}
    for address, source in _candidates(extraction, declared):
        url = absolute(address, base)
        if url and url not in logos and not _is_site_image(url, declared.site):
            return Sourced(url, source)
    return Sourced(None, None)


def _candidates(extraction: Extraction, declared: Declarations) -> Iterator[tuple[str, str]]:
    yield from ((url, "meta tag") for url in declared.meta(_META_NAMES, LONGEST_URL))
    yield from ((_url_of(image), "JSON-LD") for image in declared.linked_values("image"))
    yield from ((image["url"], "first image") for image in find_images(extraction)[:1])


def _is_site_image(url: str, site: Site) -> bool:
    address, name = urlsplit(url), furniture.file_name(url).rpartition(".")[0]
    words = name_words(name)
    if _DESIGN_FOLDER.search(address.path) or _STAND_IN.match(name) or "logo" in words:
        return True
    if _DATE_OR_ID.search(address.path + address.query):
        return False
    is_named_so = any(word in _SHARING_NAMES or site.is_named(word) for word in words)
    return address.path in ("", "/") or (is_named_so and len(words) <= MOST_WORDS)


def _logos(declared: Declarations) -> Iterator[str]:
    for relation in "icon", "apple-touch-icon", "apple-touch-icon-precomposed":
        yield from declared.links(relation)
    for publisher in declared.linked_values("publisher"):
        if isinstance(publisher, dict):
            yield from map(_url_of, declared.graph.values(publisher, "logo"))


def _url_of(image: object) -> str:
    """JSON-LD gives an image as its URL, or as an object that has one."""
    url = image.get("url") or image.get("contentUrl") if isinstance(image, dict) else image
    return url if isinstance(url, str) else ""
