"""Compare what the crawl delivered and reported with what the sites published."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from math import inf
from typing import Any
from urllib.parse import urlsplit

from benchmarks.newsweb.site import Site
from benchmarks.newsweb.stories import Story

FAULTS = {
    "lost": "stories that came out less often than they should",
    "repeated": "stories that came out more often than they should; a marked copy is no repeat",
    "wrong": "items that hold no wanted story, or only a part of one",
    "misdated": "items whose `published` is not the story's date",
    "misnumbered": "items whose `version` does not follow the last one of their `story_id`",
    "misidentified": "items with another story's `story_id`, or not with their story's own",
    "mismarked": "wire stories that did not come out exactly once without `duplicate_of`",
    "impolite": "requests against robots.txt, a Retry-After or a Crawl-delay",
    "trespasses": "requests to another port or to a private address",
    "unreported": "days on which a broken site had no problem in the report",
    "wrong cause": "days on which its problems did not include the true one",
    "false alarms": "days on which a sound site had a problem in the report",
    "miscounted": "reports that lack a site, or whose counts differ from its items",
}
MOST_REQUESTS = 3.0
"""For each new story of the last day, when nothing new goes wrong."""
MOST_QUIET_REQUESTS = 6.0
"""For a site with no news, when the crawl runs many times a day."""
SECONDS_TO_SAVE = 3
"""A story that was listed this long before a kill must not be lost."""
DATE_TOLERANCE = timedelta(days=1)
"""A right date may lack its time or its offset."""
OUTCOMES = ("new", "updated", "pending", "skipped", "given_up")

Item = Mapping[str, Any]
Scores = dict[str, Counter[str]]


class Scorecard:
    """The faults of the crawl on one site."""

    def __init__(self, site: Site, runs_a_day: int = 1) -> None:
        self.site = site
        self.originals: Counter[str] = Counter()
        """How often each wire story has come out unmarked, by its mark."""
        self._runs_a_day = runs_a_day
        self._counts: Counter[str] = Counter()
        self._found: Counter[str] = Counter()
        self._expected: set[str] = set()
        self._problems: defaultdict[int, set[str]] = defaultdict(set)
        self._versions: dict[str, int] = {}
        self._ids: dict[str, str] = {}
        self._killed: dict[str, tuple[str, int]] = {}

    def add_run(self, items: Sequence[Item], report: Mapping[str, Any]) -> None:
        """Count a finished run, given the items and the report of all sites."""
        site = self.site
        self._expected.update(story.mark for story in site.listed() + site.stories_of(site.day))
        self.add_items(items)
        self._problems[site.day].update(report.get(site.host, {}).get("problems", ()))

    def add_items(self, items: Sequence[Item]) -> None:
        for item in self._own(items):
            self._add_version(item)
            story = self.site.story_in(item["body"])
            if story and story.mark in self.site.wanted():
                self._add_story(item, story)
            else:
                self._counts["wrong"] += not self.site.tolerates(item["body"])

    def add_kill(self, when: float, items: Sequence[Item] = ()) -> None:
        """Expect the stories that a killed run had time to save, and its *items* once more."""
        shown, self.site.first_shown = self.site.first_shown, {}
        self._expected.update(mark for mark in shown if shown[mark] <= when - SECONDS_TO_SAVE)
        for item in self._own(items):
            if (story := self.site.story_in(item["body"])) and not item.get("duplicate_of"):
                self._killed.setdefault(story.mark, (item["story_id"], item["version"]))

    def add_requests(self, requests: int, *, has_news: bool) -> None:
        self._counts["requests"] += requests
        if not has_news:
            self._counts.update({"quiet visits": 1, "quiet requests": requests})

    def check_counts(self, items: Sequence[Item], report: Mapping[str, Any]) -> None:
        """Compare the site's entry in a run's report with the items of that run."""
        stories = report.get(self.site.host, {}).get("stories")
        self._counts["miscounted"] += (
            stories is None
            or stories["listed"] != sum(stories[outcome] for outcome in OUTCOMES)
            or stories["new"] + stories["updated"] != len(self._own(items))
        )

    def score(self) -> Counter[str]:
        site, wanted = self.site, self.site.wanted()
        missing = wanted - self._found
        counts = {
            "stories": wanted.total(),
            "lost": sum(missing[mark] for mark in self._expected),
            "repeated": (self._found - wanted).total(),
            "impolite": site.impolite,
            "trespasses": site.trespasses,
            "last day's stories": sum(story.mark in wanted for story in site.stories_of(site.day)),
            "last day's requests": site.requests,
        }
        alarms = Counter(filter(None, map(self._fault_of_alarm, self._problems)))
        return self._counts + alarms + Counter(counts)

    def _own(self, items: Sequence[Item]) -> list[Item]:
        return [item for item in items if urlsplit(item["url"]).netloc in self.site.hosts]

    def _add_version(self, item: Item) -> None:
        story_id, version = item["story_id"], item["version"]
        self._counts["misnumbered"] += version != self._versions.get(story_id, 0) + 1
        self._versions[story_id] = version

    def _add_story(self, item: Item, story: Story) -> None:
        is_original = not item.get("duplicate_of")
        if story.is_wire:
            self._found[story.mark] = 1
            self.originals[story.mark] += is_original
        else:
            self._found[story.mark] += is_original
        if is_original:
            self._counts["misidentified"] += not self._has_right_id(item, story)
        if item.get("published"):
            date = datetime.fromisoformat(item["published"])
            error = date.replace(tzinfo=date.tzinfo or UTC) - story.published
            self._counts["misdated"] += abs(error) > DATE_TOLERANCE

    def _has_right_id(self, item: Item, story: Story) -> bool:
        story_id, pair = item["story_id"], (item["story_id"], item["version"])
        is_taken = any(story_id == one for mark, one in self._ids.items() if mark != story.mark)
        is_kept = self._ids.setdefault(story.mark, story_id) == story_id
        is_as_before_kill = self._killed.pop(story.mark, pair) == pair
        return not is_taken and is_as_before_kill and (is_kept or not self.site.has_stable_ids)

    def _fault_of_alarm(self, day: int) -> str | None:
        """Judge the problems that any of a day's reports had."""
        site, problems = self.site, self._problems[day]
        if day in site.broken_on:
            if not problems:
                return "unreported"
            return "wrong cause" if site.causes and problems.isdisjoint(site.causes) else None
        # With many runs a day, the first ones may still show yesterday's problem.
        days = {day, day - 1} if self._runs_a_day > 1 else {day}
        is_excused = not days.isdisjoint(site.may_be_flagged_on + site.broken_on)
        return "false alarms" if problems and not is_excused else None


