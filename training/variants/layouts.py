"""Set a story's own paragraphs in another layout. All of them stay part of the body."""

from copy import deepcopy

from lxml import etree, html

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.whitespace import clean_line
from training.invented.frame import FrameWriter
from training.labels import UNKNOWN
from training.variants.tree import Variant

SHORT_STORY_SIZES = [60, 120, 200, 200, 300, 500, 900]
MOST_NESTED = 60
BOX_NAMES = ["", "ad", "cta", "image", "related", "promo", "newsletter"]
ENTRY_NAMES = ["item", "card", "slide", "gallery-slide", "list-item", "product", "c7", ""]
PICTURE_FIRST_NAMES = ["item", "card", "c7", ""]
TICKER_NAMES = ["live", "ticker", "timeline", "event", "post", "update", "c5", "embed"]
ACCORDION_NAMES = ["accordion", "faq", "toggle", "collapsible", "expander", "c6"]
ACCORDION_TITLES = [
    "<summary>{}</summary>",
    "<summary><span>{}</span></summary>",
    "<h3><button>{}</button></h3>",
    "<h2><button><span>{}</span></button></h2>",
    '<h4><a href="#panel">{}</a></h4>',
    '<div><a href="#panel">{}</a></div>',
    '<div role="button"><span>{}</span></div>',
    "<div><strong>{}</strong></div>",
]
FEWEST_ENTRY_PARAGRAPHS = 6


def keep(variant: Variant, writer: FrameWriter) -> None:
    """Leave the layout as it is."""


def shorten(variant: Variant, writer: FrameWriter) -> None:
    """Keep only the opening. The corpus has few stories that any comment outweighs."""
    sizes = variant.blocks.plain_sizes[variant.body].cumsum()
    enough = sizes.searchsorted(variant.random.choice(SHORT_STORY_SIZES))
    for block in variant.body[enough + 1 :]:
        variant.erase(block)


def make_list_story(variant: Variant, writer: FrameWriter) -> None:
    """Set the paragraphs after an introduction as entries, which look much like teasers."""
    if not (entries := _entries(variant)):
        return
    random = variant.random
    name, tag = random.choice(ENTRY_NAMES), random.choice(["div", "li", "section"])
    is_boxed, has_text_box = variant.maybe(0.65), variant.maybe(0.5)
    heading, picture = writer.entry_heading(is_boxed=is_boxed), writer.entry_picture()
    whole = etree.Element("ol" if tag == "li" else "div", {"class": f"{name}s"})
    if is_boxed:
        entries[0][0].addprevious(whole)
    for number, texts in enumerate(entries, 1):
        title, *pictures = html.fragments_fromstring(heading(number) + picture)
        variant.labels |= {title: 1} | dict.fromkeys(pictures, 0)
        top = [*pictures, title] if name in PICTURE_FIRST_NAMES else [title, *pictures]
        if is_boxed:
            entry = etree.SubElement(whole, tag, {"class": name})
            entry.extend(top)
            box = etree.SubElement(entry, "div", {"class": "text"}) if has_text_box else entry
            box.extend(texts)
        else:
            for element in top:
                texts[0].addprevious(element)
    _maybe_move_out(variant, whole)


def make_ticker(variant: Variant, writer: FrameWriter) -> None:
    """Set the paragraphs after an introduction as timed entries, in markup of their own."""
    if not (entries := _entries(variant)):
        return
    random = variant.random
    name, text_tag = random.choice(TICKER_NAMES), random.choice(["p", "div", "div"])
    whole, entry_markup = writer.ticker(name)
    ticker = html.fromstring(whole)
    entries[0][0].addprevious(ticker)
    [entry_list] = ticker.xpath("descendant-or-self::*[@data-entries]")
    for texts in entries:
        entry = html.fromstring(entry_markup())
        entry_list.append(entry)
        variant.labels |= {entry: UNKNOWN} | dict.fromkeys(entry.xpath(".//*[@data-title]"), 1)
        for text in texts:
            text.tag, text.tail = text_tag, None
            text.attrib.clear()
            text.set("class", f"{name}-text")
            variant.labels[text] = 1
        entry.xpath("descendant-or-self::*[@data-texts]")[0].extend(texts)
    if variant.maybe(0.3):
        variant.restyle(ticker)
    _maybe_move_out(variant, ticker)


def make_accordion(variant: Variant, writer: FrameWriter) -> None:
    """Set the paragraphs after an introduction as panels, each under a title that opens it."""
    if not (entries := _entries(variant)):
        return
    random = variant.random
    form, name = random.choice(ACCORDION_TITLES), random.choice(ACCORDION_NAMES)
    tag = "details" if "summary" in form else "div"
    ending = random.choice(["", "?"])
    whole = etree.Element("div", {"class": name})
    entries[0][0].addprevious(whole)
    for texts in entries:
        title = html.fromstring(form.format(writer.words(1, 9) + ending))
        title.set("class", f"{name}-title")
        variant.labels[title] = 1
        item = etree.SubElement(whole, tag, {"class": f"{name}-item"})
        item.append(title)
        etree.SubElement(item, "div", {"class": f"{name}-content"}).extend(texts)


