"""Errors that the extractor raises."""


class LimitExceeded(Exception):  # noqa: N818 (It is named like Scrapy's DropItem.)
    """The page is too large or too deeply nested. The message names the limit."""
