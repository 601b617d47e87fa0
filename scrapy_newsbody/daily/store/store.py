"""Reads and writes the store's rows."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.store.database import connect
from scrapy_newsbody.daily.store.records import DAY, ListRecord, SiteRecord, StoryRecord
from scrapy_newsbody.sitefile.domains import is_same_site

# A stock phrase or a disclaimer puts one part into the fingerprints of countless stories.
MOST_STORIES_PER_PART = 20
MOST_CANDIDATES = 10

_RUN_COLUMNS = [column.name for column in fields(StoryRecord)]
_COLUMNS = ", ".join(_RUN_COLUMNS[: _RUN_COLUMNS.index("outcome")])
_story_values = attrgetter(*_RUN_COLUMNS)
_list_values = attrgetter(*(column.name for column in fields(ListRecord)))

# Another crawl may have fetched the story since this one read its row.
_SAVE_STORIES = f"""REPLACE INTO main.stories SELECT {_COLUMNS} FROM run.stories AS ours
    WHERE NOT EXISTS
        (SELECT 1 FROM main.stories WHERE address = ours.address AND fetched > ours.fetched)"""
_SAVE_RUN = (
    "DELETE FROM main.stories WHERE seen < :oldest",
    "DELETE FROM main.lists WHERE read < :oldest",
    "DELETE FROM main.sites WHERE seen < :oldest",
    "DELETE FROM main.fingerprints WHERE :has_old_texts AND story < :first_id",
    "DELETE FROM main.texts WHERE id < :first_id",
    f"{_SAVE_STORIES} AND is_changed",
    "REPLACE INTO main.lists SELECT * FROM run.lists",
    """INSERT INTO main.texts
       SELECT id + :last_id, url, fetched, sketch, title, published FROM run.texts""",
    "INSERT INTO main.fingerprints SELECT part, story + :last_id FROM run.fingerprints",
)


class OutcomeCount(NamedTuple):
    """A group of this run's stories, which are alike in the fields before `stories`."""

    site: str
    outcome: str
    reason: str
    is_in_list: bool
    was_tried: bool
    is_first_try: bool
    stories: int
    url: str
    """The URL of one of them."""
    newest: str
    """The latest of their dates, or "9" if one has none."""