def make_footnotes(variant: Variant, writer: FrameWriter) -> None:
    """Turn the last paragraphs into numbered notes."""
    paragraphs, random = variant.paragraphs(), variant.random
    if len(paragraphs) < FEWEST_ENTRY_PARAGRAPHS:
        return
    notes = paragraphs[-random.randint(1, len(paragraphs) // 2) :]
    box = etree.Element("div", {"class": random.choice(["footnotes", "notes", "c9"])})
    if is_boxed := variant.maybe(0.5):
        notes[0].addprevious(box)
    form, is_linked = random.choice(["[{}]", "({})", "{}.", "*"]), variant.maybe(0.5)
    for number, note in enumerate(notes, 1):
        text = clean_line("".join(note.itertext()))[: random.randint(40, 200)]
        note.clear(keep_tail=True)
        mark = etree.SubElement(note, "a", {"href": "#r"} if is_linked else {})
        mark.text, mark.tail = form.format(number), f" {text}, {random.randint(1950, 2025)}"
        variant.labels[note] = 1
        if is_boxed:
            box.append(note)


def add_data(variant: Variant, writer: FrameWriter) -> None:
    """Add a long table, or panels of lists, which have no sentences and yet are body."""
    if paragraphs := variant.paragraphs():
        place = variant.random.choice([paragraphs[-1], variant.random.choice(paragraphs)])
        data = writer.either(writer.data_table, writer.list_panels)()
        variant.labels[variant.add(data, place, after=True)] = 1


def split(variant: Variant, writer: FrameWriter) -> None:
    """Go on in copies of the body's container. Unlike a further story, they have no headline."""
    random = variant.random
    cuts, levels = random.choices(variant.body, k=random.randint(1, 3)), random.randint(1, 3)
    subheading = random.choice(["h2", "h3", "h4", "h5"]) * variant.maybe(0.4)
    for paragraph in map(variant.owner, sorted(set(cuts), reverse=True)):
        boxes = list(paragraph.iterancestors())[:-2][:levels]
        if paragraph.tag != "p" or paragraph.getprevious() is None or not boxes:
            continue
        rest = [paragraph, *paragraph.itersiblings()]
        if subheading:
            rest.insert(0, html.fromstring(f"<{subheading}>{writer.words(1, 5)}</{subheading}>"))
            variant.labels[rest[0]] = 1
        for box in boxes:
            twin = deepcopy(box)
            twin.text = twin.tail = None
            del twin[:]
            twin.extend(rest)
            rest = [twin]
        boxes[-1].addnext(rest[0])
        if variant.maybe(0.7):
            variant.add(random.choice(writer.insets())(), boxes[-1], after=True)


def split_after_lead(variant: Variant, writer: FrameWriter) -> None:
    """Give the first paragraphs a container of their own, with a large widget after it."""
    paragraphs, random = variant.paragraphs(), variant.random
    if len(paragraphs) < 3:
        return
    lead = paragraphs[: random.choice([1, 1, 1, 2])]
    box = etree.Element("div", {"class": random.choice(["", "lead", "first", "text", "c2"])})
    parent = lead[0].getparent()
    is_inside = parent is None or parent.tag == "body" or variant.maybe(0.4)
    (lead[0] if is_inside or parent is None else parent).addprevious(box)
    box.extend(lead)
    if is_inside and variant.maybe(0.7):
        rest = etree.Element("div", {"class": random.choice(["", "more", "text", "c4"])})
        rest.extend(list(box.itersiblings()))
        box.addnext(rest)
        if variant.maybe(0.3):  # One long section under a subheading is no further story.
            rest.insert(0, html.fromstring(f"<h2>{writer.words(2, 7)}</h2>"))
            variant.labels[rest[0]] = 1
            return
    if variant.maybe(0.85):
        variant.add(writer.widget(), random.choice([box, lead[-1]]), after=True)


def leave_box_open(variant: Variant, writer: FrameWriter) -> None:
    box = _enclose_rest(variant, variant.random.choice(variant.body), "div", BOX_NAMES)
    if len(box) and variant.maybe(0.6):  # The box starts with what it was meant to hold.
        variant.add(
            writer.either(writer.notice, writer.advert, writer.figure)(), box[0], after=False
        )


def nest(variant: Variant, writer: FrameWriter) -> None:
    tag = variant.random.choice(["div", "div", "font", "span"])
    for block in variant.body[:MOST_NESTED]:
        _enclose_rest(variant, block, tag, [""])


def _entries(variant: Variant) -> list[list[Element]]:
    """Group the paragraphs after an introduction. A story with too few has no entries."""
    paragraphs = variant.paragraphs()
    if len(paragraphs) < FEWEST_ENTRY_PARAGRAPHS:
        return []
    start, length = variant.random.randint(1, 3), variant.random.choice([1, 1, 2, 3])
    return [paragraphs[n : n + length] for n in range(start, len(paragraphs), length)]


def _maybe_move_out(variant: Variant, entries: Element) -> None:
    """Some sites put the entries after the introduction's container, and not in it."""
    frame = entries.getparent()
    if frame is not None and frame.tag not in ("html", "body") and variant.maybe(0.25):
        frame.addnext(entries)


def _enclose_rest(variant: Variant, block: int, tag: str, names: list[str]) -> Element:
    """Put what follows a paragraph into a box, as happens where a site does not close one."""
    paragraph = variant.owner(block)
    box = etree.Element(tag, {"class": variant.random.choice(names)})
    if paragraph.tag == "p":
        box.extend(list(paragraph.itersiblings()))
        paragraph.addnext(box)
    return box
