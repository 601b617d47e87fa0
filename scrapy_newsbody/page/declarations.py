"""Read what a page declares for machines: its title, meta and link tags, and JSON-LD."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.jsonld import Entity, Graph, mentioned_kinds
from scrapy_newsbody.page.schema import SchemaKind
from scrapy_newsbody.page.site import SiteName
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.subjects import find_subjects
from scrapy_newsbody.page.values import LONGEST_VALUE, MOST_VALUES, plain, text_of
from scrapy_newsbody.urls import Address, absolute, resolve

_TITLE_NAMES = ("og:title", "twitter:title", "articletitle", "dc.title", "title")
_DESCRIPTION_NAMES = ("description", "og:description")
_DATE_NAMES = ("article:published_time", "pubdate", "publishdate", "date")
_SITE_NAMES = ("og:site_name", "application-name", "sitename")
_MOST_HEADINGS = 2


class Claims(NamedTuple):
    """What a page says about its own kind. Any of these claims may be untrue."""

    og_article: bool
    og_other: bool
    dated: bool
    linked_article: bool
    linked_listing: bool


class Declarations:
    """The declarations of a *document* that was fetched from *url*.

    The tags are gathered in one pass. Their values are read when they are asked for.
    """

    def __init__(self, document: Document, url: str | None = None) -> None:
        self._document = document
        self.fetched_url = url
        self.scripts: list[Element] = []
        self._links: list[Element] = []
        self._metas: dict[str, list[Element]] = defaultdict(list)
        self._base: str | None = None
        titles = []
        for element in map(document.elements.__getitem__, document.skipped):
            tag = element.tag
            if tag == "script":
                self.scripts.append(element)
            elif tag == "link":
                self._links.append(element)
            elif tag == "meta":
                name, rdfa_name = element.get("name"), element.get("property")
                if name and rdfa_name and name != rdfa_name:
                    self._metas[rdfa_name.strip().lower()].append(element)
                name = name or rdfa_name or element.get("http-equiv", "")
                if not name and element.get("itemprop") == "isAccessibleForFree":
                    name = "isAccessibleForFree"
                self._metas[name.strip().lower()].append(element)
            elif tag == "title":
                titles.append(element.text or "")
            elif tag == "base":
                self._base = self._base or element.get("href")
        self.title = plain(titles[0][:LONGEST_VALUE]) if titles else ""
        """The text of ``<title>``."""

    def meta(self, names: Iterable[str], longest: int = LONGEST_VALUE) -> Iterator[str]:
        """Yield the contents of the meta tags with these lower-case *names*, in their order."""
        for name in names:
            for element in self._metas.get(name, ())[:MOST_VALUES]:
                if content := plain(element.get("content"), longest):
                    yield content

    def links(self, relation: str) -> Iterator[str]:
        """Yield the ``href``, as written, of each link tag with this lower-case ``rel``."""
        for element in self._links:
            if relation in element.get("rel", "").lower().split() and (href := element.get("href")):
                yield href.strip()

    def linked(self, key: str) -> Iterator[str]:
        """Yield the JSON-LD values of *key* as text, for the article and then for its page."""
        for subject in self.subjects:
            yield from self.graph.strings(subject.properties, key)

    def linked_values(self, key: str) -> Iterator[Any]:
        """Yield the values that `linked` does, but uncleaned and of any JSON type and length."""
        for subject in self.subjects:
            yield from self.graph.values(subject.properties, key)

    @cached_property
    def canonical(self) -> str | None:
        """The ``href`` of the first canonical link, as written."""
        return next(self.links("canonical"), None)

    @cached_property
    def base_url(self) -> str:
        """What the page's links are relative to. A saved page has its canonical URL for that."""
        url = self.fetched_url or absolute(self.canonical, "") or ""
        return resolve(self._base, url) or url

    @cached_property
    def linked_scripts(self) -> dict[Element, str]:
        """The scripts that hold JSON-LD, each with its text."""
        scripts = (one for one in self.scripts if "ld+json" in one.get("type", "").lower())
        return {script: script.text or "" for script in scripts}

    @cached_property
    def graph(self) -> Graph:
        return Graph(list(self.linked_scripts))

    @cached_property
    def subjects(self) -> list[Entity]:
        """The JSON-LD entities that describe this page, with its article first."""
        return find_subjects(self.graph, self.urls(), self._titles())

    @cached_property
    def social_title(self) -> str:
        return next(self.meta(_TITLE_NAMES), "")

    @cached_property
    def linked_title(self) -> str:
        return next(self.linked("headline"), "")

    @property
    def description(self) -> str:
        """The start of the description for search engines."""
        tags = (tag for name in _DESCRIPTION_NAMES for tag in self._metas.get(name, ()))
        return next(filter(None, (tag.get("content") for tag in tags)), "")[:LONGEST_VALUE]

    @cached_property
    def claims(self) -> Claims:
        og_type = next(self.meta(["og:type"]), "").lower()
        kinds = {kind for text in self.linked_scripts.values() for kind in mentioned_kinds(text)}
        return Claims(
            og_article=og_type == "article",
            og_other=og_type not in ("", "article"),
            dated=any(name in self._metas for name in _DATE_NAMES),
            linked_article=SchemaKind.ARTICLE in kinds,
            linked_listing=SchemaKind.LISTING in kinds,
        )

    @cached_property
    def address(self) -> Address:
        """Where the page was fetched from, or else where it says that it is."""
        try:
            return Address.exact(next(self.urls(), ""))
        except ValueError:
            return Address.exact("")

    @property
    def host(self) -> str:
        """The host of `address`, without ``www.`` or a port."""
        return self.address.host.partition(":")[0]

    @cached_property
    def site_names(self) -> list[str]:
        """The names of the site and its publisher, the most trusted first."""
        sites = [one.properties for one in self.graph.entities if one.kind is SchemaKind.SITE]
        linked = [name for site in sites for name in self.graph.strings(site, "name")]
        names = [*self.meta(_SITE_NAMES), *self.linked("publisher"), *linked]
        # Some sites give each story's title as their name, in one of these places.
        return [name for name in names if name != self.social_title] or names

    @cached_property
    def site(self) -> SiteName:
        return SiteName(self.host, self.site_names)

    def urls(self) -> Iterator[str]:
        """Yield the URL that the page was fetched from, and then those that it gives itself."""
        if self.fetched_url:
            yield self.fetched_url
        yield from self.meta(["og:url"])
        yield self.canonical or ""

    def _titles(self) -> Iterator[str]:
        yield self.title
        yield self.social_title
        headings = self._document.tagged("h1")[:_MOST_HEADINGS]
        yield from (text_of(self._document.elements[node]) for node in headings)
