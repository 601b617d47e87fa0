"""An HTTP response as it was stored, often still compressed."""

import re
from io import BytesIO

from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError

from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Page, Skipped, too_large
from scrapy_newsbody.page.decoding import is_data
from scrapy_newsbody.plugin.responses import is_html

LONGEST_HEAD = 64 * 1024  # bytes of headers

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")


def stored_page(
    source: str, stored: Response, fetched: str | None, max_size: int
) -> Page | Skipped:
    """Return the page that a crawl would have got from a stored response."""
    if not 200 <= stored.status < 300:
        return Skipped(f"status {stored.status}")
    if not stored.body:
        return Skipped("empty")
    headers, body = Headers(stored.headers), stored.body
    # Some archivers unpack the body and keep the header.
    if (packings := headers.pop("Content-Encoding", None)) and not _MARKUP.match(body):
        body = _unpack(body, b",".join(packings).decode("latin-1"), max_size + 1)
    kind = responsetypes.from_args(headers=headers, url=stored.url, body=body)
    if not is_html(kind(stored.url, body=body)):
        return Skipped("not HTML")
    if max(len(body), len(stored.body)) > max_size:
        raise too_large(max_size)
    response = HtmlResponse(stored.url, status=stored.status, headers=headers, body=body)
    return Page(source, response, fetched, is_archived=True)


def _unpack(body: bytes, packing: str, most: int) -> bytes:
    try:
        packed = HTTPResponse(BytesIO(body), {"Content-Encoding": packing}, preload_content=False)
        unpacked = packed.read(most)
    except HTTPError as error:
        raise InputError(f"its {packing} data is damaged") from error
    if unpacked == body[:most] and is_data(unpacked):
        raise InputError(f"its Content-Encoding, {packing}, cannot be unpacked")
    return unpacked
