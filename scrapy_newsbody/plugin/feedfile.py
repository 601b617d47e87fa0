"""Append to a feed file that other runs append to as well, and that a killed run may have cut."""

import bz2
import codecs
import gzip
import logging
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import BytesIO, RawIOBase
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any, NamedTuple, Self

from scrapy.extensions import postprocessing
from scrapy.utils.misc import load_object

logger = logging.getLogger("scrapy_newsbody")

LINE_FORMATS = ("jsonlines", "jsonl", "jl", "csv")
CHUNK_SIZE = 64 * 1024
MEMBER_SIZE = 1024 * 1024
"""A compressed feed gets a complete member, or stream, for about this many bytes of items."""

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF32, codecs.BOM_UTF16)


class Compression(NamedTuple):
    open: Callable[[IO[bytes]], Any]
    decompressor: Callable[[], Any]


_COMPRESSIONS = {
    postprocessing.GzipPlugin: Compression(gzip.open, partial(zlib.decompressobj, wbits=31)),
    postprocessing.Bz2Plugin: Compression(bz2.open, bz2.BZ2Decompressor),
    postprocessing.LZMAPlugin: Compression(lzma.open, lzma.LZMADecompressor),
}


class SharedFeedFile(RawIOBase):
    """A file for an exporter that writes each item with one call.

    Whole items are appended under a lock on the file. Whoever holds the lock knows that an
    unfinished end was left by a run that failed, and mends it before writing.
    """

    def __init__(self, path: Path, options: Mapping[str, Any]) -> None:
        self._options = options
        self._path = path
        self.name = str(path)
        self._compression = _compression_of(options)
        self._pending = bytearray()
        self._sound_size = 0  # The file is known to hold whole items up to here.
        self._is_locked = False
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b", buffering=0)

    @staticmethod
    def supports(path: Path, options: Mapping[str, Any]) -> bool:
        """Return True for a regular file of lines, which is plain or compressed by Scrapy."""
        is_readable = not options.get("postprocessing") or _compression_of(options)
        is_regular = path.is_file() or not path.exists()
        return options["format"] in LINE_FORMATS and bool(is_readable) and is_regular

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        """An exporter always writes a byte order mark, which is dropped if the file has begun."""
        return 0

    def write(self, data: Any) -> int:
        self._pending += data
        if not self._compression or len(self._pending) >= MEMBER_SIZE:
            self._append_pending()
        return len(data)

    def close(self) -> None:
        if not self.closed and hasattr(self, "_file"):
            super().close()
            with self._file:
                self._append_pending()

    def opening(self) -> bytes:
        """Return the start of the file's content. Call it while the file is `locked`."""
        if not self._file.seek(0, os.SEEK_END):
            return b""
        self._file.seek(0)
        if not self._compression:
            return self._file.read(CHUNK_SIZE)
        with self._compression.open(self._file) as file:
            return bytes(file.read(CHUNK_SIZE))

    @contextmanager
    def locked(self) -> Iterator[Self]:
        """Keep other runs out. What is written meanwhile is in the file before they come in."""
        with _lock(self._file, self._path):
            self._is_locked = True
            try:
                self._mend()
                yield self
                content, self._pending = bytes(self._pending), bytearray()
                self._append(self._packed(content))
                self._sound_size = self._file.seek(0, os.SEEK_END)
            finally:
                self._is_locked = False

    def _append_pending(self) -> None:
        if not self._is_locked:
            with self.locked():
                pass

    def _packed(self, content: bytes) -> bytes:
        bom = next(filter(content.startswith, _BOMS), b"")
        if bom and self.opening():
            content = content.removeprefix(bom)
        is_new = not self._file.seek(0, os.SEEK_END)  # An empty file is no valid compressed one.
        if not self._compression or not (content or is_new):
            return content
        packed = BytesIO()
        plugin = load_object(self._options["postprocessing"][0])(packed, self._options)
        plugin.write(content)
        plugin.close()
        return packed.getvalue()

    def _append(self, content: bytes) -> None:
        while content:  # A disk that is filling up takes a part, and raises on the next call.
            content = content[self._file.write(content) :]

    def _mend(self) -> None:
        size = self._file.seek(0, os.SEEK_END)
        if size == self._sound_size or not size:
            return
        self._file.seek(self._sound_size if self._sound_size < size else 0)
        if self._compression:
            self._move_cut_member(self._compression, size)
        else:
            self._end_half_line()

    def _end_half_line(self) -> None:
        """End the line that a kill or a full disk left, or the next item would be glued to it."""
        is_csv = self._options["format"] == "csv"
        chunks = iter(partial(self._file.read, CHUNK_SIZE), b"") if is_csv else ()
        is_in_quotes = sum(chunk.count(b'"') for chunk in chunks) % 2
        self._file.seek(-1, os.SEEK_END)
        if is_in_quotes or self._file.read(1) not in b"\n\0":  # A line of UTF-16 ends in a NUL.
            self._append(b'"\r\n' if is_in_quotes else b"\n")
            logger.warning("%s ended in half a line, which readers of it must skip", self._path)

    def _move_cut_member(self, compression: Compression, size: int) -> None:
        """No reader gets past a member that does not end, so move it to a file of its own."""
        end = _end_of_whole_members(self._file, compression)
        if end < size:
            damaged = self._path.with_name(f"{self._path.name}.damaged")
            self._file.seek(end)
            with damaged.open("ab") as file:
                copyfileobj(self._file, file)
            self._file.truncate(end)
            logger.warning("%s had an unreadable end, which is now in %s", self._path, damaged)


def _compression_of(options: Mapping[str, Any]) -> Compression | None:
    plugins = options.get("postprocessing") or []
    return _COMPRESSIONS.get(load_object(plugins[0])) if len(plugins) == 1 else None


def _end_of_whole_members(file: IO[bytes], compression: Compression) -> int:
    end, decompressor = file.tell(), compression.decompressor()
    while chunk := file.read(CHUNK_SIZE):
        try:
            decompressor.decompress(chunk)
        except (OSError, zlib.error, lzma.LZMAError):
            break
        if decompressor.eof:
            end = file.seek(-len(decompressor.unused_data), os.SEEK_CUR)
            decompressor = compression.decompressor()
    return end


@contextmanager
def _lock(file: IO[bytes], path: Path) -> Iterator[None]:
    """The system frees the lock of a process that dies."""
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(f"{path}.lock"):
            yield
    else:
        import fcntl  # Locking the feed itself leaves no second file behind.

        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)
