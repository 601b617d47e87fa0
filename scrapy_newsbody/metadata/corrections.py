"""The fields as a user's own selectors and time zone give them."""

from datetime import datetime

from scrapy_newsbody.metadata.authors.names import distinct, split_names
from scrapy_newsbody.metadata.dates.datelines import date_attributes
from scrapy_newsbody.metadata.dates.datetext import read_date
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.microdata import value_of
from scrapy_newsbody.options import read_zone
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import MOST_VALUES, plain, text_of


def selected(roots: list[Element], selector: str | None) -> list[Element]:
    """Return the elements that *selector* matches, in the page's order."""
    if selector is None:
        return []
    from scrapy_newsbody.page.selectors import select  # parsel is slow to import

    matches = select(roots, [selector])
    return [element for root in roots for element in root.iter() if element in matches][
        :MOST_VALUES
    ]


def title_in(elements: list[Element]) -> str | None:
    return next(filter(None, map(value_of, elements)), None)


def date_in(elements: list[Element], locale: PageLocale) -> str | None:
    for element in elements:
        holders = [element, *element.iterdescendants("time")][:MOST_VALUES]
        values = [
            plain(one.get(key)) for one in holders for key in ("content", *date_attributes(one))
        ]
        for value in *values, text_of(element):
            if written := read_date(value, locale):
                return written.iso
    return None


def authors_in(elements: list[Element]) -> list[str]:
    return distinct(name for element in elements for name in split_names(value_of(element)))


def in_zone(iso: str | None, zone: str | None) -> str | None:
    """Give *zone*'s offset to a time that has none. A bare day stays a day."""
    if not zone or not iso or "T" not in iso or (moment := datetime.fromisoformat(iso)).tzinfo:
        return iso
    return moment.replace(tzinfo=read_zone(zone)).isoformat()
