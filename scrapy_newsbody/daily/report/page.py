"""The report as one HTML page, which loads nothing and can be read without scripts."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from scrapy_newsbody.daily.store.records import Outcome

SiteEntry = Mapping[str, Any]
"""One site's part of the JSON report."""

# The worst come first: those that cost all of a site's stories, then those that cost some.
PROBLEM_LABELS = {
    "down": "Down",
    "blocked": "Blocked",
    "robots": "Forbidden by robots.txt",
    "walled": "Walled",
    "rate_limited": "Rate-limited",
    "yield_collapsed": "Far fewer stories",
    "same_body": "Same body",
    "dropped": "Pages dropped",
    "paywalled": "Paywalled",
    "selector_missed": "Selector missed",
    "cut_short": "Cut short",
    "list_broken": "List broken",
    "list_stopped": "List stopped",
    "nothing_found": "Nothing found",
    "moved": "Moved",
}
OUTCOMES = tuple(outcome.value for outcome in Outcome)
CHART_RUNS = 30
CHART_HEIGHT = 20

_RANKS = {name: rank for rank, name in enumerate(PROBLEM_LABELS)}
_WEB_URL = re.compile(r"https?://\S+", re.IGNORECASE | re.ASCII)


def render_page(report: Mapping[str, SiteEntry]) -> str:
    """Return the HTML page for *report*, the JSON report that has an entry for each host.

    For example::

        report = json.loads(Path("report.json").read_text("utf-8"))
        Path("report.html").write_text(render_page(report), "utf-8")
    """
    sites = worst_first(report)
    troubled = [_site(host, entry) for host, entry in sites if entry["problems"]]
    others = [_site(host, entry) for host, entry in sites if not entry["problems"]]
    run = sites[0][1]["run"] if sites else None
    script = _read("filter.js")
    page = Template(_read("page.html")).substitute(
        headline=_headline(run, len(troubled), len(sites)),
        time=_run_time(run) if run else "",
        alerts="".join(_alerts(run)) if run else "",
        totals=_totals(report),
        sites=_section("Need attention", troubled) + _section("No problem found", others),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    # A URL may hold half of a surrogate pair, which could not be written to a file.
    return page.encode(errors="replace").decode()


def worst_first(report: Mapping[str, SiteEntry]) -> list[tuple[str, SiteEntry]]:
    """Return the hosts and entries of *report*, with those that most need attention first.

    Sites are ordered by their worst problem, then by the number of stories that are pending or
    given up, and then by host. For example::

        troubled = [host for host, entry in worst_first(report) if entry["problems"]]
    """

    def urgency(site: tuple[str, SiteEntry]) -> tuple[bool, int, int, str]:
        host, entry = site
        ranks = [_RANKS.get(name, len(_RANKS)) for name in entry["problems"]]
        undelivered = entry["stories"]["pending"] + entry["stories"]["given_up"]
        return not ranks, min(ranks, default=0), -undelivered, host

    return sorted(report.items(), key=urgency)


def story_totals(report: Mapping[str, SiteEntry]) -> dict[str, int]:
    """Count the stories of all sites by their outcome."""
    return {name: sum(entry["stories"][name] for entry in report.values()) for name in OUTCOMES}


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _headline(run: SiteEntry | None, troubled: int, total: int) -> str:
    if run is None:
        return "The report has no sites"
    if run["ended"] is None:
        return "The run did not end"
    if run["error"]:
        return "The run could not deliver its stories"
    if not troubled:
        return "No site needs attention"
    verb = "needs" if troubled == 1 else "need"
    return f"{troubled:,} of {_counted(total, 'site')} {verb} attention"


def _run_time(run: SiteEntry) -> str:
    started = datetime.fromisoformat(run["started"])
    text = f"Started {started:%Y-%m-%d %H:%M %Z}".strip()
    if run["ended"] is None:
        return text
    seconds = (datetime.fromisoformat(run["ended"]) - started).total_seconds()
    return f"{text}, took {timedelta(seconds=round(seconds))}"


def _alerts(run: SiteEntry) -> Iterator[str]:
    if run["ended"] is None:
        yield (
            '<p role="alert">The crawl is still running, or it was killed.'
            " The figures below are incomplete.</p>"
        )
    if run["error"]:
        yield f'<p role="alert">{escape(run["error"])}</p>'


def _totals(report: Mapping[str, SiteEntry]) -> str:
    totals = story_totals(report)
    totals["requests"] = sum(entry["requests"] for entry in report.values())
    return "".join(
        f"<div><dt>{_words(name).capitalize()}</dt><dd>{total:,}</dd></div>"
        for name, total in totals.items()
    )


def _section(title: str, sites: Sequence[str]) -> str:
    if not sites:
        return ""
    rows = "\n".join(sites)
    return f"<section><h2>{title} <small>{len(sites):,}</small></h2>\n{rows}</section>"


def _site(host: str, entry: SiteEntry) -> str:
    """Return a row that unfolds to the site's figures. Its problems are always shown."""
    stories = entry["stories"]
    shown = [name for name in ("updated", "pending", "given_up") if stories[name]]
    counts = ", ".join(f"{stories[name]:,} {_words(name)}" for name in ("new", *shown))
    summary = f"<h3>{escape(host)}</h3><span>{counts}</span>{_chart(entry['history'])}"
    facts = "".join(f"<dt>{name}<dd>{value}" for name, value in _facts(entry).items() if value)
    problems = "".join(_problem(name, entry) for name in entry["problems"])
    details = f"<details><summary>{summary}</summary><dl>{facts}</dl></details>"
    return f"<article>{details}{problems}</article>"


def _problem(name: str, entry: SiteEntry) -> str:
    label = escape(PROBLEM_LABELS.get(name, name))
    lines = [f"<strong>{label}</strong> <bdi>{escape(entry['problems'][name])}</bdi>"]
    if (runs := _runs_in_a_row(name, entry["history"])) > 1:
        lines[0] += f" <small>{runs} runs in a row</small>"
    if urls := entry["samples"].get(name):
        lines.append(f"<small>Sample</small> {_link(urls[0])}")
    if advice := entry["advice"].get(name):
        lines.append(f"<small>What to do</small> {escape(advice)}")
    return f'<div class="problem"><p>{"<p>".join(lines)}</div>'


def _runs_in_a_row(problem: str, history: Sequence[SiteEntry]) -> int:
    clean = (age for age, run in enumerate(reversed(history)) if problem not in run["problems"])
    return next(clean, len(history))


def _link(url: str) -> str:
    text = escape(url)
    return f'<a href="{text}">{text}</a>' if _WEB_URL.fullmatch(url) else f"<bdi>{text}</bdi>"


def _facts(entry: SiteEntry) -> dict[str, str]:
    """Return the markup of each of a site's figures. One that has nothing to say is empty."""
    stories = entry["stories"]
    outcomes = _tally({name: stories[name] for name in OUTCOMES})
    pages = "kept", "dropped", "paywalled", "failed", "selector_missed"
    size, xpath = entry["typical_size"], entry["usual_xpath"]
    return {
        "Found by": escape(", ".join(entry["discovered_by"])),
        "Stories": f"{stories['listed']:,} listed" + (f": {outcomes}" if outcomes else ""),
        "Pending": _tally(entry["pending_reasons"]),
        "Skipped": _tally(entry["skip_reasons"]),
        "Requests": f"{entry['requests']:,}",
        "Pages": _tally({name: entry[name] for name in pages}),
        "Dropped": _tally(entry["drop_reasons"]),
        "Usual size": f"{size:,}" if size else "",
        "Usual XPath": f"<code>{escape(xpath)}</code>" if xpath else "",
        "Last runs": ", ".join(str(run["stories"]) for run in entry["history"]),
    }


def _tally(counts: Mapping[str, int]) -> str:
    commonest = Counter(counts).most_common()
    return ", ".join(f"{escape(_words(name))} ({count:,})" for name, count in commonest if count)


def _chart(history: Sequence[SiteEntry]) -> str:
    """Return a bar for each run, with the latest on the right and a dot under each problem.

    All bars of one colour are one path, which keeps a page of 2,000 charts small.
    """
    runs = history[-CHART_RUNS:]
    most = max((run["stories"] for run in runs), default=0)
    sound = troubled = ""
    for x, run in enumerate(runs, CHART_RUNS - len(runs)):
        # A run with no stories keeps a stub, so that it differs from no run at all.
        height = 1 + round((CHART_HEIGHT - 1) * run["stories"] / max(most, 1))
        bar = f"M{x} 0v-{height}"
        if run["problems"]:
            troubled += f"{bar}M{x} 2v3"
        else:
            sound += bar
    paths = f'<path d="{sound}"/>' + (f'<path class="bad" d="{troubled}"/>' if troubled else "")
    return (
        f'<svg role="img" viewBox="-.5 -{CHART_HEIGHT} {CHART_RUNS} {CHART_HEIGHT + 5}"'
        f' preserveAspectRatio="none"><title>Stories a run: at most {most:,}'
        f" in {_counted(len(runs), 'run')}</title>{paths}</svg>"
    )


def _words(name: str) -> str:
    return name.replace("_", " ")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
