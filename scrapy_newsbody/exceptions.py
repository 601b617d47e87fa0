"""Errors that the extractor raises."""


class LimitExceeded(Exception):  # noqa: N818 (named like Scrapy's DropItem and NotConfigured)
    """The page is too large or too deeply nested. The message names the limit."""
