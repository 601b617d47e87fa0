"""The answers of ``scrapy newsstore``. Each function returns the lines to print."""

import re
from argparse import Namespace
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from scrapy.exceptions import UsageError
from sqlalchemy import Connection, func, select

from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.events import is_time_to_try
from scrapy_newsbody.daily.report.entries import SiteEntry, read_entry
from scrapy_newsbody.daily.report.formats import Summary, write_report
from scrapy_newsbody.daily.store.copying import copy_store
from scrapy_newsbody.daily.store.database import Sqlite, StoreError
from scrapy_newsbody.daily.store.schema import runs, sites, stories
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.daily.story import State, StoryRow
from scrapy_newsbody.selection import Period
from scrapy_newsbody.sitefile.domains import report_names
from scrapy_newsbody.urls import Address, absolute


def inspect_store(location: str, opts: Namespace) -> int:
    """Print the answer to the command's options, and return the exit status."""
    terminal = Terminal()
    try:
        period = Period.parse(opts.since)
    except ValueError as error:
        raise UsageError(str(error)) from None
    url, site = (None if text is None else _address(text) for text in (opts.url, opts.site))
    try:
        with closing(Store(location, must_exist=True)) as store:
            if url:
                lines = store.read(_story, store, str(url)).result()
            elif site:
                lines = store.read(_site, store, site.host, period).result()
            elif opts.copy_to is not None:
                lines = _copy(store, opts.copy_to)
            else:
                lines = store.read(_summary, store, opts.report).result()
        for line in lines:
            terminal.print(line)
    except BrokenPipeError:
        terminal.abandon_output()
    except (StoreError, OSError) as error:
        terminal.note(str(error))
        return 1
    return 0


def _address(text: str) -> Address:
    if not (url := absolute(text if re.match(r"\s*\w+://", text) else f"//{text}", "")):
        raise UsageError("expected a host or an http(s) URL after --url or --site")
    return Address.exact(url)


def _story(connection: Connection, store: Store, address: str) -> list[str]:
    if not (rows := store.stories(connection, [address])):
        raise StoreError(f"the store does not know {address}. No crawl met it, or it is forgotten")
    [row] = rows
    facts = {
        "url": row.url,
        "title": row.title,
        "site": row.site,
        "state": row.state,
        "reason": row.reason,
        "part of": row.part_of,
        "published": row.published,
        "tries": str(row.tries),
        "last try": row.fetched and clock.iso(row.fetched),
        "next try": _next_try(row),
        "story_id": row.story_id,
        "version": row.version,
    }
    return [f"{name:<10} {_one_line(str(value))}" for name, value in facts.items() if value]


def _next_try(row: StoryRow) -> str:
    now = int(clock.now())
    if row.state == State.PENDING:
        # This finds the first second at which the crawl's own rule allows a try.
        due: float = bisect_left(range(2**40), True, now, key=partial(is_time_to_try, row))
    elif row.recheck:
        due = row.recheck
    else:
        return "none is planned"
    return f"on the first visit after {clock.iso(due)}" if due > now else "on the next visit"


def _site(connection: Connection, store: Store, name: str, period: Period) -> list[str]:
    """Return a line for each story, newest first. One with no date goes by when it was listed."""
    rows = store.stories_of(connection, name)
    if not rows and not connection.scalar(select(sites.c.name).where(sites.c.name == name)):
        raise StoreError(f"the store does not know the site {name}")
    cells = [
        (row.published or clock.iso(row.listed), row.state, row.reason or "-", row.url)
        for row in rows
    ]
    wanted = sorted((line for line in cells if not period.is_before(line[0])), reverse=True)
    return ["\t".join(map(_one_line, line)) for line in wanted]


def _summary(connection: Connection, store: Store, report: Path | None) -> list[str]:
    """Count the sites, stories and crawls, and write the *report* if there is one."""
    now, summary = clock.iso(clock.now()), Summary()
    run = {"started": now, "ended": now, "error": None}
    write_report(report, _entries(connection, store), run, summary)
    lines = [f"Sites that need attention: {len(summary.troubled):,} of {summary.sites:,}."]
    if report:  # Counting the stories reads them all, which is slow in a large store.
        return lines
    states = select(stories.c.state, func.count()).group_by(stories.c.state)
    counts = {state: count for state, count in connection.execute(states)}  # noqa: C416
    totals = ", ".join(f"{counts.get(one, 0):,} {one.replace('_', ' ')}" for one in State)
    live = connection.scalar(select(func.count()).where(runs.c.expires > store.database.now()))
    return [*lines, f"Stories: {totals}.", f"Crawls that are running: {live}."]


def _entries(connection: Connection, store: Store) -> Iterator[SiteEntry]:
    """Yield each site's last entry. A first pass finds the names, so none is kept in memory."""
    hosts = {name: read_entry(name, text, 0)["site"] for name, _, text in store.reports(connection)}
    urls = {name: f"//[{host}]" if ":" in host else f"//{host}" for name, host in hosts.items()}
    names = report_names(dict(sorted(urls.items())))
    for name, behind, text in store.reports(connection):
        yield read_entry(name, text, behind) | {"site": names.get(name, name)}


def _copy(store: Store, url: str) -> list[str]:
    if not isinstance(store.database, Sqlite) or not re.match("postgres(ql)?://", url):
        raise UsageError("--copy-to copies an SQLite file to a postgresql:// URL")
    try:
        copy_store(store, url)
    except StoreError as error:
        raise StoreError(f"cannot copy {store.database.name}: {error}") from None
    return [f"Copied {store.database.name}. Give the crawls the new store from now on."]


def _one_line(text: str) -> str:
    """Keep a page's text from adding a line or a column."""
    return " ".join(text.split())
