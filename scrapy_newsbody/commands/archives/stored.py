"""Turn an HTTP response as it was stored, often still compressed, into a page."""

import re
import zlib
from contextlib import suppress
from io import BytesIO

from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError

from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Page, SkippedRecord, too_large
from scrapy_newsbody.page.decoding import is_data
from scrapy_newsbody.page.transfer import DATA_LOSS, Transfer, has_end_tag, judge_transfer
from scrapy_newsbody.plugin.responses import is_html

LONGEST_HEAD = 64 * 1024
"""The most bytes of headers that are read."""

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
# An archiver that rewrites Content-Length keeps the server's value under one of the other names.
_LENGTH_HEADERS = ("Content-Length", "X-Archive-Orig-Content-Length", "X-Crawler-Content-Length")
_LENGTH = re.compile(rb"\d{1,18}")


def stored_page(
    source: str, stored: Response, fetched: str | None, max_size: int, *, is_cut: bool = False
) -> Page | SkippedRecord:
    """Return the page that a crawl would have got from a stored response.

    *is_cut* says that the archive itself shows the response to end early.
    """
    if not 200 <= stored.status < 300:
        return SkippedRecord(f"status {stored.status}")
    if not stored.body:
        return SkippedRecord("empty")
    headers, body = Headers(stored.headers), stored.body
    lengths = (_LENGTH.match(headers.get(name) or b"") for name in _LENGTH_HEADERS)
    is_cut |= any(int(length[0]) > len(body) for length in lengths if length)
    body, ends_early = unpack(body, headers.pop("Content-Encoding", []), max_size)
    kind = responsetypes.from_args(headers=headers, url=stored.url, body=body)
    if not is_html(kind(stored.url, body=body)):
        return SkippedRecord("not HTML")
    if max(len(body), len(stored.body)) > max_size:
        raise too_large(max_size)
    response = HtmlResponse(stored.url, status=stored.status, headers=headers, body=body)
    if is_cut or ends_early:
        response.flags.append(DATA_LOSS)
    part = part_held(response)
    incomplete = part and f"the archive holds only {part} of it"
    return Page(source, response, fetched, is_archived=True, incomplete=incomplete)


def part_held(response: Response) -> str | None:
    """Return the words for the part of its page that a response holds, or None for the whole."""
    return {Transfer.CUT: "the start", Transfer.FRAGMENT: "a part"}.get(judge_transfer(response))


def unpack(body: bytes, codings: list[bytes], max_size: int) -> tuple[bytes, bool]:
    """Undo a body's Content-Encoding, and say whether the compressed data ends early.

    Unpacking stops once the result is longer than *max_size*.
    """
    ends_early = False
    if codings and not _MARKUP.match(body):  # Some archivers unpack the body and keep the header.
        for coding in reversed(b",".join(codings).decode("latin-1").lower().split(",")):
            packed, body = body, _decompress(body, coding.strip(), max_size + 1)
            if len(body) <= max_size and not has_end_tag(body):
                ends_early |= _ends_early(packed, coding.strip())
    return body, ends_early


def _decompress(body: bytes, coding: str, most: int) -> bytes:
    try:
        packed = HTTPResponse(BytesIO(body), {"Content-Encoding": coding}, preload_content=False)
        unpacked = packed.read(most)
        if len(unpacked) < most:
            packed.read()  # Only this checks that zstd data is complete.
    except HTTPError as error:
        raise InputError(f"its {coding} data is damaged") from error
    if unpacked == body[:most] and is_data(unpacked) and coding != "identity":
        raise InputError(f"its Content-Encoding, {coding}, cannot be unpacked")
    if not unpacked:
        raise InputError(f"its {coding} data holds nothing")
    return unpacked


def _ends_early(packed: bytes, coding: str) -> bool:
    """Return True if compressed data lacks its end. urllib3 unpacks such data without a word."""
    if coding == "br":
        # It is installed, because urllib3 has just unpacked the data with it.
        import brotli  # type: ignore[import-untyped]

        with suppress(brotli.error):
            return not brotli.decompress(packed)
        return True
    if coding not in ("gzip", "x-gzip", "deflate"):
        return False
    for bits in zlib.MAX_WBITS | 32, -zlib.MAX_WBITS:  # Servers send deflate with no header too.
        with suppress(zlib.error):
            return not zlib.decompress(packed, bits)
    return True
