"""The places where a page may hold its story unshown: script state, JSON-LD and templates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from html import escape
from typing import Any

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.pagekind.shown import ShownPage
from scrapy_newsbody.scriptstate.candidates import Claim, find_anchors, find_candidates
from scrapy_newsbody.scriptstate.decoders.scripts import STREAM_NAMES, read_scripts
from scrapy_newsbody.scriptstate.fields import StoryFields, is_paid
from scrapy_newsbody.scriptstate.precheck import names_of
from scrapy_newsbody.scriptstate.proof import Proof, titles_of
from scrapy_newsbody.scriptstate.prose import PLAIN_TEXT_WEIGHT, Prose, prose_size
from scrapy_newsbody.scriptstate.tree import Place, walk_strings
from scrapy_newsbody.scriptstate.values import Record
from scrapy_newsbody.scriptstate.writer import write_body

SMALLEST_STATE = 200
LONGEST_INTRODUCTION = 1000
FEWEST_TEMPLATE_PARAGRAPHS = 3
# Inertia, Astro and React's server renderers give a component its data in these attributes.
_STATE_ATTRIBUTES = frozenset({"data-page", "data-props", "data-react-props", "props"})


@dataclass(frozen=True)
class EmbeddedText:
    """A text that may be the page's story, from any of the sources."""

    element: Element
    html: str
    weight: float
    """The size of its prose, reduced by whatever speaks against its being this story."""
    claim: Claim = Claim.NONE
    is_declared: bool = False
    """Whether it is named as the body, right beside the page's headline."""
    is_dated: bool = False
    entity: Record = field(default_factory=dict)

    @property
    def is_surely_news(self) -> bool:
        """Whether it is more than the text with which a section or a shop introduces itself."""
        return self.is_dated or (self.is_declared and self.weight >= LONGEST_INTRODUCTION)


class EmbeddedSources:
    """The scripts and templates of one page. Nothing is decoded until it is asked for."""

    def __init__(self, shown: ShownPage) -> None:
        self._shown = shown
        self.linked_scripts = list(shown.declared.linked_scripts.values())

    @cached_property
    def scripts(self) -> dict[Element, str]:
        """The text of each script or attribute that may hold state."""
        shown, scripts = self._shown, {}
        for script in shown.declared.scripts:
            if script in shown.declared.linked_scripts or not (text := script.text):
                continue
            if len(text) >= SMALLEST_STATE or any(map(text.__contains__, STREAM_NAMES)):
                scripts[script] = text
        # Searching every element is costly, so it is not done on a page that shows a full story.
        for root in () if shown.is_full_story else shown.blocks.document.roots:
            for element in root.iter("div", "astro-island"):
                for name in _STATE_ATTRIBUTES.intersection(element.keys()):
                    if len(value := element.get(name, "")) >= SMALLEST_STATE:
                        scripts[element] = max(value, scripts.get(element, ""), key=len)
        return scripts

    def linked_texts(self) -> Iterator[EmbeddedText]:
        """Yield the page's own ``articleBody``, with all the entries if it is a live blog."""
        if not any("articleBody" in script for script in self.linked_scripts):
            return
        proof, size = self._proof, sum(map(len, self.linked_scripts))
        for subject in self._shown.declared.subjects:
            if proof.is_other_story(subject.properties):
                continue
            body = {"parts": self._linked_parts(subject.properties)}
            for _ in walk_strings(body):  # The walk decodes a body that is JSON in a string.
                pass
            if html := write_body(body["parts"], Prose(proof.is_other_story), size):
                has_titles = self._shown.topic.heading and titles_of(subject.properties)
                is_declared = not has_titles or proof.has_headline(subject.properties)
                claim = Claim.LIKELY if is_declared else Claim.WEAK
                weight = len(html.encode()) * PLAIN_TEXT_WEIGHT
                yield EmbeddedText(subject.script, html, weight, claim, is_declared)

    def template_texts(self) -> Iterator[EmbeddedText]:
        """Yield the markup that waits in a ``textarea`` for a script to show it."""
        document = self._shown.blocks.document
        for node in document.tagged("textarea"):
            html = document.elements[node].text or ""
            if html.lower().count("</p>") >= FEWEST_TEMPLATE_PARAGRAPHS:
                yield EmbeddedText(document.elements[node], html, prose_size(html))

    def state_texts(self) -> Iterator[EmbeddedText]:
        """Yield the likeliest bodies in the page's script state."""
        prose, size = Prose(self._proof.is_other_story), sum(map(len, self.scripts.values()))
        elements = {id(state): script for script, state in self._states.items()}
        shown_size = self._shown.size if self._shown.seems_whole else 0
        for weight, body, claim in find_candidates(self._anchors, self._proof, prose, shown_size):
            fields = StoryFields(body, self._anchors, self._proof)
            yield EmbeddedText(
                element=elements[id(_script_state(body))],
                html=write_body(body.value, prose, size),
                weight=weight,
                claim=claim,
                is_declared=claim > Claim.WEAK and fields.holds_body,
                is_dated=fields.is_dated,
                entity=fields.entity(),
            )

    @property
    def marks_story_as_paid(self) -> bool:
        """Whether any record of this story in the script state says that it is not free."""
        near = (place.value for anchor in self._anchors for place in anchor.ancestors(2))
        records = {id(record): record for record in near if isinstance(record, dict)}
        paid = filter(is_paid, records.values())
        return any(self._proof.has_headline(one) or self._proof.has_url(one) for one in paid)

    @cached_property
    def _proof(self) -> Proof:
        return Proof(self._shown)

    @cached_property
    def _anchors(self) -> list[Place]:
        return find_anchors(_as_record(list(self._states.values())), self._proof)

    @cached_property
    def _states(self) -> dict[Element, Record]:
        names = names_of(self._shown, self._proof)

        @cache
        def is_promising(text: str) -> bool:
            return any(name in text for name in names)

        scripts = {script: text.strip() for script, text in self.scripts.items()}
        if self._shown.size and not any(map(is_promising, scripts.values())):
            return {}
        return {s: _as_record(values) for s, values in read_scripts(scripts, is_promising).items()}

    def _linked_parts(self, article: Record) -> list[Any]:
        """Return the body of a JSON-LD *article*, and then the headline and body of each entry."""
        graph = self._shown.declared.graph
        parts = graph.values(article, "articleBody")
        updates = article.get("liveBlogUpdate")
        entries = {
            id(entry): entry
            for update in (updates if isinstance(updates, list) else [updates])
            for entry in graph.values({"entry": update}, "entry")
            if isinstance(entry, dict)
        }
        for entry in entries.values():
            parts += [f"<h2>{escape(text)}</h2>" for text in graph.strings(entry, "headline")[:1]]
            parts += graph.values(entry, "articleBody")
        # The introduction of a live blog is often its first entry again.
        return list(dict.fromkeys(part for part in parts if isinstance(part, str)))


def _as_record(values: list[Any]) -> Record:
    """Number the *values*, because the items of a list would be taken for parts of one body."""
    return {str(number): value for number, value in enumerate(values)}


def _script_state(place: Place) -> Any:
    while place.parent and place.parent.parent:
        place = place.parent
    return place.value
