"""Name the reason for which a request failed, and the problem of the site that it points to."""

from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError

from scrapy_newsbody.daily.store.records import Reason

BLOCKING_STATUSES = ("status_401", "status_402", "status_403", "status_406", "status_451")

_PROBLEMS: dict[str, tuple[tuple[str, ...], str]] = {
    Reason.NO_CONNECTION: (("down",), "no answer, or a broken one"),
    Reason.CUT: (("down",), "a page that ends early"),
    Reason.RATE_LIMITED: (("rate_limited",), "the site asks for a longer pause than a run waits"),
    Reason.ROBOTS: (("robots",), "forbidden by robots.txt"),
    Reason.ROBOTS_UNAVAILABLE: (
        ("down", "robots"),
        "robots.txt gives a server error, which forbids every page",
    ),
    Reason.WALL: (("walled",), "a holding page, a consent wall or a bot check"),
    Reason.NO_ARTICLE: (("walled",), "a page without an article"),
    Reason.NEEDS_BROWSER: (("dropped",), "a page that needs a browser"),
    Reason.NOT_A_LIST: (("list_broken",), "it is no sitemap or feed"),
    Reason.NOT_HTML: (("dropped",), "an answer that is no HTML page"),
    Reason.EXTRACTION_FAILED: (("dropped",), "a page that could not be extracted"),
    Reason.SPIDER_ERROR: (("dropped",), "an error in the spider, which the log has"),
    Reason.OFF_SITE: (("moved",), "a redirect to another domain"),
    Reason.FORBIDDEN_ADDRESS: (("moved",), "another port, or a private address"),
    Reason.REFUSED: (("blocked",), "refused by a downloader middleware"),
}


class Refused(IgnoreRequest):
    """One of the spider's middlewares did not send the request."""

    def __init__(self, reason: Reason, url: str) -> None:
        super().__init__(f"{reason}: {url}")
        self.reason = reason


class AlreadySent(IgnoreRequest):
    """Both the store and a paused job's queue held the story, and it has been asked for once."""


def reason_of(error: BaseException | None) -> str:
    if isinstance(error, HttpError):
        status = error.response.status
        return Reason.RATE_LIMITED if status == 429 else f"status_{status}"
    if isinstance(error, Refused):
        return error.reason
    if not isinstance(error, IgnoreRequest):
        return Reason.NO_CONNECTION
    # Scrapy's own middlewares tell their cases apart only by the message.
    if "robots.txt" in str(error):
        return Reason.ROBOTS
    return Reason.WALL if "max redirections" in str(error) else Reason.REFUSED


def problems_of(reason: str) -> tuple[str, ...]:
    """Return the names of the problems that a site has if most of its requests fail so."""
    if reason.startswith("status_"):
        return ("blocked",) if reason in BLOCKING_STATUSES else ("down",)
    return _PROBLEMS[reason][0] if reason in _PROBLEMS else ()


def describe(reason: str) -> str:
    return _PROBLEMS[reason][1] if reason in _PROBLEMS else reason.replace("_", " ")
