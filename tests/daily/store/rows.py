"""Put rows into a store and get them back, as a run does."""

from sqlalchemy import text

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store.store import Changes
from scrapy_newsbody.daily.story import State, StoryRow
from tests.plugin import pages

DELIVERED = {"state": State.DELIVERED, "reason": "", "version": 1, "story_id": "00ff", "digest": 7}


def row(path, site="a.test", **values):
    address, now = f"a.test/{path}", clock.now()
    return StoryRow(address, f"http://{address}", site, now, now, **values)


def claim(store, *names):
    """Begin the run, and return the names of those sites that it could take."""
    timings = store.write(store.leases.begin, list(names)).result()
    visited = {name: timing.visited for name, timing in timings.items()}
    return list(store.write(store.claim, visited).result())


def save(store, *rows, site="a.test", is_leased=True, lists=(), **columns):
    return store.write(store.save, Changes(site, is_leased, rows, lists, columns)).result()


def finish(store, *rows, site="a.test", **columns):
    """Confirm the rows, and end the run."""
    columns |= {"run": None, "visited": clock.now()}
    store.write(store.confirm, [Changes(site, True, rows, (), columns)]).result()
    store.write(store.leases.end).result()


def load(store, *rows):
    return store.read(store.stories, [one.address for one in rows]).result()


def add_text(store, number, url, **values):
    story = Text.of(pages.body(number), **values)
    return store.write(store.texts.add, story, url, is_update=False).result()


def sql(store, statement):
    def execute(connection):
        result = connection.execute(text(statement))
        return [tuple(one) for one in result] if result.returns_rows else None

    return store.write(execute).result()
