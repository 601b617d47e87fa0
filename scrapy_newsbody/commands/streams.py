"""Read a file or a pipe in flat memory, gzipped or not, and carry on after any damage."""

import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

try:
    from zlib_ng import zlib_ng as zlib  # The `warc` extra has it. It is much faster on a bomb.
except ImportError:
    import zlib  # type: ignore[no-redef]

# All of these are in bytes.
CHUNK = 16 * 1024
LARGEST_UNPACKED_CHUNK = 1024 * 1024
LONGEST_MARKER = 4096
# A damaged gzip member may run on into the next ones before zlib notices. This much is kept so
# that they can be read again.
LONGEST_REWIND = 1024 * 1024

WARC_MAGIC = b"WARC/"
ARC_MAGIC = b"filedesc:"
_GZIP_START = re.compile(rb"\x1f\x8b\x08")


class DamageError(Exception):
    """Part of a file cannot be read. What follows it may be sound."""


class Stream:
    """Bytes that can be examined before they are consumed.

    Each byte is buffered once, however often a reader looks ahead. A `DamageError` among the
    chunks looks like the end of the file to `peek` and `find`. The other methods raise it when
    they reach it, and the stream then goes on with the chunks after it.
    """

    def __init__(self, chunks: Iterator[bytes | DamageError]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()
        self._damage: DamageError | None = None

    def peek(self, size: int, offset: int = 0) -> bytes:
        """Return up to *size* bytes that start *offset* bytes ahead."""
        while len(self._buffer) < offset + size and self._fill():
            pass
        return bytes(self._buffer[offset : offset + size])

    def find(self, marker: re.Pattern[bytes], start: int, stop: int) -> int | None:
        """Return the offset of the first *marker* that lies between two offsets."""
        while not (match := marker.search(self._buffer, start, stop)):
            start = max(start, len(self._buffer) - LONGEST_MARKER)
            if len(self._buffer) >= stop or not self._fill():
                return None
        return match.start()

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self.skip(size)
        return data

    def skip(self, size: int) -> bool:
        """Drop *size* bytes, and return False if the file ends sooner."""
        while size > len(self._buffer):
            size -= len(self._buffer)
            self._buffer.clear()
            if not self._fill():
                damage, self._damage = self._damage, None
                if damage:
                    raise damage
                return False
        del self._buffer[:size]
        return True

    def skip_to(self, marker: re.Pattern[bytes]) -> bool:
        """Drop all before the next *marker*, and return False if the file has no more."""
        while (offset := self.find(marker, 0, CHUNK + LONGEST_MARKER)) is None:
            if not self.skip(CHUNK):
                return False
        return self.skip(offset)

    def _fill(self) -> bool:
        chunk = self._damage or next(self._chunks, None)
        if isinstance(chunk, bytes):
            self._buffer += chunk
            return True
        self._damage = chunk
        return False


def open_stream(file: BinaryIO, name: str = "") -> Stream:
    """Return the file's content, unpacked if it is gzipped."""
    stream = Stream(iter(partial(file.read, CHUNK), b""))
    # The name counts too, because an archive's very first bytes may be the damaged ones.
    is_named_so = name.lower().endswith((".warc.gz", ".arc.gz"))
    is_gzipped = _GZIP_START.match(stream.peek(3)) or (
        is_named_so and not starts_an_archive(stream)
    )
    return Stream(_gunzip(stream)) if is_gzipped else stream


def starts_an_archive(stream: Stream) -> bool:
    """Return True if a WARC file or an ARC file comes next."""
    return stream.peek(len(ARC_MAGIC)).startswith((WARC_MAGIC, ARC_MAGIC))


def _gunzip(packed: Stream) -> Iterator[bytes | DamageError]:
    rewind = LONGEST_REWIND
    while packed.peek(1):
        try:
            yield from _gunzip_member(packed, rewind)
            rewind = LONGEST_REWIND
        except DamageError as damage:
            # Otherwise each of many damaged members could read all of the others again.
            rewind = max(rewind // 2, CHUNK)
            yield damage
            packed.skip(1)
            packed.skip_to(_GZIP_START)


def _gunzip_member(packed: Stream, rewind: int) -> Iterator[bytes]:
    """Yield one gzip member's content. If it is damaged, its last *rewind* bytes stay unread."""
    member = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    held = b""  # The end of the content is held back until the checksum has been checked.
    offset = 0
    while not member.eof and (chunk := packed.peek(CHUNK, offset)):
        try:
            unpacked = member.decompress(chunk, LARGEST_UNPACKED_CHUNK)
        except zlib.error as error:  # type: ignore[misc]
            raise DamageError("its gzip data is damaged") from error
        offset += len(chunk) - len(member.unused_data if member.eof else member.unconsumed_tail)
        if offset > rewind:
            packed.skip(offset - rewind)
            offset = rewind
        if unpacked:
            yield held
            held = unpacked
    yield held
    if not member.eof:
        raise DamageError("the file is cut short")
    packed.skip(offset)
