"""What reading an input gives: pages, messages about it, and records that hold no page."""

import os
import pickle
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import TypeAlias

from scrapy.http import Response

from scrapy_newsbody.commands.inputs import InputError

DOWNLOADS_IN_MEMORY = 32 * 1024 * 1024  # bytes


@dataclass(frozen=True)
class Page:
    """A page to extract, with the further pages of its story if the input has them."""

    source: str
    """The URL, file or folder that it came from."""
    response: Response
    fetched: str | None = None
    """When it was fetched, if it is from an archive."""
    is_archived: bool = False
    incomplete: str | None = None
    """What is missing, if the input holds only a part of it."""
    further: tuple[Response, ...] | None = None
    """The pages to join to it, in order. It is None if no joining was tried."""
    join_failure: str | None = None
    """Why the page after the last of `further` could not be joined, or None if it was rejected."""

    @property
    def name(self) -> str:
        return self.response.url if self.is_archived else self.source


@dataclass(frozen=True)
class Note:
    """A line for standard error."""

    subject: str
    message: str
    is_failure: bool = True


@dataclass(frozen=True)
class SkippedRecord:
    """A record of an archive that holds no page."""

    kind: str


Entry: TypeAlias = Page | Note | SkippedRecord


class Downloads:
    """The answer to each URL. Most of them wait in a temporary file, since a list may be long."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(DOWNLOADS_IN_MEMORY)  # noqa: SIM115
        self._offsets: dict[str, int] = {}

    def __contains__(self, url: str) -> bool:
        return url in self._offsets

    def add(self, url: str, answer: Page | Note) -> None:
        offset = self._file.seek(0, os.SEEK_END)
        pickle.dump(answer, self._file)
        self._offsets[url] = offset

    def get(self, url: str) -> Page | Note:
        self._file.seek(self._offsets[url])
        answer: Page | Note = pickle.load(self._file)
        return answer

    def close(self) -> None:
        self._file.close()


def too_large(max_size: int) -> InputError:
    return InputError(f"it is larger than NEWSBODY_MAX_PAGE_SIZE ({max_size:,} bytes)")
