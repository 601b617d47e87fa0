"""The article's own images, with their captions."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from scrapy_newsbody.metadata.images import furniture
from scrapy_newsbody.metadata.images.captions import Captions
from scrapy_newsbody.metadata.images.sources import image_url
from scrapy_newsbody.metadata.images.surroundings import Surroundings, near_article
from scrapy_newsbody.page.declarations import base_url
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import tag_set
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import LONGEST_URL, absolute

# A graphic that comes more often is a bullet or a rule.
MOST_USES = 2

_MAY_BE_IMAGE = tag_set("img noscript")
_SIZE_AND_FORMAT = re.compile(r"(?:[-_][0-9]{2,4}x[0-9]{2,4})?(?:\.[a-z]{3,4}){1,2}$")


class Image(TypedDict):
    url: str
    alt: str | None
    caption: str | None


def find_images(extraction: Extraction) -> list[Image]:
    """Return the images that can be requested: a page with no address leaves some relative."""
    return [image for image in place_images(extraction).values() if absolute(image["url"], "")]


def place_images(extraction: Extraction) -> dict[int, Image]:
    """Return the images by their nodes in the body's document, in order, each picture once."""
    images: dict[int, Image] = {}
    seen: set[object] = set()
    for node, image in _own_images(extraction):
        keys = image["url"], (_identity(image["url"]), image["alt"])
        if seen.isdisjoint(keys):
            images[node] = image
        seen.update(keys)
    return images


def _own_images(extraction: Extraction) -> Iterator[tuple[int, Image]]:
    content = extraction.body
    if not len(nodes := near_article(extraction, _MAY_BE_IMAGE)):
        return
    base = base_url(extraction.headline.declared)
    around = Surroundings(extraction, nodes, base)
    found = {
        index: picture
        for index in (~around.foreign).nonzero()[0].tolist()
        if (picture := _picture(content.blocks.document.elements[nodes[index]], base))
    }
    captions = Captions(content, nodes[list(found)])
    # It is often a logo, so it only vouches for an image that shows.
    social = _identity(next(extraction.headline.declared.meta(["og:image"], LONGEST_URL), ""))
    uses = Counter(url for _, url in found.values())
    for index, (element, url) in found.items():
        alt, caption = clean_line(element.get("alt", "")) or None, captions.of(nodes[index])
        in_figure, amid_text = around.in_figure[index], around.amid_text[index]
        if around.leads_away[index]:
            is_own = caption or (in_figure and amid_text)
        else:
            is_figure = bool(caption or in_figure)
            is_own = amid_text or not furniture.is_ornament(element, url, is_figure)
            is_repeated = uses[url] > MOST_USES and furniture.is_graphic(url)
            if not is_figure and (is_repeated or furniture.is_unlabelled_drawing(element, url)):
                continue
        if (is_own or _identity(url) == social) and not furniture.is_portrait(alt, caption):
            yield int(nodes[index]), Image(url=url, alt=alt, caption=caption)


def _picture(element: Element, base: str) -> tuple[Element, str] | None:
    """Return the ``img`` of an ``img`` or ``noscript`` and its URL, if it is a picture."""
    image = next(element.iter("img"), None)
    if image is None or not (url := image_url(image, base)) or furniture.is_furniture(image, url):
        return None
    if image is not element:
        twins = element.getprevious(), element.getnext()
        if any(twin is not None and twin.tag == "img" and image_url(twin, base) for twin in twins):
            return None
        if not image.get("alt") and not _SIZE_AND_FORMAT.search(furniture.file_name(url).lower()):
            return None  # a tracker
    return image, url


def _identity(url: str) -> str:
    """Return what a picture's URLs share, in whatever folder, size and format it comes."""
    name = _SIZE_AND_FORMAT.sub("", furniture.file_name(url))
    return name if len(name) >= furniture.DISTINCTIVE_NAME and any(map(str.isdigit, name)) else url
