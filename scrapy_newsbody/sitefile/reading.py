"""Read the file of sites in whichever format it has, and group its rows by host."""

from collections.abc import Callable, Iterator
from io import StringIO
from os import PathLike
from pathlib import Path

from w3lib.encoding import html_to_unicode

from scrapy_newsbody.sitefile.lines import read_lines
from scrapy_newsbody.sitefile.opml import OPML_ROOT, read_opml
from scrapy_newsbody.sitefile.sites import Site, SiteLines, Start, site_name
from scrapy_newsbody.sitefile.table import find_header, read_table
from scrapy_newsbody.urls import absolute


def read_sites(url: str, source: SiteLines, warn: Callable[[str], None]) -> dict[str, Site]:
    """Return the sites of the spider's ``url`` and ``sites`` arguments, by name.

    A row with no usable URL goes to *warn*. A row with a bad cell is returned with its `fault`.
    """
    sites: dict[str, Site] = {}
    if url:
        if not absolute(url, "") or not url.lower().startswith(("http://", "https://")):
            raise ValueError(f"url must start with http:// or https://, not {url!r}")
        name = site_name(url)
        sites[name] = Site(name, [Start(url)], is_listed=False)
    seen = {start.url: start for site in sites.values() for start in site.starts}
    for number, start in _read_starts(_read_text(source), warn):
        first = seen.setdefault(start.url, start)
        if first is start:
            name = site_name(start.url)
            sites.setdefault(name, Site(name)).starts.append(start)
        elif start.fault or _cells(start) != _cells(first):
            warn(f"Skipped row {number} of sites, which repeats an earlier URL with other cells")
    return sites


def _read_text(source: SiteLines) -> str:
    if not isinstance(source, str | PathLike):
        return "\n".join(line.rstrip("\r\n") for line in source)
    try:
        return html_to_unicode(None, Path(source).read_bytes())[1]
    except OSError as error:
        raise ValueError(f"sites must be a readable file: {error}") from error


def _read_starts(text: str, warn: Callable[[str], None]) -> Iterator[tuple[int, Start]]:
    text = text.replace("\ufeff", "").replace("\xa0", " ")
    if "\ufffd" in text or "\0" in text:
        warn("Some characters in the file of sites could not be read. Save it as UTF-8.")
    if text.lstrip().startswith("<") and (root := OPML_ROOT.search(text)):
        return read_opml(text[root.start() :], warn)
    lines = StringIO(text, newline=None).readlines()
    if header := find_header(lines):
        return read_table(lines, *header, warn)
    return read_lines(lines, warn)


def _cells(start: Start) -> dict[str, object]:
    return {**start.rule, **start.options, **start.labels}
