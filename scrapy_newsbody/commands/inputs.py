"""The pages that the command line names."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STDIN = "-"

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_PAGE_NAME = re.compile(r"\.[sx]?html?(?:\.gz)?$", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)+/")


class InputError(Exception):
    """One input cannot be used. The message says why."""


@dataclass(frozen=True)
class Input:
    name: str
    error: str = ""
    """What is already known to be wrong with it."""


def is_url(argument: str) -> bool:
    return bool(_URL.match(argument))


def list_inputs(arguments: list[str]) -> Iterator[Input]:
    for argument in arguments:
        if argument != STDIN and os.path.isdir(argument):  # noqa: PTH112 (it never raises)
            yield from _in_folder(argument) or [Input(argument, "no .html files in this folder")]
        else:
            yield Input(argument)


def _in_folder(folder: str) -> list[Input]:
    errors: list[OSError] = []
    found = [
        Input(str(Path(parent, name)))
        for parent, _, names in os.walk(folder, onerror=errors.append)
        for name in filter(_PAGE_NAME.search, names)
    ]
    found += [Input(error.filename, reason(error)) for error in errors]
    return sorted(found, key=lambda entry: entry.name)


def read_page(name: str, max_size: int) -> bytes:
    """Read a file or standard input, and never much more of it than is allowed."""
    try:
        if name == STDIN:
            page = sys.stdin.buffer.read(max_size + 1)
        else:
            with (gzip.open if name.lower().endswith(".gz") else open)(name, "rb") as file:
                page = file.read(max_size + 1)
    except (OSError, EOFError, zlib.error) as error:
        hint = " (a URL must start with https:// or http://)" if _BARE_ADDRESS.match(name) else ""
        raise InputError(reason(error) + hint) from error
    if not page:
        raise InputError("it is empty")
    if len(page) > max_size:
        raise InputError(f"it is larger than NEWSBODY_MAX_PAGE_SIZE ({max_size:,} bytes)")
    return page


def reason(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
