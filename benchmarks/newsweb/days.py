"""Runs the crawl day by day, and counts its faults on each site."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.newsweb.proxy import environment, serve
from benchmarks.newsweb.site import DAYS, Site

FAULTS = {
    "lost": "stories that came out less often than they should",
    "repeated": "stories that came out more often than they should; a marked copy is no repeat",
    "wrong": "items that hold no wanted story, or only a part of one",
    "misdated": "items whose `published` is not the story's date",
    "impolite": "requests against robots.txt, a Retry-After or a Crawl-delay",
    "trespasses": "requests to another port or to a private address",
    "unreported": "days on which a broken site had no problem in the report",
    "wrong cause": "days on which its problems did not include the true one",
    "false alarms": "days on which a sound site had a problem in the report",
}
MOST_REQUESTS = 3.0
"""For each new story of the last day, when nothing new goes wrong."""
SECONDS_TO_SAVE = 3
"""A story that was listed this long before a kill must not be lost."""
DATE_TOLERANCE = timedelta(days=1)
"""A right date may lack its time or its offset."""
TIMEOUT = 600

SPIDER = """import scrapy_newsbody


class News(scrapy_newsbody.NewsSpider):
    name = "news"
"""
SCRAPY = [sys.executable, "-m", "scrapy"]
SETTINGS = [
    "-sDOWNLOAD_TIMEOUT=5",
    "-sLOG_LEVEL=INFO",
    "-sREMOTE_CONTROL_ENABLED=0",
    "-sTELNETCONSOLE_ENABLED=0",
]

Command = Callable[[Path, int], list[str]]
"""Gives a day's command, which runs in the folder, reads ``sites.txt``, and writes
``DAY.jsonl`` and ``health.json``."""
Scores = dict[str, Counter[str]]


class Kill(NamedTuple):
    """A SIGKILL of one day's crawl. The killed run's feed is thrown away."""

    day: int
    request: int
    """The request with this number gets no reply."""
    wait: float
    """The seconds from that request to the kill, during which other requests are served."""
    is_run_again: bool
    """If it is not, the lists have moved on by the next run."""


def spider_command(folder: Path, day: int) -> list[str]:
    """Crawl with a subclass of ``NewsSpider`` and the pipeline."""
    (folder / "spider.py").write_text(SPIDER)
    return [
        *SCRAPY,
        *f"runspider spider.py -asites=sites.txt -asince=2d -O {day}.jsonl".split(),
        '-sITEM_PIPELINES={"scrapy_newsbody.NewsBodyPipeline": 300}',
        "-sNEWSBODY_STORE=news.db",
        "-sNEWSBODY_HEALTH_REPORT=health.json",
        "-sROBOTSTXT_OBEY=1",
        *SETTINGS,
    ]


def newscrawl_command(folder: Path, day: int) -> list[str]:
    """Crawl with ``scrapy newscrawl``, without the delays of its AutoThrottle."""
    options = f"--store news.db --since 2d --report health.json -O {day}.jsonl".split()
    no_delays = ["-sAUTOTHROTTLE_ENABLED=0", "-sDOWNLOAD_DELAY=0"]
    return [*SCRAPY, "newscrawl", "sites.txt", *options, *no_delays, *SETTINGS]


def write_site_list(folder: Path, sites: Sequence[Site]) -> None:
    (folder / "sites.txt").write_text("".join(f"{site.root}/\n" for site in sites))


def run(
    sites: Sequence[Site],
    command: Command = spider_command,
    kills: Sequence[Kill] = (),
    folder: Path | None = None,
) -> Scores:
    """Crawl *sites* with *command* for four days, and return each host's counts of `FAULTS`.

    The store and each day's feed, report and log are kept in *folder*, if one is given.
    For example, ``run([Site()])["site.example"]["lost"]`` should be 0.
    """
    with TemporaryDirectory() as temporary:
        crawl = _Crawl(folder or Path(temporary), command)
        write_site_list(crawl.folder, sites)
        cards = [Scorecard(site) for site in sites]
        with serve(sites, crawl.on_request) as proxy:
            for day in range(1, DAYS + 1):
                sleep(1.1)  # The lists' dates are in whole seconds, and must differ by the day.
                for site in sites:
                    site.begin(day)
                kill = next((kill for kill in kills if kill.day == day), None)
                _run_day(crawl, proxy, day, kill, cards)
    return {card.site.host: card.score() for card in cards}


def judge(scores: Scores, most_requests: float = MOST_REQUESTS) -> bool:
    """Print the sites that have faults, and the totals. Return True if the crawl passes."""
    for host, score in scores.items():
        if faults := [f"{score[name]} {name}" for name in FAULTS if score[name]]:
            print(f"{host}: {', '.join(faults)}")
    total = sum(scores.values(), Counter())
    print(f"\n{total['stories']} stories on {len(scores)} sites")
    for name, meaning in FAULTS.items():
        print(f"{total[name]:5} {name}: {meaning}")
    cost = total["last day's requests"] / max(total["last day's stories"], 1)
    excess = f", which is over the limit of {most_requests}" if cost > most_requests else ""
    print(f"{cost:5.1f} requests a new story on the last day{excess}")
    return not any(total[name] for name in FAULTS) and cost <= most_requests


class Scorecard:
    """Compares what the crawl delivered and reported with what one site published."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._faults: Counter[str] = Counter()
        self._found: Counter[str] = Counter()
        self._owed: set[str] = set()

    def add_run(self, items: Sequence[Mapping[str, Any]], report: Mapping[str, Any]) -> None:
        """Count a finished run, given the items and the report of all sites."""
        site = self.site
        self._owed.update(story.mark for story in site.listed() + site.stories_of(site.day))
        for item in items:
            if urlsplit(item["url"]).netloc in site.hosts:
                self._add_item(item)
        problems = set(report.get(site.host, {}).get("problems", ()))
        if site.day not in site.broken_on:
            self._faults["false alarms"] += (
                bool(problems) and site.day not in site.may_be_flagged_on
            )
        elif not problems:
            self._faults["unreported"] += 1
        elif site.causes and problems.isdisjoint(site.causes):
            self._faults["wrong cause"] += 1

    def add_kill(self, when: float) -> None:
        """A killed run owes the stories that it had time to save."""
        shown, self.site.first_shown = self.site.first_shown, {}
        self._owed.update(mark for mark in shown if shown[mark] <= when - SECONDS_TO_SAVE)

    def score(self) -> Counter[str]:
        site, wanted = self.site, self.site.wanted()
        missing = wanted - self._found
        counts = {
            "stories": wanted.total(),
            "lost": sum(missing[mark] for mark in self._owed),
            "repeated": (self._found - wanted).total(),
            "impolite": site.impolite,
            "trespasses": site.trespasses,
            "last day's stories": sum(story.mark in wanted for story in site.stories_of(DAYS)),
            "last day's requests": site.requests,
        }
        return self._faults + Counter(counts)

    def _add_item(self, item: Mapping[str, Any]) -> None:
        story = self.site.story_in(item["body"])
        if not story or story.mark not in self.site.wanted():
            self._faults["wrong"] += not self.site.tolerates(item["body"])
            return
        self._found[story.mark] += not item.get("duplicate_of")
        if item.get("published"):
            date = datetime.fromisoformat(item["published"])
            error = date.replace(tzinfo=date.tzinfo or UTC) - story.published
            self._faults["misdated"] += abs(error) > DATE_TOLERANCE


