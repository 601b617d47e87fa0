"""Read the pages of each input: a download, a file, standard input, an archive or a cache."""

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.commands.archives.cache import read_cache
from scrapy_newsbody.commands.inputs import ARCHIVE_NAME, STDIN, Input, InputError, is_url, reason
from scrapy_newsbody.commands.pages import Downloads, Entry, Note, Page, SkippedRecord, too_large
from scrapy_newsbody.commands.streams import DamageError, Stream, open_stream, starts_an_archive
from scrapy_newsbody.page.decoding import is_data, to_utf8
from scrapy_newsbody.plugin.settings import Config

_BARE_ADDRESS = re.compile(r"www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)+/")
_SNIFFED_BYTES = 4096
_FRAGMENT = re.compile(rb"<(?!\?xml|rss|feed|urlset|sitemapindex|svg)[!?/a-z]", re.IGNORECASE)
_DOCUMENT = re.compile(rb"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
# A tar, zip or MHTML file holds its pages among other things.
_CONTAINER = re.compile(rb"\0\0|^MIME-Version:", re.IGNORECASE | re.MULTILINE)
_URL_LINE = re.compile(rb'^[ \t"]*https?://', re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class InputReader:
    """Turns each input into pages, and each failure into a note."""

    config: Config
    opts: Namespace
    downloads: Downloads
    on_progress: Callable[[float], None]
    """It is called with the share of the current input that has been read."""

    def read(self, given: Input) -> Iterator[Page | Note]:
        name = "standard input" if given.name == STDIN else given.name
        try:
            if given.error:
                raise InputError(given.error)
            if is_url(name):
                yield self.downloads.get(name)
            elif given.is_cache:
                yield from self._archive(name, read_cache(name, self._max_size, self.on_progress))
            else:
                piped = given.name == STDIN
                with nullcontext(sys.stdin.buffer) if piped else Path(name).open("rb") as file:
                    yield from self._file(name, file)
        except (InputError, DamageError, OSError) as error:
            is_address = isinstance(error, OSError) and _BARE_ADDRESS.match(name)
            hint = " (a URL must start with https:// or http://)" if is_address else ""
            yield Note(name, reason(error) + hint)

    def _file(self, name: str, file: BinaryIO) -> Iterator[Page | Note]:
        stream = open_stream(file, name)
        if ARCHIVE_NAME.search(name) or starts_an_archive(stream):
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            for entry in self._archive(name, self._warc(name, stream)):
                if size:
                    self.on_progress(file.tell() / size)
                yield entry
            return
        url = self.opts.url or ""
        max_size = self._max_size(url)
        if len(body := stream.read(max_size + 1)) > max_size:
            raise too_large(max_size)
        yield Page(name, saved_response(body, url, self.opts.encoding))

    def _warc(self, name: str, stream: Stream) -> Iterator[Entry]:
        try:
            from scrapy_newsbody.commands.archives.warc import read_warc
        except ImportError as error:
            raise InputError(
                f"a WARC or ARC file needs the `warc` extra, scrapy-newsbody[warc]: {error}"
            ) from error
        return read_warc(name, stream, self._max_size)

    def _archive(self, name: str, entries: Iterator[Entry]) -> Iterator[Page | Note]:
        """Pass on an archive's pages and notes, and end with a count of its records."""
        if self.opts.explain:
            raise InputError("--explain takes one page, not an archive")
        pages = failures = incomplete = 0
        skipped: Counter[str] = Counter()
        for entry in entries:
            if isinstance(entry, SkippedRecord):
                skipped[entry.kind] += 1
                continue
            if isinstance(entry, Page):
                pages += 1 + len(entry.further or ())
                incomplete += bool(entry.incomplete)
            else:
                failures += 1
            yield entry
        summary = f"pages: {pages:,}; unreadable: {failures:,}; skipped: {tally(skipped)}"
        summary += f"; incomplete stories: {incomplete:,}" if incomplete else ""
        yield Note(name, summary, is_failure=False)

    def _max_size(self, url: str) -> int:
        try:
            return self.config.options_for(url).max_page_size
        except ValueError as error:
            raise DamageError(f"its URL is not valid: {error}") from error


def tally(counts: Counter[str]) -> str:
    """Return a total with its parts, as in ``3 (request: 2, warcinfo: 1)``."""
    parts = ", ".join(f"{kind}: {number:,}" for kind, number in counts.most_common())
    return f"{counts.total():,} ({parts})" if parts else "0"


def saved_response(body: bytes, url: str, encoding: str | None) -> Response:
    """Return a file's content as a response, or raise :exc:`InputError` if it is no page."""
    if not body:
        raise InputError("it is empty")
    try:
        markup = to_utf8(body.decode(encoding, "replace") if encoding else body, url=url)
    except UnicodeError as error:
        raise InputError(f"it is not in {encoding}: {error}") from error
    if not _is_html(markup):
        is_list = _URL_LINE.search(markup, 0, _SNIFFED_BYTES)
        hint = " (to fetch the URLs in a file, use --urls FILE)" if is_list else ""
        raise InputError(f"not an HTML page or a WARC file{hint}")
    return HtmlResponse(url, body=markup, headers={"Content-Type": "text/html; charset=utf-8"})


def _is_html(markup: bytes) -> bool:
    if is_data(markup):
        return False
    if _FRAGMENT.match(markup):
        return True
    document = _DOCUMENT.search(markup, 0, _SNIFFED_BYTES)
    return document is not None and not _CONTAINER.search(markup, 0, document.start())
