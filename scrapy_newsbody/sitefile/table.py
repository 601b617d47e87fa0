"""Read a table of sites, as spreadsheets save it and as people type it."""

import csv
from collections.abc import Callable, Iterator
from functools import cache

from scrapy_newsbody.options import Options
from scrapy_newsbody.plugin.settings import OPTIONS, override
from scrapy_newsbody.plugin.sites.rules import RULE_KEYS, SiteRule
from scrapy_newsbody.sitefile.columns import LABEL_PREFIX, column_name, read_header
from scrapy_newsbody.sitefile.lines import SEPARATORS, quoted
from scrapy_newsbody.sitefile.sites import Start

MAX_TITLE_LINES = 50
"""The header is looked for in this many lines."""


def find_header(lines: list[str]) -> tuple[int, str] | None:
    """Return the index and the separator of the first line with a cell named ``url``."""
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            cells = next(_rows([line], separator))
            is_comment = cells[0].startswith("#") and cells[0] != "#"
            if not is_comment and "url" in map(column_name, cells):
                return index, separator
    return None


def read_table(
    lines: list[str], header: int, separator: str, warn: Callable[[str], None]
) -> Iterator[tuple[int, Start]]:
    """Yield each row's number, as a spreadsheet shows it, and its URL with its cells."""
    for number, line in enumerate(lines[:header], 1):
        if Start.parse(line.strip().split(separator)[0]):
            warn(f"Skipped row {number} of sites, which is above the header")
    rows = _rows(lines[header:], separator)
    headings = next(rows)
    columns = read_header(headings, warn)
    unnamed = {position for position, name in enumerate(headings) if not column_name(name)}
    labels = [name for name in columns if name.startswith(LABEL_PREFIX)]
    rules = [name for name in columns if name in RULE_KEYS]
    options = [name for name in columns if name in OPTIONS]
    check = cache(_fault_of_cell)  # Most rows repeat a few values.
    for number, row in enumerate(rows, header + 2):
        is_comment = row[0].startswith("#") and headings[0] != "#"
        if is_comment or not any(row) or row == headings:
            continue
        row += [""] * (len(headings) - len(row))
        for position in [position for position in unnamed if row[position]]:
            warn(f"Skipped column {position + 1} of sites, which has no name")
            unnamed.remove(position)
        url = row[columns["url"]]
        if not (start := Start.parse(url)):
            warn(f"Skipped row {number} of sites, whose url is no domain or URL{quoted(url)}")
            continue
        if any(row[len(headings) :]):
            # The cells are in the wrong columns, so any of them may be a part of a cookie.
            faults = [f"it has more cells than the header. Quote each cell with a {separator!r}"]
            start.labels = dict.fromkeys(labels, "")
        else:
            cells = {name: row[position] for name, position in columns.items()}
            given = [name for name in rules + options if cells[name]]
            faults = [fault for name in given if (fault := check(name, cells[name]))]
            good = [name for name in given if not check(name, cells[name])]
            start.labels = {name: cells[name] for name in labels}
            start.rule = {name: cells[name] for name in good if name in rules}
            start.options = {name: cells[name] for name in good if name in options}
        if faults:
            start.fault = f"Row {number} of sites is not crawled: {'; '.join(faults)}."
        yield number, start


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    """Yield each row's cells. A stray quotation mark does not swallow the rows after it."""
    index = 0
    while index < len(lines):
        rest = map(lines.__getitem__, range(index, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            index += reader.line_num
        except csv.Error:
            cells = [cell.strip().strip('"') for cell in lines[index].split(separator)]
            index += 1
        yield [cell.strip() for cell in cells] or [""]


def _fault_of_cell(name: str, cell: str) -> str | None:
    try:
        if name in RULE_KEYS:
            SiteRule().updated({name: cell})
        else:
            override(Options(), {name: cell})
    except (ValueError, OSError) as error:
        # A row that lacks a cell has its cookies or headers in another column.
        if "=" in cell or "{" in cell:
            return str(error).partition(", not ")[0]
        return str(error) if str(error).startswith(name) else f"{name}: {error}"
    return None
