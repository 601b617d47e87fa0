"""Turn what became of a story's page in the pipelines into events."""

from dataclasses import replace

from scrapy import Request

from scrapy_newsbody.daily import redirects
from scrapy_newsbody.daily.decision import Decision
from scrapy_newsbody.daily.events import SURE_TRIES, Failed, Fetched, Moved, Skipped
from scrapy_newsbody.daily.story import Reason, State, StoryRow
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.urls import has_id_or_long_slug, is_listing_url

_DROP_REASONS = {
    "notice": Reason.INTERSTITIAL,
    "needs_browser": Reason.NEEDS_BROWSER,
    "extraction_failed": Reason.EXTRACTION_FAILED,
}


def apply_no_story(visit: Visit, row: StoryRow, request: Request, drop_reason: str) -> None:
    """The pipeline found no article in the page of a story."""
    if not _is_listing(row, request, drop_reason):
        is_sent_away = is_listing_url(request.url) and not is_listing_url(row.url)
        default = Reason.INTERSTITIAL if is_sent_away else Reason.NO_ARTICLE
        visit.fail(row.address, _DROP_REASONS.get(drop_reason, default))
    elif (has_id_or_long_slug(row.url) or row.title) and row.tries < SURE_TRIES:
        # A site that is in trouble may serve its front page at a story's URL.
        visit.fail(row.address, Reason.LISTING)
    else:
        visit.apply(row.address, Skipped(Reason.LISTING))


def apply_decision(visit: Visit, decision: Decision) -> None:
    """The review dropped the item, or the item has passed every pipeline."""
    event, address = decision.event, decision.address
    if address in visit.doubted:
        decision.doubt = decision.doubt or Reason.DOUBTFUL
    if not decision.drop:
        visit.delivered[address] = decision.change
        visit.sizes += [decision.size] if decision.size and not decision.original else []
    if isinstance(event, Fetched):
        _apply_story(visit, decision, event)
    elif isinstance(event, Failed) or (event and decision.doubt):
        visit.fail(address, decision.doubt or Reason.DOUBTFUL)
    elif event:
        visit.apply(address, event)
    for other in decision.look_alikes:
        visit.doubted.add(other)  # Its item may still be in a later pipeline.
        if visit.rows[other].state in (State.DELIVERED, State.FILTERED):
            visit.fail(other, Reason.DOUBTFUL)


def _apply_story(visit: Visit, decision: Decision, event: Fetched) -> None:
    address, final = decision.address, decision.final or decision.address
    if decision.is_lasting or final == address:
        visit.apply(address, replace(event, doubt=decision.doubt))
    elif decision.doubt:
        visit.fail(address, decision.doubt)
    else:  # The URL may lead to another story tomorrow, so it is fetched as a section is.
        visit.apply(address, Skipped(Reason.LISTING))
    if final != address:
        visit.apply(final, replace(event, recheck=None if decision.is_lasting else event.recheck))
    if decision.moved_from:
        visit.apply(decision.moved_from, Moved())
    first_page, *later_pages = decision.delivery.urls if decision.delivery else [""]
    for page in map(visit.row, later_pages):
        if page.address not in (address, final):
            visit.apply(page.address, Skipped(Reason.COPY, decision.original or first_page))


def _is_listing(row: StoryRow, request: Request, drop_reason: str) -> bool:
    """Return True if a page without an article is a section or the like, and no failed story."""
    # A feed or a news sitemap lists only stories, whatever their pages look like today.
    is_said_to_be_story = row.is_in_list and (row.title or row.published)
    is_named_so = is_listing_url(row.url)
    is_sent_away = redirects.is_diverted(request) and not is_named_so
    if is_said_to_be_story or is_sent_away or row.version:
        return False
    return drop_reason == "listing" or (drop_reason == "too_short" and is_named_so)
