"""Measure what htmldate and dateparser would add on the labelled pages where we find no date."""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

from dateparser.search import search_dates
from htmldate import find_date
from scrapy.http import HtmlResponse

from benchmarks.tables import print_table
from corpus.pages import is_held_out, response_of
from corpus.score import pages
from scrapy_newsbody import extract
from scrapy_newsbody.metadata.lines import Lines

# Whole dates only, so that the answer does not depend on the day of the crawl.
_ABSOLUTE = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}


def with_htmldate(response: HtmlResponse, *, extensive: bool) -> str | None:
    return find_date(
        response.text, url=response.url, original_date=True, extensive_search=extensive
    )


def with_dateparser(response: HtmlResponse) -> str | None:
    """Search the lines that our own reader is given."""
    origin = extract(response).origin
    assert origin
    lines = Lines(origin.extraction.page, origin.extraction.headline.block)
    for line in *lines.opening, *lines.closing:
        is_candidate = line.has_digits and not line.is_prose and not line.is_aside
        if is_candidate and (found := search_dates(line.text, settings=_ABSOLUTE)):
            return str(found[0][1].date())
    return None


FALLBACKS: dict[str, Callable[[HtmlResponse], str | None]] = {
    "htmldate": partial(with_htmldate, extensive=False),
    "htmldate, extensive": partial(with_htmldate, extensive=True),
    "dateparser": with_dateparser,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--held-out", action="store_true", help="only the held-out sites")
    arguments = parser.parse_args()

    results: dict[str, Counter[str]] = defaultdict(Counter)
    for page in pages(arguments.corpus):
        label = page.label.get("published")
        if not label or (arguments.held_out and not is_held_out(page)):
            continue
        response = response_of(page)
        if (article := extract(response)).published:
            continue
        for name, fallback in FALLBACKS.items():
            start = process_time()
            day = fallback(response)
            counts = results[name]
            counts["microseconds"] += round((process_time() - start) * 1e6)
            counts["pages"] += 1
            if day:
                counts["Right" if day == label[:10] else "Wrong"] += 1
                is_change = (article.modified or "").startswith(day)
                counts["Right, but our `modified`"] += is_change and day == label[:10]

    columns = ["pages", "Right", "Right, but our `modified`", "Wrong"]
    rows = (
        [
            name,
            *(str(counts[key]) for key in columns),
            f"{counts['microseconds'] / counts['pages'] / 1000:.1f}",
        ]
        for name, counts in results.items()
    )
    print_table(["Fallback", "Undated pages", *columns[1:], "CPU ms a page"], rows)


if __name__ == "__main__":
    main()
