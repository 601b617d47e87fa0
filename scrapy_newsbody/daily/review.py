"""Decide whether a fetched story's item comes out, and what the store is to say of it."""

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.decision import Decision, Fetch
from scrapy_newsbody.daily.failures import describe
from scrapy_newsbody.daily.frontier import (
    SETTLE_AFTER,
    SITE_KEY,
    SURE_TRIES,
    Frontier,
    has_failed_for,
)
from scrapy_newsbody.daily.learning import Learner
from scrapy_newsbody.daily.links import links_of
from scrapy_newsbody.daily.originals import Delivery, Originals
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.store.database import digest_of
from scrapy_newsbody.daily.store.records import Cause, Outcome, Reason, State, StoryRecord
from scrapy_newsbody.daily.waiting import WaitingRoom
from scrapy_newsbody.daily.walls import DOUBT_SIGNS, WallWatch
from scrapy_newsbody.page.identity import Match, compare_dates
from scrapy_newsbody.plugin.service import Service
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.sitefile.domains import domain_of, is_within
from scrapy_newsbody.urls import Address, is_listing_url

LEAST_COMPARED_CONFIDENCE = 0.2
"""A body that is likely wrong, such as a site's offer, may be that of many stories."""
LEAST_STORY_CONFIDENCE = 0.5


class Reviewer:
    """Asks in turn whether a page is its story, is wanted, is unchanged, and is a copy."""

    def __init__(self, service: Service, frontier: Frontier, scope: Scope | None) -> None:
        self._service = service
        self._frontier = frontier
        self._scope = scope
        self._keeps_account = bool(service.config.store or scope)
        """False in a crawl that only marks copies or keeps an archive."""
        self._redone: set[tuple[int, str]] = set()
        self._room = WaitingRoom(service.crawler)
        self._watches: dict[str, WallWatch] = {}
        self.originals = Originals(service.crawler, frontier, self._room)
        self.learner = Learner()

    async def decide(self, fetch: Fetch) -> Decision:
        decision = Decision()
        try:
            await self._decide(fetch, decision)
        except Exception:
            self.originals.leave(decision.delivery)  # Its copies would wait for it for ever.
            raise
        return decision

    async def _decide(self, fetch: Fetch, decision: Decision) -> None:
        url = fetch.response.url
        if self._keeps_account and fetch.request.method == "GET":
            decision.doubt = await self._doubt(fetch, decision)
            if decision.doubt in (Reason.WALL, Reason.CUT):
                message = f"{url} is not the story that was asked for: {describe(decision.doubt)}"
                decision.refuse(State.PENDING, decision.doubt, Stat.DROPPED_PENDING, message)
                return
        record = self._frontier.story_of(fetch.request)
        decision.published = self._published(fetch, record)
        if reason := self._filter(fetch, record, decision.published):
            stat = Stat.DROPPED_OLD if reason is Reason.TOO_OLD else Stat.DROPPED_FILTERED
            date = f", and was published on {decision.published}" if decision.published else ""
            decision.refuse(State.FILTERED, reason, stat, f"{url} is filtered as {reason}{date}")
        elif self._service.config.finds_copies or self._keeps_account:
            await self._compare(fetch, decision)
        # What a list or a headline names as a story must come back if it is not delivered now.
        is_owed = (record.is_in_list or record.title) and (decision.doubt or reason)
        if self._keeps_account and not is_owed and _may_be_listing(fetch, record):
            decision.state, decision.reason, decision.doubt = State.SKIPPED, Reason.LISTING, None

    async def _doubt(self, fetch: Fetch, decision: Decision) -> Reason | None:
        """Return why the page may not be the whole story that was asked for."""
        record = self._frontier.story_of(fetch.request)
        self._frontier.count_try(record)
        if any(_is_cut(one, record.tries) for one in (fetch.response, *fetch.story.responses)):
            return Reason.CUT
        if record.site not in self._watches:
            self._watches[record.site] = WallWatch(self._frontier.site(record.site).record)
        watch = self._watches[record.site]
        suspect = watch.inspect(record, fetch)
        if suspect and suspect.all_signs >= DOUBT_SIGNS:
            await self._room.wait(
                fetch.response, lambda: suspect.is_wall or watch.is_usual(suspect)
            )
            is_believed = watch.is_usual(suspect) or has_failed_for(record, SETTLE_AFTER)
            if suspect.is_wall or not is_believed:
                watch.remember(suspect)
                decision.twins = [twin.address for twin in suspect.twins]
                return Reason.WALL if suspect.is_wall else Reason.DOUBTFUL
        return Reason.INCOMPLETE if fetch.story.failure else None

    def _published(self, fetch: Fetch, record: StoryRecord) -> str | None:
        """Return the story's date, where it is certain. A list's date beats a page's guess."""
        if self._scope is None:
            return None
        on_page: str | None = fetch.result("published")
        if on_page is None:
            is_lastmod_true = self._frontier.site(record.site).trusts_lastmod
            return record.published or (record.modified if is_lastmod_true else None)
        is_disputed = compare_dates(on_page, record.published) is Match.DIFFERENT
        if is_disputed or self._scope.filter_by_date(on_page, record.listed):
            origin = fetch.story.pages[0].origin
            if origin and origin.metadata.found("published").is_doubtful:
                return record.published
        return on_page

    def _filter(self, fetch: Fetch, record: StoryRecord, published: str | None) -> Reason | None:
        if self._scope is None:
            return None
        reason = self._scope.filter_by_date(published, record.listed)
        if reason is None and redirects.is_redirected(fetch.request):
            reason = self._scope.filter_by_url(fetch.response.url)
        keywords = self._scope.keywords
        if (
            not reason
            and keywords
            and not keywords.matches(fetch.result("title"), fetch.story.body)
        ):
            reason = Reason.KEYWORDS
        return reason

    async def _compare(self, fetch: Fetch, decision: Decision) -> None:
        """Compare the story with those that came out before: at its own URL, and elsewhere."""
        story, url = fetch.story, fetch.response.url
        site = fetch.request.meta.get(SITE_KEY)
        first_page = (
            story.first_page if self._service.config.options_for(url).max_pages > 1 else None
        )
        is_first_to_come = False
        if first_page and not self._frontier.story(url, site).part_of:
            is_first_to_come = await self.originals.wait_for_first_page(fetch.response, first_page)

        title, published = fetch.result("title"), fetch.result("published")
        text = Text.of(story.body, title, published, story.paywalled)
        is_sure = story.confidence is None or story.confidence >= LEAST_COMPARED_CONFIDENCE
        digest = digest_of(story.body.encode(errors="replace"))
        decision.delivery = Delivery(story.urls, digest, text if is_sure else None)
        await self.originals.enter(decision.delivery)

        asked, final = self._frontier.story_of(fetch.request), self._frontier.story(url, site)
        is_lasting = redirects.is_lasting(fetch.request, is_in_list=asked.is_in_list)
        rows = [final, asked] if is_lasting else [final]
        if any(row.digest is not None for row in rows):
            decision.change = Outcome.UPDATED
        # A story from a version 1 store is known by the digest of its sketch.
        digests = [digest, digest_of(text.sketch)]
        comes_once = self._comes_once(fetch, asked, digest)
        if comes_once and (earlier := self.originals.same_body(digests, *rows)):
            self._learn(fetch, asked, earlier)
            message = f"{url} has not changed since it was delivered"
            decision.refuse(State.DELIVERED, Reason.UNCHANGED, Stat.DROPPED_UNCHANGED, message)
            return
        decision.original = self.originals.original_of(decision.delivery, final)
        if decision.original is None and is_first_to_come:
            decision.original, decision.doubt = first_page, Reason.DOUBTFUL
        if decision.original:
            self._service.count(Stat.DUPLICATES)
            if self._service.config.drop_duplicates:
                message = f"{url} is a copy of {decision.original}"
                decision.refuse(State.DELIVERED, Reason.COPY, Stat.DROPPED_DUPLICATE, message)

    def _comes_once(self, fetch: Fetch, asked: StoryRecord, digest: int) -> bool:
        """Return False for a page that is to come out even if its body has come out before."""
        if asked.cause == Cause.REDO:
            # The store may know one story by several URLs, and each of them is fetched again.
            key = digest, Address.exact(fetch.response.url).path
            if key not in self._redone:
                self._redone.add(key)
                return False
        return self._keeps_account and fetch.request.method == "GET"

    def _learn(self, fetch: Fetch, asked: StoryRecord, earlier: StoryRecord) -> None:
        self._frontier.site(asked.site).false_changes += asked.cause == Cause.CHANGED
        canonical = fetch.result("canonical_url")
        self.learner.note_same_body(asked.site, fetch.response.url, earlier.url, canonical)


