"""The places where a page may hold its story unshown: script state, JSON-LD and templates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

from lxml import etree

from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.pagekind.paywall import linked_data_has
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.entity import StoryRecord
from scrapy_newsbody.scriptstate.identity import Identity
from scrapy_newsbody.scriptstate.nodes import Writer
from scrapy_newsbody.scriptstate.prose import PLAIN_TEXT_WEIGHT, Prose
from scrapy_newsbody.scriptstate.scripts import read_scripts
from scrapy_newsbody.scriptstate.search import goes_on, marks_of
from scrapy_newsbody.scriptstate.story import find_candidates
from scrapy_newsbody.scriptstate.strings import string_html
from scrapy_newsbody.scriptstate.values import Object

SMALLEST_STATE = 200
LONGEST_INTRODUCTION = 1000
FEWEST_TEMPLATE_PARAGRAPHS = 3
_HAS_BODY = re.compile("articleBody")
# The attributes in which Inertia, Astro and React's server renderers give a component its data.
_STATE_ATTRIBUTES = etree.XPath(
    "(.//div/@data-page | .//div/@data-props | .//div/@data-react-props | .//astro-island/@props)"
    f"[string-length() >= {SMALLEST_STATE}]"
)


@dataclass(frozen=True)
class Story:
    """What may be the page's story."""

    element: Element
    html: str
    weight: float
    """Its prose, less what speaks against its being the page's."""
    is_declared: bool = False
    """Whether the page says that this is its body."""
    is_dated: bool = False
    is_paid: bool = False
    entity: Object = field(default_factory=dict)

    @property
    def is_surely_news(self) -> bool:
        """Tell it from the text with which a section or a shop introduces itself."""
        return self.is_dated or (self.is_declared and self.weight >= LONGEST_INTRODUCTION)


def is_declared_story(shown: ShownPage) -> bool:
    claims = shown.declared.claims
    if claims.dated:
        return True
    return claims.linked_article and any(
        s.kind is SchemaKind.ARTICLE for s in shown.declared.subjects
    )


def linked_stories(shown: ShownPage) -> Iterator[Story]:
    """Yield the page's own ``articleBody``, with all the entries if it is a live blog."""
    declared, identity = shown.declared, Identity(shown)
    if not linked_data_has(declared, _HAS_BODY):
        return
    graph = declared.graph

    def body_of(properties: Object) -> str:
        texts = graph.values(properties, "articleBody")
        return "".join(string_html(text) for text in texts if isinstance(text, str))

    for subject in declared.subjects:
        if identity.is_other_story(subject.properties):
            continue
        parts = [body_of(subject.properties)]
        updates: Any = subject.properties.get("liveBlogUpdate")
        for update in updates if isinstance(updates, list) else [updates]:
            for entry in graph.values({"entry": update}, "entry"):
                if isinstance(entry, dict):
                    headings = graph.strings(entry, "headline")
                    parts += [f"<h2>{escape(heading)}</h2>" for heading in headings[:1]]
                    parts.append(body_of(entry))
        # The introduction of a live blog is often its first entry again.
        if html := "".join(dict.fromkeys(parts)):
            weight = len(html.encode()) * PLAIN_TEXT_WEIGHT
            is_declared = not identity.is_contradicted(subject.properties)
            yield Story(subject.script, html, weight, is_declared)


def template_stories(shown: ShownPage) -> Iterator[Story]:
    """Yield the markup that waits in a ``textarea`` for a script to show it."""
    document = shown.blocks.document
    for node in (document.tags == IDS["textarea"]).nonzero()[0].tolist():
        html = document.elements[node].text or ""
        if html.lower().count("</p>") >= FEWEST_TEMPLATE_PARAGRAPHS:
            yield Story(document.elements[node], html, Prose(bool).size(html))


def state_stories(shown: ShownPage) -> Iterator[Story]:
    """Yield the likeliest bodies in the page's state."""
    identity = Identity(shown)
    texts = _state_texts(shown)
    marks = marks_of(identity)

    @cache
    def is_promising(text: str) -> bool:
        return any(mark in text for mark in marks)

    if shown.seems_whole and not goes_on(shown, texts.values()):
        return
    if shown.size and not any(map(is_promising, texts.values())):
        return
    scripts = read_scripts(texts, is_promising)
    # Unlike the items of a list, the members of an object are not taken for parts of one body.
    states = {
        script: {str(n): v for n, v in enumerate(values)} for script, values in scripts.items()
    }
    elements = {id(state): script for script, state in states.items()}
    prose = Prose(identity.is_other_story)
    writer = Writer(prose)
    root = {str(number): state for number, state in enumerate(states.values())}
    for candidate in find_candidates(root, identity, prose):
        top = candidate.body
        while top.parent and top.parent.parent:
            top = top.parent
        record = StoryRecord(candidate, identity)
        yield Story(
            element=elements[id(top.value)],
            html=writer.write(candidate.body.value),
            weight=candidate.weight,
            is_declared=record.holds_body,
            is_dated=record.is_dated,
            is_paid=record.is_paid,
            entity=record.entity(),
        )


def _state_texts(shown: ShownPage) -> dict[Element, str]:
    texts = {}
    for script in shown.declared.scripts:
        text = script.text or ""
        is_large = len(text) >= SMALLEST_STATE or "__next_f" in text
        if is_large and "ld+json" not in script.get("type", "").lower():
            texts[script] = text.strip()
    if not shown.opening:
        for root in shown.blocks.document.roots:
            texts |= {value.getparent(): str(value) for value in _STATE_ATTRIBUTES(root)}
    return texts
