"""Articles on standard output, in each format."""

import json
from collections.abc import Mapping
from io import BytesIO

from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Page
from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.plugin.exporter import CsvExporter
from scrapy_newsbody.plugin.settings import DEFAULT_FIELDS

_BODY_FORMATS = {"text": "body", "markdown": "markdown", "html": "html"}
_RECORD = {
    name: DEFAULT_FIELDS.get(name, name) for name in FIELDS if name not in ("markdown", "html")
}


def fields_for(output_format: str, chosen: Mapping[str, str] | None) -> Mapping[str, str]:
    """Return the results that a format prints, each with its key."""
    if result := _BODY_FORMATS.get(output_format):
        return {result: "text"}
    # Some results, such as `duplicate_of`, exist only in a crawl.
    return {result: key for result, key in (chosen or _RECORD).items() if result in FIELDS}


class Output:
    def __init__(
        self, terminal: Terminal, output_format: str, fields: Mapping[str, str], is_batch: bool
    ) -> None:
        self.has_records = output_format not in _BODY_FORMATS
        self.has_printed = False
        self._terminal = terminal
        self._format = output_format
        self._fields = fields
        self._is_batch = is_batch
        self._table = _Table()

    def print(self, page: Page, outcome: Outcome) -> None:
        results = {key: _result(page, outcome, result) for result, key in self._fields.items()}
        if self.has_records:
            self._print_record(page, outcome, results)
        else:
            gap = "\n" if self.has_printed else ""
            heading = f"{gap}==> {page.name} <==\n" if self._is_batch or page.is_archived else ""
            self._terminal.print(f"{heading}{results['text'] or ''}")
        self.has_printed = True

    def _print_record(self, page: Page, outcome: Outcome, results: dict[str, object]) -> None:
        record: dict[str, object] = {"source": page.source, "url": page.response.url or None}
        if page.is_archived or self._format == "csv":
            record["fetched"] = page.fetched
        record["is_article"] = _result(page, outcome, "is_article")
        record |= results
        if self._format == "jsonl":
            self._terminal.print_json(record)
        else:
            self._terminal.print(self._table.add_row(record))


class _Table:
    """CSV as the crawl's exporter writes it, a row at a time."""

    def __init__(self) -> None:
        self._buffer = BytesIO()
        self._exporter = CsvExporter(self._buffer, lineterminator="\n", errors="backslashreplace")

    def add_row(self, record: Mapping[str, object]) -> str:
        """Return the row's text, after the header if it is the first."""
        self._exporter.export_item({key: _cell(value) for key, value in record.items()})
        text = self._buffer.getvalue().decode()
        self._buffer.seek(0)
        self._buffer.truncate()
        return text.removesuffix("\n")


def _cell(value: object) -> object:
    if not isinstance(value, list):
        return value
    if all(isinstance(entry, str) for entry in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False)


def _result(page: Page, outcome: Outcome, name: str) -> object:
    try:
        if name == "next_page" and not page.story:
            return outcome.pager.next_page  # A worker sends this back, but not the tree.
        return getattr(page.story or outcome.article, name)
    except Exception as error:  # lazy fields are computed here
        raise InputError(f"cannot compute its {name}: {error!r}") from error
