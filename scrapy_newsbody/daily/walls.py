"""Tell a story from a holding page, a consent wall or a bot check that is served in its place.

No wording is used, so this works in any language. Each sign alone is weak, because headlines get
rewritten and some sites give no dates. So the signs are counted.
"""

import re
from array import array
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from xxhash import xxh32_intdigest

from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.decision import Fetch
from scrapy_newsbody.daily.frontier import SURE_TRIES
from scrapy_newsbody.daily.store.records import SiteRecord, StoryRecord
from scrapy_newsbody.page.identity import FEWEST_TERMS, Match, compare_headlines, compare_slug
from scrapy_newsbody.text import Vocabulary, terms, words
from scrapy_newsbody.urls import names_a_listing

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

_URL = re.compile(r"https?://[!-~]+")


@dataclass(eq=False)
class Suspect:
    """A page with no proof that it is the story that was asked for."""

    address: str
    """The story that was asked for."""
    listed_title: str | None
    title: str
    body: str
    """The opening of its body."""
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
        is_two_stories = self.is_misnamed or any(map(self._is_named_unlike, self.twins))
        twins = len(self.twins) * (2 if is_two_stories else 1)
        return self.signs + (MOST_TWIN_SIGNS if self.is_known_wall else min(twins, MOST_TWIN_SIGNS))

    @property
    def is_wall(self) -> bool:
        return self.all_signs >= WALL_SIGNS

    def is_twin_of(self, other: "Suspect") -> bool:
        """A wall has one text under any headline. Flood warnings each fit their own."""
        if self.address == other.address or not _are_alike(self.phrases, other.phrases):
            return False
        return not self._has_own_subject(other) and not other._has_own_subject(self)

    def _has_own_subject(self, other: "Suspect") -> bool:
        """Return True if the title and the body share a word that the *other* page lacks."""
        subject = set(words(self.title)).intersection(words(self.body))
        return bool(subject.difference(words(other.title), words(other.body)))

    def _is_named_unlike(self, other: "Suspect") -> bool:
        pairs = (self.listed_title, other.listed_title), (self.title, other.title)
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)


class WallWatch:
    """Compares the suspect pages of one site with each other, and with its earlier walls."""

    def __init__(self, site: SiteRecord) -> None:
        self._site = site
        self._suspects: deque[Suspect] = deque(maxlen=MOST_SUSPECTS)

    def inspect(self, record: StoryRecord, fetch: Fetch) -> Suspect | None:
        """Return None for a page that has proof of being the story in *record*."""
        story, title = fetch.story, fetch.result("title") or ""
        # A wall may quote the story's URL, which has the words of its headline.
        body = _URL.sub("", story.body[:COMPARED_CHARACTERS])
        name = _compare_names(title, record)
        marks = {"date": bool(fetch.result("published")), "canonical": _has_own_canonical(fetch)}
        # A wall may be set in the story's own page, under its headline.
        is_on_topic = story.paywalled or Vocabulary(body).overlap(title) >= LEAST_HEADLINE_IN_BODY
        is_diverted = redirects.is_diverted(fetch.request) and name is not Match.SAME
        is_named = name is Match.SAME or (story.paywalled and name is Match.UNKNOWN)
        is_unlike_site = any(
            self._site.marks.get(mark, 0) >= USUAL_PAGES for mark in marks if not marks[mark]
        )
        signs = [
            not (any(marks.values()) and is_on_topic),
            name is Match.DIFFERENT,
            story.cluster_size < SHORT_BODY,
            is_diverted,
            is_diverted and names_a_listing(fetch.response.url),
            # An odd story is held back for two runs at most by this sign.
            is_unlike_site and record.tries < SURE_TRIES,
        ]
        # A canonical URL is no proof, since a site's template gives one to its walls too.
        if (is_on_topic and is_named and not is_diverted) or (marks["date"] and not any(signs)):
            self._count_marks(marks)
            return None
        suspect = Suspect(
            address=record.address,
            listed_title=record.title if record.is_in_list else None,
            title=title,
            body=body,
            phrases=_phrases(body),
            signs=sum(signs),
            is_misnamed=name is Match.DIFFERENT,
        )
        self._add(suspect)
        if suspect.all_signs < DOUBT_SIGNS and not is_unlike_site:
            self._count_marks(marks)
        return suspect

    def is_usual(self, suspect: Suspect) -> bool:
        """Return True if other pages of the site, each with a body of its own, look no better."""
        alike = (other for other in self._suspects if other.signs >= suspect.signs)
        is_unique = not suspect.twins and not suspect.is_known_wall
        return is_unique and sum(not other.twins for other in alike) >= USUAL_PAGES

    def remember(self, suspect: Suspect) -> None:
        """Keep the text of a wall that stood at several URLs, to know it at a single one later."""
        walls = self._site.walls
        is_new = not any(_are_alike(suspect.phrases, wall) for wall in walls)
        if suspect.is_wall and suspect.twins and is_new:
            self._site.walls = [list(suspect.phrases), *walls][:MOST_REMEMBERED_WALLS]

    def _add(self, suspect: Suspect) -> None:
        suspect.is_known_wall = any(_are_alike(suspect.phrases, wall) for wall in self._site.walls)
        for other in filter(suspect.is_twin_of, self._suspects):
            for one, twin in (suspect, other), (other, suspect):
                if len(one.twins) < MOST_TWIN_SIGNS:
                    one.twins.append(twin)
        self._suspects.append(suspect)

    def _count_marks(self, marks: dict[str, bool]) -> None:
        for mark, is_there in marks.items():
            in_a_row = self._site.marks.get(mark, 0) + 1 if is_there else 0
            self._site.marks[mark] = min(in_a_row, USUAL_PAGES)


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


def _has_own_canonical(fetch: Fetch) -> bool:
    canonical = fetch.result("canonical_url")
    return bool(canonical) and not names_a_listing(canonical)


def _phrases(body: str) -> Sequence[int]:
    """Return the lowest hashes, which two texts share as much as they share their phrases."""
    tokens = words(body)
    triples = (" ".join(tokens[start : start + 3]) for start in range(max(len(tokens) - 2, 1)))
    hashes = {xxh32_intdigest(triple.encode(errors="replace")) for triple in triples}
    return array("L", sorted(hashes)[:SAMPLED_PHRASES])


def _are_alike(phrases: Sequence[int], other: Sequence[int]) -> bool:
    """Twins may differ a little, since a wall's text may hold a time or a reference number."""
    return len(set(phrases).intersection(other)) >= TWIN_OVERLAP * max(len(phrases), len(other))
