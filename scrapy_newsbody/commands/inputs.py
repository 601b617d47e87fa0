"""The URLs, files and folders that the command line names."""

import fnmatch
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STDIN = "-"
CACHE_SHARD = "[0-9a-f][0-9a-f]"  # Scrapy files each response under the start of its fingerprint.

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_READABLE = re.compile(r"\.(?:[sx]?html?|warc)(?:\.gz)?$", re.IGNORECASE)
_NOTHING = "no .html or .warc files in this folder, and no HTTP cache"


class InputError(Exception):
    """One input cannot be used. The message says why."""


@dataclass(frozen=True)
class Input:
    name: str
    error: str = ""
    """What is already known to be wrong with it."""
    is_cache: bool = False


def is_url(argument: str) -> bool:
    return bool(_URL.match(argument))


def list_inputs(arguments: list[str]) -> Iterator[Input]:
    for argument in arguments:
        if argument != STDIN and os.path.isdir(argument):  # noqa: PTH112 (it never raises)
            yield from _in_folder(argument) or [Input(argument, _NOTHING)]
        else:
            yield Input(argument)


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
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
