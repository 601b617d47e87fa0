"""Moved to `scrapy_newsbody.jobs`."""

from scrapy_newsbody.jobs import ExtractionFailed, Outcome, attempt

__all__ = ["ExtractionFailed", "Outcome", "attempt"]
