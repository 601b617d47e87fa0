"""The report as Prometheus text, for node_exporter's textfile collector."""

from collections.abc import Iterable
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from scrapy_newsbody.daily.report.entries import OUTCOMES, SiteEntry, needs_attention

_GAUGES = {
    "run_started_timestamp_seconds": ("When the run started.", []),
    "run_ended_timestamp_seconds": ("When the run ended. It is missing until then.", []),
    "run_failed": ("1 if the run could not deliver its stories.", []),
    "site_needs_attention": ("1 if the site has a problem that is not ignored.", ["site"]),
    "site_problem": ("1 for each problem that the site has.", ["site", "problem"]),
    "site_stories": ("The site's stories, by what became of them.", ["site", "outcome"]),
    "site_requests": ("The requests that were sent for the site.", ["site"]),
    "site_visited_timestamp_seconds": ("When the site was last visited.", ["site"]),
}


def render_metrics(entries: Iterable[SiteEntry], run: SiteEntry) -> str:
    gauges = {
        name: GaugeMetricFamily(f"newsbody_{name}", description, labels=labels)
        for name, (description, labels) in _GAUGES.items()
    }

    def add_time(name: str, labels: list[str], time: str | None) -> None:
        if time:
            gauges[name].add_metric(labels, datetime.fromisoformat(time).timestamp())

    add_time("run_started_timestamp_seconds", [], run["started"])
    add_time("run_ended_timestamp_seconds", [], run["ended"])
    gauges["run_failed"].add_metric([], bool(run["error"]))
    for entry in entries:
        site = entry["site"]
        gauges["site_needs_attention"].add_metric([site], needs_attention(entry))
        for problem in entry["problems"]:
            gauges["site_problem"].add_metric([site, problem], 1)
        for outcome in OUTCOMES:
            gauges["site_stories"].add_metric([site, outcome], entry["stories"][outcome])
        gauges["site_requests"].add_metric([site], entry["requests"])
        add_time("site_visited_timestamp_seconds", [site], entry["visited"])
    collector: Any = SimpleNamespace(collect=gauges.values)
    return generate_latest(collector).decode()
