"""The language of the article: from its text, with the page's word for close calls."""

from scrapy_newsbody.metadata.language.choice import Language, find_language

__all__ = ["Language", "find_language"]
