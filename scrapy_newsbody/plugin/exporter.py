"""Write CSV that a spreadsheet shows as text, and never runs as a formula."""

import codecs
import csv
import logging
import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter

from scrapy_newsbody.plugin.feedfile import CHUNK_SIZE, SharedFeedFile

logger = logging.getLogger("scrapy_newsbody")

# Spreadsheets skip white space, and those for East Asia take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@－＝＋＠]")


class CsvExporter(CsvItemExporter):
    """A CSV exporter whose files are safe to open in a spreadsheet.

    It puts an apostrophe before a cell that would be a formula, and starts a UTF-8 file with a
    byte order mark. Rows that are appended to a file follow the header that it has. It takes the
    arguments of Scrapy's ``CsvItemExporter``. `NewsSpider` uses it by default, and any other
    project can::

        FEED_EXPORTERS = {"csv": "scrapy_newsbody.CsvExporter"}
    """

    def __init__(self, file: BytesIO, *, encoding: str | None = None, **kwargs: Any) -> None:
        if codecs.lookup(encoding or "utf-8").name == "utf-8":
            encoding = "utf-8-sig"  # Python writes no BOM in the middle of a file.
        super().__init__(file, encoding=encoding, **kwargs)
        self._file = file
        self._dialect = self.csv_writer.dialect
        self._is_first_item = True
        self._chosen_fields = list(self.fields_to_export or ())
        self._fields_in_header: set[str] | None = None
        self.csv_writer = _TextWriter(self.csv_writer)  # type: ignore[assignment]

    def export_item(self, item: Any) -> None:
        if self._is_first_item:
            self._is_first_item = False
            # Of two runs that start one file, only the first may write a header.
            with self._file.locked() if isinstance(self._file, SharedFeedFile) else nullcontext():
                self._follow_header(item)
                super().export_item(item)
        else:
            super().export_item(item)
        self._warn_of_lost_fields(item)

    def _follow_header(self, item: Any) -> None:
        """A first row that names none of the fields is no header for them, and is not followed."""
        names = self.fields_to_export or ItemAdapter(item).field_names()
        headings = names if isinstance(names, Mapping) else {name: name for name in names}
        fields = {_as_text(heading): name for name, heading in headings.items()}
        text = _opening(self._file).decode(self.encoding or "utf-8", "replace")
        header = next(csv.reader(StringIO(text, newline=""), self._dialect), [])
        if self.include_headers_line and not fields.keys().isdisjoint(header):
            # Unless the user chose the fields, a later item may have one that this item lacks.
            columns = [fields.get(cell, "" if self._chosen_fields else cell) for cell in header]
            self.fields_to_export, self._fields_in_header = columns, set(columns)
            self.include_headers_line = False

    def _warn_of_lost_fields(self, item: Any) -> None:
        if self._fields_in_header is None:
            return
        fields = self._chosen_fields or ItemAdapter(item).field_names()
        if lost := [name for name in fields if name not in self._fields_in_header]:
            self._fields_in_header = None
            message = "The header of %s has no column for %s. Start a new file to get them."
            logger.warning(message, self._file.name, ", ".join(lost))


class _TextWriter:
    """Wraps the CSV writer, so that it escapes each cell after any serializer has run."""

    def __init__(self, writer: Any) -> None:
        self._writer = writer

    def writerow(self, row: Iterable[object]) -> None:
        self._writer.writerow(map(_as_text, row))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _opening(file: Any) -> bytes:
    """Return the start of a local file that is being appended to."""
    if isinstance(file, SharedFeedFile):
        return file.opening()
    with suppress(AttributeError, TypeError, OSError):
        if "a" in file.mode and file.tell():
            with Path(file.name).open("rb") as existing:
                return existing.read(CHUNK_SIZE)
    return b""
