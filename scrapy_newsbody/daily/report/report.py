"""Gather the entries of a run's sites, and write the report."""

import logging
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.report.entries import (
    SiteEntry,
    blank_entry,
    read_entry,
    with_advice,
    without_visit,
)
from scrapy_newsbody.daily.report.formats import Summary, write_report
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.plugin.futures import result_of
from scrapy_newsbody.sitefile.domains import report_names


class Report:
    """Has an entry for each listed site, and for each other host that gave pages.

    It is written as the run starts and again as it ends, so after a kill it says that the run
    did not end.
    """

    def __init__(self, run: Run) -> None:
        self._run, self._service = run, run.service
        self._sites = run.arguments.sites if run.arguments else {}
        self._keys = report_names({name: site.url for name, site in self._sites.items()})
        self.run: SiteEntry = {"started": clock.iso(run.started), "ended": None, "error": None}
        self.summary = Summary()
        self.fault: str | None = None
        """Why the report could not be written."""
        self._path: Path | None = None
        if run.arguments or self._service.config.has_full_report:
            self._path, self._service.health.path = self._service.health.path, None

    def key_of(self, site: str) -> str:
        """Return the name that a site has in the report."""
        return self._keys.get(site, site)

    def start(self) -> None:
        if self._path:
            self._run.watch(self._run.store.read(self._write, dict(self.run), {}))

    async def finish(self) -> None:
        self.run |= {"ended": clock.iso(clock.now()), "error": self._run.error}
        hosts = self._service.health.report()
        try:
            await result_of(self._run.store.read(self._write, self.run, hosts))
        except StoreError:
            self._write(None, self.run, hosts)
        if self.fault:
            self._service.log(logging.ERROR, "Could not write %s: %s", self._path, self.fault)

    def _write(self, connection: Connection | None, run: SiteEntry, hosts: SiteEntry) -> None:
        """Write the report. With no *connection*, it has only what this run has seen."""
        self.summary, self.fault = Summary(), None
        try:
            write_report(self._path, self._entries(connection, dict(hosts)), run, self.summary)
        except OSError as error:
            self.fault = str(error)

    def _entries(self, connection: Connection | None, hosts: SiteEntry) -> Iterator[SiteEntry]:
        own, left = dict(self._run.entries), dict.fromkeys(list(self._sites))
        for name, behind, text in self._run.store.reports(connection) if connection else ():
            if name in left and name not in own:
                del left[name]
                hosts.pop(self.key_of(name), None)
                yield without_visit(read_entry(name, text, behind)) | {"site": self.key_of(name)}
        for name in left:
            hosts.pop(self.key_of(name), None)
            yield read_entry(name, own.get(name), 0) | {"site": self.key_of(name)}
        yield from (with_advice(blank_entry(host, health)) for host, health in hosts.items())
