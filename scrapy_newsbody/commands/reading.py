"""From each input to its pages."""

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from scrapy_newsbody.commands.archives.cache import read_cache
from scrapy_newsbody.commands.inputs import STDIN, Input, InputError, reason
from scrapy_newsbody.commands.pages import Entry, Note, Page, Skipped, saved_response, too_large
from scrapy_newsbody.commands.streams import DamageError, Stream, open_stream
from scrapy_newsbody.plugin.settings import Config

_BARE_ADDRESS = re.compile(r"www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)+/")


@dataclass(frozen=True)
class InputReader:
    config: Config
    opts: Namespace
    downloads: Mapping[str, Page | Note]
    on_progress: Callable[[float], None]
    """Takes the share of the current input that has been read."""

    def read(self, given: Input) -> Iterator[Page | Note]:
        name = "standard input" if given.name == STDIN else given.name
        try:
            if given.error:
                raise InputError(given.error)
            if name in self.downloads:
                yield self.downloads[name]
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
        if name.lower().endswith((".warc", ".warc.gz")) or stream.peek(5) == b"WARC/":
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
                f"a WARC file needs the `warc` extra, scrapy-newsbody[warc]: {error}"
            ) from error
        return read_warc(name, stream, self._max_size)

    def _archive(self, name: str, entries: Iterator[Entry]) -> Iterator[Page | Note]:
        """Pass on an archive's pages and notes, and end with a count of its records."""
        if self.opts.explain:
            raise InputError("--explain takes one page, not an archive")
        pages = failures = 0
        skipped: Counter[str] = Counter()
        for entry in entries:
            if isinstance(entry, Skipped):
                skipped[entry.kind] += 1
                continue
            pages += isinstance(entry, Page)
            failures += isinstance(entry, Note) and entry.is_failure
            yield entry
        kinds = ", ".join(f"{kind}: {number:,}" for kind, number in skipped.most_common())
        summary = f"pages: {pages:,}; unreadable: {failures:,}; skipped: {skipped.total():,}"
        yield Note(name, f"{summary} ({kinds})" if kinds else summary, is_failure=False)

    def _max_size(self, url: str) -> int:
        try:
            return self.config.options_for(url).max_page_size
        except ValueError as error:
            raise DamageError(f"its URL is not valid: {error}") from error
