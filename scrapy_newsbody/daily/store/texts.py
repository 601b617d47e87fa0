"""Keep the first copy of each story, and find it for later ones."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, union_all

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.store.database import Database
from scrapy_newsbody.daily.store.schema import fingerprints, texts
from scrapy_newsbody.sitefile.domains import is_same_site
from scrapy_newsbody.urls import Address

PARTS = 10
# A stock phrase or a disclaimer puts one part into the fingerprints of countless stories.
MOST_STORIES_PER_PART = 20
MOST_CANDIDATES = 10

_with_part = (
    select(fingerprints.c.story)
    .where(fingerprints.c.part == bindparam(f"part{number}"))
    .order_by(fingerprints.c.story.desc())
    .limit(MOST_STORIES_PER_PART)
    .subquery()
    for number in range(PARTS)
)
# A part that few stories have says more than several stock phrases.
_weighted = (select(rows.c.story, (1 / func.count().over()).label("weight")) for rows in _with_part)
_sharing = union_all(*_weighted).subquery()
_scores = (
    select(_sharing.c.story, func.sum(_sharing.c.weight).label("score"))
    .group_by("story")
    .subquery()
)
# The join comes before the limit, since a text that was taken back leaves its fingerprint behind.
_CANDIDATES = (
    select(texts)
    .join(_scores, _scores.c.story == texts.c.id)
    .order_by(_scores.c.score.desc(), texts.c.id)
    .limit(MOST_CANDIDATES)
)


class Original(NamedTuple):
    """What `Texts.add` has found."""

    url: str | None = None
    """The URL of the earlier story, or None if the text is no copy."""
    is_certain: bool = True
    """False while another run, which may yet be killed, is delivering that story."""
    added: int | None = None
    """The ID of the text, if it is now in the store."""


class Texts:
    def __init__(self, database: Database, run: str) -> None:
        self._database = database
        self._run = run
        self._add_text = texts.insert()
        self._add_parts = database.insert(fingerprints).on_conflict_do_nothing()

    def add(self, connection: Connection, text: Text, url: str, *, is_update: bool) -> Original:
        """Return the story that *text* is a copy of, or else keep the text.

        The lock makes one of two machines that fetch the same wire story see the other's.
        """
        if not (parts := sorted(set(text.parts))):
            return Original()
        self._database.lock(connection, parts)
        padded = {f"part{number}": parts[number % len(parts)] for number in range(PARTS)}
        originals = [
            row
            for row in sorted(connection.execute(_CANDIDATES, padded), key=lambda row: row.id)
            if text.is_copy_of(
                row.sketch,
                is_same_site=is_same_site(url, row.url),
                title=row.title,
                published=row.published,
            )
        ]
        is_update |= Address.exact(url) in (Address.exact(row.url) for row in originals)
        if originals and not is_update:
            return Original(originals[0].url, originals[0].run in (None, self._run))
        row = {"url": url, "fetched": clock.now(), "sketch": text.sketch, "run": self._run}
        row |= {"title": text.title, "published": text.published}
        [added] = connection.execute(self._add_text, row).inserted_primary_key or [None]
        connection.execute(self._add_parts, [{"part": part, "story": added} for part in parts])
        return Original(added=added)

    def remove(self, connection: Connection, added: int) -> None:
        """Take back the text of a story whose item a later pipeline dropped."""
        connection.execute(texts.delete().where(texts.c.id == added))

    def confirm(self, connection: Connection) -> None:
        connection.execute(texts.update().where(texts.c.run == self._run).values(run=None))
