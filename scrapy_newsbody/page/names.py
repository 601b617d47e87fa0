"""What sites call the parts of a page, in class names, ids and roles."""

import re

from scrapy_newsbody.page.tags import name_set

ADVERT = name_set("ad ads adv advert advertisement advertising anzeige werbung sponsor sponsored")
BYLINE = name_set("author authors byline bio avatar gravatar")
CAPTION = name_set("caption figcaption credit cutline legend bildunterschrift")
COMMENTS = name_set("comment comments commentlist kommentare komentarze respond reply disqus")
DIALOG = name_set("cookie cookies consent gdpr cmp privacy modal popup dialog alertdialog")
LEGAL = name_set("footer copyright disclaimer")
PROMOTION = name_set("promo newsletter signup subscribe qrcode qr ewm erweima")
RELATED = name_set("related recommend recommended recirculation teaser trending popular")
TOOLS = name_set("share sharing breadcrumb")

CLUTTER = ADVERT | BYLINE | CAPTION | COMMENTS | DIALOG | LEGAL | PROMOTION | RELATED | TOOLS
GALLERY = name_set("gallery carousel slider slideshow swiper lightbox")
"""A gallery's text is no part of the body, but its pictures belong to the story."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def name_words(name: str) -> list[str]:
    """Split a class or a file name into lower-case words, at changes of case too."""
    return list(map(str.lower, _WORD.findall(name)))
