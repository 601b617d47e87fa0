"""Choose the article's own images, and give each its caption."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from scrapy_newsbody.metadata.images import boilerplate
from scrapy_newsbody.metadata.images.captions import Captions
from scrapy_newsbody.metadata.images.sources import image_url
from scrapy_newsbody.metadata.images.surroundings import Surroundings, near_article
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import tag_set
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import LONGEST_URL, absolute

# A graphic that is used more often than this is a bullet or a divider.
MOST_USES = 2

_MAY_BE_IMAGE = tag_set("img noscript")
_SIZE_AND_FORMAT = re.compile(r"(?:[-_][0-9]{2,4}x[0-9]{2,4})?(?:\.[a-z]{3,4}){1,2}$")


class Image(TypedDict):
    """An entry of ``Article.images``."""

    url: str
    alt: str | None
    caption: str | None


def find_images(extraction: Extraction) -> list[Image]:
    """Return the images with absolute URLs. On a page with no URL, some stay relative."""
    return [image for image in place_images(extraction).values() if absolute(image["url"], "")]


def place_images(extraction: Extraction) -> dict[int, Image]:
    """Map nodes of the body's document to their images, in order and without repeats."""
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
    base = extraction.declared.base_url
    around = Surroundings(extraction, nodes, base)
    found = {
        index: picture
        for index in (~around.foreign).nonzero()[0].tolist()
        if (picture := _picture(content.blocks.document.elements[nodes[index]], base))
    }
    captions = Captions(content, nodes[list(found)])
    # The og:image is often a logo, so it only confirms an image that the page shows.
    social = _identity(next(extraction.declared.meta(["og:image"], LONGEST_URL), ""))
    uses = Counter(url for _, url in found.values())
    for index, (element, url) in found.items():
        alt, caption = clean_line(element.get("alt", "")) or None, captions.of(nodes[index])
        in_figure, amid_text = around.in_figure[index], around.amid_text[index]
        if around.leads_away[index]:
            is_own = caption or (in_figure and amid_text)
        else:
            is_figure = bool(caption or in_figure)
            is_own = amid_text or not boilerplate.is_ornament(element, url, is_figure)
            is_repeated = uses[url] > MOST_USES and boilerplate.is_graphic(url)
            if not is_figure and (is_repeated or boilerplate.is_unlabelled_drawing(element, url)):
                continue
        if (is_own or _identity(url) == social) and not boilerplate.is_portrait(alt, caption):
            yield int(nodes[index]), Image(url=url, alt=alt, caption=caption)


def _picture(element: Element, base: str) -> tuple[Element, str] | None:
    """Return the ``img`` of an ``img`` or ``noscript`` and its URL, if it is a picture."""
    image = next(element.iter("img"), None)
    if (
        image is None
        or not (url := image_url(image, base))
        or boilerplate.is_boilerplate(image, url)
    ):
        return None
    if image is not element:
        beside = element.getprevious(), element.getnext()
        if any(one is not None and one.tag == "img" and image_url(one, base) for one in beside):
            return None  # The noscript only repeats the image beside it.
        if not image.get("alt") and not _SIZE_AND_FORMAT.search(boilerplate.file_name(url).lower()):
            return None  # This is a tracking pixel.
    return image, url


def _identity(url: str) -> str:
    """Return a key that is the same for all the folders, sizes and formats of one picture."""
    name = _SIZE_AND_FORMAT.sub("", boilerplate.file_name(url))
    return (
        name if len(name) >= boilerplate.DISTINCTIVE_NAME and any(map(str.isdigit, name)) else url
    )
