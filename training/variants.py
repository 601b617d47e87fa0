"""Change a real page in ways that leave its labels true, to make more pages of it."""

from collections import defaultdict
from copy import deepcopy
from random import Random
from string import ascii_letters, digits

import numpy as np
from lxml import etree, html

from scrapy_newsbody.page.arrays import Floats, Ints
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.stages.clusters.pruning import Clusters
from training.invented.frame import FrameWriter
from training.invented.writer import sentences_of

FLASH_SIZES = [60, 120, 200, 300, 500, 900]
MOST_NESTED = 60
BOX_NAMES = ["", "ad", "cta", "image", "related"]
FOLD_NAMES = ["more", "collapse", "hidden", "hide-text", "c3", ""]
GENERATED_NAMES = ["{}", "css-{}", "sc-{}", "jsx-{}", "svelte-{}", "styles_root__{}", "tw-{} flex"]
LEAST_REWRITTEN = 20
ENTRY_NAMES = ["item", "card", "slide", "gallery-slide", "list-item", "product", "c7", ""]
FEWEST_ENTRY_PARAGRAPHS = 6


class Variant:
    """Changes *roots*, a second parse of the page that *clusters* were made of."""

    def __init__(
        self, clusters: Clusters, targets: Floats, roots: list[Element], random: Random
    ) -> None:
        self.roots, self.random = roots, random
        self.added: set[Element] = set()
        """New elements, none of which is body."""
        self.subheadings: set[Element] = set()
        """New elements that are."""
        self._blocks, self._headline = clusters.blocks, clusters.headline.block
        self._document = document = clusters.blocks.document
        copies = dict(zip(_all(document.roots), _all(roots), strict=True))
        self._elements = [copies.get(element, roots[0]) for element in document.elements]
        self._body = (targets > 0.5).nonzero()[0]
        sentences = sentences_of([self._blocks.text(block) for block in self._body])
        self._writer = FrameWriter(sentences, random) if len(sentences) > 2 else None

    def vary(self) -> None:
        if len(self._body):
            self._vary_story()
        if self._headline is not None:
            if self._maybe(0.1):
                self._repeat_headline(self._headline)
            if self._maybe(0.1):
                self._erase(self._headline)
        if self._maybe(0.5):
            self._thin()
        if self._maybe(0.15):
            etree.strip_elements(self.roots[0], "title", with_tail=False)
        if self._maybe(0.3):
            etree.strip_elements(self.roots[0], "meta", "link", "script", with_tail=False)
        elif self._maybe(0.05):  # Some sites give every page the address of their front page.
            for link in self.roots[0].iter("link"):
                link.set("href", "/")

    def make_front(self) -> bool:
        """Put a section's name and a feed in the story's place, and tell whether it worked."""
        writer, headline = self._writer, self._headline
        if writer is None or headline is None or headline >= self._body[0]:
            return False
        name, place = writer.words(1, 2), self._owner(headline)
        feed = f"<p>{writer.text(1, 2)}</p>" * self._maybe(0.3) + writer.feed(6, 25)
        feed = feed if self._maybe(0.65) else writer.repeat(2, 6, writer.link_list)
        feed += writer.some((0.4, writer.pager))
        self._add(f"<h1>{name}</h1>" * self._maybe(0.7) + feed, place, after=False)
        frame = self._path_to(np.append(self._body, headline))[0]
        [front] = self.added
        if frame.tag not in ("html", "body"):
            frame.addprevious(front)
            _remove(frame)
        for block in range(headline, self._body[-1] + 1):
            self._erase(block)
        etree.strip_elements(self.roots[0], "meta", "link", "script", with_tail=False)
        for title in self.roots[0].iter("title"):
            title.text = (
                f"{name} | {writer.words(1, 2)}" if self._maybe(0.7) else writer.words(2, 7)
            )
        if self._maybe(0.4):
            path = self.random.choice(["/", "/news/", "/news/page/27/", "/2019/03/15/", "/tag/sea"])
            etree.SubElement(self.roots[0], "link", rel="canonical", href=path)
        if self._maybe(0.3):
            etree.SubElement(self.roots[0], "meta", property="og:type", content="website")
        return front.getroottree().getroot() in self.roots

    def _vary_story(self) -> None:
        if self._writer and self._maybe(0.16):
            self._add_further_story(self._writer)
        if self._writer:
            self._add_neighbours(self._writer)
        if self._writer and self._maybe(0.15):
            self._interrupt(self._writer)
        if self._maybe(0.45):
            self._shorten()
        elif self._writer and self._maybe(0.3):
            self._make_list_story(self._writer)
        elif self._writer and self._maybe(0.25):
            self._split(self._writer)
        elif self._maybe(0.25):
            self._regroup()
        elif self._maybe(0.15):
            self._swallow(self.random.choice(self._body), "div", self.random.choice(BOX_NAMES))
        elif self._maybe(0.25):
            name = self.random.choice(FOLD_NAMES)
            self._swallow(self.random.choice(self._body), "div", name).set("hidden", "")
        elif self._maybe(0.1):
            tag = self.random.choice(["div", "div", "font", "span"])
            for block in self._body[:MOST_NESTED]:
                self._swallow(block, tag, "")

    def _add_neighbours(self, writer: FrameWriter) -> None:
        """Put beside the story what outweighs a short one on real sites."""
        path = self._path_to(self._body)
        # A box that stands within the body's own container is rarer than one beside it.
        last = self._owner(self._body[-1])
        after = [*path[:3], *path, last, last]
        for chance, part in (0.4, writer.comments), (0.25, writer.feed), (0.05, writer.blurb_box):
            if self._maybe(chance):
                self._add(part(), self.random.choice(after), after=True)
        for chance, part in (0.07, writer.consent_dialog), (0.08, writer.agreement):
            if self._maybe(chance):
                self._add(part(), self.random.choice(path[-3:] + path), after=self._maybe(0.6))
        for chance, part in (0.18, writer.gallery), (0.05, writer.player), (0.04, writer.summary):
            if self._maybe(chance):
                place = self.random.choice(
                    [path[0], self._owner(self.random.choice(self._body[:3]))]
                )
                self._add(part(), place, after=self._maybe(0.5))

    def _interrupt(self, writer: FrameWriter) -> None:
        """Put boxes between the paragraphs. The story goes on after them, however large."""
        for block in self.random.choices(self._body, k=self.random.randint(1, 3)):
            self._add(self.random.choice(writer.insets())(), self._owner(block), after=True)

    def _make_list_story(self, writer: FrameWriter) -> None:
        """Set the paragraphs after an introduction as entries, which look much like teasers."""
        owners = dict.fromkeys(map(self._owner, self._body))
        paragraphs = [p for p in owners if p.tag == "p" and p.find(".//p") is None]
        if len(paragraphs) < FEWEST_ENTRY_PARAGRAPHS:
            return
        start, length = self.random.randint(1, 3), self.random.randint(1, 3)
        entries = [paragraphs[n : n + length] for n in range(start, len(paragraphs), length)]
        name, tag = self.random.choice(ENTRY_NAMES), self.random.choice(["div", "li", "section"])
        is_boxed, has_text_box = self._maybe(0.65), self._maybe(0.5)
        heading, picture = writer.entry_heading(is_boxed=is_boxed), writer.entry_picture()
        whole = etree.Element("ol" if tag == "li" else "div", {"class": f"{name}s"})
        if is_boxed:
            entries[0][0].addprevious(whole)
        for number, texts in enumerate(entries, 1):
            top = html.fragments_fromstring(heading(number) + picture)
            self.subheadings.add(top[0])
            self.added.update(top[1:])
            if is_boxed:
                entry = etree.SubElement(whole, tag, {"class": name})
                entry.extend(top)
                box = etree.SubElement(entry, "div", {"class": "text"}) if has_text_box else entry
                box.extend(texts)
            else:
                for element in top:
                    texts[0].addprevious(element)
        frame = whole.getparent()
        if frame is not None and frame.tag not in ("html", "body") and self._maybe(0.25):
            frame.addnext(whole)

    def _add_further_story(self, writer: FrameWriter) -> None:
        """Print other text in the story's own markup, as endless pages do."""
        has_headline = self._headline is not None and self._maybe(0.8)
        blocks = np.append(self._body, self._headline) if has_headline else self._body
        frame = self._path_to(blocks)[0]
        if frame.tag in ("html", "body", "p") or frame.getparent() is None:
            return
        story, writer = deepcopy(frame), writer.on_another_topic()
        for element in story.iter():
            if element.tag == "h1":
                element.tag = self.random.choice(["h1", "h1", "h2", "h2", "div"])
            if len((element.text or "").strip()) > LEAST_REWRITTEN:
                element.text = writer.like(element.text or "")
            if len((element.tail or "").strip()) > LEAST_REWRITTEN:
                element.tail = writer.like(element.tail or "")
        if not has_headline:
            tag = self.random.choice(["h1", "h2", "div"])
            top = f"<{tag}>{writer.words(5, 10)}</{tag}>{writer.byline()}"
            box = html.fromstring(f"<div>{top}</div>")
            box.append(story)
            story = box
        story.tail = None
        if self._maybe(0.3):
            box = etree.Element("div")
            box.append(story)
            story = box
        self.added.add(story)
        frame.addnext(story)

    def _add(self, markup: str, place: Element, *, after: bool) -> None:
        element = html.fragment_fromstring(markup, create_parent="div")
        element = element[0] if len(element) == 1 and not element.text else element
        self.added.add(element)
        if self._maybe(0.35):
            self._restyle(element)
        if place.tag in ("html", "body"):
            place.insert(len(place) if after else 0, element)
        else:
            (place.addnext if after else place.addprevious)(element)

    def _restyle(self, box: Element) -> None:
        """Give each element a class that says nothing, as tools for styling do.

        Otherwise such names are only seen on bodies, and come to stand for one.
        """
        random, form = self.random, self.random.choice(GENERATED_NAMES)
        on_page = [name.partition(" #")[0] for name in self._blocks.markup.names]
        is_borrowed = self._maybe(0.15)

        def name() -> str:
            letters = "".join(random.choices(ascii_letters + digits, k=random.randint(5, 8)))
            return random.choice(on_page) if is_borrowed else form.format(letters)

        names = defaultdict[tuple[str, str | None], str](name)
        for element in box.iter(etree.Element):
            element.set("class", names[element.tag, element.get("class")])

    def _shorten(self) -> None:
        """The corpus has few news flashes, which any comment or disclaimer outweighs."""
        sizes = self._blocks.plain_sizes[self._body].cumsum()
        enough = sizes.searchsorted(self.random.choice(FLASH_SIZES))
        for block in self._body[enough + 1 :]:
            self._erase(block)

    def _regroup(self) -> None:
        """Put runs of paragraphs into wrappers, as sites do to fit adverts between them."""
        wrapper, name = None, self.random.choice(["", "block", "text", "row", "c1"])
        for paragraph in dict.fromkeys(map(self._owner, self._body)):
            if paragraph.tag == "p":
                if wrapper is None or paragraph.getprevious() is not wrapper or self._maybe(0.4):
                    wrapper = etree.Element("div", {"class": name})
                    paragraph.addprevious(wrapper)
                wrapper.append(paragraph)

    def _split(self, writer: FrameWriter) -> None:
        """Go on in copies of the body's box. Unlike a further story's, they have no headline."""
        cuts = self.random.choices(self._body, k=self.random.randint(1, 3))
        levels = self.random.randint(1, 3)
        for paragraph in map(self._owner, sorted(set(cuts), reverse=True)):
            boxes = list(paragraph.iterancestors())[:-2][:levels]
            if paragraph.tag != "p" or paragraph.getprevious() is None or not boxes:
                continue
            rest = [paragraph, *paragraph.itersiblings()]
            for box in boxes:
                twin = deepcopy(box)
                twin.text = twin.tail = None
                del twin[:]
                twin.extend(rest)
                rest = [twin]
            boxes[-1].addnext(rest[0])
            if self._maybe(0.7):
                self._add(self.random.choice(writer.insets())(), boxes[-1], after=True)

    def _swallow(self, block: int, tag: str, name: str) -> Element:
        """Put what follows a paragraph into a box, as happens where a site does not close one."""
        paragraph, box = self._owner(block), etree.Element(tag, {"class": name})
        if paragraph.tag == "p":
            box.extend(list(paragraph.itersiblings()))
            paragraph.addnext(box)
        return box

    def _repeat_headline(self, headline: int) -> None:
        """Sticky bars, breadcrumbs and share forms do."""
        decoy = etree.Element(self.random.choice(["h1", "h2", "div"]))
        decoy.text = self._blocks.text(headline)
        place = self._owner(self.random.randrange(len(self._blocks)))
        if place.getparent() is not None:
            place.addnext(decoy)

    def _thin(self) -> None:
        """Remove some of the page's other parts, so that no site is known by its menus."""
        blocks, document = self._blocks, self._document
        needed = self._body if len(self._body) else blocks.plain_sizes.argsort()[-10:]
        holds = document.totals(blocks.starts[np.append(needed, self._headline or 0)]) > 0
        share = self.random.uniform(0, 1.1)
        for node in (~holds & holds[document.parents] & (document.sizes > 0)).nonzero()[0]:
            if self._maybe(share):
                _remove(self._elements[node])

    def _erase(self, block: int) -> None:
        blocks, document = self._blocks, self._document
        firsts, stops = blocks.of_nodes
        alone = (firsts == block) & (stops == block + 1) & (document.closes >= blocks.stops[block])
        if alone.any():
            _remove(self._elements[alone.argmax()])
            return
        start, stop = blocks.starts[block], blocks.stops[block]
        for node in ((start <= document.opens) & (document.opens < stop)).nonzero()[0]:
            self._elements[node].text = None
        for node in ((start <= document.closes) & (document.closes < stop)).nonzero()[0]:
            self._elements[node].tail = None

    def _path_to(self, blocks: Ints) -> list[Element]:
        """Return the elements around some blocks, from the innermost outwards."""
        first, last = self._blocks.starts[blocks.min()], self._blocks.stops[blocks.max()] - 1
        return [self._elements[n] for n in self._document.around(first, last).nonzero()[0][::-1]]

    def _owner(self, block: int) -> Element:
        return self._elements[self._blocks.owners[block]]

    def _maybe(self, chance: float) -> bool:
        return self.random.random() < chance


def _all(roots: list[Element]) -> list[Element]:
    return [element for root in roots for element in root.iter()]


def _remove(element: Element) -> None:
    element.clear(keep_tail=True)
    element.tag = "wbr"  # shows nothing, and keeps the tail where it is