def scores_of(cards: Sequence[Scorecard]) -> Scores:
    """Return each host's counts. A mismarked wire story counts for the first site that has it."""
    scores = {card.site.host: card.score() for card in cards}
    for mark in {mark for card in cards for mark in card.originals}:
        carriers = [card for card in cards if mark in card.originals]
        if sum(card.originals[mark] for card in carriers) != 1:
            scores[carriers[0].site.host]["mismarked"] += 1
    return scores


def judge(
    scores: Scores, most_requests: float = MOST_REQUESTS, most_quiet_requests: float = inf
) -> bool:
    """Print the sites that have faults, and the totals. Return True if the crawl passes."""
    for host, score in scores.items():
        if faults := [f"{score[name]} {name}" for name in FAULTS if score[name]]:
            print(f"{host}: {', '.join(faults)}")
    total = sum(scores.values(), Counter())
    print(f"\n{total['stories']} stories on {len(scores)} sites")
    for name, meaning in FAULTS.items():
        print(f"{total[name]:5} {name}: {meaning}")
    costs = [
        ("a story", "requests", "stories", inf),
        ("a new story on the last day", "last day's requests", "last day's stories", most_requests),
        ("a site in runs with no news", "quiet requests", "quiet visits", most_quiet_requests),
    ]
    is_cheap = True
    for meaning, requests, units, limit in costs:
        if total[units]:
            cost = total[requests] / total[units]
            excess = f", which is over the limit of {limit}" if cost > limit else ""
            print(f"{cost:5.1f} requests {meaning}{excess}")
            is_cheap &= cost <= limit
    return is_cheap and not any(total[name] for name in FAULTS)
