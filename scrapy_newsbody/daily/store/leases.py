"""Share the sites among the runs on one store, so that only one run visits a site at a time.

Each function runs in one transaction, and may be repeated after a lost connection.
"""

from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

from filelock import FileLock
from sqlalchemy import Connection, case, exists, select

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store.database import Database
from scrapy_newsbody.daily.store.schema import hosts, runs, sites, texts
from scrapy_newsbody.daily.story import digest_of

LEASE_SECONDS = 120
RENEW_SECONDS = 20
LOST_LEASE = "it paused for so long that another run took its sites"


class Timing(NamedTuple):
    visited: float
    interval: float


class Leases:
    """The leases of one run. They all end together, when the run's row expires or is deleted."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.run = token_hex(8)
        self._alive = FileLock(self._lock_file(self.run), thread_local=False)

    def begin(self, connection: Connection, names: list[str]) -> dict[str, Timing]:
        """Register the run and its sites, and return when each site was last visited."""
        self._alive.acquire()
        now, insert = self._database.now(), self._database.insert
        self.end_dead_runs(connection)
        row = {"id": self.run, "expires": now + LEASE_SECONDS}
        connection.execute(insert(runs).values(row).on_conflict_do_nothing())
        rows = connection.execute(select(sites.c.name, sites.c.visited, sites.c.interval))
        known = {name: Timing(visited, interval) for name, visited, interval in rows}
        if new := [{"name": name, "seen": clock.now()} for name in sorted(set(names) - set(known))]:
            connection.execute(insert(sites).on_conflict_do_nothing(), new)
        return {name: known.get(name, Timing(0, 0)) for name in names}

    def end_dead_runs(self, connection: Connection) -> int:
        """End the leases of the runs that were killed or have expired, and count the other runs."""
        rows = connection.execute(select(runs.c.id, runs.c.expires < self._database.now())).all()
        dead = [run for run, is_expired in rows if self._has_died(run) or is_expired]
        self._end(connection, dead)
        return len(rows) - len(dead)

    def renew(self, connection: Connection) -> bool:
        """Return False if another run has found the leases expired, and has ended them."""
        renewal = runs.update().where(runs.c.id == self.run)
        expires = self._database.now() + LEASE_SECONDS
        return bool(connection.execute(renewal.values(expires=expires)).rowcount)

    def claim(self, connection: Connection, visited: dict[str, float]) -> list[str]:
        """Take the sites that are free, and whose last visit is still that in *visited*."""
        is_free = sites.c.run.is_(None) | (sites.c.run == self.run)
        query = select(sites.c.name, sites.c.visited).where(sites.c.name.in_(visited), is_free)
        rows = connection.execute(query.with_for_update(skip_locked=True)).all()
        names = [name for name, time in rows if time == visited[name]]
        if not names or not self.renew(connection):
            return []
        connection.execute(sites.update().where(sites.c.name.in_(names)).values(run=self.run))
        return names

    def note_behind(self, connection: Connection, names: list[str], since: float) -> None:
        """Count a run that did not reach the sites, unless another has done so *since*."""
        is_waiting = sites.c.run.is_(None) & (sites.c.visited < since) & (sites.c.behind_at < since)
        update = sites.update().where(sites.c.name.in_(names), is_waiting)
        connection.execute(update.values(behind=sites.c.behind + 1, behind_at=clock.now()))

    def reserve(self, connection: Connection, host: str, delay: float, longest: float) -> float:
        """Take the host's next turn, and return the seconds until then.

        The following turn comes *delay* seconds later. A turn beyond *longest* is not taken.
        """
        now = self._database.now()
        if delay:
            self._database.lock(connection, [digest_of(host)])
        wait = connection.scalar(select(hosts.c.ready - now).where(hosts.c.name == host)) or 0
        wait = wait if 0 < wait <= clock.DAY else 0  # A longer one was set by a wrong clock.
        if delay and wait <= longest:
            self.pause(connection, host, wait + delay)
        return float(wait)

    def pause(self, connection: Connection, host: str, seconds: float) -> None:
        """Keep every run away from the host for at least so many seconds."""
        ready = self._database.now() + seconds
        insert = self._database.insert(hosts).values(name=host, ready=ready)
        is_later = hosts.c.ready.between(ready, ready + clock.DAY)
        later: Any = case((is_later, hosts.c.ready), else_=ready)
        upsert = insert.on_conflict_do_update(index_elements=["name"], set_={"ready": later})
        connection.execute(upsert)

    def end(self, connection: Connection) -> None:
        self._end(connection, [self.run])

    def close(self, *, has_ended: bool) -> None:
        """Release the lock. If the leases could not be ended, its file stays for the next run."""
        if self._alive.is_locked:
            self._alive.release(force=True)
            path = self._lock_file(self.run)
            path.unlink(missing_ok=True)
            if not has_ended:
                path.touch()

    def _end(self, connection: Connection, ids: list[str]) -> None:
        """Free the sites of some runs, and forget the texts of the stories they did not deliver."""
        connection.execute(runs.delete().where(runs.c.id.in_(ids)))
        connection.execute(sites.update().where(sites.c.run.in_(ids)).values(run=None))
        # A run that had lost its leases may have added texts before it noticed.
        is_orphan = texts.c.run.is_not(None) & ~exists().where(runs.c.id == texts.c.run)
        connection.execute(texts.delete().where(is_orphan))

    def _has_died(self, run: str) -> bool:
        """Return True for a killed run of this machine, whose leases need not be waited out."""
        path = self._lock_file(run)
        try:
            if not path.exists():
                return False
            with FileLock(path, timeout=0):
                pass
            path.unlink(missing_ok=True)
        except OSError:  # The run is alive and holds the lock, or it is another user's.
            return False
        return True

    def _lock_file(self, run: str) -> Path:
        return Path(f"{self._database.lock_prefix}-{run}.lock")
