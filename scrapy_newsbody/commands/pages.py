"""What reading an input gives: pages, and in their midst failures and skipped records."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.page.decoding import is_data, to_utf8
from scrapy_newsbody.plugin.story import Story

_START = 4096  # bytes in which a page shows that it is one
_FRAGMENT = re.compile(rb"<(?!\?xml|rss|feed|urlset|sitemapindex|svg)[!?/a-z]", re.IGNORECASE)
_DOCUMENT = re.compile(rb"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
# A tar, zip or MHTML file holds its pages among other things.
_CONTAINER = re.compile(rb"\0\0|^MIME-Version:", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Page:
    source: str
    """The URL, file or folder that it came from."""
    response: Response
    fetched: str | None = None
    """When it was fetched, if it is from an archive."""
    is_archived: bool = False
    story: Story | None = None
    """Its story, if further pages of it were asked for."""

    @property
    def name(self) -> str:
        return self.response.url if self.is_archived else self.source


@dataclass(frozen=True)
class Note:
    """A line for standard error."""

    subject: str
    message: str
    is_failure: bool = True


@dataclass(frozen=True)
class Skipped:
    """A record of an archive that holds no page."""

    kind: str


Entry: TypeAlias = Page | Note | Skipped


def too_large(max_size: int) -> InputError:
    return InputError(f"it is larger than NEWSBODY_MAX_PAGE_SIZE ({max_size:,} bytes)")


def saved_response(body: bytes, url: str, encoding: str | None) -> Response:
    """Return a file's content as a response, or raise :exc:`InputError` if it is no page."""
    if not body:
        raise InputError("it is empty")
    try:
        markup = to_utf8(body.decode(encoding, "replace") if encoding else body, url=url)
    except UnicodeError as error:
        raise InputError(f"it is not in {encoding}: {error}") from error
    if not _is_html(markup):
        raise InputError("not an HTML page or a WARC file")
    return HtmlResponse(url, body=markup, headers={"Content-Type": "text/html; charset=utf-8"})


def _is_html(markup: bytes) -> bool:
    if is_data(markup):
        return False
    if _FRAGMENT.match(markup):
        return True
    document = _DOCUMENT.search(markup, 0, _START)
    return document is not None and not _CONTAINER.search(markup, 0, document.start())
