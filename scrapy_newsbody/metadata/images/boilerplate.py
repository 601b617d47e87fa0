"""Recognise logos, icons, avatars, trackers and banners by an image's own attributes."""

import re
from urllib.parse import unquote

from scrapy_newsbody.page.names import name_words
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.styles import hides
from scrapy_newsbody.page.tags import name_set

# The sides are in pixels. A smaller image is an icon or a tracker, and a flatter one is a banner.
LEAST_SIDE = 50
LEAST_LONG_SIDE = 120
FLATTEST = 6
# A file name as long as this was given to one picture, not to a part of the site's design.
DISTINCTIVE_NAME = 20
LONGEST_ICON_LABEL = 15
_BANNER_SIZES = {(300, 250), (336, 280), (300, 600), (160, 600), (120, 600), (970, 250)}

# A photograph may well be called "arrow" or "logo", so these count only in other formats.
_GRAPHIC_NAMES = name_set(
    """logo icon icons ico favicon btn button sprite badge divider separator arrow spinner
    beacon share emoji bullet"""
)
_NAMES = name_set("avatar gravatar headshot newsletter qrcode ewm erweima")
_FOLDER = re.compile(
    r"/(?:ads?|adv|adverts?|adserver|avatars?|icons?|emojis?|smil(?:ie|ey)s|emoticons|buttons"
    r"|themes|plugins|authors?|autor(?:en|es)?)/"
)
_ALT = re.compile(
    r"^(?:advertisement|anzeige|[广廣]告|(?:\w+ )?(?:avatar|logo|icon))$|二[维維][码碼]|^分享"
)
# Icons have names such as "tick-24x24.png" and "cross_27px.svg". A ratio such as "16x9" is no size.
_NAMED_SIZE = re.compile(r"(?<![0-9a-z])([0-9]{2})(?:x\1|px)\.[a-z]+$")
_DRAWING = re.compile(r"\.svg$|^[^/]*//[^/]*+\D*\.gif$")
_COUNTER = re.compile(r"\.gif\?(?:.*&)?(?:id|uid|pid|ref|url)=")
_PIXELS = re.compile(r"\s*+([0-9]{1,5})(?:px)?\s*+")
_STYLED_SIDE = re.compile(r"(?<![\w-])(width|height) ?: ?([0-9]{1,5})(?:\.[0-9]{1,20})?px")
_BYLINE = re.compile(r"(?:by|von|par|por|di|door|av|af) ", re.IGNORECASE)


def file_name(url: str) -> str:
    return unquote(url.partition("?")[0].rpartition("/")[2])


def is_graphic(url: str) -> bool:
    return file_name(url).lower().endswith((".gif", ".png", ".svg"))


def _declared_sides(image: Element, url: str) -> list[int]:
    """Return the image's width and height in pixels, or those of them that it declares."""
    sides = dict(_STYLED_SIDE.findall(image.get("style", "").lower()))
    for name in "width", "height":
        if match := _PIXELS.fullmatch(image.get(name, "")):
            sides.setdefault(name, match[1])
    # Until it is loaded, a lazy image may have no size.
    least = 2 if _is_lazy(image, url) else 0
    sizes = [int(sides[name]) for name in ("width", "height") if name in sides]
    return [size for size in sizes if size >= least]


def is_boilerplate(image: Element, url: str) -> bool:
    names = name_words(file_name(url))
    is_hidden = "hidden" in image.attrib or hides(image.get("style", "").lower())
    return bool(
        _has_wrong_size(_declared_sides(image, url))
        or not _NAMES.isdisjoint(names)
        or (is_graphic(url) and not _GRAPHIC_NAMES.isdisjoint(names))
        or _FOLDER.search(url.partition("?")[0].lower())
        or _NAMED_SIZE.search(file_name(url))
        or _COUNTER.search(url)
        or _ALT.search(image.get("alt", "").strip().lower())
        or (is_hidden and not _is_lazy(image, url))
    )


def is_ornament(image: Element, url: str, is_figure: bool) -> bool:
    """Return True for a graphic outside the text that has no size, and is no upload or figure."""
    if not is_graphic(url) or _declared_sides(image, url):
        return False
    name = file_name(url).lower()
    is_upload = name.endswith(".png") and (len(name) > DISTINCTIVE_NAME or "upload" in url)
    return not is_upload and (not is_figure or name.endswith(".svg"))


def is_unlabelled_drawing(image: Element, url: str) -> bool:
    """Return True for an icon. A chart has a description, a size, or a number in its URL."""
    if len(image.get("alt", "")) > LONGEST_ICON_LABEL or _declared_sides(image, url):
        return False
    return bool(_DRAWING.search(url.partition("?")[0].lower()))


def is_portrait(alt: str | None, caption: str | None) -> bool:
    """Return True for the author's portrait, whose caption is "By" and then its alt text."""
    byline = _BYLINE.match(caption or "")
    return bool(alt and caption and byline and caption.startswith(alt, byline.end()))


def _is_lazy(image: Element, url: str) -> bool:
    source = image.get("src", "")
    return not source or file_name(source) != file_name(url) or "srcset" in image.attrib


def _has_wrong_size(sides: list[int]) -> bool:
    if len(sides) < 2:
        return any(side < LEAST_SIDE for side in sides)
    width, height = sides
    return (
        min(sides) < LEAST_SIDE
        or max(sides) < LEAST_LONG_SIDE
        or width > FLATTEST * height
        or (width, height) in _BANNER_SIZES
    )
