"""Tell a story from an interstitial page: a maintenance page, a consent page or a bot check.

No wording is used, so this works in any language. An interstitial page says the same thing for
different stories. Other signs are weak, because headlines get rewritten and some sites give no
dates, so they are counted.
"""

import logging
import re
from collections import deque
from dataclasses import dataclass, field

from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.decision import Fetch
from scrapy_newsbody.daily.events import SURE_TRIES
from scrapy_newsbody.daily.story import StoryRow, digest_of
from scrapy_newsbody.page.identity import FEWEST_TERMS, Match, compare_headlines, compare_slug
from scrapy_newsbody.text import TermIndex, terms, words
from scrapy_newsbody.urls import names_a_listing

logger = logging.getLogger("scrapy_newsbody")

INTERSTITIAL_SIGNS = 4
"""With this many signs against it, a page is not delivered."""
DOUBT_SIGNS = 2
"""With this many, it is delivered, and fetched again on the next visit."""
USUAL_PAGES = 3
"""What this many different stories of a site have in common is its habit, and no sign."""
MOST_LOOK_ALIKE_SIGNS = 3
SHORT_BODY = 800
LEAST_HEADLINE_IN_BODY = 0.2
LEAST_LISTED_IN_BODY = 0.6
COMPARED_CHARACTERS = 1500
MOST_SUSPECTS = 30

_RENAMED = "its headline is not the one that was listed"
_URL = re.compile(r"https?://[!-~]+|(?<![!-~])/[!-~]+")
_TIME_OR_REFERENCE = re.compile(
    r"\d{1,2}:\d\d(?::\d\d)?|\d{4}-\d\d-\d\d"  # a time or a date
    r"|(?<![\w.-])(?=[\w.-]{0,64}\d)(?:[a-f\d.-]{8,}|\w{12,}|\d{6,})",  # a reference number
    re.ASCII | re.IGNORECASE,
)


@dataclass(eq=False)
class Suspect:
    """A page with no proof that it is the story that was asked for."""

    address: str
    names: tuple[str | None, str]
    """The story's title in its list, and the page's own."""
    text: int
    """A hash of the body without the page's own headline, URLs, times and reference numbers."""
    signs: list[str]
    """The signs that the page shows by itself."""
    is_proven: bool
    """Whether its headline is the listed one, and its body is about that."""
    quotes_headline: bool
    look_alikes: list["Suspect"] = field(default_factory=list)
    """The pages of other stories that have the same `text`."""

    @property
    def weight(self) -> int:
        """One body at two URLs may be a copy, but not if the two are named as different stories."""
        pairs = (zip(self.names, other.names, strict=True) for other in self.look_alikes)
        is_named_apart = any(ours and its and ours != its for pair in pairs for ours, its in pair)
        if is_named_apart or _RENAMED in self.signs:
            each = 3 if self.quotes_headline else 2
        else:
            each = 0 if self.is_proven else 1
        return len(self.signs) + min(each * len(self.look_alikes), MOST_LOOK_ALIKE_SIGNS)


class Interstitials:
    """Compares the suspect pages of one visit with each other, and with the site's usual pages."""

    def __init__(self, marks: dict[str, int]) -> None:
        self._marks = marks
        self._suspects: deque[Suspect] = deque(maxlen=MOST_SUSPECTS)

    def inspect(self, fetch: Fetch) -> Suspect | None:
        """Return None for a page that shows no sign of being anything but its story."""
        row, story, title = fetch.asked, fetch.story, fetch.result("title") or ""
        body = own_words = _URL.sub(" ", story.body[:COMPARED_CHARACTERS])
        quotes = [headline for headline in (title, row.title) if headline and headline in body]
        for quote in quotes:
            own_words = own_words.replace(quote, " ")
        name = _compare_names(title, row)
        if name is not Match.SAME and _is_about(own_words, row.title, LEAST_LISTED_IN_BODY):
            name, title = Match.SAME, row.title  # The story has another headline on its page.
        marks = {"date": bool(fetch.result("published")), "canonical": _has_own_canonical(fetch)}
        is_on_topic = bool(story.paywalled) or _is_about(body, title, LEAST_HEADLINE_IN_BODY)
        is_diverted = redirects.is_diverted(fetch.request) and name is not Match.SAME
        is_named = name is Match.SAME or (bool(story.paywalled) and name is Match.UNKNOWN)
        is_proven = is_on_topic and is_named and not is_diverted
        is_odd = any(self._marks.get(mark, 0) >= USUAL_PAGES for mark in marks if not marks[mark])
        is_brief = (
            len(story.body) < COMPARED_CHARACTERS if quotes else story.cluster_size < SHORT_BODY
        )
        signs = {
            "it is off the topic, or has no date and no canonical URL": not (
                is_proven or (is_on_topic and any(marks.values()))
            ),
            _RENAMED: name is Match.DIFFERENT,
            "its body is short, or quotes the headline": is_brief and not story.paywalled,
            "it redirects": is_diverted,
            "it redirects to a listing": is_diverted and names_a_listing(fetch.response.url),
            # An odd story is held back for two visits at most by this sign.
            "it lacks what the site's stories have": (
                is_odd and not is_proven and row.tries + 1 < SURE_TRIES
            ),
        }
        shown = [sign for sign, is_shown in signs.items() if is_shown]
        if is_proven or (len(shown) < DOUBT_SIGNS and not is_odd):
            for mark, is_there in marks.items():
                self._marks[mark] = min(self._marks.get(mark, 0) + 1, USUAL_PAGES) * is_there
        if not shown and (is_proven or marks["date"]):
            return None
        logger.debug("%s may be an interstitial page: %s", fetch.response.url, shown)
        # In a dated report on its own topic, a time or a long number may be the news.
        if quotes or not (is_proven and marks["date"]):
            own_words = _TIME_OR_REFERENCE.sub(" ", own_words)
        names = row.title if row.is_in_list else None, title
        text = digest_of(" ".join(words(own_words)))
        return self._add(Suspect(row.address, names, text, shown, is_proven, bool(quotes)))

    def is_usual(self, suspect: Suspect) -> bool:
        """Return True if other pages of the site, each with a body of its own, look no better."""
        alike = (other for other in self._suspects if len(other.signs) >= len(suspect.signs))
        is_unique = not suspect.look_alikes
        return is_unique and sum(not other.look_alikes for other in alike) >= USUAL_PAGES

    def _add(self, suspect: Suspect) -> Suspect:
        for other in self._suspects:
            if other.text == suspect.text and other.address != suspect.address:
                suspect.look_alikes.append(other)
                other.look_alikes.append(suspect)
        self._suspects.append(suspect)
        return suspect


def _compare_names(title: str, row: StoryRow) -> Match:
    """Compare the page's headline with the list's title and with the slug that was asked for."""
    if not title:
        return Match.DIFFERENT if len(terms(row.title or "")) >= FEWEST_TERMS else Match.UNKNOWN
    results = {compare_headlines(title, row.title)} if row.title else set()
    if Match.SAME not in results:
        results.add(compare_slug(title, row.url))
    if Match.SAME in results:
        return Match.SAME
    return Match.DIFFERENT if Match.DIFFERENT in results else Match.UNKNOWN


def _is_about(body: str, headline: str | None, least_share: float) -> bool:
    return TermIndex(body).overlap(headline or "") >= least_share


def _has_own_canonical(fetch: Fetch) -> bool:
    canonical = fetch.result("canonical_url")
    return bool(canonical) and not names_a_listing(canonical)
