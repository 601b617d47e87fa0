"""Print articles on standard output, in each format."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Page
from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.plugin.exporter import CsvExporter
from scrapy_newsbody.plugin.settings import DEFAULT_FIELDS
from scrapy_newsbody.plugin.story import Story
from scrapy_newsbody.stages.verdicts import DropReason

_BODY_FORMATS = {"text": "body", "markdown": "markdown", "html": "html"}
_RECORD = {
    name: DEFAULT_FIELDS.get(name, name) for name in FIELDS if name not in ("markdown", "html")
}
_FRONT_MATTER = {
    name: name
    for name in "title published modified authors language site_name section tags".split()
}
_INCOMPLETE = {"is_article": False, "drop_reason": "incomplete"}
_DROP_MEANINGS: dict[str | None, str] = {
    DropReason.LISTING: "it is a list of other pages",
    DropReason.NOTICE: "it is a notice, such as an error page or a bot check",
    DropReason.NEEDS_BROWSER: "its text is written by a script, so fetch it with a browser",
}
# A viewer that knows no front matter renders it as Markdown, where the first two would start a
# tag and a link. YAML forbids the other two.
_UNSAFE_IN_FRONT_MATTER = re.compile(r"<|(?<=\])\(|[\ufffe\uffff]")


@dataclass(frozen=True)
class Result:
    """An extracted page, with its further pages if any were joined."""

    page: Page
    outcome: Outcome
    story: Story | None

    def get(self, name: str) -> Any:
        """Return one of `FIELDS`, or raise :exc:`InputError` if it cannot be computed."""
        if self.page.incomplete and name in _INCOMPLETE:
            return _INCOMPLETE[name]
        try:
            if name == "next_page" and not self.story:
                return self.outcome.pager.next_page  # A worker sends this back, but not the tree.
            return getattr(self.story or self.outcome.article, name)
        except Exception as error:  # A lazy field is computed here, perhaps by a user's class.
            raise InputError(f"cannot compute its {name}: {error!r}") from error


class Output:
    """Prints the results of one run.

    :param output_format: The value of ``--format``.
    :param chosen: ``NEWSBODY_FIELDS``, or None if the user did not set it.
    :param is_batch: Whether there are several inputs, so that each text needs a heading.
    """

    def __init__(
        self,
        terminal: Terminal,
        output_format: str,
        chosen: Mapping[str, str] | None,
        *,
        is_batch: bool,
        has_front_matter: bool,
    ) -> None:
        self.has_printed = False
        self._terminal = terminal
        self._format = output_format
        self._body = _BODY_FORMATS.get(output_format)
        self._is_batch = is_batch
        self._has_front_matter = has_front_matter
        self._table = _Table()
        if has_front_matter:
            keys = (chosen or _FRONT_MATTER).items()
            chosen = {result: key for result, key in keys if result not in _BODY_FORMATS.values()}
        else:
            chosen = {} if self._body else chosen or _RECORD
        # Some results, such as `duplicate_of`, exist only in a crawl.
        self._keys = {result: key for result, key in chosen.items() if result in FIELDS}

    @property
    def has_records(self) -> bool:
        """Whether each page gets a record, even one that has no article."""
        return self._body is None

    @property
    def fields(self) -> list[str]:
        """The results that are printed."""
        return [*self._keys, *filter(None, [self._body])]

    def print(self, result: Result) -> None:
        page = result.page
        if self._body:
            heading = ""
            if self._has_front_matter:
                heading = _front_matter(self._record(result))
            elif self._is_batch or page.is_archived:
                heading = f"==> {page.name} <==\n"
            gap = "\n" if self.has_printed else ""
            self._terminal.print(f"{gap}{heading}{result.get(self._body) or ''}")
        elif self._format == "jsonl":
            self._terminal.print_json(self._record(result))
        else:
            self._terminal.print(self._table.add_row(self._record(result)))
        self.has_printed = True

    def _record(self, result: Result) -> dict[str, object]:
        page = result.page
        record: dict[str, object] = {"source": page.source, "url": page.response.url or None}
        if page.is_archived or self._format == "csv":
            record["fetched"] = page.fetched
        if self.has_records:
            record["is_article"] = result.get("is_article")
        return record | {key: result.get(name) for name, key in self._keys.items()}


def describe_drop(article: Article, min_cluster_size: int) -> str:
    """Return a page's ``drop_reason``, with what it means."""
    too_short = (
        f"its size, {article.cluster_size:,}, is below "
        f"NEWSBODY_MIN_CLUSTER_SIZE ({min_cluster_size:,})"
    )
    name = article.drop_reason or DropReason.TOO_SHORT  # A user's extractor may give none.
    return f"{name}: {_DROP_MEANINGS.get(name, too_short)}"


def _front_matter(record: Mapping[str, object]) -> str:
    """Write each known value as one line of JSON, which YAML reads as the same value."""
    lines = [
        f"{key if key.isidentifier() else json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in record.items()
        if value not in (None, [])
    ]
    text = _UNSAFE_IN_FRONT_MATTER.sub(lambda sign: f"\\u{ord(sign[0]):04x}", "\n".join(lines))
    return f"---\n{text}\n---\n\n"


class _Table:
    """Writes CSV as the crawl's exporter does, one row at a time."""

    def __init__(self) -> None:
        self._buffer = BytesIO()
        self._exporter = CsvExporter(self._buffer, lineterminator="\n", errors="backslashreplace")

    def add_row(self, record: Mapping[str, object]) -> str:
        """Return the row's text. The first row comes with the header before it."""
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
