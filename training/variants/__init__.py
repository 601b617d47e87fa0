"""Make more pages of a real one, by changes that leave its labels true."""

from lxml import etree

from training.invented.frame import FrameWriter
from training.variants import layouts, lines, surroundings
from training.variants.tree import Variant

# The chance of each change to the story's layout. A variant has one of them.
LAYOUTS = {
    layouts.keep: 25,
    layouts.shorten: 38,
    layouts.make_list_story: 14,
    layouts.make_ticker: 5,
    layouts.make_accordion: 4,
    layouts.split: 9,
    layouts.split_after_lead: 9,
    layouts.leave_box_open: 3,
    layouts.nest: 1,
    layouts.make_footnotes: 3,
    layouts.add_data: 4,
}


def vary_story(variant: Variant, writer: FrameWriter) -> None:
    """Change what stands around the story, its layout, and the lines among its paragraphs."""
    [layout] = variant.random.choices(list(LAYOUTS), list(LAYOUTS.values()))
    # A further story is hardest to tell beside a short one.
    if variant.maybe(0.35 if layout is layouts.shorten else 0.12):
        surroundings.add_further_story(variant, writer)
    surroundings.add_neighbours(variant, writer)
    if variant.headline is not None and variant.maybe(0.12):
        variant.add(writer.badge_line(), variant.owner(variant.headline), after=True)
    if variant.maybe(0.15):
        surroundings.interrupt(variant, writer)
    layout(variant, writer)
    if layout is layouts.shorten and variant.maybe(0.15):
        surroundings.add_plain_story(variant, writer)
    if variant.maybe(0.6):
        lines.restyle_paragraphs(variant, writer)
    if variant.maybe(0.3 if layout is layouts.shorten else 0.75):
        lines.add_stray_lines(variant, writer)


def vary_frame(variant: Variant) -> None:
    """Change the headline, the menus and what the page declares about itself."""
    root = variant.roots[0]
    if variant.headline is not None:
        if variant.maybe(0.1):
            surroundings.repeat_headline(variant, variant.headline)
        if variant.maybe(0.1):
            variant.erase(variant.headline)
    if variant.maybe(0.5):
        variant.thin()
    if variant.maybe(0.15):
        etree.strip_elements(root, "title", with_tail=False)
    if variant.maybe(0.3):
        etree.strip_elements(root, "meta", "link", "script", with_tail=False)
    elif variant.maybe(0.05):  # Some sites give every page the address of their front page.
        for link in root.iter("link"):
            link.set("href", "/")
