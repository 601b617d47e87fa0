"""The report as one HTML page, which loads nothing and can be read without scripts."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from importlib.resources import files
from itertools import takewhile

from jinja2 import Environment, PackageLoader, StrictUndefined

from scrapy_newsbody.daily.report.entries import OUTCOMES, SiteEntry
from scrapy_newsbody.daily.report.formats import Summary, urgency
from scrapy_newsbody.daily.report.history import HISTORY_DAYS
from scrapy_newsbody.plugin.sites.problems import Problem

CHART_HEIGHT = 20
_PAGE_COUNTS = ("kept", "dropped", "paywalled", "failed", "selector_missed")


def render_page(entries: Iterable[SiteEntry], run: SiteEntry, summary: Summary) -> Iterator[str]:
    """Yield the pieces of the page. Reading the *entries* must fill the *summary*."""
    environment = Environment(
        loader=PackageLoader("scrapy_newsbody.daily.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["web_url"] = re.compile(r"https?://\S+", re.IGNORECASE | re.ASCII).fullmatch
    labels = {problem.value: problem.label for problem in Problem}
    environment.globals.update(labels=labels, days_in_a_row=_days_in_a_row)
    row = environment.get_template("site.html").module.row  # type: ignore[attr-defined]
    rows = sorted(
        (urgency(entry), row(entry, _counts(entry), _facts(entry), _chart(entry["history"])))
        for entry in entries
    )
    script = files(__package__).joinpath("filter.js").read_text("utf-8")
    troubled = len(summary.troubled)
    return environment.get_template("page.html").generate(
        headline=_headline(run, troubled, summary.sites),
        run=run,
        time=_run_time(run),
        totals={**summary.totals, "requests": summary.requests},
        sections={"Need attention": rows[:troubled], "No problem found": rows[troubled:]},
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _headline(run: SiteEntry, troubled: int, total: int) -> str:
    if run["ended"] is None:
        return "The run did not end"
    if run["error"]:
        return "The run could not deliver its stories"
    if not troubled:
        return "No site needs attention" if total else "The report has no sites"
    verb = "needs" if troubled == 1 else "need"
    return f"{troubled:,} of {_counted(total, 'site')} {verb} attention"


def _run_time(run: SiteEntry) -> str:
    started = datetime.fromisoformat(run["started"])
    text = f"{started:%Y-%m-%d %H:%M %Z}".strip()
    if run["ended"] == run["started"]:
        return text
    if run["ended"] is None:
        return f"Started {text}"
    seconds = (datetime.fromisoformat(run["ended"]) - started).total_seconds()
    return f"Started {text}, took {timedelta(seconds=round(seconds))}"


def _counts(entry: SiteEntry) -> str:
    stories = entry["stories"]
    shown = [name for name in ("updated", "pending", "given_up") if stories[name]]
    return ", ".join(f"{stories[name]:,} {name.replace('_', ' ')}" for name in ("new", *shown))


def _days_in_a_row(problem: str, history: Sequence[SiteEntry]) -> int:
    return len(list(takewhile(lambda day: problem in day["problems"], reversed(history))))


def _facts(entry: SiteEntry) -> list[tuple[str, str]]:
    """Return the name and the text of each of a site's figures that has something to say."""
    stories, size = entry["stories"], entry["typical_size"]
    outcomes = _tally({name: stories[name] for name in OUTCOMES})
    facts = {
        "Visited": (entry["visited"] or "not yet").replace("T", " ").replace("+00:00", " UTC"),
        "Found by": ", ".join(entry["discovered_by"]),
        "Stories": f"{stories['listed']:,} listed" + (f": {outcomes}" if outcomes else ""),
        "Pending": _tally(entry["pending_reasons"]),
        "Skipped": _tally(entry["skip_reasons"]),
        "Requests": f"{entry['requests']:,}",
        "Pages": _tally({name: entry[name] for name in _PAGE_COUNTS}),
        "Dropped": _tally(entry["drop_reasons"]),
        "Usual size": f"{size:,}" if size else "",
        "Usual XPath": entry["usual_xpath"],
        "Last days": ", ".join([str(day["stories"]) for day in entry["history"]]),
    }
    left_out = [("Left out", line) for line in entry["standing_lines"]]
    return [(name, text) for name, text in facts.items() if text] + left_out


def _tally(counts: Mapping[str, int]) -> str:
    commonest = Counter(counts).most_common() if any(counts.values()) else ()
    return ", ".join(f"{name.replace('_', ' ')} ({count:,})" for name, count in commonest if count)


def _chart(history: Sequence[SiteEntry]) -> tuple[str, str, str]:
    """Return the paths of the sound and the troubled days' bars, and the chart's title.

    All bars of one colour are one path, which keeps a page of thousands of charts small.
    """
    most = max([day["stories"] for day in history], default=0)
    scale, sound, troubled = (CHART_HEIGHT - 1) / max(most, 1), "", ""
    for x, day in enumerate(history, HISTORY_DAYS - len(history)):
        # A day with no stories keeps a stub, so that it differs from a day with no visit.
        bar = f"M{x} 0v-{1 + round(scale * day['stories'])}"
        if day["problems"]:
            troubled += f"{bar}M{x} 2v3"
        else:
            sound += bar
    return sound, troubled, f"Stories a day: at most {most:,} in {_counted(len(history), 'day')}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
