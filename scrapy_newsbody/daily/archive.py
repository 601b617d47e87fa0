"""Keep the pages of each story as WARC, so that they can be extracted again without the network."""

from collections.abc import Sequence
from datetime import UTC, datetime
from http.client import responses as status_phrases
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import Any, BinaryIO

from scrapy.http import Response
from scrapy.utils.url import strip_url

from scrapy_newsbody.daily import clock
from scrapy_newsbody.page.source import Source, header_text

PAGE_FIELD = "Newsbody-Page"
"""The WARC field that places a record in its story. The second of three pages has ``2/3``."""

# Any other header may hold a cookie or a token, or describe the body as it was before Scrapy
# decompressed it.
_KEPT_HEADERS = ("Date", "Last-Modified", "Content-Language", "X-Robots-Tag")


class Archive:
    """One run's ``.warc.gz`` file, which is created when the first story is written.

    Requests are not stored, and of a response's headers only those that describe the page::

        archive = Archive("pages")
        archive.write([first_page, second_page], clock.now())
        archive.close()

    :param folder: Where the file goes. It is created if need be, and crawls may share it.
    :raises ValueError: If warcio is not installed, or the folder cannot be created.
    """

    def __init__(self, folder: str | Path) -> None:
        try:
            from warcio.warcwriter import WARCWriter
        except ImportError as error:
            raise ValueError(
                f"an archive needs the `warc` extra, scrapy-newsbody[warc]: {error}"
            ) from error
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(f"cannot use {folder} as a folder: {error.strerror}") from error
        # The names sort by time, and two crawls that start together still get different ones.
        started = datetime.fromtimestamp(clock.now(), UTC)
        self.path = Path(folder, f"{started:%Y%m%dT%H%M%SZ}-{token_hex(4)}.warc.gz")
        self._writer_class = WARCWriter
        self._writer: Any = None
        self._file: BinaryIO | None = None

    def write(self, responses: Sequence[Response], fetched: float) -> None:
        """Add one story. Each record is flushed, so a kill can spoil only the last one.

        :param responses: The story's first page, and then the pages that were joined to it.
        :param fetched: When the story was fetched.
        :raises OSError: If the file cannot be written.
        """
        if self._file is None:
            self._file = self.path.open("xb")
            self._writer = self._writer_class(self._file, warc_version="1.1")
            about = {"software": "scrapy-newsbody", "format": "WARC File Format 1.1"}
            self._writer.write_record(self._writer.create_warcinfo_record(self.path.name, about))
        date = clock.iso(fetched).replace("+00:00", "Z")
        for number, response in enumerate(responses, 1):
            record = self._writer.create_warc_record(
                strip_url(response.url, strip_default_port=False, strip_fragment=False),
                "response",
                BytesIO(response.body),
                len(response.body),
                warc_headers_dict={"WARC-Date": date, PAGE_FIELD: f"{number}/{len(responses)}"},
                http_headers=_http_head(response),
            )
            self._writer.write_record(record)

    def close(self) -> None:
        if self._file:
            self._file.close()


def _http_head(response: Response) -> Any:
    """Return a status line and headers that agree with the body as Scrapy holds it."""
    from warcio.statusandheaders import StatusAndHeaders

    headers = {name: header_text(response.headers, name) for name in _KEPT_HEADERS}
    # A browser re-encodes the page, so the server's own header may name the wrong charset.
    headers["Content-Type"] = Source.of(response).content_type or "text/html"
    headers["Content-Length"] = str(len(response.body))
    lines = [
        # warcio would percent-encode the whole of a value that is not ASCII.
        (name, " ".join(value.encode("ascii", "ignore").decode().split()))
        for name, value in headers.items()
        if value
    ]
    status = f"{response.status} {status_phrases.get(response.status, 'Unknown')}"
    return StatusAndHeaders(status, lines, protocol="HTTP/1.1")
