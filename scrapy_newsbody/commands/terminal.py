"""Standard output and standard error. No page, file name or server can drive the terminal."""

import codecs
import json
import os
import re
import sys
from collections.abc import Mapping
from io import TextIOWrapper
from typing import Any, NoReturn

from tqdm import tqdm

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Terminal:
    def __init__(self) -> None:
        self._is_shown = sys.stdout.isatty()
        if isinstance(sys.stdout, TextIOWrapper):
            # Files and pipes get UTF-8, whatever the locale. A terminal gets what it can show.
            encoding = sys.stdout.encoding if self._is_shown else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")

    def print(self, text: str) -> None:
        if self._is_shown:
            tqdm.write(_harmless(text))
        else:
            print(_harmless(text), flush=True)

    def print_json(self, record: Mapping[str, Any]) -> None:
        is_unicode = codecs.lookup(sys.stdout.encoding).name == "utf-8"
        self.print(json.dumps(record, ensure_ascii=not is_unicode))

    def note(self, message: str) -> None:
        tqdm.write(_harmless(f"newsbody: {message}"), file=sys.stderr)

    def progress(self, action: str, total: int) -> "tqdm[NoReturn]":
        """Return a bar that shows only for a batch, on a terminal."""
        shows = total > 1 and sys.stderr.isatty()
        return tqdm(desc=action, total=total, unit="page", leave=False, disable=not shows)

    def abandon_output(self) -> None:
        """Keep Python from failing again at exit, when it flushes standard output."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _harmless(text: str) -> str:
    """Spell out control characters, in a way that is valid within JSON too."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
