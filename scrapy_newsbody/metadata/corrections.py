"""Read the fields that the user's options correct, by a selector or a time zone."""

from collections.abc import Iterator
from datetime import datetime

from scrapy_newsbody.metadata.authors.names import distinct, split_names
from scrapy_newsbody.metadata.dates.datelines import date_attributes
from scrapy_newsbody.metadata.dates.datetext import read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.microdata import value_of
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.options import Options, read_zone
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import MOST_VALUES, plain, text_of
from scrapy_newsbody.stages.record import Extraction


def selected_titles(extraction: Extraction, options: Options) -> Iterator[Sourced[str]]:
    for element in _selected(extraction, options.title_selector):
        yield Sourced(value_of(element).replace("\t", " "), "title_selector")


def selected_dates(
    extraction: Extraction, options: Options, locale: PageLocale
) -> Iterator[Sourced[str]]:
    """Yield the dates in each match: first those in its attributes, and then that in its text."""
    for element in _selected(extraction, options.published_selector):
        holders = [element, *element.iterdescendants("time")][:MOST_VALUES]
        values = [
            plain(one.get(key)) for one in holders for key in ("content", *date_attributes(one))
        ]
        for value in *values, text_of(element):
            if written := read_date(value, locale):
                yield Sourced(written.iso, "published_selector", written.is_ambiguous)


def selected_authors(extraction: Extraction, options: Options) -> Sourced[list[str]]:
    elements = _selected(extraction, options.authors_selector)
    names = distinct(name for element in elements for name in split_names(value_of(element)))
    return Sourced(names, "authors_selector")


def in_zone(found: Sourced[str], zone: str | None) -> Sourced[str]:
    """Give the offset of *zone* to a time that has none. A day without a time is left alone."""
    if not zone or "T" not in found.value or (moment := datetime.fromisoformat(found.value)).tzinfo:
        return found
    return found._replace(value=moment.replace(tzinfo=read_zone(zone)).isoformat())


def _selected(extraction: Extraction, selector: str | None) -> list[Element]:
    """Return the elements that *selector* matches, in the page's order."""
    if selector is None:
        return []
    from scrapy_newsbody.page.selectors import select  # Parsel is slow to import.

    roots = extraction.page.blocks.document.roots
    matches = select(roots, [selector])
    in_order = [element for root in roots for element in root.iter() if element in matches]
    return in_order[:MOST_VALUES]
