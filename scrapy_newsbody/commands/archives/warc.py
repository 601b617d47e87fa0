"""Read the pages in a WARC file, or in an ARC file, which is the older form of one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import count

from scrapy.http import Headers, Response
from warcio.statusandheaders import StatusAndHeadersParser

from scrapy_newsbody.commands.archives.records import ARC, WARC, Head
from scrapy_newsbody.commands.archives.stored import LONGEST_HEAD, stored_page
from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Entry, Note, Page, SkippedRecord, too_large
from scrapy_newsbody.commands.streams import ARC_MAGIC, WARC_MAGIC, DamageError, Stream
from scrapy_newsbody.daily.archive import PAGE_FIELD

_KINDS = {"warcinfo", "request", "metadata", "resource", "revisit", "conversion", "continuation"}
_HTTP_PARSER = StatusAndHeadersParser([], verify=False)
_STATUS_LINE = re.compile(rb"HTTP/\d(?:\.\d)? \d{3}\b")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*+(?:;[^\n]*+|\r)?(?:\n|\Z)")
_PLACE = re.compile(r"(\d{1,6})/(\d{1,6})")

_Place = tuple[int, int]
"""The number of a page within its story, and the number of pages that the story has."""
_ALONE = 1, 1


def read_warc(name: str, stream: Stream, max_size_for: Callable[[str], int]) -> Iterator[Entry]:
    """Yield an entry for each record. A story that a crawl archived is one `Page`.

    :param name: The file's name, for the pages' ``source`` and for messages.
    :param max_size_for: Gives the most bytes that the page at a URL may have.
    """
    story: list[Page] = []
    total = 0
    for entry, place in _entries(name, stream, max_size_for):
        if story and not (isinstance(entry, Page) and place == (len(story) + 1, total)):
            yield _joined(story, total)
            story = []
        if not isinstance(entry, Page) or place == _ALONE:
            yield entry
        elif story or place[0] == 1:
            story.append(entry)
            total = place[1]
        else:
            yield SkippedRecord("page of a damaged story")
    if story:
        yield _joined(story, total)


def _joined(pages: list[Page], total: int) -> Page:
    incomplete = next((page.incomplete for page in pages if page.incomplete), None)
    if len(pages) < total:
        incomplete = f"the archive holds only {len(pages)} of its {total} pages"
    return replace(
        pages[0],
        incomplete=incomplete,
        further=tuple(page.response for page in pages[1:]),
        join_failure="it is not in the archive",
    )


def _entries(
    name: str, stream: Stream, max_size_for: Callable[[str], int]
) -> Iterator[tuple[Entry, _Place]]:
    start = stream.peek(len(ARC_MAGIC))
    is_named_arc = name.lower().endswith((".arc", ".arc.gz")) and not start.startswith(WARC_MAGIC)
    kind = ARC if start == ARC_MAGIC or is_named_arc else WARC
    is_after_damage = False
    for number in count(1):
        url = ""
        try:
            if is_after_damage:
                kind.skip_damage(stream)
            if not (head := kind.read_head(stream)):
                return
            url = head.fields.get("warc-target-uri", "")
            max_size = max_size_for(url)
            block, is_whole = kind.read_block(stream, head.length, max_size + LONGEST_HEAD)
            is_after_damage = False
            entry = _entry(name, head, block, max_size, is_cut=not is_whole)
            place = _PLACE.fullmatch(head.fields.get(PAGE_FIELD.lower(), ""))
            yield entry, (int(place[1]), int(place[2])) if place else _ALONE
        except (DamageError, InputError) as error:
            is_after_damage = isinstance(error, DamageError)
            yield Note(name, f"record {number:,}{f' ({url})' if url else ''}: {error}"), _ALONE


def _entry(
    name: str, head: Head, block: bytes, max_size: int, *, is_cut: bool
) -> Page | SkippedRecord:
    fields = head.fields
    kind, url = fields["warc-type"].lower(), fields.get("warc-target-uri", "")
    is_http = url.lower().startswith(("http:", "https:"))
    if kind == "resource" and is_http:  # It holds the page itself, with no HTTP headers.
        stored = Response(url, headers={"Content-Type": fields.get("content-type", "")}, body=block)
    elif kind != "response":
        return SkippedRecord(kind if kind in _KINDS else "other")
    elif not url:
        raise InputError("it has no URL")
    elif not is_http:
        return SkippedRecord("not HTTP")
    else:
        stored, lacks_chunks = _parse_response(url, block)
        is_cut |= lacks_chunks
    is_cut |= "warc-truncated" in fields or "warc-segment-number" in fields
    entry = stored_page(name, stored, fields.get("warc-date"), max_size, is_cut=is_cut)
    if isinstance(entry, Page) and head.length > len(block):
        raise too_large(max_size)
    return entry


def _parse_response(url: str, block: bytes) -> tuple[Response, bool]:
    """Return the final response in a record's block, and whether it lacks its last chunk."""
    head = BytesIO(block[:LONGEST_HEAD])
    try:
        http = _HTTP_PARSER.parse(head)
        # An interim response, such as 103 Early Hints, or a proxy's answer may come first.
        while _STATUS_LINE.match(block, head.tell()):
            http = _HTTP_PARSER.parse(head)
        status = int(http.get_statuscode())
    except (EOFError, ValueError) as error:
        raise InputError("its HTTP header is damaged") from error
    if head.tell() == LONGEST_HEAD:
        raise InputError(f"its HTTP header is longer than {LONGEST_HEAD:,} bytes")
    headers = Headers()
    for header, value in http.headers:
        if "content-" in header.lower():  # Scrapy's headers are slow to build.
            headers.appendlist(header, value)
    body, lacks_chunks = block[head.tell() :], False
    for coding in http.get_header("Transfer-Encoding", "").lower().replace(",", " ").split():
        if coding == "chunked":
            headers.pop("Content-Length", None)
            body, lacks_chunks = _dechunk(body)
        else:
            headers.appendlist("Content-Encoding", coding)
    return Response(url, status=status, headers=headers, body=body), lacks_chunks


def _dechunk(body: bytes) -> tuple[bytes, bool]:
    """Join a body's chunks, and say whether they break off. warcio's reader does not tell.

    Some archivers join the chunks and keep the header. Such a body is returned as it is.
    """
    chunks: list[bytes] = []
    position = 0
    while line := _CHUNK_SIZE.match(body, position):
        if not (size := int(line[1], 16)):
            return b"".join(chunks), False
        position = min(line.end() + size, len(body))
        chunks.append(body[line.end() : position])
    return (b"".join(chunks), True) if chunks else (body, False)
