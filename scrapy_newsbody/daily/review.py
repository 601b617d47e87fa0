"""Decide whether a fetched page is the story that was asked for, and whether it is wanted."""

from weakref import WeakKeyDictionary

from scrapy_newsbody.daily import clock, keys, redirects
from scrapy_newsbody.daily.decision import Decision, Fetch
from scrapy_newsbody.daily.events import (
    GIVE_UP_AFTER,
    SETTLE_AFTER,
    SURE_TRIES,
    Failed,
    Filtered,
    has_lasted,
)
from scrapy_newsbody.daily.failures import describe
from scrapy_newsbody.daily.interstitials import DOUBT_SIGNS, INTERSTITIAL_SIGNS, Interstitials
from scrapy_newsbody.daily.run import Run
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.daily.versions import Versions
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.daily.waiting import WaitingRoom
from scrapy_newsbody.page.identity import Match, compare_dates
from scrapy_newsbody.page.transfer import Transfer, judge_transfer
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.text import terms
from scrapy_newsbody.urls import has_id_or_long_slug

HEADLINE_TERMS = 4


class Reviewer:
    """Asks in turn whether a page is its story, is wanted, is unchanged, and is a copy."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._room = WaitingRoom(run.service.crawler)
        self._interstitials: WeakKeyDictionary[Visit, Interstitials] = WeakKeyDictionary()
        self.versions = Versions(run, self._room)

    async def decide(self, fetch: Fetch, decision: Decision) -> None:
        url, meta, visit = fetch.response.url, fetch.request.meta, fetch.visit
        is_ours = visit.has_scope and keys.SITE in meta
        # A section may pass for an article, and its links must be read all the same.
        if is_ours and fetch.is_unsure:
            meta[keys.MAY_BE_SECTION] = True
        is_unlisted = is_ours and keys.STORY not in meta and visit.scope.site.is_listed
        if is_unlisted and not _shows_itself_a_story(fetch):
            message = f"{url} was not linked as a story, and does not show that it is one"
            decision.refuse(None, Stat.DROPPED_FILTERED, message)
            return

        if self._run.tracks_deliveries and fetch.request.method == "GET":
            decision.doubt = await self._doubt(fetch, decision)
        if decision.doubt in (Reason.INTERSTITIAL, Reason.CUT):
            message = f"{url} is not the story that was asked for: {describe(decision.doubt)}"
            event = None if is_unlisted else Failed(decision.doubt)
            decision.refuse(event, Stat.DROPPED_PENDING, message)
            return

        if is_ours:
            decision.published = self._published(fetch)
            if reason := self._filter(fetch, decision.published):
                stat = Stat.DROPPED_OLD if reason is Reason.TOO_OLD else Stat.DROPPED_FILTERED
                words = visit.scope.keywords_text(fetch.asked.start)
                date = f", and was published on {decision.published}" if decision.published else ""
                filtered = Filtered(reason, None, True, decision.published, words)
                decision.refuse(filtered, stat, f"{url} is filtered as {reason}{date}")
                return
        await self.versions.compare(fetch, decision)

    async def _doubt(self, fetch: Fetch, decision: Decision) -> Reason | None:
        """Return why the page may not be the whole story that was asked for."""
        transfers = set(map(judge_transfer, (fetch.response, *fetch.story.responses)))
        if fetch.asked.tries + 1 >= SURE_TRIES:  # Some pages always stop in mid-text.
            transfers.discard(Transfer.DOUBTFUL)
        if transfers - {Transfer.WHOLE}:
            return Reason.CUT
        visit = fetch.visit
        watch = self._interstitials.setdefault(visit, Interstitials(visit.record.marks))
        if (suspect := watch.inspect(fetch)) and suspect.signs:
            await self._room.wait(
                visit,
                fetch.response,
                lambda: suspect.weight >= INTERSTITIAL_SIGNS or watch.is_usual(suspect),
            )
        if suspect and suspect.weight >= DOUBT_SIGNS:
            row, now = fetch.asked, clock.now()
            decision.look_alikes = [other.address for other in suspect.look_alikes]
            # Weak signs alone hold a page back for a day at most.
            if suspect.weight >= INTERSTITIAL_SIGNS:
                is_held = suspect.look_alikes or not has_lasted(row, SETTLE_AFTER, now)
                return Reason.INTERSTITIAL if is_held else Reason.DOUBTFUL
            # A notice may stand for days, so its story is tried for as long as any that fails.
            if not watch.is_usual(suspect) and not has_lasted(row, GIVE_UP_AFTER, now):
                return Reason.DOUBTFUL
            decision.look_alikes = []
        return Reason.INCOMPLETE if fetch.story.failure else None

    def _published(self, fetch: Fetch) -> str | None:
        """Return the story's date, where it is certain. A list's date beats a page's guess."""
        row, on_page = fetch.asked, fetch.result("published")
        is_disputed = compare_dates(on_page, row.published) is Match.DIFFERENT
        if is_disputed or fetch.visit.scope.filter_by_date(on_page, row.listed):
            origin = fetch.story.pages[0].origin
            if origin and origin.metadata.found("published").is_doubtful:
                return row.published
        return on_page or row.published

    def _filter(self, fetch: Fetch, published: str | None) -> Reason | None:
        scope, row = fetch.visit.scope, fetch.asked
        if reason := scope.filter_by_date(published, row.listed):
            return reason
        if redirects.is_redirected(fetch.request) and not scope.admits(
            fetch.response.url, row.start
        ):
            return Reason.DENIED
        wanted, unwanted = scope.keywords(row.start)
        texts = fetch.result("title"), fetch.story.body
        is_unwanted = not wanted.matches(*texts) or (unwanted and unwanted.matches(*texts))
        return Reason.KEYWORDS if is_unwanted else None


def _shows_itself_a_story(fetch: Fetch) -> bool:
    """Tell a story in a menu from a page such as "About us": by its date, or its URL and title."""
    has_headline = len(terms(fetch.result("title") or "")) >= HEADLINE_TERMS
    is_named_so = has_headline and has_id_or_long_slug(fetch.response.url)
    return not fetch.is_unsure and (is_named_so or bool(fetch.result("published")))
