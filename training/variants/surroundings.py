"""Put other text beside a story: comments, teasers, galleries and further stories."""

from copy import deepcopy

import numpy as np
from lxml import etree, html

from training.invented.frame import FrameWriter
from training.variants.tree import Variant

LEAST_REWRITTEN = 20  # Shorter texts are the template's labels, and a further story keeps them.


def add_neighbours(variant: Variant, writer: FrameWriter) -> None:
    """Add the boxes that outweigh a short story on real sites."""
    path, choice = variant.path_to(variant.body), variant.random.choice
    # A box within the body's own container is rarer than one beside it.
    last = variant.owner(variant.body[-1])
    after = [*path[:3], *path, last, last]
    for chance, part in (0.3, writer.comments), (0.25, writer.feed), (0.1, writer.blurb_box):
        if variant.maybe(chance):
            variant.add(part(), choice(after), after=True)
    for chance, part in (0.12, writer.notice), (0.04, writer.biography):
        if variant.maybe(chance):
            variant.add(part(), choice([path[0], path[0], last]), after=True)
    for chance, part in (0.05, writer.consent_dialog), (0.07, writer.agreement):
        if variant.maybe(chance):
            variant.add(part(), choice(path[-3:] + path), after=variant.maybe(0.6))
    for chance, part in (0.2, writer.gallery), (0.05, writer.player), (0.04, writer.summary):
        if variant.maybe(chance):
            place = choice([path[0], choice(path[:3]), variant.owner(choice(variant.body[:3]))])
            variant.add(part(), place, after=variant.maybe(0.5))


def interrupt(variant: Variant, writer: FrameWriter) -> None:
    """Put boxes between the paragraphs. The story goes on after them, however large they are."""
    random = variant.random
    for block in random.choices(variant.body, k=random.randint(1, 3)):
        variant.add(random.choice(writer.insets())(), variant.owner(block), after=True)


def add_further_story(variant: Variant, writer: FrameWriter) -> None:
    """Print other text in the story's own markup, as pages with endless scrolling do."""
    blocks = variant.body
    has_headline = variant.headline is not None and variant.maybe(0.65)
    if has_headline:
        blocks = np.append(blocks, variant.headline)
    path = variant.path_to(blocks)
    frame = variant.random.choice([path[0], next((e for e in path if e.tag == "article"), path[0])])
    if frame.tag in ("html", "body", "p") or frame.getparent() is None:
        return
    story, writer = deepcopy(frame), writer.on_another_topic()
    for element in story.iter():
        if element.tag == "h1":
            element.tag = variant.random.choice(["h1", "h1", "h2", "h2", "div"])
        if len((element.text or "").strip()) > LEAST_REWRITTEN:
            element.text = writer.like(element.text or "")
        if len((element.tail or "").strip()) > LEAST_REWRITTEN:
            element.tail = writer.like(element.tail or "")
    story.tail = None
    if not has_headline:
        tag = variant.random.choice(["h1", "h1", "h2", "div"])
        top = f"<{tag}>{writer.words(6, 14)}</{tag}>{writer.some((0.4, writer.byline))}"
        if variant.maybe(0.5):
            story[:0] = html.fragments_fromstring(top)
        else:
            story = _wrapped(story, top)
    if variant.maybe(0.3):
        story = _wrapped(story)
    variant.labels[story] = 0
    frame.addnext(story)


def add_plain_story(variant: Variant, writer: FrameWriter) -> None:
    """Add a story that only its box, its heading and its topic tell from the first one."""
    last = variant.body[-1]
    place = variant.random.choice([variant.owner(last), *variant.path_to(variant.body)[:2]])
    if variant.headline is not None:
        variant.add(writer.plain_story(), place, after=True)


def repeat_headline(variant: Variant, headline: int) -> None:
    """Show the headline a second time, as sticky bars, breadcrumbs and share forms do."""
    decoy = etree.Element(variant.random.choice(["h1", "h2", "div"]))
    decoy.text = variant.blocks.text(headline)
    place = variant.owner(variant.random.randrange(len(variant.blocks)))
    if place.getparent() is not None:
        place.addnext(decoy)


def _wrapped(element: html.HtmlElement, top: str = "") -> html.HtmlElement:
    box = html.fromstring(f"<div>{top}</div>")
    box.append(element)
    return box
