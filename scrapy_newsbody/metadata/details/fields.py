"""The older way to ask `Metadata` for a field."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scrapy_newsbody.metadata.fields import READERS, Metadata
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.stages.record import Extraction


class Details:
    def __init__(self, extraction: Extraction, metadata: Metadata) -> None:
        self._metadata = metadata

    def __getattr__(self, name: str) -> Callable[[], Sourced[Any]]:
        if name not in READERS:
            raise AttributeError(name)
        return partial(self._metadata.found, name)