def _is_cut(response: Response, tries: int) -> bool:
    """Return True if the transfer ended early. Scrapy itself refuses one that is plainly short."""
    if response.status == 206 or "dataloss" in response.flags:
        return True
    # Without a length, or after decompression, only the end of the markup can show a cut.
    if response.headers.get("Content-Length") == str(len(response.body)).encode():
        return False
    start, end = response.body[:2048].lower(), response.body[-16384:].lower().rstrip()
    is_open = b"<html" in start and b"</html" not in end and not end.endswith(b">")
    return is_open and tries < SURE_TRIES


def _may_be_listing(fetch: Fetch, record: StoryRecord) -> bool:
    """Return True for a front that passed for an article. To skip it would lose its stories."""
    response, story = fetch.response, fetch.story
    # A list that dates the page will say when to fetch it again.
    if record.changed or not isinstance(response, HtmlResponse):
        return False
    is_named_so = is_listing_url(response.url) and not record.title
    is_unsure = story.confidence is not None and story.confidence < LEAST_STORY_CONFIDENCE
    if not is_named_so and (story.paywalled or not is_unsure):
        return False
    links = (link for link in links_of(response) if is_within(link.url, [domain_of(response.url)]))
    return (is_named_so and response.url.endswith("/")) or any(link.may_be_story for link in links)
