"""The article's own images, with their captions."""

from typing import TypedDict

from scrapy_newsbody.extraction import tags
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.extraction.whitespace import clean_line
from scrapy_newsbody.render.image_urls import image_url
from scrapy_newsbody.render.urls import base_url


class Image(TypedDict):
    url: str
    alt: str | None
    caption: str | None


def find_images(extraction: Extraction) -> list[Image]:
    return list(place_images(extraction).values())


def place_images(extraction: Extraction) -> dict[int, Image]:
    """Return the images by their nodes in the body's document, in order."""
    document, base = extraction.body.blocks.document, base_url(extraction)
    inside = document.inside(document.mask([extraction.body.node]))[document.opens]
    images: dict[int, Image] = {}
    for node in ((document.tags == tags.IDS["img"]) & inside).nonzero()[0].tolist():
        element = document.elements[node]
        if url := image_url(element, base):
            images[node] = Image(
                url=url, alt=clean_line(element.get("alt", "")) or None, caption=None
            )
    return images
