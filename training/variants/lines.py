"""Set stray lines among a story's paragraphs, and make real paragraphs look like such lines."""

from html import escape

from lxml import etree, html

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.whitespace import clean_line
from training.invented import phrases
from training.invented.frame import FrameWriter
from training.invented.lines import Lines
from training.invented.writer import LOOSE
from training.variants.tree import Variant

SHORTEST_RESTYLED = 60


def add_stray_lines(variant: Variant, writer: FrameWriter) -> None:
    body, random = variant.body, variant.random
    if variant.maybe(0.3):
        _insert(variant, body[0], writer.opening_lines(), 0, after=False)
    for _ in range(random.choice([0, 1, 1, 2, 3]) if len(body) > 1 else 0):
        _insert(variant, random.choice(body[:-1]), writer.middle_lines(), 0)
    for _ in range(random.choice([0, 1, 1, 2])):
        _insert(variant, body[-1], writer.closing_lines(), 0)


def restyle_paragraphs(variant: Variant, writer: FrameWriter) -> None:
    """Give the body short lines, links, emphasis and pictures, so that none marks a stray line."""
    body, random = variant.body, variant.random
    if len(body) > 3 and variant.maybe(0.5):
        subheading = writer.subheadings()
        for block in random.sample(list(body[1:-1]), min(random.randint(1, 3), len(body) - 2)):
            _insert(variant, block, subheading, 1, after=False)
    if variant.maybe(0.2):
        _insert(variant, random.choice(body), lambda mark_up: mark_up(writer.phrase("body")), 1)
    if variant.maybe(0.2):
        place = random.choice([body[-1], random.choice(body)])
        _insert(variant, place, writer.short_list, 1)
    paragraphs = [p for p in variant.paragraphs() if _opening_length(p) >= SHORTEST_RESTYLED]
    for paragraph in random.sample(paragraphs, min(len(paragraphs), random.randint(0, 2))):
        _restyle(variant, paragraph, writer)


def _opening_length(paragraph: Element) -> int:
    return len(clean_line(paragraph.text or ""))


def _restyle(variant: Variant, paragraph: Element, writer: FrameWriter) -> None:
    random, text = variant.random, clean_line(paragraph.text or "") + writer.gap
    if variant.maybe(0.3):
        picture = random.choice(["<p><img></p>", "<div><img></div>", "<figure><img></figure>"])
        paragraph.addprevious(html.fromstring(picture))
        return
    start = random.randrange(len(text) // 2)
    stop = random.randrange(start + 10, min(len(text), start + 70))
    before, middle, after = map(escape, (text[:start], text[start:stop], text[stop:]))
    linked = writer.mostly_linked(text)
    text, tag = escape(text), random.choice(["em", "strong"])
    forms = [
        linked,
        linked,
        f'{before}<a href="/a">{middle}</a>{after}',
        f'{before}<a href="/a">{middle}</a>{after}',
        f"<{tag}>{text}</{tag}>",
        f"<b>{writer.name()}:</b> {text}",
        f"{writer.words(1, 1).upper()} ({random.choice(phrases.AGENCIES)}) - {text}",
        f"{random.choice(phrases.BULLETS)} {text}",
    ]
    restyled = html.fromstring(f"<p>{random.choice(forms)}</p>")
    paragraph.text = restyled.text
    paragraph[:0] = list(restyled)
    variant.labels[paragraph] = 1


def _insert(variant: Variant, block: int, lines: Lines, label: int, *, after: bool = True) -> None:
    """Put *lines* after or before a block, in the markup of that block."""
    owner, wrapper = variant.owner(block), variant.wrapper(block)
    has_own_element = wrapper is not None and (wrapper is owner or wrapper in owner.iterancestors())
    place = owner if has_own_element else _line_break_beside(variant, block, after=after)
    if place is None or place.getparent() is None or place.tag not in ("p", "div", "br"):
        return

    def paragraph(line: str) -> str:
        if has_own_element:
            name = escape(owner.get("class", ""))
            return f'<{owner.tag} class="{name}">{line}</{owner.tag}>'
        variant.line_labels[clean_line(html.fromstring(f"<p>{line}</p>").text_content())] = label
        return f"<br>{line}<br>"

    holder = html.fragment_fromstring(lines(paragraph), create_parent=LOOSE)
    variant.labels |= dict.fromkeys(holder, label)
    if after and has_own_element:
        holder.tail, place.tail = place.tail, None
        place.addnext(holder)
    else:
        place.addprevious(holder)
    etree.strip_tags(holder.getparent(), LOOSE)


def _line_break_beside(variant: Variant, block: int, *, after: bool) -> Element | None:
    """Return the ``br`` that ends a block, or the one before it."""
    blocks = variant.blocks
    slot = blocks.stops[block] if after else blocks.starts[block] - 1
    element = variant.elements[variant.document.holders[slot]]
    return element if element.tag == "br" else None
