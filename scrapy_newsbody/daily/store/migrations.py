"""Bring an SQLite store of an earlier format up to date, within the caller's transaction."""

import json
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from scrapy_newsbody.daily.report.history import add_visit
from scrapy_newsbody.daily.store import schema
from scrapy_newsbody.daily.store.records import SiteRecord
from scrapy_newsbody.daily.story import StoryRow, digest_of, story_id_of
from scrapy_newsbody.urls import Address

_FROM_VERSION_1 = (
    "ALTER TABLE stories RENAME TO texts",
    "ALTER TABLE texts ADD COLUMN title TEXT",
    "ALTER TABLE texts ADD COLUMN published TEXT",
    "CREATE TEMP TABLE digests (address TEXT PRIMARY KEY, digest INTEGER) WITHOUT ROWID",
    "REPLACE INTO digests SELECT address_of(url), digest_of(sketch) FROM texts ORDER BY id",
    # Version 1 kept no body, so a story's digest is that of its sketch, or 0 if it had none.
    """CREATE TABLE stories AS SELECT
           address_of(url) AS address, url, site_of(url) AS site, fetched AS listed, seen, fetched,
           changed, part_of, too_old AS published, 0 AS failing_since,
           CASE WHEN too_old IS NOT NULL THEN 'filtered'
                WHEN is_cut THEN 'pending' ELSE 'delivered' END AS state,
           CASE WHEN too_old IS NOT NULL THEN 'too_old'
                WHEN is_cut THEN 'incomplete' ELSE '' END AS reason,
           CASE WHEN too_old IS NULL THEN
                coalesce((SELECT digest FROM digests WHERE address = address_of(url)), 0)
           END AS digest
       FROM pages ORDER BY too_old IS NULL, fetched""",
    "DROP TABLE pages",
    "DROP TABLE digests",
    """CREATE TABLE lists (url, site, kind, read, read_in_full, gave_stories,
                           etag, last_modified, floor, newest, children)""",
    "CREATE TABLE sites (name, seen, record)",
)
_REBUILT = ("stories", "lists", "sites")
_NEW_STORY_COLUMNS = {
    # The versions differ in the tracking parameters that an address leaves out.
    "address": "address_of(url)",
    "key": "key_of(address_of(url))",
    "trying_since": "failing_since",
    "version": "digest IS NOT NULL",
    "story_id": "CASE WHEN digest IS NOT NULL THEN story_id_of(address_of(url)) END",
}
_FROM_VERSION_2 = (
    """INSERT INTO lists SELECT url, site, kind, read, read_in_full, gave_stories, 0,
           url, etag, last_modified, floor, newest, children, key_of(url) FROM old_lists""",
    """INSERT INTO sites (name, seen, visited, interval, behind, behind_at, record)
       SELECT name, seen, seen, 0, 0, 0, site_record(record, seen) FROM old_sites""",
    # A visit looks for the stories that a wider filter admits only if the site has had stories.
    """INSERT INTO sites (name, seen, visited, interval, behind, behind_at, record)
       SELECT site, max(seen), 0, 0, 0, 0, '{"has_stories": true}' FROM stories GROUP BY site
       ON CONFLICT (name) DO UPDATE SET record = json_patch(record, excluded.record)""",
    """INSERT INTO hosts SELECT key, max(value) FROM old_sites, json_each(record, '$.rests')
       GROUP BY key""",
    "ALTER TABLE texts ADD COLUMN run TEXT",
    "CREATE INDEX texts_by_run ON texts (run) WHERE run IS NOT NULL",
    *(f"DROP TABLE old_{table}" for table in _REBUILT),
)


def migrate(connection: Connection, version: int) -> None:
    driver: Any = connection.connection.driver_connection
    driver.create_function("address_of", 1, lambda url: str(Address.exact(url)))
    driver.create_function("site_of", 1, lambda url: Address.exact(url).host)
    driver.create_function("digest_of", 1, digest_of)
    driver.create_function("key_of", 1, schema.key_of)
    driver.create_function("story_id_of", 1, story_id_of)
    driver.create_function("site_record", 2, _site_record)
    run = connection.exec_driver_sql
    for statement in _FROM_VERSION_1 if version == 1 else ():
        run(statement)
    for table in _REBUILT:
        run(f"ALTER TABLE {table} RENAME TO old_{table}")
    schema.metadata.create_all(connection)

    # A column gets its values from other columns, keeps them, or takes its field's default.
    old = set(run("SELECT name FROM pragma_table_info('old_stories')").scalars())
    defaults = {one.name: one.default for one in fields(StoryRow) if one.name not in old}
    sources = {name: f":{name}" for name in defaults} | _NEW_STORY_COLUMNS
    values = ", ".join(sources.get(column.name, column.name) for column in schema.stories.c)
    # Where two rows now have one address, a delivered story replaces the other.
    order = "digest IS NOT NULL, fetched"
    run(f"REPLACE INTO stories SELECT {values} FROM old_stories ORDER BY {order}", defaults)
    for statement in _FROM_VERSION_2:
        run(statement)


def _site_record(text: str, seen: float) -> str:
    """Version 2 has an entry in the history for each run, and version 3 one for each day."""
    old = json.loads(text)
    record = SiteRecord(first_visit=seen, reached=seen, marks=old["marks"])
    for visit in old["history"]:
        started = datetime.fromisoformat(visit["started"]).timestamp()
        add_visit(record.history, started, visit["stories"], visit["stories"], visit["problems"])
        record.first_visit = min(record.first_visit, started)
        if visit["stories"]:
            record.last_story, record.has_stories = started, True
    return json.dumps(vars(record))
