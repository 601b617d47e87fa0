"""Build the report of a run, and write it as JSON or HTML."""

import json
import logging
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from scrapy_newsbody.daily.frontier import Frontier, SiteRun
from scrapy_newsbody.daily.report.page import OUTCOMES, PROBLEM_LABELS, render_page
from scrapy_newsbody.daily.report.problems import (
    ADVICE,
    Tally,
    find_problems,
    has_collapsed,
    usual_yield,
)
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.store.records import Reason
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.sites.health import HostHealth, replace_file
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.sites import Site
from scrapy_newsbody.urls import domains_of, host_of

HISTORY_RUNS = 30

SiteEntry = dict[str, Any]


class Report:
    """Has an entry for each listed site, and for each other host that gave pages.

    It is written as the run starts and again as it ends, so after a kill it says that the run
    did not end.
    """

    def __init__(self, service: Service, frontier: Frontier, scope: Scope | None) -> None:
        self._service = service
        self._frontier = frontier
        self._scope = scope
        self._started = datetime.now(UTC).replace(microsecond=0)
        self.run: SiteEntry = {"started": self._started.isoformat(), "ended": None, "error": None}
        self.sites: dict[str, SiteEntry] = {}
        """The entries of the listed sites, as they were last written."""
        self._path = None
        if scope or service.config.has_full_report:
            self._path, service.health.path = service.health.path, None

    def start(self) -> None:
        if self._path:
            self._write({})

    def finish(self, error: str | None) -> None:
        self.run |= {"ended": datetime.now(UTC).isoformat("T", "seconds"), "error": error}
        tallies: defaultdict[str, Tally] = defaultdict(Tally)
        for row in self._frontier.store.outcomes(self._frontier.started):
            tallies[row.site].add(row)
        for site in self._listed():
            self._judge(site, tallies[site.name])
        self._write(tallies)

    def _listed(self) -> list[Site]:
        return list(self._scope.sites.values()) if self._scope else []

    def _judge(self, site: Site, tally: Tally) -> None:
        """Add the problems that the site's stories show, and this run to its history."""
        assert self._scope
        run = self._frontier.site(site.name)
        for name, sentence, url in find_problems(run, tally):
            run.add_problem(name, sentence, url)
        if site.is_listed and self._is_unfinished(run, tally):
            run.add_problem("cut_short", "The run ended before the site was done", site.url)
        self._service.count(Stat.LISTED_OLD, run.old_entries)
        # A backfill or a repeat says nothing of the site's daily yield.
        is_daily = (
            run.is_surveyed and not self._scope.period.until and self._scope.redo != site.name
        )
        found = tally.delivered + tally.reasons["skipped"][Reason.KEYWORDS]
        usual = usual_yield(run.record.history, self._started)
        if is_daily and not run.problems and has_collapsed(found, usual):
            sentence = f"It gave {found} stories, where its earlier runs gave {usual:.0f} or more"
            run.add_problem("yield_collapsed", sentence, site.url)
        if is_daily:
            this_run = {"started": self.run["started"], "stories": tally.delivered}
            history = [*run.record.history, this_run | {"problems": list(run.problems)}]
            run.record.history = history[-HISTORY_RUNS:]
        if sentences := [f"{text}, e.g. {url}" for text, url in run.problems.values()]:
            self._service.log(
                logging.WARNING, "%s has problems: %s", site.name, " ; ".join(sentences)
            )
        if "moved" in run.problems and run.elsewhere:
            message = "%s leads to another domain. To crawl %s, pass -a domains=..."
            self._service.log(logging.WARNING, message, site.url, run.elsewhere)

    def _is_unfinished(self, run: SiteRun, tally: Tally) -> bool:
        stats = self._service.crawler.stats.get_stats()
        if "scheduler/enqueued" not in stats:
            return False  # The queue is shared, so another process may have done the rest.
        has_queue = stats["scheduler/enqueued"] > stats.get("scheduler/dequeued", 0)
        return not run.is_surveyed or (has_queue and Reason.NOT_FETCHED in tally.reasons["pending"])

    def _write(self, tallies: dict[str, Tally]) -> None:
        hosts = self._service.health.report()
        self.sites = {}
        for site in self._listed():
            host = host_of(site.url)
            # Two sites on one host differ in their port, which the second one's key then has.
            key = site.name if host in self.sites else host
            self.sites[key] = self._entry(key, hosts.pop(key, None))
            self._add_stories(self.sites[key], site, tallies.get(site.name) or Tally())
        others = {host: self._entry(host, health) for host, health in hosts.items()}
        self._share_problems(others)
        for entry in *self.sites.values(), *others.values():
            names = sorted(entry["problems"], key=list(PROBLEM_LABELS).index)
            entry["problems"] = {name: entry["problems"][name] for name in names}
            entry["advice"] = {name: ADVICE[name] for name in names}
        if self._path is None:
            return
        if self._service.config.has_full_report:
            own = {host: entry for host, entry in others.items() if entry["site"] == host}
            text = render_page(self.sites | own)
        else:
            text = json.dumps(dict(sorted((self.sites | others).items())), indent=2) + "\n"
        try:
            replace_file(self._path, text)
        except OSError as error:
            self._service.log(logging.ERROR, "Could not write %s: %s", self._path, error)

    def _entry(self, host: str, health: SiteEntry | None) -> SiteEntry:
        return (health or HostHealth().report()) | {
            "advice": {},
            "site": host,
            "discovered_by": [],
            "stories": dict.fromkeys(("listed", *OUTCOMES), 0),
            "skip_reasons": {},
            "pending_reasons": {},
            "requests": 0,
            "run": self.run,
            "history": [],
        }

    def _add_stories(self, entry: SiteEntry, site: Site, tally: Tally) -> None:
        run = self._frontier.site(site.name)
        outcomes, skipped = tally.outcomes.copy(), tally.reasons["skipped"].copy()
        outcomes["skipped"] += run.old_entries
        skipped[Reason.TOO_OLD] += run.old_entries
        entry["stories"] = {"listed": outcomes.total()} | {
            name: outcomes[name] for name in OUTCOMES
        }
        entry["skip_reasons"] = dict((+skipped).most_common())
        entry["pending_reasons"] = dict(tally.reasons["pending"].most_common())
        entry["discovered_by"] = sorted(run.discovered_by)
        entry["requests"] = run.requests
        entry["history"] = run.record.history
        for name, (sentence, url) in run.problems.items():
            entry["problems"].setdefault(name, sentence)
            entry["samples"].setdefault(name, [url])

    def _share_problems(self, others: dict[str, SiteEntry]) -> None:
        """Show the problems of a site's other hosts, such as ``www.``, in the site's own entry."""
        by_domain: dict[str | None, SiteEntry] = {}
        for site, entry in zip(self._listed(), self.sites.values(), strict=True):
            for domain in site.domain, self._frontier.site(site.name).record.moved_to:
                by_domain.setdefault(domain, entry)
        for host, other in others.items():
            if own := next(filter(None, map(by_domain.get, domains_of(host))), None):
                other["site"] = own["site"]
                for name, sentence in other["problems"].items():
                    own["problems"].setdefault(name, sentence)
                    own["samples"].setdefault(name, other["samples"][name])
