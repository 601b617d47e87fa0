"""Decide whether a fetched story is new, an update, unchanged, or a copy of another story."""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import clock, keys
from scrapy_newsbody.daily.decision import Decision, Fetch
from scrapy_newsbody.daily.edits import Edits, hash_lines, shared_share
from scrapy_newsbody.daily.events import Failed, Fetched, Skipped, Wanted
from scrapy_newsbody.daily.originals import Delivery, Originals
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.story import Reason, State, StoryRow, digest_of, story_id_of
from scrapy_newsbody.daily.visit import Visit, address_of
from scrapy_newsbody.daily.waiting import WaitingRoom
from scrapy_newsbody.page.identity import Match, compare_headlines, compare_urls
from scrapy_newsbody.plugin.futures import result_of
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.text import letters
from scrapy_newsbody.urls import has_id_or_long_slug

LEAST_COMPARED_CONFIDENCE = 0.2
"""A body that is likely wrong, such as a site's offer, may be that of many stories."""
LEAST_SHARED_LINES = 1 / 3
"""Some sites give all their stories one canonical URL, so two bodies must also share this much."""

_VARIANT = re.compile(r"[/.?&=](?:amp|m|mobile|wap|print)(?:[/.?&=]|$)", re.IGNORECASE)


class Versions:
    """A story keeps its ID through edits, and through a new URL with the same ID or canonical."""

    def __init__(self, run: Run, room: WaitingRoom) -> None:
        self._run, self._service, self._room = run, run.service, room
        self._edits: WeakKeyDictionary[Visit, Edits] = WeakKeyDictionary()
        self.originals = Originals(run.service.crawler, room)

    async def compare(self, fetch: Fetch, decision: Decision) -> None:
        """Compare the story with those that came out before: at its own URL, and elsewhere."""
        story, url, visit = fetch.story, fetch.response.url, fetch.visit
        decision.final, decision.is_lasting = fetch.final.address, fetch.is_lasting
        if not await self._reserve(fetch):
            message = f"{url} is being fetched for another of the sites"
            decision.refuse(Skipped(Reason.OTHER_SITE), Stat.DROPPED_UNCHANGED, message)
            return
        is_first_to_come = False
        joins_pages = self._service.job(fetch.response).options.max_pages > 1
        if story.first_page and joins_pages and not fetch.final.part_of:
            is_first_to_come = await self.originals.wait_for(
                visit, fetch.response, story.first_page
            )
        elif _VARIANT.search(url) and (canonical := fetch.result("canonical_url")):
            # The story's own URL is to be the original, so that its ID is the same after a kill.
            await self.originals.wait_for(visit, fetch.response, canonical)

        text = Text.of(
            story.body, fetch.result("title"), fetch.result("published"), story.paywalled
        )
        page = self._describe(fetch, decision)
        if await self._has_only_noise(fetch, page):
            self._refuse_unchanged(fetch, decision, page, fetch.final)
            return
        shared = {page.digest, page.canonical, fetch.asked.feed_id, *map(address_of, story.urls)}
        decision.delivery = Delivery(story.urls, shared.union(text.parts) - {None})
        await self.originals.enter(decision.delivery)
        await visit.load(story.urls[1:])

        own = [fetch.final, fetch.asked] if fetch.is_lasting else [fetch.final]
        own = [row for row in own if row.version]
        # A story from a version 1 store is known by the digest of its sketch.
        digests = page.digest, digest_of(text.sketch)
        others = await self._relatives(fetch, page, digests[1])
        if same := self._same_version(fetch, page, digests, own, others):
            self._refuse_unchanged(fetch, decision, page, same)
            return
        is_moved = self._number(fetch, decision, page, own, others)
        await self._find_original(fetch, decision, text, is_moved=is_moved)
        if decision.original is None and is_first_to_come:
            decision.original, decision.doubt = story.first_page, Reason.DOUBTFUL
        if decision.original:
            self._note_copy(decision, url)

    def _number(
        self,
        fetch: Fetch,
        decision: Decision,
        page: Fetched,
        own: list[StoryRow],
        others: list[StoryRow],
    ) -> bool:
        """Give the item its ID and version. Return True if the story has moved to this URL."""
        by_id = [row for row in others if _shares_feed_id(fetch, page, row)]
        by_canonical = [row for row in others if _shares_canonical(fetch, page, row)]
        earlier = max([*own, *by_id, *by_canonical], key=lambda row: row.version, default=None)
        if earlier is None:
            decision.accept(page)
            decision.size = 0 if fetch.story.paywalled else fetch.story.cluster_size
            return False
        story_id, version = earlier.story_id or page.story_id, earlier.version + 1
        decision.accept(replace(page, story_id=story_id, version=version, recheck=earlier.recheck))
        decision.change, decision.moved_from = "updated", None if own else earlier.address
        return not own

    def _note_copy(self, decision: Decision, url: str) -> None:
        self._service.count(Stat.DUPLICATES)
        if self._service.config.drop_duplicates and isinstance(decision.event, Fetched):
            copy = replace(decision.event, reason=Reason.COPY, recheck=None)
            event = Failed(decision.doubt) if decision.doubt else copy
            decision.refuse(
                event, Stat.DROPPED_DUPLICATE, f"{url} is a copy of {decision.original}"
            )

    async def _reserve(self, fetch: Fetch) -> bool:
        """Save a story as pending that no list or link has named by this URL.

        Return False if another site's visit has it.
        """
        visit, row = fetch.visit, fetch.final
        is_unlisted = keys.STORY not in fetch.request.meta
        is_elsewhere = row.address.partition("/")[0] != fetch.address.partition("/")[0]
        is_open = row.state == State.PENDING and (
            row.address not in visit.counted or row.site != visit.name
        )
        if visit.is_leased and is_open and (is_unlisted or is_elsewhere):
            visit.apply(row.address, Wanted(visit.name, fetch.request.meta.get(keys.START)))
            await visit.save()
        visit.counted.add(fetch.address)
        return row.address not in visit.of_other_sites

    def _describe(self, fetch: Fetch, decision: Decision) -> Fetched:
        """Return the event for the story's first delivery."""
        body, title = fetch.story.body, fetch.result("title")
        arguments, address = self._run.arguments, fetch.final.address
        canonical = fetch.result("canonical_url")
        return Fetched(
            story_id=story_id_of(address),
            version=1,
            digest=digest_of(body),
            headline=digest_of(letters(title)) if title else None,
            lines=hash_lines(body),
            canonical=digest_of(address_of(canonical) if canonical else address),
            published=decision.published,
            recheck=clock.now() + arguments.recheck if arguments and arguments.recheck else None,
        )

    async def _has_only_noise(self, fetch: Fetch, page: Fetched) -> bool:
        """Return True if only a ticker, a promotion or a site's standing line has changed."""
        visit, row, memory = fetch.visit, fetch.final, self._service.memory
        if not row.lines or row.digest is None or not _has_headline(row, page):
            return False
        edits = self._edits.setdefault(visit, Edits(visit.record.tickers))
        ignored = memory.known_lines(fetch.response.url) if memory else ()
        edit = edits.compare(fetch.story.body, row.lines, ignored)
        if edit.is_replacement:
            await self._room.wait(visit, fetch.response, lambda: edits.is_noise(edit))
        return edits.is_noise(edit) and self._skips_unchanged(fetch)

    async def _relatives(self, fetch: Fetch, page: Fetched, sketch: int) -> list[StoryRow]:
        """Return the site's other delivered URLs that share the body, feed ID or canonical URL."""
        visit, store = fetch.visit, self._run.store
        shared = {
            "digest": page.digest,
            "feed_id": fetch.asked.feed_id,
            "canonical": page.canonical,
        }
        for row in await result_of(store.read(store.relatives, shared | {"sketch": sketch})):
            visit.rows.setdefault(row.address, row)
            visit.by_key.setdefault(page.digest, set()).add(row.address)
        found = set().union(*(visit.by_key.get(key or 0, ()) for key in shared.values()))
        rows = (visit.rows[address] for address in sorted(found - {fetch.final.address}))
        return [row for row in rows if row.version and row.site == visit.name]

    def _same_version(
        self,
        fetch: Fetch,
        page: Fetched,
        digests: tuple[int, int],
        own: list[StoryRow],
        others: list[StoryRow],
    ) -> StoryRow | None:
        """Return the row under which this very text came out, perhaps with another query."""
        if not self._skips_unchanged(fetch):
            return None
        paths, ids = {_path(fetch.asked), _path(fetch.final)}, {row.story_id for row in own}
        same = [row for row in own if _has_headline(row, page)]
        same += [row for row in others if not own and _path(row) in paths]
        same += [
            row
            for row in others
            if (row.story_id in ids or _shares_canonical(fetch, page, row))
            and _has_headline(row, page)
        ]
        return next((row for row in same if row.digest in digests), None)

    def _skips_unchanged(self, fetch: Fetch) -> bool:
        return self._run.tracks_deliveries and fetch.request.method == "GET"

    def _refuse_unchanged(
        self, fetch: Fetch, decision: Decision, page: Fetched, same: StoryRow
    ) -> None:
        event = replace(page, story_id=same.story_id or page.story_id, version=same.version)
        event = replace(event, reason=Reason.UNCHANGED, recheck=fetch.asked.recheck)
        message = f"{fetch.response.url} has not changed since it was delivered"
        decision.refuse(event, Stat.DROPPED_UNCHANGED, message)

    async def _find_original(
        self, fetch: Fetch, decision: Decision, text: Text, *, is_moved: bool
    ) -> None:
        """Look for the story that holds this page, or for its first copy."""
        assert decision.delivery
        decision.original, confidence = fetch.final.part_of, fetch.story.confidence
        is_sure = confidence is None or confidence >= LEAST_COMPARED_CONFIDENCE
        if decision.original or not is_sure:
            return
        store = self._run.store
        query = store.write(store.texts.add, text, fetch.response.url, is_update=is_moved)
        decision.original, is_certain, decision.delivery.text = await result_of(query)
        if not is_certain and self._service.config.drop_duplicates:
            decision.doubt = Reason.DOUBTFUL


