"""Read a file of sites that has no header: a URL or a domain on each line."""

import csv
import re
from collections.abc import Callable, Iterator

from scrapy_newsbody.sitefile.sites import Start

SEPARATORS = "\t,;|"

_COMMENT = re.compile(r"(?:^|\s)#.*")
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
# A URL seldom goes on after its host, a slash, a file's extension or the word for a feed.
_COMPLETE_URL = re.compile(r"(?:\.[a-z]+|:\d+|/|\b(?:rss2?|feed|atom))$", re.IGNORECASE)


def read_lines(lines: list[str], warn: Callable[[str], None]) -> Iterator[tuple[int, Start]]:
    """Yield each line's number and URL. Of a line with several cells, only the URL is used."""
    rows = []
    for number, line in enumerate(lines, 1):
        line = _COMMENT.sub("", line).strip()
        start = None if _has_cells(line) else Start.parse(line)
        if not start and (start := _url_among_cells(line)):
            rows.append(number)
        if start:
            yield number, start
        elif line.strip(f'{SEPARATORS} "'):
            warn(f"Skipped line {number} of sites, which is no domain or http(s) URL{quoted(line)}")
    if rows:
        warn(
            f"Only the URL was read from line {rows[0]} of sites, and from {len(rows) - 1} more"
            " with several cells. To use the other cells, add a header with a column named url."
            " If a comma is part of a URL, write it as %2C."
        )


def quoted(text: str) -> str:
    """Return *text* for the end of a warning, or nothing if it may hold a cookie or a header."""
    return "" if re.search(f"[={{{SEPARATORS}]", text) else f": {text!r}"


def _has_cells(line: str) -> bool:
    """Tell a row, such as ``a.example/rss,Paper,GB``, from ``a.example/news/0,15,00.html``."""
    first, *rest = _SEPARATOR.split(line)
    if not rest:
        return False
    is_query = all("=" in cell for cell in rest)
    last_word = re.split("[/=]", first)[-1]
    has_name = any(cell.isalpha() and not cell.islower() for cell in rest)
    signs = (
        not all(rest),
        not is_query and _COMPLETE_URL.search(first),
        has_name and last_word == last_word.lower(),
    )
    return any(signs)


def _url_among_cells(line: str) -> Start | None:
    """Return the first URL with a scheme, or else the first domain."""
    separator = max(SEPARATORS, key=lambda one: (one == "\t" and one in line, line.count(one)))
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])
    starts = filter(None, (Start.parse(cell.strip(' "')) for cell in cells))
    return min(starts, key=lambda start: start.is_scheme_guessed, default=None)
