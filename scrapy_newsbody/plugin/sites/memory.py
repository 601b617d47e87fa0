"""Site memory: learn the short lines that a host repeats in otherwise different stories."""

import re
from array import array
from collections import Counter, OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from scrapy_newsbody.copies.difference import shared_words
from scrapy_newsbody.copies.fingerprint import sketch_of, words_of
from scrapy_newsbody.urls import host_of

MIN_STORIES = 3
"""A line is learned once it has been in this many different stories."""
MAX_LINE_BYTES = 400
"""The limit is in UTF-8, so that a Han character counts as three letters."""
SAME_STORY_SHARE = 0.4
"""A body is part of another if the other has this share of its words, in the same order."""
EDGE_LINES = 32
"""Only this many lines at each end of a body may be learned."""
EDGE_WORDS = 2048
"""Only this many words at each end of a body are remembered, at one byte each."""

MAX_HOSTS = 1000
MAX_BODIES = 50
MAX_LINES = 100

_FULL_STOP = re.compile(r"[。।۔]|\.(?!\d)")


@dataclass
class SeenBody:
    """What is remembered of one body."""

    story: object
    """A token that all versions of one story share, even if the first and the last are unlike."""
    url_hash: int
    line_hashes: Sequence[int]
    sketch: bytes
    is_excerpt: bool = False
    """Whether a much longer body has its text. It then does not count as a story of its own."""

    def is_part_of(self, other: "SeenBody") -> bool:
        # In Thai each letter counts as a word, and any two stories share many shorter runs.
        shared = int(shared_words(self.sketch, other.sketch, in_a_row=8).sum())
        return self.url_hash == other.url_hash or shared >= SAME_STORY_SHARE * len(self.sketch)


class HostMemory:
    """The lines that were learned on one host, and its latest bodies."""

    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=MAX_LINES)
        self._bodies: deque[SeenBody] = deque(maxlen=MAX_BODIES)

    def learn(self, url: str, body: str) -> int:
        known = {"", *self.lines}
        lines = [line for line in body.split("\n") if line not in known]
        edges = lines[:EDGE_LINES] + lines[-EDGE_LINES:]
        short = {_hash(line): line for line in edges if len(_utf8(line)) <= MAX_LINE_BYTES}
        # A long list of other stories' headlines must not make two stories look like one.
        words = words_of("\n".join(list(filter(_FULL_STOP.search, lines)) or lines))
        del words[EDGE_WORDS:-EDGE_WORDS]
        new = SeenBody(object(), _hash(url), array("I", short), sketch_of(words))
        related = [old for old in self._bodies if not short.keys().isdisjoint(old.line_hashes)]
        for old in related:
            self._compare(old, new)
        self._bodies.append(new)
        witnesses = (one for one in (*related, new) if not one.is_excerpt)
        sightings = {(key, one.story) for one in witnesses for key in one.line_hashes}
        stories = Counter(key for key, _ in sightings)
        learned = [line for key, line in short.items() if stories[key] >= MIN_STORIES]
        self.lines.extend(learned)
        return len(learned)

    def _compare(self, old: SeenBody, new: SeenBody) -> None:
        """Mark two bodies as versions of one story, or the shorter one as an excerpt.

        An excerpt is not made a version. A short story that is mostly a disclaimer would otherwise
        make one story of all that have the disclaimer.
        """
        old_in_new, new_in_old = old.is_part_of(new), new.is_part_of(old)
        if old_in_new and new_in_old:
            for version in [one for one in self._bodies if one.story is old.story]:
                version.story = new.story
        else:
            old.is_excerpt |= old_in_new
            new.is_excerpt |= new_in_old


class SiteMemory:
    """The memory of each host. The host that has been quiet for longest is forgotten first."""

    def __init__(self) -> None:
        self._hosts: OrderedDict[str, HostMemory] = OrderedDict()

    def lines(self, url: str) -> frozenset[str]:
        """Return the lines to leave out of the page at *url*."""
        memory = self._hosts.get(host_of(url))
        return frozenset(memory.lines if memory else ())

    def learn(self, url: str, body: str) -> int:
        """Remember the *body* of the story at *url*, and count the lines learned from it."""
        host = host_of(url)
        memory = self._hosts.setdefault(host, HostMemory())
        self._hosts.move_to_end(host)
        if len(self._hosts) > MAX_HOSTS:
            self._hosts.popitem(last=False)
        return memory.learn(url, body)


def _hash(text: str) -> int:
    return crc32(_utf8(text))


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
