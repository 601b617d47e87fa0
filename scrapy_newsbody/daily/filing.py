"""Write what became of each request for a story into the frontier's rows."""

from dataclasses import replace

from scrapy import Request

from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.decision import Decision
from scrapy_newsbody.daily.frontier import SETTLE_AFTER, Frontier, has_failed_for
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.store.records import Outcome, Reason, State, StoryRecord
from scrapy_newsbody.urls import has_id_or_long_slug, is_listing_url, names_a_listing

_DROP_REASONS = {
    "notice": Reason.WALL,
    "needs_browser": Reason.NEEDS_BROWSER,
    "extraction_failed": Reason.EXTRACTION_FAILED,
}


class Filer:
    """Has a method for each way in which a request for a story can end."""

    def __init__(self, frontier: Frontier, scope: Scope | None) -> None:
        self._frontier = frontier
        self._scope = scope
        self._doubted: set[str] = set()
        """The addresses of the stories whose body a later, doubtful page had too."""

    def file_failure(self, request: Request, reason: str) -> None:
        """The request gave no page, or the page gave no item."""
        record = self._frontier.story_of(request)
        if reason in (Reason.LIMIT, Reason.RATE_LIMITED):  # These count as no try.
            self._frontier.settle(record, State.PENDING, reason)
        elif reason != Reason.OFF_SITE:
            self._frontier.fail(record, reason)
        elif redirects.is_permanent(request):
            self._file_off_site(record, request)
        else:
            self._frontier.fail(record, Reason.WALL)

    def file_no_story(self, request: Request, drop_reason: str) -> None:
        """The pipeline found no article in the page."""
        record = self._frontier.story_of(request)
        if _is_listing(request, record, drop_reason):
            # A site that is in trouble may serve its front page at a story's URL.
            may_be_story = has_id_or_long_slug(record.url) or record.title
            if may_be_story and record.outcome and not names_a_listing(record.url):
                self._frontier.fail(record, Reason.LISTING)
            else:
                self._frontier.count_try(record)
                self._frontier.settle(record, State.SKIPPED, Reason.LISTING)
        elif record.outcome:
            default = Reason.WALL if _is_sent_away(request, record) else Reason.NO_ARTICLE
            self._frontier.fail(record, _DROP_REASONS.get(drop_reason, default))

    def file_error(self, request: Request) -> None:
        """A later pipeline failed. The page must come again, even if other items got through."""
        for record in self._records(request):
            record.digest = None
            self._frontier.fail(record, Reason.PIPELINE_ERROR)

    def file_decision(self, request: Request, decision: Decision) -> None:
        """The review dropped the item, or the item has passed every pipeline."""
        delivery = decision.delivery
        if delivery and delivery.text and not decision.drop and not decision.original:
            self._frontier.store.add_original(delivery.urls[0], delivery.text)
        if request.method != "GET":
            return
        asked, *final = self._records(request)
        if asked.address in self._doubted:
            decision.doubt = decision.doubt or Reason.DOUBTFUL
        if decision.reason == Reason.DENIED:
            asked.url = request.url  # The next run applies the filter to the final URL.
        outcome = None if decision.drop else decision.change
        if final and not redirects.is_lasting(request, is_in_list=asked.is_in_list):
            # The URL may lead to another story tomorrow, so it is fetched whenever it is met.
            passing = replace(decision, state=State.SKIPPED, reason=Reason.LISTING, delivery=None)
            self._file_row(asked, passing, outcome)
        else:
            self._file_row(asked, decision, outcome)
        if final and decision.state is not State.PENDING:
            self._file_alias(final[0], decision)
        for url in delivery.urls[1:] if delivery else ():
            self._file_later_page(url, asked, decision.original or request.url)
        for address in decision.twins:
            self._reopen(address)

    def _records(self, request: Request) -> list[StoryRecord]:
        """Return the row that was asked for, and after a redirect that of the final URL."""
        asked = self._frontier.story_of(request)
        if not redirects.is_redirected(request):
            return [asked]
        final = self._frontier.story(request.url, asked.site)
        return [asked] if final.address == asked.address else [asked, final]

    def _file_off_site(self, record: StoryRecord, request: Request) -> None:
        """A redirect that claims to be permanent is believed once it has lasted."""
        self._frontier.site(record.site).elsewhere = request.url
        self._frontier.count_try(record)
        if redirects.is_redirected(request) and not has_failed_for(record, SETTLE_AFTER):
            self._frontier.settle(record, State.PENDING, Reason.OFF_SITE)
        else:
            record.url = request.url
            self._frontier.settle(record, State.FILTERED, Reason.OFF_SITE)

    def _file_row(self, record: StoryRecord, decision: Decision, outcome: Outcome | None) -> None:
        self._copy_results(record, decision)
        if decision.doubt:
            self._frontier.fail(record, decision.doubt, outcome)
        else:
            self._frontier.count_try(record)
            self._frontier.settle(record, decision.state, decision.reason, outcome)

    def _file_alias(self, record: StoryRecord, decision: Decision) -> None:
        """File the URL to which a story redirected, so that its body is known there too."""
        if not record.outcome and not decision.doubt:
            self._file_row(record, decision, None)
            return
        # Its own request settles it, or the row that was asked for keeps the story pending.
        self._copy_results(record, decision)
        if not record.outcome and not record.fetched:
            record.state = State.SKIPPED
        record.is_changed = True
        self._frontier.store.put_story(record)

    def _copy_results(self, record: StoryRecord, decision: Decision) -> None:
        if decision.delivery:
            record.digest = decision.delivery.digest
        record.published = decision.published or record.published
        if decision.state is State.FILTERED and self._scope:
            record.keywords = str(self._scope.keywords)

    def _file_later_page(self, url: str, story: StoryRecord, first_page: str) -> None:
        page = self._frontier.story(url, story.site)
        if page.address == story.address:  # The site's page parameter is ignored.
            return
        page.part_of = first_page
        if not page.is_due and page.outcome in (None, Outcome.PENDING):
            self._frontier.count_try(page)
            self._frontier.settle(page, State.DELIVERED, Reason.COPY)
        else:
            self._frontier.store.put_story(page)

    def _reopen(self, address: str) -> None:
        """Make a story pending again whose page was taken for the story before its twins came."""
        self._doubted.add(address)  # Its item may still be in a later pipeline.
        record = self._frontier.store.story(address)
        if record and record.state in (State.DELIVERED, State.FILTERED):
            came_out = record.outcome in (Outcome.NEW, Outcome.UPDATED)
            self._frontier.fail(record, Reason.DOUBTFUL, record.outcome if came_out else None)


def _is_listing(request: Request, record: StoryRecord, drop_reason: str) -> bool:
    """Return True if a page without an article is a section or the like, and no failed story."""
    # A feed or a news sitemap lists only stories, whatever their pages look like today.
    is_said_to_be_story = record.is_in_list and (record.title or record.published)
    is_named_so = is_listing_url(record.url)
    is_moved = redirects.is_redirected(request) and not is_named_so
    if is_said_to_be_story or is_moved or record.digest is not None:
        return False
    return drop_reason == "listing" or (drop_reason == "too_short" and is_named_so)


def _is_sent_away(request: Request, record: StoryRecord) -> bool:
    return is_listing_url(request.url) and not is_listing_url(record.url)
