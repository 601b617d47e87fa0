"""Tell a story from a holding page, a consent wall or a bot check that is served in its place.

No wording is used, so this works in any language. Each sign alone is weak, because headlines get
rewritten and some sites give no dates. So the signs are counted.
"""

from array import array
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrapy.http import Response
from xxhash import xxh32_intdigest

from scrapy_newsbody.daily.store.records import SiteRecord, StoryRecord
from scrapy_newsbody.page.identity import FEWEST_TERMS, Match, compare_headlines, compare_slug
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.text import Vocabulary, terms, words
from scrapy_newsbody.urls import Address, names_a_listing

WALL_SIGNS = 4
"""With this many signs against it, a page is not delivered."""
DOUBT_SIGNS = 2
"""With this many, it is delivered, and its story stays pending."""
USUAL_PAGES = 3
"""What this many different stories of a site have in common is its habit, and no sign."""
MOST_TWIN_SIGNS = 3
SHORT_BODY = 800
LEAST_HEADLINE_IN_BODY = 0.2
TWIN_OVERLAP = 0.6
COMPARED_CHARACTERS = 1500
SAMPLED_PHRASES = 64
MOST_SUSPECTS = 30
MOST_REMEMBERED_WALLS = 3

PERMANENT_REDIRECTS = (301, 308)


@dataclass(eq=False)
class Suspect:
    """A page with no proof that it is the story that was asked for."""

    address: str
    """The story that was asked for."""
    names: list[str]
    """The titles that the list and the page give."""
    phrases: Sequence[int]
    """A sample of the hashes of its phrases."""
    signs: int
    """The signs that the page shows by itself."""
    is_misnamed: bool
    twins: list["Suspect"] = field(default_factory=list)
    """The pages of other stories that have nearly the same body."""
    is_known_wall: bool = False

    @property
    def all_signs(self) -> int:
        """One body at two URLs may be a copy, but not if the two are named as different stories."""
        pairs = (pair for twin in self.twins for pair in zip(self.names, twin.names, strict=True))
        is_two_stories = self.is_misnamed or any(a and b and a != b for a, b in pairs)
        twins = len(self.twins) * (2 if is_two_stories else 1)
        return self.signs + (MOST_TWIN_SIGNS if self.is_known_wall else min(twins, MOST_TWIN_SIGNS))

    @property
    def is_wall(self) -> bool:
        return self.all_signs >= WALL_SIGNS


class WallWatch:
    """Compares the suspect pages of one site with each other, and with its earlier walls."""

    def __init__(self, site: SiteRecord) -> None:
        self._site = site
        self._suspects: deque[Suspect] = deque(maxlen=MOST_SUSPECTS)

    def inspect(
        self, record: StoryRecord, response: Response, story: Story, result: Callable[[str], Any]
    ) -> Suspect | None:
        """Return None for a page that has proof of being the story in *record*."""
        title, body = result("title") or "", story.body[:COMPARED_CHARACTERS]
        name = _compare_names(title, record)
        is_marked = bool(result("published")) or _has_own_canonical(result)
        # A wall may be set in the story's own page, under its headline.
        is_on_topic = Vocabulary(body).overlap(title) >= LEAST_HEADLINE_IN_BODY
        is_on_topic |= bool(story.paywalled)
        is_diverted = _is_diverted(response) and name is not Match.SAME
        is_named = name is Match.SAME or (story.paywalled and name is Match.UNKNOWN)
        if is_on_topic and is_named and not is_diverted:
            self._count_marks(is_marked)
            return None
        is_unlike_site = not is_marked and self._site.marked_pages >= USUAL_PAGES
        signs = [
            not (is_marked and is_on_topic),
            name is Match.DIFFERENT,
            story.cluster_size < SHORT_BODY,
            is_diverted,
            is_diverted and names_a_listing(response.url),
            # An odd story is held back for two runs at most by this sign.
            is_unlike_site and record.tries <= 2,
        ]
        if not any(signs):
            self._count_marks(is_marked)
            return None
        names = [record.title if record.is_in_list and record.title else "", title]
        suspect = Suspect(
            record.address, names, _phrases(body), sum(signs), name is Match.DIFFERENT
        )
        self._add(suspect)
        if suspect.all_signs < DOUBT_SIGNS:
            self._count_marks(is_marked)
        return suspect

    def is_usual(self, suspect: Suspect) -> bool:
        """Return True if other pages of the site, each with a body of its own, look no better."""
        alike = (other for other in self._suspects if other.signs >= suspect.signs)
        is_unique = not suspect.twins and not suspect.is_known_wall
        return is_unique and sum(not other.twins for other in alike) >= USUAL_PAGES

    def remember(self, wall: Suspect) -> None:
        if wall.twins and not any(_is_twin(wall.phrases, known) for known in self._site.walls):
            self._site.walls = [list(wall.phrases), *self._site.walls][:MOST_REMEMBERED_WALLS]

    def _add(self, suspect: Suspect) -> None:
        suspect.is_known_wall = any(_is_twin(suspect.phrases, wall) for wall in self._site.walls)
        for other in self._suspects:
            if other.address != suspect.address and _is_twin(suspect.phrases, other.phrases):
                for one, twin in (suspect, other), (other, suspect):
                    if len(one.twins) < MOST_TWIN_SIGNS:
                        one.twins.append(twin)
        self._suspects.append(suspect)

    def _count_marks(self, is_marked: bool) -> None:
        self._site.marked_pages = min(self._site.marked_pages + 1, USUAL_PAGES) if is_marked else 0


def _compare_names(title: str, record: StoryRecord) -> Match:
    """Compare the page's headline with the list's title and with the slug that was asked for."""
    if not title:
        return Match.DIFFERENT if len(terms(record.title or "")) >= FEWEST_TERMS else Match.UNKNOWN
    results = {compare_headlines(title, record.title)} if record.title else set()
    if Match.SAME not in results:
        results.add(compare_slug(title, record.url))
    if Match.SAME in results:
        return Match.SAME
    return Match.DIFFERENT if Match.DIFFERENT in results else Match.UNKNOWN


def _has_own_canonical(result: Callable[[str], Any]) -> bool:
    canonical = result("canonical_url")
    return bool(canonical) and not names_a_listing(canonical)


def _is_diverted(response: Response) -> bool:
    """Return True after a redirect that is temporary, or that leads to a listing."""
    meta = response.request.meta if response.request else {}
    if "redirect_urls" not in meta:
        return False
    asked, final = Address.of(meta["redirect_urls"][0]), Address.of(response.url)
    is_permanent = all(reason in PERMANENT_REDIRECTS for reason in meta["redirect_reasons"])
    return asked.path != final.path and (not is_permanent or names_a_listing(response.url))


def _phrases(body: str) -> Sequence[int]:
    """Return the lowest hashes, which two texts share as much as they share their phrases."""
    tokens = words(body)
    triples = (" ".join(tokens[start : start + 3]) for start in range(max(len(tokens) - 2, 1)))
    hashes = {xxh32_intdigest(triple.encode(errors="replace")) for triple in triples}
    return array("L", sorted(hashes)[:SAMPLED_PHRASES])


def _is_twin(phrases: Sequence[int], other: Sequence[int]) -> bool:
    """Twins may differ a little, since a wall's text may hold the URL or a reference number."""
    return len(set(phrases).intersection(other)) >= TWIN_OVERLAP * max(len(phrases), len(other))
