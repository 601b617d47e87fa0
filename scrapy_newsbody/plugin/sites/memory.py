"""Site memory: learn the short lines that a host repeats in otherwise different stories."""

import re
from base64 import b64encode
from collections import Counter
from typing import Any, NamedTuple
from zlib import crc32

from scrapy_newsbody.copies.fingerprint import sketch_of, words_of
from scrapy_newsbody.urls import host_of

RECENT_STORIES = 25
MIN_STORIES = 3
MIN_SHARE = 0.2
"""A line is learned once it is in this share of the recent stories, and in `MIN_STORIES`."""
MAX_LINE_BYTES = 400
"""The limit is in UTF-8, so that a Han character counts as three letters."""
EDGE_LINES = 10
"""Only this many lines at each end of a body may be learned."""
SAME_STORY_SHARE = 0.4
"""A body is part of another if the other has this share of its text."""
PHRASES = 8
MAX_LINES = 30
MAX_HOSTS = 1000

_LETTERS = bytes(48 + byte % 64 for byte in range(256))
"""Turns the bytes of a sketch into text for JSON."""
_FULL_STOP = re.compile(r"[。।۔]|\.(?!\d)")


class SeenStory(NamedTuple):
    """The hashes of a story's URL, lines and a few phrases. Spaces separate them."""

    url: str
    lines: str
    phrases: str


class SiteMemory:
    """The state of each host, with or without ``www.``. The quietest host is forgotten first.

    A state is JSON: the recent ``stories``, the ``lines`` to leave out, and the ``former`` ones.
    """

    def __init__(self) -> None:
        self._hosts: dict[str, dict[str, Any]] = {}

    def restore(self, host: str, state: dict[str, Any] | None) -> None:
        """Go on from a *state* that `take` returned."""
        self._hosts[host.removeprefix("www.")] = state or {}
        if len(self._hosts) > MAX_HOSTS:
            del self._hosts[next(iter(self._hosts))]

    def take(self, host: str) -> dict[str, Any] | None:
        """Return the host's state, if it has one, and forget it."""
        return self._hosts.pop(host.removeprefix("www."), None) or None

    def lines(self, url: str) -> frozenset[str]:
        """Return the lines to leave out of the page at *url*."""
        return frozenset(standing_lines(self._hosts.get(host_of(url).removeprefix("www."))))

    def known_lines(self, url: str) -> frozenset[str]:
        """Return the lines that are left out on the host of *url*, or lately were."""
        state = self._hosts.get(host_of(url).removeprefix("www."), {})
        return frozenset(standing_lines(state) + state.get("former", []))

    def learn(self, url: str, text: str) -> int:
        """Remember a story by its `Article.running_text`, and count the lines learned from it."""
        state = self.take(host_of(url)) or {}
        standing = standing_lines(state)
        lines = list(dict.fromkeys(filter(None, text.split("\n"))))
        own = [line for line in lines if line not in standing]
        stories = [SeenStory(*story) for story in state.get("stories", ())]
        stories = _with_story(stories, url, own, [line for line in lines if line in standing])
        counts = Counter(key for story in stories for key in story.lines.split())
        needed = max(MIN_STORIES, MIN_SHARE * len(stories))
        # A line needs fewer stories to stay than to be learned, or it would come and go.
        kept = [line for line in standing if counts[_hash(line)] >= MIN_STORIES]
        short = (line for line in own if len(line.encode(errors="replace")) <= MAX_LINE_BYTES)
        learned = [line for line in short if counts[_hash(line)] >= needed][: MAX_LINES - len(kept)]
        former = [line for line in state.get("former", []) + standing if line not in kept + learned]
        state = {"stories": list(map(list, stories)), "lines": kept + learned}
        self.restore(host_of(url), state | {"former": former[-MAX_LINES:]})
        return len(learned)


def standing_lines(state: dict[str, Any] | None) -> list[str]:
    """Return the lines that a host with this *state* has left out of its bodies."""
    return list((state or {}).get("lines", ()))


def _with_story(
    stories: list[SeenStory], url: str, own: list[str], standing: list[str]
) -> list[SeenStory]:
    """Add a story, in place of its other versions and of the other reports from its form."""
    # A long list of other stories' headlines must not make two stories look like one.
    prose = list(filter(_FULL_STOP.search, own)) or own
    words = [word for word in words_of("\n".join(prose)) if not word[0].isdecimal()]
    sketch = sketch_of(words).translate(_LETTERS).decode()
    # In a script without spaces, each letter counts as a word, so a phrase needs more of them.
    length = 5 if sum(map(len, words)) > 2 * len(words) else 8
    starts = {max(len(words) - length, 0) * n // (PHRASES - 1) for n in range(PHRASES)}
    phrases = " ".join(sketch[start : start + length] for start in sorted(starts))
    new = SeenStory(_hash(url), " ".join(map(_hash, _edges(own) + standing)), phrases)
    others = []
    for old in stories:
        found = [phrase in sketch for phrase in old.phrases.split()]
        if old.url != new.url and sum(found) < SAME_STORY_SHARE * len(found):
            others.append(old)
    sizes = {_hash(line): len(line) for line in _edges(prose)}
    shared = (sum(sizes.get(key, 0) for key in old.lines.split()) for old in others)
    is_excerpt = max(shared, default=0) >= SAME_STORY_SHARE * sum(sizes.values())
    return stories if is_excerpt else [*others, new][-RECENT_STORIES:]


def _edges(lines: list[str]) -> list[str]:
    return lines[:EDGE_LINES] + lines[EDGE_LINES:][-EDGE_LINES:]


def _hash(text: str) -> str:
    return b64encode(crc32(text.encode(errors="replace")).to_bytes(4)[:3]).decode()
