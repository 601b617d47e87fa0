"""A site's entry in the report. The store keeps the last one of each site."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.report.alarms import RUNS_BEHIND, behind_sentence
from scrapy_newsbody.daily.story import Reason, State
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.sites.health import HostHealth
from scrapy_newsbody.plugin.sites.memory import standing_lines
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.urls import host_of

SiteEntry = dict[str, Any]

OUTCOMES = ("new", "updated", "pending", "skipped", "given_up")


def blank_entry(host: str, health: SiteEntry | None = None) -> SiteEntry:
    return (health or HostHealth().report()) | {
        "advice": {},
        "ignored": [],
        "site": host,
        "visited": None,
        "discovered_by": [],
        "stories": dict.fromkeys(("listed", *OUTCOMES), 0),
        "skip_reasons": {},
        "pending_reasons": {},
        "requests": 0,
        "standing_lines": [],
        "history": [],
    }


def entry_of(visit: Visit) -> SiteEntry:
    """Return the entry of a visit that has been judged. It has its other hosts under ``hosts``."""
    host, hosts = host_of(visit.scope.site.url), visit.health.report()
    for name in hosts:  # The visit knows better which of the dropped pages were stories.
        hosts[name]["problems"].pop(Problem.DROPPED, None)
    entry = blank_entry(host, hosts.pop(host, None))
    entry["hosts"] = hosts
    for problem, (sentence, url) in visit.problems.items():
        entry["problems"][problem] = sentence
        entry["samples"].setdefault(problem, [url])

    counts = Counter(_outcomes(visit))
    counts["skipped", Reason.TOO_OLD] += visit.counts["old_entries"]
    for (outcome, reason), count in (+counts).most_common():
        entry["stories"][outcome] += count
        entry["stories"]["listed"] += count
        if outcome in ("skipped", "pending"):
            entry["skip_reasons" if outcome == "skipped" else "pending_reasons"][reason] = count
    memories = visit.record.memory.values()
    return entry | {
        "ignored": sorted(visit.scope.ignored),
        "visited": clock.iso(visit.started),
        "discovered_by": sorted(visit.discovered_by),
        "requests": visit.counts["requests"],
        "standing_lines": [line for memory in memories for line in standing_lines(memory)],
        "history": [
            {"started": clock.iso(day.started), "stories": day.stories, "problems": day.problems}
            for day in visit.record.history
        ],
    }


def read_entry(name: str, text: str | None, behind: int) -> SiteEntry:
    """Return a stored entry, with its problems in order and the advice for each."""
    entry: SiteEntry = json.loads(text) if text else blank_entry(host_of(f"//{name}"))
    if behind >= RUNS_BEHIND:
        entry["problems"].setdefault(Problem.CUT_SHORT, behind_sentence(behind))
    return with_advice(entry)


def with_advice(entry: SiteEntry) -> SiteEntry:
    if entry["problems"]:
        problems = [problem for problem in Problem if problem in entry["problems"]]
        entry["problems"] = {problem.value: entry["problems"][problem] for problem in problems}
        entry["advice"] = {problem.value: problem.advice for problem in problems}
    return entry


def without_visit(entry: SiteEntry) -> SiteEntry:
    """Return a site's last entry for the report of a run that has not visited it."""
    pending = entry["stories"]["pending"]
    stories = dict.fromkeys(entry["stories"], 0) | {"listed": pending, "pending": pending}
    return entry | {"stories": stories, "skip_reasons": {}, "requests": 0}


def needs_attention(entry: SiteEntry) -> bool:
    return any(name not in entry["ignored"] for name in entry["problems"])


def _outcomes(visit: Visit) -> Iterator[tuple[str, str]]:
    """Yield the column of the report and the reason for each story that the visit has met."""
    for address in visit.counted:
        row = visit.rows[address]
        if address in visit.delivered:
            yield "new" if visit.delivered[address] == "new" else "updated", ""
        elif address in visit.of_other_sites:
            yield "skipped", Reason.OTHER_SITE
        elif row.state in (State.PENDING, State.GIVEN_UP):
            yield row.state, row.reason
        elif row.state in (State.DELIVERED, State.REMOVED) and not visit.was_tried(row):
            yield "skipped", Reason.DELIVERED_BEFORE
        else:
            yield "skipped", row.reason or Reason.COPY
