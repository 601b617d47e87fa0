"""Turn a story's page into a listing of the same site."""

import numpy as np
from lxml import etree

from training.invented.frame import FrameWriter
from training.variants.tree import Variant, remove

PATHS = ["/", "/news/", "/news/page/27/", "/2019/03/15/", "/2018/", "/tag/sea", "/shop/sea-boots"]


def make_listing(variant: Variant, writer: FrameWriter) -> bool:
    """Put a section's name and teasers in the story's place. Return False if that fails."""
    headline, body, root = variant.headline, variant.body, variant.roots[0]
    if headline is None or headline >= body[0]:
        return False
    name = writer.words(1, 3)
    markup = f"<h1>{name}</h1>" * variant.maybe(0.7) + writer.listing()
    listing = variant.add(markup, variant.owner(headline), after=False)
    frame = variant.path_to(np.append(body, headline))[0]
    if frame.tag not in ("html", "body"):
        frame.addprevious(listing)
        remove(frame)
    for block in range(headline, body[-1] + 1):
        variant.erase(block)

    etree.strip_elements(root, "meta", "link", "script", with_tail=False)
    for title in root.iter("title"):
        title.text = f"{name} | {writer.words(1, 2)}" if variant.maybe(0.7) else writer.words(2, 7)
    if variant.maybe(0.4):
        etree.SubElement(root, "link", rel="canonical", href=variant.random.choice(PATHS))
    if variant.maybe(0.3):
        etree.SubElement(root, "meta", property="og:type", content="website")
    return listing.getroottree().getroot() in variant.roots
