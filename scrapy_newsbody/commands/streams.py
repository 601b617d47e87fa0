"""Files read in flat memory, gzipped or not, and on past any damage. They may be pipes."""

import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import BinaryIO

try:
    from zlib_ng import zlib_ng as zlib  # from the `warc` extra; much faster on a bomb
except ImportError:
    import zlib  # type: ignore[no-redef]

CHUNK = 16 * 1024  # bytes; gzip unpacks this to 16 MB at most
# A damaged gzip member may run on into the next ones before zlib notices.
CHUNKS_TO_REWIND = 64

_LONGEST_MARKER = 16
_GZIP_START = re.compile(rb"\x1f\x8b\x08")


class DamageError(Exception):
    """Part of a file cannot be read. What follows it may be sound."""


class Stream:
    """Bytes that can be put back. A `DamageError` among the chunks is raised in its turn."""

    def __init__(self, chunks: Iterator[bytes | DamageError]) -> None:
        self._chunks = chunks
        self._buffers: list[BytesIO] = []  # The last is read first.

    def read(self, size: int, *, one_line: bool = False) -> bytes:
        parts = []
        while size > 0 and (part := self._read_part(size, one_line=one_line)):
            parts.append(part)
            size -= len(part)
            if one_line and part.endswith(b"\n"):
                break
        return b"".join(parts)

    def unread(self, data: bytes) -> None:
        self._buffers.append(BytesIO(data))

    def peek(self, size: int) -> bytes:
        data = self.read(size)
        self.unread(data)
        return data

    def skip(self, size: int) -> None:
        while size > 0 and (part := self._read_part(size)):
            size -= len(part)

    def skip_to(self, marker: re.Pattern[bytes]) -> None:
        """Drop all before the next *marker*, or all that is left."""
        window = b""
        while part := self._read_part(CHUNK):
            window = window[-_LONGEST_MARKER:] + part
            if match := marker.search(window):
                self.unread(window[match.start() :])
                return

    def _read_part(self, size: int, *, one_line: bool = False) -> bytes:
        """Read from one chunk alone, so as to meet no damage that lies further on."""
        while True:
            while self._buffers:
                buffer = self._buffers[-1]
                if part := buffer.readline(size) if one_line else buffer.read(size):
                    return part
                self._buffers.pop()
            chunk = next(self._chunks, None)
            if chunk is None:
                return b""
            if isinstance(chunk, DamageError):
                raise chunk
            self.unread(chunk)


def open_stream(file: BinaryIO, name: str = "") -> Stream:
    """Return the file's content, unpacked if it is gzipped."""
    stream = Stream(iter(partial(file.read, CHUNK), b""))
    start = stream.peek(_LONGEST_MARKER)
    # The name counts too, as an archive's very first bytes may be the damaged ones.
    is_named_so = name.lower().endswith(".warc.gz") and not start.startswith(b"WARC/")
    return Stream(_gunzip(stream)) if is_named_so or _GZIP_START.match(start) else stream


def _gunzip(packed: Stream) -> Iterator[bytes | DamageError]:
    while packed.peek(1):
        recent: deque[bytes] = deque(maxlen=CHUNKS_TO_REWIND)
        try:
            yield from _gunzip_member(packed, recent)
        except DamageError as damage:
            yield damage
            packed.unread(b"".join(recent)[1:])
            packed.skip_to(_GZIP_START)


def _gunzip_member(packed: Stream, recent: deque[bytes]) -> Iterator[bytes]:
    member = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    held = b""  # The member's end is given only once its checksum has been checked.
    while not member.eof and (chunk := packed.read(CHUNK)):
        recent.append(chunk)
        try:
            unpacked = member.decompress(chunk)
        except zlib.error as error:  # type: ignore[misc]
            raise DamageError("its gzip data is damaged") from error
        if unpacked:
            yield held
            held = unpacked
    yield held
    if not member.eof:
        raise DamageError("the file is cut short")
    packed.unread(member.unused_data)
