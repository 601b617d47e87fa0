"""Run the crawl day by day, with the sites' clock and the crawl's moved together."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from benchmarks.newsweb.commands import Command, spider_command, write_site_list
from benchmarks.newsweb.plan import DAY, Kill, Plan, next_monday
from benchmarks.newsweb.proxy import serve
from benchmarks.newsweb.runner import Runner
from benchmarks.newsweb.score import Scorecard, Scores, scores_of
from benchmarks.newsweb.site import Site

FOUR_DAYS = Plan()


def run(
    sites: Sequence[Site],
    command: Command = spider_command,
    kills: Sequence[Kill] = (),
    folder: Path | None = None,
    plan: Plan = FOUR_DAYS,
) -> Scores:
    """Crawl *sites* with *command* as the *plan* says, and return each host's counts of faults.

    The store and each run's feed, report and log are kept in *folder*, if one is given.
    For example, ``run([Site()])["site.example"]["lost"]`` should be 0.
    """
    with TemporaryDirectory() as temporary:
        folder = folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        write_site_list(folder, sites)
        runner = Runner(folder, command, plan)
        with serve(sites, runner.on_request) as proxy:
            simulation = _Simulation(sites, plan, kills, runner, proxy)
            for day in range(1, plan.days + 1):
                simulation.run_day(day)
    return scores_of(simulation.cards)


class _Simulation:
    def __init__(
        self, sites: Sequence[Site], plan: Plan, kills: Sequence[Kill], runner: Runner, proxy: str
    ) -> None:
        self._sites, self._plan, self._runner, self._proxy = sites, plan, runner, proxy
        self._kills = {kill.day: kill for kill in kills}
        self._restarts = {restart.day: restart for restart in plan.restarts}
        self._start, self._offset = next_monday(), timedelta()
        self.cards = [Scorecard(site, plan.runs_a_day) for site in sites]

    def run_day(self, day: int) -> None:
        for number in range(self._plan.runs_a_day):
            self._move_clock(day, number)
            known = [len(site.stories) for site in self._sites]
            for site in self._sites:
                site.clock_offset = self._offset
                site.runs_with_news = self._plan.runs_with_news(day)
                if number:
                    site.advance(number)
                else:
                    site.begin(day)
            if not self._plan.has_runs_on(day):
                continue
            asked = [site.requests for site in self._sites]
            self._crawl(day, number)
            for card, stories, requests in zip(self.cards, known, asked, strict=True):
                has_news = len(card.site.stories) > stories or (day, number) == (1, 0)
                card.add_requests(card.site.requests - requests, has_news=has_news)

    def _move_clock(self, day: int, number: int) -> None:
        if interval := self._plan.interval:
            self._offset = self._start + (day - 1) * DAY + number * interval - datetime.now(UTC)
        else:
            sleep(1.1)  # The lists' dates are in whole seconds, and must differ by the day.

    def _crawl(self, day: int, number: int) -> None:
        name = f"{day}" if self._plan.runs_a_day == 1 else f"{day}-{number:03}"
        kill, restart = (None, None) if number else (self._kills.get(day), self._restarts.get(day))
        offset = self._offset.total_seconds()
        output = self._runner.crawl(name, self._proxy, offset, kill, restart)
        items = output.items
        if output.killed_at:
            for card in self.cards:
                card.add_kill(output.killed_at, output.killed_items)
            if not kill.is_run_again:
                for card in self.cards:
                    card.add_items(items)
                return
            name += "-again"
            items += self._runner.crawl(name, self._proxy, offset).items
        report = self._runner.report(name, self._proxy, offset)
        for card in self.cards:
            card.add_run(items, report)
            card.check_counts(items, report)
