"""Recognise the site's own name, which is neither a title nor a person."""

from scrapy_newsbody.metadata.declared import Declared
from scrapy_newsbody.metadata.values import letters


class Site:
    def __init__(self, declared: Declared) -> None:
        labels = (declared.url.hostname or "").split(".")
        domains = ["".join(labels[start:]) for start in range(min(len(labels) - 1, 4))]
        names = [*declared.site_names, *labels[:-1], *domains]
        self._names = {letters(name).removeprefix("the") for name in names} - {"", "www"}

    def is_named(self, text: str) -> bool:
        return letters(text).removeprefix("the") in self._names
