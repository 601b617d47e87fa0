"""A WARC file.

warcio parses each record. Its own iterator will not do: it stops at the first damaged record,
gives a cut one as whole, and refuses a file that was gzipped in one piece.
"""

import logging
import re
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import count
from typing import Any

from scrapy.http import Headers, Response
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecordLoader

from scrapy_newsbody.commands.archives.stored import LONGEST_HEAD, stored_page
from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Entry, Note, Page, Skipped, too_large
from scrapy_newsbody.commands.streams import DamageError, Stream

_RECORD_START = re.compile(rb"WARC/\d\.\d\d?\r?\n")
_NOT_BLANK = re.compile(rb"\S")
_KINDS = {"warcinfo", "request", "metadata", "resource", "revisit", "conversion", "continuation"}
_LOADER = ArcWarcRecordLoader(verify_http=False)
# It would write a record's URL to the terminal as it is, to say that it has a space.
logging.getLogger("warcio").addHandler(logging.NullHandler())


def read_warc(name: str, stream: Stream, max_size_for: Callable[[str], int]) -> Iterator[Entry]:
    after_damage = False
    for number in count(1):
        url = ""
        try:
            if after_damage:
                _skip_damage(stream)
            if not (head := _read_head(stream)):
                return
            record = _parse_head(head)
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            max_size = max_size_for(url)
            block = _read_block(stream, record.length, max_size + LONGEST_HEAD)
            yield from _entries(name, record, url, block, max_size)
            after_damage = False
        except (DamageError, InputError) as error:
            after_damage = isinstance(error, DamageError)
            yield Note(name, f"record {number:,}{f' ({url})' if url else ''}: {error}")


def _skip_damage(stream: Stream) -> None:
    while True:
        try:
            return stream.skip_to(_RECORD_START)
        except DamageError:
            continue  # The gzip data of one damaged record may hold several false starts.


def _read_head(stream: Stream) -> bytes:
    """Return the next record's header lines, or nothing at the end of the file."""
    stream.skip_to(_NOT_BLANK)
    head = b""
    while line := stream.read(LONGEST_HEAD - len(head), one_line=True):
        if line.isspace():
            return head
        is_misplaced = _RECORD_START.search(line) if head else not _RECORD_START.match(line)
        if is_misplaced:
            stream.unread(line)  # The next record may start in it.
            raise DamageError("its header is damaged")
        head += line
    if head:
        raise DamageError("its header is cut short")
    return b""


def _parse_head(head: bytes) -> Any:
    try:
        record = _LOADER.parse_record_stream(BytesIO(head), None, "warc", no_record_parse=True)
    except ArchiveLoadFailed as error:
        raise DamageError("its header is damaged") from error
    if record.length is None or not record.rec_type:
        raise DamageError("its header is damaged")
    return record


def _read_block(stream: Stream, length: int, most: int) -> bytes:
    """Return up to *most* bytes of a record's content, and check that it ends where it says."""
    block = stream.read(min(length, most))
    if length > most and not _RECORD_START.search(block):
        stream.skip(length - most - 1)
        is_whole = bool(stream.read(1))
    else:
        is_whole = len(block) == length
    following = stream.peek(4)
    if is_whole and b"WARC".startswith(following.lstrip(b"\r\n")):
        return block
    stream.unread(block)  # It may have taken in the records after it.
    if following or _RECORD_START.search(block):
        raise DamageError("it does not have the length that it states")
    raise DamageError("the file is cut short")


def _entries(name: str, record: Any, url: str, block: bytes, max_size: int) -> Iterator[Entry]:
    if record.rec_type != "response":
        yield Skipped(record.rec_type if record.rec_type in _KINDS else "other")
    elif not url:
        raise InputError("it has no URL")
    elif not url.lower().startswith(("http:", "https:")):
        yield Skipped("not HTTP")
    else:
        fetched = record.rec_headers.get_header("WARC-Date")
        entry = stored_page(name, _parse_response(url, block), fetched, max_size)
        if isinstance(entry, Page):
            if record.length > len(block):
                raise too_large(max_size)
            if record.rec_headers.get_header("WARC-Truncated"):
                yield Note(url, "the archive holds only the start of it", is_failure=False)
        yield entry


def _parse_response(url: str, block: bytes) -> Response:
    content = BytesIO(block)
    try:
        http = _LOADER.http_parser.parse(LimitReader(content, LONGEST_HEAD))
        headers = Headers()
        for header, value in http.headers:
            if header.lower().startswith("content-"):  # Scrapy's headers are slow to build.
                headers.appendlist(header, value)
        is_chunked = "chunked" in http.get_header("Transfer-Encoding", "").lower()
        body = (ChunkedDataReader(content) if is_chunked else content).read()
        return Response(url, status=int(http.get_statuscode()), headers=headers, body=body)
    except (EOFError, ValueError) as error:
        raise InputError("its HTTP header is damaged") from error
