"""Write CSV that a spreadsheet shows as text, and never runs as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from scrapy.exporters import CsvItemExporter

# Spreadsheets skip white space, and those for East Asia take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@－＝＋＠]")


class CsvExporter(CsvItemExporter):
    """A CSV exporter whose files are safe to open in a spreadsheet.

    It puts an apostrophe before a cell that would be a formula, and starts a UTF-8 file with a
    byte order mark. It takes the arguments of Scrapy's ``CsvItemExporter``. `NewsSpider` uses it
    by default, and any other project can::

        FEED_EXPORTERS = {"csv": "scrapy_newsbody.CsvExporter"}
    """

    def __init__(self, file: BytesIO, *, encoding: str | None = None, **kwargs: Any) -> None:
        if codecs.lookup(encoding or "utf-8").name == "utf-8":
            encoding = "utf-8-sig"  # Python writes no BOM in the middle of a file.
        super().__init__(file, encoding=encoding, **kwargs)
        header = _first_row(file, encoding, self.csv_writer.dialect)
        self.csv_writer = _TextWriter(self.csv_writer, header)  # type: ignore[assignment]


class _TextWriter:
    """Wraps the CSV writer, so that it escapes each cell after any serializer has run."""

    def __init__(self, writer: Any, existing_header: list[str] | None) -> None:
        self._writer = writer
        self._existing_header = existing_header

    def writerow(self, row: Iterable[object]) -> None:
        cells = [_as_text(cell) for cell in row]
        if cells != self._existing_header:
            self._writer.writerow(cells)
        self._existing_header = None


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _first_row(file: Any, encoding: str | None, dialect: Any) -> list[str] | None:
    """Return the first row of a local file that is being appended to."""
    with suppress(AttributeError, TypeError, OSError, ValueError, csv.Error):
        if "a" in file.mode and file.tell():
            with Path(file.name).open(encoding=encoding, errors="replace", newline="") as existing:
                return next(csv.reader(existing, dialect), None)
    return None
