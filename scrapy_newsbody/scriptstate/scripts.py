"""Decode the state in a page's scripts, whatever its format and its name."""

import json
import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import thread_time
from typing import Any
from urllib.parse import unquote

from scrapy_newsbody.page.source import Element
from scrapy_newsbody.scriptstate.flattened import is_flattened, unflatten
from scrapy_newsbody.scriptstate.flight import read_flight

# For all the scripts of a page. JavaScript takes far more time and memory to read than JSON.
JSON_LIMITS = 12_000_000, 2_000_000, "[{"
JAVASCRIPT_LIMITS = 750_000, 200_000, ",;:([{+=`"
MOST_PARSING_SECONDS = 1.5
# What is left of a script beside its JSON is only code, if it is smaller than this.
SMALLEST_SCRIPT = 300
MOST_JSON_FAULTS = 5

ENCODED_STARTS = ('{"', "[{", '["', "[[", "%7B", "eyJ")
"""How a string with JSON in it starts."""

_JSON_START = re.compile(r'(?:^|[=(])\s*+(?=\{\s*+"|\[\s*+[{\["\d]|(?<=\()")')
_ANGULAR_ESCAPES = {"&q;": '"', "&s;": "'", "&l;": "<", "&g;": ">", "&a;": "&"}
_DECODER = json.JSONDecoder(strict=False)


@dataclass
class _Budget:
    """How much more of a page's scripts may be decoded. Memory grows with their *signs*."""

    characters: int
    most_signs: int
    signs: str

    def take(self, text: str) -> bool:
        if len(text) > self.characters:
            return False
        if (signs := sum(map(text.count, self.signs))) > self.most_signs:
            return False
        self.characters -= len(text)
        self.most_signs -= signs
        return True


def read_scripts(
    scripts: dict[Element, str], is_promising: Callable[[str], bool]
) -> dict[Element, list[Any]]:
    """Return the values in each of *scripts*. Those of a stream belong to its longest script.

    JSON is read wherever it is, and JavaScript only in a script that *is_promising*.
    """
    states, chunks = {}, []
    json_budget, javascript_budget = _Budget(*JSON_LIMITS), _Budget(*JAVASCRIPT_LIMITS)
    deadline = thread_time() + MOST_PARSING_SECONDS
    for script, text in scripts.items():
        if not json_budget.take(text):
            continue
        values, unread = _read_json(text)
        match values:
            case [*_, [1, str(chunk)]] if "__next_f" in text:
                chunks.append((script, chunk))
                continue
        if unread >= SMALLEST_SCRIPT and is_promising(text) and javascript_budget.take(text):
            values = _read_javascript(text, deadline) or values
        states[script] = values
    if chunks:
        longest, _ = max(chunks, key=lambda chunk: len(chunk[1]))
        states[longest] = read_flight("".join(chunk for _, chunk in chunks))
    return states


def decode(text: str) -> Any:
    """Return the JSON in a string, which may be percent-encoded or in Base64; else the string."""
    with suppress(ValueError, RecursionError):
        if text.startswith("eyJ"):
            return json.loads(b64decode(text))
        return _linked(_DECODER.decode(unquote(text) if text.startswith("%") else text))
    return text


def _read_json(text: str) -> tuple[list[Any], int]:
    """Return the JSON that a script is, assigns or passes on, and how much else there is."""
    if text.startswith("{&q;"):
        for escape, character in _ANGULAR_ESCAPES.items():
            text = text.replace(escape, character)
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
    from scrapy_newsbody.scriptstate.javascript import read_literals

    return read_literals(text, deadline)


def _linked(value: Any) -> Any:
    return unflatten(value) if is_flattened(value) else value
