"""Split a WARC or ARC file into its records, so that damage costs only the record that has it.

warcio parses each WARC header, but its own iterator will not do. That stops at the first damaged
record, gives a cut one as whole, and refuses a file that was gzipped in one piece.
"""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.timeutils import timestamp_to_iso_date

from scrapy_newsbody.commands.archives.stored import LONGEST_HEAD
from scrapy_newsbody.commands.streams import LONGEST_MARKER, WARC_MAGIC, DamageError, Stream

_WARC_START = re.compile(rb"WARC/\d\.\d\d?\r?\n")
_WARC_HEAD_END = re.compile(rb"\n\r?\n|" + _WARC_START.pattern)
# This line has the URL, the IP address, the time, the type and more in version 2, and the length.
_ARC_START = re.compile(
    rb"(?<![^\n])([a-z]++:[^\n]{1,2083}?) [\da-f.:]++ (\d{14}) [^\n]{1,1000}? (\d{1,18})\r?\n"
)
_NOT_BLANK = re.compile(rb"\S")
_LOADER = ArcWarcRecordLoader(verify_http=False)
# warcio warns of a space in a URL, and would write that URL to the terminal unescaped.
logging.getLogger("warcio").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Head:
    """The header of a record."""

    length: int
    """The number of bytes in the record's block, by its own account."""
    fields: Mapping[str, str]
    """The WARC fields, with their names in lower case."""


@dataclass(frozen=True)
class Format:
    """How the records of one kind of archive begin and end."""

    start: re.Pattern[bytes]
    end: bytes
    parse_head: Callable[[Stream], Head]

    def read_head(self, stream: Stream) -> Head | None:
        """Return the next record's header, or None at the end of the file."""
        return self.parse_head(stream) if stream.skip_to(_NOT_BLANK) else None

    def read_block(self, stream: Stream, length: int, most: int) -> tuple[bytes, bool]:
        """Return up to *most* bytes of a record's block, and whether it surely ends there.

        A block with a wrong length is left unread, since the next records may lie within it.
        """
        if length > most:
            if self._holds_a_record(stream, most):
                raise DamageError("it does not have the length that it states")
            block = stream.peek(most)
            if not stream.skip(length):
                raise DamageError("the file is cut short")
            return block, False
        is_present = not length or bool(stream.peek(1, length - 1))
        following = stream.peek(LONGEST_MARKER, length)
        rest = following.lstrip(b"\r\n")
        if is_present and (WARC_MAGIC.startswith(rest) or self.start.match(rest)):
            block = stream.read(length)
            if len(following) < len(self.end):
                stream.skip(len(self.end))  # If the gzip checksum failed, this raises.
            return block, True
        if not self._holds_a_record(stream, length):
            # Either the next record is damaged, or this one is longer and has a blank line here.
            if following.startswith(self.end):
                return stream.read(length), False
            if not is_present:
                stream.skip(length)  # If gzip data is damaged, this raises the better message.
                raise DamageError("the file is cut short")
        raise DamageError("it does not have the length that it states")

    def skip_damage(self, stream: Stream) -> None:
        """Go to the start of the next record."""
        while True:
            try:
                stream.skip_to(self.start)
            except DamageError:
                continue  # The gzip data of one damaged record may hold several false starts.
            return

    def _holds_a_record(self, stream: Stream, length: int) -> bool:
        return stream.find(self.start, 0, length) is not None


def _parse_warc_head(stream: Stream) -> Head:
    end = stream.find(_WARC_HEAD_END, 1, LONGEST_HEAD)
    if end is None:
        is_cut = not stream.skip(LONGEST_HEAD - LONGEST_MARKER)
        raise DamageError("its header is cut short" if is_cut else "its header is damaged")
    head = stream.read(end)
    if not _WARC_START.match(head) or stream.peek(1) != b"\n":
        raise DamageError("its header is damaged")
    stream.skip(2 if stream.peek(2) == b"\n\n" else 3)
    try:
        record = _LOADER.parse_record_stream(BytesIO(head), None, "warc", no_record_parse=True)
    except ArchiveLoadFailed as error:
        raise DamageError("its header is damaged") from error
    if record.length is None or not record.rec_type:
        raise DamageError("its header is damaged")
    return Head(record.length, {name.lower(): value for name, value in record.rec_headers.headers})


def _parse_arc_head(stream: Stream) -> Head:
    """Read both versions of ARC, of which warcio knows only the first."""
    if not (line := _ARC_START.match(stream.peek(LONGEST_MARKER))):
        stream.skip(1)
        raise DamageError("its header is damaged")
    stream.skip(line.end())
    url = line[1].decode(errors="replace")
    fields = {
        "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
        "warc-target-uri": url,
        "warc-date": timestamp_to_iso_date(line[2].decode()),
    }
    return Head(int(line[3]), fields)


WARC = Format(_WARC_START, b"\r\n\r\n", _parse_warc_head)
ARC = Format(_ARC_START, b"\n", _parse_arc_head)
