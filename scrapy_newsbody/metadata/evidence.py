"""The parts of a page that the metadata readers share."""

from functools import cached_property, partial
from itertools import chain

from scrapy_newsbody.metadata.corrections import selected_titles
from scrapy_newsbody.metadata.dates.datelines import DateLines
from scrapy_newsbody.metadata.dates.locales import PageLocale
from scrapy_newsbody.metadata.language import find_language
from scrapy_newsbody.metadata.lines import Lines
from scrapy_newsbody.metadata.microdata import Microdata
from scrapy_newsbody.metadata.sourced import Sourced, choose
from scrapy_newsbody.metadata.title import read_title
from scrapy_newsbody.options import Options
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.text import TermIndex

MOST_BLOCKS = 200
LONGEST_STORY = 20_000


class Evidence:
    """One page as the readers see it. Each part is computed when a reader first asks for it."""

    def __init__(self, extraction: Extraction, options: Options) -> None:
        self.extraction = extraction
        self.options = options
        self.declared = extraction.declared
        self.microdata = Microdata(extraction)
        self.lines = Lines(extraction.page, extraction.headline.block)

    @cached_property
    def title(self) -> Sourced[str]:
        """The chosen title, which is empty if there is none. Other readers compare text with it."""
        selected = selected_titles(self.extraction, self.options)
        return choose(chain(selected, read_title(self.extraction)), "")

    @cached_property
    def locale(self) -> PageLocale:
        # A bound method here would make a reference cycle, and keep the page in memory.
        find = partial(find_language, self.extraction, self.options.language)
        if self.options.language:  # Nothing on the page overrules the user's language tag.
            return PageLocale(find)
        return PageLocale(find, self.declared.host, self.extraction.page.blocks.texts)

    @cached_property
    def date_lines(self) -> DateLines:
        return DateLines(self.locale, self.title.value)

    @cached_property
    def story(self) -> TermIndex:
        """The words of the title and the body. Text that the site puts on every page lacks them."""
        body = self.extraction.body
        lines = map(body.blocks.text, body.kept[:MOST_BLOCKS].tolist())
        return TermIndex(" ".join([self.title.value, *lines])[:LONGEST_STORY])
