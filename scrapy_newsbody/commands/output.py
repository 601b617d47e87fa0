"""Articles on standard output, in each format."""

from collections.abc import Mapping

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.pages import Page
from scrapy_newsbody.commands.terminal import Terminal
from scrapy_newsbody.crawl.settings import DEFAULT_FIELDS

_BODY_FORMATS = {"text": "body", "markdown": "markdown", "html": "html"}
_RECORD = {
    name: DEFAULT_FIELDS.get(name, name) for name in FIELDS if name not in ("markdown", "html")
}


def fields_for(output_format: str, chosen: Mapping[str, str] | None) -> Mapping[str, str]:
    """Return the results that a format prints, each with its key."""
    if result := _BODY_FORMATS.get(output_format):
        return {result: "text"}
    return chosen or _RECORD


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

    def print(self, page: Page, article: Article) -> None:
        results = {key: _result(article, result) for result, key in self._fields.items()}
        if self.has_records:
            self._print_record(page, article, results)
        else:
            gap = "\n" if self.has_printed else ""
            heading = f"{gap}==> {page.name} <==\n" if self._is_batch or page.is_archived else ""
            self._terminal.print(f"{heading}{results['text'] or ''}")
        self.has_printed = True

    def _print_record(self, page: Page, article: Article, results: dict[str, object]) -> None:
        record: dict[str, object] = {"source": page.source, "url": page.response.url or None}
        if page.is_archived or self._format == "csv":
            record["fetched"] = page.fetched
        record |= {"is_article": article.is_article} | results
        self._terminal.print_json(record)


def _result(article: Article, name: str) -> object:
    try:
        return getattr(article, name)
    except Exception as error:  # lazy fields are computed here
        raise InputError(f"cannot compute its {name}: {error!r}") from error
