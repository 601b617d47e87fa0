"""Write to standard output and standard error, with control characters spelled out."""

import codecs
import json
import os
import re
import sys
from collections.abc import Mapping
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from tqdm import tqdm

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Terminal:
    """Prints text in which no page, file name or server can hide a command to the terminal."""

    def __init__(self) -> None:
        if sys.stderr is None:  # It was closed, as a scheduler may do.
            sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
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

    def note(self, message: str, *, prefix: str = "newsbody: ") -> None:
        tqdm.write(_harmless(prefix + message), file=sys.stderr)

    def abandon_output(self) -> None:
        """Keep Python from failing again at exit, when it flushes standard output."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Progress:
    """A bar on standard error, if that is a terminal. It counts inputs, and shares of one."""

    def __init__(self, action: str, inputs: int) -> None:
        self._finished = self._pages = 0
        self._bar = tqdm(
            desc=action,
            total=inputs,
            bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
            delay=0 if inputs > 1 else 0.5,  # One page needs no bar, but one archive does.
            miniters=0,
            leave=False,
            disable=None,
        )

    def advance_input(self, share: float) -> None:
        self._bar.update(self._finished + share - self._bar.n)

    def finish_input(self) -> None:
        self._finished += 1
        self.advance_input(0)

    def count_page(self) -> None:
        self._pages += 1
        self._bar.set_postfix_str(f"pages: {self._pages:,}", refresh=False)
        self._bar.update(0)

    def close(self) -> None:
        self._bar.close()


def _harmless(text: str) -> str:
    """Spell out control characters, in a way that is valid within JSON too."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