def _has_headline(row: StoryRow, page: Fetched) -> bool:
    return None in (row.headline, page.headline) or row.headline == page.headline


def _shares_feed_id(fetch: Fetch, page: Fetched, row: StoryRow) -> bool:
    """Some feeds use their IDs again, so the text, the URL or the headline must agree too."""
    if not row.feed_id or row.feed_id != fetch.asked.feed_id:
        return False
    return (
        shared_share(row.lines or b"", page.lines or b"") >= LEAST_SHARED_LINES
        or compare_urls(row.url, fetch.response.url) is not Match.DIFFERENT
        or compare_headlines(row.title or "", fetch.asked.title or "") is Match.SAME
    )


def _shares_canonical(fetch: Fetch, page: Fetched, row: StoryRow) -> bool:
    """Return True if the page is the story of *row* at a new URL, by their canonical URL.

    An AMP, mobile or print version has that URL too, and so has any second page of one visit.
    Those are copies.
    """
    is_variant = any(map(_VARIANT.search, (fetch.response.url, row.url)))
    if row.canonical != page.canonical or is_variant or fetch.visit.was_tried(row):
        return False
    if row.digest == page.digest or (row.headline and row.headline == page.headline):
        return True
    names_a_story = has_id_or_long_slug(fetch.result("canonical_url") or fetch.response.url)
    return names_a_story and shared_share(row.lines or b"", page.lines or b"") >= LEAST_SHARED_LINES


def _path(row: StoryRow) -> str:
    """Return a row's path, without the query or a session ID."""
    return row.address.partition("?")[0].partition("%3B")[0].partition("/")[2]
