"""Name a site's problems from what became of its stories, and say what to do about each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median
from typing import Any

from scrapy_newsbody.daily.failures import describe, problems_of
from scrapy_newsbody.daily.frontier import SiteRun
from scrapy_newsbody.daily.store.records import Outcome, Reason
from scrapy_newsbody.daily.store.store import OutcomeCount
from scrapy_newsbody.selection import Period

ADVICE = {
    "down": "Open the URL. If the site is back, its pending stories come on the next run.",
    "blocked": "Put your contact in USER_AGENT, crawl more slowly, or ask the site for access.",
    "robots": "Ask the site for permission, or take it off the list.",
    "walled": "Open the URL. A holding page passes. A lasting wall needs cookies or a browser.",
    "rate_limited": "Raise DOWNLOAD_DELAY, or run more often. Its pending stories are kept.",
    "yield_collapsed": "Open the site, and see whether it has less news or has changed its lists.",
    "same_body": "Open the URL. If it shows a story, set a content_selector and use --redo.",
    "dropped": "Run scrapy newsbody --explain on the URL to see why.",
    "paywalled": "Expect only the stories' free part, or crawl with a subscriber's cookies.",
    "selector_missed": "Correct the site's content_selector, and use --redo.",
    "cut_short": "Raise the limit with -a, or let later runs fetch the pending stories.",
    "list_broken": "Open the list. If it has moved, put the new URL or the home page in the sites.",
    "list_stopped": "Look for a new feed or sitemap. Until then its pages are read for links.",
    "nothing_found": "Open the URL. Put the site's feed or sitemap in the list of sites.",
    "moved": "Put the new address in the list of sites, or pass -a domains=.",
}

FEWEST_UNLISTED = 2
"""A home page is often one story ahead of the lists."""
FEWEST_EMPTY_PAGES = 3
"""Any site has a few videos and galleries, so it takes this many pages without an article."""
FEWEST_RUNS = 3
LEAST_USUAL_YIELD = 4
COLLAPSED_SHARE = 0.25

# Any site has a few of these, which later runs try again. They count only on their first try.
_ORDINARY = {
    "status_404",
    "status_410",
    Reason.NO_ARTICLE,
    Reason.NOT_HTML,
    Reason.ROBOTS,
    Reason.OFF_SITE,
}


@dataclass
class Tally:
    """The stories of one site in this run."""

    outcomes: Counter[str] = field(default_factory=Counter)
    reasons: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each outcome, the number of stories by their reason."""
    tried: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    unlisted: int = 0
    """The new stories that only a link named."""
    newest_unlisted: str = ""
    samples: dict[str, str] = field(default_factory=dict)

    def add(self, row: OutcomeCount) -> None:
        self.outcomes[row.outcome] += row.stories
        self.reasons[row.outcome][row.reason] += row.stories
        self.samples.setdefault(row.reason, row.url)
        if row.outcome == Outcome.NEW and not row.is_in_list:
            self.unlisted += row.stories
            self.newest_unlisted = max(self.newest_unlisted, row.newest)
            self.samples["unlisted"] = row.url
        is_failure = row.outcome in (Outcome.PENDING, Outcome.GIVEN_UP)
        is_ordinary = is_failure and row.reason in _ORDINARY and not row.is_first_try
        is_tried = row.was_tried or row.reason == Reason.RATE_LIMITED
        if is_tried and not is_ordinary and row.reason != Reason.LISTING:
            self.tried += row.stories
            self.failures[row.reason] += row.stories * is_failure

    @property
    def delivered(self) -> int:
        return self.outcomes[Outcome.NEW] + self.outcomes[Outcome.UPDATED]


def find_problems(run: SiteRun, tally: Tally) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the sentence and a sample URL of each problem that the stories show."""
    by_problem: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for reason, count in (+tally.failures).items():
        for name in problems_of(reason):
            by_problem[name][reason] = count
    for name, reasons in by_problem.items():
        [(reason, _)], count = reasons.most_common(1), reasons.total()
        fewest = FEWEST_EMPTY_PAGES if reason in _ORDINARY else min(2, tally.tried)
        if (count >= fewest and 2 * count >= tally.tried) or name == "rate_limited":
            sentence = f"{count} of {tally.tried} stories could not be had ({describe(reason)})"
            yield name, sentence, tally.samples[reason]
    # A short feed has dropped stories that the sections still show, but none after its newest.
    since_lists = Period(datetime.fromtimestamp(run.newest_listed, UTC))
    is_ahead = tally.unlisted >= FEWEST_UNLISTED and not since_lists.is_before(
        tally.newest_unlisted
    )
    if run.has_lists and not run.has_new_in_lists and is_ahead:
        sentence = f"Its lists had nothing new, but its pages had {tally.unlisted} new stories"
        yield "list_stopped", sentence, tally.samples["unlisted"]
    off_site = sum(reasons[Reason.OFF_SITE] for reasons in tally.reasons.values())
    if run.elsewhere and 2 * off_site > tally.outcomes.total():
        yield "moved", f"{off_site} of its stories are on another domain", run.elsewhere


def usual_yield(history: Sequence[dict[str, Any]], now: datetime) -> float:
    """Return how many stories a run may be expected to give, if the site is as it was.

    It is the lower quartile, which allows for weekends. It shrinks for a run that comes early.
    """
    if len(history) < FEWEST_RUNS:
        return 0
    times = [*(datetime.fromisoformat(run["started"]) for run in history), now]
    *gaps, last_gap = ((after - before).total_seconds() for before, after in pairwise(times))
    usual_gap = median(gaps)
    share = min(1, 2 * last_gap / usual_gap) if usual_gap > 0 else 1
    return float(sorted(run["stories"] for run in history)[len(history) // 4] * share)


def has_collapsed(delivered: int, usual: float) -> bool:
    return usual >= LEAST_USUAL_YIELD and delivered <= COLLAPSED_SHARE * usual
