"""Decode the state in a page's scripts and attributes, whatever its format and its name."""

import json
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import thread_time
from typing import Any
from urllib.parse import unquote

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.values import unescape_entities
from scrapy_newsbody.scriptstate.decoders.devalue import is_flattened, read_turbo_stream, unflatten
from scrapy_newsbody.scriptstate.decoders.dialects import unwrap_astro
from scrapy_newsbody.scriptstate.decoders.flight import read_flight

# These limits hold for all the scripts of a page. JavaScript costs far more to read than JSON.
JSON_LIMITS = 12_000_000, 2_000_000, "[{"
JAVASCRIPT_LIMITS = 750_000, 200_000, ",;:([{+=`"
MOST_PARSING_SECONDS = 1.5
SMALLEST_SCRIPT = 300
"""If a script has less than this beside its JSON, the rest is only code."""
MOST_JSON_FAULTS = 5

STREAM_NAMES = ("__next_f", "streamController")
"""A script with one of these names holds a chunk of a stream, and is read however short it is."""
HOLDS_JSON = re.compile(r'[\s\ufeff]*+(?:\{\s*+(?:"|&q)|\[\s*+[{\["]|"\\?[{<])|%7B|%5B|eyJ|W3si')
"""Matches the start of a string that holds JSON, which may be escaped or encoded."""

_JSON_START = re.compile(r'(?:^(?:<!--)?|[=(])\s*+(?=\{\s*+"|\[\s*+[{\["\d]|(?<=\()")')
_ANGULAR_ESCAPES = {"&q;": '"', "&s;": "'", "&l;": "<", "&g;": ">", "&a;": "&"}
_DECODER = json.JSONDecoder(strict=False)


@dataclass
class _Budget:
    """How much more may be decoded. Memory grows with the count of the punctuation *marks*."""

    characters: int
    most_marks: int
    marks: str

    def take(self, text: str) -> bool:
        if len(text) > self.characters:
            return False
        if (marks := sum(map(text.count, self.marks))) > self.most_marks:
            return False
        self.characters -= len(text)
        self.most_marks -= marks
        return True


def read_scripts(
    scripts: dict[Element, str], is_promising: Callable[[str], bool]
) -> dict[Element, list[Any]]:
    """Return the values in each of *scripts*. Those of a stream belong to its longest script.

    JSON is read wherever it is, but JavaScript only in a script that *is_promising*.
    """
    states = {}
    streams: dict[Callable[[str], list[Any]], list[tuple[Element, str]]] = defaultdict(list)
    json_budget, javascript_budget = _Budget(*JSON_LIMITS), _Budget(*JAVASCRIPT_LIMITS)
    deadline = thread_time() + MOST_PARSING_SECONDS
    for script, text in scripts.items():
        if not json_budget.take(text):
            continue
        values, unread = _read_json(text)
        match values:
            case [*_, [1, str()]] if "__next_f" in text:
                chunks = (
                    value[1:] for value in values if isinstance(value, list) and value[0] == 1
                )
                streams[read_flight] += [(script, str(*chunk[:1])) for chunk in chunks]
            case [str(chunk)] if "streamController.enqueue" in text:
                streams[read_turbo_stream].append((script, chunk))
            case [dict(props)] if script.tag == "astro-island":
                with suppress(ValueError, RecursionError):
                    states[script] = [unwrap_astro(props)]
            case _:
                if (
                    unread >= SMALLEST_SCRIPT
                    and is_promising(text)
                    and javascript_budget.take(text)
                ):
                    values = _read_javascript(text, deadline) or values
                states[script] = values
    for read_stream, parts in streams.items():
        longest, _ = max(parts, key=lambda part: len(part[1]))
        states[longest] = read_stream("".join(chunk for _, chunk in parts))
    return states


def decode(text: str) -> Any:
    """Return the JSON in a string that `HOLDS_JSON` matches, or the string if it has none."""
    with suppress(ValueError, RecursionError):
        return _linked(_DECODER.decode(_unescaped(text.lstrip("\ufeff"))))
    return text


def _unescaped(text: str) -> str:
    if text.startswith(("eyJ", "W3si")):
        return b64decode(text + "==", "-_" if "-" in text or "_" in text else None).decode()
    if text.startswith(("%7B", "%5B")):
        return unquote(text)
    if text.startswith(("{&quot;", "[{&quot;")):
        return unescape_entities(text)
    if text.startswith("{&q;"):
        for escape, character in _ANGULAR_ESCAPES.items():
            text = text.replace(escape, character)
    return text


def _read_json(text: str) -> tuple[list[Any], int]:
    """Return the JSON that a script is, assigns or passes on, and the length of the rest."""
    with suppress(ValueError):
        text = _unescaped(text)
    text = text.replace('":undefined', '":null')
    values, position, unread, faults = [], 0, len(text), 0
    while faults < MOST_JSON_FAULTS and (start := _JSON_START.search(text, position)):
        try:
            value, position = _DECODER.raw_decode(text, start.end())
        except (ValueError, RecursionError):
            position, faults = start.end() + 1, faults + 1
        else:
            values.append(_linked(value))
            unread -= position - start.end()
    return values, unread


def _read_javascript(text: str, deadline: float) -> list[Any]:
    # Few pages need the parser, so it is loaded late.
    from scrapy_newsbody.scriptstate.decoders.javascript import read_literals

    return read_literals(text, deadline)


def _linked(value: Any) -> Any:
    return unflatten(value) if is_flattened(value) else value
