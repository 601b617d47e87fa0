"""What earlier runs delivered, and what this one has so far."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.database import connect
from scrapy_newsbody.daily.spider.sitelist import is_same_site

DAY = 24 * 60 * 60
# A stock phrase or a disclaimer puts one part into the fingerprints of countless stories.
MOST_STORIES_PER_PART = 20
MOST_CANDIDATES = 10

_SAVE = (
    # A URL that redirects to a page of this run shares its fate.
    """INSERT OR IGNORE INTO run.pages
       SELECT redirects.url, fetched, seen, NULL, too_old, part_of, is_cut
       FROM run.redirects JOIN run.pages ON pages.url = target WHERE fetched >= :started""",
    """UPDATE run.pages SET changed = (SELECT changed FROM run.listed WHERE url = pages.url)
       WHERE fetched >= :started""",
    # Another crawl may have fetched the page since this one did.
    """REPLACE INTO main.pages SELECT * FROM run.pages AS ours WHERE NOT EXISTS
       (SELECT 1 FROM main.pages WHERE url = ours.url AND fetched > ours.fetched)""",
    "INSERT INTO main.stories SELECT id + :last_id, url, fetched, sketch FROM run.stories",
    "INSERT INTO main.fingerprints SELECT part, story + :last_id FROM run.fingerprints",
)
_FORGET = (
    "DELETE FROM main.pages WHERE seen < :oldest",
    "DELETE FROM main.stories WHERE id < :first_id",
    "DELETE FROM main.fingerprints WHERE story < :first_id",
)


class Page(NamedTuple):
    """A row of the table ``pages``."""

    url: str
    fetched: float
    seen: float
    changed: float | None = None
    too_old: str | None = None
    part_of: str | None = None
    is_cut: bool = False


class Store:
    """Nothing reaches the file before `save`, and then all of it does or none."""

    def __init__(self, path: Path | None, days: float) -> None:
        self._database = connect(path)
        self._days = days
        self._started = time()

    def earlier_page(self, url: str) -> Page | None:
        query = "SELECT * FROM main.pages WHERE url = ? AND seen >= ?"
        row = self._row(query, url, self._oldest())
        return Page(*row) if row else None

    def page_of_this_run(self, url: str) -> Page | None:
        row = self._row("SELECT * FROM run.pages WHERE url = ?", url)
        return Page(*row) if row else None

    def add_page(self, page: Page) -> None:
        """Add a page, unless this run has a later fetch of it."""
        known = self.page_of_this_run(page.url)
        if not known or known.fetched <= page.fetched:
            self._database.execute("REPLACE INTO run.pages VALUES (?, ?, ?, ?, ?, ?, ?)", page)

    def remove_page(self, url: str) -> None:
        self._database.execute("DELETE FROM run.pages WHERE url = ?", (url,))

    def add_redirect(self, url: str, target: str) -> None:
        self._database.execute("REPLACE INTO run.redirects VALUES (?, ?)", (url, target))

    def add_listed(self, entries: Iterable[tuple[str, float | None]]) -> None:
        """Note the URLs of a sitemap or feed, and the latest date that any list gives each."""
        self._write_many(
            """INSERT INTO run.listed VALUES (?, ?) ON CONFLICT DO UPDATE
               SET changed = excluded.changed WHERE excluded.changed > coalesce(changed, 0)""",
            entries,
        )

    def is_listed(self, url: str) -> bool:
        return bool(self._row("SELECT 1 FROM run.listed WHERE url = ?", url))

    def listed_change(self, url: str) -> float | None:
        row = self._row("SELECT changed FROM run.listed WHERE url = ?", url)
        return row[0] if row else None

    def add_original(self, url: str, text: Text) -> None:
        query = "INSERT INTO run.stories VALUES (NULL, ?, ?, ?)"
        story = self._database.execute(query, (url, time(), text.sketch)).lastrowid
        rows = ((part, story) for part in set(text.parts))
        self._write_many("INSERT INTO run.fingerprints VALUES (?, ?)", rows)

    def originals_of(self, text: Text, url: str) -> list[str]:
        """Return the URLs of the stories that *text* at *url* is a copy of, the oldest first."""
        shared = Counter(story for part in set(text.parts) for story in self._stories_with(part))
        candidates = sorted(
            self._row(f"SELECT fetched, url, sketch FROM {schema}.stories WHERE id = ?", story)
            or (0, "", b"")  # Another crawl has just forgotten it.
            for (schema, story), _ in shared.most_common(MOST_CANDIDATES)
        )
        return [
            other
            for fetched, other, sketch in candidates
            if fetched >= self._oldest()
            and text.is_copy_of(sketch, is_same_site=is_same_site(url, other))
        ]

    def save(self) -> int:
        """Write this run to the file, forget what is too old, and count the URLs new to it."""
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            oldest = self._oldest()
            last_id = self._row("SELECT coalesce(max(id), 0) FROM main.stories")[0]
            first_kept = self._row(
                "SELECT id FROM main.stories WHERE fetched >= ? ORDER BY id LIMIT 1", oldest
            )
            values = {
                "started": self._started,
                "oldest": oldest,
                "last_id": last_id,
                "first_id": first_kept[0] if first_kept else last_id + 1,
            }
            for statement in *_FORGET, *_SAVE:
                self._database.execute(statement, values)
        return int(self._row("SELECT count(*) FROM run.pages WHERE fetched >= ?", self._started)[0])

    def close(self) -> None:
        self._database.close()

    def _stories_with(self, part: int) -> Iterator[tuple[str, int]]:
        for schema in "main", "run":
            query = f"""SELECT story FROM {schema}.fingerprints WHERE part = ?
                        ORDER BY story DESC LIMIT {MOST_STORIES_PER_PART}"""
            for (story,) in self._database.execute(query, (part,)).fetchall():
                yield schema, story

    def _oldest(self) -> float:
        return time() - self._days * DAY

    def _row(self, query: str, *values: object) -> Any:
        # Read to the end, or the file would stay locked against other crawls.
        rows = self._database.execute(query, values).fetchall()
        return rows[0] if rows else None

    def _write_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._database:
            self._database.execute("BEGIN")
            self._database.executemany(statement, rows)