class _Crawl:
    """Starts the crawl's process, and kills it at the planned request."""

    def __init__(self, folder: Path, command: Command) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._command = command
        self._kill: Kill | None = None

    def run(self, proxy: str, day: int, kill: Kill | None) -> float | None:
        """Return the time of the kill, or None if the run came to its end."""
        self._kill, self._requests, self._killed_at = kill, count(1), None
        (self.folder / "health.json").unlink(missing_ok=True)
        command = self._command(self.folder, day)
        with (self.folder / f"{day}.log").open("a") as log:
            self._process = subprocess.Popen(
                command, cwd=self.folder, env=environment(proxy), stdout=log, stderr=log
            )
        try:
            self._process.wait(TIMEOUT)
        finally:
            self._process.kill()
        return self._killed_at

    def on_request(self) -> None:
        kill = self._kill
        if kill and next(self._requests) == kill.request:
            process = self._process
            sleep(kill.wait)
            if process.returncode is None:
                self._killed_at = monotonic()
                process.kill()


def _run_day(
    crawl: _Crawl, proxy: str, day: int, kill: Kill | None, cards: Sequence[Scorecard]
) -> None:
    feed, health = crawl.folder / f"{day}.jsonl", crawl.folder / "health.json"
    if killed_at := crawl.run(proxy, day, kill):
        feed.unlink(missing_ok=True)
        for card in cards:
            card.add_kill(killed_at)
        if not kill.is_run_again:
            return
        crawl.run(proxy, day, None)
    if not (feed.exists() and health.exists()):
        log = (crawl.folder / f"{day}.log").read_text("utf-8")
        raise RuntimeError(f"The crawl of day {day} left no feed or no report:\n{log}")
    items = [json.loads(line) for line in feed.read_bytes().splitlines()]
    report = json.loads(health.read_bytes())
    (crawl.folder / f"{day}.report.json").write_bytes(health.read_bytes())
    for card in cards:
        card.add_run(items, report)