class Store:
    """The state of earlier runs, with the changes of this one on top.

    `save_pending` writes the stories that are pending to the file, and can be called at any time.
    Everything else reaches the file in `save`, and then all of it does or none.
    """

    def __init__(self, path: str | Path | None, days: float) -> None:
        self._database = connect(Path(path) if path else None)
        self.days = days

    def story(self, address: str) -> StoryRecord | None:
        found = self._stories("SELECT * FROM run.stories WHERE address = ?", address)
        query = "SELECT * FROM main.stories WHERE address = ? AND seen >= ?"
        found = found or self._stories(query, address, self._oldest())
        return found[0] if found else None

    def put_story(self, record: StoryRecord, *, is_newly_pending: bool = False) -> None:
        self._replace("run.stories", _story_values(record))
        if is_newly_pending:
            self._replace("run.unsaved", (record.address,))

    def unsettled_stories(self, site: str, earliest_day: str) -> list[StoryRecord]:
        """Return what earlier runs left pending, or filtered out and dated *earliest_day* on.

        A story that this run has met is left out: a shared queue may have brought it already.
        """
        query = """SELECT * FROM main.stories INDEXED BY unsettled
            WHERE site = ? AND state IN ('pending', 'filtered') AND seen >= ?
            AND (state = 'pending' OR reason = 'too_new' OR coalesce(published, modified, '9') >= ?)
            AND address NOT IN (SELECT address FROM run.stories)
        """
        return self._stories(query, site, self._oldest(), earliest_day)

    def stories_of(self, site: str) -> list[StoryRecord]:
        """Return every story that earlier runs knew of a site and its subdomains."""
        query = "SELECT * FROM main.stories WHERE (site = ? OR site GLOB '*.' || ?) AND seen >= ?"
        return self._stories(query, site, site, self._oldest())

    def due_stories(self, site: str, listed_since: float, most: int) -> list[StoryRecord]:
        """Return the stories that this run has yet to ask for, the newest first."""
        query = """SELECT * FROM run.stories INDEXED BY due WHERE site = ? AND is_due
                   AND (listed >= ? OR cause IS NOT NULL)
                   ORDER BY coalesce(changed, listed) DESC, listed LIMIT ?"""
        return self._stories(query, site, listed_since, most)

    def stories_with_digest(self, digest: int) -> list[StoryRecord]:
        query = "SELECT * FROM {}.stories WHERE digest = ? AND seen >= ? LIMIT 100"
        found = (self._stories(query.format(s), digest, self._oldest()) for s in ("main", "run"))
        return [record for records in found for record in records]

    def outcomes(self, started: float) -> list[OutcomeCount]:
        """Count the stories of this run, which began at the time *started*."""
        query = """SELECT site, outcome, reason, is_in_list, fetched >= ?, tries <= 1,
                       count(*), min(url), max(coalesce(published, '9'))
                   FROM run.stories WHERE outcome IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6"""
        return [OutcomeCount(*row) for row in self._rows(query, started)]

    def lists(self, site: str) -> dict[str, ListRecord]:
        """Return what earlier runs knew of a site's lists, by URL."""
        query = "SELECT * FROM main.lists WHERE site = ? AND read >= ?"
        return {row[0]: ListRecord(*row) for row in self._rows(query, site, self._oldest())}

    def put_list(self, record: ListRecord) -> None:
        self._replace("run.lists", _list_values(record))

    def site(self, name: str) -> SiteRecord:
        rows = self._rows("SELECT record FROM sites WHERE name = ?", name)
        return SiteRecord(**json.loads(rows[0][0])) if rows else SiteRecord()

    def add_original(self, url: str, text: Text) -> None:
        """Keep the first copy of a story, so that later copies can be found."""
        story = self._replace(
            "run.texts", (None, url, time(), text.sketch, text.title, text.published)
        )
        with self.batch():
            rows = ((part, story) for part in set(text.parts))
            self._database.executemany("INSERT INTO run.fingerprints VALUES (?, ?)", rows)

    def originals_of(self, text: Text, url: str) -> list[str]:
        """Return the URLs of the stories that *text* at *url* is a copy of, the oldest first."""
        shared = Counter(story for part in set(text.parts) for story in self._texts_with(part))
        query = """SELECT fetched, url, sketch, title, published FROM {}.texts
                   WHERE id = ? AND fetched >= ?"""
        candidates = [
            row
            for (schema, story), _ in shared.most_common(MOST_CANDIDATES)
            for row in self._rows(query.format(schema), story, self._oldest())
        ]
        return [
            other
            for _, other, sketch, title, published in sorted(candidates, key=lambda row: row[0])
            if text.is_copy_of(
                sketch, is_same_site=is_same_site(url, other), title=title, published=published
            )
        ]

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Make many changes to this run's rows in one transaction, which is much faster."""
        with self._database:
            self._database.execute("BEGIN")
            yield

    def save_pending(self) -> None:
        """Write the stories that have become pending, even if this run has since delivered them."""
        with self._locked():
            for record in self._stories("SELECT * FROM run.stories WHERE address IN run.unsaved"):
                self._save_as_pending(record)
            self._database.execute("DELETE FROM run.unsaved")

    def save(self) -> int:
        """Write this run to the file, forget what is too old, and count the stories delivered."""
        with self._locked():
            oldest = self._oldest()
            [(last_id,)] = self._rows("SELECT coalesce(max(id), 0) FROM main.texts")
            query = "SELECT id FROM main.texts WHERE fetched >= ? ORDER BY id LIMIT 1"
            [(first_id,)] = self._rows(query, oldest) or [(last_id + 1,)]
            has_old_texts = bool(
                self._rows("SELECT 1 FROM main.texts WHERE id < ? LIMIT 1", first_id)
            )
            values = {
                "oldest": oldest,
                "last_id": last_id,
                "first_id": first_id,
                "has_old_texts": has_old_texts,
            }
            for statement in _SAVE_RUN:
                self._database.execute(statement, values)
        query = "SELECT count(*) FROM run.stories WHERE outcome IN ('new', 'updated')"
        return int(self._rows(query)[0][0])

    def save_sites(self, records: Mapping[str, SiteRecord]) -> None:
        with self._locked():
            for name, record in records.items():
                self._replace("sites", (name, time(), json.dumps(vars(record))))

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Make one transaction, during which no other crawl can write to the file."""
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _save_as_pending(self, record: StoryRecord) -> None:
        """Write what the lists say of a story, and nothing of what this run has made of it.

        A story that another crawl has delivered since this one listed it stays delivered.
        """
        self._database.execute(
            """INSERT INTO main.stories (address, url, site, state, reason, fetched, listed, seen,
                   is_in_list, title, published, modified, changed, seems_new)
               VALUES (:address, :url, :site, 'pending', 'not_fetched', 0, :listed, :seen,
                   :is_in_list, :title, :published, :modified, :changed, :seems_new)
               ON CONFLICT (address) DO UPDATE
               SET state = 'pending', reason = 'not_fetched', site = excluded.site,
                   listed = excluded.listed, seen = excluded.seen, seems_new = excluded.seems_new
               WHERE fetched < excluded.seen AND (state != 'delivered' OR :digest IS NOT NULL)""",
            vars(record),
        )

    def _texts_with(self, part: int) -> Iterator[tuple[str, int]]:
        for schema in "main", "run":
            query = f"""SELECT story FROM {schema}.fingerprints WHERE part = ?
                        ORDER BY story DESC LIMIT {MOST_STORIES_PER_PART}"""
            for (story,) in self._rows(query, part):
                yield schema, story

    def _oldest(self) -> float:
        return time() - self.days * DAY

    def _stories(self, query: str, *values: object) -> list[StoryRecord]:
        return [StoryRecord(*row) for row in self._rows(query, *values)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        # A query that is not read to its end would keep the file locked against other crawls.
        return self._database.execute(query, values).fetchall()

    def _replace(self, table: str, values: Sequence[object]) -> int | None:
        marks = ", ".join("?" * len(values))
        return self._database.execute(f"REPLACE INTO {table} VALUES ({marks})", values).lastrowid
