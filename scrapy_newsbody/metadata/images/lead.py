"""Read the lead image, which is the one picture that stands for the story."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.images import boilerplate
from scrapy_newsbody.metadata.images.choice import find_images
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.jsonld import url_of
from scrapy_newsbody.page.names import name_words
from scrapy_newsbody.page.site import SiteName
from scrapy_newsbody.page.tags import name_set
from scrapy_newsbody.urls import LONGEST_URL, Address, absolute

# A site's own image has a name such as "courier_social_v2", and no date or ID in its address.
MOST_WORDS = 4

_META_NAMES = ("og:image", "og:image:url", "twitter:image", "twitter:image:src")
_URL_KEYS = ("url", "contentUrl")
_SHARING_NAMES = name_set(
    "og opengraph social sociallogo share sharing facebook fb twitter standard"
)
_DATE_OR_ID = re.compile(r"(?<![0-9x])[0-9]{3,}+(?!x[0-9])")
_DESIGN_FOLDER = re.compile(r"/(?:themes?|icons?|logos?|avatars?)/")
_STAND_IN = re.compile(
    r"(?:[a-z]+[-_]){0,2}(?:default|fallback|placeholder|blank|(?:fav)?icon)(?![a-z])",
    re.IGNORECASE,
)


def read_lead_image(page: Evidence) -> Iterator[Sourced[str]]:
    """Yield the pictures that the page offers for sharing, except for the site's own."""
    logos = {absolute(url, page.declared.base_url) for url in _logos(page.declared)}
    for address, source in _candidates(page):
        url = absolute(address, page.declared.base_url)
        if url and url not in logos and not _is_site_image(url, page.declared.site):
            yield Sourced(url, source)


def _candidates(page: Evidence) -> Iterator[tuple[str, str]]:
    declared = page.declared
    yield from ((url, "meta tag") for url in declared.meta(_META_NAMES, LONGEST_URL))
    yield from ((url_of(one, _URL_KEYS), "JSON-LD") for one in declared.linked_values("image"))
    yield from ((image["url"], "first image") for image in find_images(page.extraction)[:1])


def _is_site_image(url: str, site: SiteName) -> bool:
    path, name = Address.exact(url).path, boilerplate.file_name(url).rpartition(".")[0]
    words = name_words(name)
    if _DESIGN_FOLDER.search(path) or _STAND_IN.match(name) or "logo" in words:
        return True
    if _DATE_OR_ID.search(path + url.partition("?")[2]):
        return False
    is_named_so = any(word in _SHARING_NAMES or site.is_named(word) for word in words)
    return not path or (is_named_so and len(words) <= MOST_WORDS)


def _logos(declared: Declarations) -> Iterator[str]:
    for relation in "icon", "apple-touch-icon", "apple-touch-icon-precomposed":
        yield from declared.links(relation)
    for publisher in declared.linked_values("publisher"):
        if isinstance(publisher, dict):
            yield from (url_of(one, _URL_KEYS) for one in declared.graph.values(publisher, "logo"))
