"""Name the reason for which a request failed, and the problem of the site that it points to."""

import logging
import re
from socket import gaierror
from ssl import SSLError

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError

from scrapy_newsbody.daily.story import GONE, Reason
from scrapy_newsbody.plugin.sites.problems import Problem

logger = logging.getLogger("scrapy_newsbody")

NETWORK_ERRORS = (ConnectionError, TimeoutError, gaierror, SSLError)
NETWORK_LIBRARIES = ("scrapy", "twisted", "OpenSSL", "aiohttp", "httpx", "playwright")
"""Each version of Scrapy, and each download handler, has exceptions of its own."""

_TOO_LARGE = re.compile(r"max_? ?size", re.IGNORECASE)
_BLOCKING = ("status_401", "status_402", "status_403", "status_406", "status_451")
_CAUSES: dict[str, tuple[tuple[Problem, ...], str]] = {
    Reason.NO_CONNECTION: ((Problem.DOWN,), "no answer, or a broken one"),
    Reason.CUT: ((Problem.DOWN,), "a page that ends early"),
    Reason.RATE_LIMITED: ((Problem.RATE_LIMITED,), "the site asks for a long pause"),
    Reason.ROBOTS: ((Problem.ROBOTS,), "forbidden by robots.txt"),
    Reason.ROBOTS_UNAVAILABLE: (
        (Problem.DOWN, Problem.ROBOTS),
        "robots.txt gives a server error, which forbids every page",
    ),
    Reason.INTERSTITIAL: ((Problem.WALLED,), "a maintenance page, a consent page or a bot check"),
    Reason.NO_ARTICLE: ((Problem.DROPPED,), "a page without an article"),
    Reason.NEEDS_BROWSER: ((Problem.DROPPED,), "a page that needs a browser"),
    Reason.NOT_A_LIST: ((Problem.LIST_BROKEN,), "it is no sitemap or feed"),
    Reason.NOT_HTML: ((Problem.DROPPED,), "an answer that is no HTML page"),
    Reason.TOO_LARGE: ((Problem.DROPPED,), "it is larger than DOWNLOAD_MAXSIZE"),
    Reason.EXTRACTION_FAILED: ((Problem.DROPPED,), "a page that could not be extracted"),
    Reason.SPIDER_ERROR: ((Problem.DROPPED,), "an error in the spider, which the log has"),
    Reason.MIDDLEWARE_ERROR: ((Problem.DROPPED,), "an error in a middleware, which the log has"),
    Reason.OFF_SITE: ((Problem.MOVED,), "a redirect to another domain"),
    Reason.FORBIDDEN_ADDRESS: ((Problem.MOVED,), "another port, or a private address"),
    Reason.REFUSED: ((Problem.BLOCKED,), "refused by a downloader middleware"),
}
ORDINARY_REASONS = frozenset(
    {
        *GONE,
        Reason.NO_ARTICLE,
        Reason.NEEDS_BROWSER,
        Reason.NOT_HTML,
        Reason.ROBOTS,
        Reason.OFF_SITE,
    }
)
"""A healthy site lists such URLs too: videos, galleries, documents and withdrawn stories."""


class Refused(IgnoreRequest):
    """The request was not sent, or its answer cannot be used."""

    def __init__(self, reason: str, url: str) -> None:
        super().__init__(f"{reason}: {url}")
        self.reason, self.url = reason, url


def status_reason(status: int) -> str:
    return Reason.RATE_LIMITED if status == 429 else f"status_{status}"


def reason_of(error: BaseException | None, request: Request) -> str:
    """Return why a request failed. An error that is not the site's is logged with its traceback."""
    if isinstance(error, HttpError):
        return status_reason(error.response.status)
    if isinstance(error, Refused):
        return error.reason
    # Scrapy tells some of its cases apart only by the message.
    is_from_library = type(error).__module__.startswith(NETWORK_LIBRARIES)
    if is_from_library and _TOO_LARGE.search(str(error)):
        return Reason.TOO_LARGE
    if isinstance(error, IgnoreRequest):
        return Reason.INTERSTITIAL if "max redirections" in str(error) else Reason.REFUSED
    if is_from_library or isinstance(error, NETWORK_ERRORS):
        return Reason.NO_CONNECTION
    logger.error("Error downloading %s", request, exc_info=error)
    return Reason.MIDDLEWARE_ERROR


def problems_of(reason: str) -> tuple[Problem, ...]:
    """Return the problems that a site has if most of its requests fail so."""
    if reason.startswith("status_"):
        return (Problem.BLOCKED,) if reason in _BLOCKING else (Problem.DOWN,)
    return _CAUSES[reason][0] if reason in _CAUSES else ()


def describe(reason: str) -> str:
    return _CAUSES[reason][1] if reason in _CAUSES else reason.replace("_", " ")
