"""List the URLs, files and folders that the command line names."""

import fnmatch
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from w3lib.encoding import html_to_unicode

STDIN = "-"
CACHE_SHARD = "[0-9a-f][0-9a-f]"  # Scrapy files each response under the start of its fingerprint.
ARCHIVE_NAME = re.compile(r"\.w?arc(?:\.gz)?$", re.IGNORECASE)

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_READABLE = re.compile(r"\.(?:[sx]?html?|w?arc)(?:\.gz)?$", re.IGNORECASE)
_LISTED_URL = re.compile(r'https?://[^\s"]+', re.IGNORECASE)
_COMMENT = re.compile(r'(?:^"?|\s)#.*')
_NOTHING = "no .html or .warc files in this folder, and no HTTP cache"


class InputError(Exception):
    """One input cannot be used. The message says why."""


@dataclass(frozen=True)
class Input:
    """One URL, file or cache to read."""

    name: str
    error: str = ""
    """What is already known to be wrong with it."""
    is_cache: bool = False


def is_url(argument: str) -> bool:
    return bool(_URL.match(argument))


def list_inputs(arguments: list[str], url_files: list[str]) -> Iterator[Input]:
    """Yield the inputs that the arguments name, and then the URLs in each of *url_files*."""
    for argument in arguments:
        if argument != STDIN and os.path.isdir(argument):  # noqa: PTH112 (it never raises)
            yield from _in_folder(argument) or [Input(argument, _NOTHING)]
        else:
            yield Input(argument)
    for name in url_files:
        yield from _listed_urls(name)


def _listed_urls(name: str) -> list[Input]:
    """Return each URL in a file once. A line that is no URL becomes an input that has failed."""
    try:
        content = sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes()
    except OSError as error:
        return [Input(name, reason(error))]
    found = []
    for number, line in enumerate(html_to_unicode(None, content)[1].splitlines(), 1):
        # A spreadsheet may have put the URL in quotes, with empty cells around it.
        line = _COMMENT.sub("", line).strip(',;" \t\xa0\u3000\u200b\ufeff')
        if _LISTED_URL.fullmatch(line):
            found.append(Input(line))
        elif line:
            found.append(Input(name, f"line {number} is not one http(s) URL: {line[:80]!r}"))
    return list(dict.fromkeys(found)) or [Input(name, "it lists no URL")]


def _in_folder(folder: str) -> list[Input]:
    errors: list[OSError] = []
    found = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        shards = fnmatch.filter(folders, CACHE_SHARD)
        if any(any(Path(parent, shard).glob("*/response_body")) for shard in shards):
            found.append(Input(parent, is_cache=True))
            folders[:] = set(folders).difference(shards)
        found += [Input(str(Path(parent, name))) for name in filter(_READABLE.search, names)]
    found += [Input(error.filename, reason(error)) for error in errors]
    return sorted(found, key=lambda entry: entry.name)


def reason(error: BaseException) -> str:
    """Return what an error says, without its number or its file's name."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
