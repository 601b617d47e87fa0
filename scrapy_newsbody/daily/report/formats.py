"""Write a report as JSON, HTML or Prometheus text. The entries are read once, one by one."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scrapy_newsbody.daily.report.entries import (
    OUTCOMES,
    SiteEntry,
    blank_entry,
    needs_attention,
    with_advice,
)
from scrapy_newsbody.plugin.sites.health import replace_file
from scrapy_newsbody.plugin.sites.problems import Problem

_RANKS = {problem.value: rank for rank, problem in enumerate(Problem)}


@dataclass
class Summary:
    """The totals of a report, and the sites that need attention."""

    sites: int = 0
    totals: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(OUTCOMES, 0)))
    requests: int = 0
    troubled: list[SiteEntry] = field(default_factory=list)

    def add(self, entry: SiteEntry) -> SiteEntry:
        self.sites += 1
        self.totals.update({name: entry["stories"][name] for name in OUTCOMES})
        self.requests += entry["requests"]
        if needs_attention(entry):
            self.troubled.append(
                {key: entry[key] for key in ("site", "problems", "ignored", "stories")}
            )
        return entry


def urgency(entry: SiteEntry) -> tuple[bool, int, int, str]:
    """Order sites by their worst problem, then by their undelivered stories, and then by name."""
    ranks = [
        _RANKS.get(name, len(_RANKS)) for name in entry["problems"] if name not in entry["ignored"]
    ]
    undelivered = entry["stories"]["pending"] + entry["stories"]["given_up"]
    return not ranks, min(ranks, default=0), -undelivered, entry["site"]


def write_report(
    path: Path | None, entries: Iterable[SiteEntry], run: SiteEntry, summary: Summary
) -> None:
    """Add the *entries* to *summary*, and write them in the format of the suffix of *path*."""
    entries = map(summary.add, entries)
    if path is None:
        for _ in entries:
            pass
    elif path.suffix.lower() == ".html":
        from scrapy_newsbody.daily.report.page import render_page

        replace_file(path, render_page(entries, run, summary))
    elif path.suffix.lower() == ".prom":
        from scrapy_newsbody.daily.report.prometheus import render_metrics

        replace_file(path, [render_metrics(entries, run)])
    else:
        replace_file(path, _json_lines(entries, run))


def _json_lines(entries: Iterable[SiteEntry], run: SiteEntry) -> Iterator[str]:
    """Yield one JSON object with a line for each site, and for each of their other hosts."""
    written: set[str] = set()
    others: dict[str, tuple[str, SiteEntry]] = {}
    yield "{"
    for entry in entries:
        for host, health in entry.pop("hosts", {}).items():
            others.setdefault(host, (entry["site"], health))
        yield _json_line(entry["site"], entry | {"run": run}, written)
    for host, (site, health) in others.items():
        if host not in written:
            entry = with_advice(blank_entry(site, health))
            yield _json_line(host, entry | {"run": run}, written)
    yield "\n}\n"


def _json_line(host: str, entry: SiteEntry, written: set[str]) -> str:
    comma = "," if written else ""
    written.add(host)
    return f"{comma}\n{json.dumps(host)}: {json.dumps(entry)}"
